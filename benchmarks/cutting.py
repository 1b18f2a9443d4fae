"""Sentences with the places at which people split them."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np
import regex
from data import Data

from hypotaxis.core.arrays import Array, chunks, lengths
from hypotaxis.core.segment import Side
from hypotaxis.core.words import Words
from hypotaxis.pipeline.loading import load_model

BATCH_SENTENCES = 300
MIN_SHARED_TOKENS = 3  # between the source and each half of its rewriting
MIN_KEPT_SHARE = 0.6  # of the source's tokens
MIN_LINKS = 6
MIN_PURITY = 0.85  # the share of the links that must respect a cut

_TOKEN = regex.compile(r"\w+")
_NEEDLESS_SPACE = regex.compile(
    r"""[ ] (?= [,.;:!?%)\]] | n't\b | '(?:s|re|ve|ll|d|m)\b )
      | (?<= [(\[$] ) [ ]""",
    regex.VERBOSE,
)


class GoldSplit(NamedTuple):
    side: Side  # of one sentence
    cuts: list[int]  # each is the number of words before it, without punctuation


def detokenize(text: str) -> str:
    text = regex.sub(r"''\s*(.*?)\s*''", r'"\1"', text.replace("``", "''"))
    return _NEEDLESS_SPACE.sub("", text)


def english(data: Data, name: str) -> Iterator[GoldSplit]:
    """Yields the sentences of WikiSplit or BiSECT that an editor cut in two without much rewording."""
    pairs = (line.split("\t") for line in data.lines(f"splitting/{name}.tsv"))
    for batch in chunks(pairs, lambda _: 1, BATCH_SENTENCES):
        sides = load_model().parser.sides([detokenize(source) for source, _ in batch], split=False)
        for side, (_, rewritten) in zip(sides, batch, strict=True):
            if cut := _editors_cut(side, rewritten):
                yield GoldSplit(side, [cut])


def _editors_cut(source: Side, rewritten: str) -> int | None:
    """The cut follows the last word that the source shares with the first half."""
    halves = [_TOKEN.findall(half.lower()) for half in regex.split("<::::>|<SEP>", rewritten)]
    if len(halves) != 2:
        return None
    tokens = []
    word_of_token = []
    for word, form in enumerate(Words.of([source]).forms):
        for token in _TOKEN.findall(form.lower()):
            tokens.append(token)
            word_of_token.append(word)
    blocks = SequenceMatcher(a=tokens, b=halves[0] + halves[1], autojunk=False).get_matching_blocks()
    matches = [(block.a + step, block.b + step) for block in blocks for step in range(block.size)]
    in_first_half = [token for token, match in matches if match < len(halves[0])]
    fewest_shared = min(len(in_first_half), len(matches) - len(in_first_half))
    if fewest_shared < MIN_SHARED_TOKENS or len(matches) < MIN_KEPT_SHARE * len(tokens):
        return None
    return word_of_token[in_first_half[-1]] + 1


def chinese(data: Data, name: str) -> Iterator[GoldSplit]:
    """Yields a parallel corpus's sentences with model-labelled cuts, one for each inner end of their translations."""
    model = load_model()
    for batch in chunks(zip(*data.columns(name), strict=True), lambda _: 1, BATCH_SENTENCES):
        sources, targets = (model.parser.sides(texts, vectors=True) for texts in zip(*batch, strict=True))
        for source, target, links in zip(sources, targets, model.aligner.links(sources, targets), strict=True):
            cuts = _translators_cuts(source, target, links)
            if cuts is not None:
                yield GoldSplit(source, cuts)


def _translators_cuts(source: Side, target: Side, links: Array) -> list[int] | None:
    """Projects each end onto the pause that the word links respect best. Returns None if one fits no pause."""
    pauses = np.array([token for token, form in enumerate(source.words[:-1]) if form in "，；：,;:"])
    if len(source.sentences) != 1 or not len(pauses) or len(links) < MIN_LINKS:
        return None
    word_of_token = Words.of([source]).index
    after_pause = links[:, 0] > pauses[:, None]  # [pauses, links]
    cuts = set()
    for end in lengths(target.sentences).cumsum()[:-1]:
        purity = (after_pause == (links[:, 1] >= end)).mean(axis=1)
        if purity.max() < MIN_PURITY:
            return None
        last_word = word_of_token[: pauses[purity.argmax()]].max(initial=0)
        cuts.add(int(last_word) + 1)
    return sorted(cuts)
