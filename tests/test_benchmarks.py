"""Benchmarks and scripts are not run here, but they must keep up with the code that they import."""

import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PROGRAMS = [path for folder in ("benchmarks", "scripts") for path in sorted((ROOT / folder).glob("*.py"))]


@pytest.mark.parametrize("path", [path for path in PROGRAMS if path.stem != "peers"], ids=lambda path: path.name)
def test_its_imports_are_there(path, monkeypatch):
    monkeypatch.syspath_prepend(path.parent)
    assert any(map(callable, runpy.run_path(str(path)).values()))
