"""Scores word links against gold ones."""

from collections.abc import Iterable, Sequence
from typing import Any

from hypotaxis.api.align import align
from hypotaxis.core.errors import InputError
from hypotaxis.evaluation.attachment import BANDS, band, share
from hypotaxis.io.gold import read_gold_links
from hypotaxis.io.lines import Text, open_lines
from hypotaxis.io.pharaoh import Link, LinkedPair, read_links
from hypotaxis.pipeline.loading import ModelName, load_model
from hypotaxis.pipeline.stream import Progress


def link_scores(pairs: Iterable[tuple[LinkedPair, set[Link]]]) -> dict[str, float | None]:
    """Och and Ney (2003), in percent."""
    rows = [
        (1, len(found), len(gold.sure), len(found & gold.possible), len(found & gold.sure)) for gold, found in pairs
    ]
    count, found, sure, allowed, hit = map(sum, zip(*rows, strict=True))
    return {
        "pairs": count,
        "error_rate": share(found + sure - allowed - hit, found + sure),
        "precision": share(allowed, found),
        "recall": share(hit, sure),
    }


def _system_links(system: Text, gold: Sequence[LinkedPair], encoding: str | None) -> list[set[Link]]:
    lines = open_lines(system, "system's links", encoding)
    rows = [line.split("\t") for line in lines]
    if len(rows) < len(gold) or any("".join(row).strip() for row in rows[len(gold) :]):
        raise InputError(f"{lines.name} has {len(rows):,} lines for {len(gold):,} gold pairs. Give a line a pair.")
    found = []
    for number, (pair, row) in enumerate(zip(gold, rows, strict=False), 1):
        place, words = f"{lines.name}, line {number}", [cell.casefold().split() for cell in row[:2]]
        if len(row) > 2 and words != [[word.casefold() for word in side] for side in pair[:2]]:
            raise InputError(f"{place}: the words differ from the gold file's. Link those, with --pretokenized.")
        found.append(read_links(pair.source, pair.translation, row[2 if len(row) > 2 else 0], place).possible)
    return found


def evaluate_align(
    gold: Text,
    *,
    system: Text | None = None,
    model: ModelName = "fast",
    encoding: str | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> dict[str, Any]:
    """Links the gold file's words and scores the result; or scores the links in `system`."""
    pairs, signature = read_gold_links(gold, encoding), None
    if system is None:
        ours, theirs = [" ".join(pair.source) for pair in pairs], [" ".join(pair.translation) for pair in pairs]
        found = [
            set(own.links) for own in align(ours, theirs, pretokenized=True, model=model, jobs=jobs, progress=progress)
        ]
        signature = load_model(model).signature(split="pretokenized")
    else:
        found = _system_links(system, pairs, encoding)
    both = list(zip(pairs, found, strict=True))
    bands = {band(size): [row for row in both if band(len(row[0].source)) == band(size)] for size in (*BANDS, 10**9)}
    by_length = {name: link_scores(rows) for name, rows in bands.items() if rows}
    return {"signature": signature, **link_scores(both), "by_length": by_length}
