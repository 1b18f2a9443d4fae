import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from building import side

import hypotaxis
from hypotaxis.core.words import Words
from hypotaxis.evaluation.recognition import ParsedCorpus
from hypotaxis.pipeline.loading import load_model
from hypotaxis.recognition.corpus import read_corpus, train_dev_split
from hypotaxis.recognition.designs import ARCHITECTURES, PARTS, PRESETS, PRETRAINED_ARCHITECTURE, TrainingPlan
from hypotaxis.recognition.features import FEATURES, tree
from hypotaxis.recognition.spans import construction_tags
from hypotaxis.training import loop
from hypotaxis.training.recognizer import fitting, tagger
from hypotaxis.training.recognizer.bilstm import BiLstmCrf
from hypotaxis.training.recognizer.dual import DualSyntaxEncoder
from hypotaxis.training.recognizer.examples import Examples
from hypotaxis.training.recognizer.saving import save_model
from hypotaxis.training.recognizer.tagger import GUIDES, INPUTS, TaggerConfig
from hypotaxis.training.recognizer.transformer import kinship

SENTENCE = "他说明天会下雨，所以我们不去了。"


@pytest.fixture
def corpus(write, examples):
    """The examples in all three splits. A final space keeps the held-out copies from being dropped as repeats."""
    hypotaxis.label(examples / "zh.txt", examples / "literal.txt", both=True, output="c.jsonl", split="train")
    rows = [json.loads(line) for line in Path("c.jsonl").read_text("utf-8").splitlines()]
    rows += [row | {"split": split, "text": row["text"] + " "} for split in ("dev", "test") for row in rows]
    return write("c.jsonl", "\n".join(map(json.dumps, rows)))


@pytest.fixture
def training_set(corpus):
    rows, _ = train_dev_split(read_corpus([corpus]))
    return Examples.of(load_model(), rows)


@pytest.fixture
def tiny_config(training_set):
    return TaggerConfig(width=8, units=8, dropout=0.0, vector_width=training_set.columns["vectors"].shape[1])


def risks_of(lines, model):
    return [record["source"]["risk"] for record in hypotaxis.analyze(lines, model=model).segments]


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_each_architecture_learns_its_corpus_and_the_folder_stands_alone(
    run, corpus, monkeypatch, architecture, encoder
):
    overfitting = replace(PRESETS["fast"], epochs=20, batch=1, passes=1, rate=1e-2, dropout=0.0)
    monkeypatch.setitem(PRESETS, "fast", overfitting)
    options = ["--encoder", encoder] if architecture == PRETRAINED_ARCHITECTURE else []
    assert run("train", "recognizer", corpus, "--architecture", architecture, *options, "-o", "first").code == 0
    Path("first").rename("moved")
    with pytest.warns(hypotaxis.InputWarning, match="by definition"):
        scores = hypotaxis.evaluate_recognizer(corpus, model="moved")
    assert scores["zh"]["shift_f1"] > 60
    assert scores["en"]["shift_f1"] > 60
    assert list(Path("moved/tensorboard").glob("events.*"))

    lines = ["", "……", "雨", SENTENCE, "the pump and " * 150]
    risks = risks_of(lines, "moved")
    assert [risk is None for risk in risks] == [True, True, False, False, False]
    assert risks == [risk for line in lines for risk in risks_of([line], "moved")]
    assert hypotaxis.analyze(SENTENCE, model="moved").segments[0]["source"]["difficulty"] > 0  # from the first model


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_the_saved_network_gives_the_scores_of_the_trained_one(training_set, architecture, encoder, tmp_path):
    is_pretrained = architecture == PRETRAINED_ARCHITECTURE
    plan = TrainingPlan.of(architecture, encoder=str(encoder) if is_pretrained else None)
    plan = replace(plan, preset=replace(plan.preset, epochs=0, passes=1))
    network = fitting.train(plan, training_set, training_set, tmp_path)
    development = ParsedCorpus.of(load_model(), training_set.rows)
    save_model(network, development, load_model(), tmp_path, training_set.rated_languages)

    words = development.words
    saved = load_model(tmp_path).recognizer
    saved_scores, _ = saved.scores(words, construction_tags(words), saved.ngrams.familiarity(words))
    tolerance = 0.1 if is_pretrained else 0.01  # a pretrained encoder is quantised
    for sentence_ids in training_set.epoch(4, np.random.default_rng(0)):
        batch = network.batch(training_set, sentence_ids)
        trained_scores, _ = network(*(batch[name] for name in INPUTS))
        word_indices, _ = training_set.word_indices(sentence_ids)
        assert abs(saved_scores[word_indices] - trained_scores.detach().numpy()).max() < tolerance


def test_the_papers_sizes_train_and_run(corpus, monkeypatch):
    monkeypatch.setattr(loop.Budget, "used", lambda self, seconds, steps: steps)  # one step spends it
    hypotaxis.train_recognizer(corpus, output="large", architecture="optimized", preset="paper")
    (risk,) = risks_of([SENTENCE], "large")
    assert 0 < risk < 1


@pytest.mark.parametrize("part", [part for part in PARTS if part != "vectors"])
def test_each_switch_changes_the_loss(part, training_set, tiny_config):
    def loss_of(network):
        torch.manual_seed(1)
        return network.loss(training_set, training_set.sizes.argmax()[None]).item()  # of the longest sentence

    whole = BiLstmCrf(tiny_config)
    ablated = BiLstmCrf(replace(tiny_config, without=frozenset([part])))
    ablated.load_state_dict(whole.state_dict(), strict=False)
    assert loss_of(whole) == loss_of(whole) != loss_of(ablated)


def test_an_auxiliary_task_does_not_see_its_answer(monkeypatch, training_set, tiny_config):
    monkeypatch.setattr(tagger, "MASK_RATE", 1)
    network = BiLstmCrf(tiny_config)
    embedded = []
    network.features.register_forward_pre_hook(lambda module, inputs: embedded.extend(inputs))
    network.loss(training_set, training_set.sizes.argmax()[None])
    (features,) = embedded
    visible = {name for name, column in zip(FEATURES, features.unbind(-1), strict=True) if column.any()}
    assert visible == {"depth", "arc", "size", "setting"}


@pytest.mark.parametrize("training", [True, False])
def test_the_dual_encoder_sees_the_translation_in_training_only(training_set, tiny_config, training):
    network = DualSyntaxEncoder(tiny_config).train(training)
    mistranslated = Examples.of(load_model(), [row | {"translation": "It rained."} for row in training_set.rows])
    largest_batch = max(training_set.epoch(9, np.random.default_rng(0)), key=len)

    def loss_on(examples):
        torch.manual_seed(0)
        return network.loss(examples, largest_batch).item()

    assert (loss_on(training_set) != loss_on(mistranslated)) == training


def test_kinship_worked_by_hand():
    offsets = tree(Words.of([side("she/2/nsubj said/0/root it/4/nsubj rains/2/ccomp")]))
    assert offsets.tolist() == [[1, 1], [0, 0], [1, 1], [-2, 0]]
    matrices = kinship(torch.from_numpy(offsets)[None])[0].unbind(-1)
    heads, dependents, siblings, grandparents, grandchildren, same_clause = (
        [row.nonzero().ravel().tolist() for row in matrix] for matrix in matrices
    )
    she, said, it, rains = range(4)
    assert heads == [[said], [], [rains], [said]]
    assert dependents == [[], [she, rains], [], [it]]
    assert siblings == [[she, rains], [], [it], [she, rains]]
    assert grandparents == [[], [], [said], []]
    assert grandchildren == [[], [it], [], []]
    assert same_clause == [[she, said], [she, said], [it, rains], [it, rains]]


@pytest.mark.parametrize(("length", "reach"), [(16, 8), (100, 20)])
def test_the_window_widens_with_the_sentence(length, reach):
    config = TaggerConfig(width=8, units=8, dropout=0.0, vector_width=8)
    states = torch.randn(1, length, config.state_width, requires_grad=True)
    attended = BiLstmCrf(config).attention(states, torch.zeros(1, length, GUIDES))
    attended[0, 0].sum().backward()
    seen_by_first_word = states.grad[0].any(1).nonzero()
    assert seen_by_first_word.max() == reach


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"without": ["lstm"]}, "no part 'lstm'"),
        ({"architecture": "syntax-gnn", "without": "window"}, "syntax-gnn has no part 'window'"),
        ({"architecture": "cnn"}, "no architecture 'cnn'"),
        ({"encoder": "bert-base-cased"}, "no pretrained encoder"),
        ({"architecture": "dual-syntax-encoder"}, "needs a `translation`"),
    ],
)
def test_a_wrong_plan_is_refused_before_a_folder_is_made(corpus, options, message):
    lines = corpus.read_text("utf-8").replace('"translation"', '"other"').splitlines()
    with pytest.raises(hypotaxis.InputError, match=message):
        hypotaxis.train_recognizer(lines, output="refused", **options)
    assert not Path("refused").exists()
