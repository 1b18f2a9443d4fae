"""Seeds faults into translations, for the benchmarks of flags and of integrity."""

import random
from collections.abc import Callable

import regex

Seeder = Callable[[random.Random, str, list[str], int], str | None]  # None where the fault cannot be made
SHORTEST = 8  # units in a text that is cut or shuffled


def units(text: str) -> list[str]:
    """Words with their spaces, or two Han characters at a time."""
    return regex.findall(r"\p{Han}{1,2}\p{P}*\s*|[^\s\p{Han}]+\s*", text)


def _omitted(chance: random.Random, text: str) -> str | None:
    """A third to two thirds, at the start, within or at the end."""
    if len(parts := units(text)) < SHORTEST:
        return None
    size = round(len(parts) * chance.uniform(1 / 3, 2 / 3))
    start = chance.choice([0, chance.randrange(len(parts) - size + 1), len(parts) - size])
    return "".join(parts[:start] + parts[start + size :])


def _added(chance: random.Random, texts: list[str], at: int) -> str:
    """Another segment's translation, at least half as long."""
    other = next(own for own in chance.sample(texts, len(texts)) if 2 * len(own) >= len(texts[at]) and own != texts[at])
    return " ".join(chance.sample([texts[at], other], 2))


def _looping(chance: random.Random, text: str) -> str:
    parts = units(text)
    end = chance.randrange(len(parts)) + 1
    return "".join(parts[:end]) + (
        "".join(parts[max(end - chance.randint(1, 5), 0) : end]).rstrip() + " " * text.isascii()
    ) * chance.randint(4, 10)


def _number(chance: random.Random, source: str, text: str) -> str | None:
    """One digit of a number, where the source has figures too."""
    places = [found.start() for found in regex.finditer(r"[0-9]", text)]
    if not places or not regex.search(r"\d", source):
        return None
    at = chance.choice(places)
    return text[:at] + chance.choice([digit for digit in "123456789" if digit != text[at]]) + text[at + 1 :]


FAULTS: dict[str, Seeder] = {
    "empty": lambda chance, source, texts, at: "",
    "untranslated": lambda chance, source, texts, at: source,
    "looping": lambda chance, source, texts, at: _looping(chance, texts[at]),
    "omitted": lambda chance, source, texts, at: _omitted(chance, texts[at]),
    "added": lambda chance, source, texts, at: _added(chance, texts, at),
    "numbers": lambda chance, source, texts, at: _number(chance, source, texts[at]),
    "misaligned": lambda chance, source, texts, at: texts[at - 1] if texts[at - 1] != texts[at] else None,
}


def seeded(name: str, sources: list[str], texts: list[str]) -> tuple[list[str], list[str]]:
    """The sources and translations of the segments that can have this fault."""
    chance = random.Random(name)
    made = [(source, FAULTS[name](chance, source, texts, at)) for at, source in enumerate(sources)]
    return [source for source, text in made if text is not None], [text for _, text in made if text is not None]


def damaged(kind: str, words: list[list[str]], joiner: str) -> list[str]:
    """Sentences, given as words, with their grammar broken. Each keeps its last mark."""
    chance, found = random.Random(kind), []
    for *parts, stop in (own for own in words if len(own) > SHORTEST):
        at = chance.randrange(2, len(parts) - 2)
        if kind == "shuffled":
            chance.shuffle(parts)
        elif kind == "cut short":
            del parts[at:]
        elif kind == "a fifth of the words dropped":
            parts = [parts[own] for own in sorted(chance.sample(range(len(parts)), len(parts) - len(parts) // 5))]
        elif kind == "a word doubled":
            parts.insert(at, parts[at])
        elif kind == "four words reversed":
            parts[at - 2 : at + 2] = parts[at - 2 : at + 2][::-1]
        found.append(joiner.join(parts) + stop)
    return found


DAMAGES = "undamaged", "shuffled", "cut short", "a fifth of the words dropped", "a word doubled", "four words reversed"
