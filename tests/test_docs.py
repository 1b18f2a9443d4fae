import re
import shlex
import shutil
from pathlib import Path

import pytest
from translator_parent import unpacked

from hypotaxis.core.constructions.construction import CONSTRUCTIONS
from hypotaxis.metrics.faults.flags import FLAGS
from hypotaxis.metrics.indicators.change import CHANGE
from hypotaxis.metrics.indicators.complexity import COMPLEXITY
from hypotaxis.metrics.quality.integrity import RULES
from hypotaxis.recognition.outcomes import OUTCOMES, SOURCES
from scripts.reference import pages

ROOT = Path(__file__).parents[1]


def page(name):
    return (ROOT / name).read_text("utf-8")


def follow(run, examples, *page_names):
    shutil.copytree(examples, "examples")
    blocks = re.findall(r"(?s)```(sh|python)\n(.*?)```", "".join(map(page, page_names)))
    names = {}
    assert blocks
    for kind, code in blocks:
        if kind == "python":
            exec(code, names)
        else:
            assert {run(*shlex.split(line)[1:]).code for line in code.splitlines()} == {0}, code


@pytest.mark.filterwarnings("ignore:Few of these words")  # where WordNet is not installed
def test_the_examples_run(run, examples):
    names = "commands", "fields", "grading", "splitting", "search", "report"
    follow(run, examples, "README.md", *(f"docs/{name}.md" for name in names))


@pytest.mark.filterwarnings("ignore::hypotaxis.InputWarning")
@pytest.mark.parametrize("guide", sorted(path.name for path in (ROOT / "docs/guides").iterdir()))
def test_each_guide_runs_from_an_empty_folder(run, examples, monkeypatch, tmp_path, guide):
    """The benchmarks' small translator stands in for the one on the hub."""
    monkeypatch.setattr("hypotaxis.tasks.translation.model_folder._fetch_from_hub", lambda _: unpacked(tmp_path))
    follow(run, examples, f"docs/guides/{guide}")


def test_each_link_between_pages_leads_somewhere():
    for path in [ROOT / "README.md", *ROOT.glob("docs/**/*.md"), *ROOT.glob("src/**/*.md"), *ROOT.glob("labels/*.md")]:
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", path.read_text("utf-8")):
            target = path.parent / (name or path.name)
            assert target.exists(), (path, name)
            titles = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8")) if anchor else [""]
            assert anchor in (re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles), (
                path,
                anchor,
            )


def test_the_reference_has_each_measure_and_flag_as_declared():
    for measure in *COMPLEXITY, *CHANGE:
        meaning = measure.meaning.replace("|", r"\|")
        assert f"| `{measure.key}` | {meaning} | `{measure.numerator}` ÷ `{measure.denominator}` |" in page(
            "docs/measures.md"
        )
    for key, meaning in *FLAGS.items(), *((key, meaning) for key, (meaning, _) in RULES.items()):
        assert f"| `{key}` | {meaning} |" in page("docs/quality.md")
    assert all(f"`{key}`" in page("docs/quality.md") for key in SOURCES | OUTCOMES)
    assert all(f"| `{key}` |" in page("docs/grammar.md") for key in CONSTRUCTIONS)


def test_the_derived_pages_are_up_to_date():
    for path, text in pages().items():
        assert path.read_text("utf-8") == text, "Run python scripts/reference.py"
