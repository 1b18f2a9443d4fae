"""Splits of given trees at given cuts, so that no test of the rules depends on a shipped model."""

from functools import cache
from itertools import accumulate
from pathlib import Path
from unittest.mock import patch

import numpy as np

from hypotaxis.io.gold import read_treebank
from hypotaxis.recognition.units.cut_model import UNSCORED_LOG_ODDS
from hypotaxis.recognition.units.split import split_sentences


@cache
def trees_by_text():
    return {tree.text: tree for tree in read_treebank(Path(__file__).with_name("split_trees.conllu"))}


def given_split(marked_text, max_words=100):
    """Splits a sentence of split_trees.conllu as if people would end a sentence before each word that follows a `|`."""
    pieces = marked_text.split("|")
    offsets = list(accumulate(map(len, pieces[:-1])))

    def given_log_odds(cuts):
        return np.where(np.isin(cuts.starts, offsets), 0.0, UNSCORED_LOG_ODDS)

    with patch("hypotaxis.recognition.units.split.end_log_odds", given_log_odds):
        (split,) = split_sentences([trees_by_text()["".join(pieces)]], max_words)
    return split
