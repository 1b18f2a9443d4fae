import numpy as np
import pytest
from building import side
from hypothesis import given
from hypothesis import strategies as st

from hypotaxis.core.words import Words
from hypotaxis.metrics.familiarity import COUNT, COUNT_STEP, Ngrams, entry_keys, ngram_hashes
from hypotaxis.parsing.atoms import find_atoms
from hypotaxis.pipeline.loading import load_model


def flat(words):
    return side(" ".join(f"{word}/{min(position, 1)}/dep" for position, word in enumerate(words.split())))


def familiarity(*sentences):
    return load_model().ngrams.familiarity(Words.of(list(map(flat, sentences))))


def test_surprisal_worked_by_hand():
    """The table has e⁶ of "red", e⁵ of "door" and e⁴ of "red door". The counted text had e¹⁷ atoms."""
    hashes = ngram_hashes(find_atoms(["red door"]))
    steps = (np.array([6, 5, 4]) / COUNT_STEP).astype(np.uint32)
    ngrams = Ngrams(np.sort(entry_keys(hashes[[0, 0, 1], [0, 1, 1]], COUNT) | steps))
    red_door = ngrams.familiarity(Words.of([flat("red door")]))
    three_steps_back, two_steps_back = 2.7, 1.8
    assert 8 * red_door.frequency == pytest.approx([6, 5])
    assert 8 * red_door.first_surprisal == pytest.approx([17 - 6 + three_steps_back, 6 - 4 + two_steps_back])


def test_a_word_surprises_more_out_of_its_place():
    usual, odd = familiarity("the United States", "the United potatoes").surprisal[[2, 5]]
    assert usual < odd


def test_the_dictionary_knows_idioms_and_names():
    words = familiarity("他 在 北京 画蛇 添足 了")
    assert words.idiom.tolist() == [0, 0, 0, 1, 1, 0]
    assert words.name[1:3].tolist() == [0, 1]


def test_all_numbers_are_alike():
    assert (familiarity("in 1999 alone").as_matrix() == familiarity("in 8431 alone").as_matrix()).all()


@given(st.lists(st.sampled_from(["我们 回家 吧", "the pump stopped", "画蛇 添足", "x"]), min_size=1, max_size=4))
def test_a_sentence_does_not_depend_on_its_batch(sentences):
    alone = np.concatenate([familiarity(sentence).as_matrix() for sentence in sentences])
    assert (familiarity(*sentences).as_matrix() == alone).all()


@pytest.mark.parametrize("size", [1, 50, 200_000])
def test_a_table_finds_what_a_dictionary_would(size):
    generator = np.random.default_rng(size)
    hashes = generator.integers(0, 1 << 63, 2 * size, np.uint64)
    keys = entry_keys(hashes, COUNT).tolist()
    numbers = dict(zip(keys[:size], generator.integers(1, 32, size).tolist(), strict=True))
    ngrams = Ngrams(np.array(sorted(key | number for key, number in numbers.items()), np.uint32))
    assert ngrams._look_up(hashes, COUNT).tolist() == [numbers.get(key, 0) for key in keys]
