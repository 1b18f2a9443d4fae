import numpy as np
import pytest
import wordfreq

from hypotaxis.core.language import HAN
from hypotaxis.core.word_frequency import UNSEEN_ZIPF, common_words, zipf


@pytest.mark.parametrize("language", ["zh", "en"])
def test_the_shipped_lists_are_wordfreqs(language):
    frequencies = wordfreq.get_frequency_dict(language)
    words = [word for word in frequencies if bool(HAN.search(word)) == (language == "zh")]
    expected = np.log10(np.array([frequencies[word] for word in words]) * 1e9 + 10**UNSEEN_ZIPF)
    assert np.array_equal(zipf(words), expected)
    common = {word for word, value in zip(words, expected, strict=True) if value >= 4}
    assert common_words(language, 4).intersection(words) == common
