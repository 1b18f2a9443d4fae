import json
import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import portalocker
import pyarrow.parquet
import pytest

import hypotaxis
from hypotaxis.metrics.indicators.change import count_change
from hypotaxis.pipeline.analyzer import Analyzer
from hypotaxis.pipeline.loading import Model
from hypotaxis.results import shards, stored

SOURCE = Path("zh.txt")
TRANSLATION = Path("free.txt")
FOLDER = Path("out")
SEGMENTS = 16

# The command line with the limits of `small_shards`, and a pause after each shard in which a signal can arrive.
SLOW_MAIN = """
import time
from hypotaxis.cli.main import main
from hypotaxis.pipeline.loading import Model
from hypotaxis.results import shards

flush = shards.Shards.flush

def flush_and_pause(self):
    flush(self)
    time.sleep(0.3)

Model.chunk = 100
shards.MAX_SHARD_ROWS = 3
shards.Shards.flush = flush_and_pause
main()
"""
SLOW_COMMAND = [sys.executable, "-c", SLOW_MAIN, "analyze", SOURCE, TRANSLATION, "-o", FOLDER]


@pytest.fixture(autouse=True)
def small_shards(write, examples, monkeypatch):
    """Makes several jobs and several shards of a few lines."""
    for path in SOURCE, TRANSLATION:
        write(path, (examples / path).read_bytes() * 2)
    monkeypatch.setattr(Model, "chunk", 100)
    monkeypatch.setattr(shards, "MAX_SHARD_ROWS", 3)


@pytest.fixture
def analysed(monkeypatch):
    """Collects the numbers of the segments that are analysed, and not read back."""
    numbers = []
    analyze_job = Analyzer.__call__

    def note_and_analyze(self, job):
        records = analyze_job(self, job)
        numbers.extend(record["segment"] for record in records)
        return records

    monkeypatch.setattr(Analyzer, "__call__", note_and_analyze)
    return numbers


def analyze(output=FOLDER, **options):
    return hypotaxis.analyze(SOURCE, TRANSLATION, output=output, jobs=1, **options)


def stop_at(segment):
    def progress(done, total):
        if done >= segment:
            raise KeyboardInterrupt

    return progress


@pytest.mark.parametrize("stop", [0, 5, 13])
@pytest.mark.parametrize("kind", ["lines", "with history", "documents"])
def test_a_stopped_run_goes_on_to_the_same_rows_and_does_none_twice(examples, analysed, stop, kind):
    options = {
        "lines": {},
        "with history": {"glossary": examples / "glossary.csv", "measures": "lexical"},
        "documents": {"documents": True},
    }[kind]
    unbroken = analyze("unbroken.jsonl", **options)
    with pytest.raises(KeyboardInterrupt):
        analyze(progress=stop_at(stop), **options)
    saved = pyarrow.parquet.read_table(FOLDER).num_rows if shards.shards_in(FOLDER) else 0
    assert saved >= stop or kind == "documents"

    analysed.clear()
    assert analyze([FOLDER, "resumed.jsonl"], **options) == unbroken
    assert analysed == list(range(saved + 1, len(unbroken.segments) + 1))
    assert hypotaxis.report(FOLDER) == unbroken
    assert Path("resumed.jsonl").read_bytes() == Path("unbroken.jsonl").read_bytes()
    stored_lines = pyarrow.parquet.read_table(FOLDER)["record"].to_pylist()
    assert [json.loads(line) for line in stored_lines] == unbroken.segments


def test_a_run_stopped_before_a_measure_was_added_is_refused_and_left_as_it_was(monkeypatch):
    def count_one_more(source, target):
        return count_change(source, target) | {"source_words": source.words.counts}

    with pytest.raises(KeyboardInterrupt):
        analyze(progress=stop_at(5))
    saved = shards.shards_in(FOLDER)
    monkeypatch.setattr("hypotaxis.pipeline.describe.count_change", count_one_more)
    with pytest.raises(hypotaxis.InputError, match="holds a run with other measures"):
        analyze()
    assert shards.shards_in(FOLDER) == saved


def test_a_shard_that_ends_within_a_job_is_refused():
    with pytest.raises(KeyboardInterrupt):
        analyze(progress=stop_at(5))
    *_, last = shards.shards_in(FOLDER).values()
    table = pyarrow.parquet.read_table(last)
    pyarrow.parquet.write_table(table.slice(0, len(table) - 1), last)
    with pytest.raises(hypotaxis.InputError, match="where no run of this input would"):
        analyze()


def test_a_lost_or_damaged_shard_is_noticed_and_made_again_alone(analysed):
    unbroken = analyze()
    paths = shards.shards_in(FOLDER)
    _, before_second, before_third, *_ = paths
    second = paths[before_second]
    second.write_bytes(second.read_bytes()[:-20])
    with pytest.raises(hypotaxis.InputError, match=f"{second.name} is damaged"):
        analyze()

    second.unlink()
    with pytest.raises(hypotaxis.InputError, match=f"lacks the shard from segment {before_second + 1} on"):
        hypotaxis.report(FOLDER)

    analysed.clear()
    assert analyze() == unbroken
    assert analysed == list(range(before_second + 1, before_third + 1))


def test_changed_input_or_settings_are_refused_and_nothing_is_lost(write):
    first_result = analyze()
    text = TRANSLATION.read_text("utf-8")
    with pytest.raises(hypotaxis.InputError, match="settings"):
        analyze(lines=True)
    write(TRANSLATION, text.replace("spring", "summer"))
    with pytest.raises(hypotaxis.InputError, match="other input"):
        analyze()
    write(TRANSLATION, text.replace("\n", "\r\n"), "utf-16")
    assert analyze() == first_result


def test_a_folder_of_something_else_is_refused(write):
    note = write("notes/a.txt", "mine")
    with pytest.raises(hypotaxis.InputError, match="something else"):
        analyze("notes")
    assert list(note.parent.iterdir()) == [note]


def test_the_folder_of_a_running_job_is_refused():
    analyze()
    with portalocker.Lock(FOLDER / shards.LOCK_FILE), pytest.raises(hypotaxis.InputError, match="Another run"):
        analyze()


def test_a_file_system_without_locks_is_used_with_a_warning(monkeypatch):
    def refuse(*_):
        raise portalocker.LockException

    monkeypatch.setattr(portalocker, "lock", refuse)
    with pytest.warns(hypotaxis.InputWarning, match="cannot be locked"):
        analyze()
    assert (FOLDER / shards.RUN_FILE).exists()


def test_an_input_that_shrinks_in_mid_run_is_an_error(write):
    write(SOURCE, ("雨停了。" + " " * 5_000 + "\n") * SEGMENTS)  # more than one read's buffer holds
    with pytest.raises(hypotaxis.InputError, match="ended after"):
        analyze(progress=lambda *_: write(SOURCE, ""))


def test_select_and_report_work_from_shards_with_several_jobs(run, monkeypatch):
    result = analyze([FOLDER, "first.html"])
    monkeypatch.setattr(stored, "CHUNK_BYTES", 1)
    assert hypotaxis.select(FOLDER, "words > 14", jobs=2) == hypotaxis.select(result, "words > 14")
    assert run("report", FOLDER, "-o", "again.html", "--jobs", 2).code == 0
    assert Path("again.html").read_bytes() == Path("first.html").read_bytes()


def test_a_last_slash_means_a_folder_and_nothing_else_goes_into_it(run, write):
    draft = write(".r.jsonl.123.part", "left by a kill")
    assert run("analyze", SOURCE, TRANSLATION, "-o", "run.v1/", "-o", "r.jsonl", "-j", 1).code == 0
    assert pyarrow.parquet.read_table("run.v1").num_rows == SEGMENTS
    assert not draft.exists()
    assert "take it for a shard" in run("select", "run.v1", "--where", "flags", "-o", "run.v1/a.parquet").err
    assert "take it for a shard" in run("analyze", SOURCE, TRANSLATION, "-o", "new/", "-o", "new/a.html").err


def test_an_unfinished_run_says_so():
    with pytest.raises(KeyboardInterrupt):
        analyze(progress=stop_at(5))
    with pytest.warns(hypotaxis.InputWarning, match="not finished"):
        assert 5 <= hypotaxis.report(FOLDER, output="r.html").summary["segments"] < SEGMENTS
    assert "a run that is not finished" in Path("r.html").read_text("utf-8")


@pytest.mark.parametrize("signal_number", [signal.SIGKILL, signal.SIGINT])
def test_a_real_signal_loses_no_row_and_leaves_no_worker(signal_number):
    command = [*SLOW_COMMAND, "--jobs", "2"]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True, text=True)
    while not shards.shards_in(FOLDER):
        assert process.poll() is None
        time.sleep(0.02)
    if signal_number == signal.SIGINT:
        os.killpg(process.pid, signal_number)  # Ctrl-C reaches the workers too
    else:
        process.send_signal(signal_number)
    _, stderr = process.communicate(timeout=60)  # the workers share the pipe, so this waits for them too
    assert process.returncode != 0
    assert "Traceback" not in stderr
    assert ("goes on from out" in stderr) == (signal_number == signal.SIGINT)
    assert analyze() == analyze(output=None)
    assert not list(FOLDER.glob(".*"))


def test_a_full_disk_is_a_clear_error_and_the_run_goes_on():
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (9_000, 9_000))

    finished = subprocess.run(
        [*SLOW_COMMAND, "--jobs", "1"], capture_output=True, text=True, preexec_fn=limit_file_size
    )
    assert finished.returncode == 2
    assert "File too large. The same command goes on from out" in finished.stderr
    assert analyze() == analyze(output=None)
