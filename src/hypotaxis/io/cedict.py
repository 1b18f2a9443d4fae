"""CC-CEDICT, the open Chinese-English dictionary."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple


class Entry(NamedTuple):
    word: str  # Simplified
    syllables: list[str]  # pinyin, without tones
    glosses: list[str]  # less their remarks in brackets and their cross-references


def read_cedict(lines: Iterable[str]) -> Iterator[Entry]:
    for line in lines:
        if entry := re.fullmatch(r"[^# ]\S* (\S+) \[(.*?)\] /(.*)/\s*", line):
            senses = re.split("[/;,]", re.sub(r"\(.*?\)", "", entry[3]))
            glosses = (gloss.strip().removeprefix("to ") for gloss in senses)
            yield Entry(
                entry[1],
                re.sub(r"[\d:]", "", entry[2].lower()).split(),
                [gloss for gloss in glosses if re.fullmatch(r"[A-Za-z][A-Za-z' -]*", gloss)],
            )
