"""A concordance as a page."""

from collections.abc import Iterator, Sequence

from hypotaxis.results.concordance import wording
from hypotaxis.results.concordance.concordance import SearchSummary
from hypotaxis.results.concordance.hits import CONTEXT_CHARACTERS, Counterpart, Hit
from hypotaxis.results.html.rendering import render

MAX_PAGE_LINES = 10_000  # of hits and their counterparts; a browser takes seconds to lay out more


def _marked(counterpart: Counterpart) -> Iterator[tuple[str, bool]]:
    """Yields the text around the linked words in pieces, and whether each is linked."""
    text = counterpart.text
    position = max(counterpart.spans[0][0] - CONTEXT_CHARACTERS, 0) if counterpart.spans else 0
    if position:
        yield "…", False
    for start, end in counterpart.spans:
        yield text[position:start], False
        yield text[start:end], True
        position = end
    limit = position + 2 * CONTEXT_CHARACTERS
    yield text[position:limit] + ("…" if len(text) > limit else ""), False


def render_page(summary: SearchSummary, hits: Sequence[Hit]) -> str:
    listed = hits[: MAX_PAGE_LINES // (1 + len(hits[0].counterparts))] if hits else []
    return render(
        "concordance.html",
        ("exporting.js",),
        title=f"Concordance of {summary['pattern'] or summary['construction']}",
        summary=summary,
        hits=listed,
        wording=wording,
        marked=_marked,
    )
