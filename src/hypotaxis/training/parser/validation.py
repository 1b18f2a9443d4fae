"""Scores a network on development trees while it trains."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from hypotaxis.core.language import LANGUAGE_NAMES, Language
from hypotaxis.core.sentence import Sentence
from hypotaxis.evaluation.attachment import attachment_scores
from hypotaxis.parsing.networks.network import ParsingNetwork

MAX_VALIDATED_SENTENCES = 400  # of each language

Scores = dict[Language, dict[str, float]]


def in_language(language: Language, sentences: Iterable[Sentence]) -> list[Sentence]:
    return [sentence for sentence in sentences if sentence.language == language]


def even_sample(sentences: Sequence[Sentence], max_count: int) -> Sequence[Sentence]:
    """Returns at most so many of the sentences, at even intervals."""
    return sentences[:: max(math.ceil(len(sentences) / max_count), 1)]


def describe_scores(scores: Scores) -> str:
    parts = [
        f"{LANGUAGE_NAMES[language]} words {f1['Words']:.1f}, LAS {f1['LAS']:.1f}" for language, f1 in scores.items()
    ]
    return "; ".join(parts) or "no development trees"


@dataclass(frozen=True)
class Validator:
    """Calling it returns the network's present scores, as a line for the log."""

    model: ParsingNetwork
    development_set: Sequence[Sentence]
    languages: Sequence[Language]

    def scores(self) -> Scores:
        """Returns the scores from raw text, for each language that has development trees."""
        scores = {}
        for language in self.languages:
            gold = even_sample(in_language(language, self.development_set), MAX_VALIDATED_SENTENCES)
            if gold:
                predicted = self.model.engine().parse([sentence.text for sentence in gold])
                f1_scores = attachment_scores(zip(gold, predicted, strict=True))["scores"]
                scores[language] = {name: f1 for name, f1 in f1_scores.items() if f1 is not None}
        return scores

    def __call__(self) -> str:
        return describe_scores(self.scores())
