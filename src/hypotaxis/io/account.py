"""Tells the user how many pieces of text went into segments, and names all that did not."""

import logging
import warnings
from collections.abc import Iterable

from hypotaxis.core.errors import InputWarning
from hypotaxis.io.reader import LeftOut

log = logging.getLogger(__name__)
MAX_KINDS_NAMED = 12


def report_left_out(name: str, read_count: int, left_out: Iterable[LeftOut]) -> None:
    """Warns if text is left out that the user may have meant to be read. Titles, labels and the like are only logged.

    `read_count` is the number of filled cells, lines or paragraphs in the segments.
    """
    kinds: dict[str, LeftOut] = {}
    for part in left_out:
        earlier = kinds.get(part.what)
        kinds[part.what] = earlier._replace(pieces=earlier.pieces + part.pieces) if earlier else part
    if not kinds:
        return

    parts = sorted(kinds.values(), key=lambda part: not part.remedy)
    listed = [f"{part.what} ({part.pieces:,}: {part.example})" for part in parts[:MAX_KINDS_NAMED]]
    if unlisted := parts[MAX_KINDS_NAMED:]:
        listed.append(f"{sum(part.pieces for part in unlisted):,} more")
    total = read_count + sum(part.pieces for part in parts)
    message = f"{name}: {read_count:,} of {total:,} pieces of text are in segments. Left out: {', '.join(listed)}."
    if remedies := dict.fromkeys(part.remedy for part in parts if part.remedy):
        warnings.warn(" ".join([message, *remedies]), InputWarning, stacklevel=3)
    else:
        log.info("%s", "".join(filter(str.isprintable, message)))  # a file must not steer the terminal
