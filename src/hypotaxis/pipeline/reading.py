"""Opens the input of a command. All commands come through here, and so read a file in the same way."""

from collections.abc import Iterable

from hypotaxis.core.errors import InputError
from hypotaxis.io.layout.table import Columns
from hypotaxis.io.lines import Text
from hypotaxis.io.parallel import NamedText, ParallelText
from hypotaxis.io.prose import ProseOptions
from hypotaxis.pipeline.lexical_match import lexical_match


def open_texts(
    source: Text,
    translations: Iterable[NamedText] = (),
    references: Iterable[NamedText] = (),
    *,
    encoding: str | None = None,
    columns: Columns | None = None,
    documents: bool = False,
    lines: bool = False,
    keep_markup: bool = False,
    keep_columns: bool = False,
) -> ParallelText:
    """Opens a source with any translations. With `lines`, a file's lines are neither joined nor paired."""
    prose = ProseOptions(lexical_match, lines, documents)
    return ParallelText(
        source,
        translations,
        references,
        encoding=encoding,
        columns=columns,
        documents=documents,
        prose=prose,
        keep_markup=keep_markup,
        keep_columns=keep_columns,
    )


def open_pairs(
    source: Text,
    translation: Text | None,
    encoding: str | None,
    columns: Columns | None,
    documents: bool = False,
    keep_markup: bool = False,
) -> ParallelText:
    """Opens a source with exactly one translation, which may be in the same file."""
    translations = [] if translation is None else [translation]
    texts = open_texts(
        source, translations, encoding=encoding, columns=columns, documents=documents, keep_markup=keep_markup
    )
    translation_count = len(texts.names) - 1
    if translation_count != 1:
        remedy = "Choose one with --columns." if translation_count else "Give its translation as a second file."
        raise InputError(
            f"This takes a source and one translation, and found {translation_count} translations "
            f"for {texts.name}. {remedy}"
        )
    return texts


def open_source(
    text: Text, encoding: str | None, columns: Columns | None = None, lines: bool = False, keep_markup: bool = False
) -> ParallelText:
    """Opens a text as `open_texts` does, and keeps only its source."""
    prose = ProseOptions(lexical_match, lines, needs_pairs=False)
    return ParallelText(
        text, encoding=encoding, columns=columns, prose=prose, source_only=True, keep_markup=keep_markup
    )
