import pytest

import hypotaxis
from hypotaxis.core.query.pattern import Pattern
from hypotaxis.tasks.grading.grammar.inventory import points_of
from hypotaxis.tasks.grading.grammar.points import find_points

LANGUAGES = "zh", "en"


def parse(*lines):
    return hypotaxis.parse(list(lines), lines=True, model="fast", jobs=1)


def marked(text):
    """Returns the text that each point marks."""
    (matches,) = find_points(parse(text))
    return {match.id: text[match.start : match.end] for match in matches}


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_point_is_found_in_its_example(language):
    points = points_of(language)
    matches = find_points(parse(*(point.example for point in points)))
    missed = [point.id for point, own in zip(points, matches, strict=True) if point.id not in {m.id for m in own}]
    assert missed == []


@pytest.mark.parametrize(("language", "top_level"), [("zh", 7), ("en", 6)])
def test_the_entries_are_well_formed(language, top_level):
    points = points_of(language)
    ids = {point.id for point in points}
    assert {point.level for point in points} == set(range(1, top_level + 1))
    assert len({point.name for point in points}) == len(points)
    for point in points:
        assert bool(point.pattern) != bool(point.expression), point.id
        assert bool(point.chinese_name) == (language == "zh"), point.id
        assert set(point.explains) <= ids - {point.id}, point.id
        if point.unless:
            Pattern.parse(point.unless)


def test_a_match_has_its_level_and_offsets_and_languages_may_be_mixed():
    sentences = [*parse("他被人打了。"), *parse("The road has been closed."), *parse("你好")]
    chinese, english, greeting = find_points(sentences)
    hardest = max(chinese, key=lambda match: match.level)
    assert (hardest.id, hardest.level, hardest.start, hardest.end) == ("185", 3, 1, 4)
    assert [match[:4] for match in english] == [("Perfect passive", 4, 9, 24)]
    assert all(match.level == 1 for match in greeting)
    assert find_points([]) == []


@pytest.mark.parametrize(
    ("text", "point", "span", "explained"),
    [
        ("虽然很累，但是我很高兴。", "113", "虽然很累，但是", "78"),
        ("今天比昨天更冷。", "106a", "比昨天更冷", "38"),
        ("与其等车，不如走路。", "474", "与其等车，不如", "106b"),
        ("他在门口走来走去。", "304", "走来走去", "98"),
        ("You should have told me.", "modal-perfect", "should have told", "should"),
        ("It is going to rain.", "going-to", "is going to rain", "present-continuous"),
    ],
)
def test_a_point_that_explains_another_is_given_alone(text, point, span, explained):
    spans = marked(text)
    assert spans[point] == span
    assert explained not in spans


@pytest.mark.parametrize(
    ("text", "point"),
    [
        ("他很有把握。", "184"),
        ("我买了一把伞。", "184"),
        ("一只鸟飞过窗口。", "119"),
        ("我们明天开会。", "2"),
        ("He talks as if he is rich.", "zero-conditional"),
        ("The knife is used to cut bread.", "used-to"),
        ("I am going to London.", "going-to"),
    ],
)
def test_a_lookalike_is_not_the_point(text, point):
    assert point not in marked(text)


def test_a_beginners_sentences_have_no_high_point():
    sentences = parse("今天天气怎么样？", "你叫什么名字？", "我是中国人。", "这个多少钱？", "我家有四口人。")
    assert max(match.level for matches in find_points(sentences) for match in matches) <= 2
