"""Writes a PO file again: with drafts for its translations, or with only some of its entries.

The text is edited in place, since polib would wrap and sort all of it anew.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import BinaryIO, NamedTuple

import polib
import regex

from hypotaxis.core.errors import InputError
from hypotaxis.core.language import Language, language_of_code
from hypotaxis.io.format import InputFile
from hypotaxis.io.inline import Inline, Role, Run, closing_indices, plain_text
from hypotaxis.io.original import DraftRequest, Drafts, DraftUnit, Original, target_language
from hypotaxis.io.po_catalogue import (
    LightMarkup,
    declared_plural_count,
    form_row,
    forms_of,
    message_tokens,
    read_catalogue,
)
from hypotaxis.io.reader import CopyChoice
from hypotaxis.io.splicing import Edit, line_end, line_starts, splice

_PLURAL_COUNTS: dict[Language, int] = {"zh": 1, "en": 2}
_PLURAL_RULES: dict[Language, str] = {"zh": "0", "en": "(n != 1)"}
_LOCALES: dict[Language, str] = {"zh": "zh_CN", "en": "en"}
_CHARSET = regex.compile(r"(?i)charset=\K(?!utf-8)[\w-]+")
_NO_LANGUAGE = regex.compile(r'"Language:\K[ ]*(?=\\n)')
_NO_PLURAL_FORMS = regex.compile(r"nplurals=INTEGER; plural=EXPRESSION;")
_SPACE = regex.compile(r"\s*")
_HEADER = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\n'


@dataclass
class _Block:
    """Where the parts of an entry start in the text."""

    start: int  # with its comments
    flags: int | None = None  # just after `#,`
    message: int | None = None  # its first line past the comments and flags
    translation: int | None = None
    end: int = 0  # before the last line's break
    last_line: int = 0  # its number


def _blocks(text: str) -> Iterator[_Block]:
    """Those of all entries that are not obsolete, the header among them."""
    block = None
    starts = line_starts(text)
    for number, raw_line in enumerate(text.split("\n"), 1):
        line = raw_line.lstrip("\ufeff").strip()
        if not line:
            continue
        start = starts[number - 1] + raw_line.index(line)
        if block and block.translation is not None and not line.startswith(('"', "msgstr")):
            yield block
            block = None
        if line.startswith("#~"):
            block = None
            continue
        block = block or _Block(start)
        if line.startswith("#,"):
            block.flags = start + len("#,")
        elif line.startswith(("#|", "msgctxt", "msgid")) and block.message is None:
            block.message = start
        elif line.startswith("msgstr") and block.translation is None:
            block.translation = start
        block.end = start + len(line)
        block.last_line = number
    if block and block.translation is not None:
        yield block


def _message(tokens: Inline) -> str:
    """A space parts light markup from a letter outside it, and light markup around nothing is left out."""
    hollow = {index for start, end in closing_indices(tokens).items() if end == start + 1 for index in (start, end)}
    parts: list[str] = []
    needs_space = False
    for index, token in enumerate(tokens):
        text = token.text if isinstance(token, Run) else token.markup
        is_light = isinstance(text, LightMarkup)
        if is_light and index in hollow:
            continue
        role = None if isinstance(token, Run) else token.role
        touches_before = is_light and role is not Role.CLOSE and parts and parts[-1][-1].isalnum()
        if touches_before or (needs_space and text[0].isalnum()):
            parts.append(" ")
        parts.append(text)
        needs_space = is_light and role is not Role.OPEN
    return "".join(parts)


def _field(keyword: str, message: str) -> str:
    """As in gettext, a message of several lines starts below its keyword."""
    lines = [f'"{polib.escape(line)}"' for line in regex.findall(r"[^\n]*\n|[^\n]+", message)]
    return f"{keyword} {lines[0]}" if len(lines) == 1 else "\n".join([f'{keyword} ""', *lines])


class _Entry(NamedTuple):
    content: polib.POEntry
    block: _Block


class _PoText:
    def __init__(self, file: InputFile) -> None:
        self.catalogue = read_catalogue(file)
        self.text = file.text.read()
        blocks = list(_blocks(self.text))
        last_lines = [block.last_line for block in blocks]
        entries = [entry for entry in self.catalogue if not entry.obsolete]
        indices = [bisect_left(last_lines, entry.linenum) for entry in entries]
        for entry, index in zip(entries, indices, strict=True):
            if index == len(blocks):
                raise InputError(f"{file.file.name}, line {entry.linenum or 1}: the entry has no msgstr. Add one.")
        self.entries = [_Entry(entry, blocks[index]) for entry, index in zip(entries, indices, strict=True)]
        entry_starts = {entry.block.start for entry in self.entries}
        self.header = next((block for block in blocks if block.start not in entry_starts), None)

    def header_edits(self, replacements: Mapping[regex.Pattern[str], str]) -> list[Edit]:
        if self.header is None:
            return []
        edits = []
        for pattern, replacement in replacements.items():
            if match := pattern.search(self.text, self.header.start, self.header.end):
                edits.append(Edit(*match.span(), replacement))
        return edits

    def encode(self, edits: Sequence[Edit]) -> bytes:
        """The edited file, in UTF-8."""
        newline = line_end(self.text)
        edits = [*self.header_edits({_CHARSET: "UTF-8"}), *edits]
        return splice(self.text, [edit._replace(text=edit.text.replace("\n", newline)) for edit in edits]).encode()


def _comment(block: _Block, note: str) -> Edit:
    return Edit(block.start, block.start, f"# hypotaxis: {note}\n")


def _entry_edits(entry: _Entry, plural_count: int | None, drafts: Mapping[int, DraftUnit]) -> list[Edit]:
    """`drafts` are by the number of the form. The entry becomes fuzzy, which is gettext's mark for a draft."""
    content, block = entry
    assert block.message is not None and block.translation is not None
    fields = []
    for index, form in enumerate(forms_of(content, plural_count)):
        keyword = f"msgstr[{index}]" if content.msgid_plural else "msgstr"
        if index not in drafts:
            fields.append(_field(keyword, form.target))
        elif drafts[index].target == drafts[index].source:
            fields.append(_field(keyword, form.source))
        else:
            fields.append(_field(keyword, _message(drafts[index].tokens)))
    notes = dict.fromkeys(draft.note for draft in drafts.values() if draft.note and draft.target != draft.source)
    edits = [_comment(block, note) for note in notes]
    if block.flags is None:
        edits.append(Edit(block.message, block.message, "#, fuzzy\n"))
    elif not content.fuzzy:
        edits.append(Edit(block.flags, block.flags, " fuzzy,"))
    return [*edits, Edit(block.translation, block.end, "\n".join(fields))]


def open_po(file: InputFile, request: DraftRequest) -> Original:
    """A template gets the language and the plural forms of its drafts."""
    po = _PoText(file)
    declared = language_of_code(po.catalogue.metadata.get("Language", ""))
    first_rows = (form_row(content, forms_of(content, None)[0]) for content, _ in po.entries)
    to = target_language(file.file.name, request.to, [declared], first_rows)
    plural_count = declared_plural_count(po.catalogue)
    if _NO_PLURAL_FORMS.search(po.catalogue.metadata.get("Plural-Forms", "")):
        plural_count = _PLURAL_COUNTS[to]

    rows = []
    places = []  # of each row: its entry's index, and its form's
    for entry_index, (content, _) in enumerate(po.entries):
        for form_index, form in enumerate(forms_of(content, plural_count)):
            tokens = message_tokens(form.source)
            rows.append(form_row(content, form)._replace(cells=[plain_text(tokens)], tokens=tokens))
            places.append((entry_index, form_index))

    def write(output: BinaryIO, drafts: Drafts) -> None:
        drafts_by_entry: dict[int, dict[int, DraftUnit]] = defaultdict(dict)
        for index, draft in drafts.items():
            entry_index, form_index = places[index]
            drafts_by_entry[entry_index][form_index] = draft
        plural_forms = f"nplurals={_PLURAL_COUNTS[to]}; plural={_PLURAL_RULES[to]};"
        edits = po.header_edits({_NO_LANGUAGE: f" {_LOCALES[to]}", _NO_PLURAL_FORMS: plural_forms})
        if po.header is None:  # without one, gettext takes the file for ASCII
            start = po.entries[0].block.start
            edits.append(Edit(start, start, _HEADER))
        for entry_index, entry_drafts in drafts_by_entry.items():
            edits += _entry_edits(po.entries[entry_index], plural_count, entry_drafts)
        output.write(po.encode(edits))

    return Original(to, rows, write)


def copy_entries(file: InputFile, output: BinaryIO, choose: CopyChoice) -> None:
    """Writes the file without the entries that are not chosen. An entry's note becomes its first comment."""
    po = _PoText(file)
    edits = []
    for content, block in po.entries:
        note = choose(content.linenum or 1)
        if note is None:
            following_space = _SPACE.match(po.text, block.end)
            assert following_space
            edits.append(Edit(block.start, following_space.end(), ""))
        elif note:
            edits.append(_comment(block, note))
    output.write(po.encode(edits))
