"""The study's tasks. Each writes one file last, and is skipped if that is there."""

import time
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
from translator_parent import unpacked

import hypotaxis
from hypotaxis.core.arrays import Array
from hypotaxis.core.atomic import atomic_file
from hypotaxis.evaluation.recognition import ParsedCorpus, spans_by_sentence
from hypotaxis.metrics.measure import Counts
from hypotaxis.parsing.graphs import read_config
from hypotaxis.pipeline.loading import RECOGNIZER, load_model, load_recognizer
from hypotaxis.recognition.classes import CLASSES, class_codes, is_complex
from hypotaxis.recognition.recognizer import Recognizer, recognize
from hypotaxis.recognition.spans import DEPTHS
from hypotaxis.results.partial_totals import sides_of
from hypotaxis.tasks.translation.drafting import Drafter
from hypotaxis.tasks.translation.loading import open_translator
from hypotaxis.tasks.translation.piecewise import Piecewise, is_worth_splitting
from hypotaxis.training.recognizer import fitting
from study import material
from study.head import Headed
from study.settings import BEAMS, RATES, SEEDS, VARIANTS, Study

RESULT = "result.npz"


def stored(folder: Path, make: Callable[[], Counts] | None = None) -> Counts:
    if make and not (folder / RESULT).exists():
        found = make()
        with atomic_file(folder / RESULT) as draft, draft.open("wb") as file:
            np.savez(file, **found)
    with np.load(folder / RESULT) as saved:
        return dict(saved)


def named(part: str, counts: Counts) -> Counts:
    return {f"{part}/{key}": values for key, values in counts.items()}


def count_tags(given: ParsedCorpus, tags: Array, risks: Array, found: Array) -> Counts:
    counts = {"class": given.classes, "chinese": given.languages == "zh", "found": found, "risk": risks}
    counts |= {"words": given.words.sizes, "right": given.words.total((tags == given.tags).all(1))}
    for name, layers in ("constructions", slice(DEPTHS)), ("shifts", slice(DEPTHS, None)):
        counts[f"right {name}"], counts[name] = spans_by_sentence(given.words, given.tags[:, layers], tags[:, layers])
    return counts


def _recognized(study: Study, recognizer: Recognizer) -> Counts:
    """With the network's own constructions: the rule's would be the same for all."""
    counts = {}
    for split in "dev", "test":
        given = material.prepared(study, split)
        tags, risks, crossing = recognizer.set(rule=False).tag(given.words)
        counts |= named(split, count_tags(given, tags, risks, class_codes(is_complex(given.words, tags), crossing)))
    return counts


def convert(study: Study) -> None:
    """So that two workers do not both fetch and convert the encoders."""
    if not any(study.place("corpora").glob("*.jsonl")):
        hypotaxis.align("雨停了。", "The rain stopped.", model="accurate")


def draft(study: Study) -> None:
    """A recogniser decides only whether a sentence is tried in pieces, so each has two drafts at most."""

    def make() -> Counts:
        (places, sources, references), model = material.translated(study), load_model()
        backend = open_translator(study.translator or unpacked(study.folder), "en", model, None, None)
        ways = {"whole": backend, "split": Piecewise(backend, model, model.parser, None)}
        drafts = {key: [own.text for own in Drafter(way, "en", model).lines(sources)] for key, way in ways.items()}
        with warnings.catch_warnings(action="ignore"):
            records = hypotaxis.analyze(sources, drafts, reference={"reference": references}).segments
        counts = {"class": material.prepared(study, "test").classes[places]}
        for column in list(zip(*map(sides_of, records), strict=True))[1:]:
            rows = [side["counts"] for side in column]
            counts |= named(column[0]["name"], {key: np.array([row[key] for row in rows]) for key in rows[0]})
        return counts

    def baselines() -> Counts:
        trees, classes = material.tested_trees(study)
        counts = named("gold", trees.count(trees.gold)) | named("parser", trees.count(trees.examples.sentences))
        sizes = {split: np.array(len(own)) for split, own in material.rows(study).items()}
        given, taught = material.prepared(study, "test"), material.examples(study, "train")
        most = np.bincount([CLASSES.index(row["class"]) for row in taught.rows]).argmax()
        blank = count_tags(given, 0 * given.tags, 0.0 * given.classes, np.full_like(given.classes, most))
        return counts | named("test", blank) | named("size", sizes) | {"class": np.array(classes)}

    stored(study.place("drafts"), make)
    stored(study.place("baselines"), baselines)


def tune(study: Study, name: str, rate: float) -> None:
    def make() -> Counts:
        train, dev = material.examples(study, "train"), material.examples(study, "dev")
        return {
            "loss": np.array(fitting.mean_loss(fitting.train(study.plan(name, rate, 0, 1 / 3), train, dev, own), dev))
        }

    stored(own := study.place("tuning", name, rate), make)


def losses(study: Study, name: str) -> list[float]:
    """At each rate. An ablation takes the whole model's."""
    return [float(stored(study.place("tuning", VARIANTS[name][0], rate))["loss"]) for rate in RATES]


def _opened(study: Study, name: str, seed: int) -> Recognizer:
    folder = study.place("runs", name, seed) / RECOGNIZER
    return load_recognizer(folder, read_config(folder))


def train(study: Study, name: str, seed: int) -> None:
    def make() -> Counts:
        plan = study.plan(name, RATES[np.nanargmin(losses(study, name))], seed)
        taught, dev = material.examples(study, "train"), material.examples(study, "dev")
        began = time.process_time()
        network = fitting.train(plan, taught, dev, folder)
        counts = {
            "seconds": time.process_time() - began,
            "weights": sum(own.numel() for own in network.trained().values()),
        }
        fitting.save(network, material.prepared(study, "dev"), load_model().parser_digest, folder / RECOGNIZER)
        counts |= _recognized(study, recognizer := _opened(study, name, seed))
        for beam in BEAMS if name == "optimized" else ():
            counts |= named(f"beam {beam}", _recognized(study, recognizer.set(beam=beam)))
        if name == plan.architecture:
            words = material.prepared(study, "test").words
            kinds = (own["class"] for own in recognize(words, recognizer))
            counts["split"] = np.array(list(map(is_worth_splitting, words.sizes, kinds)))[material.translated(study)[0]]
            (headed := Headed(network).to(fitting.DEVICE)).learn(
                material.taught_trees(study).examples, seed, folder / "head.pt"
            )
            counts |= named("trees", (trees := material.tested_trees(study)[0]).count(headed.parse(trees)))
        return counts

    stored(folder := study.place("runs", name, seed), make)


def timing(study: Study) -> None:
    """CPU milliseconds a sentence as `analyze` runs it, by class. The models take turns, a seed a round."""

    def make() -> Counts:
        rows = material.rows(study)["test"]
        parts = [
            ParsedCorpus.of(load_model(), [row for row in rows if row["class"] == own][:300]).words for own in CLASSES
        ]
        ways = {name: (name, 0) for name in VARIANTS} | {f"beam {own}": ("optimized", own) for own in BEAMS}
        found = {key: np.zeros((len(SEEDS), len(CLASSES))) for key in ways}
        for at, seed in enumerate(SEEDS):
            for key, (name, beam) in ways.items():
                (recognizer := _opened(study, name, seed).set(rule=True, beam=beam)).tag(parts[0])
                for code, words in enumerate(parts):
                    began = time.process_time()
                    recognizer.tag(words)
                    found[key][at, code] = 1000 * (time.process_time() - began) / len(words.sizes)
        return found

    stored(study.place("times"), make)
