"""Takes the tags that stand in a text out of it, and puts them around the same words in its draft."""

from collections.abc import Sequence
from typing import NamedTuple

import regex

from hypotaxis.core.protected_text import Protected, find_protected
from hypotaxis.tasks.translation.projection import Projection
from hypotaxis.tasks.translation.splicing import Edit, apply_verbatim

_TAG_NAME = regex.compile(r"[<\[](?<closing>/)?(?<name>[\w:.-]+)")
_BARE_NAME = regex.compile(r"<(?<name>[A-Za-z][\w.-]*)>")
_LEADING_TAG = regex.compile(r"[<\[{](?!/)")  # which belongs to the word after it
_HTML_NAMES = frozenset("a b i u s p q br hr em strong span div code kbd sub sup small font li ul ol td tr th".split())


class Tag(NamedTuple):
    offset: int  # in the text without tags
    text: str


def pair_tags(tags: Sequence[str]) -> dict[int, int]:
    """Maps the index of each opening tag to that of the tag which closes it, where the two nest as they should."""
    pairs = {}
    unclosed: list[tuple[str, int]] = []
    for index, tag in enumerate(tags):
        match = _TAG_NAME.match(tag)
        if not match or tag.endswith("/>"):
            continue
        names = [name for name, _ in unclosed]
        if not match["closing"]:
            unclosed.append((match["name"], index))
        elif match["name"] in names:
            depth = len(names) - 1 - names[::-1].index(match["name"])
            pairs[unclosed[depth][1]] = index
            del unclosed[depth:]
    return pairs


def _is_markup(stretch: Protected, text: str) -> bool:
    """A name in angle brackets that is never closed, as in `Open <file>`, stands for a word."""
    bare = _BARE_NAME.fullmatch(stretch.text)
    if bare:
        return bare["name"].lower() in _HTML_NAMES or f"</{bare['name']}>" in text
    return stretch.kind in ("tag", "footnote")


def strip_tags(text: str) -> tuple[str, list[Tag]]:
    """Returns a text without its tags and footnote numbers, and those."""
    prose = ""
    tags = []
    copied_up_to = 0
    stretches = [stretch for stretch in find_protected(text) if _is_markup(stretch, text)]
    for stretch in stretches:
        prose += text[copied_up_to : stretch.start]
        tags.append(Tag(len(prose), stretch.text))
        copied_up_to = stretch.end
        parts_words = regex.fullmatch(r"\p{Latin}{2}", prose[-1:] + text[stretch.end : stretch.end + 1])
        if parts_words and stretch.text.lower().startswith(("<br", "<hr")):
            prose += " "
    return prose + text[copied_up_to:], tags


def restore_tags(draft: str, tags: Sequence[Tag], projection: Projection) -> str:
    """Returns the draft with the tags. Where their words have crossed, they keep their order and so their nesting."""
    texts = [tag.text for tag in tags]
    pairs = pair_tags(texts)
    offsets = [projection.point(tag.offset, trailing=not _LEADING_TAG.match(tag.text)) for tag in tags]
    for opening, closing in pairs.items():
        offsets[opening], offsets[closing] = projection.stretch(tags[opening].offset, tags[closing].offset)

    closes_words = {closing for opening, closing in pairs.items() if offsets[opening] < offsets[closing]}
    order = sorted(range(len(tags)), key=lambda index: (offsets[index], index not in closes_words))
    new_pairs = pair_tags([texts[index] for index in order])
    if {order[opening]: order[closing] for opening, closing in new_pairs.items()} == pairs:
        texts = [texts[index] for index in order]
    return apply_verbatim(
        draft, [Edit(offset, offset, text) for offset, text in zip(sorted(offsets), texts, strict=True)]
    )
