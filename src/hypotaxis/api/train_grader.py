"""`train_grader`: learns a user's levels or scores of difficulty."""

from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

import regex

from hypotaxis.core.atomic import Output
from hypotaxis.core.errors import requiring_extra
from hypotaxis.core.options import LocalOptions
from hypotaxis.io.labelled_texts import Labelled
from hypotaxis.pipeline.runtime import start_run
from hypotaxis.pipeline.stream import Progress
from hypotaxis.tasks.texts import read_splits


def train_grader(
    texts: Labelled,
    *,
    output: Output,
    test: Labelled | None = None,
    levels: str | Sequence[str] = (),
    column: str | None = None,
    progress: Progress | None = None,
    **options: Unpack[LocalOptions],
) -> Path:
    """Learns the levels or scores of a corpus in one language, and studies what sets them apart.

    With `model="accurate"`, the grader also learns from the vectors of that parser's pretrained encoder.

    Args:
        texts: The `Path` of a table with `text` and `level` or of a folder with a subfolder for each level; a mapping
            from levels to texts; or (text, level) pairs. More than 15 different numbers are scores, and no levels.
        output: A new or empty folder. It gets all that `grade` needs, and the study, as `study.html` and `study.xlsx`.
        test: The texts on which the study compares models. By default they are a table's rows whose `split` is test,
            or else a fifth of the texts.
        levels: The levels' names from the easiest up, as a list or with commas between. Numbers, the names of CEFR and
            HSK, and words such as *elementary* need none.
        column: The header of a table's column of levels.
        progress: Called with the number of texts parsed and their total.
        **options: See `Options`.

    Returns:
        The folder `output`, which `grade` takes as its `grader`.

    Raises:
        InputError: If there are fewer than 20 texts or fewer than 3 at a level, if the levels' order cannot be told,
            or if a text is in another language than most.
    """
    with requiring_extra("fit"):
        from hypotaxis.training.grader.run import build_grader

    model, workers, encoding = start_run(train_grader, options)
    training_texts, test_texts = read_splits(texts, test, encoding, column)
    order = regex.split(r"\s*[,，]\s*", levels.strip()) if isinstance(levels, str) else list(map(str, levels))
    folder = Path(output)
    build_grader(training_texts, test_texts, folder, order=order, model=model, workers=workers, progress=progress)
    return folder
