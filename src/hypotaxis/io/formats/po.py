"""gettext's PO files."""

import warnings

import polib
import regex

from hypotaxis.core.errors import InputError, InputWarning
from hypotaxis.io.format import Format
from hypotaxis.io.lines import Lines
from hypotaxis.io.markup import without_tags
from hypotaxis.io.reader import Reader, Row, language_of

# reStructuredText and Markdown: a role or link with its target, a literal, and emphasis
_MARKED = regex.compile(
    r"(?::[\w:.-]{1,30}:)?(`{1,2})[~!]?([^`]{1,300}?)(?: ?<[^<>`]*>)?\1_{0,2}"
    r"|(?<![A-Za-z\d*])(\*{1,2})(\w[^*]{0,80}?)\3"
)


def _text(message: str) -> str:
    return without_tags(_MARKED.sub(lambda found: found[2] or found[4], message).replace("\\ ", ""))


def read_po(lines: Lines) -> Reader:
    """As in gettext, a fuzzy entry has no translation. Of plural forms, the first is read."""
    try:
        entries = polib.pofile("".join(" ".join(own.splitlines()) + "\n" for own in lines), encoding="utf-8")
    except (OSError, ValueError) as error:
        raise InputError(f"{lines.name}: {error}. Mend that line.") from None
    code, live = entries.metadata.get("Language", ""), [entry for entry in entries if not entry.obsolete]
    if code and not language_of(code):
        raise InputError(
            f"{lines.name} is a translation into the language {code}. Give a file of Chinese with English."
        )
    if fuzzy := sum(entry.fuzzy for entry in live):
        message = f"{lines.name}: {fuzzy:,} fuzzy translations are read as empty, since gettext would not use them."
        warnings.warn(message, InputWarning, stacklevel=2)
    rows = [
        Row(
            entry.linenum or 1,
            [_text(entry.msgid), "" if entry.fuzzy else _text(entry.msgstr or entry.msgstr_plural.get(0, ""))],
            entry.msgctxt or ":".join(filter(None, next(iter(entry.occurrences), ()))),
        )
        for entry in live
    ]
    reader = Reader(["msgid", code or "msgstr"], rows, "message", tagged=True)
    return reader if any(row.cells[1] for row in rows) else reader.source_alone(lines.stem)


_ENTRY = regex.compile(r'(?m)^msgid\s+".*"\s*^(?:".*"\s*^)*msg(?:str|id_plural)')
PO = Format(
    "PO",
    input_suffixes=(".po", ".pot"),
    sniff=lambda file: bool(_ENTRY.search(file.text.start[:20_000])),
    priority=-1,
    read=lambda file: read_po(file.lines),
)
