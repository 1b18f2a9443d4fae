"""The `evaluate` commands."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import hypotaxis
from hypotaxis.cli import options
from hypotaxis.cli.terminal import progress, show

app = Typer(help="Score a model, or another tool's output, against gold data.", no_args_is_help=True)


@app.command()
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
    model: options.Model = "fast",
    encoding: options.Encoding = None,
    as_json: options.Json = False,
    jobs: options.Jobs = None,
) -> None:
    """The Universal Dependencies scores, and how far the indicators lie from those of gold trees."""
    from hypotaxis.evaluation.views import show_parse

    with progress() as report:
        result = hypotaxis.evaluate_parse(
            gold,
            translation,
            system=system,
            training=training,
            pretokenized=pretokenized,
            model=model,
            encoding=encoding,
            progress=report,
            jobs=jobs,
        )
    show(result, show_parse, as_json)


@app.command()
def align(
    gold: Annotated[Path, Argument(help="Lines of source words, translation words and links, with tabs between.")],
    system: Annotated[Path | None, Option(metavar="FILE", help="Score these links, a line a pair.")] = None,
    model: options.Model = "fast",
    encoding: options.Encoding = None,
    as_json: options.Json = False,
    jobs: options.Jobs = None,
) -> None:
    """Alignment error rate, precision and recall."""
    from hypotaxis.evaluation.views import show_align

    with progress() as report:
        result = hypotaxis.evaluate_align(
            gold, system=system, model=model, encoding=encoding, progress=report, jobs=jobs
        )
    show(result, show_align, as_json)


@app.command()
def recognizer(
    gold: Annotated[Path, Argument(help="What `label` wrote, of which the test sentences count; or a treebank.")],
    beam: Annotated[int, Option(help="Keep so many tags at each word, in place of Viterbi.")] = 0,
    model: options.Model = "fast",
    encoding: options.Encoding = None,
    as_json: options.Json = False,
    jobs: options.Jobs = None,
) -> None:
    """Word accuracy, class F1 and the AUC of risk; or, on a treebank, the F1 of constructions."""
    from hypotaxis.evaluation.views import show_recognizer

    show(
        hypotaxis.evaluate_recognizer(gold, beam=beam, model=model, encoding=encoding, jobs=jobs),
        show_recognizer,
        as_json,
    )
