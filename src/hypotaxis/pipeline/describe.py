"""Builds the records of a batch's sources and translations.

Each part (counts, classes, units, outcomes, term checks) is first computed as a value for the whole batch. Then each
side's record is built once, with its keys in the order in which they are stored.
"""

from collections.abc import Sequence
from typing import NamedTuple

from hypotaxis.alignment.aligner import Alignment
from hypotaxis.core.arrays import Array
from hypotaxis.core.records import (
    Recognition,
    SentenceRecord,
    SourceRecord,
    SourceSentence,
    TranslationRecord,
    TranslationSentence,
    UnitRecord,
)
from hypotaxis.core.sentence import Sentence
from hypotaxis.core.words import Words
from hypotaxis.metrics.column import Column
from hypotaxis.metrics.faults.flags import VOIDING_FLAGS, find_faults, flags_of
from hypotaxis.metrics.faults.numerals import numeral_records
from hypotaxis.metrics.faults.pair import CheckedSide, Pair, Surroundings
from hypotaxis.metrics.faults.term_checks import check_terms
from hypotaxis.metrics.indicators.change import CHANGE, count_change
from hypotaxis.metrics.indicators.complexity import COMPLEXITY
from hypotaxis.metrics.indicators.explicitation import EXPLICITATION, find_explicitation
from hypotaxis.metrics.indicators.groups import find_groups
from hypotaxis.metrics.measure import Counts, PooledMeasure, by_segment, measure_values
from hypotaxis.metrics.quality.error_spans import error_spans
from hypotaxis.metrics.quality.estimator import ESTIMATE, Estimator, count_estimate
from hypotaxis.metrics.quality.integrity import INTEGRITY, broken_rules, count_integrity, find_violations
from hypotaxis.metrics.quality.scores import sentence_scores
from hypotaxis.parsing.glossary import Glossary
from hypotaxis.recognition.outcomes import find_outcomes
from hypotaxis.recognition.recognizer import (
    Recognizer,
    recognize,
    segment_class_and_risk,
    segment_difficulty,
    unpredicted,
)
from hypotaxis.recognition.units.split import split_words


class CountedIndices(NamedTuple):
    """Established indices that a user chose, with their counts for each segment."""

    indices: Sequence[PooledMeasure]
    counts: Counts


NO_INDICES = CountedIndices((), {})


def _sentence_record(sentence: Sentence) -> SentenceRecord:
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


def _source_sentences(source: Column, recognizer: Recognizer | None, labels: bool) -> list[SourceSentence]:
    words = source.words
    recognitions: list[Recognition]
    units: list[list[UnitRecord]]
    if labels:
        recognitions = recognize(words, recognizer, source.familiarity(recognizer.ngrams) if recognizer else None)
        units = [split.records(split.sentence.offset) for split in split_words(words)]  # type: ignore[misc,unused-ignore]
    else:
        recognitions = [
            unpredicted({"class": None, "complex": False, "cross_lingual": None, "spans": []}) for _ in words.sentences
        ]
        units = [[] for _ in words.sentences]
    return [
        {**_sentence_record(sentence), **recognition, "units": sentence_units}
        for sentence, recognition, sentence_units in zip(words.sentences, recognitions, units, strict=True)
    ]


def describe_source(
    source: Column, *, labels: bool = False, recognizer: Recognizer | None = None, indices: CountedIndices = NO_INDICES
) -> list[SourceRecord]:
    """Returns the source's record for each segment.

    With `labels`, each sentence gets its spans and units, and from a `recognizer` its class, risk and difficulty.
    Without, these stay empty, which saves their time where only measures or flags are read.
    """
    measures = [*COMPLEXITY, *indices.indices]
    count_rows = by_segment(source.complexity | indices.counts)
    sentences_by_side = source.group_by_side(_source_sentences(source, recognizer, labels))
    sizes_by_side = source.group_by_side(source.words.sizes.tolist())
    records: list[SourceRecord] = []
    for side, counts, sentences, sizes in zip(source.sides, count_rows, sentences_by_side, sizes_by_side, strict=True):
        segment_class, risk = segment_class_and_risk(sentences, sizes)
        records.append(
            {
                "name": source.name,
                "text": side.text,
                "language": side.language,
                "measures": measure_values(measures, counts),
                "counts": counts,
                "sentences": sentences,
                "class": segment_class,
                "risk": risk,
                "difficulty": segment_difficulty(sentences),
            }
        )
    return records


def _translation_sentences(words: Words, violations: Array) -> list[TranslationSentence]:
    return [
        {**_sentence_record(sentence), "breaks": rules}
        for sentence, rules in zip(words.sentences, broken_rules(violations), strict=True)
    ]


def describe_translation(
    source: Column,
    translation: Column,
    alignments: Sequence[Alignment],
    *,
    checked_sources: Sequence[CheckedSide] = (),
    estimator: Estimator | None = None,
    surroundings: Sequence[Surroundings] = (),
    reference: bool = False,
    glossary: Glossary | None = None,
    indices: CountedIndices = NO_INDICES,
    change_indices: CountedIndices = NO_INDICES,
    score_counts: Counts | None = None,
) -> list[TranslationRecord]:
    """Returns the translation's record for each segment.

    `indices` are of the translation alone, and `change_indices` compare it with the source. `score_counts` are those
    of BLEU and chrF, where there are references. Without an `estimator`, nothing is found omitted or added.
    Translations of one source may share its `checked_sources`.
    """
    measures = [*COMPLEXITY, *indices.indices]
    change_measures = [*CHANGE, *EXPLICITATION, *change_indices.indices]
    links = [alignment.links for alignment in alignments]
    groups = find_groups(source.words, translation.words, links)
    explicitation_counts, explicitation = find_explicitation(*groups)
    violations = find_violations(translation.words)
    count_rows = by_segment(
        translation.complexity
        | count_change(*groups)
        | explicitation_counts
        | count_integrity(translation.words, violations)
        | change_indices.counts
        | indices.counts
        | (score_counts or {})
    )
    source_count_rows = by_segment(source.complexity)
    sentences = translation.group_by_side(_translation_sentences(translation.words, violations))
    outcomes = find_outcomes(*groups)
    estimates = estimator(source, translation, alignments, groups) if estimator else [None] * len(alignments)

    checked_sources = checked_sources or list(map(CheckedSide, source.sides))
    pairs = []
    for segment, (source_side, side) in enumerate(zip(source.sides, translation.sides, strict=True)):
        quality = measure_values([INTEGRITY], count_rows[segment])
        if score_counts:
            quality |= sentence_scores(count_rows[segment])
        pairs.append(
            Pair(
                source=checked_sources[segment],
                translation=CheckedSide(side),
                alignment=alignments[segment],
                source_counts=source_count_rows[segment],
                counts=count_rows[segment],
                quality=quality,
                terms=check_terms(glossary, source_side, side, links[segment]) if glossary else [],
                estimate=estimates[segment],
                surroundings=surroundings[segment] if surroundings else Surroundings(),
            )
        )

    records: list[TranslationRecord] = []
    for segment, (pair, faults) in enumerate(zip(pairs, find_faults(pairs), strict=True)):
        flags = flags_of(faults)
        is_void = not VOIDING_FLAGS.isdisjoint(flags)
        counts = count_rows[segment] | count_estimate(pair.estimate, pair.source.side, is_void)
        record: TranslationRecord = {
            "name": translation.name,
            "text": pair.translation.text,
            "language": pair.translation.language,
            "measures": measure_values(measures, counts),
            "counts": counts,
            "sentences": sentences[segment],
            "reference": reference,
            "change": measure_values(change_measures, counts),
            "flags": flags,
            "faults": faults,
            "quality": measure_values([ESTIMATE], counts) | pair.quality,
            "error_spans": error_spans(pair.translation, pair.estimate) if pair.estimate and not is_void else [],
            "numerals": numeral_records(pair),
            "links": links[segment].tolist(),
            "became": outcomes[segment],
            "explicitation": explicitation[segment],
        }
        if glossary:
            record["terms"] = list(pair.terms)
        records.append(record)
    return records
