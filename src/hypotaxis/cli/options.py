"""Arguments and options that mean the same in every command."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

STANDARD = Path("-")
Source = Annotated[Path, Argument(help="Text with a segment a line, or a file or folder that holds both sides.")]
Translation = Annotated[Path | None, Argument(help="With a line for every line of the source.")]
Model = Annotated[str, Option(metavar="fast|accurate|DIR", help="A shipped model, or a folder from `train parser`.")]
Encoding = Annotated[str | None, Option(metavar="NAME", help="Of the input files, where it is not told rightly.")]
Columns = Annotated[
    str | None, Option(metavar="A,B,...", help="A table's source and translations, by name or by number from 1.")
]
Lines = Annotated[bool, Option("--lines", help="Each line is exactly one sentence.")]
Pretokenized = Annotated[bool, Option("--pretokenized", help="Each line is one sentence, with spaces between words.")]
Outputs = Annotated[list[Path] | None, Option("--output", "-o", metavar="FILE", help="In place of standard output.")]
Json = Annotated[bool, Option("--json", help="Print the figures as JSON.")]
Documents = Annotated[bool, Option("--documents", help="The texts are not aligned: align their sentences.")]
Results = Annotated[
    list[Path] | None,
    Option("--output", "-o", metavar="FILE", help=".html, .xlsx, .tmx, .tsv, .csv, .jsonl, .parquet or -. Repeatable."),
]
Saved = Annotated[Path, Argument(help="What analyze saved as .jsonl, as .parquet or in a folder.")]
Glossary = Annotated[Path | None, Option(metavar="FILE", help="Terms and their translations: CSV, xlsx or TBX.")]
Jobs = Annotated[int | None, Option("--jobs", "-j", metavar="N", help="Cores to use. By default, all.")]
Ray = Annotated[bool, Option("--ray", help="Work on the Ray cluster that RAY_ADDRESS names, or that runs here.")]
Gpu = Annotated[bool, Option("--gpu", help="Run the networks on an NVIDIA GPU. It needs onnxruntime-gpu.")]
