"""Tells which numbers of a text the other side has in no form."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import regex

from hypotaxis.core.normalization import normalize
from hypotaxis.core.protected_text import blank_code
from hypotaxis.metrics.faults.claims import ALL_EARLIER_CLAIMS
from hypotaxis.metrics.faults.number_words import IMPLIED_VALUES
from hypotaxis.metrics.faults.numbers import SIGNIFICANT_DIGITS, Number, Quantity, find_numbers, longest_first

CONVERSION_TOLERANCE = 0.04  # a converted measure is rounded, as 5 miles is to 8 km
MAX_CONVERSIONS = 200  # of one dimension, that a number is compared with
DIGIT = regex.compile(r"[\d¼½¾⅐-⅞]")
MAX_RANGE = 6  # numbers, such as 12, 13 and 14, that the other side may give as a range
_SHORT_RANGE = regex.compile(r"(?<![\d.])(\d{1,3})[-–~至](\d{1,3})(?![\d.]|[ ]?[%℃°])")
_IMPLYING_IN_CHINESE = "|".join(word for word in longest_first(IMPLIED_VALUES) if not word.isascii())
_MAY_IMPLY = re.compile(rf"\b[a-z]+\b|{_IMPLYING_IN_CHINESE}")


def _converts_to(quantity: Quantity, other: Quantity) -> bool:
    """Both have a unit of one dimension. Only a conversion by an odd factor may be rounded."""
    assert quantity.unit and other.unit
    factor = quantity.unit.factor
    if quantity.unit.per and other.unit.per:
        factor *= other.unit.per.factor / quantity.unit.per.factor
    converted = other.unit.in_base(other.value) / factor - quantity.unit.offset
    is_decimal = f"{other.unit.factor / factor:.6e}".startswith("1.000000")
    tolerance = 10 ** (1 - SIGNIFICANT_DIGITS) if is_decimal else CONVERSION_TOLERANCE
    rounds_to_it = not is_decimal and round(converted) == quantity.value
    return rounds_to_it or abs(converted - quantity.value) <= tolerance * abs(quantity.value)


class Quantities:
    """All that one side's numbers may mean."""

    def __init__(self, numbers: Iterable[Number]) -> None:
        self._all: set[Quantity] = set()
        self._bare_values: set[float] = set()  # that a number without a unit may stand for
        self._by_dimension: dict[str, list[Quantity]] = defaultdict(list)
        for number in numbers:
            for quantity in number.quantities:
                self.add(quantity)

    def add(self, quantity: Quantity) -> None:
        self._bare_values.update(_bare_values(quantity))
        if quantity.unit and quantity not in self._all:
            self._by_dimension[quantity.unit.dimension].append(quantity)
        self._all.add(quantity)

    def has(self, number: Number) -> bool:
        return any(map(self._has_quantity, number.quantities))

    def _has_quantity(self, quantity: Quantity) -> bool:
        if not quantity.unit:
            return quantity.value in self._bare_values
        if quantity in self._all or any(Quantity(value, None) in self._all for value in _bare_values(quantity)):
            return True
        others = self._by_dimension[quantity.unit.dimension][:MAX_CONVERSIONS]
        return any(_converts_to(quantity, other) for other in others)


def _bare_values(quantity: Quantity) -> list[float]:
    """A share may be written as a decimal."""
    if quantity.unit and quantity.unit.dimension == "share":
        return [quantity.value, float(f"{quantity.unit.in_base(quantity.value):.{SIGNIFICANT_DIGITS}g}")]
    return [abs(quantity.value)]


def unmatched(numbers: Sequence[Number], other_numbers: Sequence[Number], other_text: str) -> list[Number]:
    """Returns the numbers that the other side has in no form, not even implied by a word."""
    if not numbers:
        return []
    others = Quantities(other_numbers)
    missing = [number for number in numbers if number.quantities and not others.has(number)]
    if not missing:
        return []
    stated_values = {value for number in other_numbers for value in number.values}
    other_text = normalize(other_text).lower()
    implying_words = IMPLIED_VALUES.keys() & _MAY_IMPLY.findall(other_text)
    implied = {value for word in implying_words for value in IMPLIED_VALUES[word]}
    for first, last in _SHORT_RANGE.findall(other_text):
        implied.update(range(int(first), int(last))[:MAX_RANGE])
    if ALL_EARLIER_CLAIMS.search(other_text):
        implied.update(value for number in missing[:2] for value in number.values)
    for value in implied - stated_values:
        others.add(Quantity(value, None))
    return [number for number in missing if not others.has(number)]


def _has_spare(numbers: Sequence[Number], other_numbers: Sequence[Number]) -> bool:
    """Returns whether one of `numbers` in figures is left over when each of the others has been paired with one."""
    unpaired = Counter(value for number in other_numbers for value in number.values)
    for number in numbers:
        shared_values = sorted(value for value in number.values if unpaired[value] > 0)
        if shared_values and number.in_figures:
            unpaired[shared_values[0]] -= 1
        elif number.in_figures and number.values:
            return True
    return False


def missed_figures(missing: Iterable[Number], numbers: Sequence[Number], others: Sequence[Number]) -> list[Number]:
    """Returns those of one side's `missing` numbers that are faults in themselves.

    Translators drop and supply dates and names such as COVID-19, so those count only if a number took their place.
    """
    figures = [number for number in missing if number.in_figures]
    if any(number.optional for number in figures) and not _has_spare(others, numbers):
        return [number for number in figures if not number.optional]
    return figures


def differing_numbers(source: str, translation: str) -> tuple[list[str], list[str]]:
    """Returns the source's figures that the translation lacks, and the translation's that the source lacks.

    For "人口为14亿" and "It has 14 billion people", the result is (["14亿"], ["14 billion"]).
    """
    source = blank_code(source)
    translation = blank_code(translation)
    if not DIGIT.search(source + translation):
        return [], []
    source_numbers = find_numbers(source)
    target_numbers = find_numbers(translation)
    lost = missed_figures(unmatched(source_numbers, target_numbers, translation), source_numbers, target_numbers)
    added = missed_figures(unmatched(target_numbers, source_numbers, source), target_numbers, source_numbers)
    return [number.text for number in lost], [number.text for number in added]
