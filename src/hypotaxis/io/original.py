"""What a format gives `translate` in order to come back as the same file."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import BinaryIO, NamedTuple

from hypotaxis.core.errors import InputError
from hypotaxis.core.language import LANGUAGE_NAMES, OTHER_LANGUAGE, Language, main_language
from hypotaxis.core.segment import cell_text
from hypotaxis.io.inline import Inline
from hypotaxis.io.reader import Row


class DraftUnit(NamedTuple):
    """A segment with a translation that a person is to review."""

    id: str
    source: str
    target: str
    note: str = ""  # for the reviewer
    settled: str = ""  # as in `Row.settled`, if the target is the input's and no draft
    near_matches: Sequence[tuple[str, str, int]] = ()  # from the memory: a source, its target, and the percentage
    tokens: Inline = ()  # the target with the source's codes, if its row has tokens
    is_untranslated: bool = False  # the translator failed, and the target only repeats the source


class DraftRequest(NamedTuple):
    to: Language | None = None  # if the user names it
    bilingual: bool = False  # a draft is to stand beside its source, and not in its place


Drafts = Mapping[int, DraftUnit]  # by the index of the row


class Original(NamedTuple):
    """A file that is held whole, to be written again with its drafts.

    Attributes:
        to: The language of the drafts.
        rows: All that can be translated, each with its source's `tokens`.
        write: Writes the file. A row that has no draft stays as it was.
        repeats: How many of the last rows are only second copies of others, which no other output lists.
        suffixes: Those under which it can be written, if not all of its format's.
    """

    to: Language
    rows: Sequence[Row]
    write: Callable[[BinaryIO, Drafts], None]
    repeats: int = 0
    suffixes: tuple[str, ...] = ()


def target_language(
    name: str, requested: Language | None, declared: Iterable[Language | None], rows: Iterable[Row]
) -> Language:
    """The language that the file declares for its targets, or the requested one, or the one that its text is not in."""
    languages = {language for language in declared if language}
    if len(languages) > 1:
        raise InputError(f"{name} has targets in both Chinese and English. Export a file for each direction.")
    if not languages:
        return requested or OTHER_LANGUAGE[main_language(cell_text(row.cells[0]) for row in rows)]
    (language,) = languages
    if requested and requested != language:
        raise InputError(
            f"{name} is a translation into {LANGUAGE_NAMES[language]}, so it cannot take drafts in "
            f"{LANGUAGE_NAMES[requested]}. Leave out --to, or write the drafts as text."
        )
    return language
