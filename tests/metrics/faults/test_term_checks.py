import pytest

import hypotaxis

GLOSSARY = {"导电": "electrically conductive", "可拆卸": "detachable", "乙醇": "ethanol", "透明": "transparent"}
GLOSSARY |= {"可溶": "soluble", "稳定": "stable"}


def flagged(pairs):
    sources, translations = map(list, zip(*pairs, strict=True))
    segments = hypotaxis.analyze(sources, translations, glossary=GLOSSARY, jobs=1).segments
    return ["glossary" in segment["translations"][0]["flags"] for segment in segments]


@pytest.mark.parametrize(
    "pairs",
    [
        [
            ("该材料不导电。", "The material is non-conductive."),
            ("该连接是不可拆卸的。", "The connection is non-removable."),
            ("该溶液不含乙醇。", "The solution is alcohol-free."),
            ("该溶液不含乙醇。", "The solution contains no ethanol."),
            ("所述盖子不透明。", "The lid is opaque."),
            ("所述盖子不透明。", "The lid is not transparent."),
            ("所述盖子不透明。", "No part of the lid is transparent."),
            ("该聚合物不可溶。", "The polymer is insoluble."),
            ("盖子并非不透明。", "The lid is transparent."),
            ("盖子不仅透明，而且很轻。", "The lid is both transparent and light."),
            ("它有透明层和不透明层。", "It has a transparent layer and an opaque layer."),
        ],
        [
            ("The lid is not transparent.", "盖子不透明。"),
            ("The wire is not electrically conductive.", "这根线是绝缘的。"),
            ("The solution is ethanol-free.", "该溶液不含乙醇。"),
        ],
    ],
)
def test_a_negated_term_may_be_said_in_one_word(pairs):
    assert flagged(pairs) == [False] * len(pairs)


@pytest.mark.parametrize(
    "pairs",
    [
        [
            ("所述盖子不透明。", "The lid is transparent."),
            ("电压不稳定。", "The voltage is stable."),
            ("盖子是透明的。", "The lid is non-transparent."),
            ("该溶液不含乙醇。", "The solution does not contain alcohol."),
            ("它有透明层和不透明层。", "It has a transparent layer and a transparent layer."),
        ],
        [("The lid is not transparent.", "盖子是透明的。"), ("The solution is ethanol-free.", "该溶液含有乙醇。")],
    ],
)
def test_a_reversed_term_and_another_word_under_the_same_negation_are_flagged(pairs):
    assert flagged(pairs) == [True] * len(pairs)


def test_a_fault_has_its_place_on_an_inflected_rendering():
    translations = ["The cell is heavy.", "We replaced two batteries."]
    result = hypotaxis.analyze(
        ["电池很重。", "我们更换了两块电池。"], translations, glossary=[("电池", "cell"), ("电池", "battery")]
    )
    [fault] = result.segments[1]["translations"][0]["faults"]
    assert (fault["flag"], translations[1][slice(*fault["translation"])]) == ("inconsistent", "batteries")
