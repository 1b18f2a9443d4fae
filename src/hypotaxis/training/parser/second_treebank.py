"""Converts a treebank to other conventions, and keeps the sentences whose conversion can be trusted."""

from collections.abc import Mapping, Sequence
from operator import itemgetter

from hypotaxis.core.arrays import chunks
from hypotaxis.core.language import Language
from hypotaxis.core.sentence import Sentence
from hypotaxis.core.tree import extents
from hypotaxis.parsing.parser import Parser

MIN_AGREEMENT = 0.7
_CHUNK_WORDS = 10_000

Phrase = tuple[int, int]  # its start and its end, in characters


def _phrases(sentence: Sentence) -> set[Phrase]:
    """Returns the text under each word that has dependents. Conventions differ far less on that than on heads."""
    subtrees = zip(*extents(sentence.heads), strict=True)
    return {(sentence.starts[first], sentence.ends[end - 1]) for first, end in subtrees if end - first > 1}


def _cross(phrase: Phrase, other: Phrase) -> bool:
    (left_start, left_end), (right_start, right_end) = sorted([phrase, other])
    return left_start < right_start < left_end < right_end


def agreement(gold: Sentence, predicted: Sentence) -> float:
    """Returns the share of the predicted phrases that cross no gold one, smoothed so that a short tree scores less."""
    gold_phrases = _phrases(gold)
    compatible = [not any(_cross(phrase, other) for other in gold_phrases) for phrase in _phrases(predicted)]
    return sum(compatible) / (len(compatible) + 1)


def convert_treebank(treebank: Sequence[Sentence], parser: Parser, max_words: Mapping[Language, int]) -> list[Sentence]:
    """Returns the parser's words and trees for the sentences where they agree best with the treebank's.

    They stop at `max_words` of each language, so that they do not drown the first treebank.
    """
    usable = [sentence for sentence in treebank if max_words[sentence.language]]
    scored: list[tuple[float, Sentence]] = []
    for chunk in chunks(usable, len, _CHUNK_WORDS):
        parses = parser.sentences([sentence.text for sentence in chunk])
        scored += [(agreement(gold, predicted), predicted) for gold, predicted in zip(chunk, parses, strict=True)]
    scored.sort(key=itemgetter(0), reverse=True)
    trusted = [predicted for score, predicted in scored if score >= MIN_AGREEMENT]

    kept = []
    for language, limit in max_words.items():
        words = 0
        for sentence in trusted:
            if sentence.language == language:
                words += len(sentence)
                if words <= limit:
                    kept.append(sentence)
    return kept
