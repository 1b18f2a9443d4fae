"""Fits the weights of the sentence aligner to people's alignments: python -m scripts.fit_beads DATA

It learns from mac-dev and academic, with the words and vectors of `fast`, and takes under a minute.
"""

import argparse
import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from benchmarks.gold_beads import GoldText, beads_of, damaged, gold_cuts, strict_scores
from hypotaxis.alignment.document import Document
from hypotaxis.alignment.evidence import Evidence
from hypotaxis.alignment.sentences import WEIGHTS_FILE, BeadWeights, Search, align_documents
from hypotaxis.alignment.text_profile import TextProfile
from hypotaxis.alignment.word_odds import (
    MAX_LOG_ODDS,
    ODDS_FLOOR,
    PRIOR_WORDS,
    TRANSLATED_SHARE,
    background_odds,
    spelling_evidence,
    standard_cosines,
)
from hypotaxis.core.arrays import Array, row_indices
from hypotaxis.core.atomic import atomic_file
from hypotaxis.pipeline.loading import Model, load_model
from scripts.bead_lattice import DECIMALS, build_lattice, fit_weights
from scripts.models.data import DataFolder

NOVELS = "beads/mac-dev.jsonl"
ACADEMIC = "beads/academic.jsonl"
FOLDS = 2

# People's texts are long and have few gaps. So each is also learned with passages dropped, and in excerpts that are
# short, have much more on one side, or are unrelated.
DAMAGED_IMPORTANCE = 0.3
EXCERPTS_PER_TEXT = 6  # of each kind
EXCERPT_BEADS = range(1, 9)
SURPLUS_BEADS = 12  # before and after an excerpt, on its longer side
UNRELATED_BEADS = 40

# Our sentences keep short quotations whole, so a text with much speech is also learned as we would cut it.
MIN_QUOTED_SHARE = 0.05
RUNNING_IMPORTANCE = 0.5

# The odds of words are learned from passages of so many beads, which start so many beads apart.
PASSAGE_BEADS = 8
PASSAGE_STEP = 24
WORD_L2_PENALTY = 3e-5  # beside the mean loss of a word
WORD_ITERATIONS = 20
INITIAL_WORD_WEIGHTS = 0.0, 1.5  # the bias and the cosine's; the rest start at 1


class Example(NamedTuple):
    text: GoldText
    chinese: Document
    english: Document
    importance: float

    @classmethod
    def of(cls, text: GoldText, evidence: Evidence, importance: float = 1) -> "Example":
        chinese, english = (Document.of(sentences, evidence) for sentences in text.sides)
        return cls(text, chinese, english, importance)


class Passage(NamedTuple):
    planes: Array  # [word weights, Chinese words, English words]
    same_bead: Array  # [Chinese words, English words]


def _variants(text: GoldText, evidence: Evidence, seed: int) -> Iterator[Example]:
    yield Example.of(damaged(text, seed), evidence, DAMAGED_IMPORTANCE)
    generator = Random(seed)
    last_start = len(text.beads) - max(EXCERPT_BEADS) - UNRELATED_BEADS
    for start in generator.sample(range(SURPLUS_BEADS, last_start), EXCERPTS_PER_TEXT):
        beads = range(start, start + generator.choice(EXCERPT_BEADS))
        around = range(start - SURPLUS_BEADS, beads.stop + SURPLUS_BEADS)
        after = range(beads.stop, beads.stop + UNRELATED_BEADS)
        for other_beads in beads, around, after:
            excerpt = text.excerpt(*generator.sample([beads, other_beads], 2))
            if all(excerpt.sides):
                yield Example.of(excerpt, evidence)


def _passages(example: Example, path: Array, evidence: Evidence) -> Iterator[Passage]:
    profile = TextProfile.of(example.chinese, example.english, path)
    all_cuts, _ = gold_cuts(example.text.beads)
    for start in range(0, len(all_cuts) - PASSAGE_BEADS, PASSAGE_STEP):
        chinese_cuts, english_cuts = all_cuts[start : start + PASSAGE_BEADS + 1].T
        chinese = example.chinese[chinese_cuts[0] : chinese_cuts[-1]].words
        english = example.english[english_cuts[0] : english_cuts[-1]].words
        planes, rows, columns = spelling_evidence(chinese, english, evidence, profile.lexicon)
        cosines = standard_cosines(chinese, english, profile)
        chinese_beads = row_indices(np.diff(example.chinese.word_offsets[chinese_cuts]))
        english_beads = row_indices(np.diff(example.english.word_offsets[english_cuts]))
        yield Passage(
            np.array([np.ones_like(cosines), cosines, *planes[:, rows][:, :, columns]]),
            (chinese_beads[:, None] == english_beads).astype(np.float32),
        )


def _explanation_loss(odds: Array, same_bead: Array) -> tuple[float, Array]:
    """Returns minus the log-likelihood ratio of the columns' words in their beads, and its gradient by the odds."""
    partner_weights = same_bead / same_bead.sum(0).clip(1)
    background = background_odds(odds)
    lifts = (odds * partner_weights).sum(0) / background
    ratios = TRANSLATED_SHARE * lifts + (1 - TRANSLATED_SHARE)
    lift_gradient = (partner_weights - lifts / (len(odds) + PRIOR_WORDS)) / background
    return -np.log(ratios).sum(), -TRANSLATED_SHARE / ratios * lift_gradient


def _fit_word_weights(passages: Sequence[Passage]) -> list[float]:
    word_count = sum(sum(passage.same_bead.shape) for passage in passages)

    def objective(weights: Array) -> tuple[float, Array]:
        loss = word_count * WORD_L2_PENALTY * weights @ weights
        gradient = word_count * WORD_L2_PENALTY * 2 * weights
        for planes, same_bead in passages:
            log_odds = np.tensordot(weights.astype(np.float32), planes, 1)
            odds = np.exp(log_odds.clip(max=MAX_LOG_ODDS))
            english_loss, english_gradient = _explanation_loss(odds + ODDS_FLOOR, same_bead)
            chinese_loss, chinese_gradient = _explanation_loss(odds.T + ODDS_FLOOR, same_bead.T)
            loss += english_loss + chinese_loss
            gradient += np.tensordot(planes, (english_gradient + chinese_gradient.T) * odds * (log_odds < MAX_LOG_ODDS))
        return loss, gradient

    initial = np.ones(len(passages[0].planes))
    initial[: len(INITIAL_WORD_WEIGHTS)] = INITIAL_WORD_WEIGHTS
    result = minimize(objective, initial, jac=True, method="L-BFGS-B", options={"maxiter": WORD_ITERATIONS})
    return list(result.x.round(DECIMALS).tolist())


def _fit_pass(searches: Sequence[Search], examples: Sequence[Example]) -> dict[str, float]:
    pairs = zip(searches, examples, strict=True)
    return fit_weights([build_lattice(search, example.text.beads, example.importance) for search, example in pairs])


def fit(texts: Sequence[GoldText], model: Model) -> BeadWeights:
    """Fits the first pass, then the odds of words, and then the second pass, each on the results of those before."""
    evidence = model.aligner.evidence
    examples = [Example.of(text, evidence) for text in texts]
    quoting = [example.text for example in examples if example.chinese.marks["within quote"].mean() > MIN_QUOTED_SHARE]
    examples += [Example.of(text.as_running_text(model.parser), evidence, RUNNING_IMPORTANCE) for text in quoting]
    examples += [example for seed, text in enumerate(texts) for example in _variants(text, evidence, seed)]
    first_searches = [Search.first(example.chinese, example.english) for example in examples]
    first_pass = _fit_pass(first_searches, examples)
    aligned = [
        (example, search.best_path(first_pass)) for example, search in zip(examples, first_searches, strict=True)
    ]
    passages = [passage for example, path in aligned[: len(texts)] for passage in _passages(example, path, evidence)]
    words = _fit_word_weights(passages)
    searches = [Search.second(example.chinese, example.english, path, evidence, words) for example, path in aligned]
    return BeadWeights(first_pass, words, _fit_pass(searches, examples))


def academic_parts(text: GoldText) -> list[GoldText]:
    return [text.excerpt(beads, beads) for beads in np.array_split(np.arange(len(text.beads)), FOLDS)]


def cross_validate(sets: dict[str, list[GoldText]], model: Model) -> None:
    """Prints each set's strict F1, where every text is aligned by weights that did not learn from it."""
    weights_by_fold = [
        fit([text for texts in sets.values() for index, text in enumerate(texts) if index % FOLDS != fold], model)
        for fold in range(FOLDS)
    ]
    evidence = model.aligner.evidence
    for name, texts in sets.items():
        predicted = []
        for index, text in enumerate(texts):
            example = Example.of(text, evidence)
            path = align_documents(example.chinese, example.english, evidence, weights_by_fold[index % FOLDS])
            predicted.append(beads_of(path))
        *_, f1 = strict_scores(predicted, [text.beads for text in texts])
        print(f"{name}: {f1:.3f}")


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=lambda path: DataFolder(Path(path)), help="the data folder")
    arguments.add_argument("--cross-validate", action="store_true", help="print held-out scores, and write nothing")
    options = arguments.parse_args()
    model = load_model("fast")
    novels, (academic,) = (
        [GoldText.parse(line, model.parser) for line in options.data.lines(name)] for name in (NOVELS, ACADEMIC)
    )
    if options.cross_validate:
        cross_validate({NOVELS: novels, ACADEMIC: academic_parts(academic)}, model)
        return
    weights = fit([*novels, *academic_parts(academic)], model)
    with atomic_file(WEIGHTS_FILE) as draft:
        draft.write_text(json.dumps(asdict(weights), indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
