"""Trains graders on four sets, and tries the shipped ones."""

import json
import time
from dataclasses import replace
from itertools import combinations, groupby
from pathlib import Path

import numpy as np
from data import Data, arguments, row
from scipy.stats import spearmanr
from sklearn.metrics import cohen_kappa_score
from sklearn.model_selection import GroupKFold

import hypotaxis
from hypotaxis.io.labelled_texts import Item
from hypotaxis.pipeline.loading import Model, load_model
from hypotaxis.tasks.grading.profile import Profiles
from hypotaxis.tasks.grading.scale import Scale
from hypotaxis.tasks.grading.texts import keep_gradable, parse_in_batches
from hypotaxis.training.grader.encoder import with_grading_encoder
from hypotaxis.training.grader.fitting import fit_grader

LABEL_KEYS = {  # one for each rater
    "onestop_english": ["level"],
    "clear": ["easiness"],
    "ctrdg": ["level"],
    "cefr_sp": ["level_a", "level_b"],
}
ARTICLE_FOLDS = 10
ENCODER_TRAINING_TEXTS = 2_000  # of CLEAR's 3,305, since `accurate` is slow


def read_split(data: Data, name: str, split: str) -> list[dict]:
    return [record for record in map(json.loads, data.lines(f"complexity/{name}.jsonl")) if record["split"] == split]


def kappa(predicted: np.ndarray, gold: np.ndarray) -> str:
    return f"{cohen_kappa_score(predicted, gold, weights='quadratic'):.3f}"


def train_and_test(data: Data, work: Path, split: str, name: str) -> None:
    def labelled_pairs(records: list[dict]) -> list[tuple[str, object]]:
        """A text with two raters is there twice."""
        return [(record["text"], record[key]) for record in records for key in LABEL_KEYS[name]]

    training = read_split(data, name, "train")
    test = read_split(data, name, split)
    began = time.process_time()
    folder = hypotaxis.train_grader(
        labelled_pairs(training), test=labelled_pairs(test), output=work / f"{name}-{split}"
    )
    row(name, f"{time.process_time() - began:.0f} s")
    for model in json.loads((folder / "grader.json").read_text())["comparison"]:
        figures = model["accuracy"], model["kappa"], model["r"]
        row(model["name"], *("" if figure is None else f"{figure:.3f}" for figure in figures))
    if name in ("ctrdg", "cefr_sp"):
        compare_with_raters(folder, training, test, LABEL_KEYS[name])


def compare_with_raters(grader: Path, training: list[dict], test: list[dict], label_keys: list[str]) -> None:
    texts = [record["text"] for record in test]
    predicted = np.array([int(grade["level"]) for grade in hypotaxis.grade(texts, grader=grader)])
    gold = np.array([[record[key] for record in test] for key in label_keys])  # [raters, texts]
    seen = {record["text"] for record in training}
    unseen = np.array([text not in seen for text in texts])
    row("texts not in train", unseen.sum(), f"{(predicted == gold)[:, unseen].mean():.3f}")
    nearer = gold[abs(gold - predicted).argmin(0), np.arange(len(texts))]
    row("nearer, higher, raters", kappa(predicted, nearer), kappa(predicted, gold.max(0)), kappa(gold[0], gold[-1]))
    row("kappa by rater", *(kappa(predicted, rater) for rater in gold))


def profile(records: list[dict], model: Model) -> Profiles:
    batches = parse_in_batches([Item("", None, "", [record["text"]]) for record in records], model)
    return Profiles.concatenate([Profiles.of(keep_gradable(sides), "en") for sides in batches])


def cross_validate_articles(data: Data) -> None:
    """Each fold's grader chooses its settings without that fold's articles."""
    records = list(map(json.loads, data.lines("complexity/onestop_english.jsonl")))
    profiles = profile(records, load_model())
    gold = np.array([record["level_number"] for record in records], float)
    articles = [record["article"] for record in records]
    predicted = np.zeros(len(gold))
    for seen, held_out in GroupKFold(ARTICLE_FOLDS, shuffle=True, random_state=0).split(gold, groups=articles):
        predicted[held_out] = fit_grader(profiles[seen], gold[seen], Scale.of("123"), "").predict(profiles[held_out])
    row("OneStop, cross-validated over articles", len(gold), f"{(predicted.round() == gold).mean():.3f}")


def compare_encoder(data: Data, work: Path, split: str) -> None:
    """Trains on one sample of CLEAR with `fast`, with `fast`'s trees and `accurate`'s vectors, and with `accurate`."""
    records = list(map(json.loads, data.lines("complexity/clear.jsonl")))
    shuffled = [records[index] for index in np.random.default_rng(0).permutation(len(records))]
    training = [record for record in shuffled if record["split"] == "train"][:ENCODER_TRAINING_TEXTS]
    sample = training + read_split(data, "clear", split)
    gold = -np.array([record["easiness"] for record in sample])
    seen, held_out = np.split(np.arange(len(sample)), [len(training)])
    fast = profile(sample, load_model())
    accurate = profile(sample, with_grading_encoder(load_model("accurate"), "en", work / "encoder"))
    variants = {"fast": fast, "accurate's vectors": replace(fast, vectors=accurate.vectors), "accurate": accurate}
    for title, profiles in variants.items():
        predicted = fit_grader(profiles[seen], gold[seen], Scale([], []), "").predict(profiles[held_out])
        row("CLEAR", title, f"{np.corrcoef(predicted, gold[held_out])[0, 1]:.3f}")


def shipped_scores(texts: list[str]) -> np.ndarray:
    return np.array([grade["score"] for grade in hypotaxis.grade(texts)])


def order_versions(data: Data, split: str) -> None:
    """Counts the pairs of one article's versions that come out in order, once all are cut to one length."""
    records = read_split(data, "onestop_english", split)
    records.sort(key=lambda record: (record["article"], record["level_number"]))
    texts = []
    for _, group in groupby(records, lambda record: record["article"]):
        versions = [record["text"].split(" ") for record in group]
        shortest = min(map(len, versions))
        texts += [" ".join(words[:shortest]) for words in versions]
    scores = shipped_scores(texts).reshape(-1, 3)  # [articles, versions]
    in_order = np.array([scores[:, easier] < scores[:, harder] for easier, harder in combinations(range(3), 2)])
    row("OneStop pairs in order", f"{in_order.sum()} of {in_order.size}", in_order.sum(1), scores.mean(0).round(2))


def try_shipped(data: Data, split: str) -> None:
    order_versions(data, split)
    for name, key in ("cefr_sp", "level_a"), ("cefr_sp", "level_b"), ("ctrdg", "level"):
        records = read_split(data, name, split)
        scores = shipped_scores([record["text"] for record in records])
        gold = np.array([record[key] for record in records])
        within_a_level = (abs(scores - gold) <= 1).mean()
        row(name, key, f"rho {spearmanr(scores, gold).statistic:.3f}", f"within a level {within_a_level:.3f}")
        if name == "ctrdg":
            row("mean score by level", *(float(scores[gold == level].mean()) for level in range(1, 7)))


if __name__ == "__main__":
    parser = arguments(__doc__, *LABEL_KEYS, "articles", "encoder", "shipped")
    parser.add_argument("work", type=Path, help="an empty folder")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    options = parser.parse_args()
    for part in options.only:
        if part == "shipped":
            try_shipped(options.data, options.split)
        elif part == "articles":
            cross_validate_articles(options.data)
        elif part == "encoder":
            compare_encoder(options.data, options.work, options.split)
        else:
            train_and_test(options.data, options.work, options.split, part)
