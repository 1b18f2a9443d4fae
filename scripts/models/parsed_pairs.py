"""Samples of pairs and texts, parsed once and kept in the work folder for every part that needs them."""

import logging
import pickle
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.rated import read_campaign
from hypotaxis.core.atomic import atomic_file
from hypotaxis.core.hashing import digest
from hypotaxis.core.segment import Side
from hypotaxis.evaluation.ratings import LinkedCampaign, RatedPair, by_source
from hypotaxis.pipeline.loading import LINKER, Model
from hypotaxis.pipeline.model_cache import digest_files
from scripts.models.data import Pair, PairFilter
from scripts.models.job import Job

log = logging.getLogger(__name__)

BATCH_PAIRS = 500  # in one file


class ParsedPairs(NamedTuple):
    """The sides have their alignment vectors."""

    chinese: list[Side]
    english: list[Side]


def _folder(job: Job, model: Model) -> Path:
    folder = job.options.work / "parsed" / model.parser_digest
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _batch_path(folder: Path, batch: object) -> Path:
    return folder / f"{digest(batch)}.pickle"


def _parse_and_store(model: Model, folder: Path, pairs: Sequence[Pair]) -> None:
    chinese, english = (model.parser.sides(texts, vectors=True) for texts in zip(*pairs, strict=True))
    with atomic_file(_batch_path(folder, pairs)) as draft:
        draft.write_bytes(pickle.dumps((chinese, english)))


def parsed_pairs(job: Job, model: Model, name: str, count: int, keep: PairFilter | None = None) -> ParsedPairs:
    """Returns a sample of one file. Only the batches that this parser has not seen are parsed."""
    pairs = job.data.sample_pairs(name, job.sample_size(count), job.seed, keep)
    batches = [pairs[start : start + BATCH_PAIRS] for start in range(0, len(pairs), BATCH_PAIRS)]
    folder = _folder(job, model)
    unparsed = [batch for batch in batches if not _batch_path(folder, batch).exists()]
    for done, _ in enumerate(job.workers.map(partial(_parse_and_store, model, folder), unparsed), 1):
        log.info("Parsing %s with %s: batch %d of %d", name, model.name, done, len(unparsed))

    parsed = ParsedPairs([], [])
    for batch in batches:
        chinese, english = pickle.loads(_batch_path(folder, batch).read_bytes())
        parsed.chinese.extend(chinese)
        parsed.english.extend(english)
    return parsed


def _parse_texts_and_store(model: Model, folder: Path, texts: Sequence[str]) -> None:
    with atomic_file(_batch_path(folder, texts)) as draft:
        draft.write_bytes(pickle.dumps(model.parser.sides(texts, vectors=True)))


def parsed_texts(job: Job, model: Model, texts: Sequence[str]) -> dict[str, Side]:
    """Returns each distinct text as a side."""
    distinct = list(dict.fromkeys(texts))
    batches = [distinct[start : start + BATCH_PAIRS] for start in range(0, len(distinct), BATCH_PAIRS)]
    folder = _folder(job, model)
    unparsed = [batch for batch in batches if not _batch_path(folder, batch).exists()]
    for done, _ in enumerate(job.workers.map(partial(_parse_texts_and_store, model, folder), unparsed), 1):
        log.info("Parsing with %s: batch %d of %d", model.name, done, len(unparsed))
    sides = (side for batch in batches for side in pickle.loads(_batch_path(folder, batch).read_bytes()))
    return dict(zip(distinct, sides, strict=True))


def linked_campaign(job: Job, name: str) -> LinkedCampaign:
    """Returns a rated set as `fast` parses and links it. A SCALE below 1 takes that share of its sources."""
    groups = by_source(read_campaign(job.data, name))
    return linked_pairs(job, [pair for group in groups[:: max(round(1 / job.options.scale), 1)] for pair in group])


def linked_pairs(job: Job, pairs: list[RatedPair]) -> LinkedCampaign:
    model = job.model("fast")
    aligner_digest = digest_files([model.folder / LINKER, model.lexicon])
    path = _batch_path(_folder(job, model), [aligner_digest, [(pair.source, pair.translation) for pair in pairs]])
    if not path.exists():
        log.info("Parsing and linking %s", pairs[0].campaign)
        with atomic_file(path) as draft:
            draft.write_bytes(pickle.dumps(LinkedCampaign.of(model, pairs)[1:]))
    return LinkedCampaign(pairs, *pickle.loads(path.read_bytes()))
