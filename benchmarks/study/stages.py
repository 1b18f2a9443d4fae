"""The study's tasks. Each writes its counts last, and is skipped if they are there."""

import time
import warnings
from pathlib import Path

import numpy as np
from translator_parent import unpacked

import hypotaxis
from hypotaxis.core.arrays import Array
from hypotaxis.evaluation.recognition import ParsedCorpus, spans_by_sentence
from hypotaxis.metrics.measure import Counts
from hypotaxis.parsing.graphs import read_config
from hypotaxis.parsing.networks.device import DEVICE
from hypotaxis.pipeline.loading import RECOGNIZER, load_model, load_recognizer
from hypotaxis.recognition.classes import CLASSES, class_codes, is_complex
from hypotaxis.recognition.designs import ARCHITECTURES
from hypotaxis.recognition.recognizer import Recognizer, recognize
from hypotaxis.recognition.spans import DEPTHS
from hypotaxis.tasks.translation.drafting import Drafter
from hypotaxis.tasks.translation.loading import open_translator
from hypotaxis.tasks.translation.piecewise import Piecewise, is_worth_splitting
from hypotaxis.training.recognizer import fitting
from hypotaxis.training.recognizer.saving import save_recognizer
from hypotaxis.training.recognizer.tagger import Tagger
from study import material
from study.counts import has_counts, load_counts, prefixed, save_counts
from study.head import TaggerWithHead
from study.settings import BEAMS, PAPERS_MODEL, RATES, TUNING_SEED, TUNING_SHARE, VARIANTS, Study

TIMED_SENTENCES = 300  # of each class


def _count_tags(gold: ParsedCorpus, tags: Array, risks: Array, classes: Array) -> Counts:
    """Returns, for each sentence, what the scores of recognition need of these predictions."""
    counts = {
        "class": gold.classes,
        "chinese": gold.languages == "zh",
        "predicted class": classes,
        "risk": risks,
        "words": gold.words.sizes,
        "correct words": gold.words.total((tags == gold.tags).all(1)),
    }
    for name, layers in ("constructions", slice(DEPTHS)), ("shifts", slice(DEPTHS, None)):
        counts[f"correct {name}"], counts[name] = spans_by_sentence(gold.words, gold.tags[:, layers], tags[:, layers])
    return counts


def _count_recognition(study: Study, recognizer: Recognizer) -> Counts:
    """Takes the constructions from the network alone, since the rule's would be the same for all."""
    counts = {}
    for split in "dev", "test":
        gold = material.parsed(study, split)
        tags, risks, cross_lingual, *_ = recognizer.set(rule=False, rule_bonus=0).tag(gold.words)
        classes = class_codes(is_complex(gold.words, tags), cross_lingual)
        words, penalties = material.rated_sources(study, split)
        difficulties = np.bincount(words.side, recognizer.set(rule=True).tag(words).penalties, len(penalties))
        ratings = {"difficulty": difficulties, "penalty": penalties}
        counts |= prefixed(split, _count_tags(gold, tags, risks, classes) | ratings)
    return counts


def convert_encoders(study: Study) -> None:
    """Uses `accurate` once, so that two workers do not both fetch and convert its encoders."""
    if not any(study.subfolder("corpora").glob("*.jsonl")):
        hypotaxis.align("雨停了。", "The rain stopped.", model="accurate")


def translate(study: Study) -> None:
    """Drafts each sentence whole and in pieces. A recogniser only decides which of the two drafts is taken."""
    folder = study.subfolder("drafts")
    if has_counts(folder):
        return
    positions, sources, references = material.translation_set(study)
    model = load_model()
    translator = open_translator(study.translator or unpacked(study.folder), "en", model, None, None)
    backends = {"whole": translator, "split": Piecewise(translator, model, model.parser, None)}
    drafts = {
        name: [draft.text for draft in Drafter(backend, "en", model).lines(sources)]
        for name, backend in backends.items()
    }
    with warnings.catch_warnings(action="ignore"):
        records = hypotaxis.analyze(sources, drafts, reference={"reference": references}).segments
    counts = {"class": material.parsed(study, "test").classes[positions]}
    for sides in zip(*(record["translations"] for record in records), strict=True):
        columns = {name: np.array([side["counts"][name] for side in sides]) for name in sides[0]["counts"]}
        counts |= prefixed(sides[0]["name"], columns)
    save_counts(folder, counts)


def count_baselines(study: Study) -> None:
    """Counts for the gold trees, for the parser's, and for a recogniser that gives the commonest class and no span.

    Its difficulty is the number of words.
    """
    folder = study.subfolder("baselines")
    if has_counts(folder):
        return
    splits = material.splits(study)
    trees, tree_classes = material.pud_trees(study)
    gold = material.parsed(study, "test")
    commonest_class = np.bincount([CLASSES.index(row["class"]) for row in splits["train"]]).argmax()
    majority = _count_tags(
        gold,
        tags=np.zeros_like(gold.tags),
        risks=np.zeros(len(gold.classes)),
        classes=np.full_like(gold.classes, commonest_class),
    )
    words, penalties = material.rated_sources(study, "test")
    majority |= {"difficulty": words.counts, "penalty": penalties}
    counts = {
        "class": np.array(tree_classes),
        **prefixed("gold", trees.count(trees.gold)),
        **prefixed("parser", trees.count(trees.examples.sentences)),
        **prefixed("test", majority),
        **prefixed("size", {split: np.array(len(rows)) for split, rows in splits.items()}),
    }
    save_counts(folder, counts)


def tune(study: Study, architecture: str, rate: float) -> None:
    folder = study.subfolder("tuning", architecture, rate)
    if has_counts(folder):
        return
    plan = study.plan(architecture, rate, TUNING_SEED, TUNING_SHARE)
    development = material.examples(study, "dev")
    network = fitting.train(plan, material.examples(study, "train"), development, folder)
    save_counts(folder, {"loss": np.array(fitting.mean_loss(network, development))})


def tuning_losses(study: Study, variant: str) -> list[float]:
    """Returns the development loss at each rate. An ablation takes the whole model's."""
    architecture = VARIANTS[variant].architecture
    return [float(load_counts(study.subfolder("tuning", architecture, rate))["loss"]) for rate in RATES]


def _trained_recognizer(study: Study, variant: str, seed: int) -> Recognizer:
    folder = study.subfolder("runs", variant, seed) / RECOGNIZER
    return load_recognizer(folder, read_config(folder), load_model().ngrams)


def _splitting_decisions(study: Study, recognizer: Recognizer) -> Array:
    """Returns whether `translate --split` would try each sentence of the translation set in pieces."""
    words = material.parsed(study, "test").words
    decisions = np.array(list(map(is_worth_splitting, words.sizes, recognize(words, recognizer))))
    return decisions[material.translation_set(study).positions]


def _count_parsing(study: Study, network: Tagger, seed: int, folder: Path) -> Counts:
    parser = TaggerWithHead(network).to(DEVICE)
    parser.learn(material.training_trees(study).examples, seed, folder / "head.pt")
    trees, _ = material.pud_trees(study)
    return trees.count(parser.parse(trees))


def train(study: Study, variant: str, seed: int) -> None:
    """Trains a variant at its best rate, and tests it. Only a whole architecture also parses and steers translation."""
    folder = study.subfolder("runs", variant, seed)
    if has_counts(folder):
        return
    best_rate = RATES[np.nanargmin(tuning_losses(study, variant))]
    training = material.examples(study, "train")
    development = material.examples(study, "dev")
    began = time.process_time()
    network = fitting.train(study.plan(variant, best_rate, seed), training, development, folder)
    counts = {
        "seconds": np.array(time.process_time() - began),
        "weights": np.array(sum(weight.numel() for weight in network.trained().values())),
    }
    save_recognizer(network, material.parsed(study, "dev"), load_model(), folder / RECOGNIZER, training.rated_languages)
    recognizer = _trained_recognizer(study, variant, seed)
    counts |= _count_recognition(study, recognizer)
    if variant == PAPERS_MODEL:
        for name, beam in BEAMS.items():
            counts |= prefixed(name, _count_recognition(study, recognizer.set(beam=beam)))
    if variant in ARCHITECTURES:
        counts["split"] = _splitting_decisions(study, recognizer)
        counts |= prefixed("trees", _count_parsing(study, network, seed, folder))
    save_counts(folder, counts)


def time_recognizers(study: Study) -> None:
    """Stores CPU milliseconds a sentence as [seeds, classes], as `analyze` runs each model. The models take turns."""
    folder = study.subfolder("times", len(study.seeds))
    if has_counts(folder):
        return
    words_by_class = []
    for name in CLASSES:
        rows = [row for row in material.splits(study)["test"] if row["class"] == name]
        words_by_class.append(ParsedCorpus.of(load_model(), rows[:TIMED_SENTENCES]).words)
    milliseconds = {name: np.zeros((len(study.seeds), len(CLASSES))) for name in (*VARIANTS, *BEAMS)}
    for seed_index, seed in enumerate(study.seeds):
        for name, times in milliseconds.items():
            variant = PAPERS_MODEL if name in BEAMS else name
            recognizer = _trained_recognizer(study, variant, seed).set(rule=True, beam=BEAMS.get(name, 0))
            recognizer.tag(words_by_class[0])  # to warm up
            for class_code, words in enumerate(words_by_class):
                began = time.process_time()
                recognizer.tag(words)
                times[seed_index, class_code] = 1000 * (time.process_time() - began) / len(words.sizes)
    save_counts(folder, milliseconds)
