"""Runs a network and its CRF over parsed sentences."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from hypotaxis.core.arrays import Array, batches_by_length, row_indices, row_offsets
from hypotaxis.core.words import Words
from hypotaxis.recognition.classes import SHIFTED_SHARE, describe, mean_by_sentence
from hypotaxis.recognition.constructions import construction_tags
from hypotaxis.recognition.decoding import allowed_transitions, best_tags, inside
from hypotaxis.recognition.features import glued, structural_features
from hypotaxis.recognition.shifts import SHORTEST_SHIFT
from hypotaxis.recognition.spans import DEPTHS, KINDS, LAYERS, TAGS

LONGEST_PIECE = 200  # words that the network reads at once
_NUDGES = 0.1, 0.3, 0.8, 2.0  # towards shifts, until a sentence that is found cross-lingual shows one


@dataclass(frozen=True)
class Settings:
    """How the network's scores are used. Training chooses these on development data."""

    constraints: bool = True
    beam: int = 0  # 0 for Viterbi
    rule: bool = True  # constructions come from the label function, not from the network
    thresholds: dict[str, float] = field(default_factory=lambda: {"zh": SHIFTED_SHARE, "en": SHIFTED_SHARE})  # of risk


@dataclass(frozen=True)
class Recognizer:
    run: Callable[[dict[str, Array]], list[Array]]  # sentences of one length, to tag scores and logits of being shifted
    transitions: Array  # [LAYERS, TAGS, TAGS]
    read: Callable[[Words], Array]  # the words as the network takes them
    settings: Settings

    def set(self, **settings: Any) -> "Recognizer":
        return replace(self, settings=replace(self.settings, **settings))

    def scores(self, words: Words, constructions: Array) -> tuple[Array, Array]:
        """Each word's tag scores [words, LAYERS, TAGS], and its chance of being shifted."""
        inputs, sizes = structural_features(words, constructions) | {"words": self.read(words)}, words.sizes
        scores, logits = np.empty((len(words), LAYERS, TAGS), np.float32), np.empty(len(words))
        cuts = np.flatnonzero((np.arange(len(words)) - row_offsets(sizes)[row_indices(sizes)]) % LONGEST_PIECE == 0)
        for at in batches_by_length(np.diff(cuts, append=len(words)), 1_000):
            scores[at], logits[at] = self.run({key: rows[at] for key, rows in inputs.items()})
        return scores, (1 + np.tanh(logits / 2)) / 2

    def decode(self, layer: int, scores: Array, sizes: Array, glue: Array, outer: Array | None = None) -> Array:
        """One layer's tags. Without constraints, they are mended afterwards, so that they still make spans."""
        tags, strict = 1 + 2 * len(KINDS[layer]), self.settings.constraints
        transitions = np.where(allowed_transitions(tags) | (not strict), self.transitions[layer, :tags, :tags], -np.inf)
        allowed = inside(outer, tags) if strict and outer is not None else np.ones(tags, bool)
        found = best_tags(scores[:, :tags], transitions, sizes, allowed, glue, self.settings.beam)
        if not strict:
            before = np.append(0, found[:-1])
            before[row_offsets(sizes[sizes > 0])[:-1]] = 0
            found -= ~allowed_transitions(tags)[0, before, found]
        return found

    def tag(self, words: Words) -> tuple[Array, Array, Array]:
        """Each word's tags [words, LAYERS], and each sentence's risk and whether it is cross-lingual."""
        tags, glue, sizes = construction_tags(words), glued(words), words.sizes
        scores, chances = self.scores(words, tags)
        for layer in range(0 if self.settings.rule else DEPTHS):
            tags[:, layer] = self.decode(layer, scores[:, layer], sizes, glue, tags[:, layer - 1] if layer else None)
        risks, limits = mean_by_sentence(words, chances).round(3), self.settings.thresholds
        limit = np.where(mean_by_sentence(words, words.chinese), limits["zh"], limits["en"])
        crossing = (risks >= limit) & (sizes > SHORTEST_SHIFT)  # a shift and its head must fit
        chosen = sizes > 0
        for nudge in _NUDGES:
            at = np.flatnonzero(chosen[words.sentence])
            shifts = scores[at, DEPTHS] + nudge * crossing[words.sentence[at], None] * (np.arange(TAGS) > 0)
            tags[at, DEPTHS] = self.decode(DEPTHS, shifts, sizes[chosen], glue[at])
            chosen = crossing & (mean_by_sentence(words, tags[:, DEPTHS]) == 0)
        return tags, risks, crossing


def recognize(words: Words, recognizer: Recognizer | None) -> list[dict[str, Any]]:
    """For each sentence: its class, spans and risk. With no recogniser, only its constructions are known."""
    if recognizer is None:
        return [own | {"risk": None} for own in describe(words, construction_tags(words), None)]
    tags, risks, crossing = recognizer.tag(words)
    risked = zip(describe(words, tags, crossing), risks.tolist(), words.sizes.tolist(), strict=True)
    return [own | ({"risk": risk} if size else {"risk": None, "class": None}) for own, risk, size in risked]
