"""The second stage: a CRF learns what the frequent terms look like and where they stand, and finds rare ones."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pycrfsuite

from hypotaxis.core.arrays import Array
from hypotaxis.tasks.terminology.candidates import LONGEST, Candidates
from hypotaxis.tasks.terminology.evidence import Profile

RARE = 2  # occurrences, at most
MOST_RUNS = 2_000  # that it learns from
SURE = 0.9  # the least marginal probability of each of a term's tags
LEAST_TERMS = 10


def _labels(found: Candidates, terms: Array, start: int, end: int) -> list[str]:
    """The longest terms, from the right, where a phrase has its head."""
    labels = ["O"] * (end - start)
    while end > start:
        sizes = (size for size in range(min(LONGEST, end - start), 0, -1) if terms[found.at[size, end - size]])
        if size := next(sizes, 0):
            labels[end - size - start : end - start] = "B" + "I" * (size - 1)
        end -= size or 1
    return labels


def rare_terms(found: Candidates, profile: Profile, listed: Array, plausible: Array) -> Array:
    """Which of the `plausible` rare candidates the CRF tags, once it has learned from those that are `listed`.

    It learns only from runs that end in a frequent candidate, since the others are not yet known to be no terms.
    It sees no frequency.
    """
    units, tokens, tagged = found.units, found.units.tokens, np.zeros(len(found) + 1, bool)
    frequent, wanted = np.append(found.counts > RARE, False), plausible & ~listed & (found.counts <= RARE)
    if (listed & frequent[:-1]).sum() < LEAST_TERMS or not wanted.any():
        return tagged[:-1]
    starts = np.flatnonzero(units.inner & ~np.append(False, units.goes_on[:-1]))
    ends = np.flatnonzero(units.inner & ~units.goes_on) + 1
    sizes = (ends - starts).clip(max=2)
    last = found.at[sizes, ends - sizes]
    kinds_of_run = np.column_stack([last, tokens.upos[units.firsts[starts - 1]]])  # each is learned from once
    known = np.sort(np.unique(kinds_of_run, axis=0, return_index=True)[1])
    known = known[frequent[last[known]]]
    asked = np.unique(
        np.searchsorted(starts, found.starts[wanted[found.owners] & units.inner[found.starts]], "right") - 1
    )
    affix, names, kinds = 3 if tokens.language == "en" else 1, units.names, np.append(units.kinds, 0).tolist()
    tags, zipf, topical = (
        tokens.upos[units.lasts].tolist(),
        profile.zipf.round().tolist(),
        profile.topical.round().tolist(),
    )

    def features(start: int, end: int) -> list[list[str]]:
        rows = [
            [
                f"w{names[kind]}",
                f"s{names[kind][-affix:]}",
                f"t{tag}",
                f"z{zipf[kind]}",
                f"k{topical[kind]}",
                f"e{min(left, 2)}",
            ]
            for kind, tag, left in zip(kinds[start:end], tags[start:end], range(end - start - 1, -1, -1), strict=True)
        ]
        rows[0].append(f"b{kinds[start - 1]}")
        rows[-1].append(f"a{kinds[end]}")
        return rows

    trainer, tagger = pycrfsuite.Trainer("lbfgs", {"max_iterations": 20, "c2": 1.0}, verbose=False), pycrfsuite.Tagger()
    terms, runs = np.append(listed, False), np.column_stack([starts, ends])
    for start, end in runs[known[:: len(known) // MOST_RUNS + 1]].tolist():
        trainer.append(features(start, end), _labels(found, terms, start, end))
    with TemporaryDirectory() as scratch:
        trainer.train(path := str(Path(scratch, "crf")))
        with tagger.open(path):
            for start, end in runs[asked].tolist():
                labels = "".join(tagger.tag(features(start, end)))
                for span in re.finditer("[BI]I*", labels):
                    if min(tagger.marginal(labels[at], at) for at in range(*span.span())) >= SURE:
                        tagged[found.at[min(len(span[0]), LONGEST + 1), start + span.start()]] = True
    return tagged[:-1] & wanted
