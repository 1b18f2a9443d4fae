"""A record for each segment: plain data, as a line of JSON Lines holds it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.language import Language
from hypotaxis.core.normalization import fingerprint
from hypotaxis.core.segment import Side
from hypotaxis.core.sentence import Sentence
from hypotaxis.core.words import Words
from hypotaxis.metrics.indicators.change import CHANGE, count_change
from hypotaxis.metrics.indicators.complexity import COMPLEXITY, count_complexity
from hypotaxis.metrics.indicators.groups import find_groups
from hypotaxis.metrics.measure import Counts, PooledMeasure, by_segment, measure_values
from hypotaxis.metrics.quality.content import content_faults
from hypotaxis.metrics.quality.flags import FLAGS, text_flags
from hypotaxis.metrics.quality.integrity import INTEGRITY, RULES, find_violations
from hypotaxis.metrics.quality.scores import SCORES, count_scores
from hypotaxis.recognition.classes import CLASSES
from hypotaxis.recognition.outcomes import find_outcomes
from hypotaxis.recognition.recognizer import Recognizer, recognize
from hypotaxis.recognition.units.split import split_sentences

Record = dict[str, Any]
RESULT_FORMAT = 1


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


def _side(name: str, side: Side, counts: dict[str, int]) -> Record:
    return {
        "name": name,
        "text": side.text,
        "language": side.language,
        "measures": measure_values(COMPLEXITY, counts),
        "counts": counts,
        "sentences": list(map(_sentence, side.sentences)),
    }


def add_flags(translation: Record, *flags: str) -> None:
    translation["flags"] = [flag for flag in FLAGS if flag in flags or flag in translation["flags"]]


def _flags(source: Record, translation: Record, content: str | None) -> Iterator[str]:
    """A fault that explains the others stands alone."""
    ours, theirs = source["counts"]["words"], translation["counts"]["words"]
    if not ours or not theirs:
        yield from ["empty"] if ours else ["no_source"] if theirs else []
    else:
        yield from (found := text_flags(source["text"], translation["text"]))
        if content and found in ([], ["numbers"]) and source["language"] != translation["language"]:
            yield content
    if ours + theirs and not translation["counts"]["edit_nodes"]:
        yield "no_edit_distance"


def describe_sources(name: str, sides: Sequence[Side], words: Words) -> list[Record]:
    counts = by_segment(count_complexity(words))
    return [{"source": _side(name, side, row), "translations": []} for side, row in zip(sides, counts, strict=True)]


def add_translation(
    records: Sequence[Record],
    source: Words,
    name: str,
    sides: Sequence[Side],
    words: Words,
    links: Sequence[Array],
    reference: bool = False,
) -> None:
    groups, broken = find_groups(source, words, links), find_violations(words)
    counts = count_complexity(words) | count_change(*groups)
    counts["source_sentences"] = np.array([record["source"]["counts"]["sentences"] for record in records])
    counts["intact"] = words.sentence_total(broken.sum(0) == 0)
    faults = iter(broken.T.tolist())
    found = zip(records, sides, by_segment(counts), links, find_outcomes(*groups), content_faults(*groups), strict=True)
    for record, side, row, linked, outcomes, content in found:
        own: Record = _side(name, side, row) | {
            "reference": reference,
            "change": measure_values(CHANGE, row),
            "flags": [],
        }
        own |= {"quality": measure_values([INTEGRITY], row), "links": linked.tolist(), "became": outcomes}
        for sentence, rules in zip(own["sentences"], faults, strict=False):
            sentence["breaks"] = [rule for rule, true in zip(RULES, rules, strict=True) if true]
        add_flags(own, *_flags(record["source"], own, content))
        record["translations"].append(own)


def add_indices(sides: Iterable[Record], part: str, indices: Sequence[PooledMeasure], counts: Counts) -> None:
    for side, row in zip(sides, by_segment(counts), strict=True):
        side["counts"] |= row
        side[part] |= measure_values(indices, row)


def add_terms(records: Sequence[Record], checked: Iterable[list[Record]]) -> None:
    """To the translation that was added last."""
    for record, terms in zip(records, checked, strict=True):
        record["translations"][-1]["terms"] = terms
        add_flags(record["translations"][-1], *("glossary" for own in terms if not own["right"]))


def add_inconsistent(records: Sequence[Record], usual: dict[tuple[str, str], tuple[bytes, bool]]) -> None:
    """The records must come in order. `usual` keeps each term's first rendering that the glossary allows."""
    for side in (side for record in records for side in record["translations"]):
        for term in (term for term in side["terms"] if term["found"]):
            key, own = (side["name"], term["term"]), fingerprint(term["found"].removesuffix("s"))
            known, allowed = usual.setdefault(key, (own, term["right"]))
            add_flags(side, *["inconsistent"] * (own != known))
            if term["right"] and not allowed:
                usual[key] = own, True


def add_scores(records: Sequence[Record], language: Language) -> None:
    """BLEU and chrF of each translation that is no reference, if there is one that is."""
    columns = list(zip(*(record["translations"] for record in records), strict=True))
    outputs, references = ([own for own in columns if own[0]["reference"] == wanted] for wanted in (False, True))
    if not outputs or not references:
        return
    texts = [[[side["text"] for side in own] for own in kind] for kind in (outputs, references)]
    for sides, counts in zip(outputs, count_scores(texts[0], texts[1], language), strict=True):
        for side, row in zip(sides, by_segment(counts), strict=True):
            side["counts"] |= row
            side["quality"] |= {score.key: score.value(row, sentence=True) for score in SCORES}
            if side["counts"]["words"] and side["quality"]["chrf"] is None:
                add_flags(side, "no_reference")


def add_units(records: Sequence[Record], words: Words) -> None:
    splits = split_sentences(words.sentences)
    for sentence, own in zip((own for record in records for own in record["source"]["sentences"]), splits, strict=True):
        sentence["units"] = own.records(own.sentence.offset)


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
