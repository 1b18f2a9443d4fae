import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

from hypotaxis.core import atomic
from hypotaxis.core.atomic import atomic_file, atomic_folder, open_output


def names():
    return sorted(path.name for path in Path().iterdir())


def die_within(opener, name):
    """Runs a process that ends within a block, without unwinding, as a killed one does."""
    script = f"from hypotaxis.core.atomic import *\nwith {opener}(Path({name!r})):\n    os._exit(9)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 9


def test_a_killed_run_leaves_the_old_output_and_nothing_else(write):
    write("r.csv", "old")
    descriptor = atomic._create_unnamed(Path())
    if descriptor is None:
        pytest.skip("the file system has no files without a name")
    os.close(descriptor)
    die_within("open_output", "r.csv")
    assert (names(), Path("r.csv").read_text()) == (["r.csv"], "old")


@pytest.mark.parametrize("opener", [atomic_file, atomic_folder])
def test_the_next_run_removes_the_draft_of_a_killed_one_but_not_of_a_live_one(write, opener):
    live_draft = write(f".r.{os.getppid()}.part", "")
    die_within(opener.__name__, "r")
    assert len(names()) == 2
    with opener(Path("r")):
        pass
    assert names() == [live_draft.name, "r"]


@pytest.mark.parametrize("lacking", ["nothing", "links", "unnamed files"])
def test_an_output_is_whole_and_keeps_its_mode(write, monkeypatch, lacking):
    def refuse(*_, **__):
        raise OSError(errno.EPERM, "Operation not permitted")

    if lacking == "links":
        monkeypatch.setattr(os, "link", refuse)
    if lacking == "unnamed files":
        monkeypatch.setattr(atomic, "_create_unnamed", lambda _: None)
    path = write("r.csv", "old")
    path.chmod(0o640)
    with open_output(path) as file:
        file.write(b"new")
        assert path.read_text() == "old"
    assert (names(), path.read_text(), path.stat().st_mode & 0o777) == (["r.csv"], "new", 0o640)
