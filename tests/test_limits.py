"""Each limit, far exceeded, is refused with its cause by a process that has little memory and time."""

import gzip
import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import openpyxl
import pytest

import hypotaxis
from hypotaxis.core import limits

MEGABYTE = 1 << 20
MAX_MEMORY = 700 * MEGABYTE  # beyond what the loaded program has
MAX_SECONDS = 20
# It loads the program once. For each line of a folder and arguments, it runs a capped fork and prints its exit code.
CAPPED_RUNNER = f"""
import json, os, resource, sys
import hypotaxis.api.analyze, hypotaxis.api.report, openpyxl
from hypotaxis.cli.main import main

for line in sys.stdin:
    child = os.fork()
    if not child:
        loaded = int(open("/proc/self/statm").read().split()[0]) * os.sysconf("SC_PAGE_SIZE")
        resource.setrlimit(resource.RLIMIT_AS, (loaded + {MAX_MEMORY}, loaded + {MAX_MEMORY}))
        resource.setrlimit(resource.RLIMIT_CPU, ({MAX_SECONDS}, {MAX_SECONDS}))
        folder, *sys.argv[1:] = json.loads(line)
        os.chdir(folder)
        os.dup2(os.open("stderr", os.O_WRONLY | os.O_CREAT), 2)
        try:
            main()
        except SystemExit as stop:
            os._exit(stop.code)
        finally:
            os._exit(1)
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
"""
TMX = '<tmx><header srclang="zh"/><body><tu><tuv lang="zh"><seg>{}</seg></tuv></tu></body></tmx>'
ONE_WORD_TREE = "1\t门\t门\tNOUN\t_\t_\t0\troot\t_\t_\n\n"
ENTITY_BOMB = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 12))

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")


# Each of these writes its input to the working folder, and returns the command's arguments.


def file(name, content, command=("analyze",)):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return [*command, name]


def word_document(megabytes, incompressible_megabytes=0):
    with zipfile.ZipFile("a.docx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("padding", bytes(incompressible_megabytes * MEGABYTE), zipfile.ZIP_STORED)
        with archive.open("word/document.xml", "w") as body:
            for _ in range(megabytes):
                body.write(b" " * MEGABYTE)
    return ["analyze", "a.docx"]


def wide_sheet():
    book = openpyxl.Workbook()
    book.active["XFD1"] = "门"
    book.save("a.xlsx")
    return ["analyze", "a.xlsx"]


def selection(condition):
    hypotaxis.analyze("门开了。", output="r.jsonl")
    return ["select", "r.jsonl", "--where", condition]


def many_systems():
    Path("systems").mkdir()
    for number in range(300):
        Path(f"systems/{number}.txt").write_text("The door opened.")
    return [*file("zh.txt", "门开了。"), "systems"]


CASES = {
    "line": (lambda: file("a.txt", "门" * 20_000_000), "100,000 characters"),
    "unit": (lambda: file("a.tmx", TMX.format("门" * 10_000_000)), "100,000 characters"),
    "term": (
        lambda: file("a.csv", f"{'门' * 90_000},door\n灯,light\n", [*file("a.txt", "灯", ["parse"]), "--glossary"]),
        "200 characters",
    ),
    "long condition": (lambda: selection("depth > 1 or " * 5_000), "2,000 characters"),
    "deep condition": (lambda: selection("-" * 1_500 + "depth > 1"), "50 levels"),
    "record": (lambda: file("r.jsonl", b"[" * 110_000_000, ["report"]), "100,000,000 characters"),
    "tsv": (lambda: file("a.tsv", ("门\t" + "ab\t" * 30_000 + "\n") * 100), "5,000 columns"),
    "sheet": (wide_sheet, "5,000 columns"),
    "texts": (many_systems, "200 texts"),
    "keys": (lambda: file("a.jsonl", "".join(f'{{"k{n}": "门"}}\n' for n in range(200_000))), "1,000 keys"),
    "deep json": (lambda: file("a.jsonl", '{"a":' * 15_000 + "1" + "}" * 15_000), "50 levels"),
    "tags": (lambda: file("a.tmx", TMX.format("<ph/>" * 5_000_000)), "500,000 tags"),
    "deep xml": (lambda: file("a.tmx", TMX.format("<hi>" * 250 + "门" + "</hi>" * 250)), "200 levels"),
    "deeper xml": (lambda: file("a.tmx", TMX.format("<hi>" * 200_000)), "200 levels"),
    "entities": (lambda: file("a.tmx", f"<!DOCTYPE tmx [{ENTITY_BOMB}]>" + TMX.format("&e11;")), "amplification"),
    "line number": (lambda: file("a.conllu", f"# line = 99999999\n{ONE_WORD_TREE}"), "1,000 empty lines"),
    "line count": (lambda: file("a.conllu", f"# lines = 99999999\n{ONE_WORD_TREE}"), "1,000 empty lines"),
    "gzip": (lambda: file("a.txt.gz", gzip.compress(b"a\n" * 5_000_000) * 300), "100 times"),
    "zip": (lambda: word_document(50), "100 times"),
    "office": (lambda: word_document(510, incompressible_megabytes=6), "500 MB"),
}


@pytest.fixture(scope="module")
def runner():
    command = [sys.executable, "-c", CAPPED_RUNNER]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        yield process


@pytest.mark.parametrize("case", CASES)
def test_the_refusal_is_one_line_with_the_cause(write, runner, case):
    prepare, cause = CASES[case]
    print(json.dumps([str(Path.cwd()), *prepare()]), file=runner.stdin, flush=True)
    exit_code = int(runner.stdout.readline())
    message = Path("stderr").read_text("utf-8")
    assert exit_code == 2, message[-500:]
    assert cause in message
    assert message.count("\n") == 1


@pytest.mark.parametrize("name", [name for name in vars(limits) if name.isupper()])
def test_the_manual_states_the_limit(name):
    page = (Path(__file__).parents[1] / "docs/limits.md").read_text("utf-8")
    limit = getattr(limits, name)
    figure = f"{limit // MEGABYTE} MB" if name.endswith("_BYTES") else f"{limit:,}"
    assert re.search(rf"\| {figure} [^\n]*<!-- {name} -->", page)
