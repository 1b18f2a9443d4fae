"""Checks a numbered set of patent claims: their dependencies, their antecedent basis, and their reference numerals."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import regex

from hypotaxis.core.lazy_pattern import lazy_pattern
from hypotaxis.core.normalization import normalize
from hypotaxis.metrics.faults.pair import Finding, Pair, Span

MAX_CLAIMS = 500  # in one set
MAX_SET_CHARACTERS = 200_000  # that are remembered of it

_FLAGS = regex.VERBOSE | regex.IGNORECASE
_OPENING = lazy_pattern(
    r"""\s* (?: claim [ ] | 权利要求 )? [\[【(（]? (?<number> \d{1,3} ) \s* [.、．:：\]】)）] \s*
        (?= 一种 | .{0,40}? 权利要求 \s* \d
          | (?: an? | the ) \b .{0,400}? \b (?: claims? [ ] \d | comprising | wherein ) )""",
    _FLAGS | regex.DOTALL,
)
_DEPENDENCY = lazy_pattern(
    r"""(?: 权利要求 | \b claims? ) \s* (?<number> \d{1,3} )
        (?: \s* (?<joint> [-–~至到、,，或和及与] | (?: ,[ ] )? (?: or | and ) | to | through ) \s*
            (?: 权利要求 | claims? )? \s* (?<number> \d{1,3} ) (?! \d ) )*""",
    _FLAGS,
)
ALL_EARLIER_CLAIMS = lazy_pattern("(?:preceding|previous|foregoing) claims|[前上]述.{0,4}权利要求")
_NAME_PART = lazy_pattern(r"第\p{Han}|\S+")  # which an earlier mention may have apart, as in 第一和第二密封圈
_RANGE_JOINTS = frozenset("- – ~ 至 到 to through".split())
_ANY_ONE = lazy_pattern(r"任[一意何]|之一|\b(?:any|either|one[ ]of)\b", regex.IGNORECASE)
_SIGN = r"[ ]? [(（] (?<sign> [A-Z]? \d{1,4} [a-z]? ) [)）]"
# A part that is said to be known. After a bare "the", only a numeral shows that it is a part.
_KNOWN_PART = lazy_pattern(
    rf"""
      所述的? (?<name> (?: (?! 所述 ) [^\P{{Han}}的和与及或在为是] ){{2,10}} ) {_SIGN}
    | 所述 (?<name> (?: 第 \p{{Han}} )? [^\P{{Han}}的至多各每两将对在从向把] \p{{Han}} )
    | \b (?: the | said ) [ ]
      (?<name> (?: (?! (?: the | said | an? | of | and | is | to | in | formula | step ) \b ) [a-z-]+ [ ]? ){{1,4}}? )
      {_SIGN}
    | \b said [ ] (?! at [ ] least | one | two | plurality )
      (?<name> (?: (?: first | second | third ) [ ] )? [a-z]{{3,}} )
    """,
    _FLAGS,
)
_NUMBERED_WORD = lazy_pattern(
    rf"""(?<word> \p{{Han}}{{1,2}} | \b [A-Za-z]+ )
         (?<! 步骤 | 式 | 包括 | [和及或] | \b (?: of | and | or | compris\w+ | formula | steps? ) )  # no parts
         {_SIGN}""",
    regex.VERBOSE,
)
_STEM = lazy_pattern(r"(?<=[a-z]{3})(?:ies|es|s|y|e|ing|ed|ion)$")


class Dependency(NamedTuple):
    numbers: list[int]
    is_cumulative: bool  # on all of them together, and not on any one
    span: Span


def find_dependency(text: str) -> Dependency | None:
    """Returns the first claims that a normalised text refers to."""
    match = _DEPENDENCY.search(text)
    if not match:
        return None
    first, *others = map(int, match.captures("number"))
    joints = [joint.lower().removeprefix(", ") for joint in match.captures("joint")]
    numbers = [first]
    for joint, number in zip(joints, others, strict=True):
        numbers += range(numbers[-1] + 1, number + 1) if joint in _RANGE_JOINTS else [number]
    has_and = not {"and", "和", "及", "与"}.isdisjoint(joints)
    return Dependency(numbers, has_and and not _ANY_ONE.search(text), match.span())


def dependency_findings(pair: Pair) -> Iterator[Finding]:
    """Finds a claim that depends on other claims than its source does."""
    written = find_dependency(pair.source.normalized)
    rendered = written and find_dependency(pair.translation.normalized)
    if (
        written
        and rendered
        and (set(written.numbers), written.is_cumulative) != (set(rendered.numbers), rendered.is_cumulative)
    ):
        message = f"{pair.source.text[slice(*written.span)]} became {pair.translation.text[slice(*rendered.span)]}"
        yield Finding(message, written.span, rendered.span)


class ClaimFault(NamedTuple):
    kind: str
    message: str
    span: Span


def _stem(name: str) -> str:
    return _STEM.sub("", name.strip().lower())


def _last_word(name: str) -> str:
    """Returns what two names of one part must share."""
    return _stem(name.split()[-1]) if name.isascii() else name[-1]


@dataclass
class ClaimSet:
    """Reads the lines of one text in order. A claim may go on over several, and claim 1 begins a new set."""

    texts: dict[int, str] = field(default_factory=dict)  # by number, normalised
    ancestors: dict[int, set[int]] = field(default_factory=dict)
    parts: dict[str, str] = field(default_factory=dict)  # the word that each numeral first stood after
    is_open: bool = False  # whether the last claim has not reached its full stop

    def read(self, line: str) -> list[ClaimFault]:
        opening = _OPENING.match(line)
        if not opening and not self.is_open:
            return []
        text = normalize(line)
        faults = list(self._begin_claim(int(opening["number"]), text)) if opening else []
        if not self.texts or len(self.texts) > MAX_CLAIMS or sum(map(len, self.texts.values())) > MAX_SET_CHARACTERS:
            self.is_open = False
            return faults
        number = next(reversed(self.texts))
        faults += self._check_parts(number, text)
        self.texts[number] += f"{text}\n"
        self.is_open = not text.rstrip().endswith(("。", "."))
        return faults

    def _begin_claim(self, number: int, text: str) -> Iterator[ClaimFault]:
        """Nothing is checked in a set whose claim 1 is not at hand, or from which a claim is missing."""
        if number != len(self.texts) + 1:
            self.texts.clear()
            self.ancestors.clear()
            self.parts.clear()
            if number != 1:
                return
        dependency = find_dependency(text)
        parents = dependency.numbers if dependency else []
        if ALL_EARLIER_CLAIMS.search(text):
            parents = list(self.texts)
        if dependency and (later := [parent for parent in parents if parent not in self.texts]):
            message = f"Claim {number} depends on claim {later[0]}, which does not come before it"
            yield ClaimFault("dependency", message, dependency.span)
            parents = list(self.texts)
        self.ancestors[number] = set(parents).union(*(self.ancestors[parent] for parent in parents))
        self.texts[number] = ""

    def _check_parts(self, number: int, text: str) -> Iterator[ClaimFault]:
        basis = "".join(self.texts[claim] for claim in (*self.ancestors[number], number)).lower()
        for match in _KNOWN_PART.finditer(text):
            name = match["name"].strip()
            known = basis + text[: match.start()].lower()
            if _stem(name) not in known and not all(_stem(word) in known for word in _NAME_PART.findall(name)):
                yield ClaimFault("antecedent", f"“{match[0]}” has no antecedent", match.span())
            elif match["sign"]:
                signs = regex.findall(rf"{regex.escape(_stem(name))}[a-z]{{0,3}} ?[(（](\w+)[)）]", known)
                if signs and match["sign"].lower() not in signs:
                    message = f"“{name}” has the numeral {match['sign']} here, and {signs[0]} before"
                    yield ClaimFault("second numeral", message, match.span())
        for match in _NUMBERED_WORD.finditer(text):
            first_word = self.parts.setdefault(match["sign"], match["word"])
            if _last_word(first_word) != _last_word(match["word"]):
                message = (
                    f"The numeral {match['sign']} stands for “{match['word']}” here, and for “{first_word}” before"
                )
                yield ClaimFault("second part", message, match.span())


def claim_findings(source_faults: list[ClaimFault], target_faults: list[ClaimFault]) -> list[Finding]:
    """Joins the faults that a translation took over from its source, in their order."""
    findings = []
    unpaired = list(target_faults)
    for fault in source_faults:
        counterpart = next((other for other in unpaired if other.kind == fault.kind), None)
        if counterpart:
            unpaired.remove(counterpart)
        findings.append(Finding(fault.message, fault.span, counterpart.span if counterpart else None))
    return findings + [Finding(fault.message, translation=fault.span) for fault in unpaired]
