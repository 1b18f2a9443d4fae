"""What a translator is shown of a segment that has inline codes: its text, with a stand-in for each variable."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, count, pairwise
from typing import NamedTuple

import regex

from hypotaxis.io.inline import Code, Inline, Role, Token
from hypotaxis.tasks.translation.chunking import stripped_span

Span = tuple[int, int]

# Where a code that shows nothing is likely to be a word of its sentence.
_WORD_POSITION = regex.compile(
    r"""
      (?<= [\p{L}\d,，、:：(（“"] [ ]? ) [ ]? [\p{L}\d]   # between words
    | (?<= [\p{L},:] [ ] )                               # set off after one
    | ^ [ ] \p{Ll}                                       # the subject
    """,
    regex.VERBOSE,
)
_STAND_IN = regex.compile(r"\{\d+\}")
_LAYOUT_BREAK = regex.compile(r"[\t\n]")


class ShownSource(NamedTuple):
    text: str
    tokens: Inline
    spans: Sequence[Span]  # of each token in the text
    parts: Sequence[Span]  # what is translated, each apart; only white space lies outside
    words: frozenset[Code]  # the variables that are words of their sentence

    @property
    def part_texts(self) -> list[str]:
        return [self.text[start:end] for start, end in self.parts]


def _spans(texts: Sequence[str]) -> list[Span]:
    return list(pairwise(accumulate(map(len, texts), initial=0)))


def _word_variables(tokens: Inline) -> list[Code]:
    texts = [token.text for token in tokens]
    text = "".join(texts)
    variables = []
    for token, (start, _) in zip(tokens, _spans(texts), strict=True):
        is_variable = isinstance(token, Code) and token.role is Role.VARIABLE
        if is_variable and (token.text or _WORD_POSITION.match(text, start)):
            assert isinstance(token, Code)
            variables.append(token)
    return variables


def _stand_ins(tokens: Inline) -> Iterator[str]:
    taken = set(_STAND_IN.findall("".join(token.text for token in tokens if not isinstance(token, Code))))
    return (stand_in for number in count() if (stand_in := f"{{{number}}}") not in taken)


def _parts(text: str) -> list[Span]:
    """Tabs and line breaks stay where they are, so what they part is translated apart."""
    parts = []
    offset = 0
    for part in _LAYOUT_BREAK.split(text):
        if part.strip():
            parts.append(stripped_span(part, offset))
        offset += len(part) + 1
    return parts


def _is_hidden(token: Token) -> bool:
    return isinstance(token, Code) and token.role in (Role.ANCHOR, Role.VARIABLE)


def show_text(tokens: Inline) -> ShownSource:
    """Shows only the text that the tokens have, as one part."""
    texts = [token.text for token in tokens]
    text = "".join(texts)
    return ShownSource(text, tokens, _spans(texts), [(0, len(text))], frozenset())


def show(tokens: Inline, is_in_memory: Callable[[str], bool]) -> ShownSource:
    """Shows `Deleted <ph/> files` as `Deleted {0} files`, unless the memory has it in a form without stand-ins."""
    variables = _word_variables(tokens)
    words = frozenset(variables)
    as_read = [token.text for token in tokens]
    bare = ["" if _is_hidden(token) else token.text for token in tokens]
    for texts in as_read, bare:
        text = "".join(texts)
        if text.strip() and is_in_memory(text.strip()):
            return ShownSource(text, tokens, _spans(texts), [stripped_span(text)], words)

    stand_ins: dict[Token, str] = dict(zip(variables, _stand_ins(tokens), strict=False))
    texts = [stand_ins.get(token, text) for token, text in zip(tokens, bare, strict=True)]
    text = "".join(texts)
    return ShownSource(text, tokens, _spans(texts), _parts(text), words)
