import json

import numpy as np
import pytest

from hypotaxis import InputError
from hypotaxis.core.hashing import digest
from hypotaxis.core.tree import is_tree
from scripts.models.labels import LABELS, labelled_trees, read_labels


def test_a_tree_gets_its_text_from_the_data_and_other_text_is_refused(write):
    place = {"file": "pairs.tsv", "line": 2, "start": 2, "end": 5, "hash": digest("门开了")}
    tree = {
        "words": [[0, 1], [1, 2], [2, 3]],
        "upos": "NOUN VERB AUX",
        "heads": [1, -1, 1],
        "relations": "nsubj root aux",
    }
    path = write("trees.jsonl", json.dumps({"text": place, **tree}))
    (sentence,) = labelled_trees(path, lambda _: ["", "看，门开了"])
    assert sentence.words == ["门", "开", "了"]
    with pytest.raises(InputError, match=r"Line 2 of pairs\.tsv is not the text"):
        labelled_trees(path, lambda _: ["", "看，灯灭了"])


def test_the_stored_trees_are_trees_and_no_test_sentence_is_trained_on():
    hashes = {}
    for path in LABELS.glob("trees/*.jsonl"):
        trees = list(read_labels(path))
        assert all(is_tree(np.array(tree["heads"])) for tree in trees)
        hashes[path.stem] = {tree["text"]["hash"] for tree in trees}
    assert hashes["further"].isdisjoint(hashes["dev"] | hashes["test"])
