"""gettext's PO files."""

import warnings

import polib
import regex

from hypotaxis.core.errors import InputError, InputWarning
from hypotaxis.core.language import language_of_code
from hypotaxis.io.format import Format, InputFile
from hypotaxis.io.markup import without_tags
from hypotaxis.io.reader import Reader, Row

_SNIFFED_CHARACTERS = 20_000
_ENTRY = regex.compile(
    r"""
    ^msgid \s+ ".*" \s*
    ^(?: ".*" \s* ^ )*    # the message may go on over more lines
    msg (?: str | id_plural )
    """,
    regex.VERBOSE | regex.MULTILINE,
)
_LIGHT_MARKUP = regex.compile(  # of reStructuredText and Markdown
    r"""
    (?: :[\w:.-]{1,30}: )?                      # a role, as in :term:`door`
    (?<ticks> `{1,2} ) [~!]? (?<literal> [^`]{1,300}? )
    (?: [ ]? <[^<>`]*> )?                       # a link's target
    (?P=ticks) _{0,2}
    |
    (?<![A-Za-z\d*]) (?<stars> \*{1,2} ) (?<emphasis> \w[^*]{0,80}? ) (?P=stars)
    """,
    regex.VERBOSE,
)


def _plain_text(message: str) -> str:
    unmarked = _LIGHT_MARKUP.sub(lambda match: match["literal"] or match["emphasis"], message)
    return without_tags(unmarked.replace("\\ ", ""))  # reStructuredText's escaped space shows nothing


def _row(entry: polib.POEntry) -> Row:
    """As in gettext, a fuzzy entry has no translation. Of plural forms, the first is read."""
    translation = "" if entry.fuzzy else entry.msgstr or entry.msgstr_plural.get(0, "")
    first_occurrence = ":".join(filter(None, entry.occurrences[0])) if entry.occurrences else ""
    cells = [_plain_text(entry.msgid), _plain_text(translation)]
    return Row(entry.linenum or 1, [*cells], entry.msgctxt or first_occurrence)


def _read(file: InputFile) -> Reader:
    name = file.file.name
    try:
        # The library would also end a line at Unicode's other line breaks.
        catalogue = polib.pofile("".join(" ".join(line.splitlines()) + "\n" for line in file.lines), encoding="utf-8")
    except (OSError, ValueError) as error:
        raise InputError(f"{name}: {error}. Mend that line.") from None
    code = catalogue.metadata.get("Language", "")
    if code and not language_of_code(code):
        raise InputError(f"{name} is a translation into the language {code}. Give a file of Chinese with English.")
    entries = [entry for entry in catalogue if not entry.obsolete]
    if fuzzy_count := sum(entry.fuzzy for entry in entries):
        message = f"{name}: {fuzzy_count:,} fuzzy translations are read as empty, since gettext would not use them."
        warnings.warn(message, InputWarning, stacklevel=2)
    rows = list(map(_row, entries))
    reader = Reader(["msgid", code or "msgstr"], rows, "message", tagged=True)
    return reader if any(row.cells[1] for row in rows) else reader.source_alone(file.file.stem)


def _sniff(file: InputFile) -> bool:
    return bool(_ENTRY.search(file.text.start[:_SNIFFED_CHARACTERS]))


# Text in another format may quote an entry, so a format that is known by its opening comes first.
PO = Format("PO", input_suffixes=(".po", ".pot"), sniff=_sniff, priority=-1, read=_read)
