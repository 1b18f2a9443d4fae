"""CC-CEDICT, the open Chinese-English dictionary."""

import re
from collections.abc import Iterable, Iterator


def read_cedict(lines: Iterable[str]) -> Iterator[tuple[str, list[str]]]:
    """Each Simplified headword with its glosses, less their remarks in brackets and their cross-references."""
    for line in lines:
        if entry := re.fullmatch(r"[^# ]\S* (\S+) \[.*?\] /(.*)/\s*", line):
            glosses = (gloss.strip().removeprefix("to ") for gloss in re.split("[/;]", re.sub(r"\(.*?\)", "", entry[2])))
            yield entry[1], [gloss for gloss in glosses if re.fullmatch(r"[A-Za-z][A-Za-z' -]*", gloss)]
