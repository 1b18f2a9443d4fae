"""Finds the placeholders, tags, addresses and paths that a translation lost, added or changed."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import regex

from hypotaxis.core.lazy_pattern import lazy_pattern
from hypotaxis.core.protected_text import CODE_KINDS, MAY_HOLD_CODE, find_protected
from hypotaxis.metrics.faults.pair import Finding, Pair, Span

_POSITION = lazy_pattern(r"(?<=^%)\d+\$|(?<=^\{)\d+(?=[}:!])")  # a translation may number its arguments to reorder them
_TAG = lazy_pattern(r"""(?<name></?[\w:.-]+)(?:.*?(?<target>\b(?:href|src|id)=(?:"[^"]*"|'[^']*')))?""")
_LAYOUT = lazy_pattern(r"\\[nrtN]|%%|&.*;|<br.*", regex.IGNORECASE)  # which a translation may do without
_PRINTF = lazy_pattern(r"%[-+#\d.]*[a-z]+$")
_ARGUMENT = lazy_pattern(r"\{[ ]?\w+")


class Item(NamedTuple):
    key: str  # equal for those that stand for each other
    text: str
    kind: str
    span: Span | None  # None for a tag that the reader took out of the text


def _key(text: str, kind: str) -> str:
    """A tag's other attributes, and the cases of a message, hold text to translate."""
    if kind == "tag" and (tag := _TAG.match(text)):
        return f"{tag['name'].lower()} {tag['target'] or ''}"
    if kind == "message" and (argument := _ARGUMENT.match(text)):
        return argument[0]
    return text.casefold().rstrip("/") if kind == "address" else text


def _items(text: str) -> list[Item]:
    return [
        Item(_key(stretch.text, stretch.kind), stretch.text, stretch.kind, (stretch.start, stretch.end))
        for stretch in find_protected(text)
        if stretch.kind in CODE_KINDS and not _LAYOUT.fullmatch(stretch.text)
    ]


def _surplus(items: Sequence[Item], others: Sequence[Item], other_text: str) -> list[Item]:
    """Returns the items that the other side lacks. Only tags and unnamed placeholders must be there as often."""
    unpaired = Counter(item.key for item in others)
    surplus = []
    for item in items:
        is_counted = item.kind == "tag" or item.key == "{}" or (item.key[0] == "%" and item.key[1] != "(")
        is_in_text = item.text.strip("`").casefold() in other_text.casefold()
        if unpaired[item.key] > 0:
            unpaired[item.key] -= is_counted
        elif is_counted or not is_in_text:
            surplus.append(item)
    return surplus


def _without_positions(items: Iterable[Item]) -> list[Item]:
    return [item._replace(key=_POSITION.sub("", item.key)) for item in items]


def _findings(source_items: list[Item], target_items: list[Item], source: str, translation: str) -> Iterator[Finding]:
    if not all(any(_POSITION.search(item.key) for item in items) for items in (source_items, target_items)):
        source_items = _without_positions(source_items)
        target_items = _without_positions(target_items)
    added = _surplus(target_items, source_items, source)
    for lost in _surplus(source_items, target_items, translation):
        substitute = next((item for item in added if item.kind == lost.kind), None)
        if substitute:
            added.remove(substitute)
            yield Finding(f"The {lost.kind} {lost.text} became {substitute.text}", lost.span, substitute.span)
        else:
            yield Finding(f"The translation lacks the {lost.kind} {lost.text}", source=lost.span)
    for item in added:
        if item.kind != "address" or "@" in item.text:  # a site may be named by its address, as 京东 is JD.com
            yield Finding(f"The source has no {item.kind} {item.text}", translation=item.span)


def _hidden_items(tags: Iterable[str]) -> list[Item]:
    return [Item(_key(tag, "tag"), tag, "tag", None) for tag in tags if tag and not _LAYOUT.fullmatch(tag)]


def _reordered(source_items: Iterable[Item], target_items: Iterable[Item]) -> Iterator[Finding]:
    """printf fills its placeholders in their order, unless they are numbered."""
    written, rendered = ([item for item in items if _PRINTF.match(item.key)] for items in (source_items, target_items))
    if sorted(item.key for item in written) == sorted(item.key for item in rendered):
        for item, other in zip(written, rendered, strict=True):
            if item.key != other.key:
                yield Finding(f"{item.text} and {other.text} changed places without numbers", item.span, other.span)
                return


def placeholder_findings(pair: Pair) -> Iterator[Finding]:
    source = pair.source.text
    translation = pair.translation.text
    source_tags, target_tags, _ = pair.surroundings
    if source_tags or target_tags or MAY_HOLD_CODE.search(source) or MAY_HOLD_CODE.search(translation):
        source_items = _items(source) + _hidden_items(source_tags)
        target_items = _items(translation) + _hidden_items(target_tags)
        yield from _findings(source_items, target_items, source, translation)
        yield from _reordered(source_items, target_items)
