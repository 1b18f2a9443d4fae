"""The commands of the base install, in a process that can import nothing but its libraries."""

import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions, requires
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
SCRIPT = """
import sys
from importlib.machinery import PathFinder

class BaseFinder(PathFinder):
    @classmethod
    def find_spec(cls, name, path=None, target=None):
        return None if name in sys.argv[1:] else super().find_spec(name, path, target)

sys.meta_path[sys.meta_path.index(PathFinder)] = BaseFinder
import hypotaxis

for name in hypotaxis.__all__:
    getattr(hypotaxis, name)
sources = ["门开了。", "她昨天买的书很贵。", "如果下雨，我们就不去。"] * 4
literal = ["The door opened.", "The book that she bought yesterday is dear.", "If it rains, we stay."] * 4
free = ["It opened.", "She bought a dear book.", "Rain will keep us at home."] * 4
hypotaxis.analyze(sources, {"literal": literal, "free": free}, output="result.parquet")
hypotaxis.report("result.parquet", output="report.html")
hypotaxis.grade(literal)
for train in hypotaxis.train_grader, hypotaxis.train_classifier, hypotaxis.train_terms:
    try:
        train([], output="model")
    except hypotaxis.InputError as error:
        print(error)
"""


def base_distributions():
    pending = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    names = {"hypotaxis"}
    while pending:
        requirement = Requirement(pending.pop())
        name = canonicalize_name(requirement.name)
        if name not in names and (not requirement.marker or requirement.marker.evaluate({"extra": ""})):
            names.add(name)
            pending += requires(name) or []
    return names


def test_only_training_needs_an_extra_and_it_says_which(tmp_path):
    base = base_distributions()
    lacking = [
        module
        for module, distributions in packages_distributions().items()
        if base.isdisjoint(map(canonicalize_name, distributions)) and module not in sys.stdlib_module_names
    ]
    assert {"scipy", "sklearn", "torch", "wordfreq"} <= set(lacking)
    output = subprocess.check_output([sys.executable, "-c", SCRIPT, *lacking], cwd=tmp_path, text=True)
    assert output.count("This needs the extra `fit`") == output.count("pip install '.[fit]'") == 3
