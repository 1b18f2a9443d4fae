"""A translator's attention beside the source's tree, and its learned degrees of dependence."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from hypotaxis.results.html.rendering import render


class Attended(NamedTuple):
    source: list[str]
    heads: list[int]
    relations: list[str]
    target: list[str]
    weights: list[list[float]]  # a row for each piece of the source


def attention_page(examples: Sequence[Attended], degrees: Mapping[str, float]) -> str:
    """A degree that is still exactly 1 belongs to a relation that training never met."""
    learned = sorted(((name, value) for name, value in degrees.items() if value != 1), key=lambda own: own[1])
    return render("attention.html", title="Attention", examples=examples, degrees=learned)
