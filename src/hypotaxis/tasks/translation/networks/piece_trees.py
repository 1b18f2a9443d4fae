"""A source's dependency tree over its subword pieces, for the architecture `grammar`."""

from collections.abc import Sequence

import numpy as np

from hypotaxis.core.arrays import Array, chunks
from hypotaxis.core.batching import Ragged
from hypotaxis.core.normalization import normalize
from hypotaxis.core.segment import Side
from hypotaxis.core.tree import kept_heads
from hypotaxis.core.words import RELATIONS
from hypotaxis.parsing.parser import Parser
from hypotaxis.tasks.translation.vocabulary import Vocabulary

PIECE_RELATIONS = [*RELATIONS, "piece"]  # by `piece`, a word's later pieces hang from its first
_RELATION_IDS = {relation: index for index, relation in enumerate(PIECE_RELATIONS)}
_PARSED_CHARACTERS = 30_000  # at a time


def _relation_id(relation: str) -> int:
    return _RELATION_IDS.get(relation.partition(":")[0], _RELATION_IDS["dep"])


def piece_tree(side: Side, offsets: Array, tag_count: int) -> Array:
    """Returns [pieces, 2]: the head of each piece, which is -1 for a root, and the id of its relation.

    `offsets` are the last characters of the text's pieces. The tags before those, and the end after them, are roots.
    A word that shares its piece with an earlier word passes its dependents to its nearest ancestor with a piece.
    """
    tree = np.tile([-1, _RELATION_IDS["root"]], (tag_count + len(offsets) + 1, 1))
    for sentence in side.sentences:
        inside = np.flatnonzero((offsets >= sentence.offset) & (offsets < sentence.offset + len(sentence.text)))
        pieces = tag_count + inside
        word_of_piece = np.searchsorted(sentence.starts + sentence.offset, offsets[inside], "right").clip(1) - 1
        words, first_indices = np.unique(word_of_piece, return_index=True)
        first_piece = np.full(len(sentence) + 1, -1)  # the last entry stays -1, for the head of the root
        first_piece[words] = pieces[first_indices]

        tree[pieces, 0] = first_piece[word_of_piece]
        tree[pieces, 1] = _RELATION_IDS["piece"]
        heads = kept_heads(sentence.heads, first_piece[:-1] >= 0)
        tree[first_piece[words], 0] = first_piece[heads[words]]
        tree[first_piece[words], 1] = [_relation_id(relation) for relation in sentence.relations[words]]
    return tree


def parse_piece_trees(texts: Sequence[str], piece_counts: Array, vocabulary: Vocabulary, parser: Parser) -> Ragged:
    """Returns the `piece_tree` of each text. `piece_counts` include the tag and the end."""
    sides = (side for chunk in chunks(texts, len, _PARSED_CHARACTERS) for side in parser.sides(chunk))
    trees = []
    for text, side, piece_count in zip(texts, sides, piece_counts, strict=True):
        spans = vocabulary.source_tokenizer.encode(normalize(text), return_type="offset_mapping")["offsets"]
        last_characters = np.array([max(start, end - 1) for start, end in spans], np.int64)
        trees.append(piece_tree(side, last_characters, tag_count=piece_count - len(spans) - 1))
    return Ragged.of(np.concatenate(trees), piece_counts)
