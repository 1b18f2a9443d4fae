import json
import shutil
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pytest
import torch
import torch.nn.functional as F
import transformers
from building import heads, path, tree
from hypothesis import given
from hypothesis import strategies as st
from safetensors.torch import load_file

import hypotaxis
from hypotaxis.core.segment import Side
from hypotaxis.io.glossaries import read_glossary
from hypotaxis.parsing.networks.device import DEVICE
from hypotaxis.pipeline.loading import load_model
from hypotaxis.tasks.translation.backend import Search
from hypotaxis.tasks.translation.vocabulary import Vocabulary
from hypotaxis.training import loop
from hypotaxis.training.translator import course, fitting, presets
from hypotaxis.training.translator.layers import Dropout, smoothed_entropy
from hypotaxis.training.translator.network import Shape
from hypotaxis.training.translator.pairs import ARCS, Pair, Pieces, by_size, piece_tree
from hypotaxis.training.translator.recurrent import Recurrent, tree_distances
from hypotaxis.training.translator.search import beam_search
from hypotaxis.training.translator.starts import cbow, respelt
from hypotaxis.training.translator.synthetic import back_translated, marked, noised
from hypotaxis.training.translator.trainee import Trainee
from hypotaxis.training.translator.transformer import Transformer

WHO, WHAT = {"我": "I", "我们": "We", "他们": "They"}, {"狗": "dogs", "茶": "tea", "音乐": "music", "雨": "rain"}
CHINESE = [f"{who}喜欢{what}。" for who in WHO for what in WHAT]
ENGLISH = [f"{who} like {what}." for who in WHO.values() for what in WHAT.values()]
PAIRS = [Pair(*own, "en") for own in zip(CHINESE, ENGLISH, strict=True)]


@pytest.fixture(scope="module", autouse=True)
def small_preset():
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(
            presets.PRESETS, "tiny", replace(presets.PRESETS["tiny"], transformer=Shape("", 64, 2, 1, 1, 64, 64))
        )
        patch.setattr(fitting, "REVIEWS", 2)
        yield


@pytest.fixture(scope="module")
def vocabulary():
    return Vocabulary.learn(CHINESE + ENGLISH, 400)


@pytest.fixture(scope="module")
def parent(tmp_path_factory):
    return train(tmp_path_factory.mktemp("parent"), both=True, steps=200)


def train(folder, **options):
    return hypotaxis.train_translator(CHINESE, ENGLISH, output=folder, **{"preset": "tiny", "steps": 120} | options)


@pytest.mark.parametrize("architecture", ["lstm", "attention", "grammar", "transformer"])
def test_each_architecture_learns_its_pairs_by_heart(run, write, architecture):
    files = write("zh.txt", "\n".join(CHINESE)), write("en.txt", "\n".join(ENGLISH))
    assert (
        run(
            "train", "translator", *files, "--architecture", architecture, "--preset", "tiny", "--steps", 150, "-o", "m"
        ).code
        == 0
    )
    assert run("translate", "zh.txt", "--translator", "m").out.splitlines() == ENGLISH
    assert "translates into English" in run("translate", "en.txt", "--translator", "m").err
    assert list(Path("m/tensorboard/round-0").iterdir()) and not Path("m/work").exists()
    assert Path("m/attention.html").exists() == (architecture in ("attention", "grammar"))


def test_a_run_that_is_killed_ends_as_one_that_was_not(write, monkeypatch):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(Dropout, "share", property(lambda _: 0.2, lambda *_: None))
    options, take, calls = {"architecture": "grammar", "steps": 12, "cbow": True}, Pieces.take, []

    def dying(self, chosen):
        calls.append(1)
        return take(self, chosen) if len(calls) != 11 else 1 / 0

    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Pieces, "take", dying)
        train("killed", **options)
    assert Path("killed/work/round-0-checkpoints/checkpoint.pt").exists()
    with pytest.raises(hypotaxis.InputError, match="other data or settings"):
        train("killed", **options, seed=2)
    resumed, whole = (load_file(train(name, **options) / "weights.safetensors") for name in ("killed", "whole"))
    assert all(torch.equal(resumed[name], whole[name]) for name in whole)


def test_transformers_reads_our_model_and_we_read_and_run_its_own(parent, write):
    theirs, ours = transformers.MarianMTModel.from_pretrained(parent).to(DEVICE).eval(), Trainee.load(parent)
    batch = Pieces.of(PAIRS, ours.vocabulary, None).take(np.arange(len(PAIRS)))
    logits = theirs(batch["source"], batch["source_mask"], labels=batch["target"]).logits[..., :-1]
    assert torch.allclose(logits, ours.network.logits(ours.network(batch)), atol=1e-3)
    theirs.save_pretrained("marian")
    ours.vocabulary.save(Path("marian"))
    Path("marian/model.safetensors").unlink()
    torch.save(theirs.state_dict(), "marian/pytorch_model.bin")
    assert torch.equal(Trainee.load(Path("marian")).network.table, ours.network.table)
    assert hypotaxis.translate(ENGLISH, translator="marian") == CHINESE


def test_opus_mt_is_fetched_by_its_direction_once(parent, write, monkeypatch):
    asked = []

    def download(name, allow_patterns, local_files_only):
        asked.append((name, local_files_only))
        if not Path("hub").exists():
            if local_files_only or name.endswith("en-zh"):
                raise OSError
            shutil.copytree(parent, "hub", ignore=lambda _, names: set(names) - set(allow_patterns))
        return "hub"

    monkeypatch.setattr("huggingface_hub.snapshot_download", download)
    with pytest.raises(hypotaxis.InputError, match="hf download Helsinki-NLP/opus-mt-en-zh"):
        hypotaxis.translate(ENGLISH)
    assert hypotaxis.translate(CHINESE) == hypotaxis.translate(CHINESE) == ENGLISH
    assert asked[2:] == [("Helsinki-NLP/opus-mt-zh-en", own) for own in (True, False, True)]


def test_a_child_with_another_vocabulary_keeps_what_its_parent_knew(parent, write):
    child = hypotaxis.train_translator(
        [*CHINESE[:11], "你好。"],
        [*ENGLISH[:11], "Hello."],
        parent=parent,
        new_vocabulary=True,
        preset="tiny",
        steps=6,
        output="child",
    )
    assert Vocabulary.load(child).pieces != Vocabulary.load(parent).pieces
    start = hypotaxis.train_translator(CHINESE, ENGLISH, preset="tiny", steps=6, output="nothing")
    child_bleu, start_bleu = (json.loads((own / "translator.json").read_text())["bleu"] for own in (child, start))
    assert child_bleu > start_bleu + 20


def test_more_pieces_than_a_model_has_positions_stop_neither_training_nor_translating(parent, write):
    long = "鑫淼焱垚犇骉" * 36  # each is spelt in three bytes
    dev = write("dev.tsv", f"{CHINESE[0]}\t{ENGLISH[0]}\n{long}\tThey like rare characters.\n")
    backend = Trainee.load(train("m", parent=parent, steps=2, dev=dev)).backend(load_model().parser)
    assert backend.candidates([long, CHINESE[0]], "en", Search(1)) == [[""], [ENGLISH[0]]]


def test_a_new_piece_gets_the_mean_of_those_that_spell_it(vocabulary):
    rows = torch.arange(len(vocabulary.pieces)).float()
    spelling = vocabulary.coded(vocabulary.source.encode("like tea", return_type=str))
    found = respelt(rows, vocabulary, replace(vocabulary, pieces=["茶", "▁like▁tea"]))
    assert found.tolist() == pytest.approx([vocabulary.codes["茶"], np.mean(spelling)])


def test_rounds_stop_at_the_best_and_keep_it(parent, write, monkeypatch, visit):
    stage, scores = course.Course._stage, {"round-0": 10, "round-1": 12, "round-2": 11}
    monkeypatch.setattr(
        course.Course, "_stage", lambda self, name, *rest: stage(self, name, *rest) * 0 + scores.get(name, 0)
    )
    monkeypatch.setattr("hypotaxis.api.train_translator.shutil", type("Keeping", (), {"rmtree": lambda _: None}))
    folder = train("m", parent=parent, steps=2, denoise=True, mono=[["我喜欢茶和雨。"], ["They like dogs and tea."]])
    assert [own["bleu"] for own in json.loads((folder / "translator.json").read_text())["rounds"]] == [10, 12, 11]
    assert (folder / "model.safetensors").read_bytes() == (folder / "work/round-1/model.safetensors").read_bytes()
    assert {"round-0-denoising", "back-1", "back-2"} <= {own.name for own in (folder / "work").iterdir()}
    assert visit(folder / "rounds.html").locator("circle").count() == 3


def test_flagged_back_translations_are_left_out(monkeypatch):
    monkeypatch.setattr("hypotaxis.training.translator.synthetic.LEAST_KEPT", 0.5)
    made = {
        "I like tea.": "我喜欢茶。",
        "The door opened.": "门开了。",
        "We like music.": "We like music.",
        "He has 3 dogs.": "他有5只狗。",
    }
    backend = type("Backend", (), {"candidates": lambda texts, *_: [[made[text]] for text in texts]})
    assert {own.target for own in back_translated(list(made), "en", backend, load_model())} == {
        "I like tea.",
        "The door opened.",
    }


def test_markers_stand_around_terms_and_are_not_written(vocabulary):
    pair = marked(
        Pair("我喜欢茶。", "I like tea, not rain.", "en"), read_glossary({"茶": "tea", "喜欢": "like", "雨": "rain"})
    )
    assert pair.target == "I⟦ like⟧ tea, not rain."  # one character is no term unless it is known to be a word
    assert vocabulary.join(vocabulary.cut_targets([pair.target])[0][:-1]) == "I like tea, not rain."


def test_noise_drops_and_moves_words_a_little():
    words = [f"w{at}" for at in range(500)]
    (pair,) = noised([" ".join(words) + " "], 0)
    places = [int(word[1:]) for word in pair.source.split()]
    assert 360 < len(places) < 440 and -3 < min(np.diff(places)) < 0


def test_cbow_brings_words_of_one_context_together():
    sentences = np.array([[0, 1, 2], [0, 3, 2], [4, 5, 6], [4, 7, 6]] * 50)
    table = torch.randn(9, 16)
    found = cbow(sentences.ravel(), np.full(200, 3), table)
    cosines = F.normalize(found) @ F.normalize(found[1], dim=0)
    assert cosines[3] > cosines[[5, 7]].max() + 0.5 and torch.equal(found[8], table[8])


def test_the_loss_and_its_gradient_are_torchs():
    states, table, bias, wanted = (
        torch.randn(7, 4).requires_grad_(),
        torch.randn(9, 4).requires_grad_(),
        torch.randn(9),
        torch.randint(9, (7,)),
    )
    losses = (
        smoothed_entropy(states, table, bias, wanted, 0.1),
        F.cross_entropy(states @ table.T + bias, wanted, reduction="sum", label_smoothing=0.1),
    )
    ours, theirs = ([own, *torch.autograd.grad(own / 3, [states, table])] for own in losses)
    assert all(torch.allclose(a, b, atol=1e-4) for a, b in zip(ours, theirs, strict=True))


@given(heads())
def test_tree_distances_are_sums_along_paths(given):
    lengths = torch.arange(1.0, len(given) + 1)
    found = tree_distances(torch.tensor([given]), lengths[None])[0]
    for a, b in product(range(len(given)), repeat=2):
        assert found[a, b] == sum(lengths[own] for own in set(path(given, a)) ^ set(path(given, b)))


def test_pieces_hang_as_their_words_do():
    sentence = tree("big/2/amod dogs/3/nsubj bark/0/root")  # as the pieces <tag> | big dog | s | ba | rk | </s>
    found = piece_tree(Side(sentence.text, [sentence]), np.array([6, 7, 10, 12]), 1)
    assert [(head, ARCS[arc]) for head, arc in found] == [
        (-1, "root"),
        (3, "nsubj"),
        (1, "piece"),
        (-1, "root"),
        (3, "piece"),
        (-1, "root"),
    ]


@pytest.mark.parametrize("architecture", ["lstm", "attention", "grammar", "transformer"])
def test_a_wide_beam_finds_what_trying_everything_finds(architecture):
    network = (Transformer if architecture == "transformer" else Recurrent)(
        Shape(architecture, 8, 2, 1, 2, 8, 8), 4
    ).eval()
    batch = {"source": torch.tensor([[2, 3, 2], [3, 0, 0]]), "source_mask": torch.tensor([[1, 1, 1], [1, 0, 0]]).bool()}
    batch["trees"] = torch.tensor([[[1, 1], [-1, 0], [1, 2]], [[-1, 0], [0, 0], [0, 0]]])
    for at, found in enumerate(beam_search(network, batch, [4, 4], Search(30), 0, 1)):
        alone = {key: own[at : at + 1, : batch["source_mask"][at].sum()] for key, own in batch.items()}

        def score(pieces, alone=alone):
            target = torch.tensor([[*pieces, 0][:4]])
            return (
                network.logits(network(alone | {"target": target})).log_softmax(-1).gather(2, target[..., None]).mean()
            )

        options = [list(own) for size in range(1, 5) for own in product([2, 3], repeat=size)]
        assert found[:5] == sorted(options, key=score, reverse=True)[:5]


@given(st.lists(st.tuples(st.integers(1, 60), st.integers(1, 60)), min_size=1, max_size=80), st.integers(60, 500))
def test_batches_hold_every_pair_once_and_about_so_many_pieces(sizes, limit):
    cut = by_size(sizes := np.array(sizes), limit)
    assert sorted(np.concatenate(cut)) == list(range(len(sizes)))
    assert sizes.max(1).sum() / len(cut) <= 1.5 * limit


@pytest.mark.parametrize(("device", "wanted"), [("cpu", (1_250, 4)), ("cuda", (5_000, 1))])
def test_a_large_step_is_cut_into_passes_only_on_a_cpu(monkeypatch, device, wanted):
    monkeypatch.setattr(presets, "DEVICE", device)
    preset = presets.PRESETS["small"].with_step(5_000)
    assert (preset.batch, preset.passes) == wanted


def test_training_stops_when_neither_bleu_nor_loss_has_gained_for_long():
    assert fitting.has_stalled([(1, 5), (9, 3), (8, 3.1), (8, 3.2), (7, 3.3), (8, 3.4)])
    assert not fitting.has_stalled([(9, 5), (1, 4), (1, 3), (1, 3.1), (1, 3.2), (1, 3.3)])


def test_the_best_checkpoints_are_averaged_if_that_is_better(write):
    network = Recurrent(Shape("lstm", 8), 4)
    for step in range(1, 5):
        network.table.data.fill_(step)
        fitting.save_file(network.state_dict(), f"{step}.safetensors")
    history = [(1, 5, 0), (2, 9, 0), (3, 8, 0), (4, 7, 0)]
    for averaged, wanted in (9.5, 3), (8.5, 2):
        own = fitting.Fitting(network, None, lambda averaged=averaged: averaged, None, 0, Path(), Path())
        assert (own._settle(history), network.table[0, 0]) == (max(averaged, 9), wanted)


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
