import numpy as np
import pytest
from building import links, side

from hypotaxis.alignment.aligner import Alignment
from hypotaxis.evaluation.ratings import LinkedCampaign, MarkedError, RatedPair
from hypotaxis.training.recognizer.pooling import PENALTY_PER_WORD, pool_campaign

SOURCE = side("他/2/nsubj 买/0/root 水泵/2/obj")
TRANSLATION = side("he/2/nsubj buys/0/root water/4/compound bombs/2/obj")
MAJOR_ON_BOMBS = MarkedError("translation", 14, 19, is_major=True, kind="other")
MINOR_ON_HE_BUYS = MarkedError("translation", 0, 7, is_major=False, kind="other")
OMITTED_SUBJECT = MarkedError("source", 0, 1, is_major=True, kind="omission")


def rated(errors, penalty=0, raters=1, is_human=False):
    return RatedPair("campaign", "document", "system", SOURCE.text, TRANSLATION.text, penalty, raters, errors, is_human)


def campaign(*pairs):
    alignment = Alignment.unlinked(3, 4)._replace(links=links("0-0 1-1 2-2 2-3"))
    sides = {SOURCE.text: SOURCE, TRANSLATION.text: TRANSLATION}
    return LinkedCampaign(list(pairs), sides, {(SOURCE.text, TRANSLATION.text): alignment})


def test_errors_are_carried_to_the_source_through_the_links():
    unplaced = MarkedError(None, 0, 0, is_major=True, kind="omission")
    pair = rated([MAJOR_ON_BOMBS, MINOR_ON_HE_BUYS, OMITTED_SUBJECT, unplaced], raters=2)
    assert [tokens.tolist() for _, tokens in campaign(pair).carried_errors(pair)] == [[2], [0, 1], [0]]
    assert campaign(pair).source_penalties(pair).tolist() == [(5 + 0.5) / 2, 0, 0.5 / 2, 0, 2.5 / 2, 2.5 / 2]


def test_the_share_of_raters_counts_each_mark_that_touches_a_word():
    pair = rated([], raters=2)
    shares = pair.share_of_raters([MAJOR_ON_BOMBS, MAJOR_ON_BOMBS, MINOR_ON_HE_BUYS], *TRANSLATION.spans)
    assert shares.tolist() == [0.5, 0.5, 0, 1]


def test_pooling_takes_the_machines_errors_and_scales_them_to_the_common_severity():
    pairs = rated([MAJOR_ON_BOMBS], 5), rated([], 0), rated([OMITTED_SUBJECT], 5, is_human=True)
    [pooled] = pool_campaign(campaign(*pairs))
    assert pooled.translations == 3
    assert pooled.penalty == pytest.approx(3 * PENALTY_PER_WORD)
    assert pooled.hardness == pytest.approx(3 * PENALTY_PER_WORD * np.array([0, 0, 0, 0, 0.5, 0.5]))
