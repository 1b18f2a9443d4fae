"""`similarity` without a hierarchy, as the base install has it."""

import pytest

from hypotaxis.pipeline.loading import load_model
from hypotaxis.tasks.classification.hierarchy import Hierarchy
from hypotaxis.tasks.classification.similarity import phrase_similarity


def alike(a, b):
    return phrase_similarity(a, b, load_model().parser, Hierarchy({}, {}))


@pytest.mark.parametrize(
    ("word", "near", "far"),
    [
        ("physician", "surgeon", "pebble"),
        ("醫生", "护士", "石头"),
        ("pressure valve", "压力阀", "苹果树"),
        ("压力阀", "阀门", "苹果"),
        ("a small boat", "the little ship", "a small tax"),
    ],
)
def test_like_meanings_are_closer(word, near, far):
    assert alike(word, near) > alike(word, far) + 0.2


@pytest.mark.filterwarnings("ignore:Not known as words")
@pytest.mark.parametrize("phrase", ["xqzjk valve", "77 valve"])
def test_a_word_that_the_table_lacks_still_counts(phrase):
    assert alike(phrase, "valve") < 0.99 < alike(phrase, phrase)
