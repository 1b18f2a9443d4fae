"""train terms."""

import json
import logging
import shutil
from pathlib import Path

from hypotaxis.api.terms import MANIFEST, collect
from hypotaxis.core.atomic import Output, atomic_file
from hypotaxis.core.errors import InputError
from hypotaxis.io.glossaries import GlossaryInput, read_glossary
from hypotaxis.io.lines import Text
from hypotaxis.io.parallel import ParallelText
from hypotaxis.parsing.graphs import MODEL_FORMAT
from hypotaxis.pipeline.loading import ModelName, load_model
from hypotaxis.pipeline.stream import Progress, SideParser, Stream, share_progress
from hypotaxis.pipeline.workers import Workers
from hypotaxis.tasks.terminology.extraction import Extraction, Ranker
from hypotaxis.tasks.terminology.ranking import fitted
from hypotaxis.training.runs import WORK_FOLDER, claim_folder

log = logging.getLogger(__name__)
LEAST_FOUND = 20  # terms of a language, for its weights to be learned


def train_terms(
    terms: GlossaryInput,
    *texts: Text,
    output: Output,
    model: ModelName = "fast",
    encoding: str | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Path:
    """Learns from a list of the terms in some texts what kind of term is wanted, and how many.

    Returns the folder `output`, which `extractor=` takes. It also keeps the list, whose terms are then always found.
    """
    workers = Workers(jobs)
    glossary, folder, loaded = read_glossary(terms, encoding), Path(output), load_model(model)
    if not glossary or not texts:
        raise InputError("Give the list of terms, and then the texts that they come from.")
    inputs = [ParallelText(text, encoding=encoding, pairs=False) for text in texts]
    claim_folder(folder, [])
    try:
        weights = {}
        for own in collect(
            [
                Stream(one, SideParser(loaded), workers, told)
                for one, told in zip(inputs, share_progress(inputs, progress), strict=True)
            ]
        ):
            extraction = Extraction(own.tokens(), Ranker())
            if (wanted := extraction.among(glossary.terms)).sum() >= LEAST_FOUND:
                log.info("%s of %s candidates are on the list", f"{wanted.sum():,}", f"{len(wanted):,}")
                weights[own.language] = fitted(extraction.evidence, wanted)
        if not weights:
            raise InputError(
                f"The texts have fewer than {LEAST_FOUND} of the list's terms. Give the texts that they come from."
            )
        with atomic_file(folder / MANIFEST) as draft:
            draft.write_text(
                json.dumps(
                    {
                        "format": MODEL_FORMAT,
                        "signature": loaded.signature(),
                        "weights": weights,
                        "known": glossary.terms,
                    }
                )
            )
    finally:
        shutil.rmtree(folder / WORK_FOLDER)
    return folder
