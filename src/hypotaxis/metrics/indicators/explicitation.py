"""Explicitation: the connectives, pronouns and subjects that a translation added to its source, or dropped."""

from collections.abc import Iterator
from itertools import product, repeat

import numpy as np

from hypotaxis.core.arrays import Array, is_in
from hypotaxis.core.records import ExplicitationRecord
from hypotaxis.core.words import Words
from hypotaxis.metrics.indicators.groups import Grouped
from hypotaxis.metrics.measure import Counts, Measure

KINDS = "connective", "pronoun", "subject"
CHANGES = "added", "dropped"

_CONNECTIVES = (  # by what they say
    "因为 因 由于 所以 因此 因而 于是 从而 故 既然 以致 使得 "
    "because since therefore thus hence so consequently thereby",
    "但 但是 可是 不过 然而 却 虽然 虽 尽管 即使 即便 而 反而 "
    "but however although though yet whereas nevertheless while",
    "如果 若 如 假如 要是 只要 除非 一旦 否则 的话 if unless provided otherwise once",
    "并 并且 而且 且 此外 另外 同时 以及 还 也 and moreover furthermore besides also meanwhile additionally",
    "当 时 后 之后 以后 之前 以前 然后 随后 接着 直到 when after before until then afterwards subsequently",
)
_PRONOUNS = (  # by person
    "我 我们 咱们 咱 本人 i me my mine we us our ours myself ourselves",
    "你 你们 您 you your yours yourself yourselves",
    "他 她 它 他们 她们 它们 其 自己 he him his she her hers it its they them their theirs himself herself themselves",
)
_CLASSES = {word: number for number, words in enumerate((*_CONNECTIVES, *_PRONOUNS)) for word in words.split()}
_CLASS_COUNT = len(_CONNECTIVES) + len(_PRONOUNS)
_NEGATORS = frozenset("不 不是 没 没有 未 非 无".split())
_RELATIVE_PRONOUNS = "that", "which", "who"

EXPLICITATION = tuple(
    Measure(
        f"{change}_{kind}s",
        f"{change.capitalize()} {kind}s",
        f"{kind}s that only the {'translation' if change == 'added' else 'source'} has ÷ source sentences",
        numerator=f"{change}_{kind}_count",
        denominator="source_sentences",
    )
    for kind, change in product(KINDS, CHANGES)
)


def _lower_forms(words: Words) -> list[str]:
    return list(map(str.lower, words.forms))


def _classes(words: Words) -> Array:
    """Returns each connective's or pronoun's class, and -1 for other words. *And* counts only between predicates."""
    classes = np.fromiter(map(_CLASSES.get, _lower_forms(words), repeat(-1)), np.int64, len(words))
    joins_predicates = words.related("cc") & np.append(words.tagged("VERB", "AUX"), False)[words.heads]
    is_connective = joins_predicates | words.related("mark", "advmod")
    forms = words.forms
    is_connective &= (forms != "而") | words.follows_punctuation  # and not as in 为…而
    is_connective &= (forms != "并") | ~is_in(np.roll(forms, -1), _NEGATORS)  # 并不 only stresses
    is_pronoun = words.tagged("PRON") & ~words.related("expl")
    return np.where(np.where(classes < len(_CONNECTIVES), is_connective, is_pronoun), classes, -1)


def _lone_words(side: Grouped, classes: Array, other: Grouped, other_classes: Array) -> Iterator[Array]:
    """Yields, for each of KINDS, the mask of the side's words that the other side has nothing for.

    Links between such words are often missed, and Chinese says 虽然…但是 for one *although*. So a connective counts
    only if the other side has none of its class, and a pronoun only if that has no unlinked one of its person.
    """
    words = side.words
    is_unlinked = side.group < 0
    answers = (other_classes >= 0) & ((other_classes < len(_CONNECTIVES)) | (other.group < 0))
    answered_keys = (other.words.side * _CLASS_COUNT + other_classes)[answers]
    is_lone = is_unlinked & (classes >= 0) & ~np.isin(words.side * _CLASS_COUNT + classes, answered_keys)
    yield is_lone & (classes < len(_CONNECTIVES))
    yield is_lone & (classes >= len(_CONNECTIVES))

    lacks_subject = other.words.tagged("VERB", "ADJ") & (
        other.words.dependents(other.words.related("nsubj", "csubj")) == 0
    )
    partner_lacks_subject = np.append(lacks_subject[other.tops], False)[side.group]
    subjects = np.flatnonzero(words.related("nsubj") & is_unlinked & (is_lone | (classes < 0)))
    is_subject = np.zeros(len(words), bool)
    is_subject[subjects] = np.append(partner_lacks_subject, False)[words.heads[subjects]]
    is_subject[subjects] &= ~np.isin(words.forms[subjects], _RELATIVE_PRONOUNS)
    yield is_subject


def find_explicitation(source: Grouped, target: Grouped) -> tuple[Counts, list[list[ExplicitationRecord]]]:
    """Returns the counts behind EXPLICITATION, and each segment's words. A pronoun may be a subject too."""
    sides = (target, _classes(target.words)), (source, _classes(source.words))
    both_have_words = (source.words.counts > 0) & (target.words.counts > 0)
    counts = {}
    records: list[list[ExplicitationRecord]] = [[] for _ in both_have_words]
    for change, (own, other) in zip(CHANGES, (sides, sides[::-1]), strict=True):
        words = own[0].words
        for kind, mask in zip(KINDS, _lone_words(*own, *other), strict=True):
            mask = mask & both_have_words[words.side]
            counts[f"{change}_{kind}_count"] = words.total(mask)
            rows = zip(words.side[mask].tolist(), words.starts[mask].tolist(), words.ends[mask].tolist(), strict=True)
            for segment, start, end in rows:
                records[segment].append({"kind": kind, "change": change, "start": start, "end": end})
    return counts, records
