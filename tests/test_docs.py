import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest

from hypotaxis.measures.change import CHANGE
from hypotaxis.measures.complexity import COMPLEXITY
from hypotaxis.quality.flags import FLAGS
from hypotaxis.quality.integrity import RULES
from hypotaxis.recognition.outcomes import OUTCOMES, SOURCES

ROOT = Path(__file__).parents[1]


def page(name):
    return (ROOT / name).read_text("utf-8")


@pytest.mark.filterwarnings("ignore:Few of these words")  # where WordNet is not installed
def test_the_examples_run(run, examples):
    shutil.copytree(examples, "examples")
    blocks, names = (
        re.findall(
            r"(?s)```(\w+)\n(.*?)```",
            "".join(
                map(page, ["README.md", "docs/commands.md", "docs/fields.md", "docs/grading.md", "docs/splitting.md"])
            ),
        ),
        {},
    )
    assert {kind for kind, _ in blocks} == {"sh", "python"}
    for kind, code in blocks:
        if kind == "python":
            exec(code, names)
        else:
            assert {run(*shlex.split(line)[1:]).code for line in code.splitlines()} == {0}, code


def test_the_reference_has_each_measure_and_flag_as_declared():
    for own in *COMPLEXITY, *CHANGE:
        meaning = own.meaning.replace("|", r"\|")
        assert f"| `{own.key}` | {meaning} | `{own.numerator}` ÷ `{own.denominator}` |" in page("docs/measures.md")
    for key, meaning in *FLAGS.items(), *((key, meaning) for key, (meaning, _) in RULES.items()):
        assert f"| `{key}` | {meaning} |" in page("docs/quality.md")
    assert all(f"`{key}`" in page("docs/quality.md") for key in SOURCES | OUTCOMES)


def test_the_page_of_indices_is_as_declared():
    assert page("docs/indices.md") == "\n".join(runpy.run_path(str(ROOT / "scripts/reference.py"))["lines"]()) + "\n"
