"""Tells whether a stop in English text ends a sentence."""

import regex

from hypotaxis.core.language import HAN


def _word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Abbreviations: those that end no sentence, those that end none before a number, and those that may end one.
_NEVER_LAST = _word_set(
    "mr mrs ms mx dr drs prof rev hon messrs mme mlle gen col lt sgt capt cpl maj adm cmdr gov sen reps pres supt "
    "e.g i.e p.s eg ie cf viz vs v approx incl excl esp resp"
)
_BEFORE_NUMBERS = _word_set(
    "no nos fig figs tab eq eqs art sec sect ch chap para pat ser appl pub vol vols p pp op ref refs ex ext tel est "
    "ca c rs mar may sun sat wed ver ed min max app"
)
_MAYBE_LAST = _word_set(
    "etc al inc ltd co corp bros dept univ assn jr sr st mt ft ave blvd rd rep fr esq ph.d jan feb apr jun jul aug "
    "sep sept oct nov dec mon tue tues thu thur thurs fri wt oz lb lbs sq hr hrs yr yrs pt pts eds fig figs pat ser "
    "appl vol pp calif fla mich conn ibid govt misc spp sp"
)

# Words whose capital shows that a sentence begins, since they are no names.
_OPENING_WORDS = _word_set(
    "A About According Additionally After All Also Although An And Another Any Are As At Because Before Both But By "
    "Can Despite Did Do Does During Each Even Every Finally For From Furthermore He Her Here His How However I If In "
    "Is It Its Let Many Meanwhile Moreover Most My No Not Now Of On Once One Only Or Other Our Please See She Since So "
    "Some Such Thank Thanks That The Their Then There Therefore These They This Those Though Thus To Under We What "
    "When Where Whether Which While Who Why With Yet You Your"
)

_WORD_BEFORE = regex.compile(r"[\p{Latin}\d.&'’/-]{0,24}", regex.REVERSE)
_WORD_AFTER = regex.compile(r"""\s* ["“‘'(\[¿]* (?P<word>\w*) (?P<dot>\.?)""", regex.VERBOSE)
_INITIALS = regex.compile(r"(?:\p{Latin}{1,2}\.)+\p{Latin}|\p{Lu}")  # U.S, or the J of J. Smith
_VOWEL = regex.compile("[aeiouy]")
_SPEAKER = regex.compile(
    r"""
    \s+ (?:[\w.]+[ ]){1,3}
    (?:said|says|asked|asks|cried|shouted|replied|answered|whispered|exclaimed|added|yelled)
    (?:[ ]\w+){0,3} [.,]
    """,
    regex.VERBOSE,
)


def ends_english_sentence(text: str, start: int, stop: regex.Match[str], end: int) -> bool:
    """Judges the stop of the sentence that began at `start`. The marks that close after the stop reach to `end`."""
    before = _WORD_BEFORE.match(text, start, stop.start())
    after = _WORD_AFTER.match(text, end)
    assert before and after
    word = before[0]
    next_word = after["word"]
    next_is_lower = next_word[:1].islower()

    if HAN.match(text, end):
        return word[-1:].islower() and word.lower() not in _NEVER_LAST | _MAYBE_LAST
    if not text[end].isspace():  # a missing space, as in "ended.Then", but not a name, as in "System.Text"
        is_word = word.isalpha() and word.islower() and len(word) > 2
        return is_word and next_word in _OPENING_WORDS and not after["dot"]
    closes_quotation = end > stop.end() and text[end - 1] in "\"”’')]"
    if closes_quotation and (next_is_lower or _SPEAKER.match(text, end)):
        return False
    if text[stop.start() - 1].isspace() and next_is_lower and len(stop[0]) == 1:
        return text[start : stop.start()].islower()  # tokenised and in lower case; else a mark that is spoken of
    if text[max(stop.start() - 3, 0) : stop.start()].replace(" ", "").endswith(("°C", "°F")):
        return next_word[:1].isupper()
    if stop[0] == ".":
        began_in_lower_case = text[start : start + 2].strip()[:1].islower()
        return _period_ends_sentence(word, next_word, bool(after["dot"]), began_in_lower_case)
    if stop[0][-1] in ".…":
        return next_word[:1].isupper() and next_word != "I"
    return word != "Yahoo"


def _period_ends_sentence(word: str, next_word: str, next_has_dot: bool, began_in_lower_case: bool) -> bool:
    lowered = word.lower()
    if lowered in _NEVER_LAST and word not in ("V", "ms"):  # volts and milliseconds
        return False
    if lowered in _BEFORE_NUMBERS and any(map(str.isdigit, next_word)):
        return False
    if lowered in _MAYBE_LAST or lowered == "v" or _INITIALS.fullmatch(word):
        next_is_initial = next_has_dot and len(next_word) <= 2
        return next_word in _OPENING_WORDS and not next_is_initial
    if next_word[:1].islower() and next_word.islower():  # an abbreviation, unless the writer uses no capitals
        return began_in_lower_case and bool(_VOWEL.search(lowered))
    return True
