"""Passes over the stored lines that cannot hold a hit, before they are decoded."""

from hypotaxis.core.query.spelling import atoms_of
from hypotaxis.core.query.syntax import Alternation, And, Concatenation, Node, OneOf, Or, Repetition, Spelling

Needles = frozenset[str]  # a line with a hit has at least one of them. If there are none, nothing is known
MAX_NEEDLES = 2  # looking for more takes longer than decoding the line
_LEXICAL_ATTRIBUTES = "word", "lemma", "head_word", "head_lemma"  # any tag is in most lines


def _most_selective(choices: list[Needles]) -> Needles:
    """Fewer needles are quicker to look for, and longer ones are rarer. Ties go to the first."""
    return min(filter(None, choices), key=lambda needles: (len(needles), -min(map(len, needles))), default=Needles())


def needles_of(node: Node) -> Needles:
    """Only letters and digits are looked for, since writers of JSON differ in how they escape the rest."""
    match node:
        case OneOf(attribute, values) if attribute in _LEXICAL_ATTRIBUTES and all(map(str.isalnum, values)):
            return values
        case Spelling(text):
            return _most_selective([Needles({atom}) for atom in atoms_of(text) if atom.isalnum()])
        case And(children) | Concatenation(children):
            return _most_selective(list(map(needles_of, children)))
        case Or(children) | Alternation(children):
            choices = list(map(needles_of, children))
            return Needles().union(*choices) if all(choices) else Needles()
        case Repetition(body, minimum) if minimum:
            return needles_of(body)
    return Needles()


def lines_with(needles: Needles, lines: list[tuple[int, bytes]]) -> list[tuple[int, bytes]]:
    """Returns the numbered lines that may hold a hit. A line in pure ASCII may have any needle in escapes."""
    if not 0 < len(needles) <= MAX_NEEDLES:
        return lines
    may_be_escaped = not all(map(str.isascii, needles))
    numbers = {number for number, json in lines if may_be_escaped and json.isascii()}
    for needle in map(str.encode, needles):
        numbers.update(number for number, json in lines if needle in json)
    return [line for line in lines if line[0] in numbers]
