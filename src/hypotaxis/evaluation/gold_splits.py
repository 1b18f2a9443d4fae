"""The places at which people split a sentence, as an editor's rewrite, a translation or clause units show them."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import regex

from hypotaxis.alignment.aligner import Aligner
from hypotaxis.core.arrays import Array, lengths
from hypotaxis.core.segment import Side
from hypotaxis.core.words import Words
from hypotaxis.parsing.parser import Parser
from hypotaxis.parsing.sentence_boundaries import sentence_spans

MIN_KEPT_WORDS = 3  # that each half of a rewrite shares with the sentence
MIN_KEPT_SHARE = 0.6  # of the sentence's words, that the rewrite keeps in order
MIN_LINKS = 6
MIN_LINK_AGREEMENT = 0.85  # the share of the links that must respect a cut

_BATCH_SIZE = 300
_PAUSES = frozenset("，；：,;:")
_SENTENCE_SEPARATOR = regex.compile("<::::>|<SEP>")  # WikiSplit's and BiSECT's
_WORD = regex.compile(r"\w+")
_TOKENIZER_SPACE = regex.compile(
    r"""[ ] (?= [,.;:!?%)\]] | n't\b | '(?:s|re|ve|ll|d|m)\b )  # before a mark or a clitic
      | (?<= [(\[$] ) [ ]                                       # after an opening bracket or a dollar sign
    """,
    regex.VERBOSE,
)


class GoldSplit(NamedTuple):
    side: Side  # one sentence
    cuts: list[int]  # each is the number of words before it, without punctuation


def detokenize(text: str) -> str:
    """Undoes the Penn Treebank's tokenisation."""
    quoted = regex.sub(r"''\s*(.*?)\s*''", r'"\1"', text.replace("``", "''"))
    return _TOKENIZER_SPACE.sub("", quoted)


def _cut_of_rewrite(side: Side, rewrite: str) -> int | None:
    """Returns the place after the last word that the rewrite's first half keeps, or None if it rewords too much."""
    halves = [_WORD.findall(half.lower()) for half in _SENTENCE_SEPARATOR.split(rewrite)]
    if len(halves) != 2:
        return None
    first_half, second_half = halves
    pieces = []
    word_of_piece = []
    for word, form in enumerate(Words.of([side]).forms):
        for piece in _WORD.findall(form.lower()):
            pieces.append(piece)
            word_of_piece.append(word)

    blocks = SequenceMatcher(None, pieces, first_half + second_half, autojunk=False).get_matching_blocks()
    matches = [(block.a + offset, block.b + offset) for block in blocks for offset in range(block.size)]
    in_first_half = [piece for piece, position in matches if position < len(first_half)]
    fewest_kept = min(len(in_first_half), len(matches) - len(in_first_half))
    if fewest_kept < MIN_KEPT_WORDS or len(matches) < MIN_KEPT_SHARE * len(pieces):
        return None
    return word_of_piece[in_first_half[-1]] + 1


def splits_from_rewrites(parser: Parser, lines: Sequence[str]) -> Iterator[GoldSplit]:
    """Reads lines of a tokenised English sentence, a tab, and the two sentences that an editor made of it."""
    for start in range(0, len(lines), _BATCH_SIZE):
        rows = [line.split("\t") for line in lines[start : start + _BATCH_SIZE]]
        sides = parser.sides([detokenize(sentence) for sentence, _ in rows], split=False)
        for side, (_, rewrite) in zip(sides, rows, strict=True):
            cut = _cut_of_rewrite(side, rewrite)
            if cut is not None:
                yield GoldSplit(side, [cut])


def can_be_cut(text: str) -> bool:
    """Tells whether a Chinese text is one sentence with a pause in it."""
    return not _PAUSES.isdisjoint(text) and len(sentence_spans(text)) == 1


def _cuts_of_translation(source: Side, translation: Side, links: Array) -> list[int] | None:
    pauses = np.array([token for token, form in enumerate(source.words[:-1]) if form in _PAUSES])
    if len(source.sentences) != 1 or not len(pauses) or len(links) < MIN_LINKS:
        return None
    word_of_token = Words.of([source]).index
    is_after_pause = links[:, 0] > pauses[:, None]  # [pauses, links]
    cuts = set()
    for sentence_end in lengths(translation.sentences).cumsum()[:-1]:
        agreement = (is_after_pause == (links[:, 1] >= sentence_end)).mean(1)
        if agreement.max() < MIN_LINK_AGREEMENT:
            return None
        cuts.add(int(word_of_token[: pauses[agreement.argmax()]].max(initial=0)) + 1)
    return sorted(cuts)


def splits_from_translations(
    aligner: Aligner, sources: Sequence[Side], translations: Sequence[Side]
) -> Iterator[GoldSplit]:
    """Cuts Chinese sentences where their translations end a sentence: at the pause that the word links respect best.

    These cuts are model-labelled. A sentence that its translator left whole has none.
    """
    for start in range(0, len(sources), _BATCH_SIZE):
        batch = sources[start : start + _BATCH_SIZE], translations[start : start + _BATCH_SIZE]
        for source, translation, links in zip(*batch, aligner.links(*batch), strict=True):
            cuts = _cuts_of_translation(source, translation, links)
            if cuts is not None:
                yield GoldSplit(source, cuts)


def splits_from_units(parser: Parser, sentences: Sequence[str], units: Sequence[str]) -> Iterator[GoldSplit]:
    """Cuts a Chinese document's sentences at the pauses where a clause unit ends. Both have spaces between words."""
    unit_ends = set(accumulate(len(unit.replace(" ", "")) for unit in units))
    texts = [sentence.replace(" ", "") for sentence in sentences]
    offsets = accumulate(map(len, texts), initial=0)
    with_pauses = [(text, offset) for text, offset in zip(texts, offsets, strict=False) if _PAUSES & set(text)]
    sides = parser.sides([text for text, _ in with_pauses], split=False)
    for side, (text, offset) in zip(sides, with_pauses, strict=True):
        ends = [end for end in range(1, len(text)) if text[end - 1] in _PAUSES and offset + end in unit_ends]
        yield GoldSplit(side, Words.of([side]).starts.searchsorted(ends).tolist())
