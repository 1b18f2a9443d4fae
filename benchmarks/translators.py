"""Trains and scores translators. What is trained stays in WORK, so a part that was stopped goes on."""

import json
import logging
import random
from collections import Counter
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path
from statistics import fmean, stdev

import sacrebleu
from data import Data, arguments, row
from sacrebleu.significance import PairedTest
from translator_parent import PACKED, pack, unpacked

import hypotaxis
from hypotaxis.api.train_translator import read_pairs
from hypotaxis.core.language import detect_language
from hypotaxis.io.glossaries import read_glossary
from hypotaxis.io.parallel import ParallelText
from hypotaxis.pipeline.loading import load_model
from hypotaxis.recognition.classes import CLASSES
from hypotaxis.results.strata import BANDS, strata_of
from hypotaxis.tasks.translation.backend import MANIFEST

PARENT_STEPS, PARENT_BATCH = 8_000, 24_000
LSTM_STEPS, SCRATCH_STEPS, ROUND_STEPS = 4_000, 600, 450
RECURRENT, SEEDS = ("lstm", "attention", "grammar"), (1, 2, 3)
Pairs = list[tuple[str, str]]


def pairs_of(data: Data, *names: str) -> Pairs:
    return [pair for name in names for pair in zip(*data.columns(name), strict=True)]


def trained(folder: Path, pairs: Pairs, held: Pairs, **options: object) -> Path:
    if not (folder / MANIFEST).exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        (dev := folder.with_suffix(".jsonl")).write_text(
            "".join(json.dumps({"source": a, "target": b}) + "\n" for a, b in held)
        )
        hypotaxis.train_translator(*zip(*pairs, strict=True), dev=dev, output=folder, **options)
    return folder


def tokenizer_for(test: Pairs) -> str:
    return "13a" if detect_language(test[0][1]) == "en" else "zh"


def compared(test: Pairs, outputs: Mapping[str, list[str]]) -> None:
    """Each system against the first, by sacreBLEU's paired bootstrap."""
    references = [[reference for _, reference in test]]
    metrics = {
        "BLEU": sacrebleu.BLEU(tokenize=tokenizer_for(test), references=references),
        "chrF": sacrebleu.CHRF(references=references),
    }
    _, found = PairedTest(list(outputs.items()), metrics, None, "bs", 1_000)()
    row("", "BLEU", "p", "chrF", "p")
    for name, *results in zip(outputs, found["BLEU"], found["chrF2"], strict=True):
        row(name, *(cell for own in results for cell in (own.score, f"{own.p_value:.3f}" if own.p_value else "")))


def by_stratum(test: Pairs, outputs: Mapping[str, list[str]]) -> None:
    """BLEU by length and class."""
    segments = hypotaxis.analyze([source for source, _ in test]).segments
    groups = {name: [at for at, own in enumerate(segments) if name in strata_of(own)] for name in (*BANDS, *CLASSES)}
    groups = {name: own for name, own in groups.items() if len(own) >= 20}
    bleu = sacrebleu.BLEU(tokenize=tokenizer_for(test))
    row("", *(f"{name} ({len(own)})" for name, own in groups.items()))
    for name, output in outputs.items():
        parts = (([output[at] for at in own], [[test[at][1] for at in own]]) for own in groups.values())
        row(name, *(bleu.corpus_score(*own).score for own in parts))


def drafts(test: Pairs, translator: Path, **options: object) -> list[str]:
    return hypotaxis.translate([source for source, _ in test], translator=translator, **options)


def scored(test: Pairs, folders: Mapping[str, Path]) -> None:
    outputs = {name: drafts(test, folder) for name, folder in folders.items()}
    compared(test, outputs)
    by_stratum(test, outputs)


def sets_in(data: Data, folder: str) -> list[str]:
    return sorted(f"{folder}/{path.name.removesuffix('.tsv.xz')}" for path in data.folder.glob(f"{folder}/*.tsv.xz"))


def parent(data: Data, work: Path) -> None:
    """Scores the packed parent. If that file is deleted, it is trained and packed again, which wants a GPU."""
    if not PACKED.exists():
        held = {side for pair in pairs_of(data, *sets_in(data, "test")) for side in pair}
        names = [name for name in sets_in(data, "pairs") if name != "pairs/news-commentary"]  # it has no open licence
        pairs = [pair for pair in pairs_of(data, *names) if held.isdisjoint(pair)]
        options = {"both": True, "steps": PARENT_STEPS, "batch": PARENT_BATCH}
        pack(trained(work / "unrounded", pairs, pairs_of(data, "test/wmt17")[::10], **options))
    for name, way in ("wmt22-zhen", 1), ("wmt22-enzh", -1):
        test = [pair[::way] for pair in pairs_of(data, f"test/{name}")]
        output, references = drafts(test, unpacked(work)), [[reference for _, reference in test]]
        bleu = sacrebleu.corpus_bleu(output, references, tokenize=tokenizer_for(test))
        row(name, len(test), bleu.score, sacrebleu.corpus_chrf(output, references).score)


def everyday(data: Data) -> tuple[Pairs, Pairs, Pairs]:
    """Test, dev and train. English into Chinese, as in the paper: everyday sentences and image captions."""
    pairs = list({b: (b, a) for a, b in pairs_of(data, "pairs/tatoeba", "pairs-restricted/3am-captions")}.values())
    random.Random(0).shuffle(pairs)
    return pairs[:1_500], pairs[1_500:1_700], pairs[1_700:]


def recurrent(data: Data, work: Path, name: str, seed: int) -> Path:
    _, dev, learnt = everyday(data)
    return trained(work / f"{name}-{seed}", learnt, dev, architecture=name, preset="tiny", steps=LSTM_STEPS, seed=seed)


def architectures(data: Data, work: Path) -> None:
    test = everyday(data)[0]
    outputs = {name: [drafts(test, recurrent(data, work, name, seed)) for seed in SEEDS] for name in RECURRENT}
    for name, own in outputs.items():
        scores = [sacrebleu.corpus_bleu(one, [[b for _, b in test]], tokenize="zh").score for one in own]
        row(name, *scores, f"{fmean(scores):.2f} ± {stdev(scores):.2f}")
    # A sentence's three outputs are one unit, so that the bootstrap does not count it three times.
    joined = {name: list(map(" ".join, zip(*outputs[name], strict=True))) for name in ("attention", "lstm", "grammar")}
    test = [(source, " ".join([reference] * len(SEEDS))) for source, reference in test]
    compared(test, joined)
    by_stratum(test, joined)


def patents(data: Data, work: Path) -> dict[str, Pairs]:
    """Whole abstracts go to test, dev, train and raw text, and are then cut into sentences."""
    if not (path := work / "patents.json").exists():
        abstracts = pairs_of(data, "patents/pairs")
        random.Random(0).shuffle(abstracts)
        edges, sets = pairwise([0, 200, 260, 560, None]), {}
        for key, (start, end) in zip(("test", "dev", "train", "raw"), edges, strict=True):
            ours, theirs = map(list, zip(*abstracts[start:end], strict=True))
            sets[key] = read_pairs(ParallelText(ours, [theirs]), "en", load_model())
        work.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(sets))
    return {key: list(map(tuple, own)) for key, own in json.loads(path.read_text()).items()}


def transfer(data: Data, work: Path) -> None:
    sets = patents(data, work)
    row({key: len(own) for key, own in sets.items()})
    folders = {
        "transfer": trained(
            work / "transfer", sets["train"], sets["dev"], parent=unpacked(work), steps=SCRATCH_STEPS // 4
        ),
        "from nothing": trained(work / "nothing", sets["train"], sets["dev"], steps=SCRATCH_STEPS),
        "the parent": unpacked(work),
    }
    scored(sets["test"], folders)


def back(data: Data, work: Path) -> None:
    """No abstract is in both languages' raw text."""
    sets, cut = patents(data, work), 1_500
    raw = [[a for a, _ in sets["raw"][:cut]], [b for _, b in sets["raw"][cut + 20 :]]]
    options = {"parent": unpacked(work), "steps": ROUND_STEPS}
    start, end = (
        trained(work / name, sets["train"], sets["dev"], **options, **own)
        for name, own in (("start", {}), ("back", {"mono": raw}))
    )
    for own in json.loads((end / MANIFEST).read_text())["rounds"]:
        row(*own.values())
    scored(sets["test"], {"round 0": start, "back-translation": end})


def glossary(data: Data, work: Path) -> None:
    """The glossary is what `terms` finds in the other abstracts, so it knows nothing of the test's translations."""
    sets = patents(data, work)
    found = hypotaxis.terms(*zip(*sets["train"], *sets["raw"], strict=True))
    terms = read_glossary({own.term: own.translation for own in found if own.frequency >= 3 and own.agreement >= 0.5})
    plain = trained(work / "transfer", sets["train"], sets["dev"], parent=unpacked(work), steps=SCRATCH_STEPS // 4)
    marking = trained(
        work / "markers", sets["train"], sets["dev"], parent=unpacked(work), steps=SCRATCH_STEPS // 4, glossary=terms
    )
    outputs = {"plain": drafts(sets["test"], plain), "markers": drafts(sets["test"], marking)}
    outputs["--glossary"] = drafts(sets["test"], plain, glossary=terms)
    wanted = [Counter(own.term for own in terms.find(source, "zh")) for source, _ in sets["test"]]
    for name, output in outputs.items():
        right = sum(
            min(len(terms.rendered(term, "zh", text)), count)
            for own, text in zip(wanted, output, strict=True)
            for term, count in own.items()
        )
        row(name, f"{len(terms.renderings['zh']):,} terms", right, 100 * right / sum(own.total() for own in wanted))
    compared(sets["test"], outputs)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (parent, architectures, transfer, back, glossary)}
    parser = arguments(__doc__, *parts)
    parser.add_argument("work", type=Path)
    given = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("hypotaxis").setLevel(logging.INFO)
    for part in given.only:
        parts[part](given.data, given.work)
