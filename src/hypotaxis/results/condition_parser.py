"""Reads a condition of `select` into a syntax tree.

The condition is first respelled as a Python expression, in which each name is a placeholder such as `_0`, since a
system's name may hold spaces and hyphens. Python's parser reads that, but it is never run as Python.
"""

import ast
import warnings
from difflib import get_close_matches
from typing import NamedTuple

import regex

from hypotaxis.core.errors import InputError
from hypotaxis.core.language import LANGUAGE_NAMES
from hypotaxis.core.limits import MAX_CONDITION_DEPTH, MAX_CONDITION_LENGTH
from hypotaxis.core.records import SegmentRecord
from hypotaxis.recognition.classes import CLASSES
from hypotaxis.results.condition_names import possible_texts, scopes_of, unmeasured_names

MAX_QUOTED_LENGTH = 200  # of a condition, in a message
MAX_SUGGESTIONS = 3

_FUNCTIONS = "abs", "len"
_KEYWORDS = {
    **{word: word for word in ("and", "or", "not", "in", "is", *_FUNCTIONS)},
    "null": "None",
    "none": "None",
    "true": "True",
    "false": "False",
}
_SIGNS = {"=": "==", "<>": "!=", "&&": " and ", "||": " or ", "≥": ">=", "≤": "<=", "≠": "!=", "“": '"', "”": '"'}
_BARE_TEXTS = {  # that need no quotation marks
    **{text: text for text in (*CLASSES, *LANGUAGE_NAMES)},
    "cross_lingual": "cross-lingual",
}
_TOKEN = r"""(?xi)
      (?<python>                                # what Python reads as it stands:
          "[^"]*" | '[^']*'                     # a text,
        | [<>=!]=                               # a comparison,
        | \d*\.?\d+ (?:e-?\d+)? (?![\w.])       # or a number
      )
    | “ (?<curly_quoted>[^”]*) ”
    | ` (?<name>[^`]*) `
    | (?<name>
          \L<known_names> (?![\w.])             # a name of this result, whatever characters it has,
        | [^\W\d] [\w.]*                        # or any other word
      )
    | (?<sign>\L<signs>)
"""
_ALLOWED_NODES = (
    *(ast.BoolOp, ast.boolop, ast.UnaryOp, ast.Not, ast.USub),
    *(ast.BinOp, ast.Add, ast.Sub, ast.Mult, ast.Div),
    *(ast.Compare, ast.cmpop),
    *(ast.Name, ast.Load, ast.Constant, ast.List, ast.Tuple),
)


class ParsedCondition(NamedTuple):
    tree: ast.expr
    names: dict[str, str]  # what each placeholder stands for


def condition_error(condition: str, reason: str) -> InputError:
    return InputError(
        f"Cannot use the condition {condition[:MAX_QUOTED_LENGTH]!r}: {reason}. "
        'Write it like "class = complex and coverage < 0.6".'
    )


class _Respeller:
    """Spells a condition as Python does, and notes the placeholders that it puts in."""

    def __init__(self, condition: str, example: SegmentRecord) -> None:
        self.names: dict[str, str] = {}
        self._condition = condition
        self._known_names = {name.casefold(): name for name in scopes_of(example)[0]}
        self._unmeasured = unmeasured_names(example)

    def as_python(self) -> str:
        token = regex.compile(_TOKEN, known_names=[*self._known_names, *_BARE_TEXTS], signs=list(_SIGNS))
        return token.sub(self._respell_token, self._condition).strip()

    def _respell_token(self, token: regex.Match[str]) -> str:
        if token["name"] is not None:
            return self._respell_name(token["name"])
        if token["sign"]:
            return _SIGNS[token["sign"]]
        return token["python"] or repr(token["curly_quoted"])

    def _respell_name(self, written: str) -> str:
        name = written.casefold()
        missing_option = self._unmeasured.get(name.rpartition(".")[2])
        if missing_option:
            raise InputError(f"Cannot select by {written}: the result was made without {missing_option}.")
        if name in _BARE_TEXTS:
            return repr(_BARE_TEXTS[name])
        if name in _KEYWORDS:
            return _KEYWORDS[name]
        if name not in self._known_names:
            similar = [self._known_names[key] for key in get_close_matches(name, self._known_names, MAX_SUGGESTIONS)]
            hint = f"Perhaps {' or '.join(similar)}" if similar else "Put text in quotation marks"
            raise condition_error(self._condition, f"this result has no {written!r}. {hint}")
        placeholder = f"_{len(self.names)}"
        self.names[placeholder] = self._known_names[name]
        return placeholder


def _is_too_deep(tree: ast.expr) -> bool:
    level: list[ast.AST] = [tree]
    for _ in range(MAX_CONDITION_DEPTH):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    return bool(level)


def _is_allowed(node: ast.AST) -> bool:
    match node:
        case ast.Call(func=ast.Name(id=function), args=[_]):
            return function in _FUNCTIONS
    return isinstance(node, _ALLOWED_NODES)


def _check_texts(condition: str, parsed: ParsedCondition, example: SegmentRecord) -> None:
    """Refuses a misspelt class, flag or name, which would otherwise select nothing, in silence."""
    texts_by_name = possible_texts(example)
    for comparison in ast.walk(parsed.tree):
        if not isinstance(comparison, ast.Compare):
            continue
        names, texts = _names_and_texts(comparison, parsed.names)
        if len(names) != 1:
            continue
        name = names[0].rpartition(".")[2]
        possible = texts_by_name.get(name)
        for text in texts:
            if possible and text and text not in possible:
                (closest,) = get_close_matches(text, possible, n=1, cutoff=0)
                raise condition_error(condition, f"{name} is never {text!r}. Perhaps {closest!r}")


def _names_and_texts(comparison: ast.Compare, placeholders: dict[str, str]) -> tuple[list[str], list[str]]:
    names = []
    texts = []
    for node in ast.walk(comparison):
        if isinstance(node, ast.Name) and node.id in placeholders:
            names.append(placeholders[node.id])
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            texts.append(node.value)
    return names, texts


def parse_condition(condition: str, example: SegmentRecord) -> ParsedCondition:
    """Parses and checks a condition. Any record of a result can be the `example` that tells which names it has."""
    if len(condition) > MAX_CONDITION_LENGTH:
        raise condition_error(condition, f"it is longer than the limit of {MAX_CONDITION_LENGTH:,} characters")
    respeller = _Respeller(condition, example)
    python = respeller.as_python()
    try:
        with warnings.catch_warnings(action="ignore"):  # they are for Python's programmers
            tree = ast.parse(python, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise condition_error(condition, "it is incomplete, or has a sign out of place") from None
    if _is_too_deep(tree):
        raise condition_error(condition, f"it nests past the limit of {MAX_CONDITION_DEPTH} levels")
    if not all(map(_is_allowed, ast.walk(tree))):
        raise condition_error(condition, "it may only compare, add, subtract, multiply and divide")
    parsed = ParsedCondition(tree, respeller.names)
    _check_texts(condition, parsed, example)
    return parsed
