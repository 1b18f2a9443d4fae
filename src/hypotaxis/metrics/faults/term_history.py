"""Finds a term of the glossary that a translation renders otherwise than it did before."""

from collections.abc import Iterable
from typing import NamedTuple

from hypotaxis.core.normalization import fingerprint
from hypotaxis.core.records import SegmentRecord, TermCheck, TranslationRecord
from hypotaxis.metrics.faults.flags import INCONSISTENT, as_fault, flags_of
from hypotaxis.metrics.faults.term_checks import term_finding


class _Rendering(NamedTuple):
    text: str
    fingerprint: bytes
    right: bool


class TermHistory:
    """Remembers how each translation renders each term: the first way that the glossary allows, or else the first."""

    def __init__(self) -> None:
        self._usual: dict[tuple[str, str], _Rendering] = {}  # by the translation's name and the term

    def flag_inconsistent(self, records: Iterable[SegmentRecord]) -> None:
        """Adds a fault wherever a translation departs from its usual renderings. Records must come in their order."""
        for record in records:
            for translation in record["translations"]:
                for check in translation["terms"]:
                    self._note(translation, check)

    def _note(self, translation: TranslationRecord, check: TermCheck) -> None:
        if not check["found"]:
            return
        key = translation["name"], check["term"]
        singular = check["found"].removesuffix("s")
        rendering = _Rendering(check["found"], fingerprint(singular), check["right"])
        usual = self._usual.setdefault(key, rendering)
        if rendering.right and not usual.right:
            self._usual[key] = rendering
        if rendering.fingerprint == usual.fingerprint:
            return
        message = f"{check['term']} is “{rendering.text}” here, and was “{usual.text}” before"
        fault = as_fault(INCONSISTENT, term_finding(message, check, translation["text"]))
        if fault not in translation["faults"]:  # as it is in a shard of a run that goes on
            translation["faults"].append(fault)
            translation["flags"] = flags_of(translation["faults"])
