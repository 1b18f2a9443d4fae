"""Translation memories: exact matches, but for spaces."""

from collections.abc import Sequence

import regex

from hypotaxis.core.errors import InputError
from hypotaxis.core.language import OTHER_LANGUAGE, Language
from hypotaxis.core.segment import cell_text
from hypotaxis.io.parallel import ParallelText

_WIDE = r"[\p{Han}\u3000-\u303f\uff01-\uff65]"
_OPTIONAL_SPACE = regex.compile(
    rf"""
      (?<= {_WIDE} ) [ ]             # after Chinese
    | [ ] (?= {_WIDE} )              # before Chinese
    | (?<= \d ) [ ] (?= [\p{{L}}%°℃] )  # between a number and its unit
    """,
    regex.VERBOSE,
)


def memory_key(text: str) -> str:
    """Returns a text without the spaces that are a matter of taste: `压力为 5 MPa` becomes `压力为5MPa`."""
    return _OPTIONAL_SPACE.sub("", " ".join(text.split()))


def index_memories(memories: Sequence[ParallelText], to: Language) -> dict[str, str]:
    """Returns the translations into the language `to`, by the `memory_key` of their sources.

    Either of a memory's languages may be the source. Of two translations the later wins, as the newer.
    """
    translations = {}
    for memory in memories:
        if to not in memory.languages or OTHER_LANGUAGE[to] not in memory.languages:
            raise InputError(f"{memory.name} has no Chinese with English. Give a translation memory, such as TMX.")
        source_column = memory.languages.index(OTHER_LANGUAGE[to])
        target_column = memory.languages.index(to)
        for row in memory:
            source = cell_text(row.cells[source_column]).strip()
            target = cell_text(row.cells[target_column]).strip()
            if source and target and source != target:
                translations[memory_key(source)] = target
    return translations
