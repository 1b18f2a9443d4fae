"""A draft, and the notes that tell its reader what to check."""

from typing import NamedTuple

NOTES = {
    "memory": "From the translation memory.",
    "failed": "The translator gave nothing usable for some of this, which is left as it was.",
    "refused": "The server refused some of this, which is left as it was.",
    "mixed": "This was taken for Chinese, so its English is left as it was.",
    "numbers": "The numbers differ from the source's.",
    "terms": "A term is not as the glossary has it.",
    "cases": "A message with cases, such as {n, plural, …}, is left as it was.",
    "placed": "The translator dropped or reordered a placeholder, an address or a tag. Check its place.",
    "formatting": "Some formatting or tag found no words of its own. Check its place.",
    "repaired": "A term or a numeral was put in. Check its place and its grammar.",
}


class NearMatch(NamedTuple):
    """A unit of the translation memory whose source is like a segment's."""

    source: str
    target: str
    percent: int  # below 100


class Draft(NamedTuple):
    text: str
    notes: frozenset[str] = frozenset()  # keys of NOTES
    near_matches: tuple[NearMatch, ...] = ()  # the best first
    missing_terms: tuple[str, ...] = ()  # each as "term = rendering"

    @property
    def remarks(self) -> str:
        """The notes in words."""
        remarks = {note: remark for note, remark in NOTES.items() if note in self.notes}
        if self.missing_terms:
            remarks["terms"] = f"{NOTES['terms'].removesuffix('.')}: {'; '.join(self.missing_terms)}."
        return " ".join(remarks.values())
