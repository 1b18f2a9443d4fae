import pytest
from building import links, side

from hypotaxis.core.words import Words
from hypotaxis.metrics.indicators.explicitation import find_explicitation
from hypotaxis.metrics.indicators.groups import find_groups

BARE = "累/0/root/VERB ，/3/punct 睡/1/parataxis/VERB"
SPELT_OUT = "Because/3/mark/SCONJ he/3/nsubj/PRON tired/5/advcl/VERB he/5/nsubj/PRON slept/0/root/VERB"
PAIRED = "因为/3/mark/SCONJ 他/3/nsubj/PRON 累/5/advcl/VERB 所以/5/advmod/ADV 睡/0/root/VERB"


def shifts(source, translation, word_links):
    sides = {"dropped": side(source), "added": side(translation)}
    counts, [records] = find_explicitation(*find_groups(*(Words.of([one]) for one in sides.values()), [word_links]))
    assert sum(counts.values()) == len(records)
    return [(r["change"], r["kind"], sides[r["change"]].text[r["start"] : r["end"]]) for r in records]


@pytest.mark.parametrize("change", ["added", "dropped"])
def test_what_one_direction_adds_the_other_drops(change):
    forward = links("0-2 2-4")
    arguments = (BARE, SPELT_OUT, forward) if change == "added" else (SPELT_OUT, BARE, forward[:, ::-1])
    expected = [("connective", "Because"), *[("pronoun", "he")] * 2, *[("subject", "he")] * 2]
    assert shifts(*arguments) == [(change, *shift) for shift in expected]


def test_the_second_half_of_a_pair_of_connectives_is_no_loss():
    assert shifts(PAIRED, SPELT_OUT, links("0-0 1-1 2-2 4-4")) == [
        ("added", "pronoun", "he"),
        ("added", "subject", "he"),
    ]
