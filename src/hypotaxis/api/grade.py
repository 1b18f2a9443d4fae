"""`grade`: how hard texts are to read."""

from pathlib import Path
from typing import Unpack

from hypotaxis.core.atomic import Output, Outputs
from hypotaxis.core.options import FixedModelOptions, Options
from hypotaxis.io.format import Content
from hypotaxis.io.lines import Text
from hypotaxis.io.writer import group_outputs, writing_page, writing_records, writing_rows
from hypotaxis.pipeline.stream import Progress
from hypotaxis.pipeline.workers import Workers
from hypotaxis.tasks.grading.assessment import grade_texts, warn_of_doubtful
from hypotaxis.tasks.grading.grader import load_graders
from hypotaxis.tasks.grading.grades import GRADE_COLUMNS, Grade, as_row
from hypotaxis.tasks.grading.texts import parse_in_batches
from hypotaxis.tasks.texts import paths_of, read_texts


def grade(
    *texts: Text,
    grader: Output | None = None,
    lines: bool = False,
    output: Outputs = None,
    progress: Progress | None = None,
    **options: Unpack[FixedModelOptions],
) -> list[Grade]:
    """Tells how hard each text is to read, and why.

    It warns of sentences that it leaves out for being in another language, and of texts with many unknown words.

    Args:
        *texts: A string or the `Path` of a file is one text. A list has a text an item, a table one a row, and a
            folder one a file.
        grader: A folder from `train_grader`. By default the levels are CEFR's for English and HSK's for Chinese.
        lines: Whether each line of a string or a file is a text.
        output: One or more files to write: pages, records or tables.
        progress: Called with the number of texts done and their total.
        **options: See `Options`.

    Returns:
        A dict for each text. It has its `file`, `line`, `id`, `language` and `words`; its `level`, and its `score` in
        a range from `low` to `high`; whether that is `doubtful`; and the `reasons`, the `hardest_sentences` and the
        `hardest_words`. A text with no word in a grader's language has None for its level, score and range.

    Raises:
        InputError: If the folder holds no grader, or its parser has been changed.
    """
    settings = Options.of(grade, options)
    documents = read_texts(texts, settings.encoding, lines)
    model, graders = load_graders(None if grader is None else Path(grader))

    input_paths = paths_of(documents)
    pages, record_files, tables = group_outputs(output, Content.PAGE, Content.RECORDS, Content.ROWS)
    grades = []
    with (
        writing_page(pages, input_paths) as write_page,
        writing_records(record_files, input_paths) as add_record,
        writing_rows(tables, input_paths, GRADE_COLUMNS) as add_row,
    ):
        batches = parse_in_batches(documents, model, Workers.of(settings), progress)
        for text_grade in grade_texts(documents, batches, graders):
            add_record(text_grade)
            add_row(as_row(text_grade))
            grades.append(text_grade)
        if pages:
            from hypotaxis.tasks.grading.page import grades_page  # the templates are slow to load

            write_page(grades_page(grades, graders))
    warn_of_doubtful(grades)
    return grades
