from random import Random

import torch
from building import links, side

from hypotaxis.training.estimator.losses import any_loss, penalty_loss
from hypotaxis.training.estimator.seeding import seeded_pairs

CHINESE = side("门/2/nsubj 开/0/root/VERB 。/2/punct", "狗/2/nsubj 跑/0/root/VERB 。/2/punct")
ENGLISH = side("Doors/2/nsubj open/0/root/VERB ./2/punct", "Dogs/2/nsubj run/0/root/VERB ./2/punct")


def test_a_seeded_fault_marks_the_words_that_lost_their_counterparts():
    pairs = seeded_pairs([CHINESE] * 30, [ENGLISH] * 30, [links("0-0 1-1 3-3 4-4")] * 30, Random(0))
    faults = {
        (pair.source, pair.translation, error.kind, getattr(pair, error.side)[error.start : error.end])
        for pair in pairs
        for error in pair.errors
    }
    assert faults == {
        (CHINESE.text, "Doors open.", "omission", "狗 跑"),
        (CHINESE.text, "Dogs run .", "omission", "门 开"),
        ("门 开。", ENGLISH.text, "addition", "Dogs run"),
        ("狗 跑 。", ENGLISH.text, "addition", "Doors open"),
    }


def test_losses_worked_by_hand():
    """Log residuals of 1 and 3 for one source have a mean square of 5, and a variance of 1, which counts twice."""
    assert torch.isclose(
        penalty_loss(torch.tensor([1.0, 3]).expm1(), torch.zeros(2), torch.zeros(2)), torch.tensor(7.0)
    )
    two_halves = any_loss(torch.zeros(1, 2), torch.ones(1, 2), torch.ones(1))
    assert torch.isclose(two_halves, -torch.tensor(0.75).log())
