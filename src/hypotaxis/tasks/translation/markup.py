"""Takes the tags that stand in a text out of it, and puts them around the same words in its draft."""

from collections.abc import Sequence

import regex

from hypotaxis.core.protected_text import Protected, find_protected
from hypotaxis.io.inline import Code, Role, Run, TaggedText, Token
from hypotaxis.tasks.translation.code_placement import place_codes
from hypotaxis.tasks.translation.correspondence import Correspondence
from hypotaxis.tasks.translation.projection import Projection
from hypotaxis.tasks.translation.shown_source import ShownSource, show_text

_TAG_NAME = regex.compile(r"[<\[](?<closing>/)?(?<name>[\w:.-]+)")
_BARE_NAME = regex.compile(r"<(?<name>[A-Za-z][\w.-]*)>")
_LEADING_TAG = regex.compile(r"[<\[{](?!/)")  # which belongs to the word after it
_HTML_NAMES = frozenset("a b i u s p q br hr em strong span div code kbd sub sup small font li ul ol td tr th".split())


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


def _codes(tags: Sequence[str]) -> list[Code]:
    """A closing tag without a partner keeps its place among the others, so that it does not come to close one."""
    openings = {closing: opening for opening, closing in pair_tags(tags).items()}
    codes = []
    for index, tag in enumerate(tags):
        if index in openings:
            codes.append(Code(Role.CLOSE, tag, pair=openings[index]))
        elif _LEADING_TAG.match(tag):
            codes.append(Code(Role.OPEN, tag, pair=index))
        else:
            codes.append(Code(Role.ANCHOR, tag, keeps_order=bool(_TAG_NAME.match(tag))))
    return codes


def strip_tags(text: str) -> ShownSource:
    """Returns a text whose tags and footnote numbers have become codes, which show nothing."""
    stretches = [stretch for stretch in find_protected(text) if _is_markup(stretch, text)]
    tokens: list[Token] = []
    last_character = ""
    copied_up_to = 0
    for stretch, code in zip(stretches, _codes([stretch.text for stretch in stretches]), strict=True):
        prose = text[copied_up_to : stretch.start]
        tokens += [Run(prose), code]
        last_character = prose[-1:] or last_character
        copied_up_to = stretch.end
        parts_words = regex.fullmatch(r"\p{Latin}{2}", last_character + text[stretch.end : stretch.end + 1])
        if parts_words and stretch.text.lower().startswith(("<br", "<hr")):
            tokens.append(Run(" "))
    return show_text([*tokens, Run(text[copied_up_to:])])


def restore_tags(draft: str, source: ShownSource, projection: Projection) -> str:
    """Returns the draft with the tags that `strip_tags` took out of its source."""
    placed = place_codes(source, Correspondence(source, [draft], [projection]))
    return str(TaggedText.of(placed.tokens))
