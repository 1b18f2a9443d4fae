"""Writes the study of a levelled corpus, as a page and as a workbook."""

import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import cast

from hypotaxis.core.language import Language
from hypotaxis.io.format import RowDict, SheetRow
from hypotaxis.io.formats.xlsx import XLSX
from hypotaxis.io.labelled_texts import Item
from hypotaxis.results.findings import format_p
from hypotaxis.results.html.curves import chart
from hypotaxis.results.html.rendering import render
from hypotaxis.tasks.grading.profile import Profiles, families_of, index_keys
from hypotaxis.tasks.texts import origin_of
from hypotaxis.training.grader.comparison import MIN_TELLING_TEXTS
from hypotaxis.training.grader.components import COLLINEAR
from hypotaxis.training.grader.study import SALIENT, ComponentRow, MeanRow, Study

PAGE = "study.html"
WORKBOOK = "study.xlsx"
SIGNIFICANCE = 0.05
SCREE_LENGTH = 15  # eigenvalues in the plot


def write_study(folder: Path, study: Study, texts: Sequence[Item], profiles: Profiles, held_out: int) -> None:
    """`held_out` is the number of texts on which the models were compared."""
    (folder / PAGE).write_text(_page(study, profiles.language, len(texts), held_out), "utf-8")
    assert XLSX.write_sheets
    with (folder / WORKBOOK).open("wb") as file, XLSX.write_sheets(file) as add:
        for sheet_row in _sheet_rows(study, texts, profiles):
            add(sheet_row)


def _sheet_rows(study: Study, texts: Sequence[Item], profiles: Profiles) -> Iterator[SheetRow]:
    """Yields the study's tables, and then each text with its indices."""
    for sheet, rows in cast(Mapping[str, list[RowDict]], study).items():
        for row in rows:
            yield SheetRow(sheet, row)
    keys = index_keys(profiles.language)
    for text, indices in zip(texts, profiles.indices.tolist(), strict=True):
        cells = {key: None if math.isnan(index) else index for key, index in zip(keys, indices, strict=True)}
        yield SheetRow("Texts", {**origin_of(text), "level": text.label, **cells})


def _page(study: Study, language: Language, texts: int, held_out: int) -> str:
    leading = study["Eigenvalues"][:SCREE_LENGTH]
    scree_lines = {
        "This corpus": [row["eigenvalue"] for row in leading],
        "Shuffled": [row["by_chance"] for row in leading],
    }
    return render(
        "study.html",
        ("exporting.js",),
        title="What sets the levels apart",
        tables=study,
        components=[_component_section(study, component) for component in study["Components"]],
        scree=chart("Component", [row["number"] for row in leading], "Eigenvalue", scree_lines),
        meanings={index.key: index.meaning for family in families_of(language) for index in family.indices},
        texts=texts,
        held=held_out,
        few=held_out < MIN_TELLING_TEXTS,
        shown_p=format_p,
        COLLINEAR=COLLINEAR,
        SALIENT=SALIENT,
    )


def _component_section(study: Study, component: ComponentRow) -> dict[str, object]:
    name = component["component"]
    loadings = [(row["index"], float(row[name])) for row in study["Loadings"] if row["component"] == name]
    pairs = [row for row in study["Pairs"] if row["component"] == name]
    reach = max(abs(row["mean"]) + row["margin"] for row in study["Means"])  # so that all plots have one scale
    return {
        **component,
        "loadings": sorted(loadings, key=lambda loading: -abs(loading[1])),
        "means": [(row, _plot_positions(row, reach)) for row in study["Means"] if row["component"] == name],
        "alike": [f"{row['a']} and {row['b']}" for row in pairs if row["p"] >= SIGNIFICANCE],
        "pairs": len(pairs),
    }


def _plot_positions(row: MeanRow, reach: float) -> list[float]:
    """Returns a mean and the ends of its interval, as percentages of an axis from -reach to reach."""
    points = row["mean"], row["mean"] - row["margin"], row["mean"] + row["margin"]
    return [round(50 + 50 * point / reach, 1) for point in points]
