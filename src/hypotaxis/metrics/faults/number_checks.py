"""Finds the numbers that a translation changed, lost or added, and those whose sign, bound or period it changed."""

from collections.abc import Iterator, Sequence

import regex

from hypotaxis.core.language import HAN
from hypotaxis.core.lazy_pattern import lazy_pattern
from hypotaxis.core.protected_text import blank_code
from hypotaxis.metrics.faults.bounds import find_bound
from hypotaxis.metrics.faults.number_matching import DIGIT, missed_figures, unmatched
from hypotaxis.metrics.faults.numbers import Number, find_numbers
from hypotaxis.metrics.faults.pair import CheckedSide, Finding, Pair
from hypotaxis.metrics.faults.times import time_findings
from hypotaxis.metrics.faults.units import DAY, MONTH

MAX_PAIRED = 30  # differing numbers on a side, that are paired with those of the other
_HAN_NUMBER = lazy_pattern("[二两兩三四五六七八九十百千万亿贰叁肆伍陆柒捌玖拾佰仟]|第一")
_ORDINAL_ONE = lazy_pattern("第一(?!时间)|first|一月|Jan")
_VAGUE = lazy_pattern("^[百千万亿]|^[一二两三四五六七八九]{2}十?$|s$")
_ANY_MINUS = lazy_pattern(
    r"(?i)[\p{Pd}−]\s?\$?\d|[负降跌减亏少缩滑]|零下|minus|negative|below|down|fell|drop|loss|de[cf]"
)
_ANY_TOLERANCE = lazy_pattern(r"±|\+|plus|正负|加减|上下|[(（]|SD|标准差")
_GLOSS_OPENING = lazy_pattern(r"[(（][^()（）\d]{0,20}", regex.REVERSE)


def _text_of(side: CheckedSide, number: Number) -> str:
    return side.text[slice(*number.span)]


def _spelt_out(number: Number) -> str:
    value, unit = number.quantities[0]
    if unit and unit.dimension == "share":
        return f"{100 * unit.in_base(value):.6g}%"
    figures = f"{value:,.10g}" if abs(value) < 1e10 else f"{value:,.0f}"
    return f"{figures} {unit.name}" if unit else figures


def _changed(pair: Pair, lost: Number, added: Number) -> Finding:
    written = _text_of(pair.source, lost)
    rendered = _text_of(pair.translation, added)
    is_date_or_rank = lost.optional or written.startswith("第") or lost.quantities[0].unit in (DAY, MONTH)
    is_plain = is_date_or_rank or not (HAN.search(written) or lost.text.endswith("ion"))
    message = f"{written} became {rendered}" if is_plain else f"{written} is {_spelt_out(lost)}, not {rendered}"
    return Finding(message, lost.span, added.span)


def _is_definite(side: CheckedSide, number: Number) -> bool:
    """Tells whether a number in words is surely one, and no part of a word such as 十分 or *one another*."""
    if number.in_figures:
        return True
    if number.values == {1}:
        return bool(_ORDINAL_ONE.match(side.normalized, number.span[0]))
    is_vague = _VAGUE.search(number.text) and not number.quantities[0].unit
    first_token = side.tokens_in(number.span).start
    is_numeral = first_token < len(side.upos) and side.upos[first_token] in ("NUM", "ADJ")
    return not is_vague and (is_numeral or bool(number.quantities[0].unit))


def _with_heads(side: CheckedSide, number: Number) -> list[int]:
    """Returns a number's tokens, and the nouns that they count."""
    tokens = list(side.tokens_in(number.span))
    heads = [side.heads[token] for token in tokens]
    heads = [side.heads[head] if side.relations[head] == "clf" else head for head in heads if head >= 0]
    return tokens + [head for head in heads if head >= 0 and side.upos[head] == "NOUN"]


def _kinship(pair: Pair, lost: Number, added: Number) -> int:
    """Counts the signs that one number took another's place."""
    partners = pair.partners(_with_heads(pair.source, lost))
    dimensions = [{unit.dimension for _, unit in number.quantities if unit} for number in (lost, added)]
    digits = [sorted(filter(str.isdigit, number.text)) for number in (lost, added)]
    signs = (
        not set(partners).isdisjoint(_with_heads(pair.translation, added)),
        not set.isdisjoint(*dimensions),
        not lost.values.isdisjoint(added.values) or bool(digits[0] and digits[0] == digits[1]),
        lost.in_figures and added.in_figures and lost.optional == added.optional,
    )
    is_month = ["month" in names for names in dimensions]
    supplies_month = is_month[0] != is_month[1] and lost.values.isdisjoint(added.values)  # as in July 26 for 26日
    return 0 if supplies_month else sum(signs)


def _substitutions(pair: Pair, lost: Sequence[Number], added: Sequence[Number]) -> dict[int, int]:
    """Pairs the numbers that differ, by their indices: the most alike first."""
    candidates = [
        (-_kinship(pair, lost_number, added_number), lost_index, added_index)
        for lost_index, lost_number in enumerate(lost[:MAX_PAIRED])
        for added_index, added_number in enumerate(added[:MAX_PAIRED])
    ]
    partners: dict[int, int] = {}
    for minus_kinship, lost_index, added_index in sorted(candidates):
        if minus_kinship and lost_index not in partners and added_index not in partners.values():
            partners[lost_index] = added_index
    return partners


def _is_gloss(side: CheckedSide, number: Number) -> bool:
    """Tells whether it is a measure in brackets, as a translator adds one in the readers' own currency or units."""
    unit = number.quantities[0].unit
    return bool(unit and len(unit.dimension) > 1 and _GLOSS_OPENING.match(side.text, 0, number.span[0]))


def _differences(pair: Pair, source_numbers: list[Number], target_numbers: list[Number]) -> Iterator[Finding]:
    lost = unmatched(source_numbers, target_numbers, pair.translation.text)
    added = unmatched(target_numbers, source_numbers, pair.source.text)
    if not lost and not added:
        return
    lost_figures = set(map(id, missed_figures(lost, source_numbers, target_numbers)))
    added_figures = set(map(id, missed_figures(added, target_numbers, source_numbers)))
    lost = [number for number in lost if _is_definite(pair.source, number)]
    added = [number for number in added if _is_definite(pair.translation, number)]
    partners = _substitutions(pair, lost, added)
    for index, number in enumerate(lost):
        if index in partners:
            yield _changed(pair, number, added[partners[index]])
        elif id(number) in lost_figures and not _is_gloss(pair.source, number):
            yield Finding(f"The translation lacks {_text_of(pair.source, number)}", source=number.span)
    for index, number in enumerate(added):
        if index not in partners.values() and id(number) in added_figures and not _is_gloss(pair.translation, number):
            yield Finding(f"The source has no {_text_of(pair.translation, number)}", translation=number.span)


def _by_sole_value(numbers: Sequence[Number]) -> dict[float, Number]:
    """Returns the numbers in figures whose value the side has only once."""
    by_value: dict[float, list[Number]] = {}
    for number in numbers:
        if number.in_figures and number.quantities:
            by_value.setdefault(abs(number.quantities[0].value), []).append(number)
    return {value: same[0] for value, same in by_value.items() if len(same) == 1}


def _changed_signs(pair: Pair, source_numbers: list[Number], target_numbers: list[Number]) -> Iterator[Finding]:
    """Compares what stands around each number that both sides have once."""
    renderings = _by_sole_value(target_numbers)
    for value, number in _by_sole_value(source_numbers).items():
        rendering = renderings.get(value)
        if not rendering:
            continue
        written = _text_of(pair.source, number)
        is_signed = number.is_negative and number.span[0] > 0 and number.quantities[0].value > 0
        if is_signed and not _ANY_MINUS.search(pair.translation.text):
            yield Finding(f"{written} has lost its minus sign", number.span, rendering.span)
        if pair.source.text.endswith("±", 0, number.span[0]) and not _ANY_TOLERANCE.search(pair.translation.text):
            yield Finding(f"{written} has lost its ±", number.span, rendering.span)
        bound = find_bound(pair.source.normalized, number.span)
        rendered_bound = bound and find_bound(pair.translation.normalized, rendering.span)
        if bound and rendered_bound and bound.kind != rendered_bound.kind:
            message = f"{written} is {bound.kind} in the source, and {rendered_bound.kind} in the translation"
            yield Finding(message, bound.span, rendered_bound.span)


def _numbers(side: CheckedSide) -> list[Number]:
    return find_numbers(blank_code(side.text))


def number_findings(pair: Pair) -> Iterator[Finding]:
    yield from time_findings(pair)
    both_texts = pair.source.text + pair.translation.text
    if not DIGIT.search(both_texts) and not _HAN_NUMBER.search(both_texts):
        return
    source_numbers = pair.source.once(_numbers)
    target_numbers = _numbers(pair.translation)
    yield from _differences(pair, source_numbers, target_numbers)
    yield from _changed_signs(pair, source_numbers, target_numbers)
