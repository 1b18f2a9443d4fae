"""A page with a line chart and its table."""

from collections.abc import Mapping, Sequence

import numpy as np

from hypotaxis.results.html.rendering import render

_STEPS = 0.1, 0.2, 0.5, 1, 2, 5, 10, 20


def chart(across: str, places: Sequence[object], up: str, lines: Mapping[str, Sequence[float]]) -> dict[str, object]:
    """The places stand at even distances. Lines differ in their dashes too, and are named at their ends."""
    values = [value for own in lines.values() for value in own]
    step = next((step for step in _STEPS if max(values) - min(values) <= 6 * step), 50)
    ticks = np.arange(np.floor(min(values) / step), np.floor(max(values) / step) + 2) * step

    def height(value: float) -> float:
        return round(float(320 - 290 * (value - ticks[0]) / (ticks[-1] - ticks[0])), 1)

    xs = np.linspace(70, 620, len(places)).round(1).tolist()
    ends = sorted(lines, key=lambda name: -lines[name][-1])
    labels = np.maximum.accumulate(
        [height(lines[name][-1]) - 16 * at for at, name in enumerate(ends)]
    ) + 16 * np.arange(len(ends))
    drawn = [
        {
            "name": name,
            "points": list(zip(xs, map(height, own), strict=True)),
            "values": own,
            "label": labels[ends.index(name)],
        }
        for name, own in lines.items()
    ]
    marks = [(f"{tick:.3g}", height(tick)) for tick in ticks]
    return {"across": across, "up": up, "places": list(zip(places, xs, strict=True)), "ticks": marks, "lines": drawn}


def line_page(
    title: str, note: str, across: str, places: Sequence[object], up: str, lines: Mapping[str, Sequence[float]]
) -> str:
    return render("curves.html", title=title, note=note, chart=chart(across, places, up, lines))


def curve_page(curve: Sequence[Mapping[str, float]], tested: int) -> str:
    lines = {
        name: [100 * row[key] for row in curve]
        for key, name in (("concepts", "With concepts"), ("forms", "Word forms alone"))
    }
    note = (
        f"Accuracy on {tested:,} held-out texts. Up to 80 training texts, each point is the mean of five random draws."
    )
    return line_page(
        "Learning curve", note, "Training texts", [f"{row['texts']:,}" for row in curve], "Accuracy, %", lines
    )
