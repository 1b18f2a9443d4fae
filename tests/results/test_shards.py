import json
import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import pyarrow.parquet
import pytest
from filelock import FileLock

import hypotaxis
from hypotaxis.pipeline.analyzer import Analyzer
from hypotaxis.pipeline.loading import Model
from hypotaxis.results import shards, stored

TEXTS = Path("zh.txt"), Path("free.txt")


@pytest.fixture(autouse=True)
def small(write, examples, monkeypatch):
    for path in TEXTS:
        write(path, (examples / path).read_bytes() * 2)
    monkeypatch.setattr(Model, "chunk", 100)
    monkeypatch.setattr(shards, "MOST_ROWS", 3)


@pytest.fixture
def made(monkeypatch):
    """The segments that are analysed, and not read back."""
    numbers, real = [], Analyzer.__call__

    def call(self, job):
        numbers.extend(range(job.task.done + 1, job.task.done + len(job.task.rows) + 1))
        return real(self, job)

    monkeypatch.setattr(Analyzer, "__call__", call)
    return numbers


def analyze(**options):
    return hypotaxis.analyze(*TEXTS, **{"output": "out", "jobs": 1} | options)


def stop_at(segment):
    def progress(done, _):
        if done >= segment:
            raise KeyboardInterrupt

    return progress


@pytest.mark.parametrize("stop", [0, 5, 13])
@pytest.mark.parametrize("kind", ["plain", "in turn", "documents"])
def test_a_stopped_run_goes_on_to_the_same_rows_and_does_none_twice(examples, made, stop, kind):
    options = {
        "in turn": {"glossary": examples / "glossary.csv", "measures": "lexical"},
        "documents": {"documents": True},
    }.get(kind, {})
    whole = analyze(output="whole.jsonl", **options)
    made.clear()
    with pytest.raises(KeyboardInterrupt):
        analyze(progress=stop_at(stop), **options)
    kept = pyarrow.parquet.read_table("out").num_rows if shards.shards_in(Path("out")) else 0
    assert kept >= stop or kind == "documents"
    made.clear()
    assert analyze(output=["out", "again.jsonl"], **options) == whole == hypotaxis.report("out")
    assert made == list(range(kept + 1, len(whole.segments) + 1))
    assert Path("again.jsonl").read_bytes() == Path("whole.jsonl").read_bytes()
    assert list(map(json.loads, pyarrow.parquet.read_table("out")["record"].to_pylist())) == whole.segments


def test_a_lost_or_damaged_shard_is_noticed_and_made_again_alone(made):
    whole, (_, (before, second), (after, _), *_) = analyze(), shards.shards_in(Path("out")).items()
    second.write_bytes(second.read_bytes()[:-20])
    with pytest.raises(hypotaxis.InputError, match=f"{second.name} is damaged"):
        analyze()
    second.unlink()
    with pytest.raises(hypotaxis.InputError, match=f"lacks the shard from segment {before + 1} on"):
        hypotaxis.report("out")
    made.clear()
    assert (analyze(), made) == (whole, list(range(before + 1, after + 1)))


def test_changed_input_or_settings_are_refused_and_nothing_is_lost(write):
    whole, text = analyze(), TEXTS[1].read_text("utf-8")
    with pytest.raises(hypotaxis.InputError, match="settings"):
        analyze(lines=True)
    write(TEXTS[1], text.replace("spring", "summer"))
    with pytest.raises(hypotaxis.InputError, match="other input"):
        analyze()
    write(TEXTS[1], text.replace("\n", "\r\n"), "utf-16")
    assert analyze() == whole


def test_a_folder_of_something_else_or_of_a_running_job_is_refused(write):
    write("notes/a.txt", "mine")
    with pytest.raises(hypotaxis.InputError, match="something else"):
        analyze(output="notes")
    assert os.listdir("notes") == ["a.txt"]  # noqa: PTH208
    analyze()
    with FileLock("out/_lock"), pytest.raises(hypotaxis.InputError, match="Another run"):
        analyze()


def test_an_input_that_shrinks_in_mid_run_is_an_error(write):
    write(TEXTS[0], ("雨停了。" + " " * 5_000 + "\n") * 16)
    with pytest.raises(hypotaxis.InputError, match="ended after"):
        analyze(progress=lambda *_: write(TEXTS[0], ""))


def test_select_and_report_work_from_shards_with_several_jobs(run, monkeypatch):
    whole = analyze(output=["out", "whole.html"])
    monkeypatch.setattr(stored, "CHUNK", 1)
    assert hypotaxis.select("out", "words > 14", jobs=2) == hypotaxis.select(whole, "words > 14")
    assert run("report", "out", "-o", "again.html", "--jobs", 2).code == 0
    assert Path("again.html").read_bytes() == Path("whole.html").read_bytes()


def test_a_last_slash_means_a_folder_and_nothing_else_goes_into_it(run, write):
    write(".r.jsonl.123.part", "left by a kill")
    assert run("analyze", *TEXTS, "-o", "run.v1/", "-o", "r.jsonl", "-j", 1).code == 0
    assert (pyarrow.parquet.read_table("run.v1").num_rows, list(Path().glob(".*.part"))) == (16, [])
    assert "take it for a shard" in run("select", "run.v1", "--where", "flags", "-o", "run.v1/a.parquet").err
    assert "take it for a shard" in run("analyze", *TEXTS, "-o", "new/", "-o", "new/a.html").err


def test_an_unfinished_run_says_so():
    with pytest.raises(KeyboardInterrupt):
        analyze(progress=stop_at(5))
    with pytest.warns(hypotaxis.InputWarning, match="not finished"):
        assert 5 <= hypotaxis.report("out", output="r.html").summary["segments"] < 16
    assert "a run that is not finished" in Path("r.html").read_text("utf-8")


SCRIPT = """
import time, hypotaxis.pipeline.loading, hypotaxis.results.shards as shards
from hypotaxis.cli.main import main
hypotaxis.pipeline.loading.Model.chunk, shards.MOST_ROWS, flush = 100, 3, shards.Shards.flush
shards.Shards.flush = lambda self: (flush(self), time.sleep(0.3))
main()
"""
COMMAND = [sys.executable, "-c", SCRIPT, "analyze", *map(str, TEXTS), "-o", "out", "--jobs"]


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT])
def test_a_real_signal_loses_no_row_and_leaves_no_worker(number):
    process = subprocess.Popen([*COMMAND, "2"], stderr=subprocess.PIPE, start_new_session=True, text=True)
    while not shards.shards_in(Path("out")):
        assert process.poll() is None
        time.sleep(0.02)
    (os.kill if number == signal.SIGKILL else os.killpg)(process.pid, number)
    said = process.communicate(timeout=60)[1]  # the workers share the pipe, so this waits for them too
    assert process.returncode and "Traceback" not in said
    assert ("goes on from out" in said) == (number == signal.SIGINT)
    assert analyze() == analyze(output=None)
    assert not list(Path("out").glob(".*"))


def test_a_full_disk_is_a_clear_error_and_the_run_goes_on():
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (9_000, 9_000))

    ended = subprocess.run([*COMMAND, "1"], capture_output=True, text=True, preexec_fn=limit)
    assert (ended.returncode, "File too large. The same command goes on from out" in ended.stderr) == (2, True)
    assert analyze() == analyze(output=None)
