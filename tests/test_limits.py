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

MEMORY, SECONDS = 700 << 20, 20  # beyond what the loaded program has
CAPPED = f"""
import json, os, resource, sys
import hypotaxis, hypotaxis.api.analyze, hypotaxis.api.report, hypotaxis.io.formats.tmx, openpyxl
from hypotaxis.cli.main import main
for line in sys.stdin:
    if not (child := os.fork()):
        most = int(open("/proc/self/statm").read().split()[0]) * os.sysconf("SC_PAGE_SIZE") + {MEMORY}
        resource.setrlimit(resource.RLIMIT_AS, (most, most))
        resource.setrlimit(resource.RLIMIT_CPU, ({SECONDS}, {SECONDS}))
        folder, *sys.argv[1:] = json.loads(line)
        os.chdir(folder)
        os.dup2(os.open("said", os.O_WRONLY | os.O_CREAT), 2)
        try:
            main()
        except SystemExit as ended:
            os._exit(ended.code)
        finally:
            os._exit(1)
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
"""
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
TMX = '<tmx><header srclang="zh"/><body><tu><tuv lang="zh"><seg>{}</seg></tuv></tu></body></tmx>'
WORD = "1\t门\t门\tNOUN\t_\t_\t0\troot\t_\t_\n\n"
LAUGHS = "".join(f'<!ENTITY e{at} "{f"&e{at - 1};" * 10 if at else "ha"}">' for at in range(12))


def text(name, make, *before):
    def write():
        Path(name).write_bytes(own if isinstance(own := make(), bytes) else own.encode())
        return [*(before or ["analyze"]), name]

    return write


def word(size, padding=0):
    def write():
        with zipfile.ZipFile("a.docx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr("padding", bytes(padding), zipfile.ZIP_STORED)
            with archive.open("word/document.xml", "w") as body:
                for _ in range(size >> 20):
                    body.write(b" " * (1 << 20))
        return ["analyze", "a.docx"]

    return write


def sheet():
    (book := openpyxl.Workbook()).active["XFD1"] = "门"
    book.save("a.xlsx")
    return ["analyze", "a.xlsx"]


def condition(where):
    return lambda: hypotaxis.analyze("门开了。", output="r.jsonl") and ["select", "r.jsonl", "--where", where]


def systems():
    Path("systems").mkdir()
    for at in range(300):
        Path(f"systems/{at}.txt").write_text("The door opened.")
    return [*text("zh.txt", lambda: "门开了。")(), "systems"]


CASES = {
    "line": (text("a.txt", lambda: "门" * 20_000_000), "100,000 characters"),
    "unit": (text("a.tmx", lambda: TMX.format("门" * 10_000_000)), "100,000 characters"),
    "term": (
        text("a.csv", lambda: f"{'门' * 90_000},door\n灯,light\n", "parse", "a.csv", "--glossary"),
        "200 characters",
    ),
    "long condition": (condition("depth > 1 or " * 5_000), "2,000 characters"),
    "deep condition": (condition("-" * 1_500 + "depth > 1"), "50 levels"),
    "record": (text("r.jsonl", lambda: b"[" * 110_000_000, "report"), "100,000,000 characters"),
    "tsv": (text("a.tsv", lambda: ("门\t" + "ab\t" * 30_000 + "\n") * 100), "5,000 columns"),
    "sheet": (sheet, "5,000 columns"),
    "texts": (systems, "200 texts"),
    "keys": (text("a.jsonl", lambda: "".join(f'{{"k{at}": "门"}}\n' for at in range(200_000))), "1,000 keys"),
    "deep json": (text("a.jsonl", lambda: '{"a":' * 15_000 + "1" + "}" * 15_000), "50 levels"),
    "tags": (text("a.tmx", lambda: TMX.format("<ph/>" * 5_000_000)), "500,000 tags"),
    "deep xml": (text("a.tmx", lambda: TMX.format("<hi>" * 250 + "门" + "</hi>" * 250)), "200 levels"),
    "deeper xml": (text("a.tmx", lambda: TMX.format("<hi>" * 200_000)), "200 levels"),
    "entities": (text("a.tmx", lambda: f"<!DOCTYPE tmx [{LAUGHS}]>" + TMX.format("&e11;")), "amplification"),
    "line number": (text("a.conllu", lambda: f"# line = 99999999\n{WORD}"), "1,000 empty lines"),
    "line count": (text("a.conllu", lambda: f"# lines = 99999999\n{WORD}"), "1,000 empty lines"),
    "gzip": (text("a.txt.gz", lambda: gzip.compress(b"a\n" * 5_000_000) * 300), "100 times"),
    "zip": (word(50 << 20), "100 times"),
    "office": (word(510 << 20, 6 << 20), "500 MB"),
}


@pytest.fixture(scope="module")
def capped():
    with subprocess.Popen(
        [sys.executable, "-c", CAPPED], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as own:
        yield own


@pytest.mark.parametrize("case", CASES)
def test_the_refusal(write, capped, case):
    make, cause = CASES[case]
    print(json.dumps([str(Path.cwd()), *make()]), file=capped.stdin, flush=True)
    code, said = int(capped.stdout.readline()), Path("said").read_text("utf-8")
    assert (code, cause in said, said.count("\n")) == (2, True, 1), said[-500:]


def test_the_manual_states_each_limit():
    page = (Path(__file__).parents[1] / "docs/limits.md").read_text("utf-8")
    for name, value in ((name, value) for name, value in vars(limits).items() if name.isupper()):
        figure = f"{value >> 20} MB" if name in ("ALWAYS_UNPACKED", "LARGEST_OFFICE") else f"{value:,}"
        assert re.search(rf"\| {figure} [^\n]*<!-- {name} -->", page), name
