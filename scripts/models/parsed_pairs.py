"""Samples of pairs, parsed once and kept in the work folder for every part that needs them."""

import logging
import pickle
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from hypotaxis.core.atomic import atomic_file
from hypotaxis.core.hashing import digest
from hypotaxis.core.segment import Side
from hypotaxis.pipeline.loading import Model
from scripts.models.data import Pair, PairFilter
from scripts.models.job import Job

log = logging.getLogger(__name__)

BATCH_PAIRS = 500  # in one file


class ParsedPairs(NamedTuple):
    """The sides have their alignment vectors."""

    chinese: list[Side]
    english: list[Side]


def _batch_path(folder: Path, pairs: Sequence[Pair]) -> Path:
    return folder / f"{digest(pairs)}.pickle"


def _parse_and_store(model: Model, folder: Path, pairs: Sequence[Pair]) -> None:
    chinese, english = (model.parser.sides(texts, vectors=True) for texts in zip(*pairs, strict=True))
    with atomic_file(_batch_path(folder, pairs)) as draft:
        draft.write_bytes(pickle.dumps((chinese, english)))


def parsed_pairs(job: Job, model: Model, name: str, count: int, keep: PairFilter | None = None) -> ParsedPairs:
    """Returns a sample of one file. Only the batches that this parser has not seen are parsed."""
    pairs = job.data.sample_pairs(name, job.sample_size(count), job.seed, keep)
    batches = [pairs[start : start + BATCH_PAIRS] for start in range(0, len(pairs), BATCH_PAIRS)]
    folder = job.options.work / "parsed" / model.parser_digest
    folder.mkdir(parents=True, exist_ok=True)

    unparsed = [batch for batch in batches if not _batch_path(folder, batch).exists()]
    for done, _ in enumerate(job.workers.map(partial(_parse_and_store, model, folder), unparsed), 1):
        log.info("Parsing %s with %s: batch %d of %d", name, model.name, done, len(unparsed))

    parsed = ParsedPairs([], [])
    for batch in batches:
        chinese, english = pickle.loads(_batch_path(folder, batch).read_bytes())
        parsed.chinese.extend(chinese)
        parsed.english.extend(english)
    return parsed
