"""Cleans a parallel corpus: finds the reasons to drop each pair, and writes the kept and the dropped apart."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import NamedTuple

from hypotaxis.core.atomic import open_output
from hypotaxis.core.language import Language
from hypotaxis.core.normalization import fingerprint
from hypotaxis.core.protected_text import blank_protected
from hypotaxis.core.records import SegmentRecord
from hypotaxis.io.inline import Code, Role
from hypotaxis.io.parallel import ParallelText
from hypotaxis.io.writer import MESSAGES, writing_rows
from hypotaxis.metrics.faults.flags import DECLARED_FLAGS
from hypotaxis.metrics.quality.estimator import ESTIMATE
from hypotaxis.pipeline.analyzer import map_records
from hypotaxis.pipeline.stream import Stream

REASONS = [*(flag.name for flag in DECLARED_FLAGS if flag.drops), "no_text", "reversed", "low_estimate", "duplicate"]
_SIDES = "source", "translation"
_KEPT_COLUMNS = "id", *_SIDES
_DROPPED_COLUMNS = "line", "id", "reasons", *_SIDES, "repeats", "message"


class Pair(NamedTuple):
    line: int
    id: str
    source: str
    translation: str
    reasons: list[tuple[str, str]]  # to drop it, each with a message
    repeats: int | None = None  # the line of the first pair that is the same


def _judge(
    languages: Sequence[Language | None], min_estimate: float | None, record: SegmentRecord
) -> tuple[Pair, bytes]:
    """Returns a pair with the faults that it has in itself, and its fingerprint. `languages` are the corpus's."""
    source = record["source"]
    (translation,) = record["translations"]
    reasons = [(fault["flag"], fault["message"]) for fault in translation["faults"] if fault["flag"] in REASONS]
    if not source["counts"]["words"] and not translation["counts"]["words"]:
        reasons.append(("empty", "Neither side has a word"))
    elif not any(map(str.isalpha, blank_protected(f"{source['text']} {translation['text']}"))):
        reasons.append(("no_text", "Neither side has anything to translate"))
    is_bilingual = languages[0] != languages[1]
    if is_bilingual and [translation["language"], source["language"]] == list(languages):
        reasons.append(("reversed", "The two sides have changed places"))
    estimate = translation["quality"][ESTIMATE.key]
    if min_estimate is not None and estimate is not None and estimate < min_estimate:
        reasons.append(("low_estimate", f"The estimate is {estimate:g}"))
    pair = Pair(record["line"], record["id"], source["text"], translation["text"], reasons)
    return pair, fingerprint(source["text"], translation["text"])


def judge_pairs(stream: Stream, min_estimate: float | None = None) -> Iterator[Pair]:
    """Yields each pair with all the reasons to drop it."""
    first_lines: dict[bytes, int] = {}
    for pair, pair_fingerprint in map_records(stream, partial(_judge, stream.texts.languages, min_estimate)):
        if pair_fingerprint in first_lines:
            first_line = first_lines[pair_fingerprint]
            yield pair._replace(
                reasons=[*pair.reasons, ("duplicate", f"It repeats line {first_line}")], repeats=first_line
            )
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


def _with_tags(pairs: Iterable[Pair], texts: ParallelText) -> Iterator[Pair]:
    for pair, (source, translation) in zip(pairs, texts.tagged_cells(), strict=True):
        yield pair._replace(source=source or pair.source, translation=translation or pair.translation)


def clean_corpus(
    stream: Stream,
    allowed: Collection[str],
    kept_paths: Sequence[Path],
    dropped_paths: Sequence[Path],
    keep_tags: bool,
    min_estimate: float | None,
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

    pairs = judge_pairs(stream, min_estimate)
    if keep_tags and not stream.texts.documents and (kept_tables or dropped_tables):
        pairs = _with_tags(pairs, stream.texts)
    with ExitStack() as stack:
        write_kept = stack.enter_context(writing_rows(kept_tables, stream.paths, _KEPT_COLUMNS, _SIDES, bare=True))
        write_dropped = stack.enter_context(writing_rows(dropped_tables, stream.paths, _DROPPED_COLUMNS, _SIDES))
        verbatim_files = {path: stack.enter_context(open_output(path, stream.paths)) for path in verbatim_paths}
        for pair in pairs:
            held = [(reason, message) for reason, message in pair.reasons if reason not in allowed]
            reasons = list(dict(held))
            row = pair._asdict() | {"reasons": " ".join(reasons), "message": "; ".join(message for _, message in held)}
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
