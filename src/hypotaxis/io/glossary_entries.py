"""Cleans the cells and lines of a glossary, as people write them, into terms of the two languages."""

from collections.abc import Iterable, Iterator, Sequence

import regex

from hypotaxis.core.errors import InputError
from hypotaxis.core.language import count_han
from hypotaxis.core.lazy_pattern import lazy_pattern
from hypotaxis.io.format import TermbaseEntry
from hypotaxis.io.layout.list_marks import TERM_NUMBER

COMMENT_START = "# "

_ALTERNATIVES_MARK = lazy_pattern(r"[;；|\n]| [:/] ")  # this always parts two terms
_LIST_SEPARATOR = lazy_pattern(r"[/／、，]|, ")  # this may also stand within one
_SLASH_IN_CHINESE = lazy_pattern(r"\p{Han}/\p{Han}")
_INNER_JOINT = lazy_pattern(r"[/／]|, | and ")
_ENUMERATION = lazy_pattern(r", .* and |、.*[和与及]")
_WHOLE_WORD = lazy_pattern(r"\p{Han}{2}|\p{L}{4}|[a-z]{3}")
_REMARK = lazy_pattern(
    r"""\( e?s \)                                       # valve(s)
      | (?: \s[(（] | （ | (?<=\p{Han}) \( )            # a bracket at the end, as in `bank (finance)`,
        (?! (?: [IVX]+ | \d\w*\+? | [A-Z] ) [)）] )     # but not that of `iron (III)` or `type (2)`
        [^()（）]* [)）] $""",
    regex.VERBOSE,
)
_PLACEHOLDER = lazy_pattern(r"(?i)[\s?？/.…_—–－-]*|#?n/a|n\.a\.|tb[cd]|todo|待定|待译|暂无")

_CHINESE = r"(?<zh> \S* \p{Han} .*? )"
_LEADING_CHINESE = r"(?<zh> (?: [A-Z\d][A-Za-z\d]* [ ] )? \S* \p{Han} .*? )"  # it may be `USB 接口`
_ENGLISH = r"(?<en> [^\p{Han}]*? [A-Za-z]{2} [^\p{Han}]*? )"
_PAIR_MARK = r"\s* (?: =>? | -> | [＝→：\t] | :[ ] | :(?=\D) | [,，] | [ ][-–—][ ] ) \s*"
_MARKED_PAIR = lazy_pattern(
    rf"""{_LEADING_CHINESE} {_PAIR_MARK} {_ENGLISH}    # 阀门 = valve
       | {_ENGLISH} {_PAIR_MARK} {_CHINESE}""",
    regex.VERBOSE,
)
_UNMARKED_PAIR = lazy_pattern(
    rf"""{_LEADING_CHINESE} \s+ {_ENGLISH}        # 阀门 valve
       | {_ENGLISH} \s+ {_CHINESE}
       | {_CHINESE} \s* [(（] {_ENGLISH} [)）]    # 阀门（valve）""",
    regex.VERBOSE,
)
_LOWER_CASE_WORD = lazy_pattern("[a-z]{3}")
_COMMON_WORD = lazy_pattern(r"\b[a-z]{3,}\b")  # which is no name


def make_entry(*cells: str | Sequence[str], usable: bool = True) -> TermbaseEntry:
    """Makes an entry of one cell, or of two that translate each other. A cell may hold several terms.

    Of two cells, the one with more Chinese is the Chinese side, even if its term is in Latin letters.
    """
    if any(isinstance(cell, str) and _SLASH_IN_CHINESE.search(cell) for cell in cells):
        # 输入/输出 is one term, and so `input / output` beside it is one too.
        cells = tuple(cell.replace(" / ", "/") if isinstance(cell, str) else cell for cell in cells)
    sides = [terms for terms in map(_terms_in, cells) if terms]
    if len(sides) == 2:
        chinese, english = sorted(_split_lists(sides), key=_count_han, reverse=True)
    else:
        terms = sides[0] if sides else []
        chinese, english = (terms, []) if _count_han(terms) else ([], terms)
    return {"zh": [(term, usable) for term in chinese], "en": [(term, usable) for term in english]}


def _terms_in(cell: str | Sequence[str]) -> list[str]:
    """Returns a cell's terms, without their numbers and remarks."""
    alternatives = _ALTERNATIVES_MARK.split(cell) if isinstance(cell, str) else cell
    unnumbered = (TERM_NUMBER.sub("", term.strip()) for term in alternatives)
    terms = (_REMARK.sub("", term).strip() for term in unnumbered)
    return [term for term in terms if not _PLACEHOLDER.fullmatch(term)]


def _count_han(terms: Sequence[str]) -> int:
    return count_han("".join(terms))


def _split_lists(sides: list[list[str]]) -> list[list[str]]:
    """Parts terms at slashes and commas, unless both sides have such joints or one is a phrase like `a, b and c`."""
    texts = ["".join(terms) for terms in sides]
    if all(map(_INNER_JOINT.search, texts)) or any(map(_ENUMERATION.search, texts)):
        return sides
    return [[part for term in terms for part in _split_list(term)] for terms in sides]


def _split_list(term: str) -> list[str]:
    """Whole words, or phrases of one length, are alternatives. The parts of `km/h` or `read/write head` are not."""
    parts = [part.strip() for part in _LIST_SEPARATOR.split(term)]
    word_counts = {len(part.split()) for part in parts}
    return parts if len(word_counts) == 1 and all(map(_WHOLE_WORD.search, parts)) else [term]


def line_entries(lines: Iterable[str], name: str) -> Iterator[TermbaseEntry]:
    """Yields an entry for each line of a list, which may hold a term and its translation.

    A mere space parts the two if it does so in most lines that have no mark, and otherwise only in a line that cannot
    be one term, as `USB 接口` can.
    """
    lines = [_clean_line(line) for line in lines if line.strip() and not line.startswith(COMMENT_START)]
    unmarked = [line for line in lines if not _MARKED_PAIR.fullmatch(line)]
    likely_pairs = [pair for line in unmarked if (pair := _likely_pair(line))]
    space_parts_pairs = 2 * len(likely_pairs) > len(unmarked)
    plain_pairs = set() if space_parts_pairs else _plain_pairs(likely_pairs, name)
    for line in lines:
        pair = _MARKED_PAIR.fullmatch(line)
        if not pair and (space_parts_pairs or line in plain_pairs):
            pair = _UNMARKED_PAIR.fullmatch(line)
        yield make_entry(pair["zh"], pair["en"]) if pair else make_entry(line)


def _clean_line(line: str) -> str:
    """Drops the line's number in the list, and what follows a second tab."""
    first_cells = line.strip().split("\t")[:2]
    return TERM_NUMBER.sub("", "\t".join(first_cells))


def _likely_pair(line: str) -> regex.Match[str] | None:
    """Matches a line that is Chinese beside English that is more than an abbreviation."""
    pair = _UNMARKED_PAIR.fullmatch(line)
    return pair if pair and _LOWER_CASE_WORD.search(pair["en"]) else None


def _is_plain_pair(pair: regex.Match[str]) -> bool:
    """A Chinese term may borrow a name, or a word before its head, but no phrase and no common word as its head."""
    common_words = _COMMON_WORD.findall(pair["en"])
    if pair.start("en") < pair.start("zh"):
        return len(common_words) > 1
    is_bracketed = pair.end("en") < pair.end()
    return is_bracketed or bool(common_words) or " " in pair["en"]


def _plain_pairs(likely_pairs: Sequence[regex.Match[str]], name: str) -> set[str]:
    """Returns the lines that are pairs in a list of mostly lone terms, and refuses one that may be either.

    Where no line is a pair, a name before Chinese, as in `Java 虚拟机`, is a part of the term.
    """
    plain_pairs = {pair.string for pair in likely_pairs if _is_plain_pair(pair)}
    for pair in likely_pairs:
        starts_with_name = pair.start("en") == 0 and not pair["en"].islower()
        if pair.string not in plain_pairs and (plain_pairs or not starts_with_name):
            raise InputError(
                f"{name}: {pair.string!r} may be one term, or a term and its translation. "
                "Take out the space beside the Chinese for one term, or put = there for two."
            )
    return plain_pairs
