"""The pages of grades, and of the study of a levelled corpus."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from hypotaxis.core.language import LANGUAGE_NAMES, Language
from hypotaxis.results.findings import format_p
from hypotaxis.results.html.curves import chart
from hypotaxis.results.html.rendering import render
from hypotaxis.tasks.grading.comparison import FEW_HELD_OUT
from hypotaxis.tasks.grading.components import COLLINEAR, SALIENT, Table
from hypotaxis.tasks.grading.grader import Grader
from hypotaxis.tasks.grading.grades import Grade, name_of
from hypotaxis.tasks.grading.profile import families_of

MOST_TEXTS = 500


def _section(grades: Sequence[Grade], grader: Grader) -> dict[str, Any]:
    """The hardest first, each with its places on a scale from 0 to 100."""
    scale, listed = grader.scale, sorted(grades, key=lambda own: -own["score"])
    ends = scale.places or [min(own["low"] for own in grades), max(own["high"] for own in grades)]

    def place(value: float) -> float:
        return round(100 * (value - ends[0]) / (ends[-1] - ends[0] or 1), 1)

    counts = Counter(own["level"] for own in grades)
    return {
        "language": LANGUAGE_NAMES[grader.language],
        "size": len(grades),
        "ticks": list(zip(scale.levels or [f"{own:.1f}" for own in ends], map(place, ends), strict=True)),
        "counts": [f"{counts[level]:,} at {level}" for level in scale.levels if counts[level]],
        "rows": [
            own | {"name": name_of(own), "at": [place(own[key]) for key in ("score", "low", "high")]}
            for own in listed[:MOST_TEXTS]
        ],
    }


def grades_page(grades: Sequence[Grade], graders: Mapping[Language, Grader]) -> str:
    scored = {key: [own for own in grades if own["language"] == key] for key in graders}
    return render(
        "grades.html",
        title="Grades",
        sections=[_section(own, graders[key]) for key, own in scored.items() if own],
        ungraded=[name_of(own) for own in grades if own["score"] is None],
    )


def study_page(tables: Mapping[str, Table], language: Language, texts: int, held: int) -> str:
    meanings = {index.key: index.meaning for family in families_of(language) for index in family.indices}
    reach = max(abs(own["mean"]) + own["margin"] for own in tables["Means"])
    components = []
    for own in tables["Components"]:
        loadings, means, pairs = (
            [row for row in tables[sheet] if row["component"] == own["component"]]
            for sheet in ("Loadings", "Means", "Pairs")
        )
        loaded = sorted(((row["index"], row[own["component"]]) for row in loadings), key=lambda row: -abs(row[1]))
        places = [
            [round(50 + 50 * (row["mean"] + way * row["margin"]) / reach, 1) for way in (0, -1, 1)] for row in means
        ]
        alike = [f"{row['a']} and {row['b']}" for row in pairs if row["p"] >= 0.05]
        components.append(
            own
            | {"loadings": loaded, "means": list(zip(means, places, strict=True)), "alike": alike, "pairs": len(pairs)}
        )
    sizes = tables["Eigenvalues"][:15]
    lines = {
        name: [row[key] for row in sizes] for key, name in (("eigenvalue", "This corpus"), ("by_chance", "Shuffled"))
    }
    return render(
        "study.html",
        title="What sets the levels apart",
        tables=tables,
        components=components,
        scree=chart("Component", [row["number"] for row in sizes], "Eigenvalue", lines),
        meanings=meanings,
        texts=texts,
        held=held,
        few=held < FEW_HELD_OUT,
        shown_p=format_p,
        COLLINEAR=COLLINEAR,
        SALIENT=SALIENT,
    )
