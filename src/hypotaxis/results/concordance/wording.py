"""The sentences that the terminal and the page share."""

from typing import TYPE_CHECKING

from hypotaxis.core.display import format_count
from hypotaxis.results.concordance.views import SOURCE

if TYPE_CHECKING:
    from hypotaxis.results.concordance.concordance import Renderings, SearchSummary

MAX_RENDERINGS = 10  # of a side, before the rest are counted together


def headline(summary: "SearchSummary", listed: int) -> str:
    hits = format_count(summary["hits"], "instance" if summary["construction"] else "hit")
    condition = f", where {summary['where']}" if summary["where"] else ""
    sentences = [
        f"{hits} in {summary['segments']:,} of {format_count(summary['total_segments'], 'segment')}{condition}."
    ]
    if listed < summary["hits"]:
        sentences.append(f"The list has the first {listed:,}.")
    return " ".join(filter(None, [*sentences, summary["note"]]))


def nothing_linked(summary: "SearchSummary") -> str:
    return "(no outcome)" if summary["construction"] else "(no link)"


def rendering_title(table: "Renderings") -> str:
    if table["side"] == table["rendered_in"]:
        return f"Found in {table['side']}"
    if table["side"] == SOURCE:
        return f"Rendered in {table['rendered_in']} as"
    return f"Hits of {table['side']}, in {table['rendered_in']}"


def rendering_rows(summary: "SearchSummary", table: "Renderings") -> list[tuple[str, str, str]]:
    """Returns the commonest renderings with their counts and shares, and then all the others in one row."""
    counts = [(row["text"] or nothing_linked(summary), row["count"]) for row in table["renderings"]]
    if len(counts) > MAX_RENDERINGS + 1:
        others = counts[MAX_RENDERINGS:]
        counts[MAX_RENDERINGS:] = [(f"({len(others):,} others)", sum(count for _, count in others))]
    return [(text, f"{count:,}", f"{count / table['hits']:.1%}") for text, count in counts]


def main_tables(summary: "SearchSummary") -> list["Renderings"]:
    """Leaves out the tables between two translations, of which there may be dozens."""
    return [
        table
        for table in summary["sides"]
        if table["side"] == SOURCE or table["rendered_in"] in (SOURCE, table["side"])
    ]
