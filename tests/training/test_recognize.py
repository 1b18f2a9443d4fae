import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch

import hypotaxis
from hypotaxis.recognition.features import FEATURES
from hypotaxis.train.recognizer import PARTS
from hypotaxis.training import bilstm, loop, recognize
from hypotaxis.training.bilstm import BiLstmCrf, Design


@pytest.fixture
def corpus(write, examples):
    """The examples, once to learn and, with a mark that keeps them apart, once to test."""
    hypotaxis.label(examples / "zh.txt", examples / "literal.txt", both=True, output="c.jsonl", split="train")
    rows = [json.loads(line) for line in Path("c.jsonl").read_text("utf-8").splitlines()]
    rows += [row | {"split": split, "text": row["text"] + " "} for split in ("dev", "test") for row in rows]
    return write("c.jsonl", "\n".join(map(json.dumps, rows)))


def test_it_learns_its_corpus_and_the_folder_stands_alone(run, corpus, monkeypatch):
    monkeypatch.setitem(recognize.PRESETS, "fast", replace(recognize.PRESETS["fast"], epochs=50, batch=1, rate=1e-2))
    assert run("train", "recognizer", corpus, "-o", "first").code == 0
    Path("first").rename("moved")
    with pytest.warns(hypotaxis.InputWarning, match="by definition"):
        scores = hypotaxis.evaluate_recognizer(corpus, model="moved")
    assert min(scores[own]["shift_f1"] for own in ("zh", "en")) > 70
    assert list(Path("moved/tensorboard").glob("events.*"))


@pytest.mark.parametrize("options", [{"preset": "paper"}, {"without": ",".join(PARTS)}])
def test_other_designs_train_and_run(corpus, monkeypatch, options):
    monkeypatch.setattr(loop.Budget, "used", lambda self, seconds, steps: steps)
    hypotaxis.train_recognizer(corpus, output="own", **options)
    assert 0 < hypotaxis.analyze("他说明天会下雨，所以我们不去了。", model="own").summary["source"]["risk"] < 1


def batch(size=30):
    random = np.random.default_rng(0)
    given = {
        "words": random.normal(size=(2, size, 8)).astype(np.float32),
        "features": random.integers(1, 8, (2, size, len(FEATURES))),
        "guides": random.random((2, size, 3), np.float32),
        "tags": np.zeros((2, size, 4), np.int64),
        "glued": np.zeros((2, size), bool),
    }
    return {key: torch.from_numpy(value) for key, value in given.items()}


@pytest.mark.parametrize("part", [own for own in PARTS if own != "vectors"])
def test_each_switch_changes_the_loss(part):
    whole, less = (BiLstmCrf(Design(8, 8, 0.0, 8, frozenset(without))) for without in ([], [part]))
    less.load_state_dict(whole.state_dict(), strict=False)
    losses = []
    for network in whole, whole, less:
        torch.manual_seed(1)
        losses.append(network.loss(**batch()).item())
    assert losses[0] == losses[1] != losses[2]


def test_an_auxiliary_task_does_not_see_its_answer(monkeypatch):
    monkeypatch.setattr(bilstm, "MASKED", 1)
    network, seen = BiLstmCrf(Design(8, 8, 0.0, 8)), []
    states = network.states
    monkeypatch.setattr(network, "states", lambda *given: seen.append(given[1]) or states(*given))
    network.loss(**batch())
    shown = {name for name, column in zip(FEATURES, seen[0].unbind(-1), strict=True) if column.any()}
    assert shown == {"depth", "arc", "size", "setting"}


@pytest.mark.parametrize(("size", "reach"), [(16, 8), (100, 20)])
def test_the_window_widens_with_the_sentence(size, reach):
    x = torch.randn(1, size, 16, requires_grad=True)
    BiLstmCrf(Design(8, 8, 0.0, 8)).attention(x, torch.zeros(1, size, 3))[0, 0].sum().backward()
    assert x.grad[0].any(1).nonzero().max() == reach


def test_an_unknown_part_is_refused(corpus):
    with pytest.raises(hypotaxis.InputError, match="no part 'lstm'"):
        hypotaxis.train_recognizer(corpus, output="own", without=["lstm"])
