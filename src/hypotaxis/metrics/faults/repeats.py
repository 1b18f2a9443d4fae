"""Finds a source that is repeated, and translated in another way than it was before."""

from collections import OrderedDict
from collections.abc import Sequence
from typing import NamedTuple

from hypotaxis.core.language import weighted_length
from hypotaxis.core.normalization import fingerprint
from hypotaxis.metrics.faults.pair import QUOTED_CHARACTERS, Finding, quote

MAX_TEXTS = 200_000  # the latest translations, that are remembered
MIN_UTTERANCE_LENGTH = 12  # weighted. What a shorter one such as 好的。 means depends on its place.


class _FirstUse(NamedTuple):
    segment: int
    fingerprint: bytes
    beginning: str


class RepeatedSources:
    """Reads the segments in order."""

    def __init__(self) -> None:
        self._first_uses: OrderedDict[tuple[int, bytes], _FirstUse] = OrderedDict()  # by translation and source

    def read(self, segment: int, source: str, translations: Sequence[str]) -> list[list[Finding]]:
        """Returns each translation's findings."""
        is_short_utterance = weighted_length(source) < MIN_UTTERANCE_LENGTH and source.rstrip('”"')[-1:] in "。？！.?!…"
        if is_short_utterance or not any(map(str.isalpha, source)):
            return [[] for _ in translations]
        source_fingerprint = fingerprint(source)
        return [self._check((column, source_fingerprint), segment, text) for column, text in enumerate(translations)]

    def _check(self, key: tuple[int, bytes], segment: int, translation: str) -> list[Finding]:
        if not translation.strip():
            return []
        use = _FirstUse(segment, fingerprint(translation), translation[:QUOTED_CHARACTERS])
        first = self._first_uses.setdefault(key, use)
        if len(self._first_uses) > MAX_TEXTS:
            self._first_uses.popitem(last=False)
        if first.fingerprint == use.fingerprint:
            return []
        earlier = quote(first.beginning, (0, QUOTED_CHARACTERS))
        return [Finding(f"Segment {first.segment:,} has the same source, and the translation {earlier}")]
