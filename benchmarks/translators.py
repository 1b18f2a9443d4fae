"""Trains and scores translators. What is trained stays in WORK, so a part that was stopped goes on."""

import json
import logging
import random
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from statistics import fmean, stdev
from typing import NamedTuple

import sacrebleu
from data import Data, arguments, row
from sacrebleu.significance import PairedTest
from translator_parent import PACKED, pack, unpacked

import hypotaxis
from hypotaxis.core.language import detect_language
from hypotaxis.core.length_bands import LENGTH_BANDS
from hypotaxis.io.glossaries import read_glossary
from hypotaxis.io.parallel import ParallelText
from hypotaxis.parsing.glossary import Glossary
from hypotaxis.pipeline.loading import load_model
from hypotaxis.recognition.classes import CLASSES
from hypotaxis.results.strata import strata_of
from hypotaxis.tasks.translation.manifest import MANIFEST_FILE
from hypotaxis.tasks.translation.model_folder import read_manifest
from hypotaxis.training.translator.corpus import Bitext, read_pairs

PARENT_STEPS = 8_000
PARENT_BATCH = 24_000
LSTM_STEPS = 4_000
SCRATCH_STEPS = 600
TRANSFER_STEPS = 150
ROUND_STEPS = 450
SEEDS = 1, 2, 3
BOOTSTRAP_SAMPLES = 1_000
MIN_STRATUM_SEGMENTS = 20
RAW_CHINESE_SENTENCES = 1_500
RAW_GAP_SENTENCES = 20  # left out after those, so that no abstract is in both languages' raw text
MIN_TERM_FREQUENCY = 3
MIN_TERM_AGREEMENT = 0.5

Outputs = Mapping[str, list[str]]  # each system's translations of a test set


class Splits(NamedTuple):
    test: Bitext
    dev: Bitext
    train: Bitext
    raw: Bitext


def pairs_of(data: Data, *names: str) -> Bitext:
    """Returns the pairs of some sets, with the Chinese first."""
    return [pair for name in names for pair in zip(*data.columns(name), strict=True)]


def sources_of(pairs: Bitext) -> list[str]:
    return [source for source, _ in pairs]


def targets_of(pairs: Bitext) -> list[str]:
    return [target for _, target in pairs]


def sets_in(data: Data, folder: str) -> list[str]:
    return sorted(f"{folder}/{path.name.removesuffix('.tsv.xz')}" for path in data.folder.glob(f"{folder}/*.tsv.xz"))


def train(folder: Path, pairs: Bitext, dev: Bitext, **options: object) -> Path:
    """Trains a translator into the folder, unless it is there already."""
    if not (folder / MANIFEST_FILE).exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        dev_path = folder.with_suffix(".jsonl")
        dev_path.write_text("".join(json.dumps({"source": source, "target": target}) + "\n" for source, target in dev))
        hypotaxis.train_translator(sources_of(pairs), targets_of(pairs), dev=dev_path, output=folder, **options)
    return folder


def translate(test: Bitext, translator: Path, **options: object) -> list[str]:
    return hypotaxis.translate(sources_of(test), translator=translator, **options)


def tokenizer_for(test: Bitext) -> str:
    _, reference = test[0]
    return "13a" if detect_language(reference) == "en" else "zh"


def bleu(test: Bitext, hypotheses: list[str]) -> float:
    return sacrebleu.corpus_bleu(hypotheses, [targets_of(test)], tokenize=tokenizer_for(test)).score


def print_significance(test: Bitext, outputs: Outputs) -> None:
    """Tests each system against the first, by sacreBLEU's paired bootstrap."""
    references = [targets_of(test)]
    metrics = {
        "BLEU": sacrebleu.BLEU(tokenize=tokenizer_for(test), references=references),
        "chrF": sacrebleu.CHRF(references=references),
    }
    _, results = PairedTest(list(outputs.items()), metrics, None, "bs", BOOTSTRAP_SAMPLES)()
    row("", "BLEU", "p", "chrF", "p")
    for name, *system_results in zip(outputs, results["BLEU"], results["chrF2"], strict=True):
        cells = []
        for result in system_results:
            cells += [result.score, f"{result.p_value:.3f}" if result.p_value else ""]
        row(name, *cells)


def print_strata(test: Bitext, outputs: Outputs) -> None:
    """Prints BLEU by the source's length and class."""
    segment_strata = list(map(strata_of, hypotaxis.analyze(sources_of(test)).segments))
    indices_by_stratum = {}
    for stratum in *LENGTH_BANDS, *CLASSES:
        indices = [index for index, strata in enumerate(segment_strata) if stratum in strata]
        if len(indices) >= MIN_STRATUM_SEGMENTS:
            indices_by_stratum[stratum] = indices
    metric = sacrebleu.BLEU(tokenize=tokenizer_for(test))
    references = targets_of(test)
    row("", *(f"{stratum} ({len(indices)})" for stratum, indices in indices_by_stratum.items()))
    for name, hypotheses in outputs.items():
        scores = [
            metric.corpus_score([hypotheses[index] for index in indices], [[references[index] for index in indices]])
            for indices in indices_by_stratum.values()
        ]
        row(name, *(score.score for score in scores))


def compare_translators(test: Bitext, folders: Mapping[str, Path]) -> None:
    outputs = {name: translate(test, folder) for name, folder in folders.items()}
    print_significance(test, outputs)
    print_strata(test, outputs)


def train_parent(data: Data, folder: Path) -> Path:
    test_sentences = {sentence for pair in pairs_of(data, *sets_in(data, "test")) for sentence in pair}
    names = [name for name in sets_in(data, "pairs") if name != "pairs/news-commentary"]  # it has no open licence
    pairs = [pair for pair in pairs_of(data, *names) if test_sentences.isdisjoint(pair)]
    dev = pairs_of(data, "test/wmt17")[::10]
    return train(folder, pairs, dev, both=True, steps=PARENT_STEPS, batch=PARENT_BATCH)


def parent(data: Data, work: Path) -> None:
    """Scores the packed parent. If that file is deleted, it is trained and packed again, which wants a GPU."""
    if not PACKED.exists():
        pack(train_parent(data, work / "unrounded"))
    tests = {
        "wmt22-zhen": pairs_of(data, "test/wmt22-zhen"),
        "wmt22-enzh": [(english, chinese) for chinese, english in pairs_of(data, "test/wmt22-enzh")],
    }
    for name, test in tests.items():
        hypotheses = translate(test, unpacked(work))
        row(name, len(test), bleu(test, hypotheses), sacrebleu.corpus_chrf(hypotheses, [targets_of(test)]).score)


def everyday(data: Data) -> Splits:
    """Returns everyday sentences and image captions, from English into Chinese as in the paper."""
    all_pairs = pairs_of(data, "pairs/tatoeba", "pairs-restricted/3am-captions")
    pairs = list({english: chinese for chinese, english in all_pairs}.items())  # each source once
    random.Random(0).shuffle(pairs)
    return Splits(test=pairs[:1_500], dev=pairs[1_500:1_700], train=pairs[1_700:], raw=[])


def architectures(data: Data, work: Path) -> None:
    splits = everyday(data)
    pooled_outputs = {}
    for architecture in "lstm", "attention", "grammar":
        options = {"architecture": architecture, "preset": "tiny", "steps": LSTM_STEPS}
        folders = [
            train(work / f"{architecture}-{seed}", splits.train, splits.dev, seed=seed, **options) for seed in SEEDS
        ]
        runs = [translate(splits.test, folder) for folder in folders]
        scores = [bleu(splits.test, hypotheses) for hypotheses in runs]
        row(architecture, *scores, f"{fmean(scores):.2f} ± {stdev(scores):.2f}")
        # A sentence's three outputs are one unit, so that the bootstrap does not count it three times.
        pooled_outputs[architecture] = list(map(" ".join, zip(*runs, strict=True)))
    pooled_test = [(source, " ".join([reference] * len(SEEDS))) for source, reference in splits.test]
    baseline_first = {name: pooled_outputs[name] for name in ("attention", "lstm", "grammar")}
    print_significance(pooled_test, baseline_first)
    print_strata(pooled_test, baseline_first)


def patents(data: Data, work: Path) -> Splits:
    """Deals out whole abstracts, and then cuts them into sentences."""
    path = work / "patents.json"
    if not path.exists():
        abstracts = pairs_of(data, "patents/pairs")
        random.Random(0).shuffle(abstracts)
        splits = Splits(test=abstracts[:200], dev=abstracts[200:260], train=abstracts[260:560], raw=abstracts[560:])
        sentences = {
            name: read_pairs(ParallelText(sources_of(pairs), [targets_of(pairs)]), "en", load_model())
            for name, pairs in splits._asdict().items()
        }
        work.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(sentences))
    return Splits(**{name: list(map(tuple, pairs)) for name, pairs in json.loads(path.read_text()).items()})


def fine_tune(work: Path, name: str, splits: Splits, steps: int, **options: object) -> Path:
    return train(work / name, splits.train, splits.dev, parent=unpacked(work), steps=steps, **options)


def transfer(data: Data, work: Path) -> None:
    splits = patents(data, work)
    row({name: len(pairs) for name, pairs in splits._asdict().items()})
    folders = {
        "transfer": fine_tune(work, "transfer", splits, TRANSFER_STEPS),
        "from nothing": train(work / "nothing", splits.train, splits.dev, steps=SCRATCH_STEPS),
        "the parent": unpacked(work),
    }
    compare_translators(splits.test, folders)


def back(data: Data, work: Path) -> None:
    splits = patents(data, work)
    chinese = sources_of(splits.raw[:RAW_CHINESE_SENTENCES])
    english = targets_of(splits.raw[RAW_CHINESE_SENTENCES + RAW_GAP_SENTENCES :])
    baseline = fine_tune(work, "start", splits, ROUND_STEPS)
    augmented = fine_tune(work, "back", splits, ROUND_STEPS, mono=[chinese, english])
    for round_ in read_manifest(augmented).rounds:
        row(round_.round, round_.bleu, round_.synthetic)
    compare_translators(splits.test, {"round 0": baseline, "back-translation": augmented})


def extract_glossary(pairs: Bitext) -> Glossary:
    terms = hypotaxis.terms(sources_of(pairs), targets_of(pairs))
    reliable = [term for term in terms if term.frequency >= MIN_TERM_FREQUENCY and term.agreement >= MIN_TERM_AGREEMENT]
    reliable.sort(key=lambda term: -term.frequency * term.agreement)  # so that English prefers its commonest source
    return read_glossary({term.term: term.translation for term in reliable})


def glossary(data: Data, work: Path) -> None:
    """The glossary is what `terms` finds in the other abstracts, so it knows nothing of the test's translations."""
    splits = patents(data, work)
    terms = extract_glossary(splits.train + splits.raw)
    baseline = fine_tune(work, "transfer", splits, TRANSFER_STEPS)
    with_markers = fine_tune(work, "markers", splits, TRANSFER_STEPS, glossary=terms)
    outputs = {
        "plain": translate(splits.test, baseline),
        "markers": translate(splits.test, with_markers),
    }
    source_terms = [Counter(match.term for match in terms.find(source, "zh")) for source in sources_of(splits.test)]
    occurrences = sum(counts.total() for counts in source_terms)
    for name, hypotheses in outputs.items():
        rendered = sum(
            min(len(terms.rendered(term, "zh", hypothesis)), count)
            for counts, hypothesis in zip(source_terms, hypotheses, strict=True)
            for term, count in counts.items()
        )
        row(name, f"{len(terms.renderings['zh']):,} terms", rendered, 100 * rendered / occurrences)
    print_significance(splits.test, outputs)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (parent, architectures, transfer, back, glossary)}
    parser = arguments(__doc__, *parts)
    parser.add_argument("work", type=Path)
    args = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("hypotaxis").setLevel(logging.INFO)
    for part in args.only:
        parts[part](args.data, args.work)
