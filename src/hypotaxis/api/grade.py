"""`grade`: how hard texts are to read."""

from collections.abc import Iterator
from pathlib import Path
from typing import Unpack, cast

from hypotaxis.core.atomic import Output, Outputs
from hypotaxis.core.options import FixedModelOptions, Options
from hypotaxis.io.format import Content
from hypotaxis.io.lines import Text
from hypotaxis.io.writer import group_outputs, writing_page, writing_records, writing_rows
from hypotaxis.pipeline.stream import Progress
from hypotaxis.pipeline.workers import Workers
from hypotaxis.tasks.grading.assessment import grade_texts, warn_of_doubtful
from hypotaxis.tasks.grading.grader import load_graders
from hypotaxis.tasks.grading.grades import GRADE_COLUMNS, as_row
from hypotaxis.tasks.grading.target.levels import parse_targets
from hypotaxis.tasks.grading.target.marking import check_targets, grade_and_mark
from hypotaxis.tasks.grading.target.records import WORD_LIST_COLUMNS, MarkedGrade, markings_of, pooled_word_list
from hypotaxis.tasks.grading.texts import parse_in_batches
from hypotaxis.tasks.texts import paths_of, read_texts


def grade(
    *texts: Text,
    target: str | int | None = None,
    grader: Output | None = None,
    lines: bool = False,
    output: Outputs = None,
    progress: Progress | None = None,
    **options: Unpack[FixedModelOptions],
) -> list[MarkedGrade]:
    """Tells how hard each text is to read, and why.

    It warns of sentences that it leaves out for being in another language, and of texts with many unknown words.

    Args:
        *texts: A string or the `Path` of a file is one text. A list has a text an item, a table one a row, and a
            folder one a file.
        target: The level of a class, such as `B1` or `HSK 3`, or one for each language, as in `B1, HSK 3`. A page then
            shows each text with all that is above it, and a table is the word list of all the texts.
        grader: A folder from `train_grader`. By default the levels are CEFR's for English and HSK's for Chinese.
        lines: Whether each line of a string or a file is a text.
        output: One or more files to write: pages, records or tables.
        progress: Called with the number of texts done and their total.
        **options: See `Options`.

    Returns:
        A dict for each text. It has its `file`, `line`, `id`, `language` and `words`; its `level`, and its `score` in
        a range from `low` to `high`; whether that is `doubtful`; and the `reasons`, the `hardest_sentences` and the
        `hardest_words`. A text with no word in a grader's language has None for its level, score and range.
        With a target, its `target` has the `coverage`, the `levels`, the marked `sentences` and the list of `words`.

    Raises:
        InputError: If the folder holds no grader, or its parser has been changed; or if the target is no level of
            the texts' language.
    """
    settings = Options.of(grade, options)
    targets = {} if target is None else parse_targets(target)
    documents = read_texts(texts, settings.encoding, lines)
    model, graders = load_graders(None if grader is None else Path(grader))
    if targets:
        check_targets(targets, documents, graders)

    input_paths = paths_of(documents)
    pages, record_files, tables = group_outputs(output, Content.PAGE, Content.RECORDS, Content.ROWS)
    grades = []
    with (
        writing_page(pages, input_paths) as write_page,
        writing_records(record_files, input_paths) as add_record,
        writing_rows(tables, input_paths, WORD_LIST_COLUMNS if targets else GRADE_COLUMNS) as add_row,
    ):
        batches = parse_in_batches(documents, model, Workers.of(settings), progress)
        graded = (
            grade_and_mark(documents, batches, graders, targets)
            if targets
            else cast(Iterator[MarkedGrade], grade_texts(documents, batches, graders))
        )
        for text_grade in graded:
            add_record(text_grade)
            if not targets:
                add_row(as_row(text_grade))
            grades.append(text_grade)
        for word in pooled_word_list(markings_of(grades)):
            add_row(word)
        if pages:  # the templates are slow to load
            from hypotaxis.tasks.grading.page import grades_page
            from hypotaxis.tasks.grading.target.page import target_page

            write_page(target_page(grades) if targets else grades_page(grades, graders))
    warn_of_doubtful(grades)
    return grades
