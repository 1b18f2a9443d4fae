import json
import logging
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

import hypotaxis
from hypotaxis.io.gold import read_treebank
from hypotaxis.parsing.atoms import find_atoms
from hypotaxis.parsing.networks.network import ParsingNetwork
from hypotaxis.pipeline.loading import MANIFEST, load_model
from hypotaxis.training import loop
from hypotaxis.training.aligner import tune_links
from hypotaxis.training.parser import recipe
from hypotaxis.training.parser.stage import Stage
from hypotaxis.training.parser.teach import teach

DICTIONARY = "# a comment\n椅子 椅子 [yi3 zi5] /chair/\n學校 学校 [xue2 xiao4] /school/\n"


@pytest.fixture
def few_steps(monkeypatch):
    monkeypatch.setattr(loop.Budget, "used", lambda self, seconds, steps: steps / 3)
    monkeypatch.setattr(tune_links, "MAX_STEPS", 3)


def test_fine_tuning_learns_a_new_convention_and_spares_the_other_language(run, write, examples):
    trees = run("parse", examples / "zh.txt").out.replace("\tnsubj\t", "\tnsubj:new\t")
    finished = run("train", "parser", write("trees.conllu", trees), "--dev", "trees.conllu", "-o", "first")
    assert finished.code == 0
    assert "Chinese words" in finished.err
    shutil.move("first", "moved")  # the folder holds all that it needs
    assert "nsubj:new" in hypotaxis.parse("校长认为木料没有干透。", model="moved")[0].relations
    assert hypotaxis.evaluate_parse(Path("trees.conllu"), model="moved")["scores"]["LAS"] > 90
    english = [run("parse", examples / "free.txt", "--model", model).out.partition("\n") for model in ("fast", "moved")]
    assert english[0][2] == english[1][2]
    assert english[0][0] != english[1][0]  # the signature
    links = hypotaxis.align("学生喜欢音乐。", "Students like music.", model="moved")[0].links
    assert links == [(0, 0), (1, 1), (2, 2), (3, 3)]
    assert hypotaxis.analyze("学生喜欢音乐。", model="moved").segments[0]["source"]["class"] == "ordinary"
    assert run("train", "parser", "trees.conllu", "-o", "moved").err.startswith("Error: moved holds a finished model")


def test_the_whole_recipe_goes_on_after_a_stop(write, examples, treebank, teachers, few_steps, monkeypatch):
    texts = [examples / "zh.txt", examples / "literal.txt"]
    hypotaxis.align(*texts, output="links.tsv", words=True)
    rows = zip(*(path.read_text("utf-8").splitlines() for path in texts), strict=True)
    options = {"pairs": [write("pairs.tsv", "\n".join(map("\t".join, rows)))], "dictionary": DICTIONARY}
    options |= {"text": texts, "links": Path("links.tsv"), "teachers": teachers, "output": "trained"}

    def stop(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(recipe, "distil", stop)
        hypotaxis.train_parser(treebank, **options)
    with pytest.raises(hypotaxis.InputError, match="not a model"):
        load_model("trained")
    with pytest.raises(hypotaxis.InputError, match="other data or settings"):
        hypotaxis.train_parser(treebank, **options, minutes=5)
    monkeypatch.setattr(recipe, "teach", stop)
    monkeypatch.setattr("hypotaxis.training.parser.silver_labels.format_conllu", stop)
    hypotaxis.train_parser(treebank, **options)
    assert {path.name for path in Path("trained").iterdir()} == {
        "model.json", "student", "teachers", "lexicon.safetensors", "linker.onnx",
        "ngrams.safetensors", "estimator.onnx"
    }  # fmt: skip
    assert load_model("trained").aligner.evidence.lexicon.pinyin == {"椅": "yi", "子": "zi", "学": "xue", "校": "xiao"}
    for model in "trained", "trained/teachers":
        assert hypotaxis.analyze(*texts, model=model).summary["translations"][0]["counts"]["sentences"] == 9


def test_new_teachers_stand_on_the_named_encoder(write, examples, treebank, teachers, encoder, few_steps):
    hypotaxis.train_parser(
        treebank, text=[examples / "zh.txt"], teachers=teachers, encoder=str(encoder), output="trained"
    )
    assert json.loads(Path("trained/teachers/zh/config.json").read_bytes())["encoder"]["frozen"] == 0
    assert load_model("trained").manifest["networks"] == {"zh": "student", "en": "en"}


def test_the_loop_ends_where_it_would_have_without_a_stop(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", -1)

    def train(name, stop_at=None):
        model = torch.nn.Linear(1, 1, bias=False)
        calls = []
        torch.nn.init.zeros_(model.weight)
        model.trained = lambda: dict(model.named_parameters())

        def loss():
            calls.append(1)
            if len(calls) == stop_at:
                raise KeyboardInterrupt
            return (model.weight.sum() - 1) ** 2

        loop.fit(model, [loop.adam(model.parameters(), 0.1)], loss, str, loop.Budget(1e9, 20), tmp_path / name)
        return model.weight.item(), len(calls)

    with pytest.raises(KeyboardInterrupt):
        train("stopped", 9)
    with caplog.at_level(logging.INFO):
        resumed_weight, resumed_steps = train("stopped")
        whole_weight, whole_steps = train("whole")
    assert (resumed_steps, whole_steps) == (12, 20)
    assert resumed_weight == pytest.approx(whole_weight) == pytest.approx(1, abs=0.2)


def test_a_resumed_stage_has_the_batches_and_dropout_of_an_unbroken_one(tmp_path, monkeypatch, treebank, teachers):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", -1)
    monkeypatch.setattr("hypotaxis.training.parser.teach.BATCH_PIECES", 100)

    def stop():
        raise KeyboardInterrupt

    def train(name, seed, validate=str):
        network = ParsingNetwork.load(teachers / "both")
        teach(network, read_treebank(treebank), Stage(loop.Budget(steps=15), tmp_path / name, validate, seed))
        return torch.cat([weight.flatten() for weight in network.trained().values()])

    with pytest.raises(KeyboardInterrupt):
        train("stopped", 1, stop)
    assert (tmp_path / "stopped").exists()
    unbroken = train("unbroken", 1)
    assert torch.equal(train("stopped", 1), unbroken)
    assert not torch.equal(train("other", 2), unbroken)


def test_a_teacher_reads_past_the_encoders_window(teachers):
    (pair,) = hypotaxis.align("弹簧、" * 400 + "螺母", "spring, " * 400 + "nut", model=teachers)
    assert "".join(pair.source) == "弹簧、" * 400 + "螺母"
    assert "".join(pair.translation) == "spring," * 400 + "nut"


def test_the_converted_encoder_agrees_with_torch(teachers):
    atoms = find_atoms(["雨停了，天也黑了。", "the rain stopped"])
    exact = ParsingNetwork.load(teachers / "both").engine().encoder.context(atoms)
    rounded = load_model(teachers).parser.engine("zh").encoder.context(atoms)
    assert np.abs(rounded - exact).max() < 0.05 * np.abs(exact).max()


def test_without_the_encoder_the_message_says_what_to_download(tmp_path, monkeypatch):
    def offline(*_, **__):
        raise OSError

    monkeypatch.setattr("huggingface_hub.hf_hub_download", offline)
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *_: None)
    with pytest.raises(hypotaxis.InputError, match="hf download google-bert/bert-base-chinese --revision 8f23c25b"):
        hypotaxis.parse("门开了。", model="accurate")
    assert not [path for path in tmp_path.iterdir() if path.suffix != ".lock"]


def test_without_the_extra_the_message_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    with pytest.raises(hypotaxis.InputError, match=r"pip install '\.\[accurate\]'"):
        hypotaxis.parse("The door opened.", model="accurate")


def test_a_damaged_or_later_model_is_refused(write):
    shutil.copytree(load_model().folder, "trained")
    write("trained/student/parser.onnx", "rubbish")
    with pytest.raises(hypotaxis.InputError, match="Cannot load the model"):
        hypotaxis.parse("门开了。", model="trained")
    write(f"trained/{MANIFEST}", '{"format": 99}')
    with pytest.raises(hypotaxis.InputError, match="later release"):
        hypotaxis.parse("门开了。", model="trained")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"minutes": 0}, "above 0"),
        ({"dictionary": DICTIONARY}, "both, or neither"),
        ({"encoder": "x"}, "Give --text"),
        ({"text": ["门开了。"], "model": "accurate"}, "--model is the student"),
        ({"output": "taken"}, "not overwritten"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_written(write, treebank, options, message):
    write("taken/notes.txt", "mine")
    with pytest.raises(hypotaxis.InputError, match=message):
        hypotaxis.train_parser(treebank, **{"output": "trained"} | options)
    assert sorted(map(str, Path().rglob("*"))) == ["taken", str(Path("taken/notes.txt"))]
