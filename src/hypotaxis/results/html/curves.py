"""Line charts, which the library leather draws as SVG, and a page with one chart and its table."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import NamedTuple
from xml.etree import ElementTree

import leather  # type: ignore[import-untyped]
from markupsafe import Markup

from hypotaxis.results.html.rendering import render

WIDTH = 800
HEIGHT = 440
MIN_Y_RANGE = 0.2  # a flat line, too, needs a scale around it


class LineStyle(NamedTuple):
    """Lines differ in their dashes as well as in colour, and the legend says so."""

    colour: str
    dashes: str
    legend_suffix: str


_STYLES = LineStyle("#0065a0", "none", ""), LineStyle("#b04e00", "6 4", " (dashed)")  # the colours of page.css


class _Markers(leather.Dots):
    """The dots on a line, which need no entry in the legend besides the line's."""

    def legend_to_svg(self, series: object, palette: object) -> list[object]:
        return []


def chart(x_title: str, x_labels: Sequence[object], y_title: str, lines: Mapping[str, Sequence[float]]) -> Markup:
    """Returns an SVG element. Each line has a value for each of the labels, which stand at even distances."""
    figure = leather.Chart()
    for (name, values), style in zip(lines.items(), cycle(_STYLES)):
        points = list(enumerate(map(float, values)))
        legend = name + style.legend_suffix
        figure.add_line(points, name=legend, stroke_color=style.colour, stroke_dasharray=style.dashes)
        figure.add_series(leather.Series(points), _Markers(style.colour))

    all_values = [float(value) for values in lines.values() for value in values]
    figure.add_y_scale(min(all_values), max(*all_values, min(all_values) + MIN_Y_RANGE))
    figure.add_y_axis(tick_formatter=lambda tick, *_: f"{float(tick):g}", name=y_title)
    figure.add_x_axis(list(range(len(x_labels))), lambda tick, *_: str(x_labels[tick]), x_title)

    svg = ElementTree.Element("svg", {"class": "chart", "role": "img", "viewBox": f"0 0 {WIDTH} {HEIGHT}"})
    svg.append(figure.to_svg_group(WIDTH, HEIGHT))
    return Markup(ElementTree.tostring(svg, encoding="unicode"))  # which escapes all text


def line_page(
    title: str, note: str, x_title: str, x_labels: Sequence[object], y_title: str, lines: Mapping[str, Sequence[float]]
) -> str:
    """Returns a page with a line chart and the table of its values."""
    svg = chart(x_title, x_labels, y_title, lines)
    return render(
        "curves.html",
        ("exporting.js",),
        title=title,
        note=note,
        chart=svg,
        x_title=x_title,
        x_labels=x_labels,
        lines=lines,
    )


def curve_page(curve: Sequence[Mapping[str, float]], tested: int) -> str:
    """Returns the page of a classifier's learning curve, which was measured on `tested` texts."""
    lines = {
        "With concepts": [100 * point["concepts"] for point in curve],
        "Word forms alone": [100 * point["forms"] for point in curve],
    }
    note = (
        f"Accuracy on {tested:,} held-out texts. Up to 80 training texts, each point is the mean of five random draws."
    )
    sizes = [f"{point['texts']:,}" for point in curve]
    return line_page("Learning curve", note, "Training texts", sizes, "Accuracy, %", lines)
