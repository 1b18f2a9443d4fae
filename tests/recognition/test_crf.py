"""The CRF against brute force, whose constraints are written on spans, not on tags."""

from itertools import product

import numpy as np
import pytest
import torch

from hypotaxis.core import kernels
from hypotaxis.recognition.decoding import allowed_transitions, best_tags, inside
from hypotaxis.training.recognizer.crf import banning, log_partition, path_score

TAGS, SIZE = 5, 4
OUTERS = [2 * [1, 2], [0, 1, 2, 2], [3, 4, 4, 0], [1, 2, 2, 2]]


def spans(tags):
    """None if an I continues nothing."""
    found = []
    for at, tag in enumerate(tags):
        if tag % 2:
            found.append([at, at + 1, tag])
        elif tag and found and found[-1][1:] == [at, tag - 1]:
            found[-1][1] += 1
        elif tag:
            return None
    return found


def is_valid(tags, outer, glued):
    own = spans(tags)
    return own is not None and all(
        any(low <= start and end <= high for low, high, _ in spans(outer)) and not (end < SIZE and glued[end])
        for start, end, _ in own
    )


def case(seed, constrained):
    """Scores, transitions, allowed moves, allowed tags, glue, and every valid path with its score."""
    random = np.random.default_rng(seed)
    scores, steps = random.integers(-40, 40, (SIZE, TAGS)) / 8, random.integers(-16, 16, (TAGS, TAGS)) / 8
    outer, glued = np.array(OUTERS[seed % 4]), random.random(SIZE) < 0.4
    paths = {
        path: sum(scores[at, tag] + steps[path[at - 1] if at else 0, tag] for at, tag in enumerate(path))
        for path in product(range(TAGS), repeat=SIZE)
        if not constrained or is_valid(path, outer, glued)
    }
    return (
        scores,
        steps,
        allowed_transitions(TAGS) | (not constrained),
        inside(outer, TAGS) | (not constrained),
        glued,
        paths,
    )


@pytest.mark.parametrize("constrained", [True, False])
@pytest.mark.parametrize("seed", range(12))
def test_the_partition_equals_brute_force(seed, constrained):
    *arrays, paths = case(seed, constrained)
    scores, steps, legal, allowed, glued = map(torch.from_numpy, arrays)
    given = banning(scores, allowed)[None, None], banning(steps.expand(2, -1, -1), legal)[None], glued[None, None]
    assert log_partition(*given).item() == pytest.approx(np.logaddexp.reduce(list(paths.values())), abs=1e-4)
    path = max(paths)
    assert path_score(*given, torch.tensor(path)[None, None]).item() == pytest.approx(paths[path])


@pytest.mark.parametrize("interpreted", [10**18, -1])
@pytest.mark.parametrize("constrained", [True, False])
@pytest.mark.parametrize("seed", range(12))
def test_the_best_path_equals_brute_force_and_a_beam_finds_a_valid_one(seed, constrained, interpreted, monkeypatch):
    monkeypatch.setattr(kernels, "INTERPRETED_STEPS", interpreted)
    scores, steps, legal, allowed, glued, paths = case(seed, constrained)
    twice = [np.concatenate([own, own]) for own in (scores, allowed, glued)]
    for beam in 0, TAGS, 1, 2:
        found = best_tags(twice[0], np.where(legal, steps, -np.inf), np.array([SIZE, 0, SIZE]), *twice[1:], beam)
        assert found[:SIZE].tolist() == found[SIZE:].tolist()
        assert tuple(found[:SIZE]) in paths
        if beam in (0, TAGS):
            assert paths[tuple(found[:SIZE])] == max(paths.values())


def test_a_narrow_beam_can_miss_the_best_path():
    scores = np.array([[0, 2, 0, 1, 0], [0, 0, 0, 0, 9.0]])
    given = np.where(allowed_transitions(TAGS), 0, -np.inf), np.array([2]), np.ones(TAGS, bool), np.zeros(2, bool)
    assert (best_tags(scores, *given).tolist(), best_tags(scores, *given, beam=1).tolist()) == ([3, 4], [1, 0])
