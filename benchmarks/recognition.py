"""The recogniser on held-out news, against gold trees and against professional ratings."""

from collections import defaultdict
from pathlib import Path

import numpy as np
from data import Data, arguments, row
from scipy.stats import rankdata
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import SplineTransformer, StandardScaler

import hypotaxis
from hypotaxis.core.display import as_text
from hypotaxis.evaluation.recognition import area_under_curve, macro_f1
from hypotaxis.evaluation.views import show_recognizer
from hypotaxis.recognition.classes import CLASSES
from hypotaxis.recognition.corpus import read_corpus

INDICATORS = "depth", "clause_levels", "long_distance", "branching"
FITTED = 3_000  # training sentences a language for the baselines, which have a few dozen weights at most


def held_out(data: Data, work: Path, model: str) -> None:
    lines = [line for path in sorted(work.glob("held-*.jsonl")) for line in path.read_text("utf-8").splitlines()]
    print(as_text(show_recognizer(hypotaxis.evaluate_recognizer(lines, model=model))))


def baselines(data: Data, work: Path, model: str) -> None:
    """Each is fitted with and without balanced classes, and gets its better score."""
    rows = read_corpus(sorted(work.glob("*wmt*.jsonl")))
    row("Source", "Baseline", "Macro F1", "AUC")
    for language in "zh", "en":
        training = [own for own in rows if own["language"] == language and own["split"] == "train"]
        testing = [own for own in read_corpus(sorted(work.glob("held-*.jsonl"))) if own["language"] == language]
        chosen = [*training[:: len(training) // FITTED + 1], *testing]
        sources = [
            own["source"]
            for own in hypotaxis.analyze([own["text"] for own in chosen], lines=True, model=model).segments
        ]
        wanted, cut = np.array([CLASSES.index(own["class"]) for own in chosen]), -len(testing)
        lengths = np.log1p([[own["counts"]["words"]] for own in sources])
        indicators = np.array([[own["measures"][key] or 0 for key in INDICATORS] for own in sources])
        for name, given, scaler in (
            ("length", lengths, SplineTransformer),
            ("four indicators", indicators, StandardScaler),
        ):
            fits = [
                make_pipeline(scaler(), LogisticRegression(class_weight=own, max_iter=500))
                for own in (None, "balanced")
            ]
            chances = [fit.fit(given[:cut], wanted[:cut]).predict_proba(given[cut:]) for fit in fits]
            area = max(area_under_curve(wanted[cut:] == 2, own[:, 2]) for own in chances)
            row(language, name, max(macro_f1(wanted[cut:], own.argmax(1)) for own in chances), f"{area:.3f}")


def translators(data: Data, work: Path, model: str) -> None:
    """How well the shifts of one professional translation foretell the class that another gives."""
    row("Source", "Sentences", "AUC of the other translation", "AUC of risk")
    for name in "zhen", "enzh":
        source, *references = list(
            zip(*(line.split("\t") for line in data.lines(f"mt/wmt22-{name}-systems.tsv")[1:]), strict=True)
        )[:3]
        labels = []
        for reference in references:
            hypotaxis.label(source, reference, output=work / "one.jsonl", model=model)
            labels.append({own["text"]: own for own in read_corpus([work / "one.jsonl"])})
        texts = [text for text in labels[0] if text in labels[1]]
        wanted = np.array([labels[0][text]["cross_lingual"] for text in texts])
        risks = [own["source"]["risk"] for own in hypotaxis.analyze(texts, lines=True, model=model).segments]
        areas = (
            area_under_curve(wanted, np.array(own)) for own in ([labels[1][text]["shifted"] for text in texts], risks)
        )
        row(name[:2], len(texts), *(f"{own:.3f}" for own in areas))


def trees(data: Data, work: Path, model: str) -> None:
    row("Treebank", "Construction F1: rule", "Network")
    for name in "zh_gsdsimp", "zh_pud_simp", "en_ewt", "en_gum", "en_pud":
        found = hypotaxis.evaluate_recognizer(data.conllu(f"{name}-test"), model=model)
        row(name, found["rule_f1"], found["network_f1"])


def _at_equal_length(columns: np.ndarray) -> float:
    """Spearman's correlation of the first two columns, less what a cubic in the third's rank explains."""
    ranks = rankdata(columns, axis=0) / len(columns)
    length = np.vander(ranks[:, 2], 4)
    left = ranks[:, :2] - length @ np.linalg.lstsq(length, ranks[:, :2])[0]
    return np.corrcoef(left.T)[0, 1]


def ratings(data: Data, work: Path, model: str) -> None:
    """A segment's penalty is the mean over the machine translations of it."""
    row("Ratings", "Segments", "Correlation at equal length", "95% interval")
    for name in "news", "ted":
        penalties = defaultdict(list)
        for system, _, source, _, score in (
            line.split("\t") for line in data.lines(f"mt/mqm-wmt21-{name}-zhen.tsv")[1:]
        ):
            if not system.startswith("ref"):
                penalties[source].append(-float(score))
        sources = (own["source"] for own in hypotaxis.analyze(list(penalties), model=model).segments)
        columns = np.array(
            [(own["risk"] or 0, np.mean(penalties[own["text"]]), own["counts"]["words"]) for own in sources]
        )
        samples = np.random.default_rng(0).choice(columns, (2_000, len(columns)))
        low, high = np.percentile(list(map(_at_equal_length, samples)), [2.5, 97.5])
        row(name, len(columns), f"{_at_equal_length(columns):.3f}", f"{low:.3f} to {high:.3f}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (held_out, baselines, translators, trees, ratings)}
    parser = arguments(__doc__, *parts)
    parser.add_argument("work", type=Path, help="the folder that scripts/recognizers.py filled")
    parser.add_argument("--model", default="fast")
    given = parser.parse_args()
    for part in given.only:
        parts[part](given.data, given.work, given.model)
