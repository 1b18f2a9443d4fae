"""train terms."""

import json
import logging
import shutil
from pathlib import Path

from hypotaxis.errors import InputError
from hypotaxis.formats.atomic import Output, replacing
from hypotaxis.formats.glossary import GlossaryInput, read_glossary
from hypotaxis.formats.lines import Text
from hypotaxis.formats.parallel import Parallel
from hypotaxis.loading import ModelName, load
from hypotaxis.parsing.stored import FORMAT
from hypotaxis.terminology.extraction import Extraction, Ranker
from hypotaxis.terminology.ranking import fitted
from hypotaxis.train.runs import WORK, claim
from hypotaxis.verbs.stream import Progress, Reading, Stream, over_all
from hypotaxis.verbs.terms import MANIFEST, collect
from hypotaxis.workers import Workers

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
    glossary, folder, loaded = read_glossary(terms, encoding), Path(output), load(model)
    if not glossary or not texts:
        raise InputError("Give the list of terms, and then the texts that they come from.")
    inputs = [Parallel(text, encoding=encoding, pairs=False) for text in texts]
    claim(folder, [])
    try:
        weights = {}
        for own in collect(
            [
                Stream(one, Reading(loaded), workers, told)
                for one, told in zip(inputs, over_all(inputs, progress), strict=True)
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
        with replacing(folder / MANIFEST) as draft:
            draft.write_text(
                json.dumps(
                    {"format": FORMAT, "signature": loaded.signature(), "weights": weights, "known": glossary.terms}
                )
            )
    finally:
        shutil.rmtree(folder / WORK)
    return folder
