"""Gives each character of a draft the style of the words that it renders."""

from collections import Counter
from collections.abc import Hashable, Iterator
from itertools import groupby
from typing import NamedTuple

from hypotaxis.io.inline import Run, closing_indices
from hypotaxis.tasks.translation.correspondence import Correspondence
from hypotaxis.tasks.translation.shown_source import ShownSource


class _Stretch(NamedTuple):
    start: int
    end: int
    style: Hashable


def _stretches(source: ShownSource) -> Iterator[_Stretch]:
    """Yields the source's longest stretches of one style. Codes end none."""
    runs = [
        _Stretch(*span, token.style)
        for token, span in zip(source.tokens, source.spans, strict=True)
        if isinstance(token, Run)
    ]
    for style, group in groupby(runs, lambda run: run.style):
        alike = list(group)
        yield _Stretch(alike[0].start, alike[-1].end, style)


def _base_style(source: ShownSource) -> Hashable:
    """The style of most of the text, leaving aside that of links and the like if there is other text."""
    closings = closing_indices(source.tokens)
    enclosed_until = -1
    all_sizes: Counter[Hashable] = Counter()
    open_sizes: Counter[Hashable] = Counter()
    for index, token in enumerate(source.tokens):
        enclosed_until = max(enclosed_until, closings.get(index, -1))
        if isinstance(token, Run):
            all_sizes[token.style] += len(token.text)
            if index > enclosed_until:
                open_sizes[token.style] += sum(map(str.isalnum, token.text))
    sizes = +open_sizes or all_sizes
    return sizes.most_common(1)[0][0] if sizes else None


def _has_letters(text: str) -> bool:
    return any(map(str.isalnum, text))


def place_styles(source: ShownSource, draft: Correspondence) -> tuple[list[Hashable], bool]:
    """Returns a style for each character, and whether every style of the source's words has found some.

    Of two stretches that claim a word, the shorter wins, since it is the emphasis.
    """
    base = _base_style(source)
    styles = [base] * len(draft.text)
    stretches = sorted(_stretches(source), key=lambda stretch: stretch.start - stretch.end)
    styles_of_words = set()
    for start, end, style in stretches:
        has_words = _has_letters(source.text[start:end])
        if has_words:
            styles_of_words.add(style)
        for low, high in draft.pieces(start, end):
            if has_words or not _has_letters(draft.text[low:high]):
                styles[low:high] = [style] * (high - low)
    return styles, styles_of_words - {base} <= set(styles)
