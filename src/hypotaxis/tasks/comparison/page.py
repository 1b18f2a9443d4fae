"""The page of a comparison. Every figure is a column of values with their intervals, over one axis."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hypotaxis.core.language import LANGUAGE_NAMES
from hypotaxis.results.comparisons import LEVEL
from hypotaxis.results.html.rendering import render
from hypotaxis.tasks.comparison.findings import findings, format_value, is_significant
from hypotaxis.tasks.comparison.measures import SECTION_TITLES
from hypotaxis.tasks.comparison.summary import GroupComparison, GroupContrast, KeyItem, significant
from hypotaxis.tasks.comparison.vocabulary import KIND_TITLES

MAX_TICKS = 4  # as many labels as fit under a narrow plot
MAX_EFFECTS = 25  # rows in a figure of effects, which then fits a page
MAX_PLOTTED_ITEMS = 15
MAX_PANELS = 24  # in a section. Beyond that, only measures that differ are drawn; the tables have all.
MAX_DRAWN_GROUPS = 30
MAX_TABLE_ROWS = 2_000


class Mark(NamedTuple):
    label: str
    text: str
    value: float
    interval: Sequence[float] = ()
    band: Sequence[float] = ()  # the ends of a grey bar behind it
    is_filled: bool = True


class Figure(NamedTuple):
    title: str
    caption: str
    marks: Sequence[Mark]
    shows_zero: bool = False

    @property
    def limits(self) -> tuple[float, float]:
        values = [value for mark in self.marks for value in (mark.value, *mark.interval, *mark.band)]
        if self.shows_zero:
            values.append(0)
        low, high = min(values), max(values)
        return (low, high) if round(high - low, 9) else (low - 1, high + 1)

    @property
    def ticks(self) -> list[tuple[float, str]]:
        """Round values within the limits, with their labels."""
        low, high = self.limits
        magnitude = 10.0 ** math.floor(math.log10((high - low) / MAX_TICKS))
        step = next(magnitude * factor for factor in (1, 2, 5, 10) if (high - low) / magnitude / factor <= MAX_TICKS)
        digits = max(0, -math.floor(math.log10(step)))
        multiples = range(math.ceil(low / step), math.floor(high / step) + 1)
        return [(multiple * step, format_value(multiple * step, digits)) for multiple in multiples]


def _effect_figures(comparison: GroupComparison) -> Iterator[Figure]:
    """A figure for each pair, with its significant effects first and then its largest."""
    by_pair: dict[tuple[str, str], list[GroupContrast]] = {}
    for contrast in comparison["comparisons"]:
        if contrast["effect"] is not None:
            by_pair.setdefault((contrast["a"], contrast["b"]), []).append(contrast)
    for (a, b), contrasts in list(by_pair.items())[:MAX_DRAWN_GROUPS]:
        contrasts.sort(key=lambda contrast: (contrast["adjusted_p"] >= LEVEL, -abs(contrast["effect"] or 0)))
        marks = [
            Mark(
                label=comparison["measures"][contrast["measure"]]["title"],
                text=format_value(contrast["effect"], 2, signed=True),
                value=contrast["effect"] or 0,
                interval=contrast["effect_interval"] or (),
                is_filled=contrast["adjusted_p"] < LEVEL,
            )
            for contrast in contrasts[:MAX_EFFECTS]
        ]
        caption = "Cohen's d with its 95% interval. Filled: significant after Holm's correction."
        if len(contrasts) > MAX_EFFECTS:
            caption += f" The {MAX_EFFECTS} strongest of {len(contrasts)} measures."
        yield Figure(f"{a} less {b}", caption, sorted(marks, key=lambda mark: -mark.value), shows_zero=True)


def _measure_figure(comparison: GroupComparison, key: str) -> Figure:
    measure = comparison["measures"][key]
    marks = [
        Mark(
            label=group["name"],
            text=format_value(value, measure["digits"]),
            value=value,
            interval=group["intervals"][key] or (),
            band=group["quartiles"][key] or (),
        )
        for group in comparison["groups"][:MAX_DRAWN_GROUPS]
        if (value := group["measures"].get(key)) is not None
    ]
    return Figure(measure["title"], measure["meaning"], marks)


def _sections(comparison: GroupComparison) -> Iterator[tuple[str, list[Figure], list[str]]]:
    """Yields each section's title, its figures, and the keys of all its measures."""
    differing = dict.fromkeys(contrast["measure"] for contrast in significant(comparison))
    for section, title in SECTION_TITLES.items():
        keys = [key for key, measure in comparison["measures"].items() if measure["section"] == section]
        drawn = keys if len(keys) <= MAX_PANELS else [key for key in differing if key in keys][:MAX_PANELS]
        figures = [_measure_figure(comparison, key) for key in drawn]
        if keys:
            yield title, [figure for figure in figures if figure.marks], keys


def _key_item_figure(title: str, items: Sequence[KeyItem]) -> Figure:
    marks = [
        Mark(
            label=item["item"],
            text=format_value(item["log_ratio"], 1),
            value=item["log_ratio"],
            band=(0, item["log_ratio"]),
            is_filled=is_significant(item),
        )
        for item in items[:MAX_PLOTTED_ITEMS]
    ]
    caption = "Log ratio, in order of log-likelihood. Filled: significant over documents."
    return Figure(title, caption, marks, shows_zero=True)


def _key_sections(comparison: GroupComparison) -> Iterator[tuple[str, list[Figure], list[KeyItem]]]:
    for kind, title in KIND_TITLES.items():
        items = [item for item in comparison["key_items"] if item["kind"] == kind]
        names = list(dict.fromkeys(item["group"] for item in items))[:MAX_DRAWN_GROUPS]
        figures = [
            _key_item_figure(f"{title} of {name}", [item for item in items if item["group"] == name]) for name in names
        ]
        if items:
            yield title, figures, items


def comparison_page(comparison: GroupComparison) -> str:
    names = [group["name"] for group in comparison["groups"]]
    return render(
        "comparison.html",
        ("exporting.js",),
        title=" and ".join(names) if len(names) == 2 else f"{len(names)} groups compared",
        comparison=comparison,
        findings=findings(comparison),
        effect_figures=list(_effect_figures(comparison)),
        sections=list(_sections(comparison)),
        key_sections=list(_key_sections(comparison)),
        tests=sorted(comparison["comparisons"], key=lambda contrast: contrast["p"]),
        languages=LANGUAGE_NAMES,
        number=format_value,
        max_rows=MAX_TABLE_ROWS,
        max_groups=MAX_DRAWN_GROUPS,
    )
