"""Puts a source's inline codes into its draft: each exactly once, by its words, and nested as in the source."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

import regex

from hypotaxis.io.inline import Code, Role, Run, Token, closing_indices, merge_runs
from hypotaxis.tasks.translation.chunking import stripped_span
from hypotaxis.tasks.translation.correspondence import Correspondence
from hypotaxis.tasks.translation.projection import Span
from hypotaxis.tasks.translation.shown_source import ShownSource
from hypotaxis.tasks.translation.style_placement import place_styles

_TAKES_SPACE_AFTER = regex.compile(r"[\p{Latin}\d,;:]")
_TAKES_SPACE_BEFORE = regex.compile(r"[\p{Latin}\d]")
_CLOSING_MARKS = regex.compile(r"[,.;:!?，。、；：！？”’)）]*")


class PlacedDraft(NamedTuple):
    tokens: list[Token]
    is_doubtful: bool  # some formatting found no words, or the translator dropped what a code showed


class _Insertion(NamedTuple):
    """A code that takes the place of a span of the draft, which may be empty."""

    start: int
    end: int
    code: Code


@dataclass(eq=False)
class _Node:
    """A code that stands alone, or a pair with all that it encloses."""

    source: Span
    code: Code | None = None  # the root has none
    closing: Code | None = None
    children: list["_Node"] = field(default_factory=list)
    keeps_order: bool = False
    start: int = 0  # in the draft
    end: int = 0


def _shown_codes(source: ShownSource, draft: str) -> dict[Span, _Insertion]:
    """Finds in the draft what codes showed, by their spans in the source. Equal texts are paired in their order."""
    codes = {
        (start, end): token
        for token, (start, end) in zip(source.tokens, source.spans, strict=True)
        if isinstance(token, Code) and token.role is not Role.WRAP and start < end
    }
    if not codes:
        return {}
    texts = sorted({source.text[start:end] for start, end in codes}, key=len, reverse=True)
    pattern = regex.compile("|".join(map(regex.escape, texts)))
    draft_spans = defaultdict(list)
    for match in reversed(list(pattern.finditer(draft))):
        draft_spans[match[0]].append(match.span())
    insertions = {}
    for match in pattern.finditer(source.text):
        if draft_spans[match[0]]:
            start, end = draft_spans[match[0]].pop()
            if match.span() in codes:
                insertions[match.span()] = _Insertion(start, end, codes[match.span()])
    return insertions


def _tree(source: ShownSource, placed: set[Code]) -> list[_Node]:
    """Returns the root and then the other nodes, each after its parent. Of two pairs that cross, the first encloses."""
    closings = closing_indices(source.tokens)
    closing_set = set(closings.values())
    nodes = [_Node((0, len(source.text)))]
    open_nodes = [(len(source.tokens), nodes[0])]  # each with the index of its closing code
    for index, token in enumerate(source.tokens):
        if isinstance(token, Run) or index in closing_set or token in placed:
            continue
        while open_nodes[-1][0] < index:
            open_nodes.pop()
        node = _Node(source.spans[index], token, keeps_order=token.keeps_order)
        open_nodes[-1][1].children.append(node)
        nodes.append(node)
        if index in closings:
            closing = source.tokens[closings[index]]
            assert isinstance(closing, Code)
            node.closing = closing
            node.source = node.source[0], source.spans[closings[index]][1]
            open_nodes.append((closings[index], node))
    for node in reversed(nodes):
        node.keeps_order |= any(child.keeps_order for child in node.children)
    return nodes


class _Placer:
    def __init__(self, source: ShownSource, draft: Correspondence) -> None:
        self._source = source
        self._draft = draft
        self._shown = _shown_codes(source, draft.text)
        self._shown_around = {
            offset: insertion
            for insertion in self._shown.values()
            for offset in range(insertion.start + 1, insertion.end)
        }
        self._offsets_after = {end: insertion.end for (_, end), insertion in self._shown.items()}
        self._nodes = _tree(source, {insertion.code for insertion in self._shown.values()})
        self._nodes[0].end = len(draft.text)
        for node in self._nodes:
            self._arrange(node)

    @property
    def is_doubtful(self) -> bool:
        return any(
            node.start == node.end and self._source.text[slice(*node.source)].strip() for node in self._nodes[1:]
        )

    def _point(self, node: _Node) -> int:
        """What touches the word before it stays with that word. A line does not start with a comma."""
        assert node.code
        offset = node.source[0]
        if offset in self._offsets_after:
            return self._offsets_after[offset]
        touches = offset > 0 and not self._source.text[offset - 1].isspace()
        trailing = touches and node.code.role is not Role.OPEN and node.code not in self._source.words
        point = self._draft.point(offset, trailing)
        marks = _CLOSING_MARKS.match(self._draft.text, point)
        return marks.end() if marks and node.code.role is Role.WRAP else point

    def _wanted_span(self, node: _Node, parent: _Node) -> Span:
        start, end = node.source
        if node.closing and start < end:
            if node.source == parent.source:
                return parent.start, parent.end
            if insertion := self._shown.get(node.source):
                return insertion.start, insertion.end
            if stretch := self._draft.stretch(start, end):
                return stretch
        if start == parent.source[0]:
            return parent.start, parent.start
        point = parent.end if end == parent.source[1] else self._point(node)
        return point, point

    def _clip(self, offset: int, parent: _Node, is_end: bool) -> int:
        """Moves an offset into its parent, and out of the text that a code takes the place of."""
        if insertion := self._shown_around.get(offset):
            offset = insertion.end if is_end else insertion.start
        return min(max(offset, parent.start), parent.end)

    def _arrange(self, parent: _Node) -> None:
        """Places the children side by side within their parent. Of two that overlap, the first gives way."""
        for node in parent.children:
            start, end = self._wanted_span(node, parent)
            node.start = self._clip(start, parent, is_end=start == end)
            node.end = self._clip(end, parent, is_end=True)
        if not any(node.keeps_order for node in parent.children):
            parent.children.sort(key=lambda node: (node.start, node.end))

        next_start = parent.end
        for node in reversed(parent.children):
            if node.start < next_start < node.end:
                node.end = node.start + len(self._draft.text[node.start : next_start].rstrip(" "))
            if node.start < node.end:
                next_start = node.start
        position = parent.start
        for node in parent.children:
            if node.start < position < node.end:
                node.start = min(stripped_span(self._draft.text[position : node.end], position)[0], node.end)
                node.start = self._clip(node.start, parent, is_end=True)
            node.start = max(node.start, position)
            position = node.end = max(node.end, node.start)

    def _tree_insertions(self) -> Iterator[_Insertion]:
        stack: list[_Node | _Insertion] = list(reversed(self._nodes[0].children))
        while stack:
            node = stack.pop()
            if isinstance(node, _Insertion):
                yield node
                continue
            assert node.code
            yield _Insertion(node.start, node.start, node.code)
            if node.closing:
                stack.append(_Insertion(node.end, node.end, node.closing))
            stack += reversed(node.children)

    def insertions(self) -> list[_Insertion]:
        """Returns those of all codes, in the draft's order."""
        insertions = [*self._tree_insertions(), *self._shown.values()]
        return sorted(insertions, key=lambda insertion: (insertion.start, insertion.end))


def _runs(text: str, styles: Sequence[Hashable], start: int, end: int) -> Iterator[Run]:
    for style, group in groupby(range(start, end), styles.__getitem__):
        offsets = list(group)
        yield Run(text[offsets[0] : offsets[-1] + 1], style)


def _spaced(code: Code, text: str, styles: Sequence[Hashable], offset: int) -> list[Token]:
    """Sets a variable off from English words around it."""
    before = [Run(" ", styles[offset - 1])] if offset and _TAKES_SPACE_AFTER.match(text, offset - 1) else []
    after = [Run(" ", styles[offset])] if _TAKES_SPACE_BEFORE.match(text, offset) else []
    return [*before, code, *after]


def place_codes(source: ShownSource, draft: Correspondence) -> PlacedDraft:
    """Returns the draft with its source's styles and codes. Only a wrap that would make an empty line is left out."""
    text = draft.text
    if text == source.text:
        return PlacedDraft(list(source.tokens), is_doubtful=False)
    styles, has_all_styles = place_styles(source, draft)
    placer = _Placer(source, draft)
    tokens: list[Token] = []
    position = 0
    line_start = 0
    for start, end, code in placer.insertions():
        if code.role is not Role.WRAP:
            tokens += _runs(text, styles, position, start)
            tokens += _spaced(code, text, styles, start) if start == end and code in source.words else [code]
            position = max(position, end)
        elif text[line_start:start].strip() and text[start : start + 2].strip() and text[start - 1] != "\n":
            tokens += [*_runs(text, styles, position, start - (text[start - 1] == " ")), code]
            position = line_start = start + (text[start] == " ")
    tokens += _runs(text, styles, position, len(text))
    return PlacedDraft(merge_runs(tokens), placer.is_doubtful or not has_all_styles)
