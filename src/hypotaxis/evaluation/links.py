"""Scores word links against gold ones, by the alignment error rate of Och and Ney (2003)."""

from collections.abc import Iterable, Sequence
from typing import TypedDict

from hypotaxis.core.errors import InputError
from hypotaxis.core.length_bands import LENGTH_BANDS, length_band
from hypotaxis.evaluation.ratios import percent
from hypotaxis.io.lines import Text, open_lines
from hypotaxis.io.pharaoh import Link, LinkedPair, read_links

ScoredPair = tuple[LinkedPair, set[Link]]  # a gold pair, and the links predicted for it


class LinkScores(TypedDict):
    """The number of sentence pairs, and three percentages."""

    pairs: int
    error_rate: float | None
    precision: float | None  # against the possible links, which include the sure ones
    recall: float | None  # of the sure links


class _Signed(TypedDict):
    signature: str | None  # of the model; None for a system's links


class AlignEvaluation(_Signed, LinkScores):
    """What `evaluate_align` returns."""

    by_length: dict[str, LinkScores]  # by the length band of the source


def link_scores(pairs: Iterable[ScoredPair]) -> LinkScores:
    """Scores the links of all pairs together."""
    pairs = list(pairs)
    predicted = sum(len(links) for _, links in pairs)
    sure = sum(len(gold.sure) for gold, _ in pairs)
    predicted_possible = sum(len(links & gold.possible) for gold, links in pairs)
    predicted_sure = sum(len(links & gold.sure) for gold, links in pairs)
    return {
        "pairs": len(pairs),
        "error_rate": percent(predicted + sure - predicted_possible - predicted_sure, predicted + sure),
        "precision": percent(predicted_possible, predicted),
        "recall": percent(predicted_sure, sure),
    }


def score_links(gold: Sequence[LinkedPair], predicted: Sequence[set[Link]], signature: str | None) -> AlignEvaluation:
    """Scores the links predicted for each gold pair, in all and by length."""
    pairs = list(zip(gold, predicted, strict=True))
    pairs_by_band: dict[str, list[ScoredPair]] = {band: [] for band in LENGTH_BANDS}
    for gold_pair, links in pairs:
        pairs_by_band[length_band(len(gold_pair.source))].append((gold_pair, links))
    by_length = {band: link_scores(band_pairs) for band, band_pairs in pairs_by_band.items() if band_pairs}
    return {"signature": signature, **link_scores(pairs), "by_length": by_length}


def _same_words(cell: str, gold_words: Sequence[str]) -> bool:
    return cell.casefold().split() == [word.casefold() for word in gold_words]


def _read_line(cells: Sequence[str], gold: LinkedPair, place: str) -> set[Link]:
    """Reads a line of links alone, or of the source's words, the translation's words and the links."""
    if len(cells) < 3:
        links = cells[0]
    else:
        source, translation, links = cells[:3]
        if not (_same_words(source, gold.source) and _same_words(translation, gold.translation)):
            raise InputError(f"{place}: the words differ from the gold file's. Link those, with --pretokenized.")
    return read_links(gold.source, gold.translation, links, place).possible


def read_system_links(system: Text, gold: Sequence[LinkedPair], encoding: str | None) -> list[set[Link]]:
    """Reads another tool's links, a line for each gold pair. Blank lines may follow."""
    lines = open_lines(system, "system's links", encoding)
    rows = [line.split("\t") for line in lines]
    if len(rows) < len(gold) or any("".join(cells).strip() for cells in rows[len(gold) :]):
        raise InputError(f"{lines.name} has {len(rows):,} lines for {len(gold):,} gold pairs. Give a line a pair.")
    return [
        _read_line(cells, gold_pair, f"{lines.name}, line {number}")
        for number, (cells, gold_pair) in enumerate(zip(rows, gold, strict=False), 1)
    ]
