"""Cleans a parallel corpus: finds the reasons to drop each pair, and writes the kept and the dropped apart."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from hypotaxis.core.atomic import open_output
from hypotaxis.core.language import Language
from hypotaxis.core.normalization import fingerprint
from hypotaxis.core.protected_text import has_free_letter
from hypotaxis.core.records import Fault
from hypotaxis.io.inline import Code, Role
from hypotaxis.io.parallel import ParallelText
from hypotaxis.io.writer import MESSAGES, writing_rows
from hypotaxis.metrics.column import Column
from hypotaxis.metrics.faults.flags import DECLARED_FLAGS, VOIDING_FLAGS, find_faults, flags_of
from hypotaxis.metrics.faults.pair import CheckedSide, Surroundings
from hypotaxis.metrics.faults.pair import Pair as CheckedPair
from hypotaxis.metrics.faults.term_checks import check_terms
from hypotaxis.metrics.quality.estimator import ESTIMATE, count_estimate
from hypotaxis.pipeline.file_checks import FileChecks
from hypotaxis.pipeline.stream import SideParser, Stream, Task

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


def _checked_pairs(parse: SideParser, task: Task, surroundings: Sequence[Surroundings]) -> Iterator[CheckedPair]:
    """Yields the pairs with what the dropping flags read, and so without any measure of their trees."""
    source, translation = (Column(name, parse(cells)) for name, cells in zip(_SIDES, task.columns, strict=True))
    alignments = parse.model.aligner.align(source.sides, translation.sides)
    estimates = parse.model.estimator(source, translation, alignments)
    for index, (source_side, side) in enumerate(zip(source.sides, translation.sides, strict=True)):
        yield CheckedPair(
            source=CheckedSide(source_side),
            translation=CheckedSide(side),
            alignment=alignments[index],
            source_counts={"words": int(source.words.counts[index])},
            counts={"words": int(translation.words.counts[index])},
            quality={},
            terms=check_terms(parse.glossary, source_side, side, alignments[index].links) if parse.glossary else [],
            estimate=estimates[index],
            surroundings=surroundings[index],
        )


def _reasons(
    pair: CheckedPair, faults: Sequence[Fault], languages: Sequence[Language | None], min_estimate: float | None
) -> Iterator[tuple[str, str]]:
    """Yields the reasons that a pair has in itself, each with a message. `languages` are the corpus's."""
    yield from ((fault["flag"], fault["message"]) for fault in faults)
    if not pair.source_counts["words"] and not pair.counts["words"]:
        yield "empty", "Neither side has a word"
    elif not has_free_letter(f"{pair.source.text} {pair.translation.text}"):
        yield "no_text", "Neither side has anything to translate"
    is_bilingual = languages[0] != languages[1]
    if is_bilingual and [pair.translation.language, pair.source.language] == list(languages):
        yield "reversed", "The two sides have changed places"
    is_void = not VOIDING_FLAGS.isdisjoint(flags_of(faults))
    estimate = ESTIMATE.value(count_estimate(pair.estimate, pair.source.side, is_void))
    if min_estimate is not None and estimate is not None and estimate < min_estimate:
        yield "low_estimate", f"The estimate is {estimate:g}"


def _judge(
    parse: SideParser,
    languages: Sequence[Language | None],
    min_estimate: float | None,
    job: tuple[Task, Sequence[Surroundings]],
) -> list[tuple[Pair, bytes]]:
    """Returns each pair of a task with the reasons that it has in itself, and with its fingerprint."""
    task, surroundings = job
    pairs = list(_checked_pairs(parse, task, surroundings))
    judged = []
    for row, pair, faults in zip(task.rows, pairs, find_faults(pairs, dropping_only=True), strict=True):
        texts = pair.source.text, pair.translation.text
        reasons = list(_reasons(pair, faults, languages, min_estimate))
        judged.append((Pair(row.line, row.id, *texts, reasons), fingerprint(*texts)))
    return judged


def judge_pairs(stream: Stream, min_estimate: float | None = None) -> Iterator[Pair]:
    """Yields each pair with all the reasons to drop it."""
    file_checks = FileChecks(stream, tags_only=True)
    jobs = ((task.done, (task, file_checks.read(task)[0])) for task in stream.tasks())
    judge = partial(_judge, stream.side_parser, stream.texts.languages, min_estimate)
    first_lines: dict[bytes, int] = {}
    for pair, pair_fingerprint in chain.from_iterable(stream.run(judge, jobs)):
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
