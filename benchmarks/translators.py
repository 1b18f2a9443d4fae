"""Trains and scores translators. What is trained stays in WORK, so a part that was stopped goes on."""

import json
import logging
import random
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from statistics import fmean, stdev

import sacrebleu
from data import Data, arguments, row
from sacrebleu.significance import PairedTest

import hypotaxis
from hypotaxis.analysis.strata import BANDS, strata_of
from hypotaxis.formats.glossary import read_glossary
from hypotaxis.formats.parallel import Parallel
from hypotaxis.loading import load
from hypotaxis.recognition.classes import CLASSES
from hypotaxis.train.translator import read_pairs
from hypotaxis.translation.backend import MANIFEST

GENERAL = "tatoeba news-commentary lctt-open-source-articles open-source-guides paws-x xquad".split()
RESTRICTED = (
    "ted-talks lctt-other-articles pdc-news paramed mac-literary 3am-captions ai-challenger-spoken xnli".split()
)
PARENT_STEPS, LSTM_STEPS, SCRATCH_STEPS, ROUND_STEPS = 4_400, 2_000, 600, 300
Pairs = list[tuple[str, str]]


def pairs_of(data: Data, *names: str) -> Pairs:
    return [pair for name in names for pair in zip(*data.columns(name), strict=True)]


def trained(folder: Path, pairs: Pairs, held: Pairs, **options: object) -> Path:
    if not (folder / MANIFEST).exists():
        folder.parent.mkdir(exist_ok=True)
        (dev := folder.with_suffix(".jsonl")).write_text(
            "".join(json.dumps({"source": a, "target": b}) + "\n" for a, b in held)
        )
        hypotaxis.train_translator(*zip(*pairs, strict=True), dev=dev, output=folder, **options)
    return folder


def compared(test: Pairs, outputs: Mapping[str, list[str]], strata: bool = True) -> None:
    """Each system against the first, by sacreBLEU's paired bootstrap; and BLEU by length and class."""
    sources, references = map(list, zip(*test, strict=True))
    tokenizer = "13a" if references[0].isascii() else "zh"
    metrics = {
        "BLEU": sacrebleu.BLEU(tokenize=tokenizer, references=[references]),
        "chrF": sacrebleu.CHRF(references=[references]),
    }
    _, found = PairedTest(list(outputs.items()), metrics, None, "bs", 1_000)()
    segments = hypotaxis.analyze(sources).segments
    groups = {
        name: [at for at, own in enumerate(segments) if name in strata_of(own)] for name in (*BANDS, *CLASSES) if strata
    }
    groups = {name: own for name, own in groups.items() if len(own) >= 20}
    row("", "BLEU", "p", "chrF", "p", *(f"{name} ({len(own)})" for name, own in groups.items()))
    for (name, output), *results in zip(outputs.items(), found["BLEU"], found["chrF2"], strict=True):
        cells = [cell for own in results for cell in (own.score, f"{own.p_value:.3f}" if own.p_value else "")]
        parts = (([output[at] for at in own], [[references[at] for at in own]]) for own in groups.values())
        row(name, *cells, *(sacrebleu.corpus_bleu(*own, tokenize=tokenizer).score for own in parts))


def drafts(test: Pairs, translator: Path, **options: object) -> list[str]:
    return hypotaxis.translate([source for source, _ in test], translator=translator, **options)


def parent(data: Data, work: Path) -> None:
    held = {
        side
        for path in data.folder.glob("test/*.xz")
        for pair in pairs_of(data, f"test/{path.name[:-7]}")
        for side in pair
    }
    names = [f"pairs/{own}" for own in GENERAL] + [f"pairs-restricted/{own}" for own in RESTRICTED]
    pairs = [pair for pair in pairs_of(data, *names) if held.isdisjoint(pair)]
    folder = trained(work / "parent", pairs, pairs_of(data, "test/wmt17")[::10], both=True, steps=PARENT_STEPS)
    for name, way in ("wmt22-zhen", 1), ("wmt22-enzh", -1):
        test = [pair[::way] for pair in pairs_of(data, f"test/{name}")[::3]]
        output, references = drafts(test, folder), [[reference for _, reference in test]]
        bleu = sacrebleu.corpus_bleu(output, references, tokenize="13a" if way == 1 else "zh")
        row(name, bleu.score, sacrebleu.corpus_chrf(output, references).score)


def architectures(data: Data, work: Path) -> None:
    """English into Chinese, as in the paper: everyday sentences and image captions."""
    pairs = list({b: (b, a) for a, b in pairs_of(data, "pairs/tatoeba", "pairs-restricted/3am-captions")}.values())
    random.Random(0).shuffle(pairs)
    test, dev, learnt, outputs = pairs[:1_500], pairs[1_500:1_700], pairs[1_700:], {}
    for seed in 1, 2, 3:
        for name in "lstm", "attention", "grammar":
            options = {"architecture": name, "preset": "tiny", "steps": LSTM_STEPS, "seed": seed}
            outputs.setdefault(name, []).append(drafts(test, trained(work / f"{name}-{seed}", learnt, dev, **options)))
    for name, own in outputs.items():
        scores = [sacrebleu.corpus_bleu(one, [[b for _, b in test]], tokenize="zh").score for one in own]
        row(name, *scores, f"{fmean(scores):.2f} ± {stdev(scores):.2f}")
    # A sentence's three outputs are one unit, so that the bootstrap does not count it three times.
    joined = {name: list(map(" ".join, zip(*outputs[name], strict=True))) for name in ("attention", "lstm", "grammar")}
    compared([(source, " ".join([reference] * 3)) for source, reference in test], joined)


def patents(data: Data, work: Path) -> dict[str, Pairs]:
    """Whole abstracts go to test, dev, train and raw text, and are then cut into sentences."""
    if not (path := work / "patents.json").exists():
        abstracts = pairs_of(data, "patents/pairs")
        random.Random(0).shuffle(abstracts)
        parts = {
            "test": abstracts[:100],
            "dev": abstracts[100:130],
            "train": abstracts[130:430],
            "raw": abstracts[430:],
        }
        path.write_text(
            json.dumps(
                {
                    key: read_pairs(Parallel(*map(list, (ours, [theirs]))), "en", load())
                    for key, own in parts.items()
                    for ours, theirs in [zip(*own, strict=True)]
                }
            )
        )
    return {key: list(map(tuple, own)) for key, own in json.loads(path.read_text()).items()}


def transfer(data: Data, work: Path) -> None:
    sets = patents(data, work)
    row({key: len(own) for key, own in sets.items()})
    folders = {
        "transfer": trained(
            work / "transfer", sets["train"], sets["dev"], parent=work / "parent", steps=SCRATCH_STEPS // 4
        ),
        "from nothing": trained(work / "nothing", sets["train"], sets["dev"], steps=SCRATCH_STEPS),
        "the parent": work / "parent",
    }
    compared(sets["test"], {name: drafts(sets["test"], folder) for name, folder in folders.items()})


def back(data: Data, work: Path) -> None:
    """No abstract is in both languages' raw text."""
    sets, cut = patents(data, work), 1_500
    raw = [[a for a, _ in sets["raw"][:cut]], [b for _, b in sets["raw"][cut + 20 :]]]
    options = {"parent": work / "parent", "steps": ROUND_STEPS}
    start, end = (
        trained(work / name, sets["train"], sets["dev"], **options, **own)
        for name, own in (("start", {}), ("back", {"mono": raw}))
    )
    for own in json.loads((end / MANIFEST).read_text())["rounds"]:
        row(*own.values())
    compared(sets["test"], {"round 0": drafts(sets["test"], start), "back-translation": drafts(sets["test"], end)})


def glossary(data: Data, work: Path) -> None:
    """The glossary is what `terms` finds in the other abstracts, so it knows nothing of the test's translations."""
    sets = patents(data, work)
    found = hypotaxis.terms(*zip(*sets["train"], *sets["raw"], strict=True))
    terms = read_glossary({own.term: own.translation for own in found if own.frequency >= 3 and own.agreement >= 0.5})
    plain = work / "transfer"
    marking = trained(
        work / "markers", sets["train"], sets["dev"], parent=work / "parent", steps=SCRATCH_STEPS // 4, glossary=terms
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
    compared(sets["test"], outputs, strata=False)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (parent, architectures, transfer, back, glossary)}
    parser = arguments(__doc__, *parts)
    parser.add_argument("work", type=Path)
    given = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("hypotaxis").setLevel(logging.INFO)
    for part in given.only:
        parts[part](given.data, given.work)
