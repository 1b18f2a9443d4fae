"""The `evaluate` commands."""

from pathlib import Path
from typing import Annotated, Unpack

from typer import Argument, Option, Typer

import hypotaxis
from hypotaxis.cli import options
from hypotaxis.cli.terminal import show, showing_progress
from hypotaxis.core.options import LocalOptions


def parse(
    gold: Annotated[Path, Argument(help="A treebank in CoNLL-U.")],
    translation: Annotated[
        Path | None, Argument(help="A treebank of its translation, for the error of the indicators of change.")
    ] = None,
    system: Annotated[Path | None, Option(metavar="FILE", help="Score this CoNLL-U, with GOLD's sentences.")] = None,
    training: Annotated[
        Path | None, Option(metavar="FILE", help="The training treebank, to score the tags of unknown words.")
    ] = None,
    pretokenized: Annotated[bool, Option("--pretokenized", help="Give the model the gold words.")] = False,
    as_json: options.Json = False,
    **shared: Unpack[LocalOptions],
) -> None:
    """The Universal Dependencies scores, and how far the indicators lie from those of gold trees."""
    from hypotaxis.evaluation.views import show_parse

    with showing_progress() as progress:
        scores = hypotaxis.evaluate_parse(
            gold, translation, system=system, training=training, pretokenized=pretokenized, progress=progress, **shared
        )
    show(scores, show_parse, as_json)


def align(
    gold: Annotated[Path, Argument(help="Lines of source words, translation words and links, with tabs between.")],
    system: Annotated[Path | None, Option(metavar="FILE", help="Score these links, a line a pair.")] = None,
    as_json: options.Json = False,
    **shared: Unpack[LocalOptions],
) -> None:
    """Alignment error rate, precision and recall."""
    from hypotaxis.evaluation.views import show_align

    with showing_progress() as progress:
        scores = hypotaxis.evaluate_align(gold, system=system, progress=progress, **shared)
    show(scores, show_align, as_json)


def recognizer(
    gold: Annotated[Path, Argument(help="What `label` wrote, of which the test sentences count; or a treebank.")],
    beam: Annotated[int, Option(help="Keep so many tags at each word, in place of Viterbi.")] = 0,
    as_json: options.Json = False,
    **shared: Unpack[LocalOptions],
) -> None:
    """Word accuracy, class F1 and the AUC of risk; or, on a treebank, the F1 of constructions."""
    from hypotaxis.evaluation.views import show_recognizer

    scores = hypotaxis.evaluate_recognizer(gold, beam=beam, **shared)
    show(scores, show_recognizer, as_json)


app = Typer(help="Score a model, or another tool's output, against gold data.", no_args_is_help=True)
for command in parse, align, recognizer:
    app.command()(options.with_shared_options(command))
