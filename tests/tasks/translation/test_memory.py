import random

import pytest
from rapidfuzz.distance import Levenshtein

from hypotaxis.io.parallel import ParallelText
from hypotaxis.pipeline.loading import load_model
from hypotaxis.tasks.translation.drafting import Drafter
from hypotaxis.tasks.translation.memory import Memory, MemoryUnit, index_memories, memory_key
from hypotaxis.tasks.translation.similarity_index import MIN_PERCENT, SimilarityIndex

CLAIM = "根据权利要求1所述的装置，其中所述壳体为圆柱形。"
CLAIM_IN_ENGLISH = "The device of claim 1, wherein the housing is cylindrical."
VALVE = "关闭阀门。"


def memory_of(*pairs, to="en"):
    return Memory(to, [MemoryUnit(*pair) for pair in pairs])


def tmx_unit(target, dates="", source=VALVE, target_dates="", more=""):
    return (
        f'<tu {dates}><tuv xml:lang="zh-CN"><seg>{source}</seg></tuv>'
        f'<tuv xml:lang="en-US" {target_dates}><seg>{target}</seg></tuv>{more}</tu>'
    )


@pytest.fixture
def read(write):
    """Returns the memory of TMX files, each of which is given as its units."""

    def read(*files):
        documents = [f'<tmx version="1.4"><header srclang="zh-CN"/><body>{units}</body></tmx>' for units in files]
        paths = [write(f"{number}.tmx", document) for number, document in enumerate(documents)]
        return index_memories(list(map(ParallelText, paths)), "en")

    return read


class Unhelpful:
    def candidates(self, texts, to, search):
        return [[] for _ in texts]


def test_the_lines_of_a_claim_set(read):
    memory = read(tmx_unit(CLAIM_IN_ENGLISH, source=CLAIM) + tmx_unit("Close the valve."))
    other_claim = CLAIM.replace("1", "5")
    paragraph = f"这台机器已经用了许多年，大家都说它还很好。{other_claim}"
    lines = [CLAIM, f"2. {CLAIM}", CLAIM.replace("，", ","), f"[0012] {VALVE}{CLAIM}", other_claim, paragraph]
    drafts = Drafter(Unhelpful(), "en", load_model(), memory=memory).lines(lines)
    assert [draft.text for draft in drafts[:4]] == [
        CLAIM_IN_ENGLISH,
        f"2. {CLAIM_IN_ENGLISH}",
        CLAIM_IN_ENGLISH,
        f"[0012] Close the valve. {CLAIM_IN_ENGLISH}",
    ]
    assert ["memory" in draft.notes for draft in drafts] == [True] * 4 + [False] * 2
    assert [draft.near_matches for draft in drafts] == [()] * 4 + [((CLAIM, CLAIM_IN_ENGLISH, 95),)] * 2


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("", ""),
        ("12、", "12. "),
        ("１．", "1. "),
        ("（3）", "(3) "),
        ("【0012】", "[0012] "),
        ("b) ", "b) "),
        ("二十一、", "21. "),
        ("（十）", "(10) "),
        ("②", "② "),
        ("3.1 ", "3.1 "),
        ("3.1.2", "3.1.2 "),
    ],
)
@pytest.mark.parametrize(
    "unit",
    [
        (VALVE, "Close it."),
        (f"7.{VALVE}", "7. Close it."),
        (f"7、{VALVE}", "Close it."),
        (f"七、{VALVE}", "VII. Close it."),
    ],
)
def test_the_leading_number_is_the_texts_and_never_the_units(label, expected, unit):
    assert memory_of(unit).translation(label + VALVE) == f"{expected}Close it."


def test_a_unit_with_the_same_number_is_taken_as_it_stands():
    assert memory_of((f"七、{VALVE}", "VII. Close it.")).translation(f"七、{VALVE}") == "VII. Close it."
    assert memory_of(("1. Close it.", f"1、{VALVE}"), to="zh").translation("2. Close it.") == f"2. {VALVE}"


@pytest.mark.parametrize(
    ("unit", "text"),
    [
        (("(1)式表明压力不变。", "Equation (1) shows a constant pressure."), "(2)式表明压力不变。"),
        (("1.5 万人参加。", "15,000 people came."), "2.5 万人参加。"),
        (("1、2号门开了。", "Doors 1 and 2 opened."), "3、2号门开了。"),
        (("一、二号门开了。", "The first two doors opened."), "三、二号门开了。"),
        (("5个门开了。", "5 doors opened."), "1.5个门开了。"),
        (("2020年完工。", "Finished in 2020."), "2021年完工。"),
    ],
)
def test_a_number_that_is_part_of_the_sentence_must_match(unit, text):
    memory = memory_of(unit)
    assert memory.translation(text) is None
    assert memory.translation(unit[0]) == unit[1]


def test_keys_ignore_widths_and_spaces_but_no_meaning():
    assert memory_key("阀（１２）：“开”，好。") == memory_key('阀 (12): "开", 好.')
    assert memory_key("Stop （now），please！") == memory_key("Stop (now), please!")
    for first, second in (
        ("10⁵", "105"),
        ("开了？", "开了。"),
        ("见图1。5号", "见图1.5号"),
        ("5 -3", "5-3"),
        ("5 mW", "5 MW"),
    ):
        assert memory_key(first) != memory_key(second)


OLD = 'changedate="20100101T000000Z"'
NEW = 'changedate="20260101T000000Z"'


@pytest.mark.parametrize(
    "files",
    [
        [tmx_unit("Right.", NEW) + tmx_unit("Wrong.", OLD)],
        [tmx_unit("Right.", NEW), tmx_unit("Wrong.", OLD)],
        [tmx_unit("Right.", 'creationdate="2026-01-01T08:00:00+08:00"') + tmx_unit("Wrong.", OLD)],
        [tmx_unit("Right.", target_dates=NEW) + tmx_unit("Wrong.", OLD)],
        [tmx_unit("Right.", OLD) + tmx_unit("Wrong.") + tmx_unit("Wrong.", 'changedate="soon"')],
        [tmx_unit("Right.", OLD) + tmx_unit("Wrong.", more=f'<tuv xml:lang="fr" {NEW}><seg>Faux.</seg></tuv>')],
        [tmx_unit("3. Right.", NEW, f"3. {VALVE}") + tmx_unit("Wrong.", OLD)],
        [tmx_unit("Wrong.", NEW) + tmx_unit("Right.", NEW)],
        [tmx_unit("Wrong.") + tmx_unit("Right.")],
        [tmx_unit("Wrong.", NEW), tmx_unit("Right."), tmx_unit("Wrong.", OLD)],
    ],
)
def test_the_newest_unit_wins(read, files):
    assert read(*files).translation(VALVE) == "Right."


def test_near_matches_count_words_and_come_best_first_and_then_newest():
    memory = memory_of(
        ("Close the red valve.", "新", 2.0),
        ("Close the green valve.", "旧", 1.0),
        ("CLOSE THE BLUE VALVE.", "大写"),
        ("Open the red valve.", "远"),
        to="zh",
    )
    matches = memory.near_matches("4. Close the blue valve.")
    assert [(match.target, match.percent) for match in matches] == [("大写", 99), ("新", 80), ("旧", 80)]
    assert memory.near_matches("Nothing is like this, for it is a good deal longer than any unit.") == ()
    assert memory_of().near_matches(VALVE) == ()


def test_the_index_finds_what_comparing_all_texts_finds():
    generator = random.Random(0)
    texts = ["".join(generator.choices("阀门开关水", [8, 4, 2, 1, 1], k=generator.randint(1, 14))) for _ in range(400)]
    index = SimilarityIndex(texts[:300])
    for query in texts[300:]:
        sizes = [max(len(query), len(text)) for text in texts[:300]]
        percents = [
            100 * (size - Levenshtein.distance(query, text)) // size for size, text in zip(sizes, texts, strict=False)
        ]
        assert sorted(index.search(query)) == [match for match in enumerate(percents) if match[1] >= MIN_PERCENT]
