import pytest
from hypothesis import given
from hypothesis import strategies as st

from hypotaxis.parsing.atoms import find_atoms
from hypotaxis.parsing.dictionary import hash_words, network_rows
from hypotaxis.parsing.encoder import MARGIN, WINDOW, windows
from hypotaxis.parsing.labels import apply_rule, lemma_rule


@given(st.text("abAB", min_size=1, max_size=8), st.text("abAB", min_size=1, max_size=8))
def test_a_lemma_rule_gives_its_lemma_back(word, lemma):
    assert apply_rule(word, lemma_rule(word, lemma)) == lemma


def test_a_rule_for_a_longer_word_leaves_the_word():
    assert apply_rule("Is", "L3y") == "is"


def test_dictionary_hints_mark_where_words_begin_end_and_run():
    rows = network_rows(find_atoms(["研究生命", "命令"]), hash_words(["研究", "研究生", "生命", "命命"]))
    begins2, begins3, ends2, ends3, inside = 1, 2, 8, 16, 64
    assert rows[:, 5].tolist() == [begins2 | begins3, ends2 | inside, begins2 | ends3, ends2, 0, 0, 0, 0, 0, 0]


@pytest.mark.parametrize("size", [1, WINDOW, WINDOW + 1, 892, 893, 3_000])
def test_windows_answer_for_each_piece_once_with_context_around_it(size):
    assert [piece for _, low, high in windows(size) for piece in range(low, high)] == list(range(size))
    for start, low, high in windows(size):
        assert low - start >= (MARGIN if low else 0)
        assert start + WINDOW - high >= (MARGIN if high < size else 0)
