import numpy as np
import pytest

from hypotaxis.core.arrays import l2_normalize
from hypotaxis.core.word_vectors import WordVectors


def test_a_stored_table_keeps_each_words_direction_and_knows_no_other_word(tmp_path):
    words = [f"word{number}" for number in range(300)]
    vectors = np.random.default_rng(0).normal(size=(300, 32)) * np.linspace(1, 3, 32)
    WordVectors.quantize(words, vectors).save(tmp_path / "table")
    table = WordVectors.load(tmp_path / "table")
    cosines = (table.look_up(words) * l2_normalize(vectors)).sum(1)
    assert cosines == pytest.approx(1, abs=0.03)
    assert not table.look_up(f"other{number}" for number in range(300)).any()
    assert table.look_up([]).shape == (0, 32)
