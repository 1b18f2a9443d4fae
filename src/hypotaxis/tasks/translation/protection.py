"""Brings placeholders, tags, addresses, paths and special numbers through any translator unchanged."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import regex

from hypotaxis.core.protected_text import count_protected, find_protected
from hypotaxis.io.inline import Code
from hypotaxis.io.splicing import Edit, splice
from hypotaxis.pipeline.loading import Model
from hypotaxis.tasks.translation.draft import Draft
from hypotaxis.tasks.translation.markup import pair_tags, restore_tags, strip_tags
from hypotaxis.tasks.translation.projection import project
from hypotaxis.tasks.translation.shown_source import ShownSource
from hypotaxis.tasks.translation.stand_ins import StandIns

DraftAll = Callable[[Sequence[str]], Mapping[str, Draft]]

_FILLED_IN_ORDER = regex.compile(r"\{(?:[!:].*)?\}|%[^$(%]*[A-Za-z@]")  # {} and %s, but not {0} or %1$s
_WORD_CHARACTER = regex.compile(r"[A-Za-z\d]")
_TAKES_SPACE_AFTER = regex.compile(r"[A-Za-z\d),;:.]")


def _filled_in_order(text: str) -> list[str]:
    return [stretch.text for stretch in find_protected(text) if _FILLED_IN_ORDER.fullmatch(stretch.text)]


def _count_tag_pairs(text: str) -> int:
    return len(pair_tags([stretch.text for stretch in find_protected(text) if stretch.kind == "tag"]))


def is_intact(source: str, draft: str) -> bool:
    """Tells whether a draft has each protected stretch as often as its source, no new placeholder, and sound tags."""
    required = count_protected(source)
    kept = count_protected(draft)
    new_kinds = {stretch.kind for stretch in find_protected(draft) if stretch.text not in required}
    return (
        all(kept[text] == count for text, count in required.items())
        and new_kinds.isdisjoint({"placeholder", "tag"})
        and _filled_in_order(source) == _filled_in_order(draft)
        and _count_tag_pairs(source) == _count_tag_pairs(draft)
    )


@dataclass(frozen=True)
class _Masked:
    """A source without its tags, and with a stand-in for each other protected stretch."""

    text: str
    untagged: ShownSource
    stand_ins: StandIns
    originals: list[str]  # for which the stand-ins stand

    @classmethod
    def of(cls, source: str) -> Self:
        untagged = strip_tags(source)
        prose = untagged.text
        stand_ins = StandIns.for_source(prose)
        spans: list[tuple[int, int]] = []
        for start, end, *_ in find_protected(prose):
            if spans and spans[-1][1] == start:  # stretches that touch stay together
                start, _ = spans.pop()
            spans.append((start, end))
        edits = [_set_apart(prose, *span, stand_ins.code(index), _WORD_CHARACTER) for index, span in enumerate(spans)]
        text = " ".join(splice(prose, edits).split())
        return cls(text, untagged, stand_ins, [prose[start:end] for start, end in spans])

    @property
    def has_tags(self) -> bool:
        return any(isinstance(token, Code) for token in self.untagged.tokens)

    def without_strays(self, draft: str) -> str:
        """Returns a draft without the stand-ins that it has garbled or repeated."""
        expected = set(range(len(self.originals)))
        removals = []
        for start, end, index in self.stand_ins.find(draft):
            if index not in expected:
                removals.append(Edit(len(draft[:start].rstrip()), end, ""))
            expected.discard(index)
        return splice(draft, removals).strip()

    def dropped(self, draft: str) -> list[tuple[int, int]]:
        """Returns the offset in the masked source, and the index, of each stand-in that a draft lacks."""
        kept = {index for *_, index in self.stand_ins.find(draft)}
        return [(start, index) for start, _, index in self.stand_ins.find(self.text) if index not in kept]

    def unmask(self, draft: str) -> str:
        edits = [Edit(start, end, self.originals[index]) for start, end, index in self.stand_ins.find(draft)]
        return splice(draft, [_set_apart(draft, *edit, _WORD_CHARACTER) for edit in edits])


def _set_apart(text: str, start: int, end: int, addition: str, takes_space_after: regex.Pattern[str]) -> Edit:
    """Returns an edit with a space on each side where it would run into a word in Latin letters."""
    before = " " if start and takes_space_after.match(text, start - 1) else ""
    after = " " if _WORD_CHARACTER.match(text, end) else ""
    return Edit(start, end, before + addition + after)


def _with_dropped(masks: Sequence[_Masked], drafts: Sequence[str], model: Model) -> list[str]:
    """Returns the drafts with the stand-ins that they lack, placed by the links of the words around those."""
    completed = list(drafts)
    lacking = [index for index, mask in enumerate(masks) if mask.dropped(drafts[index])]
    projections = project([masks[index].text for index in lacking], [drafts[index] for index in lacking], model)
    for index, projection in zip(lacking, projections, strict=True):
        draft = drafts[index]
        codes_by_offset = defaultdict(list)
        for offset, stand_in in masks[index].dropped(draft):
            codes_by_offset[projection.point(offset)].append(masks[index].stand_ins.code(stand_in))
        edits = [
            _set_apart(draft, offset, offset, " ".join(codes), _TAKES_SPACE_AFTER)
            for offset, codes in sorted(codes_by_offset.items())
        ]
        completed[index] = splice(draft, edits)
    return completed


def _with_tags(masks: Sequence[_Masked], drafts: Sequence[str], model: Model) -> list[str]:
    completed = list(drafts)
    tagged = [index for index, mask in enumerate(masks) if mask.has_tags]
    projections = project([masks[index].untagged.text for index in tagged], [drafts[index] for index in tagged], model)
    for index, projection in zip(tagged, projections, strict=True):
        completed[index] = restore_tags(drafts[index], masks[index].untagged, projection)
    return completed


def _draft_masked(sources: Sequence[str], draft_all: DraftAll, model: Model) -> dict[str, Draft]:
    """A source for whose masked form there is no usable translation stays as it is."""
    masks = list(map(_Masked.of, sources))
    masked_drafts = draft_all(list(dict.fromkeys(mask.text for mask in masks)))
    tidied = [mask.without_strays(masked_drafts[mask.text].text) for mask in masks]
    unmasked = list(map(_Masked.unmask, masks, _with_dropped(masks, tidied, model)))

    drafts = {}
    for source, mask, before, text in zip(sources, masks, tidied, _with_tags(masks, unmasked, model), strict=True):
        draft = masked_drafts[mask.text]
        notes = set(draft.notes)
        if draft.text == mask.text:
            text = source
        elif mask.dropped(before) or _filled_in_order(source) != _filled_in_order(text):
            notes.add("placed")
        drafts[source] = draft._replace(text=text, notes=frozenset(notes))
    return drafts


def draft_protected(sources: Sequence[str], draft_all: DraftAll, model: Model) -> dict[str, Draft]:
    """Returns a draft for each source, with all its protected text.

    The translator first sees a source as it is, which tells it most. If it spoils any protected text or fails, it gets
    the source again with stand-ins and without tags.
    """
    drafts = dict(draft_all(sources))
    protected = {source: stretches for source in sources if (stretches := find_protected(source))}
    spoilt = [
        source for source in protected if "failed" in drafts[source].notes or not is_intact(source, drafts[source].text)
    ]
    if spoilt:
        drafts |= _draft_masked(spoilt, draft_all, model)
    for source, stretches in protected.items():
        if any(stretch.kind == "message" for stretch in stretches):
            drafts[source] = drafts[source]._replace(notes=drafts[source].notes | {"cases"})
    return drafts
