"""The HTML page of texts against a target."""

from collections.abc import Sequence

from hypotaxis.core.language import LANGUAGE_NAMES, join_lines
from hypotaxis.results.html.rendering import render
from hypotaxis.tasks.grading.grades import name_of
from hypotaxis.tasks.grading.target import passages
from hypotaxis.tasks.grading.target.records import MarkedGrade, markings_of, pooled_coverage, pooled_word_list


def target_page(grades: Sequence[MarkedGrade]) -> str:
    sections = []
    for language in LANGUAGE_NAMES:
        marked = [grade for grade in grades if grade["language"] == language and grade.get("target")]
        if markings := markings_of(marked):
            section = {
                "language": language,
                "level": markings[0]["level"],
                "grades": marked,
                "coverage": pooled_coverage(markings),
                "words": pooled_word_list(markings),
            }
            sections.append(section)
    levels = " and ".join(str(section["level"]) for section in sections)
    return render(
        "target.html",
        ("exporting.js",),
        title=f"Reading at {levels}" if sections else "Nothing to mark",
        sections=sections,
        unmarked=[name_of(grade) for grade in grades if not grade.get("target")],
        layout=passages,
        name_of=name_of,
        join_lines=join_lines,
    )
