"""The `train` commands."""

import shlex
from pathlib import Path
from typing import Annotated, Unpack

from typer import Argument, Option, Typer

import hypotaxis
from hypotaxis.cli import options
from hypotaxis.cli.options import Files, output_option, with_shared_options
from hypotaxis.cli.terminal import say, showing_progress
from hypotaxis.core.options import LocalOptions

Folder = Annotated[Path, output_option("A new folder, or an unfinished run's.", "DIR")]
StartingModel = Annotated[str, Option(metavar="fast|accurate|DIR", help="The model to start from.")]


def _say_how_to_use(folder: Path, option: str) -> None:
    say(f"Done. Use it with {option} {shlex.quote(str(folder))}")


def parser(
    treebanks: Annotated[list[Path], Argument(help="CoNLL-U to learn from, or Chinese with spaces between its words.")],
    output: Folder,
    dev: Annotated[
        Files, Option(metavar="FILE", help="CoNLL-U to report on. Without it, every tenth sentence.")
    ] = None,
    second: Annotated[Files, Option(metavar="FILE", help="CoNLL-U with other conventions, to convert.")] = None,
    text: Annotated[Files, Option(metavar="FILE", help="Raw text, a sentence a line: run the whole recipe.")] = None,
    pairs: Annotated[Files, Option(metavar="FILE", help="A table of sentence pairs, for a new lexicon.")] = None,
    dictionary: Annotated[Path | None, Option(metavar="FILE", help="CC-CEDICT, for that lexicon.")] = None,
    links: Annotated[Path | None, Option(metavar="FILE", help="Linked pairs, to fit the linker to.")] = None,
    minutes: Annotated[float, Option(help="The most time to train and label for, over all runs.")] = 60,
    teachers: Annotated[str, Option(metavar="accurate|DIR", help="The teachers to start from.")] = "accurate",
    encoder: Annotated[str | None, Option(metavar="NAME", help="Make new teachers on this hub encoder.")] = None,
    **shared: Unpack[LocalOptions],
) -> None:
    """Fine-tune the parser on treebanks or, with --text, train teachers and distil them.

    The same command goes on from where it was stopped. --dev, --text and --pairs may be repeated.
    """
    hypotaxis.train_parser(
        *treebanks,
        output=output,
        dev=dev or [],
        second=second or [],
        text=text or [],
        pairs=pairs or [],
        dictionary=dictionary,
        links=links,
        minutes=minutes,
        teachers=teachers,
        encoder=encoder,
        **shared,
    )
    _say_how_to_use(output, "--model")


def recognizer(
    corpora: Annotated[list[Path], Argument(help="What `label` wrote.")],
    output: Folder,
    architecture: Annotated[
        str,
        Option(
            metavar="NAME",
            help="optimized (the paper's), bilstm-crf, syntax-transformer, syntax-gnn, han-syntax, syntax-bert or "
            "dual-syntax-encoder.",
        ),
    ] = "optimized",
    preset: Annotated[str, Option(metavar="fast|paper", help="The network's size and training settings.")] = "fast",
    without: Annotated[
        str,
        Option(metavar="A,B,...", help="Of vectors, features, attention, guidance, window, auxiliary, constraints."),
    ] = "",
    encoder: Annotated[str | None, Option(metavar="NAME|DIR", help="The pretrained one of syntax-bert.")] = None,
    seed: Annotated[int, Option(help="Of the first weights and the order of the sentences.")] = 0,
    minutes: Annotated[float, Option(help="The most time to train for, over all runs.")] = 60,
    **shared: Unpack[LocalOptions],
) -> None:
    """Train the network that gives classes, spans and risk. The same command goes on from where it was stopped."""
    hypotaxis.train_recognizer(
        *corpora,
        output=output,
        architecture=architecture,
        preset=preset,
        without=without or (),
        encoder=encoder,
        seed=seed,
        minutes=minutes,
        **shared,
    )
    _say_how_to_use(output, "--model")


def terms(
    listed: Annotated[
        Path, Argument(metavar="LIST", help="The terms that the texts have: a line or a row each, or TBX.")
    ],
    texts: Annotated[list[Path], Argument(help="Texts or folders.")],
    output: Folder,
    **shared: Unpack[LocalOptions],
) -> None:
    """Learn from your list of a text's terms what kind of term you want."""
    with showing_progress() as progress:
        hypotaxis.train_terms(listed, *texts, output=output, progress=progress, **shared)
    _say_how_to_use(output, "--extractor")


def classifier(
    texts: Annotated[
        Path, Argument(help="A table of `text` and `label`, or a folder with a subfolder for each label.")
    ],
    output: Folder,
    test: Annotated[Path | None, Option(metavar="FILE", help="Labelled texts for the learning curve.")] = None,
    concepts: Annotated[Files, Option(metavar="PATH", help="WordNet's folder, or a thesaurus such as Cilin.")] = None,
    glossary: options.Glossary = None,
    **shared: Unpack[LocalOptions],
) -> None:
    """Train a classifier of texts on their concepts, and draw its learning curve beside that of word forms alone."""
    with showing_progress() as progress:
        hypotaxis.train_classifier(
            texts, output=output, test=test, concepts=concepts, glossary=glossary, progress=progress, **shared
        )
    _say_how_to_use(output, "--classifier")


def grader(
    texts: Annotated[
        Path, Argument(help="A table of `text` and `level`, or a folder with a subfolder for each level.")
    ],
    output: Folder,
    test: Annotated[Path | None, Option(metavar="FILE", help="Levelled texts to compare the models on.")] = None,
    levels: Annotated[str | None, Option(metavar="A,B,...", help="Their names, from the easiest up.")] = None,
    column: Annotated[str | None, Option(metavar="NAME", help="The table's column of levels or scores.")] = None,
    **shared: Unpack[LocalOptions],
) -> None:
    """Train a grader on your own levels, compare it with other models, and study what sets the levels apart."""
    with showing_progress() as progress:
        hypotaxis.train_grader(
            texts, output=output, test=test, levels=levels or (), column=column, progress=progress, **shared
        )
    say(f"The study is in {output / 'study.html'}.")
    _say_how_to_use(output, "--grader")


def translator(
    source: options.Source,
    output: Folder,
    target: options.Translation = None,
    architecture: Annotated[
        str | None,
        Option(metavar="lstm|attention|grammar|transformer", help="By default the parent's, or transformer."),
    ] = None,
    preset: Annotated[str, Option(metavar="tiny|small|base", help="The network's size and settings.")] = "small",
    steps: Annotated[int | None, Option(help="At most, in each stage. By default 300, 4,000 or 30,000.")] = None,
    batch: Annotated[int | None, Option(help="Pieces in a step. By default the preset's; a GPU takes more.")] = None,
    dev: Annotated[
        Path | None, Option(metavar="FILE", help="The development set. Without it, some pairs are held out.")
    ] = None,
    both: Annotated[bool, Option("--both", help="Learn both directions in one model.")] = False,
    parent: Annotated[
        str | None, Option("--from", metavar="NAME|DIR", help="A Marian model, or one that you trained.")
    ] = None,
    new_vocabulary: Annotated[bool, Option("--new-vocabulary", help="Learn pieces anew for a parent.")] = False,
    mono: Annotated[Files, Option(metavar="FILE", help="Raw text in either language. May be repeated.")] = None,
    rounds: Annotated[
        int | None, Option(help="Of back-translation, at most. With both languages in --mono, 3.")
    ] = None,
    back_parent: Annotated[
        str | None, Option("--back-from", metavar="NAME|DIR", help="A parent for the way back.")
    ] = None,
    denoise: Annotated[bool, Option("--denoise", help="First learn to mend damaged sentences.")] = False,
    cbow: Annotated[bool, Option("--cbow", help="Start from CBOW vectors.")] = False,
    glossary: Annotated[Path | None, Option(metavar="FILE", help="Put markers around its terms in the target.")] = None,
    seed: int = 1,
    columns: options.Columns = None,
    **shared: Unpack[LocalOptions],
) -> None:
    """Train a translator from nothing or from a parent. The same command goes on from where it was stopped."""
    hypotaxis.train_translator(
        source,
        target,
        output=output,
        architecture=architecture,
        preset=preset,
        steps=steps,
        batch=batch,
        dev=dev,
        both=both,
        parent=parent,
        new_vocabulary=new_vocabulary,
        mono=mono or [],
        rounds=rounds,
        back_parent=back_parent,
        denoise=denoise,
        cbow=cbow,
        glossary=glossary,
        seed=seed,
        columns=columns,
        **shared,
    )
    _say_how_to_use(output, "--translator")


app = Typer(help="Train a model of your own.", no_args_is_help=True)
app.command()(with_shared_options(parser, model=StartingModel))
for command in recognizer, terms, classifier, grader, translator:
    app.command()(with_shared_options(command))
