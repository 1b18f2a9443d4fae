"""Drafts segments that have inline formatting, which follows its words into the draft."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from hypotaxis.io.inline import Inline, plain_text
from hypotaxis.pipeline.loading import Model
from hypotaxis.tasks.translation.code_placement import place_codes
from hypotaxis.tasks.translation.correspondence import Correspondence
from hypotaxis.tasks.translation.draft import Draft
from hypotaxis.tasks.translation.drafting import Drafter
from hypotaxis.tasks.translation.projection import Projection, project
from hypotaxis.tasks.translation.shown_source import ShownSource, show


class TaggedDraft(NamedTuple):
    draft: Draft  # in plain text
    tokens: Inline = ()


def _has_inner_edges(source: ShownSource) -> list[bool]:
    """Tells of each part whether a code or a style starts within it."""
    edges = {start for start, _ in source.spans}
    return [not edges.isdisjoint(range(start + 1, end)) for start, end in source.parts]


def _projections(sources: Sequence[ShownSource], drafts: Sequence[str], model: Model) -> list[Projection | None]:
    """Returns one for each part of all sources, but links only those that need it."""
    parts = [part for source in sources for part in source.part_texts]
    has_edges = [answer for source in sources for answer in _has_inner_edges(source)]
    needed = [index for index, part in enumerate(parts) if has_edges[index] and part != drafts[index]]
    projections = project([parts[index] for index in needed], [drafts[index] for index in needed], model)
    by_index = dict(zip(needed, projections, strict=True))
    return [by_index.get(index) for index in range(len(parts))]


def _with_spaces_if_copied(part: str, draft: Draft) -> Draft:
    """What was not translated stays exactly as it was."""
    is_copy = "memory" not in draft.notes and "".join(part.split()) == "".join(draft.text.split())
    return draft._replace(text=part) if is_copy else draft


def _assemble(source: ShownSource, drafts: Sequence[Draft], projections: Sequence[Projection | None]) -> TaggedDraft:
    """A segment is from the memory only if all of its parts are."""
    placed = place_codes(source, Correspondence(source, [draft.text for draft in drafts], projections))
    notes = {note for draft in drafts for note in draft.notes}
    if not all("memory" in draft.notes for draft in drafts):
        notes.discard("memory")
    if placed.is_doubtful:
        notes.add("formatting")
    matches = dict.fromkeys(match for draft in drafts for match in draft.near_matches)
    best_first = tuple(sorted(matches, key=lambda match: -match.percent))
    missing_terms = tuple(dict.fromkeys(term for draft in drafts for term in draft.missing_terms))
    return TaggedDraft(Draft(plain_text(placed.tokens), frozenset(notes), best_first, missing_terms), placed.tokens)


def draft_tagged(
    segments: Sequence[Inline], drafter: Drafter, before: Sequence[str] = (), after: Sequence[str] = ()
) -> list[TaggedDraft]:
    """Returns a draft for each segment. The lines `before` and `after` are only context."""
    memory = drafter.memory
    sources = [show(tokens, lambda text: bool(memory and memory.translation(text))) for tokens in segments]
    parts = [part for source in sources for part in source.part_texts]
    drafts = list(map(_with_spaces_if_copied, parts, drafter.lines(parts, before, after)))
    projections = iter(_projections(sources, [draft.text for draft in drafts], drafter.model))
    remaining = iter(drafts)
    return [
        _assemble(source, list(islice(remaining, len(source.parts))), list(islice(projections, len(source.parts))))
        for source in sources
    ]
