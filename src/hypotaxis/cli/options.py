"""Arguments and options that mean the same in every command."""

from collections.abc import Callable
from inspect import Parameter, signature
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from hypotaxis.core.options import Options, accepted_options

Command = Callable[..., None]
Files = list[Path] | None
STANDARD_OUTPUT = Path("-")
RESULT_SUFFIXES = ".html, .xlsx, .tmx, .tsv, .csv, .jsonl, .parquet"

Source = Annotated[Path, Argument(help="Text with a segment a line, or a file or folder that holds both sides.")]
Translation = Annotated[Path | None, Argument(help="With a line for every line of the source.")]
Texts = Annotated[list[Path], Argument(help="Texts or folders of them, or tables with a text a row.")]
SavedResult = Annotated[Path, Argument(help="What analyze saved as .jsonl, as .parquet or in a folder.")]

Columns = Annotated[
    str | None, Option(metavar="A,B,...", help="A table's source and translations, by name or by number from 1.")
]
Documents = Annotated[bool, Option("--documents", help="The texts are not aligned: align their sentences.")]
Glossary = Annotated[Path | None, Option(metavar="FILE", help="Terms and their translations: CSV, xlsx or TBX.")]
Json = Annotated[bool, Option("--json", help="Print the figures as JSON.")]
Lines = Annotated[bool, Option("--lines", help="Each line is exactly one sentence.")]
LinesAreTexts = Annotated[bool, Option("--lines", help="Each line is a text.")]
Pretokenized = Annotated[bool, Option("--pretokenized", help="Each line is one sentence, with spaces between words.")]


def output_option(description: str, metavar: str = "FILE") -> Any:
    return Option("--output", "-o", metavar=metavar, help=description)


Outputs = Annotated[Files, output_option("In place of standard output.")]
ResultOutputs = Annotated[Files, output_option(f"{RESULT_SUFFIXES} or -. Repeatable.")]

# How each field of `Options` appears on the command line, in the order of `--help`.
_SHARED_OPTIONS: dict[str, object] = {
    "model": Annotated[
        str,
        Option(
            metavar="fast|accurate|DIR",
            help="A shipped model, or a folder from `train parser`. accurate+labse uses LaBSE even without links.",
        ),
    ],
    "encoding": Annotated[str | None, Option(metavar="NAME", help="Of the input files, where it is not told rightly.")],
    "jobs": Annotated[int | None, Option("--jobs", "-j", metavar="N", help="Cores to use. By default, all.")],
    "ray": Annotated[bool, Option("--ray", help="Work on the Ray cluster that RAY_ADDRESS names, or that runs here.")],
    "gpu": Annotated[bool, Option("--gpu", help="Run the networks on an NVIDIA GPU. It needs onnxruntime-gpu.")],
}


def with_shared_options(command: Command, **overrides: object) -> Command:
    """Spells out a command's `**shared: Unpack[...]` in its signature, from which Typer makes the options.

    `overrides` replace the declarations of options that need other help in this command.
    """
    declared = signature(command)
    accepted = accepted_options(command)
    parameters = [parameter for parameter in declared.parameters.values() if parameter.kind != Parameter.VAR_KEYWORD]
    for name, annotation in (_SHARED_OPTIONS | overrides).items():
        if name in accepted:
            default = getattr(Options, name)
            parameters.append(Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation))
    vars(command)["__signature__"] = declared.replace(parameters=parameters)
    return command
