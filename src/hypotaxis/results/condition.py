"""The conditions of `select`. They are read by Python's parser, and never run as Python."""

import ast
import operator
import warnings
from collections.abc import Callable
from difflib import get_close_matches
from typing import Any

import regex

from hypotaxis.core.errors import InputError
from hypotaxis.core.language import LANGUAGE_NAMES
from hypotaxis.core.limits import MAX_CONDITION_DEPTH, MAX_CONDITION_LENGTH
from hypotaxis.metrics.quality.flags import FLAGS
from hypotaxis.pipeline.describe import Record
from hypotaxis.recognition.classes import CLASSES
from hypotaxis.recognition.outcomes import OUTCOMES, SOURCES
from hypotaxis.recognition.spans import CONSTRUCTIONS
from hypotaxis.results.columns import flatten
from hypotaxis.results.strata import BANDS, band_of, constructions_of

Cells = dict[str, Any]
_WORDS = {
    "and": "and",
    "or": "or",
    "not": "not",
    "in": "in",
    "is": "is",
    "null": "None",
    "none": "None",
    "abs": "abs",
    "len": "len",
}
_WORDS |= {"true": "True", "false": "False"}
_SIGNS = {"=": "==", "<>": "!=", "&&": " and ", "||": " or ", "≥": ">=", "≤": "<=", "≠": "!=", "“": '"', "”": '"'}
_VALUES = {own: own for own in (*CLASSES, "zh", "en")} | {"cross_lingual": "cross-lingual"}
_OPTIONAL = dict.fromkeys(("bleu", "chrf"), ("scores", "--reference"))  # with the key that the signature then has
_OPTIONAL |= dict.fromkeys(("glossary", "inconsistent"), ("glossary", "--glossary"))
_ORDERS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_SUMS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}


def _cells(record: Record) -> list[Cells]:
    """All that a name can mean, once for each translation. A bare name is the source's if it has one."""
    cells = flatten(record)
    source = {
        key.removeprefix("source.").removeprefix("counts."): value
        for key, value in cells.items()
        if key.startswith("source.")
    }
    source |= dict.fromkeys(CONSTRUCTIONS, False) | dict.fromkeys(constructions_of(record), True)
    source["length"] = band_of(record)
    owns = []
    for side in record["translations"]:
        own = {key: side[key] for key in ("name", "text", "language", "flags")} | side["counts"]
        own |= side["measures"] | side["change"] | side["quality"] | {flag: flag in side["flags"] for flag in FLAGS}
        own |= {kind: any(found["from"] == kind for found in side["became"]) for kind in SOURCES}
        own = dict.fromkeys(("bleu", "chrf")) | own  # a reference has neither
        owns.append(own | {"became": [f"{found['from']}>{found['to']}" for found in side["became"]]})
        cells |= {f"{side['name']}.{key}": value for key, value in owns[-1].items()}
    cells |= {f"source.{key}": value for key, value in source.items()}
    return [{f"translation.{key}": value for key, value in own.items()} | own | source | cells for own in owns or [{}]]


class Condition:
    """True of a segment if it is true with any of its translations. A comparison with an undefined value is false.

    `not` asks that no translation has what follows, unless the condition picks one by `name`.
    """

    def __init__(self, text: str, example: Record) -> None:
        self.text, self.known, self.names = text, {key.casefold(): key for key in _cells(example)[0]}, list[str]()
        settings = {own.partition(":")[0] for own in example["signature"].split("|")}
        self.unmeasured = {name: option for name, (key, option) in _OPTIONAL.items() if key not in settings}
        if len(text) > MAX_CONDITION_LENGTH:
            raise self._wrong(f"it is longer than the limit of {MAX_CONDITION_LENGTH:,} characters")
        token = regex.compile(
            r"""(?i)(?<kept>"[^"]*"|'[^']*'|[<>=!]=|\d*\.?\d+(?:e-?\d+)?(?![\w.]))|“(?<quoted>[^”]*)”|`(?<name>[^`]*)`"""
            r"|(?<name>\L<known>(?![\w.])|[^\W\d][\w.]*)|(?<sign>\L<signs>)",
            known=[*self.known, *_VALUES],
            signs=list(_SIGNS),
        )
        python = token.sub(self._translate, text).strip()
        try:
            with warnings.catch_warnings(action="ignore"):  # they are for Python's programmers
                self.tree = ast.parse(python, mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            raise self._wrong("it is incomplete, or has a sign out of place") from None
        level: list[ast.AST] = [self.tree]
        for _ in range(MAX_CONDITION_DEPTH):
            level = [child for node in level for child in ast.iter_child_nodes(node)]
        if level:
            raise self._wrong(f"it nests past the limit of {MAX_CONDITION_DEPTH} levels")
        self._check(self.tree)
        self._check_values([side["name"] for side in example["translations"]])

    def _wrong(self, why: str) -> InputError:
        return InputError(
            f'Cannot use the condition {self.text[:200]!r}: {why}. Write it like "class = complex and coverage < 0.6".'
        )

    def _translate(self, found: regex.Match[str]) -> str:
        if found["name"] is None:
            return found["kept"] or _SIGNS.get(found["sign"]) or repr(found["quoted"])
        name = found["name"].casefold()
        if option := self.unmeasured.get(name.rpartition(".")[2]):
            raise InputError(f"Cannot select by {found['name']}: the result was made without {option}.")
        if name in _VALUES or name in _WORDS:
            return repr(_VALUES[name]) if name in _VALUES else _WORDS[name]
        if name not in self.known:
            close = get_close_matches(name, self.known, 3)
            hint = (
                f"Perhaps {' or '.join(self.known[own] for own in close)}" if close else "Put text in quotation marks"
            )
            raise self._wrong(f"this result has no {found['name']!r}. {hint}")
        self.names.append(self.known[name])
        return f"_{len(self.names) - 1}"

    def _check(self, tree: ast.expr) -> None:
        allowed = ast.BoolOp, ast.boolop, ast.UnaryOp, ast.Not, ast.USub, ast.BinOp, *_SUMS, ast.Compare, ast.cmpop
        for node in ast.walk(tree):
            is_call = (
                isinstance(node, ast.Call) and len(node.args) == 1 and getattr(node.func, "id", "") in ("abs", "len")
            )
            if not (is_call or isinstance(node, (*allowed, ast.Name, ast.Load, ast.Constant, ast.List, ast.Tuple))):
                raise self._wrong("it may only compare, add, subtract, multiply and divide")

    def _check_values(self, translations: list[str]) -> None:
        """A misspelt class, flag or name would otherwise select nothing, in silence."""
        possible = {"class": CLASSES, "flags": FLAGS, "name": translations, "length": BANDS, "language": LANGUAGE_NAMES}
        possible |= {"became": [f"{kind}>{outcome}" for kind in SOURCES for outcome in OUTCOMES]}
        for comparison in (node for node in ast.walk(self.tree) if isinstance(node, ast.Compare)):
            nodes = list(ast.walk(comparison))
            names = [self.names[int(own.id[1:])] for own in nodes if isinstance(own, ast.Name) and own.id[0] == "_"]
            if len(names) == 1 and (values := possible.get(kind := names[0].rpartition(".")[2])):
                for text in (
                    own.value for own in nodes if isinstance(own, ast.Constant) and isinstance(own.value, str)
                ):
                    if text not in values and text:
                        raise self._wrong(
                            f"{kind} is never {text!r}. Perhaps {get_close_matches(text, values, 1, 0)[0]!r}"
                        )

    def __call__(self, record: Record) -> bool:
        self._all, self._denied = _cells(record), dict[tuple[int, int], bool]()
        try:
            return any(self._truth(self.tree, cells) for cells in self._all)
        except (TypeError, ValueError, RecursionError, OverflowError):
            raise self._wrong("it mixes text with numbers, or nests too deeply") from None

    def _truth(self, node: ast.expr, cells: Cells) -> bool:
        """A class alone, as in `complex and risk > 0.5`, asks whether the segment has it."""
        if isinstance(node, ast.Constant) and node.value in CLASSES:
            return bool(cells["class"] == node.value)
        return bool(self._value(node, cells))

    def _value(self, node: ast.expr, cells: Cells) -> Any:
        match node:
            case ast.Constant(value=value):
                return value
            case ast.Name(id=name):
                return cells[self.names[int(name[1:])]]
            case ast.List(elts=items) | ast.Tuple(elts=items):
                return [self._value(item, cells) for item in items]
            case ast.BoolOp(op=sign, values=parts):
                return (all if isinstance(sign, ast.And) else any)(self._truth(part, cells) for part in parts)
            case ast.UnaryOp(op=ast.Not(), operand=inner):
                among = [cells] if "name" in self.names else self._all
                if (key := (id(inner), id(among[0]))) not in self._denied:  # or nested ones would multiply
                    self._denied[key] = not any(self._truth(inner, own) for own in among)
                return self._denied[key]
            case ast.UnaryOp(operand=inner):
                return None if (value := self._value(inner, cells)) is None else -value
            case ast.Call(func=ast.Name(id=name), args=[inner]):
                return (
                    None
                    if (value := self._value(inner, cells)) is None
                    else abs(value)
                    if name == "abs"
                    else len(value)
                )
            case ast.BinOp(left=left, op=sign, right=right):
                a, b = self._value(left, cells), self._value(right, cells)
                return (
                    None
                    if a is None or b is None or (isinstance(sign, ast.Div) and not b)
                    else _SUMS[type(sign)](a + 0.0, b + 0.0)
                )
        assert isinstance(node, ast.Compare)
        nodes = [node.left, *node.comparators]
        return all(
            self._compare(sign, left, right, cells)
            for sign, left, right in zip(node.ops, nodes, nodes[1:], strict=False)
        )

    def _compare(self, sign: ast.cmpop, left: ast.expr, right: ast.expr, cells: Cells) -> bool:
        a, b = self._value(left, cells), self._value(right, cells)
        if isinstance(sign, ast.In | ast.NotIn):
            if isinstance(a, bool) and isinstance(left, ast.Name):  # omitted in flags
                a = self.names[int(left.id[1:])]
            return a is not None and b is not None and (a in b) == isinstance(sign, ast.In)
        if type(sign) in _ORDERS:
            return a is not None and b is not None and _ORDERS[type(sign)](a, b)
        if isinstance(a, str) != isinstance(b, str) and None not in (a, b):  # id = 7, flags = "omitted"
            a, b = (" ".join(map(str, own)) if isinstance(own, list) else str(own) for own in (a, b))
        return bool(a == b) == isinstance(sign, ast.Eq | ast.Is)


class Selector:
    """Picks the records that meet a condition, or all of them if there is none.

    Make one for a whole result. Which names a condition may use depends on the result, so it is read when the first
    records come, once in each worker.
    """

    def __init__(self, where: str | None) -> None:
        self._where = where
        self._condition: Condition | None = None

    def __call__(self, records: list[Record]) -> list[Record]:
        if self._where is None or not records:
            return records
        if self._condition is None:
            self._condition = Condition(self._where, records[0])
        return list(filter(self._condition, records))
