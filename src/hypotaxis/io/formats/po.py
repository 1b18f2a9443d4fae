"""gettext's PO files."""

import warnings
from collections.abc import Iterator
from functools import partial

import regex

from hypotaxis.core.errors import InputWarning
from hypotaxis.io.format import Format, InputFile
from hypotaxis.io.inline import TaggedText
from hypotaxis.io.po_catalogue import declared_plural_count, form_row, forms_of, message_tokens, read_catalogue
from hypotaxis.io.po_original import copy_entries, open_po
from hypotaxis.io.reader import Reader

_SNIFFED_CHARACTERS = 20_000
_ENTRY = regex.compile(
    r"""
    ^\ufeff? msgid \s+ ".*" \s*
    ^(?: ".*" \s* ^ )*    # the message may go on over more lines
    msg (?: str | id_plural )
    """,
    regex.VERBOSE | regex.MULTILINE,
)


def _read(file: InputFile) -> Reader:
    """Of plural forms, the first is read."""
    catalogue = read_catalogue(file)
    entries = [entry for entry in catalogue if not entry.obsolete]
    fuzzy_count = sum(entry.fuzzy for entry in entries)
    if fuzzy_count and file.pairs:
        message = f"{fuzzy_count:,} fuzzy translations are read as empty, since gettext would not use them."
        warnings.warn(f"{file.file.name}: {message}", InputWarning, stacklevel=2)
    plural_count = declared_plural_count(catalogue)
    forms = [forms_of(entry, plural_count)[0] for entry in entries]
    rows = list(map(form_row, entries, forms))

    def tagged_cells() -> Iterator[list[TaggedText]]:
        return ([TaggedText.of(message_tokens(message)) for message in form] for form in forms)

    reader = Reader(
        names=["msgid", catalogue.metadata.get("Language") or "msgstr"],
        rows=rows,
        unit="message",
        tagged_cells=tagged_cells,
        copy=partial(copy_entries, file),
        copy_suffixes=PO.input_suffixes,
    )
    return reader if any(row.cells[1] for row in rows) else reader.source_alone(file.file.stem)


def _sniff(file: InputFile) -> bool:
    return bool(_ENTRY.search(file.text.start[:_SNIFFED_CHARACTERS]))


# Text in another format may quote an entry, so a format that is known by its opening comes first.
PO = Format("PO", input_suffixes=(".po", ".pot"), sniff=_sniff, priority=-1, read=_read, open_original=open_po)
