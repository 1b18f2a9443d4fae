"""Cleans a parallel corpus: finds the reasons to drop each pair, and writes the kept and the dropped apart."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import islice, repeat
from pathlib import Path
from typing import NamedTuple

from hypotaxis.core.atomic import open_output
from hypotaxis.core.language import Language
from hypotaxis.core.normalization import fingerprint
from hypotaxis.core.records import SegmentRecord
from hypotaxis.io.inline import Code, Role
from hypotaxis.io.parallel import ParallelText
from hypotaxis.io.writer import MESSAGES, writing_rows
from hypotaxis.metrics.quality.flags import DECLARED_FLAGS
from hypotaxis.pipeline.analyzer import map_records
from hypotaxis.pipeline.stream import Stream

REASONS = [*(flag.name for flag in DECLARED_FLAGS if flag.drops), "reversed", "duplicate"]
_SIDES = "source", "translation"
_KEPT_COLUMNS = "id", *_SIDES
_DROPPED_COLUMNS = "line", "id", "reasons", *_SIDES, "repeats"


class Pair(NamedTuple):
    line: int
    id: str
    source: str
    translation: str
    reasons: list[str]  # to drop it
    repeats: int | None = None  # the line of the first pair that is the same


def _judge(languages: Sequence[Language | None], record: SegmentRecord) -> tuple[Pair, bytes]:
    """Returns a pair with the faults that it has in itself, and its fingerprint. `languages` are the corpus's."""
    source = record["source"]
    (translation,) = record["translations"]
    reasons = [flag for flag in translation["flags"] if flag in REASONS]
    if not source["counts"]["words"] and not translation["counts"]["words"]:
        reasons.append("empty")
    is_bilingual = languages[0] != languages[1]
    if is_bilingual and [translation["language"], source["language"]] == list(languages):
        reasons.append("reversed")
    pair = Pair(record["line"], record["id"], source["text"], translation["text"], reasons)
    return pair, fingerprint(source["text"], translation["text"])


def judge_pairs(stream: Stream) -> Iterator[Pair]:
    """Yields each pair with all the reasons to drop it."""
    first_lines: dict[bytes, int] = {}
    for pair, pair_fingerprint in map_records(stream, partial(_judge, stream.texts.languages)):
        if pair_fingerprint in first_lines:
            yield pair._replace(reasons=[*pair.reasons, "duplicate"], repeats=first_lines[pair_fingerprint])
        else:
            first_lines[pair_fingerprint] = pair.line
            yield pair


def verbatim_outputs(texts: ParallelText, outputs: Sequence[Path]) -> list[Path]:
    """Returns the outputs that get the input's units whole, with their tags and notes, and not just their text."""
    if len(texts.paths) != 1 or texts.documents:
        return []
    reader = texts.parts[0].inputs[0].reader
    return [path for path in outputs if reader.can_copy_to(path)]


def loses_tags(texts: ParallelText) -> bool:
    """Whether some input has inline tags that cannot be written, because its sentences are aligned anew."""
    if not texts.documents:
        return False
    readers = (text.reader for part in texts.parts for text in part.inputs)
    cells = (cell for reader in readers if reader.tagged_cells for row in reader.tagged_cells() for cell in row)
    return any(isinstance(token, Code) and token.role is not Role.WRAP for cell in cells for token in cell.tokens)


def _tagged_cells(texts: ParallelText) -> Iterator[list[str | None]]:
    """Yields the cells of each row with their inline tags, and None for those of a file that can have none."""
    for part in texts.parts:
        columns: list[Iterable[Sequence[str | None]]] = [
            text.reader.tagged_cells() if text.reader.tagged_cells else repeat([None] * len(text.names))
            for text in part.inputs
        ]
        for cells_by_input in islice(zip(*columns, strict=False), part.count):
            yield [cell for cells in cells_by_input for cell in cells]


def _with_tags(pairs: Iterable[Pair], texts: ParallelText) -> Iterator[Pair]:
    for pair, (source, translation) in zip(pairs, _tagged_cells(texts), strict=True):
        yield pair._replace(source=source or pair.source, translation=translation or pair.translation)


def clean_corpus(
    stream: Stream, allowed: Collection[str], kept_paths: Sequence[Path], dropped_paths: Sequence[Path], keep_tags: bool
) -> dict[str, int]:
    """Writes each pair to the kept or to the dropped, and returns the counts of both and of each reason.

    `allowed` are reasons for which nothing is dropped. With no `dropped_paths`, those pairs go to standard error.
    """
    verbatim_paths = verbatim_outputs(stream.texts, [*kept_paths, *dropped_paths]) if keep_tags else []
    kept_tables = [path for path in kept_paths if path not in verbatim_paths]
    dropped_tables = [path for path in dropped_paths or [MESSAGES] if path not in verbatim_paths]
    counts = Counter(kept=0, dropped=0)
    reasons_by_line: dict[int, str] = {}  # of the dropped pairs, if they are needed for copying

    def reason_if_kept(line: int) -> str | None:
        return None if line in reasons_by_line else ""

    pairs = judge_pairs(stream)
    if keep_tags and not stream.texts.documents and (kept_tables or dropped_tables):
        pairs = _with_tags(pairs, stream.texts)
    with ExitStack() as stack:
        write_kept = stack.enter_context(writing_rows(kept_tables, stream.paths, _KEPT_COLUMNS, _SIDES, bare=True))
        write_dropped = stack.enter_context(writing_rows(dropped_tables, stream.paths, _DROPPED_COLUMNS, _SIDES))
        verbatim_files = {path: stack.enter_context(open_output(path, stream.paths)) for path in verbatim_paths}
        for pair in pairs:
            reasons = [reason for reason in pair.reasons if reason not in allowed]
            row = pair._asdict() | {"reasons": " ".join(reasons)}
            if not reasons:
                counts["kept"] += 1
                write_kept(row)
                continue
            counts.update(["dropped", *reasons])
            write_dropped(row)
            if verbatim_files:
                reasons_by_line[pair.line] = row["reasons"]

        # `copy` leaves out the units for which it is given None, and notes any other reason in the unit.
        copy = stream.texts.parts[0].inputs[0].reader.copy
        for path, file in verbatim_files.items():
            assert copy
            copy(file, reasons_by_line.get if path in dropped_paths else reason_if_kept)
    return dict(counts)
