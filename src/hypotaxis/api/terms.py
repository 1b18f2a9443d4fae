"""`terms`: the terms and names of a text, or a bilingual glossary from parallel text."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Unpack

from hypotaxis.core.atomic import Output, Outputs
from hypotaxis.core.errors import InputError, InputWarning
from hypotaxis.core.language import OTHER_LANGUAGE
from hypotaxis.core.options import RunOptions
from hypotaxis.io.format import Content, TermUnit
from hypotaxis.io.glossaries import GlossaryInput, read_glossary
from hypotaxis.io.layout.table import Columns
from hypotaxis.io.lines import Text
from hypotaxis.io.parallel import ParallelText
from hypotaxis.io.writer import group_outputs, writing_rows, writing_terms
from hypotaxis.pipeline.reading import open_texts
from hypotaxis.pipeline.runtime import start_run
from hypotaxis.pipeline.stream import Progress, SideParser
from hypotaxis.tasks.terminology.corpus import extract_term_pairs, extract_terms, open_streams
from hypotaxis.tasks.terminology.extraction import Term
from hypotaxis.tasks.terminology.extractor import Extractor

_PAIR_COLUMNS = [field.name for field in fields(Term)]
_TERM_COLUMNS = [column for column in _PAIR_COLUMNS if column not in ("translation", "agreement")]


def terms(
    *texts: Text,
    extractor: Output | None = None,
    documents: bool = False,
    glossary: GlossaryInput | None = None,
    columns: Columns | None = None,
    output: Outputs = None,
    progress: Progress | None = None,
    **options: Unpack[RunOptions],
) -> list[Term]:
    """Finds the terms and names of some texts taken together or, in parallel text, a bilingual glossary.

    It needs some thousands of words to do well.

    Args:
        *texts: Each is a string, a list of lines, or the `Path` of a file or folder. Files of pairs, or a source and
            its translation, give each term's `translation` too.
        extractor: A folder from `train_terms`, whose weights take the place of the default ones.
        documents: Whether a source and its translation are whole texts, whose sentences must first be aligned.
        glossary: Terms that the parser keeps whole, and that are listed wherever they occur.
        columns: A table's columns of the source and the translation, by name or by number from 1.
        output: One or more files to write, each a table or a termbase.
        progress: Called with the number of segments done and their total.
        **options: See `Options`.

    Returns:
        The terms, the likeliest first, down to where the list's expected F1 is highest.

    Raises:
        InputError: If there is no text, or some texts have a translation and others have none.
    """
    model, workers, encoding = start_run(terms, options)
    if not texts:
        raise InputError("Give a text to find terms in.")
    term_list = read_glossary(glossary, encoding)
    inputs = _open_inputs(texts, encoding, columns, documents)
    term_extractor = Extractor() if extractor is None else Extractor.load(Path(extractor))
    if term_list:
        term_extractor = term_extractor.with_terms(term_list.terms)
    is_parallel = len(inputs[0].names) > 1
    if not is_parallel:
        model = model.without_links
    streams = open_streams(inputs, SideParser(model, term_list), workers, progress)

    input_paths = [path for stream in streams for path in stream.paths]
    termbases, tables = group_outputs(output, Content.TERMS, Content.ROWS)
    with (
        writing_rows(tables, input_paths, _PAIR_COLUMNS if is_parallel else _TERM_COLUMNS) as add_row,
        writing_terms(termbases, input_paths) as add_entry,
    ):
        if is_parallel:
            extracted = extract_term_pairs(streams, model, term_extractor)
        else:
            extracted = extract_terms(streams, term_extractor)
        for term in extracted:
            add_row(vars(term))
            add_entry(_termbase_entry(term))
    return extracted


def _open_inputs(
    texts: Sequence[Text], encoding: str | None, columns: Columns | None, documents: bool
) -> list[ParallelText]:
    """Opens each text, but takes two texts in the two languages for a source and its translation."""
    texts = [list(text) if isinstance(text, Iterator) else text for text in texts]  # they may be read twice
    inputs = [
        open_texts(text, encoding=encoding, columns=columns, documents=documents).in_one_direction() for text in texts
    ]
    languages = sorted(str(language) for text in inputs for language in text.languages)
    if len(inputs) == 2 and languages == ["en", "zh"]:
        return [open_texts(texts[0], texts[1:], encoding=encoding, documents=documents)]

    translated = [text for text in inputs if len(text.names) > 1]
    untranslated = [text for text in inputs if len(text.names) == 1]
    if translated and untranslated:
        raise InputError(
            f"{translated[0].name} has a translation, and {untranslated[0].name} has none. Give them in separate runs."
        )
    for text in translated:
        if len(text.names) > 2:
            warnings.warn(
                f"{text.name} has several translations. The glossary comes from {text.names[1]}; "
                "--columns chooses another.",
                InputWarning,
                stacklevel=3,
            )
    return inputs


def _termbase_entry(term: Term) -> TermUnit:
    by_language = {term.language: term.term}
    if term.translation:
        by_language[OTHER_LANGUAGE[term.language]] = term.translation
    return TermUnit(by_language, term.example)
