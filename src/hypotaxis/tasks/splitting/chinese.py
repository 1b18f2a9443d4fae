"""Which units of a Chinese sentence can open a sentence, and with what words.

A Chinese clause may drop any subject, also one that the sentence never names. So a clause without one opens a
sentence only where its wording shows whose it is.
"""

from functools import cached_property

import regex

from hypotaxis.recognition.units.split import Unit
from hypotaxis.tasks.splitting.openings import Opening, Openings, SplitTree, is_balanced

MIN_SENTENCE_WORDS = 6  # before a cut
MAX_SUBJECT_WORDS = 6  # a longer subject is not said again

_SUBJECTS = "nsubj", "nsubj:pass"
_SHARING_CONJUNCTIONS = "并", "并且"  # they join verbs of one subject, and give way to it
_SEQUENCING_ADVERBS = "同时", "此外", "随后", "然后", "还", "又"  # they show less, so the verbs must be alike too
_NEGATIONS = "非", "不", "未", "没", "无"
_DEFINING_VERBS = "是", "为", "位于", "属于"
_PERSONAL_PRONOUNS = "我 我们 他 她 他们 她们".split()
# A clause with one of these may follow from an unmarked condition.
_CONSEQUENCE_WORDS = "就 才 便 则 会 将 即 即可 方可 可 才能 就是 就要 否则 不然 于是乎".split()
_OBLIGATION_WORDS = "要 应 应当 应该 该 须 必须 得 别 不要 不得 请 需 需要".split()
_QUANTIFIER = regex.compile(r"[\d一二两三四五六七八九十百千万几多各每某有另余半谁]|部分|其[他它中]|任何|什么")
_AWAITS_MAIN_CLAUSE = regex.compile(
    r"""由于 | (?<![原基]) 因 (?![此而素]) | 既 | 鉴于 | 之所以 | 为了 | 随着 | 针对 | 除了
      | 虽 | 尽管 | 即[使便] | 就算 | 哪怕 | 固然 | 无论 | 倘 | 假[使若] | 每[当逢] | 纵[然使] | (?<!\w) 就是
      | 不[论管仅但光只单是] | 与其 | 宁[可愿] | 一方面 | 一边 | 与.{1,20}相比 | 要么 | 或者
      | 不如 | 什么 | 谁 | 哪""",
    regex.VERBOSE,
)
_NEW_STATEMENT = regex.compile(
    r"\s*(?:但|可是|不过|然而|而|所以|因此|于是|此外|另外|同时|最后|随后|然后|目前|我|他|她|它|这|其|该|此)"
)
_ANSWER = regex.compile(r"[，,]\s*(?:所以|因此|因而|而是|但|可是|然而|而且)")
_ADVERBIAL_END = regex.compile(r"(?r)(?:[时天后前先间下起]|时候|以来|影响|一[看听想]|的话|来[说看讲]|而言)[，,]\s*$")
_NEEDS_CLAUSE_BEFORE = regex.compile(
    r"""\s* (?: 也就是 | 即 | 除了 | 以[便免及致] | 而是 | 而不 | 更?何况 | 或 | 还是 | 从而 | 因为 | 只是?
              | 免得 | 对于 | 包括 | 例如 | 比如 | 如同? | 像 | 好[像象] | 仿佛 | 似乎 | 特别是 | 尤其 )""",
    regex.VERBOSE,
)
_REPORTING = regex.compile(  # what follows the comma is the content of these
    r"""(?: 显示 | 表明 | 证[明实] | 发现 | 得[知出] | 获悉 | 了解到? | 报道 | 消息 | 通[知报告] | 在于
          | 强调 | 要求 | 规定 | 建议 | 提[出醒到] | 宣布 | 透露 | 介绍 | 承[认诺] | 警告 | 讲述 | 决定
          | 看[到见来] | 听[到见] | 知道 | 晓得 | 明白 | 相信 | 感[觉到] | 记得 | [想是道问曰讲]
        ) 了? [，,]""",
    regex.VERBOSE,
)


class ChineseSplit(SplitTree):
    def openings(self) -> Openings:
        """Returns the units that open a sentence. Where the writer has set semicolons, only those end one."""
        openings: Openings = {}
        has_semicolons = "；" in self.text
        opener = self.units[0]
        for index, unit in enumerate(self.units[1:], 1):
            follows_end = "；" in self.cuts.gaps[unit.first] if has_semicolons else unit.opens_sentence
            if follows_end and self._can_part(opener, unit) and (opening := self._opening(unit)):
                openings[index] = opening
                opener = unit
        return openings

    @cached_property
    def _chain(self) -> list[int]:
        """The predicates of the sentence's chain of clauses, in order."""
        clauses = self.cuts.words.constructions.clauses
        words = range(self.units[0].first, self.units[-1].stop)
        return [word for word in words if clauses.main[word] and clauses.predicates[word]]

    def _can_part(self, opener: Unit, following: Unit) -> bool:
        """Tells whether the units from `opener` on end in a whole clause, and `following` is outside its scope."""
        cut = following.first
        if cut - opener.first < MIN_SENTENCE_WORDS or self.is_governed(following):
            return False
        links = [link for link in self._chain if opener.first <= link < cut]
        last_pause = max((word for word in range(opener.first, cut) if self.cuts.pauses[word]), default=opener.first)
        if not links or links[-1] < last_pause or not any(self.dependents(link, *_SUBJECTS) for link in links):
            return False
        if not self._ends_clause(links[-1], following):
            return False
        if any(self.dependents(link, "ccomp") or self.has_form(link, _OBLIGATION_WORDS) for link in links):
            return False
        conjunctions = list(_AWAITS_MAIN_CLAUSE.finditer(self.text, opener.start, following.start))
        if conjunctions and not _ANSWER.search(self.text, conjunctions[-1].end(), following.start):
            return False
        is_reported = _REPORTING.search(self.text, 0, following.start)
        return not is_reported and not _NEEDS_CLAUSE_BEFORE.match(self.text, following.start)

    def _ends_clause(self, link: int, following: Unit) -> bool:
        """The parser may take the time or the ground of the next clause for a link, as 演出当天 or 受降雨影响."""
        is_verbal = self.upos(link) in ("VERB", "ADJ") or self.trees.copular[link]
        return bool(is_verbal) and not _ADVERBIAL_END.search(self.text, 0, following.start)

    def _opening(self, unit: Unit) -> Opening | None:
        """A unit opens a sentence if it opens a link of the chain, whose subject is its own or certain."""
        link = int(self.cuts.opened_phrases[unit.first])
        if link not in self._chain or self.has_form(link, _CONSEQUENCE_WORDS):
            return None
        if subjects := self.dependents(link, *_SUBJECTS):
            is_clear = self.trees.nominal[subjects[0]] and self.trees.forms[unit.first] not in _SHARING_CONJUNCTIONS
            return Opening("", unit.first) if is_clear and self._shows_end(unit) else None
        subject = self._shared_subject(link, unit)
        mention = None if subject is None else self._mention(subject)
        if mention is None:
            return None
        connective = self.trees.forms[unit.first]
        if connective in _SHARING_CONJUNCTIONS:
            return Opening(mention, unit.first + 1)
        if connective in _SEQUENCING_ADVERBS and len(connective) > 1:  # 还 and 又 stand after the subject
            comma = "，" if self.cuts.pauses[unit.first + 1] else ""
            return Opening(self.text_between(unit.first, unit.first) + comma + mention, unit.first + 1)
        return Opening(mention, unit.first)

    def _shows_end(self, unit: Unit) -> bool:
        """The tree alone errs too often, so the wording must show too that one statement ends and another begins."""
        if "；" in self.cuts.gaps[unit.first] or _NEW_STATEMENT.match(self.text, unit.start):
            return True
        previous = max(link for link in self._chain if link < unit.first)
        is_event = self.dependents(previous, "obj") and self.has_form(previous, ("了", "过"))
        is_definition = self.trees.copular[previous] and self.trees.nominal[previous]
        return bool(is_event or is_definition)

    def _shared_subject(self, link: int, unit: Unit) -> int | None:
        """Returns the subject of the chain's first link, if this link is the second and surely shares it."""
        head = self._chain[0]
        subjects = self.dependents(head, *_SUBJECTS)
        if not subjects or self.heads[link] != head or self.trees.relations[link] != "conj":
            return None
        if self.trees.subjects[self.units[0].first : link].sum() > 1:
            return None
        has_link_between = any(head < other < unit.first for other in self._chain)  # it may have changed the subject
        if has_link_between or self.dependents(head, "xcomp"):  # as may an object that is a lower verb's subject
            return None
        return subjects[0] if self._shows_sharing(subjects[0], head, link, unit) else None

    def _shows_sharing(self, subject: int, head: int, link: int, unit: Unit) -> bool:
        first_word = self.trees.forms[unit.first]
        if first_word in _SHARING_CONJUNCTIONS:
            return not self.trees.forms[unit.first + 1].startswith(_NEGATIONS)  # 并非 and 并不 hold no conjunction
        if first_word in _SEQUENCING_ADVERBS:
            both_done = all(self.has_form(verb, ["了"]) for verb in (head, link))
            return (both_done and not self.dependents(subject, "nmod")) or self.trees.forms[
                subject
            ] in _PERSONAL_PRONOUNS
        is_its_verb = unit.first in (link, *self.dependents(link, "cop"))
        return first_word in _DEFINING_VERBS and is_its_verb and self.has_form(head, _DEFINING_VERBS)

    def _mention(self, subject: int) -> str | None:
        """Returns the subject's words, if they fill the place before the verb and name the same thing again."""
        first = self.subtree_starts[subject]
        stop = self.subtree_stops[subject]
        opens_clause = first == self.units[0].first or self.cuts.pauses[first]
        if not opens_clause or stop - first > MAX_SUBJECT_WORDS or not self.trees.nominal[subject]:
            return None
        may_go_on = self.upos(stop) in ("NOUN", "PROPN", "CCONJ", "PART") and self.trees.relations[stop] != "obl:tmod"
        if may_go_on or self.cuts.pauses[first + 1 : stop].any():
            return None
        mention = self.text_between(first, stop - 1)
        is_whole = is_balanced(mention) and is_balanced(self.text[: self.cuts.starts[first]])
        return mention if is_whole and not _QUANTIFIER.search(mention) else None
