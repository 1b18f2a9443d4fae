"""CC-CEDICT, the open Chinese-English dictionary."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_ENTRY = re.compile(
    r"""[^\# ]\S* [ ]                  # the Traditional spelling, unless the line is a comment
        (?P<word> \S+ ) [ ]
        \[ (?P<pinyin> .*? ) \] [ ]
        / (?P<senses> .* ) / \s*""",
    re.VERBOSE,
)
_REMARK = re.compile(r"\(.*?\)")
_PLAIN_ENGLISH = re.compile(r"[A-Za-z][A-Za-z' -]*")


class Entry(NamedTuple):
    word: str  # Simplified
    syllables: list[str]  # pinyin, without tones
    glosses: list[str]  # less their remarks in brackets and their cross-references
    is_idiom: bool = False
    is_name: bool = False  # its pinyin has a capital


def read_cedict(lines: Iterable[str]) -> Iterator[Entry]:
    """Yields an entry for each line such as `閥門 阀门 [fa2 men2] /valve/`, and skips all other lines."""
    for line in lines:
        if entry := _ENTRY.fullmatch(line):
            syllables = re.sub(r"[\d:]", "", entry["pinyin"].lower()).split()
            senses = re.split("[/;,]", _REMARK.sub("", entry["senses"]))
            glosses = (sense.strip().removeprefix("to ") for sense in senses)
            yield Entry(
                entry["word"],
                syllables,
                list(filter(_PLAIN_ENGLISH.fullmatch, glosses)),
                is_idiom="(idiom" in entry["senses"],
                is_name=entry["pinyin"][:1].isupper(),
            )
