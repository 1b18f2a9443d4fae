"""The words of parsed sentences, as a learner's list has them: HSK 3.0 for Chinese, and CEFR-J for English."""

from collections.abc import Sequence
from typing import NamedTuple

from hypotaxis.core.segment import Side
from hypotaxis.core.sentence import Sentence
from hypotaxis.core.words import Words
from hypotaxis.metrics.indices.lexical import CEFR, HSK, vocabulary
from hypotaxis.metrics.indices.word_lists import find_entries
from hypotaxis.tasks.grading.remembering import once_per_sentence

LEVEL_NAMES = {"en": CEFR, "zh": [f"HSK {level}" for level in HSK]}  # level 1 is the first
_TABLES = {"en": "cefr", "zh": "hsk"}


class ListedWord(NamedTuple):
    """It may be several of the parser's words, such as 怎么样 and *ice cream*, or a part of one, as 吃 is of 吃完."""

    start: int  # in its sentence's text
    end: int
    headword: str  # as the list spells it, in lower case and Simplified characters; the lemma of an unlisted word
    upos: str
    level: int | None  # from 1; None if it is not listed
    is_name_or_number: bool  # or a sign, or Latin letters in Chinese: nothing that a learner has to learn
    estimated_level: int  # `level`, or else one above the listed words that it is made of, or one above the list


@once_per_sentence
def listed_words(sentences: Sequence[Sentence]) -> list[list[ListedWord]]:
    """Returns each sentence's words in order, without punctuation. The sentences may be in either language."""
    listed: list[list[ListedWord]] = [[] for _ in sentences]
    for language, table in _TABLES.items():
        rows = [row for row, sentence in enumerate(sentences) if sentence.language == language]
        if not rows:
            continue
        words = Words.of([Side("", [sentences[row] for row in rows])])
        in_vocabulary = vocabulary(words.trees)
        is_name_or_number = words.tagged("PROPN", "NUM")
        upos = words.column("upos")
        sentence_of, starts, ends, depths = (
            column.tolist() for column in (words.sentence, words.starts, words.ends, words.depths)
        )
        for entry in find_entries(words.trees, table):
            row = rows[sentence_of[entry.words.start]]
            origin = starts[entry.words.start] - sentences[row].offset
            end = ends[entry.words[-1]] - sentences[row].offset
            head = min(entry.words, key=depths.__getitem__)
            is_listed_phrase = len(entry.words) > 1 and entry.is_listed and not is_name_or_number[head]
            word = ListedWord(
                start=origin + entry.start,
                end=end if entry.end is None else origin + entry.end,
                headword=entry.headword,
                upos=upos[head],
                level=int(entry.level) if entry.is_listed else None,
                is_name_or_number=not (in_vocabulary[head] or is_listed_phrase),
                estimated_level=int(min(entry.level, len(LEVEL_NAMES[language]) + 1)),
            )
            listed[row].append(word)
    return listed
