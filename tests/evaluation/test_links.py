import pytest

import hypotaxis

GOLD = "学生 喜欢 音乐 。\tstudents like music .\t0-0 1-1 2-2 3p3\n"


def test_the_example_worked_by_hand():
    scores = hypotaxis.evaluate_align(GOLD, system="0-0 3-3 1-2 2-1\n")
    assert (scores["precision"], scores["recall"]) == pytest.approx((50, 100 / 3))
    assert scores["error_rate"] == pytest.approx(100 * (1 - (2 + 1) / (4 + 3)))


def test_the_command_scores_the_model(run, write):
    assert run("evaluate", "align", write("gold.tsv", GOLD)).out.split("\n")[2].split()[:3] == ["All", "1", "0.00"]


@pytest.mark.parametrize(
    ("gold", "system", "message"),
    [
        (GOLD.replace("3p3", "4-4"), None, "line 1: '4-4'.*from 0"),
        ("a b c", None, "line 1: expected"),
        ("a\tb\t", None, "no link"),
        (GOLD, "0-0\n0-0\n", "2 lines for 1"),
        (GOLD, GOLD.replace("喜欢 音乐", "喜 欢音乐"), "words differ"),
        (GOLD, "0:0", "'0:0' is no link"),
    ],
)
def test_bad_links_are_refused(gold, system, message):
    with pytest.raises(hypotaxis.InputError, match=message):
        hypotaxis.evaluate_align(gold, system=system)
