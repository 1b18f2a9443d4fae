"""Counts the constructions in stored trees, in the same way for a source and for a translation."""

from collections.abc import Sequence

import numpy as np

from hypotaxis.core.arrays import lengths, row_offsets
from hypotaxis.core.records import SentenceRecord
from hypotaxis.core.segment import Side
from hypotaxis.core.sentence import Sentence
from hypotaxis.core.words import Words
from hypotaxis.metrics.measure import by_segment

MAIN_CLAUSE = "main_clause"  # counted beside the kinds of construction
_PARTICIPLE_ENDINGS = "d", "t", "n", "e", "k", "ung"
_UNTENSED_AUXILIARIES = {"be", "been", "being", "having"}


def _penn_tags(record: SentenceRecord) -> list[str]:
    """Records hold no Penn tags, so those that decide a construction are told from the tree. VBD is any tensed verb."""
    tags = ["_"] * len(record["words"])
    if record["language"] != "en":
        return tags
    arcs = list(zip(record["heads"], record["relations"], strict=True))
    passives = {head for head, relation in arcs if relation.endswith((":pass", ":agent"))}
    with_subject = {head for head, relation in arcs if relation == "nsubj"}
    for position, (word, lemma, upos) in enumerate(zip(record["words"], record["lemmas"], record["upos"], strict=True)):
        form = word.lower()
        if upos == "PART" and form == "to":
            tags[position] = "TO"
        elif upos == "AUX" and form not in _UNTENSED_AUXILIARIES:
            tags[position] = "VBD"
        elif upos != "VERB" or form.endswith("ing"):
            continue
        elif position in passives:
            tags[position] = "VBN"
        elif position in with_subject:
            tags[position] = "VBD"
        elif form != lemma.lower() and form.endswith(_PARTICIPLE_ENDINGS):
            tags[position] = "VBN"
    return tags


def _sentence(record: SentenceRecord) -> Sentence:
    """Its text is its words end to end, which is all that the inventory needs."""
    offsets = row_offsets(lengths(record["words"]))
    return Sentence(
        text="".join(record["words"]),
        language=record["language"],
        starts=offsets[:-1],
        ends=offsets[1:],
        lemmas=np.array(record["lemmas"], object),
        upos=np.array(record["upos"], object),
        xpos=np.array(_penn_tags(record), object),
        features=np.full(len(record["words"]), "_", object),
        heads=np.array(record["heads"], np.int64),
        relations=np.array(record["relations"], object),
    )


def count_constructions(sides: Sequence[Sequence[SentenceRecord]]) -> list[dict[str, int]]:
    """Returns the number of instances of each kind, for the sentences of each side."""
    words = Words.of([Side("", [_sentence(record) for record in sentences]) for sentences in sides])
    counts = {
        kind: words.total(np.ones(len(heads)), heads) for kind, (heads, _, _) in words.constructions.by_kind.items()
    }
    return by_segment(counts | {MAIN_CLAUSE: words.total(words.constructions.clauses.main)})
