"""Reads the lines or paragraphs of a file as what they are: wrapped prose, or a source with its translation."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from hypotaxis.core.arrays import chunks
from hypotaxis.core.errors import InputError
from hypotaxis.core.language import OTHER_LANGUAGE, Language
from hypotaxis.core.segment import Cell, cell_text
from hypotaxis.io.layout.alternating import Bead, Interleaved, Match, Paragraph, take_strict_turns
from hypotaxis.io.layout.sampling import even_sample
from hypotaxis.io.layout.wrapped import is_wrapped, join_wrapped
from hypotaxis.io.reader import LeftOut, Reader, Row, quoted

PROSE_UNITS = "line", "paragraph"
SURE_SHARE = 0.5  # of the paragraphs, that must match their neighbours for a text to be pairs
DOUBTFUL_SHARE = 0.3  # with fewer, it is one text in two languages
MIN_DOUBTFUL_PAIRS = 2  # one may be chance
MIN_REGULAR_LINES = 20  # so many that take strict turns leave a doubt, even if few match
MAX_UNPAIRED_SHARE = 0.5  # of the pairs. So many sentences without a partner may be notes or a second translation.
SAMPLED_BLOCKS = 10
BLOCK_LINES = 100
_LOOSE_SENTENCES = "sentences beside the tables"
_PAIR_BY_HAND = "To have a sentence read, put it in a table with its translation."


@dataclass(frozen=True)
class ProseOptions:
    """How a command wants prose to be read."""

    match: Match
    lines: bool = False  # each line is a segment as it stands
    documents: bool = False  # the sentences will be aligned, so it is enough to part the languages
    needs_pairs: bool = True  # if not, a text that may or may not be pairs loses nothing by being read as one


class _Sorted(NamedTuple):
    """The pieces of a text: those that make segments, and the others by the reason why they do not."""

    rows: list[Row]
    left_out: dict[str, list[Paragraph]]


def has_wrapped_lines(reader: Reader) -> bool:
    """Judges blocks of lines from all of the file."""
    lines = filter(str.strip, (cell_text(row.cells[0]) for row in reader.rows))
    blocks = even_sample(chunks(lines, lambda _: 1, BLOCK_LINES), SAMPLED_BLOCKS)
    return is_wrapped([line for block in blocks for line in block])


def with_lines_joined(reader: Reader) -> Reader:
    """Makes each paragraph a row, with the number of its first line."""
    rows = list(reader.rows)
    paragraphs = join_wrapped([cell_text(row.cells[0]) for row in rows])
    joined = [rows[paragraph.line_indices[0]]._replace(cells=[paragraph.text]) for paragraph in paragraphs]
    used = {index for paragraph in paragraphs for index in paragraph.line_indices}
    unused = (cell_text(row.cells[0]).strip() for index, row in enumerate(rows) if index not in used)
    page_numbers = list(filter(None, unused))
    left_out = [LeftOut("page numbers", len(page_numbers), quoted(page_numbers[0]))] if page_numbers else []
    return replace(reader, rows=joined, left_out=[*reader.left_out, *left_out])


def as_pairs(reader: Reader, name: str, sample: Sequence[str], options: ProseOptions) -> Reader | None:
    """Reads one column as a source with its translation, or returns None if it is one text.

    Raises:
        InputError: If both readings stay plausible.
    """
    text = Interleaved.of(reader.rows, sample, options.match)
    if text is None:
        return None
    reading = text.best_reading()
    opening = [paragraph.text for paragraph in islice(text.paragraphs(), MIN_REGULAR_LINES)]
    is_regular = len(opening) == MIN_REGULAR_LINES and take_strict_turns(opening)
    min_pairs = MIN_DOUBTFUL_PAIRS if reader.unit == "line" or reading.matched_share < SURE_SHARE else 1
    if (reading.matched_share < DOUBTFUL_SHARE and not is_regular) or reading.pair_count < min_pairs:
        return None

    rows, left_out = _sort_pieces(text, reading.source)
    one_sided = [row for row in rows if not all(row.cells)]
    too_many_unpaired = len(one_sided) > max(MAX_UNPAIRED_SHARE * (len(rows) - len(one_sided)), 1)
    if too_many_unpaired or reading.matched_share < SURE_SHARE:
        if options.documents:
            rows, left_out = _part_languages(text, reading.source)
        elif options.lines or not options.needs_pairs:
            return None
        else:
            raise InputError(
                f"{name}, {reader.unit} {(one_sided or rows)[0].line}: the languages take turns, but not all of the "
                "text is in pairs. Give --documents to align its Chinese with its English, or --lines to read it as "
                "one text."
            )
    names: list[str] = [reading.source, OTHER_LANGUAGE[reading.source]]
    return Reader(names, rows, "paragraph", left_out=[*reader.left_out, *_describe(left_out)])


def with_loose_pairs(reader: Reader, source: Language, match: Match) -> Reader:
    """Adds the pairs among the paragraphs that stand beside a document's tables, and names the rest as left out."""
    before, after = reader.loose_paragraphs
    left_out: dict[str, list[Paragraph]] = defaultdict(list)

    def pairs_among(rows: Sequence[Row]) -> list[Row]:
        text = Interleaved(rows, match)
        pairs = [bead for bead in text.beads(source) if len(reader.names) == 2 and text.is_match(bead)]
        pairs = [bead for bead in pairs if bead.sources[0].is_sentence]
        paired_lines = {paragraph.row.line for bead in pairs for side in bead for paragraph in side}
        for paragraph, _ in text.pieces():
            if paragraph.row.line not in paired_lines:
                left_out[_LOOSE_SENTENCES if paragraph.is_sentence else "headings"].append(paragraph)
        return [_row(bead) for bead in pairs]

    rows = [*pairs_among(before), *reader.rows, *pairs_among(after)]
    return replace(reader, rows=rows, left_out=[*reader.left_out, *_describe(left_out)], loose_paragraphs=((), ()))


def _row(bead: Bead) -> Row:
    cells: list[Cell] = ["\n".join(paragraph.text for paragraph in side) for side in bead]
    return (bead.sources or bead.targets)[0].row._replace(cells=cells)


def _unpairable(text: Interleaved) -> dict[str, list[Paragraph]]:
    left_out = defaultdict(list)
    for paragraph, reason in text.pieces():
        if reason:
            left_out[reason].append(paragraph)
    return left_out


def _sort_pieces(text: Interleaved, source: Language) -> _Sorted:
    """A sentence that has no partner is a segment with an empty side, unless it is marked as a note."""
    rows = []
    left_out = _unpairable(text)
    for bead in text.beads(source):
        paragraph = (bead.sources or bead.targets)[0]
        if all(bead) or (paragraph.is_sentence and not paragraph.is_note):
            rows.append(_row(bead))
        else:
            left_out["notes" if paragraph.is_note else "headings"].append(paragraph)
    return _Sorted(rows, left_out)


def _part_languages(text: Interleaved, source: Language) -> _Sorted:
    beads = (
        Bead([paragraph], []) if paragraph.language == source else Bead([], [paragraph])
        for paragraph in text.paragraphs()
    )
    return _Sorted(list(map(_row, beads)), _unpairable(text))


def _describe(left_out: dict[str, list[Paragraph]]) -> Iterable[LeftOut]:
    for what, paragraphs in left_out.items():
        remedy = _PAIR_BY_HAND if what == _LOOSE_SENTENCES else ""
        yield LeftOut(what, len(paragraphs), quoted(paragraphs[0].text), remedy)
