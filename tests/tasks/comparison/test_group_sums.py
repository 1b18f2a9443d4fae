from pathlib import Path

import pytest

import hypotaxis
from hypotaxis.core.segment import Side
from hypotaxis.core.words import Words
from hypotaxis.tasks.comparison import vocabulary
from hypotaxis.tasks.comparison.constructions import count_constructions
from hypotaxis.tasks.comparison.group import MAX_PARTS, Group
from hypotaxis.tasks.comparison.key_items import key_items
from hypotaxis.tasks.comparison.observations import Observation


def group_of(name, documents):
    """`documents` are pairs of a name and a segment."""
    group = Group(name, name)
    for document, text in documents:
        words = text.split()
        group.add(Observation("", document, "", {}, "source", "en", (), (), {"words": len(words)}, {"words": words}))
    return group


@pytest.mark.parametrize("segments", [1, MAX_PARTS, MAX_PARTS + 1, 1_000])
def test_one_file_is_cut_into_blocks_of_neighbours(segments):
    lengths = [1 + number % 7 for number in range(segments)]
    group = group_of("a", [("", "x " * length) for length in lengths])
    expected = [sum(lengths[start : start + group.block_size]) for start in range(0, segments, group.block_size)]
    assert [sums["words"] for sums in group.units.values()] == expected
    assert [part.counts["words"]["x"] for part in group.parts] == expected
    assert min(segments, MAX_PARTS // 2) <= len(expected) <= MAX_PARTS


def test_scattered_documents_stay_whole():
    group = group_of("a", [(str(number % 100), f"w{number % 100}") for number in range(300)])
    assert [sums["words"] for sums in group.units.values()] == [3] * 100
    assert len(group.parts) == MAX_PARTS
    assert {count for part in group.parts for count in part.counts["words"].values()} == {3}


def test_the_vocabulary_is_bounded_and_keeps_what_is_common(monkeypatch):
    monkeypatch.setattr(vocabulary, "MAX_TYPES", 10)
    part = vocabulary.Vocabulary()
    for number in range(100):
        part.add({"words": ["the", f"w{number}"]})
    assert len(part.counts["words"]) <= 10
    assert (part.counts["words"]["the"], part.sizes["words"], part.is_pruned) == (100, 200, True)


def test_sequences_stop_at_punctuation():
    sentence = {"words": ["No", ",", "it", "’s", "late"], "upos": ["INTJ", "PUNCT", "PRON", "AUX", "ADJ"]}
    assert vocabulary.items_of([sentence]) == {
        "words": ["no", "it", "'s", "late"],
        "ngrams": ["it 's", "'s late", "it 's late"],
        "tags": ["PRON AUX", "AUX ADJ", "PRON AUX ADJ"],
    }


def test_a_word_of_one_document_is_not_key():
    a = [(str(number), "whilst " * (4 + number % 2) + "the " * 20) for number in range(10)]
    b = [(str(number), "whilst " * (number < 5) + "the " * 30) for number in range(10)]
    items = key_items([group_of("a", [*a, ("0", "hero " * 55)]), group_of("b", b)])
    (item,) = (item for item in items if item["group"] == "a")
    assert (item["item"], item["count"], item["count_elsewhere"], item["spread"]) == ("whilst", 45, 5, 1)
    assert 2 ** item["log_ratio"] == pytest.approx((45 / 300) / (5 / 305))
    assert item["adjusted_p"] < 0.05


@pytest.mark.parametrize("name", ["zh.txt", "literal.txt"])
def test_stored_trees_give_the_constructions_of_parsed_ones(examples: Path, name):
    records = hypotaxis.analyze(examples / name, jobs=1).segments
    counts = count_constructions([record["source"]["sentences"] for record in records])
    instances = Words.of([Side("", hypotaxis.parse(examples / name, jobs=1))]).constructions.by_kind
    expected = {kind: len(instances[kind].heads) for kind in instances}
    assert {kind: sum(segment[kind] for segment in counts) for kind in instances} == expected
    assert expected["relative_clause"]
