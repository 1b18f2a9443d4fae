"""The recogniser on held-out news, and against gold trees. difficulty.py has people's ratings."""

from pathlib import Path

import numpy as np
from corpora import NEWS, TESTS, news
from data import Data, arguments, row
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import SplineTransformer, StandardScaler

import hypotaxis
from hypotaxis.core.arrays import Array
from hypotaxis.core.display import as_text
from hypotaxis.core.records import SourceRecord
from hypotaxis.core.segment import Side
from hypotaxis.core.words import Words
from hypotaxis.evaluation.recognition import area_under_curve, macro_f1, parsed_words
from hypotaxis.evaluation.views import show_recognizer
from hypotaxis.parsing.standard.gsd import standardize
from hypotaxis.pipeline.loading import load_model
from hypotaxis.recognition.classes import CLASSES, SHIFTED_SHARE, describe, is_complex
from hypotaxis.recognition.corpus import Labelled, project, read_corpus
from hypotaxis.recognition.spans import DEPTHS, construction_tags

INDICATORS = "depth", "clause_levels", "long_distance", "branching"
MAX_TRAINING_SENTENCES = 3_000  # a language, for the baselines, which have a few dozen weights at most
CROSS_LINGUAL = CLASSES.index("cross-lingual")
TREEBANKS = "zh_genres", "en_ewt", "en_gum"


def _sources(texts: list[str], model: str, lines: bool) -> list[SourceRecord]:
    return [record["source"] for record in hypotaxis.analyze(texts, lines=lines, model=model).segments]


def _table(data: Data, name: str) -> list[list[str]]:
    """Returns the rows of a TSV file, without its header."""
    return [line.split("\t") for line in data.lines(name)[1:]]


def held_out(data: Data, work: Path, model: str) -> None:
    lines = [line for name in TESTS for line in news(data, work, name).read_text("utf-8").splitlines()]
    print(as_text(show_recognizer(hypotaxis.evaluate_recognizer(lines, model=model))))


def _baseline_scores(scaler: type, features: Array, gold: Array, training_size: int) -> tuple[float, str]:
    """Returns macro F1 and AUC, each the better of a fit with balanced classes and one without."""
    test_gold = gold[training_size:]
    f1_scores = []
    areas = []
    for class_weight in None, "balanced":
        classifier = make_pipeline(scaler(), LogisticRegression(class_weight=class_weight, max_iter=500))
        classifier.fit(features[:training_size], gold[:training_size])
        probabilities = classifier.predict_proba(features[training_size:])
        f1_scores.append(macro_f1(test_gold, probabilities.argmax(1)))
        areas.append(area_under_curve(test_gold == CROSS_LINGUAL, probabilities[:, CROSS_LINGUAL]))
    return max(f1_scores), f"{max(areas):.3f}"


def baselines(data: Data, work: Path, model: str) -> None:
    corpus = read_corpus([news(data, work, name) for name in NEWS])
    test_set = read_corpus([news(data, work, name) for name in TESTS])
    row("Source", "Baseline", "Macro F1", "AUC")
    for language in "zh", "en":
        training = [
            sentence for sentence in corpus if sentence["language"] == language and sentence["split"] == "train"
        ]
        training = training[:: len(training) // MAX_TRAINING_SENTENCES + 1]
        sentences = training + [sentence for sentence in test_set if sentence["language"] == language]
        gold = np.array([CLASSES.index(sentence["class"]) for sentence in sentences])
        sources = _sources([sentence["text"] for sentence in sentences], model, lines=True)
        lengths = np.log1p([[source["counts"]["words"]] for source in sources])
        indicators = np.array([[source["measures"][key] or 0 for key in INDICATORS] for source in sources])
        row(language, "length", *_baseline_scores(SplineTransformer, lengths, gold, len(training)))
        row(language, "four indicators", *_baseline_scores(StandardScaler, indicators, gold, len(training)))


def _labels_by_text(sources: list[str], references: list[str], work: Path, model: str) -> dict[str, Labelled]:
    hypotaxis.label(sources, references, output=work / "one.jsonl", model=model)
    return {sentence["text"]: sentence for sentence in read_corpus([work / "one.jsonl"])}


def translators(data: Data, work: Path, model: str) -> None:
    """Tells how well one professional translation foretells another's class, and how well risk foretells them.

    The pooled class is that of the mean share of shifted words, over both references and six systems.
    """
    row("Source", "Sentences", "AUC of the other translation", "AUC of risk", "AUC of risk for the pooled class")
    for direction in "zhen", "enzh":
        sources, *translations = map(list, zip(*_table(data, f"mt/wmt22-{direction}-systems.tsv"), strict=True))
        labels = [_labels_by_text(sources, column, work, "fast") for column in translations]
        texts = [text for text in labels[0] if text in labels[1]]
        shares = np.array(
            [[column[text]["shifted"] if text in column else np.nan for text in texts] for column in labels]
        )
        gold = shares[0] >= SHIFTED_SHARE
        pooled_gold = np.nanmean(shares, 0) >= SHIFTED_SHARE
        risks = np.array([source["risk"] for source in _sources(texts, model, lines=True)])
        areas = area_under_curve(gold, shares[1]), area_under_curve(gold, risks), area_under_curve(pooled_gold, risks)
        row(direction[:2], len(texts), *(f"{area:.3f}" for area in areas))


def trees(data: Data, work: Path, model: str) -> None:
    row("Treebank", "Construction F1: rule", "Network")
    for name in TREEBANKS:
        scores = hypotaxis.evaluate_recognizer(data.conllu(f"{name}-test"), model=model)
        row(name, scores["rule_f1"], scores["network_f1"])


def construction_accuracy(data: Data, work: Path, model: str) -> None:
    """Tells the share of words whose three layers of constructions are those of the gold trees."""
    recognizer = load_model(model).recognizer
    row("Treebank", "Ordinary", "Complex")
    for name in TREEBANKS:
        gold = [standardize(sentence) for sentence in data.trees(f"{name}-test")]
        gold_words = Words.of([Side(sentence.text, [sentence]) for sentence in gold])
        gold_tags = construction_tags(gold_words)
        labels = describe(gold_words, gold_tags, None)
        rows = [{**spans, "text": sentence.text} for spans, sentence in zip(labels, gold, strict=True)]
        words = parsed_words(load_model(model), [sentence.text for sentence in gold])
        is_right = (recognizer.tag(words).tags == project(rows, words))[:, :DEPTHS].all(1)
        in_complex = is_complex(gold_words, gold_tags)[words.side]
        row(name, f"{is_right[~in_complex].mean():.3f}", f"{is_right[in_complex].mean():.3f}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (held_out, baselines, translators, trees, construction_accuracy)}
    parser = arguments(__doc__, *parts)
    parser.add_argument("work", type=Path, help="a folder that keeps the labelled corpora")
    parser.add_argument("--model", default="fast")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    for part in options.only:
        parts[part](options.data, options.work, options.model)
