"""The sentences of one text, as far as their alignment needs them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from hypotaxis.alignment.evidence import TAGS, Evidence, LinkableWords
from hypotaxis.alignment.sentence_marks import sentence_marks
from hypotaxis.core.arrays import Array, chunks, lengths, ragged_ranges, row_offsets
from hypotaxis.core.language import weighted_length
from hypotaxis.core.sentence import Sentence

MAX_SENTENCE_WORDS = 150  # that are compared
_CHUNK_WORDS = 20_000

# In a sentence's vector, a word that makes up one in so many of a text has half the weight of a rare one.
_HALF_WEIGHT_WORDS = 300
_MIN_TEXT_WORDS = 3_000  # shorter texts count as so long
_CENTRING_PRIOR_WORDS = 100  # so that a short text, whose mean vector is its meaning, keeps most of it


def is_tagged(words: LinkableWords, *tags: str) -> Array:
    return np.array([tag in tags for tag in TAGS])[words.syntax[:, 0]]


def _compared_words(sentences: Sequence[Sentence], evidence: Evidence) -> LinkableWords:
    parts = []
    for chunk in chunks(sentences, len, _CHUNK_WORDS):
        (words,) = evidence.linkable([chunk])
        counts = lengths(chunk)
        compared = words[ragged_ranges(row_offsets(counts)[:-1], counts.clip(max=MAX_SENTENCE_WORDS))]
        parts.append(replace(compared, sounds=compared.sounds[:, :0].copy()))  # large, and quickly made again
    return LinkableWords.joined(parts)


def _sentence_vectors(words: LinkableWords, word_offsets: Array) -> Array:
    _, word_types, type_counts = np.unique(words.keys["english"], return_inverse=True, return_counts=True)
    frequencies = type_counts[word_types] * _HALF_WEIGHT_WORDS / max(len(words), _MIN_TEXT_WORDS)
    weights = (1 / (1 + frequencies)).astype(np.float32)[:, None]
    sums = np.add.reduceat(words.vectors * weights, word_offsets[:-1])
    mean = sums.sum(0) / (weights.sum() + _CENTRING_PRIOR_WORDS)
    return sums - np.add.reduceat(weights, word_offsets[:-1]) * mean


@dataclass(frozen=True)
class Document:
    """A text's words, and a row for each of its sentences in the other columns."""

    words: LinkableWords
    word_offsets: Array  # where each sentence's words begin, and then where the last ends
    text_lengths: Array  # in letters
    vectors: Array  # weighted sums of word vectors, less the text's mean
    marks: Array  # see `sentence_marks`
    ends_paragraph: Array  # 0 or 1

    @classmethod
    def of(cls, sentences: Sequence[Sentence], evidence: Evidence, paragraph_ends: Sequence[int] = ()) -> "Document":
        """`paragraph_ends` are the indices of the sentences that end a paragraph."""
        words = _compared_words(sentences, evidence)
        word_offsets = row_offsets(lengths(sentences).clip(max=MAX_SENTENCE_WORDS))
        texts = [sentence.text for sentence in sentences]
        return cls(
            words=words,
            word_offsets=word_offsets,
            text_lengths=np.array(list(map(weighted_length, texts)), np.float32),
            vectors=_sentence_vectors(words, word_offsets),
            marks=sentence_marks(texts),
            ends_paragraph=np.isin(np.arange(len(sentences)), paragraph_ends).astype(np.int8),
        )

    @property
    def word_counts(self) -> Array:
        return np.diff(self.word_offsets).astype(np.float32)

    def __len__(self) -> int:
        return len(self.text_lengths)

    def __getitem__(self, sentences: slice) -> "Document":
        offsets = self.word_offsets[sentences.start : sentences.stop + 1]
        return Document(
            words=self.words[offsets[0] : offsets[-1]],
            word_offsets=offsets - offsets[0],
            text_lengths=self.text_lengths[sentences],
            vectors=self.vectors[sentences],
            marks=self.marks[sentences],
            ends_paragraph=self.ends_paragraph[sentences],
        )
