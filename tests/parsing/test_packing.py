import numpy as np
import pytest
import torch

from hypotaxis.core.arrays import padded_batches
from hypotaxis.parsing.networks.layers import MAX_DISTANCE, Block, distance_biases
from hypotaxis.parsing.networks.packing import Packing


def block_by_definition(block, x, bias):
    """One sentence, one head and one word at a time."""
    query, key, value = (part.split(block.head_width, 1) for part in block.project(block.before(x)).chunk(3, 1))
    heads = zip(query, key, value, bias, strict=True)
    x = x + block.merge(torch.cat([(q @ k.T / block.head_width**0.5 + b).softmax(1) @ v for q, k, v, b in heads], 1))
    normed = torch.cat([torch.zeros(1, 8), block.between(x), torch.zeros(1, 8)])
    windows = torch.stack([torch.cat([normed[i, :2], normed[i + 2, 2:4], normed[i + 1, 4:]]) for i in range(len(x))])
    return x + block.down((windows @ block.up.weight.T + block.up.bias).relu())


def test_a_block_gives_packed_sentences_what_its_definition_gives_each():
    torch.manual_seed(0)
    block = Block(width=8, heads=2, dropout=0, attention_width=6, hidden_width=5)
    sizes = [3, 1, 5, 4]
    x = torch.randn(sum(sizes), 8)
    bias = torch.randn(2, 6, 6)
    packed = block(x, bias, Packing(torch.arange(6) < torch.tensor(sizes)[:, None], heads=2))
    alone = [block_by_definition(block, rows, bias[:, : len(rows), : len(rows)]) for rows in x.split(sizes)]
    assert torch.allclose(packed, torch.cat(alone), atol=1e-5)


@pytest.mark.parametrize("length", [1, 2, 7, MAX_DISTANCE + 9])
def test_each_pair_of_words_gets_the_bias_of_its_distance(length):
    table = torch.randn(3, 2 * MAX_DISTANCE + 1)
    distances = (torch.arange(length) - torch.arange(length)[:, None]).clamp(-MAX_DISTANCE, MAX_DISTANCE)
    assert torch.equal(distance_biases(table, length), table[:, distances + MAX_DISTANCE])


@pytest.mark.parametrize("step", [1, 8])
def test_batches_hold_every_value_once_and_pad_a_row_by_its_own_length(step):
    counts = np.random.default_rng(step).integers(1, 70, 300)
    batches = list(padded_batches(counts, 64, step))
    assert sorted(np.concatenate([positions[mask] for positions, mask in batches])) == list(range(counts.sum()))
    for _, mask in batches:
        assert (-mask.sum(1) % step == (~mask).sum(1)).all()
        assert mask.size < 64 + mask.shape[1]
