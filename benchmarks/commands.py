"""Times each command, and its Python function once that is loaded, on ten lines and on ten times the usual 200."""

import json
import os
import shutil
import subprocess
import time
import warnings
from functools import partial
from pathlib import Path

from data import COMMAND, Data, arguments, row
from translator_parent import unpacked

import hypotaxis

SIZES = 10, 2_000
ZH = Path("zh.txt")
EN = Path("en.txt")
CALLS = [  # in an order in which each finds what it reads
    ("parse", [EN], {"output": "en.conllu"}),
    ("align", [ZH, EN], {"words": True, "output": "links.tsv"}),
    ("analyze", [ZH, EN], {"output": "result.jsonl"}),
    ("report", [Path("result.jsonl")], {"output": "report.html"}),
    ("select", [Path("result.jsonl")], {"where": "complex", "output": "chosen.xlsx"}),
    ("clean", [ZH, EN], {"output": "kept.tsv"}),
    ("label", [ZH, EN], {"split": "test", "output": "corpus.jsonl"}),
    ("split", [ZH], {"output": "units.jsonl"}),
    ("terms", [EN], {"output": "terms.tsv"}),
    ("grade", [EN], {"lines": True, "output": "grades.csv"}),
    ("classify", [EN], {"lines": True, "classifier": "../classifier", "output": "labels.csv"}),
    ("translate", [Path("few.txt")], {"translator": "../parent", "output": "draft.txt"}),
    ("evaluate parse", [Path("en.conllu")], {}),
    ("evaluate align", [Path("links.tsv")], {}),
    ("evaluate recognizer", [Path("corpus.jsonl")], {}),
    ("train classifier", [Path("levels.jsonl")], {"output": "made"}),
    ("train grader", [Path("levels.jsonl")], {"output": "made"}),
    ("train terms", [Path("list.txt"), Path("../2000/en.txt")], {"output": "made"}),
]


def seconds(work) -> str:
    shutil.rmtree("made", ignore_errors=True)
    began = time.perf_counter()
    work()
    return f"{time.perf_counter() - began:.2f}"


def prepare(data: Data, folder: Path, size: int) -> None:
    """Writes the inputs. `translate` gets a tenth of the lines, and so does training, but at least 30."""
    folder.mkdir(parents=True, exist_ok=True)
    chinese, english = data.columns("test/wmt18")
    training_texts = english[: max(size // 10, 30)]
    levelled = [json.dumps({"text": text, "label": "2" if len(text) > 130 else "1"}) for text in training_texts]
    terms = {word.lower() for line in english[:300] for word in line.split() if len(word) > 8 and word.isalpha()}
    files = {
        ZH: chinese[:size],
        EN: english[:size],
        "few.txt": chinese[: max(size // 10, 10)],
        "levels.jsonl": levelled,
        "list.txt": terms,
    }
    for name, lines in files.items():
        (folder / name).write_text("\n".join(lines), "utf-8")


def command_line(name: str, paths: list[Path], options: dict) -> list:
    command = [*COMMAND, *name.split(), *paths]
    for option, setting in options.items():
        command.append(f"--{option}")
        if setting is not True:
            command.append(setting)
    return command


def main(data: Data, work: Path, only: list[str]) -> None:
    unpacked(work)
    for size in SIZES:
        prepare(data, work / str(size), size)
    if not (work / "classifier").exists():
        hypotaxis.train_classifier(work / "2000/levels.jsonl", output=work / "classifier")
    row("Seconds", *(f"{way}, {size:,}" for size in SIZES for way in ("command", "Python")))
    for name, paths, options in CALLS:
        if name not in only:
            continue
        run_command = partial(subprocess.run, command_line(name, paths, options), check=True, capture_output=True)
        call_function = partial(getattr(hypotaxis, name.replace(" ", "_")), *paths, **options)
        cells = []
        for size in SIZES:
            os.chdir(work / str(size))
            cells.append(seconds(run_command))
            if size == SIZES[0]:
                seconds(call_function)  # which loads it
            cells.append(seconds(call_function))
        row(f"`{name}`", *cells)


if __name__ == "__main__":
    parser = arguments(__doc__, *(name for name, _, _ in CALLS))
    parser.add_argument("work", type=Path)
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    main(Data(args.data.folder.absolute()), args.work.absolute(), args.only)
