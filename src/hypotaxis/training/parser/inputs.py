"""Reads what a parser is trained on. Nothing here needs torch, so a mistake in a file is reported at once."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

import regex

from hypotaxis.core.arrays import chunks, lengths
from hypotaxis.core.errors import InputError
from hypotaxis.core.language import HAN
from hypotaxis.core.normalization import normalize
from hypotaxis.core.segment import cell_text
from hypotaxis.core.sentence import Sentence
from hypotaxis.io.cedict import Entry, read_cedict
from hypotaxis.io.formats.conllu import format_conllu, is_conllu
from hypotaxis.io.gold import read_gold_links, read_treebank
from hypotaxis.io.lines import Lines, Text, open_lines
from hypotaxis.io.parallel import ParallelText
from hypotaxis.io.pharaoh import LinkedPair
from hypotaxis.io.reader import SAMPLE_ROWS
from hypotaxis.parsing.atoms import Spans
from hypotaxis.parsing.sentence_boundaries import sentence_spans
from hypotaxis.pipeline.loading import Model

log = logging.getLogger(__name__)

# Without development trees, one sentence in so many is held out, if that makes enough of them.
HOLD_OUT_EVERY = 10
MIN_HELD_OUT = 5

_MAX_MEAN_WORD_LENGTH = 4  # in characters; text with longer "words" is not segmented
_RUN_TOGETHER = regex.compile(r"[A-Za-z]{2}|\d{2}")  # the edges of two words that unsegmented text keeps apart


@dataclass(frozen=True)
class TrainingData:
    gold: list[Sentence]
    development: list[Sentence]
    second: list[Sentence]  # trees with other conventions
    raw_texts: list[list[str]]  # the sentences of each source
    pairs: list[tuple[str, str]]  # Chinese, then English
    dictionary: list[Entry]
    linked_pairs: list[LinkedPair]
    words_only: bool  # the gold trees are the starting model's, over the words of segmented text

    def as_json(self) -> list[object]:
        """Returns all of it in a form that JSON can hold."""
        treebanks = self.gold, self.development, self.second
        trees = [[format_conllu(sentence, {}) for sentence in treebank] for treebank in treebanks]
        return [trees, self.raw_texts, self.pairs, self.dictionary, self.linked_pairs]


def split_sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def _has_words(text: str) -> bool:
    return bool(sentence_spans(text, False))


def join_words(words: Sequence[str]) -> tuple[str, Spans]:
    """Returns the text as it would be written without segmentation, and where each word stands in it."""
    pieces = [words[0]]
    for previous, word in pairwise(words):
        needs_space = _RUN_TOGETHER.fullmatch(normalize(previous[-1] + word[0]))
        pieces.append(f" {word}" if needs_space else word)
    ends = lengths(pieces).cumsum()
    return "".join(pieces), (ends - lengths(words), ends)


def _parse_segmented(lines: Lines, model: Model) -> list[Sentence]:
    """Returns the model's trees over the words of segmented text, with its vectors, which a treebank lacks."""
    rows = [line.split() for line in lines if _has_words(line)]
    words = [word for row in rows for word in row]
    has_spaced_chinese = any(HAN.search(word) for row in rows for word in row[1:])
    if not has_spaced_chinese or sum(map(len, words)) > _MAX_MEAN_WORD_LENGTH * len(words):
        raise InputError(f"{lines.name} is no treebank. Give CoNLL-U, or Chinese with spaces between its words.")
    trees = []
    for chunk in chunks(rows, len, model.chunk // 2):
        texts, spans = zip(*map(join_words, chunk), strict=True)
        trees += model.parser.sentences(texts, spans)
    return trees


def _read_trees(treebanks: Sequence[Text], model: Model, encoding: str | None) -> list[Sentence]:
    """Reads CoNLL-U, or Chinese with spaces between its words, which the model parses."""
    trees = []
    for treebank in treebanks:
        lines = open_lines(treebank, "treebank", encoding)
        sample = list(islice(lines, SAMPLE_ROWS))
        if is_conllu(sample, lines.suffix) or any("\t" in line for line in sample):
            trees += read_treebank(lines)
        else:
            trees += _parse_segmented(lines, model)
    return trees


def _hold_out(trees: list[Sentence]) -> tuple[list[Sentence], list[Sentence]]:
    """Divides trees into a training set and a development set, which is empty if they are few."""
    if len(trees) < MIN_HELD_OUT * HOLD_OUT_EVERY:
        return trees, []
    development = trees[::HOLD_OUT_EVERY]
    log.info("Holding out %d sentences to report on. With --dev, all are learnt from.", len(development))
    return [sentence for index, sentence in enumerate(trees) if index % HOLD_OUT_EVERY], development


def _read_raw_text(text: Text, encoding: str | None) -> list[str]:
    """Returns the sentences of a text."""
    rows = ParallelText(text, encoding=encoding, pairs=False)
    return [sentence for row in rows for sentence in split_sentences(cell_text(row.cells[0]))]


def _read_pairs(table: Text, encoding: str | None) -> list[tuple[str, str]]:
    """Returns the pairs that have words on both sides, Chinese first."""
    rows = ParallelText(table, encoding=encoding)
    if rows.languages not in (["en", "zh"], ["zh", "en"]):
        raise InputError(f"{rows.name} is no table of pairs. Give a Chinese column and an English one.")
    chinese_column = rows.languages.index("zh")
    pairs = ((cell_text(row.cells[chinese_column]), cell_text(row.cells[1 - chinese_column])) for row in rows)
    return [pair for pair in pairs if all(map(_has_words, pair))]


def read_dictionary(dictionary: Text, encoding: str | None = None) -> list[Entry]:
    entries = list(read_cedict(open_lines(dictionary, "dictionary", encoding)))
    if not any(entry.glosses for entry in entries):
        raise InputError("The dictionary has no entry. Give it in the format of CC-CEDICT.")
    return entries


def read_linked_pairs(links: Text, encoding: str | None = None) -> list[LinkedPair]:
    """Returns the pairs that have words on both sides."""
    return [pair for pair in read_gold_links(links, encoding) if all(pair[:2])]


def read_training_data(
    model: Model,
    treebanks: Sequence[Text],
    dev: Sequence[Text],
    second: Sequence[Text],
    text: Sequence[Text],
    pairs: Sequence[Text],
    dictionary: Text | None,
    links: Text | None,
    encoding: str | None,
) -> TrainingData:
    """Reads the arguments of `train_parser` that have these names."""
    gold = _read_trees(treebanks, model, encoding)
    development = _read_trees(dev, model, encoding)
    second_trees = [sentence for treebank in second for sentence in read_treebank(treebank, encoding)]
    if not development:
        gold, development = _hold_out(gold)
    return TrainingData(
        gold,
        development,
        second_trees,
        dictionary=[] if dictionary is None else read_dictionary(dictionary, encoding),
        raw_texts=[_read_raw_text(source, encoding) for source in text],
        pairs=[pair for table in pairs for pair in _read_pairs(table, encoding)],
        linked_pairs=[] if links is None else read_linked_pairs(links, encoding),
        words_only=all(sentence.vectors is not None for sentence in gold),
    )
