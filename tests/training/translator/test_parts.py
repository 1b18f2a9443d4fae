from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from safetensors.torch import save_file

from hypotaxis.io.glossaries import read_glossary
from hypotaxis.pipeline.loading import load_model
from hypotaxis.tasks.translation.manifest import ModelConfig
from hypotaxis.tasks.translation.networks.batches import Pair
from hypotaxis.tasks.translation.networks.recurrent import Recurrent
from hypotaxis.tasks.translation.vocabulary import Vocabulary
from hypotaxis.training.translator import settings, synthetic
from hypotaxis.training.translator.embeddings import train_cbow, transfer_rows
from hypotaxis.training.translator.loss import smoothed_cross_entropy
from hypotaxis.training.translator.trainer import Trainer, Validation, has_stalled


@pytest.fixture(scope="module")
def vocabulary():
    return Vocabulary.learn(["我喜欢茶。", "我们喜欢雨。", "I like tea.", "We like rain."], max_size=400)


def history(*bleu_and_loss):
    return [Validation(step, bleu, loss) for step, (bleu, loss) in enumerate(bleu_and_loss, 1)]


def test_a_new_piece_gets_the_mean_of_those_that_spell_it(vocabulary):
    rows = torch.arange(len(vocabulary.pieces)).float()
    spelling = vocabulary.to_ids(vocabulary.source_tokenizer.encode("like tea", return_type=str))
    new_rows = transfer_rows(rows, vocabulary, replace(vocabulary, pieces=["茶", "▁like▁tea"]))
    assert new_rows.tolist() == pytest.approx([vocabulary.ids["茶"], np.mean(spelling)])


def test_flagged_back_translations_are_left_out(monkeypatch):
    monkeypatch.setattr(synthetic, "MIN_KEPT_SHARE", 0.5)
    answers = {
        "I like tea.": "我喜欢茶。",
        "The door opened.": "门开了。",
        "We like music.": "We like music.",
        "He has 3 dogs.": "他有5只狗。",
    }
    backend = SimpleNamespace(candidates=lambda texts, *_: [[answers[text]] for text in texts])
    pairs = synthetic.back_translate(list(answers), "en", backend, load_model())
    assert {pair.target for pair in pairs} == {"I like tea.", "The door opened."}


def test_markers_stand_around_terms_and_are_not_written(vocabulary):
    glossary = read_glossary({"茶": "tea", "喜欢": "like", "雨": "rain"})
    pair = synthetic.mark_terms(Pair("我喜欢茶。", "I like tea, not rain.", "en"), glossary)
    assert pair.target == "I⟦ like⟧ tea, not rain."  # one character is no term unless it is known to be a word
    ((*pieces, _),) = vocabulary.tokenize_targets([pair.target])
    assert vocabulary.detokenize(pieces) == "I like tea, not rain."


def test_noise_drops_and_moves_words_a_little():
    text = "".join(f"w{position} " for position in range(500))
    (pair,) = synthetic.denoising_pairs([text], seed=0)
    positions = [int(word.removeprefix("w")) for word in pair.source.split()]
    assert 360 < len(positions) < 440
    assert -3 < min(np.diff(positions)) < 0


def test_cbow_brings_words_of_one_context_together():
    sentences = np.array([[0, 1, 2], [0, 3, 2], [4, 5, 6], [4, 7, 6]] * 50)
    table = torch.randn(9, 16)
    learned = train_cbow(sentences.ravel(), np.full(200, 3), table)
    cosines = F.cosine_similarity(learned, learned[1])
    assert cosines[3] > cosines[[5, 7]].max() + 0.5
    assert torch.equal(learned[8], table[8])  # which the text lacks


def test_the_loss_and_its_gradient_are_torchs():
    outputs = torch.randn(7, 4, requires_grad=True)
    table = torch.randn(9, 4, requires_grad=True)
    bias = torch.randn(9)
    gold_ids = torch.randint(9, (7,))

    def with_gradients(loss):
        return [loss, *torch.autograd.grad(loss / 3, [outputs, table])]

    actual = smoothed_cross_entropy(outputs, table, bias, gold_ids, smoothing=0.1)
    expected = F.cross_entropy(outputs @ table.T + bias, gold_ids, reduction="sum", label_smoothing=0.1)
    torch.testing.assert_close(with_gradients(actual), with_gradients(expected), atol=1e-4, rtol=1e-5)


@pytest.mark.parametrize(("device", "pass_pieces", "passes"), [("cpu", 1_250, 4), ("cuda", 5_000, 1)])
def test_a_large_step_is_cut_into_passes_only_on_a_cpu(monkeypatch, device, pass_pieces, passes):
    monkeypatch.setattr(settings, "DEVICE", device)
    preset = settings.PRESETS["small"].with_step_pieces(5_000)
    assert (preset.pass_pieces, preset.passes) == (pass_pieces, passes)


def test_training_stops_when_neither_bleu_nor_loss_has_gained_for_long():
    assert has_stalled(history((1, 5), (9, 3), (8, 3.1), (8, 3.2), (7, 3.3), (8, 3.4)))
    assert not has_stalled(history((9, 5), (1, 4), (1, 3), (1, 3.1), (1, 3.2), (1, 3.3)))


@pytest.mark.parametrize(("bleu_of_mean", "kept_bleu", "kept_weight"), [(9.5, 9.5, 3), (8.5, 9, 2)])
def test_the_best_checkpoints_are_averaged_if_that_is_better(write, bleu_of_mean, kept_bleu, kept_weight):
    """Each checkpoint's weights are its step. The best is the second, and the best three are the last."""
    network = Recurrent(ModelConfig("lstm", width=8), vocabulary_size=4)
    for step in range(1, 5):
        network.table.data.fill_(step)
        save_file(network.state_dict(), f"{step}.safetensors")
    trainer = Trainer(network, None, lambda: bleu_of_mean, None, 0, Path(), Path())
    assert trainer._load_best(history((5, 0), (9, 0), (8, 0), (7, 0))) == kept_bleu
    assert network.table[0, 0] == kept_weight
