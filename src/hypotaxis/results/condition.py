"""Tells which segments meet a condition of `select`, such as `class = complex and coverage < 0.6`."""

import ast
import operator
from collections.abc import Callable
from itertools import pairwise
from typing import Any

from hypotaxis.core.records import SegmentRecord
from hypotaxis.recognition.classes import CLASSES
from hypotaxis.results.condition_names import Scope, scopes_of
from hypotaxis.results.condition_parser import condition_error, parse_condition

_FUNCTIONS: dict[str, Callable[[Any], Any]] = {"abs": abs, "len": len}
_ORDERINGS: dict[type, Callable[[Any, Any], bool]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_ARITHMETIC: dict[type, Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}


def _apply(function: Callable[[Any], Any], operand: Any) -> Any:
    """A function of an undefined value is undefined."""
    return None if operand is None else function(operand)


def _calculate(sign: ast.operator, left: Any, right: Any) -> float | None:
    if left is None or right is None or (isinstance(sign, ast.Div) and not right):
        return None
    # Adding 0.0 refuses a text or a list, which could else be multiplied to any size.
    return _ARITHMETIC[type(sign)](left + 0.0, right + 0.0)


def _as_text(operand: object) -> str:
    return " ".join(map(str, operand)) if isinstance(operand, list) else str(operand)


def _are_equal(left: object, right: object) -> bool:
    """What is compared with a text is taken as a text, so that `id = 7` and `flags = "omitted"` can be true."""
    if isinstance(left, str) != isinstance(right, str) and None not in (left, right):
        return _as_text(left) == _as_text(right)
    return left == right


class _Evaluator:
    """Evaluates the nodes of a condition for one segment."""

    def __init__(self, names: dict[str, str], scopes: list[Scope]) -> None:
        self._names = names
        self._scopes = scopes
        self._negations: dict[tuple[int, int], bool] = {}

    def is_true(self, node: ast.expr, scope: Scope) -> bool:
        """A class alone, as in `complex and risk > 0.5`, asks whether the segment has it."""
        if isinstance(node, ast.Constant) and node.value in CLASSES:
            return scope["class"] == node.value
        return bool(self._value(node, scope))

    def _value(self, node: ast.expr, scope: Scope) -> Any:
        match node:
            case ast.Constant(value=constant):
                return constant
            case ast.Name(id=placeholder) if placeholder in self._names:
                return scope[self._names[placeholder]]
            case ast.List(elts=elements) | ast.Tuple(elts=elements):
                return [self._value(element, scope) for element in elements]
            case ast.BoolOp():
                return self._connective(node, scope)
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return self._negation(operand, scope)
            case ast.UnaryOp(operand=operand):
                return _apply(operator.neg, self._value(operand, scope))
            case ast.Call(func=ast.Name(id=function), args=[argument]):
                return _apply(_FUNCTIONS[function], self._value(argument, scope))
            case ast.BinOp(left=left, op=sign, right=right):
                return _calculate(sign, self._value(left, scope), self._value(right, scope))
            case ast.Compare():
                return self._comparison_chain(node, scope)
        raise TypeError("a function's name stands where a value should")

    def _connective(self, node: ast.BoolOp, scope: Scope) -> bool:
        truths = (self.is_true(operand, scope) for operand in node.values)
        return all(truths) if isinstance(node.op, ast.And) else any(truths)

    def _negation(self, operand: ast.expr, scope: Scope) -> bool:
        """The answers are kept, since the work for nested negations would else multiply with the translations."""
        scopes = [scope] if "name" in self._names.values() else self._scopes
        key = id(operand), id(scopes[0])
        if key not in self._negations:
            self._negations[key] = not any(self.is_true(operand, other) for other in scopes)
        return self._negations[key]

    def _comparison_chain(self, node: ast.Compare, scope: Scope) -> bool:
        """Evaluates `a < b`, or a chain such as `1 < line <= 2`."""
        steps = zip(node.ops, pairwise([node.left, *node.comparators]), strict=True)
        return all(self._comparison(sign, left, right, scope) for sign, (left, right) in steps)

    def _comparison(self, sign: ast.cmpop, left_node: ast.expr, right_node: ast.expr, scope: Scope) -> bool:
        left = self._value(left_node, scope)
        right = self._value(right_node, scope)
        # Beside a list, as in `omitted in flags` or `flags = omitted`, a flag stands for its name.
        if isinstance(left, bool) and isinstance(left_node, ast.Name) and isinstance(right, list | str):
            left = self._names[left_node.id]
        if isinstance(right, bool) and isinstance(right_node, ast.Name) and isinstance(left, list):
            right = self._names[right_node.id]
        if isinstance(sign, ast.Eq | ast.Is):
            return _are_equal(left, right)
        if isinstance(sign, ast.NotEq | ast.IsNot):
            return not _are_equal(left, right)
        if left is None or right is None:
            return False
        if type(sign) in _ORDERINGS:
            return _ORDERINGS[type(sign)](left, right)
        return left in right if isinstance(sign, ast.In) else left not in right


class Condition:
    """A condition is true of a segment if it is true with any of its translations.

    A comparison with an undefined value is false. `not` asks that no translation has what follows, unless the
    condition picks one by `name`.
    """

    def __init__(self, text: str, example: SegmentRecord) -> None:
        self._text = text
        self._parsed = parse_condition(text, example)

    def __call__(self, record: SegmentRecord) -> bool:
        scopes = scopes_of(record, self._parsed.names.values())
        evaluator = _Evaluator(self._parsed.names, scopes)
        try:
            return any(evaluator.is_true(self._parsed.tree, scope) for scope in scopes)
        except (TypeError, ValueError, RecursionError, OverflowError):
            raise condition_error(self._text, "it mixes text with numbers, or nests too deeply") from None


class Selector:
    """Picks the records that meet a condition, or all of them if there is none.

    Make one for a whole result. Which names a condition may use depends on the result, so it is read when the first
    records come, once in each worker.
    """

    def __init__(self, where: str | None) -> None:
        self._where = where
        self._condition: Condition | None = None

    def __call__(self, records: list[SegmentRecord]) -> list[SegmentRecord]:
        if self._where is None or not records:
            return records
        if self._condition is None:
            self._condition = Condition(self._where, records[0])
        return list(filter(self._condition, records))
