import numpy as np
import pytest

from hypotaxis.alignment.lexicon import Lexicon
from hypotaxis.alignment.word_keys import copy_key, lexicon_spelling, romanize, sound_vectors, stem


def test_scores_come_back_from_disk_and_unlisted_pairs_are_zero(tmp_path):
    scores = np.array([[1, 0.5], [0, 0.25], [0.1, 1]])
    Lexicon.of(np.array([7, 8]), np.array([70, 80]), scores, {"门": "men"}).save(tmp_path / "lexicon")
    lexicon = Lexicon.load(tmp_path / "lexicon")
    stored = lexicon.scores(np.array([7, 8]), np.array([70, 80, 90]))
    assert stored[:, [0, 1], [0, 1]] == pytest.approx(scores, abs=1 / 125)
    assert np.count_nonzero(stored) == 5
    assert lexicon.pinyin == {"门": "men"}


@pytest.mark.parametrize("family", ["decide decided deciding decides", "stop stopped stops", "city cities"])
def test_a_family_has_one_stem(family):
    assert len(set(map(stem, family.split()))) == 1


@pytest.mark.parametrize(("one", "other"), [("22日", "22nd"), ("３，０００", "3000"), ("。", "."), ("USB", "usb")])
def test_copies_share_a_key(one, other):
    assert copy_key(lexicon_spelling(one)) == copy_key(lexicon_spelling(other)) != copy_key("2")


def test_a_name_sounds_most_like_its_transliteration():
    pinyin = str.maketrans({"波": "bo", "兰": "lan", "李": "li", "明": "ming"})
    rows = [list(romanize(word, pinyin)) for word in ("波兰", "李明", "poland", "liming", "table")]
    vectors = sound_vectors(np.array(rows, np.uint8))
    assert (vectors[:2] @ vectors[2:].T).argmax(1).tolist() == [0, 1]
    assert vectors[1] @ vectors[3] == pytest.approx(1)
