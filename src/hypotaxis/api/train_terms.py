"""`train_terms`: teaches term extraction what kind of term is wanted."""

from pathlib import Path
from typing import Unpack

from hypotaxis.core.atomic import Output
from hypotaxis.core.errors import InputError, requiring_extra
from hypotaxis.core.options import LocalOptions
from hypotaxis.io.glossaries import GlossaryInput, read_glossary
from hypotaxis.io.lines import Text
from hypotaxis.pipeline.reading import open_source
from hypotaxis.pipeline.runtime import start_run
from hypotaxis.pipeline.stream import Progress, SideParser
from hypotaxis.tasks.terminology.corpus import open_streams


def train_terms(
    terms: GlossaryInput,
    *texts: Text,
    output: Output,
    progress: Progress | None = None,
    **options: Unpack[LocalOptions],
) -> Path:
    """Learns from a list of the terms in some texts what kind of term is wanted, and how many.

    A candidate that the list lacks is taken for unwanted, so the list should cover the texts.

    Args:
        terms: The list, in any form that a glossary may have.
        *texts: The texts that the terms come from. Each is a string, a list of lines, or the `Path` of a file or
            folder.
        output: A new or empty folder. It also keeps the list, whose terms are then always found.
        progress: Called with the number of segments done and their total.
        **options: See `Options`.

    Returns:
        The folder `output`, which `terms` takes as its `extractor`.

    Raises:
        InputError: If the texts have fewer than 20 of the list's terms in each language.
    """
    with requiring_extra("fit"):
        from hypotaxis.training.terms.fitting import train_extractor

    model, workers, encoding = start_run(train_terms, options)
    term_list = read_glossary(terms, encoding)
    if not term_list or not texts:
        raise InputError("Give the list of terms, and then the texts that they come from.")
    inputs = [open_source(text, encoding) for text in texts]
    folder = Path(output)
    model = model.without_links
    train_extractor(term_list.terms, open_streams(inputs, SideParser(model), workers, progress), model, folder)
    return folder
