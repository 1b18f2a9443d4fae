"""Builds parts in the order of their dependence, and skips those that are built.

A part is built in `WORK/NAME/HASH`, where the hash is that of its provenance. So a stopped run goes on where it was,
and a part is built anew when its data, its settings or a part below it has changed.
"""

import json
import logging
import shutil
import time
from collections.abc import Collection, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from hypotaxis.core.errors import InputError
from hypotaxis.core.hashing import digest
from hypotaxis.core.shipped import SHIPPED
from hypotaxis.parsing.networks.device import torch_threads
from hypotaxis.pipeline.loading import MANIFEST, SHIPPED_MODELS
from hypotaxis.pipeline.model_cache import digest_files
from hypotaxis.pipeline.workers import Workers
from hypotaxis.training.parser.silver_labels import shards_in
from scripts.models import sources
from scripts.models.job import Job, Options
from scripts.models.parts import Part, all_parts
from scripts.models.provenance import Provenance, read_provenance, write_provenance
from scripts.models.wordnet import wordnet_folder

log = logging.getLogger(__name__)

DOWNSTREAM = "downstream"  # stands for all the parts that stand on the parser
_MANIFESTS = [f"{model}/{MANIFEST}" for model in SHIPPED_MODELS]


def weights_digest(path: Path) -> str:
    """Returns the hash of a file, or of the files in a folder."""
    return digest_files(sorted(path.glob("[!.]*")) if path.is_dir() else [path])


def _replace(source: Path, target: Path) -> None:
    """Copies a file or a folder, so that the target is never there in part."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".", dir=target.parent) as scratch:
        draft = Path(scratch, "new")
        if source.is_dir():
            draft.mkdir()
            for path in source.iterdir():
                shutil.copyfile(path, draft / path.name)
            if target.exists():
                target.rename(Path(scratch, "old"))
        else:
            shutil.copyfile(source, draft)
        draft.replace(target)


def select_parts(parts: Sequence[Part], names: Collection[str]) -> list[Part]:
    """Returns the parts with these names, or all if there are none, together with the silver trees that they need."""
    known_names = [part.name for part in parts]
    unknown_names = set(names) - {*known_names, DOWNSTREAM}
    if unknown_names:
        raise InputError(f"There is no part {min(unknown_names)!r}. Use {', '.join(known_names)} or {DOWNSTREAM}.")
    selected = set(names or known_names)
    if DOWNSTREAM in names:
        selected.update(part.name for part in parts if part.is_downstream)
    needed = {name for part in parts if part.name in selected for name in part.stands_on}
    return [part for part in parts if part.name in selected or (part.name in needed and not part.output)]


class Chain:
    """One run of `make models`."""

    def __init__(self, options: Options, names: Collection[str] = ()) -> None:
        self._options = options
        self._parts = {part.name: part for part in all_parts()}
        self._selected = select_parts(list(self._parts.values()), names)
        self._workers = Workers(options.jobs)

    def run(self) -> None:
        self._check_inputs()
        self._fill_output()
        with torch_threads(self._options.jobs):
            for part in self._selected:
                began = time.monotonic()
                self._build(part)
                log.info("%s: done in %.0f seconds", part.name, time.monotonic() - began)
        self._warn_of_outdated_parts()

    def _check_inputs(self) -> None:
        """Fails at once, rather than after hours of training."""
        for part in self._selected:
            for name in part.data:
                self._options.data.check_for_training(name)
            if part.name in ("inflections", "indices"):
                wordnet_folder()

    def _fill_output(self) -> None:
        """Copies what the output folder lacks from the shipped weights, so that it always holds whole models."""
        outputs = [part.output for part in self._parts.values() if part.output]
        for output in *outputs, *_MANIFESTS:
            if (SHIPPED / output).exists() and not (self._options.output / output).exists():
                _replace(SHIPPED / output, self._options.output / output)

    def _path(self, part: Part) -> Path:
        if part.output:
            return self._options.output / part.output
        return self._work_folder(part, self._provenance(part))

    def _digest(self, part: Part) -> str:
        path = self._path(part)
        return weights_digest(path) if part.output else digest_files(shards_in(path))

    def _minutes(self, part: Part) -> float | None:
        if not self._options.minutes or not part.time_weight:
            return None
        return self._options.minutes * part.time_weight / sum(other.time_weight for other in self._selected)

    def _provenance(self, part: Part) -> Provenance:
        """Returns what the part would stand on if it were built now."""
        settings: dict[str, object] = {"seed": self._options.seed, **part.settings}
        if part.samples:
            settings["samples"] = part.samples
        if self._options.hold_out and sources.TEST_RATINGS in part.data:
            settings["hold_out"] = True
        if part.output:  # a larger budget only adds to the silver trees that there are
            settings["scale"] = self._options.scale
        if part.output and self._minutes(part):
            settings["minutes"] = self._minutes(part)
        return Provenance(
            models={name: self._digest(self._parts[name]) for name in part.stands_on},
            data={name: digest_files([self._options.data.path(name)]) for name in part.data},
            settings=json.loads(json.dumps(settings)),  # as it will be read back
        )

    def _with_start(self, part: Part, provenance: Provenance) -> Provenance:
        """Adds the present network as the start, unless that is what this very command made of an earlier one."""
        present = self._path(part)
        recorded = read_provenance(present)
        if recorded and "start" in recorded:
            repeated = Provenance(**provenance, start=recorded["start"])
            if repeated == recorded and self._finished(part, repeated).exists():
                return repeated
        return Provenance(**provenance, start=weights_digest(present))

    def _work_folder(self, part: Part, provenance: Provenance) -> Path:
        return self._options.work / part.name / digest(provenance)

    def _finished(self, part: Part, provenance: Provenance) -> Path:
        return self._work_folder(part, provenance) / "finished" / self._path(part).name

    def _run_builder(self, part: Part, provenance: Provenance, target: Path) -> None:
        log.info("%s: building", part.name)
        job = Job(
            self._options,
            folder=self._work_folder(part, provenance),
            target=target,
            inputs={name: self._path(self._parts[name]) for name in part.stands_on},
            start=self._path(part) if "start" in provenance else None,
            minutes=self._minutes(part),
            workers=self._workers,
        )
        part.build(job)

    def _build(self, part: Part) -> None:
        provenance = self._provenance(part)
        if not part.output:  # its builder goes on from what there is
            self._run_builder(part, provenance, self._path(part))
            return
        if self._options.from_present and not part.is_downstream:
            provenance = self._with_start(part, provenance)
        finished = self._finished(part, provenance)
        if not finished.exists():
            drafts = self._work_folder(part, provenance) / "draft"
            shutil.rmtree(drafts, ignore_errors=True)
            drafts.mkdir(parents=True)
            self._run_builder(part, provenance, drafts / finished.name)
            write_provenance(drafts / finished.name, provenance)
            drafts.rename(finished.parent)
        _replace(finished, self._path(part))
        for manifest in _MANIFESTS:  # a model stays loaded until its manifest is written again
            (self._options.output / manifest).touch()

    def _warn_of_outdated_parts(self) -> None:
        """Names the parts that were left alone, though they stand on one that was built."""
        built = {part.name for part in self._selected}
        outdated = [
            part.name
            for part in self._parts.values()
            if part.output and part.name not in built and built.intersection(part.stands_on)
        ]
        if outdated:
            log.warning("These parts stand on one that was built, so build them too: %s", " ".join(outdated))
