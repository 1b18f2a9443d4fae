"""The second stage: a CRF learns what the frequent terms look like and where they stand, and finds rare ones."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

import numpy as np
import pycrfsuite

from hypotaxis.core.arrays import Array
from hypotaxis.tasks.terminology.candidates import MAX_UNITS, Candidates
from hypotaxis.tasks.terminology.keyness import Keyness
from hypotaxis.tasks.terminology.units import Units

MAX_RARE_COUNT = 2  # occurrences of a rare candidate
MIN_TRAINING_TERMS = 10
MAX_TRAINING_RUNS = 2_000
MIN_MARGINAL = 0.9  # the probability that each of a term's tags must have
_SUFFIX_LENGTHS = {"en": 3, "zh": 1}
_CRF_SETTINGS = {"max_iterations": 20, "c2": 1.0}
_SHARED_FOLDER_VARIABLES = "PUBLIC", "PROGRAMDATA"  # they name folders in which any user of Windows may write
_TAGGED_TERM = re.compile("[BI]I*")


class _Features:
    """What the CRF sees of the units of a run. It sees no frequency in the text."""

    def __init__(self, units: Units, keyness: Keyness) -> None:
        self._suffix_length = _SUFFIX_LENGTHS[units.tokens.language]
        self._names = units.type_names
        self._types = np.append(units.types, 0).tolist()  # padded, for the runs at the text's two ends
        self._tags = units.tokens.upos[units.last_tokens].tolist()
        self._zipf = keyness.zipf.round().tolist()
        self._topicality = keyness.topicality.round().tolist()

    def of_run(self, start: int, end: int) -> list[list[str]]:
        rows = []
        for unit in range(start, end):
            unit_type = self._types[unit]
            name = self._names[unit_type]
            rows.append(
                [
                    f"w{name}",
                    f"s{name[-self._suffix_length :]}",
                    f"t{self._tags[unit]}",
                    f"z{self._zipf[unit_type]}",
                    f"k{self._topicality[unit_type]}",
                    f"e{min(end - unit - 1, 2)}",  # last, last but one, or earlier
                ]
            )
        rows[0].append(f"b{self._types[start - 1]}")  # the unit before the run
        rows[-1].append(f"a{self._types[end]}")  # and the one after it
        return rows


def find_rare_terms(candidates: Candidates, keyness: Keyness, accepted: Array, plausible: Array) -> Array:
    """Returns the mask of the `plausible` rare candidates that a CRF tags, once it has learned the `accepted` ones."""
    units = candidates.units
    frequent = candidates.counts > MAX_RARE_COUNT
    undecided = plausible & ~accepted & ~frequent
    if (accepted & frequent).sum() < MIN_TRAINING_TERMS or not undecided.any():
        return np.zeros(len(candidates), bool)

    run_starts = np.flatnonzero(units.may_be_inside & ~units.joins_previous)
    run_ends = np.flatnonzero(units.may_be_inside & ~units.joins_next) + 1
    runs = np.column_stack([run_starts, run_ends])
    undecided_starts = candidates.starts[undecided[candidates.candidate_ids] & units.may_be_inside[candidates.starts]]
    undecided_runs = runs[np.unique(np.searchsorted(run_starts, undecided_starts, "right") - 1)]

    features = _Features(units, keyness)
    tagged = np.zeros(len(candidates) + 1, bool)  # the last stands for a stretch that is no candidate
    with _train_tagger(candidates, accepted, features, _training_runs(candidates, frequent, runs)) as tagger:
        for start, end in undecided_runs.tolist():
            for offset, size in _confident_spans(tagger, features.of_run(start, end)):
                tagged[candidates.by_span[min(size, MAX_UNITS + 1), start + offset]] = True
    return tagged[:-1] & undecided


def _training_runs(candidates: Candidates, frequent: Array, runs: Array) -> Array:
    """Returns runs that end in a frequent candidate, since the others are not yet known to be no terms.

    Of the runs that have one ending and one tag before them, the first is taken.
    """
    starts, ends = runs.T
    ending_sizes = (ends - starts).clip(max=2)
    endings = candidates.by_span[ending_sizes, ends - ending_sizes]
    preceding_tags = candidates.tokens.upos[candidates.units.first_tokens[starts - 1]]
    _, distinct = np.unique(np.column_stack([endings, preceding_tags]), axis=0, return_index=True)
    distinct = np.sort(distinct)
    usable = distinct[np.append(frequent, False)[endings[distinct]]]
    stride = len(usable) // MAX_TRAINING_RUNS + 1
    return runs[usable[::stride]]


@contextmanager
def _train_tagger(
    candidates: Candidates, accepted: Array, features: _Features, runs: Array
) -> Iterator[pycrfsuite.Tagger]:
    trainer = pycrfsuite.Trainer("lbfgs", _CRF_SETTINGS, verbose=False)
    is_term = np.append(accepted, False)
    for start, end in runs.tolist():
        trainer.append(features.of_run(start, end), _bio_labels(candidates, is_term, start, end))
    with TemporaryDirectory(dir=_scratch_folder()) as scratch:
        path = Path(scratch, "crf")
        trainer.train(os.fsencode(path))
        weights = path.read_bytes()
    tagger = pycrfsuite.Tagger()
    with tagger.open_inmemory(weights):
        yield tagger


def _scratch_folder() -> str:
    """Returns a folder for temporary files whose path is in ASCII, if there is one.

    On Windows, crfsuite cannot write to any other, and the usual one has the user's name in it.
    """
    folders = [gettempdir(), *filter(None, map(os.environ.get, _SHARED_FOLDER_VARIABLES))]
    return next((folder for folder in folders if folder.isascii() and os.access(folder, os.W_OK)), folders[0])


def _bio_labels(candidates: Candidates, is_term: Array, start: int, end: int) -> list[str]:
    """Labels the longest terms of a run. It begins at the right, where a phrase has its head."""
    labels = ["O"] * (end - start)
    while end > start:
        for size in range(min(MAX_UNITS, end - start), 0, -1):
            if is_term[candidates.by_span[size, end - size]]:
                labels[end - size - start : end - start] = "B" + "I" * (size - 1)
                end -= size
                break
        else:
            end -= 1
    return labels


def _confident_spans(tagger: pycrfsuite.Tagger, features: list[list[str]]) -> Iterator[tuple[int, int]]:
    """Yields the offset and size of each term that the CRF is sure of in a run."""
    labels = "".join(tagger.tag(features))
    for match in _TAGGED_TERM.finditer(labels):
        marginals = (tagger.marginal(labels[position], position) for position in range(*match.span()))
        if min(marginals) >= MIN_MARGINAL:
            yield match.start(), len(match[0])
