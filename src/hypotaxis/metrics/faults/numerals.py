"""Finds a patent's reference numerals with the parts that they name, and those that a translation tied to others."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import regex

from hypotaxis.core.lazy_pattern import lazy_pattern
from hypotaxis.core.records import NumeralRecord
from hypotaxis.metrics.faults.pair import CheckedSide, Finding, Pair, Span
from hypotaxis.metrics.faults.units import units_at

MAX_PART_WORDS = 6
MIN_BARE_NUMERALS = 2  # in a text that has no other sign of being a patent
_SIGN = r"[A-Z]{0,2} \d{1,4} [a-z]? ['′’]?"
NUMERALS = lazy_pattern(
    rf"""(?<= \p{{L}} [ ]? ) [(（] [ ]? (?! (?:19|20)\d\d ) (?<sign> {_SIGN} )
         (?: [ ]? [,，、;；] [ ]? (?<sign> {_SIGN} ) ){{0,20}} [ ]? [)）]""",
    regex.VERBOSE,
)
# Chinese descriptions set them bare, as in 壳体1内.
_BARE_NUMERAL = lazy_pattern(
    r"(?<=\p{Han}{2}|[a-z]{3}[ ])(?<sign>[1-9]\d{0,3}[a-z]?)(?![\w&&\p{ASCII}]|[.,]\d|%)", regex.V1
)
_DIGIT = re.compile(r"\d")
_PATENT_WORD = lazy_pattern(r"所述|本(?:发明|实用新型|实施例)|\b(?:said|wherein|embodiment)\b")
_DATE_OR_SCALE = lazy_pattern(r"[月日号时点多余万亿岁:：/-]|(?<=(?:19|20)\d\d)| [mb]illion")
_NO_PARTS = frozenset("权利 要求 权利要求 图 实施例 表 claim claims fig figure example embodiment table".split())
_IN_NAME = "compound", "amod", "nmod", "nummod", "flat"
_NOT_IN_NAME = frozenset("所述 该 上述 said 一 多个 若干".split())


class Part(NamedTuple):
    """One mention of a part with its numerals."""

    signs: list[str]
    noun: int  # the last token of its name
    name: Span
    span: Span  # with the numerals


def _first_of_name(side: CheckedSide, noun: int) -> int:
    """Goes back over the modifiers that stand right before the noun."""
    first = noun
    while first > max(noun - MAX_PART_WORDS, 0):
        token = first - 1
        is_ordinal = side.forms[token].startswith("第")
        is_name_word = is_ordinal or side.forms[token] == "-" or side.upos[token] in ("NOUN", "PROPN", "ADJ", "VERB")
        modifies = token < side.heads[token] <= noun and (side.relations[token] in _IN_NAME or side.forms[token] == "-")
        if not is_name_word or not modifies or side.forms[token] in _NOT_IN_NAME:
            break
        first = token
    return first


def _is_numeral(side: CheckedSide, noun: int, match: regex.Match[str]) -> bool:
    """Tells whether bare figures name the noun before them, and count nothing after them."""
    following = side.tokens_in(match.span()).stop
    counts_next = following < len(side.upos) and (side.relations[following] == "clf" or side.upos[following] == "NOUN")
    is_measure = units_at(side.normalized, *match.span())[0] or _DATE_OR_SCALE.match(side.normalized, match.end())
    return side.upos[noun] == "NOUN" and not counts_next and not is_measure


def _parts(side: CheckedSide, pattern: regex.Pattern[str]) -> Iterator[Part]:
    for match in pattern.finditer(side.normalized):
        noun = side.tokens_in(match.span()).start - 1
        if noun < 0 or side.forms[noun] in _NO_PARTS:
            continue
        if pattern is NUMERALS or _is_numeral(side, noun, match):
            name = side.span_of(_first_of_name(side, noun), noun)
            signs = [sign.replace("’", "'").replace("′", "'") for sign in match.captures("sign")]
            yield Part(signs, noun, name, (name[0], match.end()))


def _source_parts(source: CheckedSide) -> tuple[list[Part], regex.Pattern[str]]:
    """Returns them with the pattern of their numerals."""
    if not _DIGIT.search(source.normalized):
        return [], NUMERALS
    if NUMERALS.search(source.normalized):
        return list(_parts(source, NUMERALS)), NUMERALS
    needed = 1 if _PATENT_WORD.search(source.text) else MIN_BARE_NUMERALS
    parts = list(_parts(source, _BARE_NUMERAL)) if len(_BARE_NUMERAL.findall(source.normalized)) >= needed else []
    return parts if len(parts) >= needed else [], _BARE_NUMERAL


def _both_parts(pair: Pair) -> tuple[list[Part], list[Part]]:
    source_parts, pattern = pair.source.once(_source_parts)
    return source_parts, list(_parts(pair.translation, pattern)) if source_parts else []


def _name(side: CheckedSide, part: Part) -> str:
    return side.normalized[slice(*part.name)].lower()


def _crossed(pair: Pair, source_parts: list[Part], target_parts: list[Part]) -> Iterator[tuple[Part, Part]]:
    """Yields each part of the translation whose noun translates one that never has its numeral, after that one."""
    by_noun = {part.noun: part for part in source_parts}
    signs_by_form = defaultdict(set)
    for part in source_parts:
        signs_by_form[pair.source.forms[part.noun]].update(part.signs)
    for part in target_parts:
        partners = pair.partners(pair.translation.tokens_in(part.name), of_source=False)
        allowed = {sign for token in partners for sign in signs_by_form.get(pair.source.forms[token], ())}
        originals = [by_noun[token] for token in pair.partners([part.noun], of_source=False) if token in by_noun]
        if originals and allowed.isdisjoint(part.signs):
            yield originals[0], part


def numeral_findings(pair: Pair) -> Iterator[Finding]:
    """Links often stray among parts with like names, so the numerals themselves must show the fault too."""
    source_parts, target_parts = _both_parts(pair)
    crossed = list(_crossed(pair, source_parts, target_parts)) if target_parts else []
    if not crossed:
        return
    source_counts, target_counts = (
        Counter(sign for part in parts for sign in part.signs) for parts in (source_parts, target_parts)
    )
    crossed_signs = {(original.signs[0], part.signs[0]) for original, part in crossed}
    namings = {(_name(pair.translation, part), part.signs[0]) for part in target_parts}
    for original, part in crossed:
        right, wrong = original.signs[0], part.signs[0]
        is_swapped = (wrong, right) in crossed_signs
        took_its_place = target_counts[right] < source_counts[right] and target_counts[wrong] > source_counts[wrong]
        is_lost_or_renamed = not target_counts[right] or (_name(pair.translation, part), right) in namings
        if is_swapped or (took_its_place and is_lost_or_renamed):
            name = pair.source.text[slice(*original.name)]
            message = f"{name} has the numeral {', '.join(original.signs)}, not {', '.join(part.signs)}"
            yield Finding(message, original.span, part.span)


def numeral_records(pair: Pair) -> list[NumeralRecord]:
    """Returns each numeral of the source with its part's name on both sides, once for each way of naming it."""
    source_parts, target_parts = _both_parts(pair)
    renderings = defaultdict(list)
    for part in target_parts:
        for sign in part.signs:
            renderings[sign].append(pair.translation.text[slice(*part.name)].lower())
    names = []
    for part in source_parts:
        for sign in part.signs:
            rendering = renderings[sign].pop(0) if len(renderings[sign]) > 1 else next(iter(renderings[sign]), None)
            names.append((sign, pair.source.text[slice(*part.name)], rendering))
    return [{"numeral": sign, "source": name, "translation": other} for sign, name, other in dict.fromkeys(names)]
