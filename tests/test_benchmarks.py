"""Benchmarks and scripts are not run here, but they must keep up with the code that they import."""

import inspect
import runpy
from pathlib import Path

import pytest

import hypotaxis

ROOT = Path(__file__).parents[1]
PROGRAMS = [path for folder in ("benchmarks", "scripts") for path in sorted((ROOT / folder).glob("*.py"))]


@pytest.mark.parametrize("path", [path for path in PROGRAMS if path.stem != "peers"], ids=lambda path: path.name)
def test_its_imports_are_there(path, monkeypatch):
    monkeypatch.syspath_prepend(path.parent)
    assert any(map(callable, runpy.run_path(str(path)).values()))


def test_every_public_function_is_timed(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    benchmark = runpy.run_path(str(ROOT / "benchmarks/commands.py"))
    timed = {call.function for call in benchmark["CALLS"] + benchmark["BUDGETED_CALLS"]}
    assert timed == set(filter(inspect.isfunction, (getattr(hypotaxis, name) for name in hypotaxis.__all__)))
