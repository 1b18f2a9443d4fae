"""The forms of English words, by rule."""

from functools import lru_cache

import regex

from hypotaxis.core.word_frequency import UNSEEN_ZIPF, zipf


def _table(entries: str) -> dict[str, str]:
    return dict(entry.split(":") for entry in entries.split())


_NOT_PLURALS = frozenset(
    "means news goods series species lens odds physics mechanics electronics optics dynamics statistics economics "
    "acoustics graphics hydraulics politics bellows customs earnings premises its his has was does as is us".split()
)
_IRREGULAR_PLURALS = _table(
    "teeth:tooth feet:foot mice:mouse geese:goose children:child people:person media:medium criteria:criterion "
    "phenomena:phenomenon spectra:spectrum strata:stratum bacteria:bacterium maxima:maximum minima:minimum "
    "quanta:quantum genera:genus corpora:corpus"
)
_IRREGULAR_VERB_FORMS = _table(
    "held:hold made:make driven:drive drove:drive bent:bend built:build sent:send fed:feed shown:show given:give "
    "taken:take drawn:draw kept:keep wound:wind ground:grind worn:wear has:have had:have"
)

# Each rule is an ending, and what the base form has in its place.
_PLURAL_RULES = [
    (r"(?<=..[^s])s$", ""),  # valves
    (r"(?<=[sxzo]|[cs]h)es$", ""),  # boxes
    (r"(?<=..)ies$", "y"),  # bodies
    (r"(?<=[lr]|[eo]a|ie|oo)ves$", "f"),  # shelves
    (r"(?<=kni|li|wi)ves$", "fe"),  # knives
    (r"(?<=[sx])es$", "is"),  # axes
    (r"(?<=...)ices$", "ix"),  # matrices
    (r"(?<=..)ices$", "ex"),  # vertices
    (r"(?<=...)i$", "us"),  # radii
    (r"(?<=...)ae$", "a"),  # antennae
    (r"(?<=...)men$", "man"),  # firemen
]
_VERB_RULES = [
    (r"(?<=..)(?:ing|ed)$", ""),  # mounted
    (r"(?<=..)(?:ing|ed)$", "e"),  # rotated
    (r"(?<=(\w))\1(?:ing|ed)$", ""),  # stopped
    (r"ied$", "y"),  # applied
    (r"s$", ""),
]
_VERB_ENDINGS = {"VBZ": "s", "VBG": "ing", "VBD": "ed", "VBN": "ed"}


@lru_cache(1 << 16)
def base_forms(word: str, as_verb: bool = False) -> tuple[str, ...]:
    """Returns a lower-case word and all that it may be the plural of or, as a verb, a form of. Some are no words."""
    if not word.isascii():
        return (word,)
    forms = [word, _IRREGULAR_PLURALS.get(word, word)]
    rules = [] if word in _NOT_PLURALS else _PLURAL_RULES
    if as_verb:
        forms.append(_IRREGULAR_VERB_FORMS.get(word, word))
        rules = rules + _VERB_RULES
    for pattern, replacement in rules:
        if ending := regex.search(pattern, word):
            forms.append(word[: ending.start()] + replacement)
    return tuple(dict.fromkeys(forms))


def _forms_in_s(word: str, is_verb: bool) -> list[str]:
    stem = regex.sub(r"(?<=[^aeiou])y$", "ie", word)
    regular = f"{stem}es" if word.endswith(("s", "x", "z", "ch", "sh")) else f"{stem}s"
    candidates = [regular, f"{word}es", f"{word[:-2]}es", f"{word[:-2]}ices", f"{word.removesuffix('e')[:-1]}ves"]
    forms = [form for form in candidates if word.lower() in base_forms(form.lower(), is_verb)]
    return forms + [plural for plural, singular in _IRREGULAR_PLURALS.items() if singular == word]


def _forms_in_ed_or_ing(word: str, ending: str) -> list[str]:
    candidates = [word.removesuffix("e") + ending, word + word[-1] + ending, f"{word[:-1]}i{ending}"]
    forms = [form for form in candidates if word.lower() in base_forms(form.lower(), True)]
    return forms[:1] if word.endswith("e") else forms


def inflected(word: str, penn_tag: str) -> str | None:
    """Returns the commonest form that the rules allow, or None for a verb that has no regular one."""
    is_verb = penn_tag in _VERB_ENDINGS
    ending = _VERB_ENDINGS.get(penn_tag, "s")
    if word.endswith(ending) and not word.endswith(("ss", "us", "is", "eed")):
        return word
    if ending == "ed" and word in _IRREGULAR_VERB_FORMS.values():
        return None
    forms = _forms_in_s(word, is_verb) if ending == "s" else _forms_in_ed_or_ing(word, ending)
    frequencies = zipf(map(str.lower, forms))
    if frequencies.max(initial=UNSEEN_ZIPF) > UNSEEN_ZIPF:
        return forms[frequencies.argmax()]
    return None if is_verb else word


def plural_of_phrase(phrase: str) -> str:
    """Returns an English noun phrase in the plural, such as *axes of rotation*. Any other text stays as it is."""
    words = phrase.split()
    head = words.index("of", 1) - 1 if "of" in words[1:] else -1
    if words[head].isascii() and words[head].replace("-", "").isalpha():
        words[head] = inflected(words[head], "NNS") or words[head]
    return " ".join(words)
