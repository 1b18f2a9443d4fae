from collections import Counter
from itertools import count
from random import Random

import pytest

from hypotaxis.training.estimator.campaigns import CampaignMixture


def mixture():
    return CampaignMixture([count(), count()], [0.8, 0.2], passes=3, random=Random(0))


def test_each_campaign_gets_its_share():
    drawing = mixture()
    campaigns = Counter(drawing.next_batch()[1] for _ in range(2_000))
    assert campaigns[0] / campaigns.total() == pytest.approx(0.8, abs=0.03)


def test_a_resumed_run_goes_on_with_the_batches_of_an_unbroken_one():
    unbroken, resumed = mixture(), mixture()
    batches = [unbroken.next_batch() for _ in range(20)]
    resumed.skip_steps(4)
    assert [resumed.next_batch() for _ in range(8)] == batches[12:]
