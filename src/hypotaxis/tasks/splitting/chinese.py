"""Which units of a Chinese sentence can open a sentence, and with what words."""

from functools import cached_property

import regex

from hypotaxis.recognition.units.split import Unit
from hypotaxis.tasks.splitting.openings import Opening, Openings, SplitTree

MIN_SENTENCE_WORDS = 8  # before a cut
MAX_SUBJECT_WORDS = 6  # a longer subject is repeated without its clauses

_SUBORDINATE_ROLES = "cause", "concession", "time", "purpose", "subject", "relative"
_CONNECTIVE = regex.compile(
    r"""(?P<kept> 但是? | 而且 | 然后 | 因此 | 所以 | 同时 | 此外 | 不过 | 可是 | 于是 | 随后 ) ，?
      | 并且? | 且 | 而    # these give way to a repeated subject""",
    regex.VERBOSE,
)
_TAKES_NO_SUBJECT = regex.compile(r"还?[没只]?有|其中|请|这|那|据|比如|例如|包括|即|从而")
_AWAITS_MAIN_CLAUSE = regex.compile(
    r"""(?: 由于 | 因为 | 既然 | 虽然? | 尽管 | 即使 | 无论 | 不[论管仅但] | 除了 | 为了 | 随着 | 与其 )
        [^，,；]* [，,] \s* $""",
    regex.VERBOSE,
)
_NEEDS_CLAUSE_BEFORE = regex.compile(r"\s*(?:也就是|就|才|便|则|却|都|除了|以[便免]|而是|而不|更?何况)")


class ChineseSplit(SplitTree):
    def openings(self) -> Openings:
        """Returns the units that open a sentence. Where the writer has set semicolons, only those end one."""
        openings: Openings = {}
        has_semicolons = "；" in self.text
        opener = self.units[0]
        for index, unit in enumerate(self.units[1:], 1):
            follows_end = "；" in self.cuts.gaps[unit.first] if has_semicolons else unit.opens_sentence
            if follows_end and self._can_part(opener, self.units[index - 1], unit) and not self.is_governed(unit):
                openings[index] = self._opening(unit)
                opener = unit
        return openings

    @cached_property
    def _chain(self) -> list[int]:
        """The predicates of the sentence's chain of clauses, in order."""
        chain = list(self.children[-1])
        for head in chain:  # it grows meanwhile
            clauses = self.dependents(head, "conj", "parataxis")
            chain += [clause for clause in clauses if self.trees.predicates[clause]]
        return sorted(chain)

    def _can_part(self, opener: Unit, last: Unit, following: Unit) -> bool:
        """Tells whether the units from `opener` to `last` end in a clause, and neither side needs the other."""
        cut = following.first
        if cut - opener.first < MIN_SENTENCE_WORDS or last.role in _SUBORDINATE_ROLES:
            return False
        last_pause = max((word for word in range(opener.first, cut) if self.cuts.pauses[word]), default=opener.first)
        if not any(last_pause <= predicate < cut for predicate in self._chain):
            return False
        if _AWAITS_MAIN_CLAUSE.search(self.text, opener.start, following.start):
            return False
        return not _NEEDS_CLAUSE_BEFORE.match(self.text, following.start)

    def _opening(self, unit: Unit) -> Opening:
        """A clause that starts with its predicate gets the last subject that the chain has had."""
        connective, first_word = self._split_off_connective(unit)
        subjects = [subject for head in self._chain for subject in self.dependents(head, "nsubj", "nsubj:pass")]
        earlier_subjects = [subject for subject in subjects if subject < first_word]
        if not earlier_subjects or not self._lacks_subject(first_word, unit.stop):
            return Opening("", unit.first)
        return Opening(connective + self._mention(max(earlier_subjects)), first_word)

    def _split_off_connective(self, unit: Unit) -> tuple[str, int]:
        """Returns the connective to keep before a repeated subject, if any, and the first word after that subject."""
        if connective := _CONNECTIVE.match(self.split.text(unit)):
            end = unit.start + connective.end()
            word = unit.first + int(self.cuts.starts[unit.first : unit.stop].searchsorted(end))
            if word < unit.stop and self.cuts.starts[word] == end:  # else it is only a part of a word, as 并 of 并购
                return connective[0] if connective["kept"] else "", word
        return "", unit.first

    def _lacks_subject(self, first: int, stop: int) -> bool:
        predicate = next((word for word in self._chain if word >= first), None)
        if predicate is None or self.upos(first) not in ("VERB", "ADV", "AUX"):
            return False
        has_subject = self.trees.subjects[first : predicate + 1].any()
        return not has_subject and not _TAKES_NO_SUBJECT.match(self.text_between(first, stop - 1))

    def _mention(self, subject: int) -> str:
        first = self.subtree_starts[subject]
        stop = self.subtree_stops[subject]
        if stop - first <= MAX_SUBJECT_WORDS:
            return self.text_between(first, stop - 1)
        return self.text_between(*self.noun_phrase(subject))
