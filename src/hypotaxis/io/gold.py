"""Gold data, read whole: treebanks and linked pairs."""

from dataclasses import replace

from hypotaxis.core.errors import InputError
from hypotaxis.core.sentence import Sentence
from hypotaxis.io.formats.conllu import read_segments
from hypotaxis.io.lines import Text, open_lines
from hypotaxis.io.pharaoh import LinkedPair, read_linked_pairs


def read_treebank(text: Text, encoding: str | None = None) -> list[Sentence]:
    """Returns the sentences of a CoNLL-U file, each with its segment's number as its line."""
    lines = open_lines(text, "treebank", encoding)
    segments = enumerate(read_segments(lines, lines.name), 1)
    sentences = [replace(sentence, line=number) for number, segment in segments for sentence in segment]
    if not sentences:
        raise InputError(f"There is no sentence in {lines.name}. Give a treebank in CoNLL-U.")
    return sentences


def read_gold_links(text: Text, encoding: str | None = None) -> list[LinkedPair]:
    """Returns the pairs of a file whose lines hold words, translated words and links, with tabs between."""
    lines = open_lines(text, "linked pairs", encoding)
    pairs = list(read_linked_pairs(lines, lines.name))
    if not any(pair.sure for pair in pairs):
        raise InputError(f"There is no link in {lines.name}. Give lines of words, translated words and i-j links.")
    return pairs
