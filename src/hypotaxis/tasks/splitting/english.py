"""Which units of an English sentence can open a sentence, and with what words."""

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
# Participles whose subject is the whole clause before them, each with its present and its past.
_RESULT_VERBS = {
    "allowing": ("allows", "allowed"),
    "causing": ("causes", "caused"),
    "enabling": ("enables", "enabled"),
    "forcing": ("forces", "forced"),
    "indicating": ("indicates", "indicated"),
    "making": ("makes", "made"),
    "marking": ("marks", "marked"),
    "resulting": ("results", "resulted"),
}
_KEPT_CONJUNCTIONS = "but", "so", "yet"
_NOUN_PHRASE_TAGS = "DET", "NOUN", "PROPN", "PRON", "NUM"
_NEGATIONS = "not", "n't", "never", "no"
# A phrase with one of these would refer to something else if it were said again.
_UNREPEATABLE = (
    "no none nobody nothing few any some many most someone somebody something only there which who that what either "
    "neither several another other others certain one more less half number lot total couple variety plurality"
).split()
_TWIN_TAGS = {"VBP": "VB", "VBD": "VBN"}  # a verb's forms under these tags are mostly spelt alike
_PREPOSITION_LIKE = "followed compared based given combined coupled accompanied provided considered".split()
_QUESTION_WORDS = "which", "who", "whom", "whose", "how", "why"
_EMBEDDING_MARKERS = "that", "whether", "because", "since"
_FOCUS_WORDS = "only just partly partially mainly mostly largely primarily simply merely part is was".split()
_EXAMPLE_MARKERS = "i.e.", "i.e", "e.g.", "e.g", "namely", "such", "including", "especially", "for"

_REFERENCE_NUMERAL = regex.compile(r" ?\(\d\w{0,4}\)")
_INDEFINITE_ARTICLE = regex.compile(r"^(?i:an?) ")
_CAPITALIZED_WORD = regex.compile(r"^\p{Lu}\p{Ll}+\b")
_PLAIN_WORD = regex.compile(r"[\p{Ll}\d'’%-]+|\p{Lu}\p{Ll}+")  # a code such as T20Is may be tagged as anything
_STRONG_MARK = regex.compile(r"[;:—–]|--|\s-\s")
_OPENING_QUOTATION = regex.compile(r"""[“‘]|\s["']$""")
_UNCLOSED_SINGLE_QUOTE = regex.compile(r"(?<!\S)['‘](?=[^'’]*$)")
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
        if main.parent is not None or self.is_governed(main) or _STRONG_MARK.search(self.text, 0, main.start):
            return {}
        return {main_index: Opening(connective, main.first)}

    def _trailing(self, unit: Unit, head: int, modifies_assertion: bool) -> Opening | None:
        if unit.role == "relative":
            return self._relative(unit, head)
        if unit.role == "participial" and modifies_assertion and self.trees.forms[unit.first] in _RESULT_VERBS:
            return self._result(unit, head)
        if unit.role in _DESCRIBING_ROLES:
            return self._description(unit)
        if not modifies_assertion:
            return None
        return self._coordinate(unit, head) if unit.role == "coordinate" else self._adverbial(unit, head)

    def _coordinate(self, unit: Unit, head: int) -> Opening | None:
        """A conjunct without a subject gets that of the first, and its auxiliaries if it needs them."""
        conjunction = self.trees.forms[unit.first]
        subjects = self._shared_subjects(head)
        if conjunction in ("or", "nor") or not subjects or self.dependents(unit.top, "mark"):
            return None
        if self._may_be_embedded(head, unit) or self._shares_object(unit) or self._closes_series(head, unit):
            return None
        prefix = f"{conjunction} " if conjunction in _KEPT_CONJUNCTIONS else ""
        has_conjunction = conjunction in ("and", *_KEPT_CONJUNCTIONS)
        first_word = unit.first + 1 if has_conjunction else unit.first
        if self.dependents(unit.top, *_SUBJECTS):
            # With no conjunction and no strong mark, it may be an aside or a relative clause: A, he says, is B.
            is_set_off = has_conjunction or _STRONG_MARK.search(self.cuts.gaps[unit.first])
            return Opening(prefix, first_word) if is_set_off and self._is_whole_clause(unit, first_word) else None

        auxiliaries = self._shared_auxiliaries(head, unit.top)
        if auxiliaries is None or not self._is_verb_phrase(unit, head, has_conjunction):
            return None
        if not self._can_share(subjects[0], head, unit):
            return None
        mention = self._mention(subjects[0], "conj", "nmod", *self._name_relations(subjects[0]))
        if "," in mention and not self.dependents(subjects[0], "conj"):
            return None
        return Opening(prefix + " ".join([mention, *self.trees.forms[auxiliaries], ""]), first_word)

    def _closes_series(self, head: int, conjunct: Unit) -> bool:
        """Tells whether the clause before it hangs on a bare comma, and so needs the conjunction: A, B, and C."""
        earlier = [word for word in self.dependents(head, "conj") if word < conjunct.top]
        if not earlier or not self.dependents(earlier[-1], *_SUBJECTS) or self.dependents(earlier[-1], "cc"):
            return False
        return not _STRONG_MARK.search(self.cuts.gaps[self.subtree_starts[earlier[-1]]])

    def _is_verb_phrase(self, unit: Unit, head: int, has_conjunction: bool) -> bool:
        """Tells whether a conjunct is surely one. `and increases in cost` and `and matched samples` may be nouns."""
        verb = unit.top
        gap = self.cuts.gaps[unit.first]
        tag = self.trees.xpos[verb]
        is_parallel = tag == self.trees.xpos[head]
        is_list_item = "," in gap and is_parallel and verb == unit.first and self.upos(verb - 1) != "VERB"
        if _STRONG_MARK.search(gap) or not (has_conjunction or is_list_item):
            return False
        if self.dependents(verb, *_AUXILIARIES) or self.cuts.pauses[unit.first]:
            return True
        if self.dependents(verb, "obj"):
            return not (tag == "VBN" and self.dependents(head, "aux:pass"))
        return is_parallel or tag not in ("VBZ", "VBP") or self.upos(head) != "VERB"

    def _is_whole_clause(self, unit: Unit, first_word: int) -> bool:
        """Tells whether a conjunct has a subject, and then a finite verb. `and calls on them` may have neither."""
        verb = unit.top
        subject = self.dependents(verb, *_SUBJECTS)[0]
        if not self.trees.finite[verb] or subject > min([verb, *self.dependents(verb, *_AUXILIARIES)]):
            return False
        if not _PLAIN_WORD.fullmatch(self.cuts.words.forms[verb]) or self._may_be_elliptical(unit):
            return False
        may_be_verb = self.trees.xpos[first_word] == "NNS" and self.upos(first_word + 1) == "ADP"
        has_relative = (self.trees.relations[self.units[0].first : first_word] == "acl:relcl").any()
        may_be_relative = self.trees.forms[first_word] == "that" and (
            has_relative or self.trees.forms[unit.first] == "but"
        )
        return not (may_be_verb or may_be_relative or self.trees.forms[first_word] in _QUESTION_WORDS)

    def _may_be_elliptical(self, unit: Unit) -> bool:
        """It may be no clause in `he saw not A but B`, or go on from `her face lined` in `and her hair greyed`."""
        head = int(self.heads[unit.top])
        if self.trees.forms[unit.first] == "but" and not self.cuts.pauses[unit.first]:
            return self.has_form(head, _NEGATIONS)
        verb = unit.top
        is_bare = not self.dependents(verb, "obj", "ccomp", "xcomp", *_AUXILIARIES)
        if is_bare and self.trees.xpos[verb] == "VBD" and self.dependents(head, "aux:pass"):
            return True  # as in `salt was added and water added`
        participles = (word for word in range(head + 1, unit.first) if not self.trees.finite[word])
        has_absolute = any(self.dependents(word, *_SUBJECTS) for word in participles)
        return has_absolute and not self.dependents(unit.top, *_AUXILIARIES)

    def _shared_auxiliaries(self, head: int, verb: int) -> list[int] | None:
        """Returns the auxiliaries of the first conjunct that a later one needs, or None if that is in doubt."""
        if self.dependents(verb, *_AUXILIARIES):
            return [] if self.trees.finite[verb] else None
        tag = self.trees.xpos[verb]
        auxiliaries = self.dependents(head, *_AUXILIARIES)
        if tag == "VB":
            return [word for word in auxiliaries if self.trees.xpos[word] == "MD"] or None
        if tag in ("VBN", "VBG"):
            return auxiliaries if auxiliaries and self.trees.xpos[head] == tag else None
        may_be_passive = tag == "VBD" and self.dependents(head, "aux:pass") and not self.dependents(verb, "obj")
        return [] if self.trees.finite[verb] and not may_be_passive else None

    def _name_relations(self, subject: int) -> list[str]:
        """`Turkish diplomat Volkan Bozkir` is one phrase, though the name is in apposition."""
        starts = self.subtree_starts[self.dependents(subject, "appos")]
        return [] if any(self.cuts.gaps[start].strip() for start in starts) else ["appos"]

    def _may_be_embedded(self, head: int, conjunct: Unit) -> bool:
        """Tells whether the conjunct may go on with a lower clause: with what was said, or with `the truth is that`."""
        gap = self.cuts.gaps[conjunct.first]
        if _OPENING_QUOTATION.search(gap) or self.dependents(head, "nsubj:outer", "csubj:outer"):
            return True
        between = range(head, conjunct.first)
        if any(self.trees.relations[word] == "ccomp" for word in between):
            return True
        if ";" in gap or self.trees.forms[conjunct.first] == "but":
            return False
        markers = (word for word in range(self.subtree_starts[head], conjunct.first) if self.upos(word) == "SCONJ")
        return any(self.heads[word] >= head and self.trees.forms[word] in _EMBEDDING_MARKERS for word in markers)

    def _shares_object(self, conjunct: Unit) -> bool:
        """Tells whether the words before it may need its object, as in `they identify and then modify messages`."""
        last = conjunct.first - 1
        is_active_verb = self.upos(last) == "VERB" and self.trees.xpos[last] != "VBN"
        after_verb = conjunct.top + 1
        if self.upos(last) == "VERB" and after_verb < conjunct.stop and self.cuts.pauses[after_verb]:
            return True  # as in `it can be done, and must be done, by hand`
        return (is_active_verb or self.upos(last) == "ADP") and not self.cuts.pauses[conjunct.first]

    def _shared_subjects(self, verb: int) -> list[int]:
        """Returns the subjects of a verb, or of the nearest conjunct above it that has some."""
        while not (subjects := self.dependents(verb, *_SUBJECTS)) and self.trees.relations[verb] == "conj":
            verb = self.heads[verb]
        return subjects

    def _can_share(self, subject: int, head: int, conjunct: Unit) -> bool:
        """Tells whether the subject is surely the conjunct's too, and means the same when it is said again."""
        if not self._is_repeatable(subject) or self.has_form(head, _NEGATIONS):
            return False
        is_restricted = "only" in self.trees.forms[conjunct.top : conjunct.stop]  # and so may the first be
        may_have_subject = self.upos(conjunct.first + 1) in _NOUN_PHRASE_TAGS and conjunct.top > conjunct.first + 1
        if is_restricted or may_have_subject:
            return False
        has_rival = self.trees.subjects[self.subtree_stops[subject] : conjunct.first].any()
        return not has_rival and not self._has_rival_verb(head, conjunct) and self._agrees(subject, conjunct.top)

    def _is_repeatable(self, subject: int) -> bool:
        """`Three firms` may be others when it is said again, and `cells` more than `cells that were grown so`."""
        if self.trees.relations[subject] not in ("nsubj", "nsubj:pass") or self.has_form(subject, _UNREPEATABLE):
            return False
        clause_starts = self.subtree_starts[self.dependents(subject, "acl", "acl:relcl")]
        if not self.cuts.pauses[clause_starts].all() and not self.has_form(subject, ("a", "an")):
            return False
        is_counted = self.dependents(subject, "nummod") and not self.dependents(subject, "det", "nmod:poss")
        return self.upos(subject) == "PROPN" or (bool(self.trees.nominal[subject]) and not is_counted)

    def _has_rival_verb(self, head: int, conjunct: Unit) -> bool:
        """Tells whether a conjunct with no auxiliary could as well go with a lower verb of the same form."""
        if self.dependents(conjunct.top, *_AUXILIARIES):
            return False
        form = self._verb_form(conjunct.top)
        equals = self.dependents(head, "conj")
        verbs = (word for word in range(head + 1, conjunct.first) if self.trees.predicates[word])
        return any(self._verb_form(verb) == form for verb in verbs if verb not in equals)

    def _verb_form(self, verb: int) -> str:
        tag = self.trees.xpos[verb]
        return _TWIN_TAGS.get(tag, tag)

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
            self.trees.copular[head] and self.has_form(head, ("a", "an")) and not self.has_form(head, _NEGATIONS)
        )
        if not (pauses[unit.first] or is_definition) or pauses[second_word]:
            return None
        if self.trees.copular[head] and not self.cuts.words.constructions.clauses.main[head]:
            return None  # as in `his being a banker, who`
        noun = self._antecedent(unit)
        if noun is not None and self._agrees(noun, unit.top) and (pronoun != "which" or self._is_salient(noun)):
            return Opening(f"{self._mention(noun)} ", second_word)
        if pronoun == "which" and not self.trees.nominal[head]:
            return Opening("this ", second_word)
        return None

    def _is_salient(self, noun: int) -> bool:
        """After `sent to the user, which`, the pronoun may as well stand for the subject or for the whole clause."""
        governor = int(self.heads[noun])
        if governor >= 0 and (self._is_within_noun_phrase(governor) or self.has_form(governor, _NEGATIONS)):
            return False
        return self.trees.relations[noun] != "obl" or self.upos(noun) == "PROPN" or self.has_form(noun, ("a", "an"))

    def _is_within_noun_phrase(self, word: int) -> bool:
        while word >= 0 and self.trees.relations[word] != "acl":
            word = self.heads[word]
        return bool(word >= 0)

    def _description(self, unit: Unit) -> Opening | None:
        """Takes a past participle, or an apposition to a name. The parser often gives others the wrong noun."""
        noun = self._antecedent(unit)
        if noun is None or "," not in self.cuts.gaps[unit.first] or self.trees.forms[noun] == "i":
            return None
        root = self.children[-1][0]
        if not self.trees.finite[root] or self._is_within_noun_phrase(noun):
            return None
        is_participle = self.trees.xpos[unit.top] == "VBN" and not self.dependents(unit.top, *_SUBJECTS, *_AUXILIARIES)
        describes_name = (
            unit.role == "apposition"
            and self.upos(noun) == "PROPN"
            and self.upos(unit.top) == "NOUN"
            and self.trees.forms[unit.first] not in _EXAMPLE_MARKERS
        )
        if not (is_participle or describes_name) or self.trees.forms[unit.top] in _PREPOSITION_LIKE:
            return None
        return Opening(f"{self._mention(noun)} {self._copula(root, plural=self._is_plural(noun))} ", unit.first)

    def _result(self, unit: Unit, head: int) -> Opening | None:
        """`A, causing B` becomes `A. This caused B`, unless A is only possible or holds another clause."""
        verb = unit.first
        has_lower_clause = self.trees.predicates[head + 1 : verb].any()
        if verb != unit.top or "," not in self.cuts.gaps[verb] or has_lower_clause or self.dependents(verb, "conj"):
            return None
        is_action = self.trees.forms[verb] == "making" and not self.dependents(verb, "xcomp")  # `making tea`
        tags = self.trees.xpos[[head, *self.dependents(head, *_AUXILIARIES)]].tolist()
        if is_action or "MD" in tags or self.has_form(head, _NEGATIONS) or not self.trees.finite[head]:
            return None
        present, past = _RESULT_VERBS[self.trees.forms[verb]]
        return Opening(f"this {past if self._is_past(head) else present} ", verb + 1)

    def _adverbial(self, unit: Unit, head: int) -> Opening | None:
        is_full_clause = self.dependents(unit.top, *_SUBJECTS) and self.trees.finite[unit.top]
        if not is_full_clause or self.has_form(head, _NEGATIONS):
            return None
        conjunction = self.trees.forms[unit.first]
        has_rival_clause = self.trees.subjects[head + 1 : unit.first].any()
        if conjunction == "because" and not has_rival_clause and self.trees.forms[unit.first - 1] not in _FOCUS_WORDS:
            return Opening(f"this {self._copula(head, plural=False)} ", unit.first)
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
        first, last = self.noun_phrase(noun)
        if self.upos(first) == "ADP" or self.cuts.pauses[first + 1 : last + 1].any():  # its extent is in doubt
            return None
        if not self.trees.nominal[noun] or last != unit.first - 1 or has_rival or self.has_form(noun, _UNREPEATABLE):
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
        mention = _UNCLOSED_SINGLE_QUOTE.sub("", mention)
        if not is_balanced(mention):
            mention = _QUOTATION_MARK.sub("", mention)
        return mention

    def _is_plural(self, noun: int) -> bool:
        if self.trees.forms[noun] in ("they", "we", "you") or self.trees.xpos[noun] in ("NNS", "NNPS"):
            return True
        return bool(self.dependents(noun, "conj"))

    def _agrees(self, noun: int, verb: int) -> bool:
        wrong_tag = "VBZ" if self._is_plural(noun) or self.trees.forms[noun] == "i" else "VBP"
        return all(self.trees.xpos[word] != wrong_tag for word in (verb, *self.dependents(verb, *_AUXILIARIES)))

    def _is_past(self, verb: int) -> bool:
        return "VBD" in self.trees.xpos[[verb, *self.dependents(verb, *_AUXILIARIES)]]

    def _copula(self, verb: int, plural: bool) -> str:
        """Returns `be` in the tense of a verb."""
        if self._is_past(verb):
            return "were" if plural else "was"
        return "are" if plural else "is"
