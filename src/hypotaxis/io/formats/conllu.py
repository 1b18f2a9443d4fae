"""CoNLL-U, the format of Universal Dependencies."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import numpy as np

from hypotaxis.core.arrays import Array, lengths, row_offsets, slices, string_array
from hypotaxis.core.errors import InputError
from hypotaxis.core.language import detect_language
from hypotaxis.core.limits import MAX_BLANK_SEGMENTS
from hypotaxis.core.sentence import Sentence
from hypotaxis.core.tree import is_tree
from hypotaxis.io.format import Format
from hypotaxis.io.formats.delimited import SAMPLE_ROWS
from hypotaxis.io.lines import Lines
from hypotaxis.io.reader import Reader, Reiterable, Row

Comments = dict[str, str]
_SUFFIXES = ".conllu", ".conll"
_ESCAPES = str.maketrans({" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n"})
_ONE_LINE = str.maketrans(dict.fromkeys("\t\n\v\f\r\x1c\x1d\x1e\x85\u2028\u2029", " "))


def is_conllu(start: Iterable[str], suffix: str) -> bool:
    first = next((line for line in start if line.strip() and not line.startswith("#")), "")
    return suffix in (".conllu", ".conll") or bool(
        re.fullmatch(r"1(-\d+)?(\t[^\t]+){5}\t(\d+|_)(\t[^\t]+){3}\s*", first)
    )


def _number(comments: Comments, key: str) -> int | None:
    return int(comments[key]) if re.fullmatch(r"[1-9]\d{0,7}", comments.get(key, "")) else None


def _too_blank(name: str) -> InputError:
    return InputError(
        f"The comments of {name} claim more than the limit of {MAX_BLANK_SEGMENTS:,} empty lines a sentence. "
        "If it is a part of a longer file, delete its `# line` and `# lines` comments."
    )


def read_segments(lines: Iterable[str], name: str) -> Iterator[list[Sentence]]:
    """A sentence is a segment, unless the comments that `parse` writes tell the lines that they came from.

    `# lines` opens each of its outputs, so that empty lines at the end come back, and outputs can be joined.
    """
    segment: list[Sentence] = []
    at = origin = end = blanks = read = 0
    for read, (comments, sentence) in enumerate(read_conllu(lines, name), 1):
        if count := _number(comments, "lines"):
            origin = max(at, end)
            end = origin + count
        number = line + origin if (line := _number(comments, "line")) else at + 1
        if (blanks := blanks + max(number - at - 1, 0)) > MAX_BLANK_SEGMENTS * read:
            raise _too_blank(name)
        if number != at:
            if segment:
                yield segment
            yield from ([] for _ in range(at + 1, number))
            segment, at = [], number
        segment.append(sentence)
    if blanks + end - at > MAX_BLANK_SEGMENTS * read:
        raise _too_blank(name)
    if segment:
        yield segment
    yield from ([] for _ in range(at, end))


def read_conllu(lines: Iterable[str], name: str) -> Iterator[tuple[Comments, Sentence]]:
    """Each sentence with its `# key = value` comments. Multiword ranges and empty nodes are not words of the tree."""
    comments: Comments = {}
    rows: list[list[str]] = []
    for number, line in enumerate(chain(lines, [""]), 1):
        if line.startswith("#"):
            key, _, value = line[1:].partition("=")
            comments[key.strip()] = value.strip()
        elif line.strip():
            row = line.rstrip().split("\t")
            if len(row) != 10:
                raise InputError(
                    f"{name}, line {number}: CoNLL-U has 10 columns with tabs between, and this line has {len(row)}."
                )
            if "-" in row[0] or "." in row[0]:
                continue
            if row[0] != str(len(rows) + 1):
                raise InputError(
                    f"{name}, line {number}: word {len(rows) + 1} should stand here, not {row[0]!r}. "
                    "Number each sentence's words from 1, and leave an empty line between sentences."
                )
            if not row[1].strip() or not row[6].isdecimal() or len(row[6]) > 9:
                raise InputError(
                    f"{name}, line {number}: a word needs a form and, in column 7, the number of its head."
                )
            rows.append(row)
        elif rows:
            sentence = _sentence(comments.get("text", ""), rows)
            if not is_tree(sentence.heads):
                raise InputError(
                    f"{name}, the sentence ending at line {number - 1}: the heads do not make one tree with one root. "
                    "Mend column 7."
                )
            yield comments, sentence
            comments, rows = {}, []


def _sentence(text: str, rows: list[list[str]]) -> Sentence:
    _, words, lemmas, upos, xpos, features, heads, relations, _, notes = zip(*rows, strict=True)
    starts = _locate(words, text)
    if starts is None:
        spaced = [word + " " * ("SpaceAfter=No" not in note) for word, note in zip(words, notes, strict=True)]
        text, starts = "".join(spaced).rstrip(), row_offsets(lengths(spaced))[:-1]
    return Sentence(
        text,
        detect_language(text),
        starts,
        starts + lengths(words),
        string_array(lemmas),
        string_array(map(str.upper, upos)),
        string_array(xpos),
        string_array(features),
        np.array(heads, np.int64) - 1,
        string_array(map(str.lower, relations)),
    )


def _locate(words: Iterable[str], text: str) -> Array | None:
    """Where each word starts, if the words spell the text."""
    starts, end = [], 0
    for word in words:
        start = text.find(word, end)
        if start < 0 or any(map(str.isalnum, text[end:start])):
            return None
        starts.append(start)
        end = start + len(word)
    return None if text[end:].strip() else np.array(starts)


def _spacing(gap: str) -> str:
    if not gap:
        return "SpaceAfter=No"
    return "_" if gap == " " or not gap.isspace() else f"SpacesAfter={gap.translate(_ESCAPES).translate(_ONE_LINE)}"


_USUAL_SPACING = {gap: _spacing(gap) for gap in ("", " ")}


def format_comments(comments: Comments) -> str:
    return "".join(f"# {key} = {value}".translate(_ONE_LINE) + "\n" for key, value in comments.items())


def format_conllu(sentence: Sentence, comments: Comments) -> str:
    gaps = [*slices(sentence.text, sentence.ends[:-1], sentence.starts[1:]), " "]
    notes = map(_USUAL_SPACING.__getitem__ if _USUAL_SPACING.keys() >= set(gaps) else _spacing, gaps)
    rows = zip(
        map(str, range(1, len(sentence) + 1)),
        sentence.words,
        sentence.lemmas.tolist(),
        sentence.upos.tolist(),
        sentence.xpos.tolist(),
        sentence.features.tolist(),
        map(str, (sentence.heads + 1).tolist()),
        sentence.relations.tolist(),
        "_" * len(sentence),
        notes,
        strict=True,
    )
    return format_comments(comments | {"text": sentence.text}) + "\n".join([*map("\t".join, rows), "\n"])


def read_trees(lines: Lines) -> Reader:
    def rows() -> Iterator[Row]:
        return (Row(number, [segment]) for number, segment in enumerate(read_segments(lines, lines.name), 1))

    return Reader([lines.stem], Reiterable(rows), "segment")


CONLLU = Format(
    "CoNLL-U",
    input_suffixes=_SUFFIXES,
    sniff=lambda file: is_conllu(islice(file.lines, SAMPLE_ROWS), ""),
    read=lambda file: read_trees(file.lines),
)
