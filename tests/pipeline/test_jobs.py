"""Results are the same, and in the same order, however many workers make them."""

import multiprocessing
import os
import signal
import subprocess
import sys
import warnings
from pathlib import Path

import onnxruntime
import pytest

import hypotaxis
from hypotaxis.core.arrays import fork
from hypotaxis.parsing import graphs
from hypotaxis.pipeline import workers
from hypotaxis.pipeline.loading import Model, load_model
from hypotaxis.pipeline.workers import Workers

PAIR = "zh.txt", "free.txt"
COMMANDS = [
    ["analyze", *PAIR, "literal.txt", "--glossary", "glossary.csv", "-o", "x.jsonl", "-o", "x.html"],
    ["analyze", *PAIR, "--reference", "literal.txt", "--measures", "all", "-o", "x.csv", "-o", "x.html", "--json"],
    ["analyze", *PAIR, "literal.txt", "--documents", "-o", "x.jsonl", "-o", "x.parquet"],
    ["analyze", "texts", "--measures", "lexical", "-o", "x.jsonl"],
    ["parse", "zh.txt", "--adapt"],
    ["align", *PAIR, "--words"],
    ["clean", *PAIR, "-o", "x.parquet"],
    ["label", *PAIR, "--both"],
    ["split", "zh.txt", "-o", "x.jsonl"],
    ["terms", *PAIR],
    ["grade", "free.txt", "--lines"],
]


@pytest.fixture
def texts(write, examples):
    for path in examples.glob("*.*"):
        write(path.name, path.read_bytes())
        if path.name in PAIR:
            write(f"texts/{path.name}", path.read_bytes())


@pytest.fixture
def sent(monkeypatch):
    """The number of jobs of each call that left this process."""
    calls = []
    run_in_processes = workers._run_in_processes

    def record_call(work, tasks, jobs):
        calls.append(jobs)
        return run_in_processes(work, tasks, jobs)

    monkeypatch.setattr(workers, "_run_in_processes", record_call)
    return calls


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_two_jobs_on_small_chunks_give_what_one_gives_on_the_whole(run, texts, monkeypatch, sent, command):
    def outputs(jobs):
        finished = run(*command, "--jobs", jobs)
        assert finished.code == 0, finished.err
        return finished.out, {path.name: path.read_bytes() for path in Path().glob("x.*")}

    alone = outputs(1)
    assert not sent
    monkeypatch.setattr(Model, "chunk", 40)
    assert outputs(2) == alone
    assert set(sent) == {2}


def test_python_gets_the_same_objects(examples, monkeypatch, sent):
    monkeypatch.setattr(Model, "chunk", 40)
    paths = [examples / name for name in PAIR]

    def trees(jobs):
        sentences = hypotaxis.parse(paths[0], jobs=jobs)
        return [(sentence.line, sentence.words, sentence.heads.tolist()) for sentence in sentences]

    assert hypotaxis.analyze(*paths, jobs=2) == hypotaxis.analyze(*paths, jobs=1)
    assert trees(jobs=2) == trees(jobs=1)
    assert len(sent) == 2


@pytest.mark.filterwarnings("ignore:Few of these words")
def test_a_folder_that_can_only_parse_serves_the_workers(write, examples, monkeypatch, sent):
    monkeypatch.setattr(Model, "chunk", 40)
    lines = (examples / "literal.txt").read_text("utf-8").splitlines()
    hypotaxis.train_classifier({"early": lines[:4], "late": lines[4:]}, output="classifier", jobs=2)
    rows = hypotaxis.classify(lines, classifier="classifier", jobs=2)
    assert [row["label"] for row in rows] == ["early"] * 4 + ["late"] * 4
    assert sent == [2, 2]


def test_a_small_input_starts_no_process(examples, sent):
    assert hypotaxis.analyze(examples / "zh.txt", jobs=2).summary["segments"] == 8
    assert not sent


def test_results_come_in_order_and_few_tasks_are_drawn_ahead():
    drawn = []

    def tasks():
        for number in range(40):
            drawn.append(number)
            yield number

    results = Workers(2).map(lambda task: (task, os.getpid()), tasks())
    for number, (task, pid) in enumerate(results):
        assert task == number
        assert pid != os.getpid()
        assert len(drawn) <= number + 5


def test_a_workers_warning_and_error_reach_the_user():
    def work(task):
        warnings.warn("odd", hypotaxis.InputWarning, stacklevel=1)
        if task == 7:
            raise hypotaxis.InputError("line 7 is wrong")

    with (
        pytest.warns(hypotaxis.InputWarning, match="odd") as caught,
        pytest.raises(hypotaxis.InputError, match="line 7"),
    ):
        list(Workers(2).map(work, range(9)))
    assert len(caught) == 1


def test_a_killed_worker_is_a_clear_error_and_the_next_call_works():
    with pytest.raises(hypotaxis.InputError, match="fewer --jobs"):
        list(Workers(2).map(lambda _: os.kill(os.getpid(), signal.SIGKILL), range(9)))
    assert list(Workers(2).map(abs, range(9))) == list(range(9))


def test_a_script_needs_no_main_guard(write):
    code = "from hypotaxis.pipeline.workers import Workers\nprint('once')\nprint(sum(Workers(2).map(abs, range(9))))"
    assert subprocess.run([sys.executable, write("s.py", code)], capture_output=True, text=True).stdout == "once\n36\n"


PATIENCE = 40  # seconds: far more than these scripts take, and less than workers stay idle


def run_script(write, code):
    """Returns once the script's workers have ended too, since they hold its pipes. Its process group is its own."""
    path = write("s.py", f"import os, signal\nfrom hypotaxis.pipeline.workers import *\n{code}")
    command = [sys.executable, path]
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, start_new_session=True)


def test_a_call_in_the_users_executor_does_not_hold_up_its_end(write):
    code = """
from concurrent.futures import ProcessPoolExecutor
def is_alone(jobs):
    return os.getpid() in set(Workers(jobs).map(lambda _: os.getpid(), range(9)))
is_alone(2)  # so that the fork inherits a pool
with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as executor:
    print(*executor.map(is_alone, [2, None]))
"""
    assert run_script(write, code).stdout == "False True\n"


def test_ctrl_c_while_workers_start_prints_nothing(write):
    write("sitecustomize.py", "import os, signal\nif 'IS_WORKER' in os.environ: os.killpg(0, signal.SIGINT)")
    code = """
from hypotaxis.pipeline import workers
signal.signal(signal.SIGINT, signal.default_int_handler)
workers._WORKER_ENVIRONMENT |= {"IS_WORKER": "1", "PYTHONPATH": os.getcwd()}
try:
    list(Workers(2).map(abs, range(9)))
except KeyboardInterrupt:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    print("stopped", sum(Workers(2).map(abs, range(9))))
    stop_workers()
"""
    finished = run_script(write, code)
    assert (finished.stdout, finished.stderr) == ("stopped 36\n", "")


def test_workers_end_with_a_parent_that_is_killed(write):
    finished = run_script(write, "list(Workers(2).map(abs, range(9)))\nos.kill(os.getpid(), signal.SIGKILL)")
    assert finished.returncode == -signal.SIGKILL


def test_a_worker_with_another_model_is_refused():
    reload, (name, gpu, identity) = load_model().__reduce__()
    assert reload(name, gpu, identity) is load_model()
    with pytest.raises(hypotaxis.InputError, match="every node"):
        reload(name, gpu, identity.replace("version:", "version:9"))


def test_both_forks_get_all_items():
    one, other = fork(range(5))
    assert [next(one), next(other), next(other), *one, *other] == [0, 0, 1, 1, 2, 3, 4, 2, 3, 4]


def test_wrong_jobs_are_refused(run, texts):
    assert "--jobs as 1 or more" in run("parse", "zh.txt", "--jobs", "0").err


@pytest.mark.skipif(graphs.GPU_PROVIDER in onnxruntime.get_available_providers(), reason="there is a GPU")
@pytest.mark.filterwarnings("ignore:Specified provider")
def test_a_gpu_that_is_missing_is_an_error_and_no_fallback(run, texts):
    assert "onnxruntime-gpu" in run("parse", "zh.txt", "--gpu").err
    with pytest.raises(hypotaxis.InputError, match="could not use a GPU"):
        graphs.open_graph(load_model().folder / "linker.onnx", gpu=True)


def test_a_worker_of_the_users_pool_works_alone(monkeypatch):
    monkeypatch.setitem(multiprocessing.current_process()._config, "daemon", True)
    assert set(Workers(2).map(lambda _: os.getpid(), range(9))) == {os.getpid()}


def test_onnxruntime_keeps_no_telemetry(tmp_path):
    """With it on, its identifier and its queue of events appear in the home folder."""
    environment = {key: text for key, text in os.environ.items() if not key.startswith(("ORT_", "XDG_", "CI"))}
    command = [sys.executable, "-m", "hypotaxis", "parse", "-"]
    subprocess.run(command, input=b"It rains.", env=environment | {"HOME": str(tmp_path)}, check=True)
    assert not list(tmp_path.rglob("*"))
