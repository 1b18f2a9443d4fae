"""The recogniser on held-out news, against gold trees and against professional ratings."""

from collections import defaultdict
from pathlib import Path

import numpy as np
from corpora import NEWS, TESTS, news
from data import Data, arguments, row
from scipy.stats import rankdata
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import SplineTransformer, StandardScaler

import hypotaxis
from hypotaxis.core.arrays import Array
from hypotaxis.core.display import as_text
from hypotaxis.core.records import SourceRecord
from hypotaxis.evaluation.recognition import area_under_curve, macro_f1
from hypotaxis.evaluation.views import show_recognizer
from hypotaxis.recognition.classes import CLASSES
from hypotaxis.recognition.corpus import Labelled, read_corpus
from hypotaxis.results.statistics import interval

INDICATORS = "depth", "clause_levels", "long_distance", "branching"
MAX_TRAINING_SENTENCES = 3_000  # a language, for the baselines, which have a few dozen weights at most
CROSS_LINGUAL = CLASSES.index("cross-lingual")
RESAMPLES = 2_000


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
    """Tells how well the shifts of one professional translation foretell the class that another gives."""
    row("Source", "Sentences", "AUC of the other translation", "AUC of risk")
    for direction in "zhen", "enzh":
        sources, references_a, references_b, *_ = map(
            list, zip(*_table(data, f"mt/wmt22-{direction}-systems.tsv"), strict=True)
        )
        labels_a = _labels_by_text(sources, references_a, work, model)
        labels_b = _labels_by_text(sources, references_b, work, model)
        texts = [text for text in labels_a if text in labels_b]
        gold = np.array([labels_a[text]["cross_lingual"] for text in texts])
        shifted_shares = np.array([labels_b[text]["shifted"] for text in texts])
        risks = np.array([source["risk"] for source in _sources(texts, model, lines=True)])
        areas = [f"{area_under_curve(gold, scores):.3f}" for scores in (shifted_shares, risks)]
        row(direction[:2], len(texts), *areas)


def trees(data: Data, work: Path, model: str) -> None:
    row("Treebank", "Construction F1: rule", "Network")
    for name in "zh_gsdsimp", "zh_pud_simp", "en_ewt", "en_gum", "en_pud":
        scores = hypotaxis.evaluate_recognizer(data.conllu(f"{name}-test"), model=model)
        row(name, scores["rule_f1"], scores["network_f1"])


def _partial_correlation(columns: Array) -> float:
    """Returns Spearman's correlation of the first two columns, less what a cubic in the third's rank explains."""
    ranks = rankdata(columns, axis=0) / len(columns)
    correlated = ranks[:, :2]
    cubic = np.vander(ranks[:, 2], 4)
    residuals = correlated - cubic @ np.linalg.lstsq(cubic, correlated)[0]
    return np.corrcoef(residuals.T)[0, 1]


def ratings(data: Data, work: Path, model: str) -> None:
    """Correlates risk with a segment's MQM penalty, which is the mean over the machine translations of it."""
    row("Ratings", "Segments", "Correlation at equal length", "95% interval")
    for domain in "news", "ted":
        penalties = defaultdict(list)
        for system, _, text, _, score in _table(data, f"mt/mqm-wmt21-{domain}-zhen.tsv"):
            if not system.startswith("ref"):
                penalties[text].append(-float(score))
        columns = np.array(
            [
                (source["risk"] or 0, np.mean(penalties[source["text"]]), source["counts"]["words"])
                for source in _sources(list(penalties), model, lines=False)
            ]
        )
        samples = np.random.default_rng(0).choice(columns, (RESAMPLES, len(columns)))
        low, high = interval(np.array([_partial_correlation(sample) for sample in samples]))
        row(domain, len(columns), f"{_partial_correlation(columns):.3f}", f"{low:.3f} to {high:.3f}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (held_out, baselines, translators, trees, ratings)}
    parser = arguments(__doc__, *parts)
    parser.add_argument("work", type=Path, help="a folder that keeps the labelled corpora")
    parser.add_argument("--model", default="fast")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    for part in options.only:
        parts[part](options.data, options.work, options.model)
