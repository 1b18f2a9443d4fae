"""Seeds faults into translations, for the benchmarks of flags and of integrity."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

import regex

MIN_UNITS = 8  # in a text that is cut or shuffled
MAX_LOOP_UNITS = 5
LOOP_REPEATS = 4, 10  # the fewest and the most

_UNIT = regex.compile(r"\p{Han}{1,2}\p{P}*\s*|[^\s\p{Han}]+\s*")  # two Han characters, or a word with its space


class Segment(NamedTuple):
    source: str
    translation: str
    previous_translation: str
    all_translations: list[str]


def _omit(random: Random, segment: Segment) -> str | None:
    """Drops a third to two thirds, at the start, within or at the end."""
    units = _UNIT.findall(segment.translation)
    if len(units) < MIN_UNITS:
        return None
    size = round(len(units) * random.uniform(1 / 3, 2 / 3))
    last_start = len(units) - size
    start = random.choice([0, random.randrange(last_start + 1), last_start])
    return "".join(units[:start] + units[start + size :])


def _add(random: Random, segment: Segment) -> str:
    """Puts another segment's translation, at least half as long, before or after it."""
    text = segment.translation
    shuffled = random.sample(segment.all_translations, len(segment.all_translations))
    addition = next(other for other in shuffled if 2 * len(other) >= len(text) and other != text)
    return " ".join(random.sample([text, addition], 2))


def _loop(random: Random, segment: Segment) -> str:
    """Breaks off anywhere, and repeats the last few words."""
    units = _UNIT.findall(segment.translation)
    kept = units[: random.randrange(len(units)) + 1]
    loop = "".join(kept[-random.randint(1, MAX_LOOP_UNITS) :]).rstrip()
    separator = " " if segment.translation.isascii() else ""
    return "".join(kept) + (loop + separator) * random.randint(*LOOP_REPEATS)


def _change_digit(random: Random, segment: Segment) -> str | None:
    """Changes one digit, if the source has figures too."""
    text = segment.translation
    positions = [match.start() for match in regex.finditer(r"[0-9]", text)]
    if not positions or not regex.search(r"\d", segment.source):
        return None
    position = random.choice(positions)
    digit = random.choice([digit for digit in "123456789" if digit != text[position]])
    return text[:position] + digit + text[position + 1 :]


def _misalign(random: Random, segment: Segment) -> str | None:
    return segment.previous_translation if segment.previous_translation != segment.translation else None


# Each returns the faulty translation, or None if the segment cannot have that fault.
FAULTS: dict[str, Callable[[Random, Segment], str | None]] = {
    "empty": lambda random, segment: "",
    "untranslated": lambda random, segment: segment.source,
    "looping": _loop,
    "omitted": _omit,
    "added": _add,
    "numbers": _change_digit,
    "misaligned": _misalign,
}


def seeded(fault: str, sources: list[str], translations: list[str]) -> tuple[list[str], list[str]]:
    """Returns the sources and the faulty translations of the segments that can have this fault."""
    random = Random(fault)
    kept_sources = []
    faulty_translations = []
    for line, source in enumerate(sources):
        faulty = FAULTS[fault](random, Segment(source, translations[line], translations[line - 1], translations))
        if faulty is not None:
            kept_sources.append(source)
            faulty_translations.append(faulty)
    return kept_sources, faulty_translations


DAMAGES = "undamaged", "shuffled", "cut short", "a fifth of the words dropped", "a word doubled", "four words reversed"


def damaged(damage: str, sentences: list[list[str]], separator: str) -> list[str]:
    """Breaks the grammar of the longer sentences, which are given as words. Each keeps its last mark."""
    random = Random(damage)
    texts = []
    for *words, last_mark in sentences:
        if len(words) < MIN_UNITS:
            continue
        position = random.randrange(2, len(words) - 2)
        if damage == "shuffled":
            random.shuffle(words)
        elif damage == "cut short":
            del words[position:]
        elif damage == "a fifth of the words dropped":
            kept = random.sample(range(len(words)), len(words) - len(words) // 5)
            words = [words[index] for index in sorted(kept)]
        elif damage == "a word doubled":
            words.insert(position, words[position])
        elif damage == "four words reversed":
            words[position - 2 : position + 2] = reversed(words[position - 2 : position + 2])
        texts.append(separator.join(words) + last_mark)
    return texts
