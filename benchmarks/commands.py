"""Times each command, and its Python function once that is loaded, on ten lines and on ten times the usual 200.

The trainers of networks run for the budget that they are given, so they are timed only if `--only` names them.
"""

import json
import os
import shutil
import subprocess
import sys
import time
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from data import COMMAND, Data, arguments, row
from translator_parent import unpacked

import hypotaxis
from hypotaxis.core.options import accepted_options

SIZES = 10, 2_000
MIN_LINES = 10
MIN_TRAINING_LINES = 30
TERM_LINES = 2_000  # an extractor needs this many to learn from, whatever the size
BUDGET_MINUTES = 0.05
BUDGET_STEPS = 10

ZH = Path("zh.txt")
EN = Path("en.txt")
RESULT = Path("result.jsonl")
TREES = Path("en.conllu")
LINKS = Path("links.tsv")
CORPUS = Path("corpus.jsonl")
TRAINING_CORPUS = Path("train.jsonl")
DEV_CORPUS = Path("dev.jsonl")
LEVELS = Path("levels.jsonl")
CLASSIFIER = Path("classifier")
MADE = "made"  # a trainer's folder


class Call(NamedTuple):
    """`name` is that of the command. Without `is_command`, a new Python calls the function in its place."""

    name: str
    inputs: Sequence[Path | str]
    options: dict[str, Any]
    variant: str = ""
    is_command: bool = True

    @property
    def function(self) -> Callable[..., object]:
        return getattr(hypotaxis, self.name.replace(" ", "_"))

    def with_model(self, model: str) -> "Call":
        takes_model = "model" in accepted_options(self.function) or "model" in self.function.__annotations__
        return self._replace(options={**self.options, "model": model}) if takes_model else self

    def run_function(self) -> None:
        self.function(*self.inputs, **self.options)

    def command_line(self) -> list[Path | str]:
        if not self.is_command:
            code = f"import hypotaxis; hypotaxis.{self.name}(*{self.inputs!r}, **{self.options!r})"
            return [sys.executable, "-c", code]
        command = [*COMMAND, *self.name.split(), *self.inputs]
        for option, setting in self.options.items():
            for value in setting if isinstance(setting, list) else [setting]:
                command.append(f"--{option}" if value is True else f"--{option}={value}")
        return command

    def run_command(self) -> None:
        finished = subprocess.run(self.command_line(), capture_output=True, text=True)
        if finished.returncode:
            raise SystemExit(finished.stderr)


CALLS = [
    Call("parse", [EN], {"output": TREES}),
    Call("align", [ZH, EN], {"words": True, "output": LINKS}),
    Call("align", [ZH, EN], {"documents": True, "words": True, "output": "beads.tsv"}, "--documents"),
    Call("analyze", [ZH, EN], {"output": RESULT}),
    Call("report", [RESULT], {"output": "report.html"}),
    Call("select", [RESULT], {"where": "complex", "output": "chosen.xlsx"}),
    Call("search", [RESULT, '[upos="ADV"] [upos="VERB"]'], {"output": "hits.html"}),
    Call("compare", [Path("first.txt"), Path("last.txt")], {"output": "groups.html"}),
    Call("compare", [RESULT], {"side": ["source", "translation"], "output": "groups.html"}, "RESULT"),
    Call("clean", [ZH, EN], {"output": "kept.tsv"}),
    Call("label", [ZH, EN], {"split": "test", "output": CORPUS}),
    Call("split", [ZH], {"output": "units.jsonl"}),
    Call("terms", [EN], {"output": "terms.tsv"}),
    Call("terms", [ZH, EN], {"output": "glossary.tsv"}, "ZH EN"),
    Call("grade", [EN], {"lines": True, "output": "grades.csv"}),
    Call("grade", [ZH], {"lines": True, "target": "HSK 3", "output": "marked.html"}, "--target"),
    Call("classify", [EN], {"lines": True, "classifier": CLASSIFIER, "output": "labels.csv"}),
    Call("similarity", ["pressure valve", "water tap"], {}, is_command=False),
    Call("translate", [Path("few.txt")], {"translator": "../parent", "output": "draft.txt"}),
    Call("evaluate parse", [TREES], {}),
    Call("evaluate align", [LINKS], {}),
    Call("evaluate recognizer", [CORPUS], {}),
    Call("train classifier", [LEVELS], {"output": MADE}),
    Call("train grader", [LEVELS], {"output": MADE}),
    Call("train terms", [Path("list.txt"), Path("field.txt")], {"output": MADE}),
]
BUDGETED_CALLS = [
    Call("train parser", [TREES], {"minutes": BUDGET_MINUTES, "output": MADE}),
    Call("train recognizer", [TRAINING_CORPUS, DEV_CORPUS], {"minutes": BUDGET_MINUTES, "output": MADE}),
    Call("train translator", [ZH, EN], {"steps": BUDGET_STEPS, "output": MADE}),
]
# The call that writes each input which is not plain data.
MAKERS = {
    call.options.get("output"): call
    for call in (
        *CALLS,
        Call("train classifier", [LEVELS], {"output": CLASSIFIER}),
        Call("label", [Path("first.tsv")], {"split": "train", "output": TRAINING_CORPUS}),
        Call("label", [Path("last.tsv")], {"split": "dev", "output": DEV_CORPUS}),
    )
}


def prepare(data: Data, folder: Path, size: int) -> None:
    """Writes the inputs. `translate` and the trainers of classifiers and graders get a tenth of the lines."""
    folder.mkdir(parents=True, exist_ok=True)
    chinese, english = data.columns("test/wmt18")
    if not MIN_LINES <= size <= len(english):
        raise SystemExit(f"Give {MIN_LINES} to {len(english):,} lines. benchmarks/scale.py times larger inputs.")
    training_texts = english[: max(size // 10, MIN_TRAINING_LINES)]
    levelled = [json.dumps({"text": text, "label": "2" if len(text) > 130 else "1"}) for text in training_texts]
    terms = {word.lower() for line in english[:300] for word in line.split() if len(word) > 8 and word.isalpha()}
    pairs = list(map("\t".join, zip(chinese, english, strict=True)))
    files = {
        ZH: chinese[:size],
        EN: english[:size],
        "few.txt": chinese[: max(size // 10, MIN_LINES)],
        LEVELS: levelled,
        "list.txt": sorted(terms),
        "field.txt": english[:TERM_LINES],
        "first.txt": english[: size // 2],
        "last.txt": english[size // 2 : size],
        "first.tsv": pairs[: size // 2],
        "last.tsv": pairs[size // 2 : size],
    }
    for name, lines in files.items():
        (folder / name).write_text("\n".join(lines), "utf-8")


def make_missing_inputs(call: Call, model: str) -> None:
    for path in *call.inputs, call.options.get("classifier"):
        if isinstance(path, Path) and not path.exists():
            MAKERS[path].with_model(model).run_function()


def seconds(work: Callable[[], None]) -> str:
    shutil.rmtree(MADE, ignore_errors=True)
    began = time.perf_counter()
    work()
    return f"{time.perf_counter() - began:.2f}"


def time_call(call: Call, folders: Sequence[Path], model: str) -> list[str]:
    """Returns the seconds of the command and of the function in each folder."""
    cells = []
    for folder in folders:
        os.chdir(folder)
        make_missing_inputs(call, model)
        cells.append(seconds(call.run_command))
        if folder == folders[0]:
            seconds(call.run_function)  # which loads it
        cells.append(seconds(call.run_function))
    return cells


def main(data: Data, work: Path, only: Sequence[str], model: str, sizes: Sequence[int]) -> None:
    work = work / Path(model).name  # each model reads what it wrote itself
    model = str(Path(model).absolute()) if Path(model).is_dir() else model
    folders = [work / str(size) for size in sizes]
    for folder, size in zip(folders, sizes, strict=True):
        prepare(data, folder, size)
    unpacked(work)
    row("Seconds", *(f"{way}, {size:,}" for size in sizes for way in ("Command", "Python")))
    for call in *CALLS, *BUDGETED_CALLS:
        if call.name in only:
            row(f"`{call.name} {call.variant}".strip() + "`", *time_call(call.with_model(model), folders, model))


if __name__ == "__main__":
    parser = arguments(__doc__, *dict.fromkeys(call.name for call in CALLS + BUDGETED_CALLS))
    parser.set_defaults(only=[call.name for call in CALLS])
    parser.add_argument("work", type=Path)
    parser.add_argument("--model", default="fast", help="for every command that takes one")
    parser.add_argument("--lines", nargs="+", type=int, default=SIZES, help="the sizes of the inputs")
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    main(Data(args.data.folder.absolute()), args.work.absolute(), args.only, args.model, sorted(args.lines))
