"""Cleans the cells and lines of a glossary, as people write them, into terms of the two languages."""

import warnings
from collections.abc import Iterable, Iterator, Sequence

import regex

from hypotaxis.core.errors import InputWarning
from hypotaxis.core.language import HAN
from hypotaxis.io.format import TermbaseEntry
from hypotaxis.io.layout.list_marks import TERM_NUMBER

COMMENT_START = "# "

_ALTERNATIVES_MARK = regex.compile(r"[;；|\n]| [:/] ")  # this always parts two terms
_LIST_SEPARATOR = regex.compile(r"[/／、，]|, ")  # this may also stand within one
_SLASH_IN_CHINESE = regex.compile(r"\p{Han}/\p{Han}")
_INNER_JOINT = regex.compile(r"[/／]|, | and ")
_ENUMERATION = regex.compile(r", .* and |、.*[和与及]")
_WHOLE_WORD = regex.compile(r"\p{Han}{2}|\p{L}{4}|[a-z]{3}")
_REMARK = regex.compile(
    r"""\( e?s \)                                       # valve(s)
      | (?: \s[(（] | （ | (?<=\p{Han}) \( )            # a bracket at the end, as in `bank (finance)`,
        (?! (?: [IVX]+ | \d\w*\+? | [A-Z] ) [)）] )     # but not that of `iron (III)` or `type (2)`
        [^()（）]* [)）] $""",
    regex.VERBOSE,
)
_PLACEHOLDER = regex.compile(r"(?i)[\s?？/.…_—–－-]*|#?n/a|n\.a\.|tb[cd]|todo|待定|待译|暂无")

_CHINESE = r"(?<zh> \S* \p{Han} .*? )"
_ENGLISH = r"(?<en> [^\p{Han}]*? [A-Za-z]{2} [^\p{Han}]*? )"
_PAIR_MARK = r"\s* (?: =>? | -> | [＝→：\t] | :[ ] | :(?=\D) | [,，] | [ ][-–—][ ] ) \s*"
_MARKED_PAIR = regex.compile(
    rf"""{_CHINESE} {_PAIR_MARK} {_ENGLISH}    # 阀门 = valve
       | {_ENGLISH} {_PAIR_MARK} {_CHINESE}""",
    regex.VERBOSE,
)
_UNMARKED_PAIR = regex.compile(
    rf"""{_CHINESE} \s+ {_ENGLISH}                # 阀门 valve
       | {_ENGLISH} \s+ {_CHINESE}
       | {_CHINESE} \s* [(（] {_ENGLISH} [)）]    # 阀门（valve）""",
    regex.VERBOSE,
)
_LOWER_CASE_WORD = regex.compile("[a-z]{3}")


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
    return len(HAN.findall("".join(terms)))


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

    A mere space parts the two only if it does so in most lines that have no mark, since `USB 接口` is one term.
    """
    lines = [_clean_line(line) for line in lines if line.strip() and not line.startswith(COMMENT_START)]
    unmarked = [line for line in lines if not _MARKED_PAIR.fullmatch(line)]
    likely_pairs = list(filter(_is_likely_pair, unmarked))
    space_parts_pairs = 2 * len(likely_pairs) > len(unmarked)
    if likely_pairs and not space_parts_pairs:
        message = f"{name}: {likely_pairs[0]!r} is read as one term."
        warnings.warn(f"{message} If it holds a translation, put a tab or = before that.", InputWarning, stacklevel=2)
    for line in lines:
        pair = _MARKED_PAIR.fullmatch(line)
        if not pair and space_parts_pairs:
            pair = _UNMARKED_PAIR.fullmatch(line)
        yield make_entry(pair["zh"], pair["en"]) if pair else make_entry(line)


def _clean_line(line: str) -> str:
    """Drops the line's number in the list, and what follows a second tab."""
    first_cells = line.strip().split("\t")[:2]
    return TERM_NUMBER.sub("", "\t".join(first_cells))


def _is_likely_pair(line: str) -> bool:
    """Tells whether a line is Chinese beside English that is more than an abbreviation."""
    pair = _UNMARKED_PAIR.fullmatch(line)
    return bool(pair and _LOWER_CASE_WORD.search(pair["en"]))
