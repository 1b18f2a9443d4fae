"""Counts the constructions in stored trees, in the same way for a source and for a translation."""

from collections.abc import Sequence

import numpy as np

from hypotaxis.core.arrays import lengths, row_offsets
from hypotaxis.core.records import SentenceRecord
from hypotaxis.core.segment import Side
from hypotaxis.core.sentence import Sentence
from hypotaxis.core.words import Words
from hypotaxis.metrics.measure import by_segment

_PENN_TAGS = {
    ("to", "PART"): "TO",
    **{(word, "PRON"): "WP" for word in ("who", "whom", "what", "whoever")},
    **{(word, "ADV"): "WRB" for word in ("when", "where", "why", "how", "whenever", "wherever", "whereby", "wherein")},
}


def _penn_tags(record: SentenceRecord) -> list[str]:
    """Records hold no Penn tags, so the four that the inventory reads are told from the words."""
    tags = ["_"] * len(record["words"])
    if record["language"] != "en":
        return tags
    arcs = list(zip(record["heads"], record["relations"], strict=True))
    passives = {head for head, relation in arcs if relation.endswith((":pass", ":agent"))}
    with_subject = {head for head, relation in arcs if relation == "nsubj"}
    for position, (word, lemma, upos) in enumerate(zip(record["words"], record["lemmas"], record["upos"], strict=True)):
        form = word.lower()
        is_past = upos == "VERB" and form != lemma.lower() and form.endswith(("d", "t", "n", "e", "k", "ung"))
        if position in passives or (is_past and position not in with_subject):
            tags[position] = "VBN"
        else:
            tags[position] = _PENN_TAGS.get((form, upos), "_")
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
    instances = words.constructions.by_kind
    return by_segment({kind: np.bincount(words.side[instances[kind].heads], None, len(sides)) for kind in instances})
