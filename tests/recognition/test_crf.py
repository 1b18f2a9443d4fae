"""The CRF against brute force, whose constraints are written on spans, not on tags."""

from itertools import product
from typing import NamedTuple

import numpy as np
import pytest
import torch

from hypotaxis.recognition.decoding import allowed_transitions, best_tags, inside
from hypotaxis.training.recognizer.crf import banning, log_partition, path_score

TAGS = 5
WORDS = 4
OUTER_LAYERS = [1, 2, 1, 2], [0, 1, 2, 2], [3, 4, 4, 0], [1, 2, 2, 2]


class Span(NamedTuple):
    start: int
    end: int
    first_tag: int


class Problem(NamedTuple):
    scores: np.ndarray
    transitions: np.ndarray
    allowed_transitions: np.ndarray
    allowed_tags: np.ndarray
    glued: np.ndarray
    path_scores: dict  # of every valid path


def spans_of(tags):
    """Returns None if an I continues nothing."""
    spans = []
    for word, tag in enumerate(tags):
        if tag % 2:
            spans.append(Span(word, word + 1, tag))
        elif tag and spans and spans[-1].end == word and spans[-1].first_tag == tag - 1:
            spans[-1] = spans[-1]._replace(end=word + 1)
        elif tag:
            return None
    return spans


def is_valid(tags, outer_tags, glued):
    spans = spans_of(tags)
    if spans is None:
        return False
    outer_spans = spans_of(outer_tags)
    nests = all(any(outer.start <= span.start and span.end <= outer.end for outer in outer_spans) for span in spans)
    ends_before_glued_word = any(span.end < WORDS and glued[span.end] for span in spans)
    return nests and not ends_before_glued_word


def random_problem(seed, constrained):
    random = np.random.default_rng(seed)
    scores = random.integers(-40, 40, (WORDS, TAGS)) / 8  # eighths add up without rounding
    transitions = random.integers(-16, 16, (TAGS, TAGS)) / 8
    glued = random.random(WORDS) < 0.4
    outer_tags = np.array(OUTER_LAYERS[seed % len(OUTER_LAYERS)])
    path_scores = {
        path: scores[range(WORDS), path].sum() + transitions[(0, *path[:-1]), path].sum()
        for path in product(range(TAGS), repeat=WORDS)
        if not constrained or is_valid(path, outer_tags, glued)
    }
    allowed_pairs = allowed_transitions(TAGS)
    allowed_tags = inside(outer_tags, TAGS)
    if not constrained:
        allowed_pairs = np.ones_like(allowed_pairs)
        allowed_tags = np.ones_like(allowed_tags)
    return Problem(scores, transitions, allowed_pairs, allowed_tags, glued, path_scores)


@pytest.mark.parametrize("constrained", [True, False])
@pytest.mark.parametrize("seed", range(12))
def test_the_partition_equals_brute_force(seed, constrained):
    problem = random_problem(seed, constrained)
    scores = banning(torch.tensor(problem.scores), torch.tensor(problem.allowed_tags))
    transitions = banning(
        torch.tensor(problem.transitions).expand(2, -1, -1), torch.tensor(problem.allowed_transitions)
    )
    one_chain = scores[None, None], transitions[None], torch.tensor(problem.glued)[None, None]

    expected = np.logaddexp.reduce(list(problem.path_scores.values()))
    assert log_partition(*one_chain).item() == pytest.approx(expected, abs=1e-4)
    path = max(problem.path_scores)
    assert path_score(*one_chain, torch.tensor(path)[None, None]).item() == pytest.approx(problem.path_scores[path])


@pytest.mark.parametrize("constrained", [True, False])
@pytest.mark.parametrize("seed", range(12))
def test_the_best_path_equals_brute_force_and_a_beam_finds_a_valid_one(seed, constrained):
    problem = random_problem(seed, constrained)
    for beam in 0, TAGS, 1, 2:
        tags = best_tags(  # of the sentence twice, with an empty one between
            scores=np.tile(problem.scores, (2, 1)),
            transitions=np.where(problem.allowed_transitions, problem.transitions, -np.inf),
            sizes=np.array([WORDS, 0, WORDS]),
            allowed=np.tile(problem.allowed_tags, (2, 1)),
            glued=np.tile(problem.glued, 2),
            beam=beam,
        )
        path = tuple(tags[:WORDS])
        assert tuple(tags[WORDS:]) == path
        assert path in problem.path_scores
        if beam in (0, TAGS):
            assert problem.path_scores[path] == max(problem.path_scores.values())


@pytest.mark.parametrize("beam", [0, 2])
def test_a_sentence_gets_the_same_tags_among_others_of_any_length(beam):
    random = np.random.default_rng(0)
    sizes = random.integers(0, 9, 60)
    scores, glued = random.normal(size=(sizes.sum(), TAGS)), random.random(sizes.sum()) < 0.2
    transitions = np.where(allowed_transitions(TAGS), random.normal(size=(TAGS, TAGS)), -np.inf)
    any_tag = np.ones(TAGS, bool)
    tags = best_tags(scores, transitions, sizes, any_tag, glued, beam)
    for words in np.split(np.arange(sizes.sum()), sizes.cumsum()):
        alone = best_tags(scores[words], transitions, np.array([len(words)]), any_tag, glued[words], beam)
        assert tags[words].tolist() == alone.tolist()


@pytest.mark.parametrize(("beam", "expected"), [(0, [3, 4]), (1, [1, 0])])
def test_a_narrow_beam_can_miss_the_best_path(beam, expected):
    scores = np.array([[0, 2, 0, 1, 0], [0, 0, 0, 0, 9.0]])
    transitions = np.where(allowed_transitions(TAGS), 0, -np.inf)
    tags = best_tags(scores, transitions, np.array([2]), np.ones(TAGS, bool), np.zeros(2, bool), beam)
    assert tags.tolist() == expected
