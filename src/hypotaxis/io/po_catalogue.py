"""The messages of a PO file, and the light markup within them."""

from typing import NamedTuple

import polib
import regex

from hypotaxis.core.errors import InputError
from hypotaxis.core.language import language_of_code
from hypotaxis.io.format import InputFile
from hypotaxis.io.inline import Code, Role, Run, Token
from hypotaxis.io.inline_text import find_codes, find_tags, find_wraps
from hypotaxis.io.markup import without_tags
from hypotaxis.io.reader import Row

_PLURAL_COUNT = regex.compile(r"nplurals\s*=\s*([1-9])\b")
_LIGHT_MARKUP = regex.compile(  # of reStructuredText and Markdown
    r"""
    (?: :[\w:.-]{1,30}: )?                      # a role, as in :term:`door`
    (?<ticks> `{1,2} ) [~!]? (?<literal> [^`]{1,300}? )
    (?<target> [ ]? <[^<>`]*> )?                # of a link
    (?P=ticks) _{0,2}
    |
    (?<![A-Za-z\d*]) (?<stars> \*{1,2} ) (?<emphasis> \w[^*]{0,80}? ) (?P=stars)
    """,
    regex.VERBOSE,
)
_BLOCK_OPENER = regex.compile(r"(?<=\w|\S ) ?::$")  # of reStructuredText, before a block of code


class Form(NamedTuple):
    """A translation that an entry has or lacks, and the message that it renders."""

    source: str
    target: str


def read_catalogue(file: InputFile) -> polib.POFile:
    name = file.file.name
    # The library would also end a line at Unicode's other line breaks.
    text = "".join(" ".join(line.splitlines()) + "\n" for line in file.lines)
    try:
        catalogue = polib.pofile(text, encoding="utf-8")
    except (OSError, ValueError) as error:
        raise InputError(f"{name}: {error}. Mend that line.") from None
    code = catalogue.metadata.get("Language", "")
    if code and not language_of_code(code):
        raise InputError(f"{name} is a translation into the language {code}. Give a file of Chinese with English.")
    return catalogue


def declared_plural_count(catalogue: polib.POFile) -> int | None:
    match = _PLURAL_COUNT.search(catalogue.metadata.get("Plural-Forms", ""))
    return int(match[1]) if match else None


def forms_of(entry: polib.POEntry, plural_count: int | None) -> list[Form]:
    """In a language with one form for all numbers, that form renders the plural."""
    if not entry.msgid_plural:
        return [Form(entry.msgid, entry.msgstr)]
    count = plural_count or len(entry.msgstr_plural) or 1
    last_filled = max((index for index, target in entry.msgstr_plural.items() if target), default=0)
    forms = []
    for index in range(max(count, last_filled + 1)):
        source = entry.msgid if index == 0 and count > 1 else entry.msgid_plural
        forms.append(Form(source, entry.msgstr_plural.get(index, "")))
    return forms


def message_text(message: str) -> str:
    unmarked = _LIGHT_MARKUP.sub(lambda match: match["literal"] or match["emphasis"], message)
    return without_tags(unmarked.replace("\\ ", ""))  # reStructuredText's escaped space shows nothing


def form_row(entry: polib.POEntry, form: Form) -> Row:
    """As in gettext, a fuzzy entry has no translation. No draft replaces it all the same, unless it is a copy."""
    source = message_text(form.source)
    target = message_text(form.target)
    settled = None
    if form.target and not (entry.fuzzy and form.target == form.source):
        settled = "unconfirmed" if entry.fuzzy else "translated", target
    first_occurrence = ":".join(filter(None, entry.occurrences[0])) if entry.occurrences else ""
    cells = [source, "" if entry.fuzzy else target]
    return Row(entry.linenum or 1, [*cells], entry.msgctxt or first_occurrence, settled=settled)


class LightMarkup(str):
    """The markup of a code in reStructuredText, which counts only where no letter touches it from outside."""


def _light_markup_tokens(match: regex.Match[str]) -> list[Token]:
    """Emphasis and the words of a link are translated. What else stands in backticks is not."""
    if match["literal"] and not match["target"]:
        return [Code(Role.VARIABLE, LightMarkup(match[0]), match["literal"])]
    start, end = match.span("literal" if match["literal"] else "emphasis")
    opening = Code(Role.OPEN, LightMarkup(match.string[match.start() : start]), pair=LightMarkup)
    closing = Code(Role.CLOSE, LightMarkup(match.string[end : match.end()]), pair=LightMarkup)
    return [opening, Run(match.string[start:end]), closing]


def message_tokens(message: str) -> list[Token]:
    tokens = find_codes([Run(message)], _BLOCK_OPENER, lambda match: [Code(Role.ANCHOR, match[0])])
    return find_wraps(find_tags(find_codes(tokens, _LIGHT_MARKUP, _light_markup_tokens)))
