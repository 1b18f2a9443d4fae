"""grade: how hard texts are to read."""

import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import cache
from pathlib import Path

from hypotaxis.core.arrays import chunks
from hypotaxis.core.atomic import Output, Outputs, open_output, output_paths
from hypotaxis.core.errors import InputError, InputWarning
from hypotaxis.core.language import LANGUAGE_NAMES, Language
from hypotaxis.core.segment import Side
from hypotaxis.core.shipped import SHIPPED
from hypotaxis.io.labelled_texts import Item, read_items
from hypotaxis.io.layout.wrapped import paragraphs, unwrapped
from hypotaxis.io.lines import Text
from hypotaxis.io.writer import writing_rows
from hypotaxis.parsing.graphs import read_config
from hypotaxis.pipeline.loading import Model, load_model
from hypotaxis.pipeline.stream import Progress, SideParser, parse_texts
from hypotaxis.pipeline.workers import IN_PROCESS, Workers
from hypotaxis.tasks.grading.grader import MANIFEST, Grader
from hypotaxis.tasks.grading.grades import UNGRADED, Grade, as_cells, gradable, graded, name_of

MODEL = "model"  # in a folder from `train grader`
GRADERS = SHIPPED / "graders"
KEYS = ["file", "line", "id", "language", *UNGRADED]


def parsed(
    items: Sequence[Item], model: Model, workers: Workers = IN_PROCESS, progress: Progress | None = None
) -> Iterator[list[Side]]:
    """Each text as one side, some texts at a time. Lines that were wrapped are joined."""

    def blocks(item: Item) -> list[str]:
        lines = "\n".join(item.lines).splitlines()
        return [unwrapped(lines[own.start : own.stop]) for own in paragraphs(lines)] or [""]

    found = parse_texts(
        map(blocks, items), len(items), SideParser(model), workers, progress, lambda side: side.sentences
    )
    texts = (Side("", [one for sentences in own for one in sentences]) for own in found)
    return chunks(texts, lambda side: len(side) + 4, 20_000)


@cache
def _shipped(language: Language) -> Grader:
    return Grader.load(GRADERS / language)


def _graders(folder: Output | None) -> tuple[Model, dict[Language, Grader]]:
    if folder is None:
        model, graders = load_model(), list(map(_shipped, LANGUAGE_NAMES))
    else:
        read_config(Path(folder), MANIFEST, "train grader")
        with (model := load_model(Path(folder) / MODEL)).reading():
            graders = [Grader.load(Path(folder))]
    if any(own.parser != model.parser_digest for own in graders):
        raise InputError(f"The grader in {folder or GRADERS} learned from another parser. Train it again.")
    return model, {own.language: own for own in graders}


def _grades(
    items: Sequence[Item], model: Model, graders: dict[Language, Grader], workers: Workers, progress: Progress | None
) -> Iterator[Grade]:
    stream, left_out = iter(items), Counter[str]()
    for given in parsed(items, model, workers, progress):
        sides = gradable(given)
        found = {key: graded(own, [side for side in sides if side.language == key]) for key, own in graders.items()}
        for whole, side, item in zip(given, sides, stream, strict=False):
            language = side.language if side.language in graders else None
            foreign = (own for own in whole.sentences if own.language != language and any(map(str.isalpha, own.text)))
            left_out.update(item.file or "the text" for _ in foreign)
            place = dict(zip(KEYS, (*item[:3], side.language), strict=False))
            yield place | (next(found[language]) if language else UNGRADED)
    if left_out:
        message = (
            f"Sentences that are left out, since their text or the grader is in another language: {left_out.total():,}"
        )
        message += f", most of all in {left_out.most_common(1)[0][0]}."
        warnings.warn(message, InputWarning, stacklevel=3)


def grade(
    *texts: Text,
    grader: Output | None = None,
    lines: bool = False,
    encoding: str | None = None,
    output: Outputs = None,
    jobs: int | None = None,
    ray: bool = False,
    progress: Progress | None = None,
) -> list[Grade]:
    """Each text's `level`, its `score` from `low` to `high`, the `reasons`, and its hardest sentences and words.

    A string or a file is one text, or with `lines` one a line. A list has one an item, and a table one a row.
    Levels are CEFR's and HSK's, or those of `grader`, a folder from `train_grader`. A text with no word has none.
    """
    workers = Workers(jobs, ray)
    items, (model, graders) = [own for text in texts for own in read_items(text, encoding, lines)], _graders(grader)
    inputs, paths, found = [*{Path(item.file) for item in items if item.file}], output_paths(output), []
    pages, whole = ([own for own in paths if own.suffix.lower() == end] for end in (".html", ".jsonl"))
    with ExitStack() as stack:
        files = [stack.enter_context(open_output(path, inputs)) for path in pages]
        tables = [own for own in paths if own not in pages + whole]
        write, add = (stack.enter_context(writing_rows(own, inputs, KEYS, also=[".html"])) for own in (whole, tables))
        for own in _grades(items, model, graders, workers, progress):
            write(own)
            add(as_cells(own))
            found.append(own)
        for file in files:
            from hypotaxis.tasks.grading.pages import grades_page

            file.write(grades_page(found, graders).encode())
    if doubtful := [name_of(own) for own in found if own["doubtful"]]:
        message = f"Many words are unknown in {len(doubtful):,} of the texts, such as {doubtful[0]}. "
        warnings.warn(message + "Misspelt or foreign words count as hard.", InputWarning, stacklevel=2)
    return found
