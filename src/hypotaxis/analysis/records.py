"""A record for each segment: plain data, as a line of JSON Lines holds it."""

from collections.abc import Mapping, Sequence
from typing import Any

from hypotaxis.alignment.aligner import Aligner
from hypotaxis.measures.change import CHANGE, count_change
from hypotaxis.measures.complexity import COMPLEXITY, count_complexity
from hypotaxis.measures.measure import by_segment, values
from hypotaxis.measures.words import Words
from hypotaxis.recognition.classes import CLASSES
from hypotaxis.recognition.recognizer import Recognizer, recognize
from hypotaxis.text.language import HAN
from hypotaxis.text.segment import Side
from hypotaxis.text.sentence import Sentence

Record = dict[str, Any]
FORMAT = 1
FLAGS = {
    "empty": "the source has words and the translation has none",
    "no_source": "the translation has words and the source has none",
    "untranslated": "the translation is in its source's language",
    "no_edit_distance": "too large for the tree edit distance, so it has no reconstruction cost",
}


def _sentence(sentence: Sentence) -> Record:
    return {
        "start": sentence.offset,
        "end": sentence.offset + len(sentence.text),
        "language": sentence.language,
        "words": sentence.words,
        "lemmas": sentence.lemmas.tolist(),
        "upos": sentence.upos.tolist(),
        "heads": sentence.heads.tolist(),
        "relations": sentence.relations.tolist(),
    }


def _side(side: Side, counts: dict[str, int]) -> Record:
    return {
        "text": side.text,
        "language": side.language,
        "measures": values(COMPLEXITY, counts),
        "counts": counts,
        "sentences": list(map(_sentence, side.sentences)),
    }


def _flags(source: Record, translation: Record) -> list[str]:
    ours, theirs = source["counts"]["words"], translation["counts"]["words"]
    scripts = {(side["language"], bool(HAN.search(side["text"]))) for side in (source, translation)}
    raised = {
        "empty": ours and not theirs,
        "no_source": theirs and not ours,
        "untranslated": ours and theirs and len(scripts) == 1 and any(map(str.isalpha, source["text"])),
        "no_edit_distance": ours + theirs and not translation["counts"]["edit_nodes"],
    }
    return [flag for flag in FLAGS if raised[flag]]


def measure(
    sources: Sequence[Side], words: Words, translations: Mapping[str, Sequence[Side]], aligner: Aligner | None
) -> list[Record]:
    """Each segment's `source` and `translations`. `words` are the sources'. Only translations need the aligner."""
    counts = count_complexity(words)
    records: list[Record] = [{"source": own, "translations": []} for own in map(_side, sources, by_segment(counts))]
    for name, sides in translations.items():
        assert aligner
        theirs, links = Words.of(sides), aligner.links(sources, sides)
        own = count_complexity(theirs) | count_change(words, theirs, links) | {"source_sentences": counts["sentences"]}
        for record, side, row, linked in zip(records, sides, by_segment(own), links, strict=True):
            translation = {"name": name, **_side(side, row), "change": values(CHANGE, row), "links": linked.tolist()}
            translation["flags"] = _flags(record["source"], translation)
            record["translations"].append(translation)
    return records


def add_classes(records: Sequence[Record], words: Words, recognizer: Recognizer | None) -> None:
    """A segment takes the highest class of its sentences, and their risk weighted by length."""
    found = zip(recognize(words, recognizer), words.sizes.tolist(), strict=True)
    for source in (record["source"] for record in records):
        classes, shifted = [], 0.0
        for sentence, (own, size) in zip(source["sentences"], found, strict=False):
            sentence |= own
            classes.append(own["class"])
            shifted += (own["risk"] or 0) * size
        size = source["counts"]["words"] if recognizer else 0
        source["class"] = max(filter(None, classes), key=CLASSES.index) if size else None
        source["risk"] = round(shifted / size, 3) if size else None
