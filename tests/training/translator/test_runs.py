"""Whole runs of `train translator`, on twelve pairs and a very small network."""

import json
import shutil
from dataclasses import replace
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch
import transformers
from safetensors.torch import load_file

import hypotaxis
from hypotaxis.core.hub import PINNED_REVISIONS
from hypotaxis.parsing.networks.device import DEVICE
from hypotaxis.pipeline.loading import load_model
from hypotaxis.tasks.translation.backend import Search
from hypotaxis.tasks.translation.manifest import ARCHITECTURES, ModelConfig
from hypotaxis.tasks.translation.model_folder import hub_origin
from hypotaxis.tasks.translation.networks.batches import EncodedPairs, Pair
from hypotaxis.tasks.translation.networks.translator import TorchTranslator
from hypotaxis.tasks.translation.vocabulary import Vocabulary
from hypotaxis.training import loop
from hypotaxis.training.translator import stages, trainer
from hypotaxis.training.translator.settings import PRESETS

SUBJECTS = {"我": "I", "我们": "We", "他们": "They"}
OBJECTS = {"狗": "dogs", "茶": "tea", "音乐": "music", "雨": "rain"}
CHINESE = [f"{who}喜欢{what}。" for who in SUBJECTS for what in OBJECTS]
ENGLISH = [f"{who} like {what}." for who in SUBJECTS.values() for what in OBJECTS.values()]


@pytest.fixture(scope="module", autouse=True)
def small_preset():
    config = ModelConfig("transformer", width=64, heads=2, encoder_inner=64, decoder_inner=64)
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(PRESETS, "tiny", replace(PRESETS["tiny"], transformer=config))
        yield


@pytest.fixture(scope="module")
def parent(tmp_path_factory):
    return train(tmp_path_factory.mktemp("parent"), both=True, steps=200)


def train(folder, steps=120, **options):
    return hypotaxis.train_translator(CHINESE, ENGLISH, output=folder, preset="tiny", steps=steps, **options)


def manifest_of(folder):
    return json.loads((folder / "translator.json").read_text())


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_each_architecture_learns_its_pairs_by_heart(run, write, architecture):
    write("zh.txt", "\n".join(CHINESE))
    write("en.txt", "\n".join(ENGLISH))
    command = f"train translator zh.txt en.txt --architecture {architecture} --preset tiny --steps 150 -o m"
    assert run(*command.split()).code == 0
    assert run("translate", "zh.txt", "--translator", "m").out.splitlines() == ENGLISH
    assert "translates into English" in run("translate", "en.txt", "--translator", "m").err
    assert list(Path("m/tensorboard/round-0").iterdir())
    assert not Path("m/work").exists()
    assert Path("m/attention.html").exists() == (architecture in ("attention", "grammar"))


def test_a_run_that_is_killed_ends_as_one_that_was_not(write, monkeypatch):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(stages, "_dropout_rate", lambda *_: 0.2)
    options = {"architecture": "grammar", "steps": 12, "cbow": True}
    batch_loss = trainer.batch_loss
    steps = count(1)

    def interrupted_at_step_ten(*arguments):
        if next(steps) == 10:
            raise KeyboardInterrupt
        return batch_loss(*arguments)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(trainer, "batch_loss", interrupted_at_step_ten)
        train("killed", **options)
    assert Path("killed/work/round-0-checkpoints/checkpoint.pt").exists()
    with pytest.raises(hypotaxis.InputError, match="other data or settings"):
        train("killed", **options, seed=2)
    resumed = load_file(train("killed", **options) / "weights.safetensors")
    unbroken = load_file(train("unbroken", **options) / "weights.safetensors")
    assert all(torch.equal(resumed[name], unbroken[name]) for name in unbroken)


def test_the_transformers_library_reads_a_trained_folder(parent):
    marian = transformers.MarianMTModel.from_pretrained(parent).to(DEVICE).eval()
    translator = TorchTranslator.load(parent)
    pairs = [Pair(source, target, "en") for source, target in zip(CHINESE, ENGLISH, strict=True)]
    batch = EncodedPairs.encode(pairs, translator.vocabulary).batch(np.arange(len(pairs)))
    marian_logits = marian(batch["source"], batch["source_mask"], labels=batch["target"]).logits
    logits = translator.network.logits(translator.network(batch))
    assert torch.allclose(marian_logits[..., :-1], logits, atol=1e-3)  # Marian's last piece is the padding


def test_a_folder_that_the_transformers_library_wrote_is_read_and_run(parent, write):
    folder = Path("marian")
    marian = transformers.MarianMTModel.from_pretrained(parent)
    marian.config.save_pretrained(folder)
    torch.save(marian.state_dict(), folder / "pytorch_model.bin")
    Vocabulary.load(parent).save(folder)
    assert torch.equal(TorchTranslator.load(folder).network.table, TorchTranslator.load(parent).network.table)
    assert hypotaxis.translate(ENGLISH, translator="marian") == CHINESE


def test_opus_mt_is_fetched_by_its_direction_once_and_its_revision_is_recorded(parent, write, monkeypatch, caplog):
    commit = PINNED_REVISIONS["Helsinki-NLP/opus-mt-zh-en"]
    snapshot = Path("hub/models--Helsinki-NLP--opus-mt-zh-en/snapshots", commit)
    origin = f"Helsinki-NLP/opus-mt-zh-en@{commit}"
    downloads = []
    revisions = []

    def download(name, revision, allow_patterns, local_files_only, tqdm_class):
        revisions.append(revision)
        if not snapshot.exists() and (local_files_only or name.endswith("en-zh")):
            raise OSError
        if not local_files_only:
            downloads.append(name)
            shutil.copytree(parent, snapshot, ignore=lambda _, names: set(names) - set(allow_patterns))
        return snapshot

    monkeypatch.setattr("huggingface_hub.snapshot_download", download)
    with pytest.raises(hypotaxis.InputError, match=r"HF_ENDPOINT.*hf download Helsinki-NLP/opus-mt-en-zh"):
        hypotaxis.translate(ENGLISH)
    with caplog.at_level("INFO", "hypotaxis"):
        assert hypotaxis.translate(CHINESE) == hypotaxis.translate(CHINESE, translator=origin) == ENGLISH
    assert downloads == ["Helsinki-NLP/opus-mt-zh-en"]
    assert revisions[-1] == commit
    assert PINNED_REVISIONS["Helsinki-NLP/opus-mt-en-zh"] in revisions
    assert origin in caplog.text
    child = hypotaxis.train_translator(CHINESE, ENGLISH, parent="opus-mt", preset="tiny", steps=1, output="child")
    assert manifest_of(child)["origin"] == hub_origin(child) == origin


def test_a_child_with_another_vocabulary_keeps_what_its_parent_knew(parent, write):
    sources = [*CHINESE[:11], "你好。"]
    targets = [*ENGLISH[:11], "Hello."]
    child = hypotaxis.train_translator(
        sources, targets, parent=parent, new_vocabulary=True, preset="tiny", steps=6, output="child"
    )
    assert Vocabulary.load(child).pieces != Vocabulary.load(parent).pieces
    assert manifest_of(child)["bleu"] > manifest_of(train("from-nothing", steps=6))["bleu"] + 20


def test_more_pieces_than_a_model_has_positions_stop_neither_training_nor_translating(parent, write):
    long = "鑫淼焱垚犇骉" * 36  # each is spelt in three bytes
    dev = write("dev.tsv", f"{CHINESE[0]}\t{ENGLISH[0]}\n{long}\tThey like rare characters.\n")
    backend = TorchTranslator.load(train("m", parent=parent, steps=2, dev=dev)).backend(load_model().parser)
    assert backend.candidates([long, CHINESE[0]], "en", Search(beam=1)) == [[""], [ENGLISH[0]]]


def test_rounds_stop_at_the_best_and_keep_it(parent, write, monkeypatch, visit):
    bleu_by_stage = {"round-0": 10, "round-1": 12, "round-2": 11}
    run_stage = stages.TrainingRun._run_stage

    def run_stage_with_set_bleu(self, stage, *arguments):
        run_stage(self, stage, *arguments)
        return bleu_by_stage.get(stage, 0)

    monkeypatch.setattr(stages.TrainingRun, "_run_stage", run_stage_with_set_bleu)
    monkeypatch.setattr(stages, "shutil", SimpleNamespace(rmtree=lambda _: None))  # so that the stages can be seen
    folder = train("m", parent=parent, steps=2, denoise=True, mono=[["我喜欢茶和雨。"], ["They like dogs and tea."]])
    assert [round_["bleu"] for round_ in manifest_of(folder)["rounds"]] == [10, 12, 11]
    assert (folder / "model.safetensors").read_bytes() == (folder / "work/round-1/model.safetensors").read_bytes()
    assert {"round-0-denoising", "back-1", "back-2"} <= {path.name for path in (folder / "work").iterdir()}
    assert visit(folder / "rounds.html").locator("circle").count() == 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"architecture": "gru"}, "--architecture of lstm"),
        ({"batch": 0}, "--batch above 0"),
        ({"rounds": 2, "mono": ["They like tea a lot."]}, "needs both languages"),
        ({"mono": ["他们很喜欢茶。"]}, "needs English text"),
        ({"parent": Path("missing")}, "is no translator"),
    ],
)
def test_a_mistake_leaves_no_folder(write, options, message):
    with pytest.raises(hypotaxis.InputError, match=message):
        train("m", **options)
    assert not Path("m").exists()
