"""`train grader` on a parser that stands on a pretrained encoder, as `accurate` does."""

import json
import shutil
from itertools import permutations

import pytest

import hypotaxis
from hypotaxis.tasks.grading.grader import Grader

WORDS = {"easy": ["young", "teacher", "likes", "chair"], "hard": ["clever", "carpenter", "mends", "desk"]}
CORPUS = [(" ".join(order), level) for level, words in WORDS.items() for order in list(permutations(words))[:12]]


@pytest.mark.filterwarnings("ignore:Many words are unknown")
def test_a_grader_reads_with_its_parsers_encoder_and_can_be_moved(teachers, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.cached_assets_path", lambda *_: tmp_path)
    folder = hypotaxis.train_grader(CORPUS, output=tmp_path / "grader", model=teachers, jobs=1)
    moved = shutil.move(folder, tmp_path / "moved")
    assert json.loads((moved / "model" / "model.json").read_text())["aligning"]["layers"] == 2  # links take only 1
    grader = Grader.load(moved)
    assert len(grader.correlations) == len(grader.featurizer.keys) + 32
    grades = hypotaxis.grade([" ".join(reversed(words)) for words in WORDS.values()], grader=moved, jobs=1)
    assert [grade["level"] for grade in grades] == list(WORDS)
