"""Aligns drafts with their sources, and makes the edits that repair them."""

from collections.abc import Mapping
from typing import NamedTuple

from hypotaxis.core.language import OTHER_LANGUAGE, Language
from hypotaxis.io.splicing import Edit
from hypotaxis.parsing.domain import with_vocabulary
from hypotaxis.parsing.glossary import Glossary
from hypotaxis.pipeline.loading import Model
from hypotaxis.tasks.translation.repairs.aligned_draft import AlignedDraft, WordColumns
from hypotaxis.tasks.translation.repairs.dictionary import Dictionary
from hypotaxis.tasks.translation.repairs.numerals import find_numeral_edits, restore_label
from hypotaxis.tasks.translation.repairs.terms import find_term_edits
from hypotaxis.tasks.translation.splicing import apply_edits


class Repair(NamedTuple):
    draft: str
    edits: list[Edit]

    @property
    def text(self) -> str:
        return apply_edits(self.draft, self.edits) if self.edits else self.draft


def repair_drafts(
    drafts: Mapping[str, str], to: Language, model: Model, glossary: Glossary | None
) -> dict[str, Repair]:
    """Returns, by their sources, the drafts with their labels, and the terms and numerals that can safely be put in."""
    if not drafts:
        return {}
    parser = with_vocabulary(model.parser, glossary.terms if glossary else [])
    labelled = [restore_label(source, draft, to) for source, draft in drafts.items()]
    source_sides = parser.sides(list(drafts), split=False, vectors=True)
    draft_sides = parser.sides(labelled, split=False, vectors=True)
    alignments = model.aligner.links(source_sides, draft_sides)

    dictionary = Dictionary(model)
    repairs = {}
    for source, draft, links in zip(source_sides, draft_sides, alignments, strict=True):
        aligned = AlignedDraft(WordColumns(source), WordColumns(draft), links, dictionary)
        edits = []
        if glossary and source.language == OTHER_LANGUAGE[to]:
            edits += find_term_edits(aligned, glossary, OTHER_LANGUAGE[to])
        edits += find_numeral_edits(aligned, to)
        repairs[source.text] = Repair(draft.text, edits)
    return repairs
