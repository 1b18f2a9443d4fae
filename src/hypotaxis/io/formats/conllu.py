"""CoNLL-U, the format of Universal Dependencies."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import numpy as np

from hypotaxis.core.arrays import Array, lengths, row_offsets, slices, string_array
from hypotaxis.core.errors import InputError
from hypotaxis.core.language import detect_language
from hypotaxis.core.limits import MAX_BLANK_SEGMENTS
from hypotaxis.core.sentence import Sentence
from hypotaxis.core.tree import is_tree
from hypotaxis.io.format import Format, InputFile
from hypotaxis.io.lines import Lines
from hypotaxis.io.reader import SAMPLE_ROWS, Reader, Reiterable, Row

Comments = dict[str, str]
_SUFFIXES = ".conllu", ".conll"
_COLUMN_COUNT = 10
_MAX_HEAD_DIGITS = 9
_FIRST_WORD = re.compile(
    r"""
    1 (-\d+)?       # ID, or a multiword range
    (\t[^\t]+){5}   # FORM to FEATS
    \t (\d+|_)      # HEAD
    (\t[^\t]+){3}   # DEPREL to MISC
    \s*
    """,
    re.VERBOSE,
)
_LINE_NUMBER = re.compile(r"[1-9]\d{0,7}")
_SPACE_ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n"}  # any other space is written as in \u3000
_TO_ONE_LINE = str.maketrans(dict.fromkeys("\t\n\v\f\r\x1c\x1d\x1e\x85\u2028\u2029", " "))


def is_conllu(start: Iterable[str], suffix: str) -> bool:
    """Whether a file with these first lines and this suffix is CoNLL-U."""
    first_line = next((line for line in start if line.strip() and not line.startswith("#")), "")
    return suffix in _SUFFIXES or bool(_FIRST_WORD.fullmatch(first_line))


def read_conllu(lines: Iterable[str], name: str) -> Iterator[tuple[Comments, Sentence]]:
    """Yields each sentence with its `# key = value` comments. Multiword ranges and empty nodes are passed over."""
    comments: Comments = {}
    rows: list[list[str]] = []
    for number, line in enumerate(chain(lines, [""]), 1):
        if line.startswith("#"):
            key, _, text = line[1:].partition("=")
            comments[key.strip()] = text.strip()
        elif line.strip():
            row = line.rstrip().split("\t")
            if len(row) == _COLUMN_COUNT and ("-" in row[0] or "." in row[0]):
                continue
            if fault := _row_fault(row, len(rows) + 1):
                raise InputError(f"{name}, line {number}: {fault}")
            rows.append(row)
        elif rows:
            sentence = _build_sentence(comments.get("text", ""), rows)
            if not is_tree(sentence.heads):
                raise InputError(
                    f"{name}, the sentence ending at line {number - 1}: the heads do not make one tree with one root. "
                    "Mend column 7."
                )
            yield comments, sentence
            comments = {}
            rows = []


def _row_fault(row: list[str], expected_id: int) -> str | None:
    """What is wrong with a word's row, for a message."""
    if len(row) != _COLUMN_COUNT:
        return f"CoNLL-U has {_COLUMN_COUNT} columns with tabs between, and this line has {len(row)}."
    word_id, form, head = row[0], row[1], row[6]
    if word_id != str(expected_id):
        return (
            f"word {expected_id} should stand here, not {word_id!r}. "
            "Number each sentence's words from 1, and leave an empty line between sentences."
        )
    if not form.strip() or not head.isdecimal() or len(head) > _MAX_HEAD_DIGITS:
        return "a word needs a form and, in column 7, the number of its head."
    return None


def _build_sentence(text: str, rows: list[list[str]]) -> Sentence:
    """Where the words do not spell the `# text` comment, the text is put together from them."""
    _, words, lemmas, upos, xpos, features, heads, relations, _, misc = zip(*rows, strict=True)
    starts = _locate_words(words, text)
    if starts is None:
        spaced = [word if "SpaceAfter=No" in note else f"{word} " for word, note in zip(words, misc, strict=True)]
        text = "".join(spaced).rstrip()
        starts = row_offsets(lengths(spaced))[:-1]
    return Sentence(
        text=text,
        language=detect_language(text),
        starts=starts,
        ends=starts + lengths(words),
        lemmas=string_array(lemmas),
        upos=string_array(map(str.upper, upos)),
        xpos=string_array(xpos),
        features=string_array(features),
        heads=np.array(heads, np.int64) - 1,
        relations=string_array(map(str.lower, relations)),
    )


def _locate_words(words: Iterable[str], text: str) -> Array | None:
    """Where each word starts in the text, or None if the words do not spell it."""
    starts = []
    end = 0
    for word in words:
        start = text.find(word, end)
        if start < 0 or any(map(str.isalnum, text[end:start])):
            return None
        starts.append(start)
        end = start + len(word)
    return None if text[end:].strip() else np.array(starts)


def _comment_number(comments: Comments, key: str) -> int | None:
    return int(comments[key]) if _LINE_NUMBER.fullmatch(comments.get(key, "")) else None


def _check_blank_lines(blank_count: int, sentence_count: int, name: str) -> None:
    if blank_count > MAX_BLANK_SEGMENTS * sentence_count:
        raise InputError(
            f"The comments of {name} claim more than the limit of {MAX_BLANK_SEGMENTS:,} empty lines a sentence. "
            "If it is a part of a longer file, delete its `# line` and `# lines` comments."
        )


def read_segments(lines: Iterable[str], name: str) -> Iterator[list[Sentence]]:
    """Yields each segment's sentences. A sentence is a segment, unless comments tell the lines that they came from.

    `parse` writes `# line` on each sentence. It opens each output with `# lines`, so that empty lines at the end come
    back, and so that outputs can be joined.
    """
    segment: list[Sentence] = []
    segment_line = 0  # lines are counted through all the joined outputs
    output_start = output_end = 0
    blank_count = sentence_count = 0
    for comments, sentence in read_conllu(lines, name):
        sentence_count += 1
        if line_count := _comment_number(comments, "lines"):
            output_start = max(segment_line, output_end)
            output_end = output_start + line_count
        stated_line = _comment_number(comments, "line")
        line = output_start + stated_line if stated_line else segment_line + 1
        blank_count += max(line - segment_line - 1, 0)
        _check_blank_lines(blank_count, sentence_count, name)
        if line != segment_line:
            if segment:
                yield segment
            yield from ([] for _ in range(segment_line + 1, line))
            segment = []
            segment_line = line
        segment.append(sentence)
    _check_blank_lines(blank_count + output_end - segment_line, sentence_count, name)
    if segment:
        yield segment
    yield from ([] for _ in range(segment_line, output_end))


def read_trees(lines: Lines) -> Reader:
    """A reader whose cells are parsed sentences."""

    def rows() -> Iterator[Row]:
        for number, segment in enumerate(read_segments(lines, lines.name), 1):
            yield Row(number, [segment])

    return Reader([lines.stem], Reiterable(rows), "segment")


def _spacing_note(gap: str) -> str:
    """The MISC column of a word that has this gap after it."""
    if not gap:
        return "SpaceAfter=No"
    if gap == " " or not gap.isspace():
        return "_"
    return "SpacesAfter=" + "".join(_SPACE_ESCAPES.get(space, rf"\u{ord(space):04X}") for space in gap)


_USUAL_SPACING_NOTES = {gap: _spacing_note(gap) for gap in ("", " ")}


def format_comments(comments: Comments) -> str:
    lines = (f"# {key} = {text}".translate(_TO_ONE_LINE) + "\n" for key, text in comments.items())
    return unicodedata.normalize("NFC", "".join(lines))


def format_conllu(sentence: Sentence, comments: Comments) -> str:
    """The sentence's comments and rows, with the empty line that ends it. CoNLL-U demands Unicode's NFC."""
    gaps = [*slices(sentence.text, sentence.ends[:-1], sentence.starts[1:]), " "]
    is_usual = _USUAL_SPACING_NOTES.keys() >= set(gaps)  # then no Python function runs for each word
    misc = map(_USUAL_SPACING_NOTES.__getitem__ if is_usual else _spacing_note, gaps)
    rows = zip(
        map(str, range(1, len(sentence) + 1)),
        sentence.words,
        sentence.lemmas.tolist(),
        sentence.upos.tolist(),
        sentence.xpos.tolist(),
        sentence.features.tolist(),
        map(str, (sentence.heads + 1).tolist()),
        sentence.relations.tolist(),
        "_" * len(sentence),  # DEPS
        misc,
        strict=True,
    )
    table = "\n".join([*map("\t".join, rows), "\n"])
    return format_comments(comments | {"text": sentence.text}) + unicodedata.normalize("NFC", table)


def _sniff(file: InputFile) -> bool:
    return is_conllu(islice(file.lines, SAMPLE_ROWS), suffix="")


CONLLU = Format("CoNLL-U", input_suffixes=_SUFFIXES, sniff=_sniff, read=lambda file: read_trees(file.lines))
