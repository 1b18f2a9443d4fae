"""What the punctuation of a text says about each of its sentences, in terms that Chinese and English share."""

from collections.abc import Iterator, Sequence

import numpy as np
import regex

from hypotaxis.core.arrays import Array
from hypotaxis.core.lazy_pattern import lazy_pattern

MAX_QUOTED_SENTENCES = 30  # a quotation that runs on for longer is taken to have lost its closing mark

_QUOTATION_MARK = lazy_pattern(
    r"""
      (?P<opening> [“‘「『] | (?<=^|[\s:：(\[]) ["'] (?=\S) | (?<=—) ["'] (?=\w) )
    | [”」』"]
    | (?<=[\p{P}\p{Han}]\s?) [’'] (?!\p{Latin})      # a single mark, where it is no apostrophe
    """,
    regex.VERBOSE,
)
_SINGLE_MARKS = "‘’'『』"
_CLOSERS = r"""[\s”’"'」』)）]*$"""
_ENDINGS = {
    "question": lazy_pattern(rf"[?？][!！]?{_CLOSERS}", regex.REVERSE),
    "exclamation": lazy_pattern(rf"[!！]{_CLOSERS}", regex.REVERSE),
    "no stop": lazy_pattern(rf"[\w:：;；,，]{_CLOSERS}", regex.REVERSE),
    "closing quote": lazy_pattern(r"""[”’"'」』]$""", regex.REVERSE),
}
_OPENING_QUOTE = lazy_pattern(r"""[“‘"'「『]""")
_REPORTING_CLAUSE = lazy_pattern(  # a whole sentence that only says who spoke, and perhaps how
    r"""
      \p{Han}{1,12} (?:说|道|问|答|喊|叫) 。
    | (?: [\p{Latin}-]+ \s ){0,4}
      (?: said | asked | replied | answered | cried | shouted | yelled | called | exclaimed | whispered | muttered
        | murmured | added | demanded | inquired | says | asks )
      (?! \s no(?:thing)?\b )
      (?: ,? \s [\p{Latin}-]+ ){0,5} \.
    """,
    regex.VERBOSE,
)
_CLAUSE_END = lazy_pattern(r"[,，;；:：—]+")

# What may hold where a sentence ends.
BOUNDARY_MARKS = [*_ENDINGS, "opening quote", "within quote"]
MARKS = np.dtype([(name, np.float32) for name in [*BOUNDARY_MARKS, "reported next", "quoted share", "clauses"]])


def _quotations(texts: Sequence[str]) -> Iterator[tuple[float, bool]]:
    """Yields the share of each sentence that is quoted, and whether a quotation is open at its end."""
    outer_is_single = None  # the kind of mark that opened the present quotation, if there is one
    opened_in = 0
    for index, text in enumerate(texts):
        if index - opened_in > MAX_QUOTED_SENTENCES:
            outer_is_single = None
        quoted_length = 0
        position = 0
        for mark in _QUOTATION_MARK.finditer(text):
            is_single = mark[0] in _SINGLE_MARKS
            if outer_is_single is not None:
                quoted_length += mark.end() - position
            position = mark.end()
            if mark["opening"] and (outer_is_single is None or not mark.start()):
                outer_is_single = is_single
                opened_in = index
            elif not mark["opening"] and is_single == outer_is_single:
                outer_is_single = None
        if outer_is_single is not None:
            quoted_length += len(text) - position
        yield quoted_length / len(text), outer_is_single is not None


def sentence_marks(texts: Sequence[str]) -> Array:
    """Returns a record of the type `MARKS` for each of a text's sentences."""
    marks = np.zeros(len(texts), MARKS)
    for name, ending in _ENDINGS.items():
        marks[name] = [bool(ending.match(text)) for text in texts]
    marks["opening quote"][:-1] = [bool(_OPENING_QUOTE.match(text)) for text in texts[1:]]
    marks["reported next"][:-1] = [bool(_REPORTING_CLAUSE.fullmatch(text)) for text in texts[1:]]
    marks["reported next"] *= marks["closing quote"]
    marks["quoted share"], marks["within quote"] = zip(*_quotations(texts), strict=True)
    marks["clauses"] = [len(_CLAUSE_END.findall(text)) + 1 for text in texts]
    return marks
