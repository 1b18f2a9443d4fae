"""The forms of English words, by rule."""

from functools import lru_cache

import regex

from hypotaxis.core.word_frequency import UNSEEN_ZIPF, zipf

_NO_PLURALS = frozenset(
    "means news goods series species lens odds physics mechanics electronics optics dynamics statistics economics "
    "acoustics graphics hydraulics politics bellows customs earnings premises its his has was does as is us".split()
)
_IRREGULAR = dict(
    pair.split(":")
    for pair in "teeth:tooth feet:foot mice:mouse geese:goose children:child people:person media:medium "
    "criteria:criterion phenomena:phenomenon spectra:spectrum strata:stratum bacteria:bacterium maxima:maximum "
    "minima:minimum quanta:quantum genera:genus corpora:corpus".split()
)
_PLURALS = (
    ("(?<=..[^s])s", ""), ("(?<=[sxzo]|[cs]h)es", ""), ("(?<=..)ies", "y"), ("(?<=[lr]|[eo]a|ie|oo)ves", "f"),
    ("(?<=kni|li|wi)ves", "fe"), ("(?<=[sx])es", "is"), ("(?<=...)ices", "ix"), ("(?<=..)ices", "ex"),
    ("(?<=...)i", "us"), ("(?<=...)ae", "a"), ("(?<=...)men", "man"),
)  # fmt: skip
_VERBAL = (
    ("(?<=..)(?:ing|ed)", ""), ("(?<=..)(?:ing|ed)", "e"), (r"(?<=(\w))\1(?:ing|ed)", ""), ("ied", "y"), ("s", ""),
)  # fmt: skip
_PAST = dict(
    pair.split(":")
    for pair in "held:hold made:make driven:drive drove:drive bent:bend built:build sent:send fed:feed shown:show "
    "given:give taken:take drawn:draw kept:keep wound:wind ground:grind worn:wear has:have had:have".split()
)
_ENDINGS = {"VBZ": "s", "VBG": "ing", "VBD": "ed", "VBN": "ed"}


@lru_cache(1 << 16)
def bases(word: str, verbs: bool = False) -> tuple[str, ...]:
    """A word in lower case, and all that it may be the plural of, or with `verbs` any form of. Some are no words."""
    if not word.isascii():
        return (word,)
    rules = _PLURALS * (word not in _NO_PLURALS) + _VERBAL * verbs
    found = [word[: end.start()] + new for old, new in rules if (end := regex.search(f"(?:{old})$", word))]
    return tuple(dict.fromkeys([word, _IRREGULAR.get(word, word), _PAST.get(word, word) if verbs else word, *found]))


def inflected(word: str, tag: str) -> str | None:
    """The form for a Penn tag: of those that the rules allow, the commonest. None for a verb with no regular one."""
    ending, verb = _ENDINGS.get(tag, "s"), tag in _ENDINGS
    if word.endswith(ending) and not word.endswith(("ss", "us", "is", "eed")):
        return word
    if ending == "ed" and word in _PAST.values():
        return None
    regular = regex.sub(r"(?<=[^aeiou])y$", "ie", word) + "e" * word.endswith(("s", "x", "z", "ch", "sh")) + "s"
    if ending == "s":
        forms = [regular, f"{word}es", f"{word[:-2]}es", f"{word[:-2]}ices", f"{word.removesuffix('e')[:-1]}ves"]
        forms = [own for own in forms if word.lower() in bases(own.lower(), verb)]
        forms += [own for own, base in _IRREGULAR.items() if base == word]
    else:
        forms = [word.removesuffix("e") + ending, word + word[-1] + ending, word[:-1] + "i" + ending]
        forms = [own for own in forms if word.lower() in bases(own.lower(), True)][: 1 if word[-1] == "e" else None]
    counts = zipf(map(str.lower, forms))
    return forms[counts.argmax()] if counts.max(initial=UNSEEN_ZIPF) > UNSEEN_ZIPF else None if verb else word
