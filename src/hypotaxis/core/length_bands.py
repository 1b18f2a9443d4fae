"""The bands of sentence length by which results and scores are broken down."""

from bisect import bisect_left

LENGTH_BANDS = ("1-10", "11-20", "21-30", "31-50", "51+")
_UPPER_BOUNDS = [int(band.partition("-")[2]) for band in LENGTH_BANDS[:-1]]


def length_band(words: int) -> str:
    """Returns the band of a sentence or segment of so many words: 21 gives "21-30"."""
    return LENGTH_BANDS[bisect_left(_UPPER_BOUNDS, words)]
