"""The HTML page of grades."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import cast

from hypotaxis.core.language import LANGUAGE_NAMES, Language
from hypotaxis.results.html.rendering import render
from hypotaxis.tasks.grading.grader import Grader
from hypotaxis.tasks.grading.grades import Grade, name_of

MAX_LISTED = 500  # texts in each language


def grades_page(grades: Sequence[Grade], graders: Mapping[Language, Grader]) -> str:
    sections = []
    for language, grader in graders.items():
        in_language = [grade for grade in grades if grade["language"] == language]
        if in_language:
            sections.append(_section(in_language, grader))
    ungraded = [name_of(grade) for grade in grades if grade["score"] is None]
    return render("grades.html", ("exporting.js",), title="Grades", sections=sections, ungraded=ungraded)


def _score_and_range(grade: Grade) -> tuple[float, float, float]:
    """A text in a grader's language has all three."""
    return cast(tuple[float, float, float], (grade["score"], grade["low"], grade["high"]))


def _section(grades: Sequence[Grade], grader: Grader) -> dict[str, object]:
    """Returns the template's variables for one language, with the hardest text first."""
    scale = grader.scale
    if scale.levels:
        ticks = scale.places
        tick_labels = scale.levels
    else:
        _, lows, highs = zip(*map(_score_and_range, grades), strict=True)
        ticks = [min(lows), max(highs)]
        tick_labels = [f"{tick:.1f}" for tick in ticks]

    def percent_along_axis(score: float) -> float:
        return round(100 * (score - ticks[0]) / (ticks[-1] - ticks[0] or 1), 1)

    level_counts = Counter(grade["level"] for grade in grades)
    hardest = sorted(grades, key=lambda grade: -_score_and_range(grade)[0])[:MAX_LISTED]
    return {
        "language": LANGUAGE_NAMES[grader.language],
        "size": len(grades),
        "ticks": list(zip(tick_labels, map(percent_along_axis, ticks), strict=True)),
        "counts": [f"{level_counts[level]:,} at {level}" for level in scale.levels if level_counts[level]],
        "rows": [
            {**grade, "name": name_of(grade), "at": list(map(percent_along_axis, _score_and_range(grade)))}
            for grade in hardest
        ],
    }
