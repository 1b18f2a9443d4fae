from itertools import product

import numpy as np
import pytest
import torch
from building import heads, path, tree
from hypothesis import given
from hypothesis import strategies as st

from hypotaxis.core.segment import Side
from hypotaxis.tasks.translation.backend import Search
from hypotaxis.tasks.translation.manifest import ARCHITECTURES, ModelConfig
from hypotaxis.tasks.translation.networks.batches import batches_by_size
from hypotaxis.tasks.translation.networks.piece_trees import PIECE_RELATIONS, piece_tree
from hypotaxis.tasks.translation.networks.recurrent import Recurrent, tree_distances
from hypotaxis.tasks.translation.networks.search import beam_search
from hypotaxis.tasks.translation.networks.transformer import Transformer

END_ID = 0
UNKNOWN_ID = 1
WORD_IDS = 2, 3
MAX_LENGTH = 4


@given(heads())
def test_tree_distances_are_sums_along_paths(piece_heads):
    arc_lengths = torch.arange(1.0, len(piece_heads) + 1)
    (distances,) = tree_distances(torch.tensor([piece_heads]), arc_lengths[None])
    for first, second in product(range(len(piece_heads)), repeat=2):
        arcs_between = set(path(piece_heads, first)) ^ set(path(piece_heads, second))
        assert distances[first, second] == sum(arc_lengths[piece] for piece in arcs_between)


def test_pieces_hang_as_their_words_do():
    sentence = tree("big/2/amod dogs/3/nsubj bark/0/root")  # as the pieces <tag> | big dog | s | ba | rk | </s>
    arcs = piece_tree(Side(sentence.text, [sentence]), np.array([6, 7, 10, 12]), tag_count=1)
    assert arcs[:, 0].tolist() == [-1, 3, 1, -1, 3, -1]
    assert [PIECE_RELATIONS[index] for index in arcs[:, 1]] == ["root", "nsubj", "piece", "root", "piece", "root"]


def rank_all_outputs(network, source):
    """Returns every possible output for a batch of one source, by its mean log probability."""

    def score(piece_ids):
        target = torch.tensor([[*piece_ids, END_ID][:MAX_LENGTH]])
        log_probabilities = network.logits(network(source | {"target": target})).log_softmax(-1)
        return log_probabilities.gather(2, target[..., None]).mean()

    outputs = [list(ids) for length in range(1, MAX_LENGTH + 1) for ids in product(WORD_IDS, repeat=length)]
    return sorted(outputs, key=score, reverse=True)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_a_wide_beam_finds_what_trying_everything_finds(architecture):
    torch.manual_seed(0)
    config = ModelConfig(architecture, width=8, heads=2, decoder_layers=2, encoder_inner=8, decoder_inner=8)
    network_type = Transformer if architecture == "transformer" else Recurrent
    network = network_type(config, vocabulary_size=4).eval()
    batch = {
        "source": torch.tensor([[2, 3, 2], [3, 0, 0]]),
        "source_mask": torch.tensor([[1, 1, 1], [1, 0, 0]]).bool(),
        "trees": torch.tensor([[[1, 1], [-1, 0], [1, 2]], [[-1, 0], [0, 0], [0, 0]]]),
    }
    rankings = beam_search(network, batch, [MAX_LENGTH] * 2, Search(beam=30), END_ID, UNKNOWN_ID)
    for row, ranking in enumerate(rankings):
        length = batch["source_mask"][row].sum()
        unpadded = {name: column[row : row + 1, :length] for name, column in batch.items()}
        assert ranking[:5] == rank_all_outputs(network, unpadded)[:5]


@given(st.lists(st.tuples(st.integers(1, 60), st.integers(1, 60)), min_size=1, max_size=80), st.integers(60, 500))
def test_batches_hold_every_pair_once_and_about_so_many_pieces(pair_sizes, batch_pieces):
    sizes = np.array(pair_sizes)
    batches = batches_by_size(sizes, np.arange(len(sizes)), batch_pieces)
    assert sorted(np.concatenate(batches)) == list(range(len(sizes)))
    assert sizes.max(1).sum() / len(batches) <= 1.5 * batch_pieces
