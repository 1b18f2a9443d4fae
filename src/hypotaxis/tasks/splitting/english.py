"""Which units of an English sentence can open a sentence, and with what words."""

from collections.abc import Iterable
from itertools import pairwise

import regex

from hypotaxis.recognition.units.split import Unit
from hypotaxis.tasks.splitting.openings import Opening, Openings, SplitTree, is_balanced, sentence_openers

_SUBJECTS = "nsubj", "nsubj:pass", "csubj", "expl", "nsubj:outer"
_AUXILIARIES = "aux", "aux:pass", "cop"
_DESCRIBING_ROLES = "relative", "participial", "apposition"

# What takes the place of a conjunction, by whether its clause stands before or after the main one.
_AFTER_FRONTED_CLAUSE = {"although": "However, ", "though": "However, ", "because": "Therefore, "}
_BEFORE_TRAILING_CLAUSE = {
    "although": "However, ",
    "though": "However, ",
    "whereas": "By contrast, ",
    "while": "Meanwhile, ",
}
_KEPT_CONJUNCTIONS = "but", "so", "yet"
_NEGATIONS = "not", "n't", "never", "no"
# A phrase with one of these would refer to something else if it were said again.
_UNREPEATABLE = "no none nobody nothing few any some many most someone only there which who that".split()
_EXAMPLE_MARKERS = "i.e.", "i.e", "e.g.", "e.g", "namely", "such", "including", "especially", "for"

_REFERENCE_NUMERAL = regex.compile(r" ?\(\d\w{0,4}\)")
_INDEFINITE_ARTICLE = regex.compile(r"^(?i:an?) ")
_CAPITALIZED_WORD = regex.compile(r"^\p{Lu}\p{Ll}+\b")
_QUOTATION_MARK = regex.compile('["“”]')


class EnglishSplit(SplitTree):
    def openings(self) -> Openings:
        """Returns the units that open a sentence. Those below such a unit go along with it."""
        openings: Openings = {}
        asserted = {unit.top for unit in self.units if unit.parent is None}  # the heads of the sentences so far
        for index, unit in enumerate(self.units):
            if unit.parent is None or self.subtree_starts[unit.top] != unit.first or self.is_governed(unit):
                continue
            head = int(self.heads[unit.top])
            modifies_assertion = self._is_asserted(head, asserted)
            opening = None
            if head < unit.top:
                opening = self._trailing(unit, head, modifies_assertion)
            elif index == 0 and modifies_assertion and (main_opening := self._after_fronted(unit)):
                openings |= main_opening
                opening = Opening("", unit.first + 1)
            if opening and opening.first_word < unit.stop:
                openings[index] = opening
                asserted.add(unit.top)
        return self._without_interruptions(openings)

    def _is_asserted(self, word: int, asserted: set[int]) -> bool:
        while word not in asserted and self.trees.relations[word] == "conj":
            word = self.heads[word]
        return word in asserted

    def _after_fronted(self, unit: Unit) -> Openings:
        """Returns the opening of B in `Although A, B`, which becomes `A. However, B`."""
        connective = _AFTER_FRONTED_CLAUSE.get(self.trees.forms[unit.first])
        main_index = self.split.subtree(0)[-1] + 1
        if not connective or not self.dependents(unit.top, *_SUBJECTS) or main_index == len(self.units):
            return {}
        main = self.units[main_index]
        if main.parent is not None or self.is_governed(main):
            return {}
        return {main_index: Opening(connective, main.first)}

    def _trailing(self, unit: Unit, head: int, modifies_assertion: bool) -> Opening | None:
        if unit.role == "relative":
            return self._relative(unit, head)
        if unit.role in _DESCRIBING_ROLES:
            return self._description(unit)
        if not modifies_assertion:
            return None
        return self._coordinate(unit, head) if unit.role == "coordinate" else self._adverbial(unit, head)

    def _coordinate(self, unit: Unit, head: int) -> Opening | None:
        """A conjunct without a subject gets that of the first, and its auxiliaries if it needs them."""
        verb = unit.top
        conjunction = self.trees.forms[unit.first]
        subjects = self._shared_subjects(head)
        may_be_reported = any(clause < verb for clause in self.dependents(head, "ccomp"))
        if conjunction in ("or", "nor") or not subjects or may_be_reported:
            return None
        prefix = f"{conjunction} " if conjunction in _KEPT_CONJUNCTIONS else ""
        has_conjunction = conjunction in ("and", *_KEPT_CONJUNCTIONS)
        first_word = unit.first + 1 if has_conjunction else unit.first
        if self.dependents(verb, *_SUBJECTS):
            is_parenthetical = not has_conjunction and self.cuts.gaps[unit.first].strip() == ","  # A, he says, is B
            return Opening(prefix, first_word) if self.trees.finite[verb] and not is_parenthetical else None

        subject = subjects[0]
        auxiliaries = []
        if self.trees.xpos[verb] in ("VB", "VBN", "VBG") and not self.dependents(verb, *_AUXILIARIES):
            auxiliaries = self.dependents(head, *_AUXILIARIES)
        if not (self.trees.finite[verb] or auxiliaries) or not self._can_share(subject, head, unit):
            return None
        repeated = " ".join([self._mention(subject, "conj", "nmod"), *self.trees.forms[auxiliaries]])
        return Opening(f"{prefix}{repeated} ", first_word)

    def _shared_subjects(self, verb: int) -> list[int]:
        """Returns the subjects of a verb, or of the nearest conjunct above it that has some."""
        while not (subjects := self.dependents(verb, *_SUBJECTS)) and self.trees.relations[verb] == "conj":
            verb = self.heads[verb]
        return subjects

    def _can_share(self, subject: int, head: int, conjunct: Unit) -> bool:
        """Tells whether the subject is surely the conjunct's too, and means the same when it is said again."""
        if any(self._has_form(word, _UNREPEATABLE) for word in (subject, *self.dependents(subject, "nummod"))):
            return False
        has_rival = self.trees.subjects[max(head, subject) + 1 : conjunct.first].any()
        return not has_rival and not self._has_form(head, _NEGATIONS) and self._agrees(subject, conjunct.top)

    def _relative(self, unit: Unit, head: int) -> Opening | None:
        """A relative clause stands alone if it follows a comma, or defines a noun as in `X is a tool that cuts`."""
        pauses = self.cuts.pauses
        conjunct_starts = self.subtree_starts[self.dependents(unit.top, "conj")]
        if pauses[conjunct_starts].any():  # in `A met B, who left, and ate`, it is not sure who ate
            return None
        pronoun = self.trees.forms[unit.first]
        second_word = unit.first + 1
        if pronoun == "where" and pauses[unit.first]:
            return Opening("There, ", second_word)
        if pronoun not in ("which", "who", "that") or not self.trees.subjects[unit.first]:
            return None
        is_definition = (
            self.trees.copular[head] and self._has_form(head, ("a", "an")) and not self._has_form(head, _NEGATIONS)
        )
        if not (pauses[unit.first] or is_definition) or pauses[second_word]:
            return None
        noun = self._antecedent(unit)
        if noun is not None and self._agrees(noun, unit.top):
            return Opening(f"{self._mention(noun)} ", second_word)
        if pronoun == "which" and not self.trees.nominal[head]:
            return Opening("this ", second_word)
        return None

    def _description(self, unit: Unit) -> Opening | None:
        """Takes a past participle, or an apposition to a name. The parser often gives others the wrong noun."""
        noun = self._antecedent(unit)
        if noun is None or not self.cuts.pauses[unit.first] or self.trees.forms[noun] == "i":
            return None
        is_participle = self.trees.xpos[unit.top] == "VBN" and not self.dependents(unit.top, *_SUBJECTS, *_AUXILIARIES)
        describes_name = (
            unit.role == "apposition"
            and self.upos(noun) == "PROPN"
            and "," in self.cuts.gaps[unit.first]
            and self.trees.forms[unit.first] not in _EXAMPLE_MARKERS
        )
        if not (is_participle or describes_name):
            return None
        return Opening(f"{self._mention(noun)} {self._copula(plural=self._is_plural(noun))} ", unit.first)

    def _adverbial(self, unit: Unit, head: int) -> Opening | None:
        is_full_clause = self.dependents(unit.top, *_SUBJECTS) and self.trees.finite[unit.top]
        if not is_full_clause or self._has_form(head, _NEGATIONS):
            return None
        conjunction = self.trees.forms[unit.first]
        if conjunction == "because":
            return Opening(f"this {self._copula(plural=False)} ", unit.first)
        if conjunction in _BEFORE_TRAILING_CLAUSE and self.cuts.pauses[unit.first]:
            return Opening(_BEFORE_TRAILING_CLAUSE[conjunction], unit.first + 1)
        return None

    def _without_interruptions(self, openings: Openings) -> Openings:
        while (index := self._first_interruption(openings)) is not None:
            if 0 in openings:  # a fronted clause stands alone only if its main clause does
                return {}
            del openings[index]
        return openings

    def _first_interruption(self, openings: Openings) -> int | None:
        """Returns an opening unit whose sentence would stand within another."""
        for index, (previous_opener, opener) in enumerate(pairwise(sentence_openers(self.split, openings)), 1):
            if opener in (previous_opener, index):
                continue
            if previous_opener is None:
                return opener
            if not self._parts_subject_from_verb(self.units[previous_opener], self.units[index]):
                return previous_opener
        return None

    def _parts_subject_from_verb(self, inner: Unit, following: Unit) -> bool:
        """Tells whether a unit is a subject's description between commas, which can be lifted out without harm."""
        noun = self.heads[inner.top]
        describes_subject = inner.role in _DESCRIBING_ROLES and self.trees.subjects[noun]
        return bool(describes_subject and self.cuts.pauses[following.first] and self.heads[noun] == following.top)

    def _antecedent(self, unit: Unit) -> int | None:
        """Returns the unit's head if that is a noun right before it, with no rival above or beside it."""
        noun = int(self.heads[unit.top])
        has_rival = self.trees.relations[noun] in ("nmod", "conj", "appos") or self.dependents(noun, "conj")
        _, last = self.noun_phrase(noun)
        if not self.trees.nominal[noun] or last != unit.first - 1 or has_rival or self._has_form(noun, _UNREPEATABLE):
            return None
        return noun

    def _mention(self, noun: int, *further_relations: str) -> str:
        """Returns a noun phrase as it is said a second time: definite, and with its reference numeral."""
        first, last = self.noun_phrase(noun, *further_relations)
        mention = self.text_between(first, last)
        if numeral := _REFERENCE_NUMERAL.match(self.text, self.cuts.ends[last]):
            mention += numeral[0]
        mention = _INDEFINITE_ARTICLE.sub("the ", mention)
        if first == self.units[0].first and self.upos(first) != "PROPN":
            mention = _CAPITALIZED_WORD.sub(lambda word: word[0].lower(), mention)
        mention += ")" * (mention.count("(") - mention.count(")"))
        if self.trees.relations[first] == "nummod" and not further_relations:
            mention = f"the {mention}"
        if not is_balanced(mention) or mention.count("”") > mention.count("“"):
            mention = _QUOTATION_MARK.sub("", mention)
        return mention

    def _has_form(self, word: int, forms: Iterable[str]) -> bool:
        """Tells whether the word or one of its dependents has one of these forms."""
        return not {self.trees.forms[other] for other in (word, *self.children.get(word, ()))}.isdisjoint(forms)

    def _is_plural(self, noun: int) -> bool:
        if self.trees.forms[noun] in ("they", "we", "you") or self.trees.xpos[noun] in ("NNS", "NNPS"):
            return True
        return bool(self.dependents(noun, "conj"))

    def _agrees(self, noun: int, verb: int) -> bool:
        wrong_tag = "VBZ" if self._is_plural(noun) or self.trees.forms[noun] == "i" else "VBP"
        return all(self.trees.xpos[word] != wrong_tag for word in (verb, *self.dependents(verb, *_AUXILIARIES)))

    def _copula(self, plural: bool) -> str:
        if "VBD" in self.split.sentence.xpos:
            return "were" if plural else "was"
        return "are" if plural else "is"
