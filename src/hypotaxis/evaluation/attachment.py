"""The scores of the CoNLL 2018 shared task on Universal Dependencies, and three more on the shape of trees."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple, TypedDict

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.length_bands import LENGTH_BANDS, length_band
from hypotaxis.core.sentence import Sentence
from hypotaxis.core.tree import ancestors, depths
from hypotaxis.evaluation.ratios import f1_percent, percent, ratio

SCORES = "Words", "UPOS", "XPOS", "UFeats", "AllTags", "Lemmas", "UAS", "LAS", "CLAS", "MLAS", "BLEX"
_CONTENT_WORD_SCORES = "CLAS", "MLAS", "BLEX"

# These three lists are the official scorer's.
_FUNCTIONAL_RELATIONS = frozenset("aux cop mark det clf case cc".split())
_CONTENT_RELATIONS = frozenset(
    "nsubj obj iobj csubj ccomp xcomp obl vocative expl dislocated advcl advmod discourse nmod appos nummod acl amod "
    "conj fixed flat compound list parataxis orphan goeswith reparandum root dep".split()
)
_UNIVERSAL_FEATURES = frozenset(
    "PronType NumType Poss Reflex Foreign Abbr Gender Animacy Number Case Definite Degree VerbForm Mood Tense Aspect "
    "Voice Evident Polarity Person Polite".split()
)

Span = tuple[int, int]  # in the sentence's characters, spaces left out
Scores = dict[str, float | None]


class RelationScores(TypedDict):
    """The number of gold words with one relation, and the percentages for its labelled arcs."""

    gold: int
    precision: float | None
    recall: float | None
    f1: float | None


class AttachmentScores(TypedDict):
    """How predicted trees compare with gold ones."""

    sentences: int
    words: int
    scores: Scores  # F1 in percent, for each of SCORES
    shape: Scores  # depth_error, dependency_coverage and path_length_deviation
    by_length: dict[str, Scores]  # for each length band: `sentences`, and the keys of both the above
    by_relation: dict[str, RelationScores]


class _Word(NamedTuple):
    position: int
    upos: str
    xpos: str
    features: frozenset[str]
    lemma: str
    head: Span | None
    relation: str  # without its subtype
    function_words: list[tuple[Span, str, str, frozenset[str]]]  # each one's span, relation, tag and features


def spaceless_words(sentence: Sentence) -> list[str]:
    """Returns the words without spaces. Two words match if they cover the same stretch of these characters."""
    return ["".join(word.split()) for word in sentence.words]


def _universal_features(features: str) -> frozenset[str]:
    return frozenset(feature for feature in features.split("|") if feature.partition("=")[0] in _UNIVERSAL_FEATURES)


def _words_by_span(sentence: Sentence) -> dict[Span, _Word]:
    spans = list(pairwise(accumulate(map(len, spaceless_words(sentence)), initial=0)))
    columns = sentence.upos, sentence.xpos, sentence.features, sentence.lemmas, sentence.heads, sentence.relations
    words = []
    for position, (upos, xpos, features, lemma, head, relation) in enumerate(zip(*columns, strict=True)):
        head_span = spans[head] if head >= 0 else None
        base_relation = relation.partition(":")[0]
        words.append(_Word(position, upos, xpos, _universal_features(features), lemma, head_span, base_relation, []))
    for span, word, head in zip(spans, words, sentence.heads, strict=True):
        if word.relation in _FUNCTIONAL_RELATIONS and head >= 0:
            words[head].function_words.append((span, word.relation, word.upos, word.features))
    return dict(zip(spans, words, strict=True))


def _correct_scores(gold: _Word, predicted: _Word) -> list[str]:
    """Returns the scores under which a word with the right bounds counts as correct."""
    upos = gold.upos == predicted.upos
    xpos = gold.xpos == predicted.xpos
    features = gold.features == predicted.features
    lemma = gold.lemma in ("_", predicted.lemma)
    head = gold.head == predicted.head
    arc = head and gold.relation == predicted.relation
    content_arc = arc and gold.relation in _CONTENT_RELATIONS
    correct = {
        "Words": True,
        "UPOS": upos,
        "XPOS": xpos,
        "UFeats": features,
        "AllTags": upos and xpos and features,
        "Lemmas": lemma,
        "UAS": head,
        "LAS": arc,
        "CLAS": content_arc,
        "MLAS": content_arc and upos and features and gold.function_words == predicted.function_words,
        "BLEX": content_arc and lemma,
    }
    return [score for score in SCORES if correct[score]]


def path_lengths(heads: Array) -> Array:
    """Returns the number of arcs between every two words, as [words, words]."""
    is_ancestor = np.eye(len(heads), dtype=np.float32)  # [word, ancestor], with each word among its ancestors
    for words, their_ancestors in ancestors(heads):
        is_ancestor[words, their_ancestors] = 1
    ancestor_counts = is_ancestor.sum(1)
    return ancestor_counts[:, None] + ancestor_counts - 2 * is_ancestor @ is_ancestor.T


def _height(sentence: Sentence) -> int:
    return int(depths(sentence.heads)[sentence.upos != "PUNCT"].max(initial=0))


def _path_error(gold: Sentence, predicted: Sentence, matches: Sequence[tuple[_Word, _Word]]) -> int:
    """Returns the differences in path length, summed over all ordered pairs of matched words."""
    gold_positions = np.array([gold_word.position for gold_word, _ in matches], int)
    predicted_positions = np.array([predicted_word.position for _, predicted_word in matches], int)
    gold_paths = path_lengths(gold.heads)[np.ix_(gold_positions, gold_positions)]
    predicted_paths = path_lengths(predicted.heads)[np.ix_(predicted_positions, predicted_positions)]
    return int(abs(gold_paths - predicted_paths).sum())


def compare(gold: Sentence, predicted: Sentence) -> Counter[str]:
    """Returns counts that add up over sentences. The two sentences must spell the same text.

    Each of SCORES counts its correct words. `gold` and `predicted` count all words, `gold content` the content words,
    `gold:nsubj` the words with that relation, and `right:nsubj` those of them whose arc is correct.
    """
    gold_words = _words_by_span(gold)
    predicted_words = _words_by_span(predicted)
    counts = Counter(sentences=1)
    for side, words in ("gold", gold_words), ("predicted", predicted_words):
        counts[side] = len(words)
        counts.update(f"{side}:{word.relation}" for word in words.values())
        counts[f"{side} content"] = sum(word.relation in _CONTENT_RELATIONS for word in words.values())

    matches = [(word, predicted_words[span]) for span, word in gold_words.items() if span in predicted_words]
    for gold_word, predicted_word in matches:
        correct = _correct_scores(gold_word, predicted_word)
        counts.update(correct)
        if "LAS" in correct:
            counts[f"right:{gold_word.relation}"] += 1

    without_punctuation = [match for match in matches if match[0].relation != "punct"]
    counts["depth error"] = abs(_height(gold) - _height(predicted))
    counts["path error"] = _path_error(gold, predicted, without_punctuation)
    counts["paths"] = len(without_punctuation) * (len(without_punctuation) - 1)
    return counts


def _f1_scores(counts: Counter[str]) -> Scores:
    words = counts["gold"] + counts["predicted"]
    content_words = counts["gold content"] + counts["predicted content"]
    return {
        score: f1_percent(counts[score], content_words if score in _CONTENT_WORD_SCORES else words) for score in SCORES
    }


def _shape_scores(counts: Counter[str]) -> Scores:
    gold_arcs = counts["gold"] - counts["gold:punct"]
    correct_arcs = counts["LAS"] - counts["right:punct"]
    return {
        "depth_error": ratio(counts["depth error"], counts["sentences"]),
        "dependency_coverage": ratio(correct_arcs, gold_arcs),
        "path_length_deviation": ratio(counts["path error"], counts["paths"]),
    }


def _relation_scores(counts: Counter[str]) -> dict[str, RelationScores]:
    """Returns the scores of each relation, the most frequent in the gold trees first."""
    relations = {key.partition(":")[2] for key in counts if ":" in key}
    scores: dict[str, RelationScores] = {}
    for relation in sorted(relations, key=lambda relation: (-counts[f"gold:{relation}"], relation)):
        gold = counts[f"gold:{relation}"]
        predicted = counts[f"predicted:{relation}"]
        correct = counts[f"right:{relation}"]
        scores[relation] = {
            "gold": gold,
            "precision": percent(correct, predicted),
            "recall": percent(correct, gold),
            "f1": f1_percent(correct, gold + predicted),
        }
    return scores


def attachment_scores(pairs: Iterable[tuple[Sentence, Sentence]]) -> AttachmentScores:
    """Scores (gold, predicted) sentences: in all, by the gold sentence's length, and by relation."""
    counts_by_band: dict[str, Counter[str]] = {band: Counter() for band in LENGTH_BANDS}
    for gold, predicted in pairs:
        counts_by_band[length_band(len(gold))].update(compare(gold, predicted))
    total: Counter[str] = sum(counts_by_band.values(), Counter())
    by_length = {
        band: {"sentences": counts["sentences"], **_f1_scores(counts), **_shape_scores(counts)}
        for band, counts in counts_by_band.items()
        if counts
    }
    return {
        "sentences": total["sentences"],
        "words": total["gold"],
        "scores": _f1_scores(total),
        "shape": _shape_scores(total),
        "by_length": by_length,
        "by_relation": _relation_scores(total),
    }
