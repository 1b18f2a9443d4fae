import io
import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from udtools import udeval

import hypotaxis
from hypotaxis.cli import terminal


@pytest.fixture(autouse=True)
def files(write):
    write("zh.txt", "学生喜欢音乐。\n\n门开了。灯灭了。\n")
    write("en.txt", "Students like music.\n\nThe door opened and the light went out.\n")


def test_analyze_prints_a_summary_and_writes_a_line_a_segment(run):
    done = run("analyze", "zh.txt", "en.txt", "-o", "r.jsonl")
    assert (done.code, done.err) == (0, "")
    assert all(text in done.out for text in ("3 segments", "Reconstruction cost", "Native text has", "model:fast@"))
    assert [json.loads(line)["line"] for line in Path("r.jsonl").read_text("utf-8").splitlines()] == [1, 2, 3]


def test_json_is_the_python_summary(run):
    summary = json.loads(run("analyze", "en.txt", "zh.txt", "--json").out)
    assert summary == hypotaxis.analyze(Path("en.txt"), Path("zh.txt")).summary
    assert summary["source"]["language"] == "en"
    assert summary["translations"][0]["change"]["sentence_ratio"] == 3 / 2


def test_records_alone_go_down_a_pipe(run):
    done = run("analyze", "-", "-o", "-", stdin="门开了。\tThe door opened.\n")
    assert json.loads(done.out)["translations"][0]["text"] == "The door opened."


def test_the_official_scorer_accepts_what_parse_writes(run, write):
    write("odd.txt", "He  can't\xa0go\x0b# now\u2028_ 😀.\n他说：“好。”\n。\n")
    treebank = udeval.load_conllu(io.StringIO(run("parse", "odd.txt").out), "parsed", {})
    assert udeval.evaluate(treebank, treebank)["LAS"].f1 == 1
    assert "".join(treebank.characters) == "Hecan'tgo#now_😀.他说：“好。”。"


def test_with_lines_a_line_is_one_sentence(run):
    assert [run("parse", "zh.txt", *option).out.count("# text") for option in ([], ["--lines"])] == [3, 2]


def test_align_writes_a_line_a_segment(run):
    assert run("align", "zh.txt", "en.txt").out.split("\n")[:2] == ["0-0 1-1 2-2 3-3", ""]
    first = run("align", "zh.txt", "en.txt", "--words").out.split("\n")[0]
    assert first == "学生 喜欢 音乐 。\tStudents like music .\t0-0 1-1 2-2 3-3"


def test_outputs_read_back_with_their_empty_lines(run, write):
    write("gap.txt", "Students like music.\n\n\n")
    run("align", "zh.txt", "gap.txt", "--words", "-o", "a.tsv", "-o", "b.tsv")
    assert json.loads(run("evaluate", "align", "a.tsv", "--system", "b.tsv", "--json").out)["pairs"] == 3
    hypotaxis.parse(["Students like music.", "", ""], output="gap.conllu")
    assert hypotaxis.analyze(Path("zh.txt"), Path("gap.conllu")).summary["translations"][0]["flags"] == {"empty": 1}


def test_long_work_shows_progress(run, monkeypatch):
    monkeypatch.setattr(terminal, "QUIET_SECONDS", 0)
    assert run("analyze", "zh.txt").err == "0 of 3 segments\n"


def test_a_name_is_shown_as_text(run, write):
    write("[red]\x1b[2J.txt", "Students like music.\n\nIt opened.\n")
    assert "[red]\ufffd[2J" in run("analyze", "zh.txt", "[red]\x1b[2J.txt").out


MISTAKES = [
    ("analyze zh.txt short.txt -o r.csv", "zh.txt has 3 lines, short.txt has 1 line."),
    ("align zh.txt short.txt -o r.txt", "differ in length"),
    ("align zh.txt", "found 0 translations"),
    ("analyze empty.txt -o r.csv", "no text in empty.txt"),
    ("analyze zh.txt empty.txt", "no text in empty.txt"),
    ("parse picture.txt -o r.conllu", "picture.txt"),
    ("analyze missing.txt", "missing.txt: No such file"),
    ("analyze folder", "no text in folder/a.txt"),
    ("analyze folder en.txt", "each translation must be a folder"),
    ("analyze page.txt", "XML"),
    ("parse long.txt -o r.conllu", "long.txt, line 2: longer than the limit"),
    ("analyze zh.txt -o r.csv -o missing/r.jsonl", "Cannot write missing/r.jsonl"),
    ("analyze zh.txt -o zh.txt/r.csv", "Cannot write"),
    ("analyze zh.txt -o r.doc", ".jsonl, .parquet"),
    ("parse zh.txt -o folder", "it is a folder"),
    ("parse zh.txt -o ./zh.txt", "one of the input files"),
    ("parse en.txt --encoding klingon", "as klingon"),
    ("parse picture.txt --encoding ascii", "line 1: not text in ascii"),
    ("parse zh.txt -o r.jsonl", "writes CoNLL-U"),
    ("parse zh.txt --model best", "best is not a model"),
]


@pytest.mark.parametrize(("command", "message"), MISTAKES)
def test_a_mistake_gets_one_message_before_any_parsing_and_leaves_no_file(run, write, monkeypatch, command, message):
    write("short.txt", "Students like music.\n")
    write("empty.txt", " \n")
    write("picture.txt", b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9)
    write("page.txt", '<?xml version="1.0"?>')
    write("long.txt", "a\n" + "门" * 100_001)
    write("folder/a.txt", "")
    before = {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}
    monkeypatch.delattr("hypotaxis.parsing.engine.Engine.parse")
    done = run(*command.split())
    assert (done.code, done.out, done.err.count("\n")) == (2, "", 1)
    assert message in done.err
    assert {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")} == before


def test_the_main_job_needs_no_heavy_library():
    script = (
        "import sys, pathlib, hypotaxis; hypotaxis.analyze(pathlib.Path('zh.txt'), pathlib.Path('en.txt'));"
        "print({'torch', 'transformers', 'scipy', 'pyarrow', 'onnx'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_help_imports_no_numerical_library():
    script = "import sys, hypotaxis.cli.main; print({'numpy', 'onnxruntime', 'lxml'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_no_file(write, number):
    write("many.txt", "门开了。\n" * 200_000)
    before = set(Path().iterdir())
    command = [sys.executable, "-m", "hypotaxis", "parse", "many.txt", "-o", "r.conllu", "-o", "-"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)
    ) as process:
        process.stdout.readline()
        process.send_signal(number)
        process.stdout.read()
    assert (process.returncode, set(Path().iterdir())) == (128 + number, before)


def test_a_closed_pipe_ends_the_run_quietly(write):
    write("many.txt", "门开了。\n" * 5_000)
    command = [sys.executable, "-m", "hypotaxis", "parse", "many.txt"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b"# signature")
        process.stdout.close()
        assert b"Error" not in process.stderr.read()
