"""Makes the reference tables of the indices from word lists, WordNet and counts in open text."""

import csv
import logging
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from statistics import mean

import numpy as np

from hypotaxis.core.arrays import chunks
from hypotaxis.core.language import LANGUAGE_NAMES, Language
from hypotaxis.core.tree_queries import folded
from hypotaxis.core.words import Words
from hypotaxis.metrics.indices.lexical import CEFR, HSK, bigrams, lexical_words
from hypotaxis.metrics.indices.taassc import constructions
from hypotaxis.metrics.indices.tables import save_tables
from hypotaxis.pipeline.loading import Model
from scripts.models import sources
from scripts.models.job import Job
from scripts.models.wordnet import wordnet_rows

log = logging.getLogger(__name__)

Table = dict[str, float]

MIN_BIGRAM_COUNT = 3
MIN_CONSTRUCTION_COUNT = 2
ACADEMIC_RATIO = 1.5  # over a word's share of general text, as in Gardner and Davies's (2014) academic vocabulary
MIN_ACADEMIC_SHARE = 1e-5  # of the words of each academic text
_HYPERNYM_POINTERS = "@", "@i"


def _levels(job: Job, names: Iterable[str], level_names: Sequence[str], column: str = "word") -> Table:
    """Returns the lowest level of each word in the lists, counted from 1."""
    levels: Table = {}
    for name in names:
        for row in csv.DictReader(job.data.lines(name), delimiter="\t", quoting=csv.QUOTE_NONE):
            level = level_names.index(row["level"].strip()) + 1
            for variant in row[column].split("/"):
                word = folded(variant.strip())
                levels[word] = min(level, levels.get(word, level))
    return levels


def _hypernym_depths(part_of_speech: str) -> Table:
    """Returns the depth of each word's commonest sense, along its first hypernyms."""
    first_hypernyms = {}
    for row in wordnet_rows(f"data.{part_of_speech}"):
        hypernyms = (synset for pointer, synset in pairwise(row) if pointer in _HYPERNYM_POINTERS)
        first_hypernyms[row[0]] = next(hypernyms, None)

    def depth(synset: str | None) -> int:
        path = set()
        while synset and synset not in path:  # WordNet 3.0 has a cycle
            path.add(synset)
            synset = first_hypernyms[synset]
        return len(path) - 1

    depths: Table = {}
    for lemma, _, synset_count, *rest in wordnet_rows(f"index.{part_of_speech}"):
        if "_" not in lemma:
            depths[lemma] = depth(rest[-int(synset_count)])  # a row ends with its synsets, the commonest first
    return depths


@dataclass
class _Counts:
    forms: Counter[str] = field(default_factory=Counter)
    bigrams: Counter[str] = field(default_factory=Counter)
    lexical_lemmas: Counter[str] = field(default_factory=Counter)
    constructions: Counter[tuple[str, str]] = field(default_factory=Counter)  # of English verbs with their frames

    @classmethod
    def sum(cls, parts: Iterable["_Counts"]) -> "_Counts":
        total = cls()
        for part in parts:
            total.forms.update(part.forms)
            total.bigrams.update(part.bigrams)
            total.lexical_lemmas.update(part.lexical_lemmas)
            total.constructions.update(part.constructions)
        return total


def _count_chunk(model: Model, language: Language, texts: Sequence[str]) -> _Counts:
    trees = Words.of(model.parser.sides(texts)).trees
    adjacent, word_pairs = bigrams(trees)
    counts = _Counts(
        forms=Counter(trees.forms),
        bigrams=Counter(np.array(word_pairs, object)[adjacent]),
        lexical_lemmas=Counter(trees.lemmas[lexical_words(trees)]),
    )
    if language == "en":
        _, verbs, frames = constructions(trees)
        counts.constructions.update(zip(verbs, frames, strict=True))
    return counts


def _count_samples(job: Job, language: Language, sizes: dict[str, int]) -> list[_Counts]:
    """Returns the counts in a sample of each text."""
    model = job.model("fast")
    counts = []
    for name, size in sizes.items():
        texts = job.data.sample_texts(name, language, job.sample_size(size), job.seed)
        chunk_counts = job.workers.map(partial(_count_chunk, model, language), chunks(texts, len, model.chunk))
        counts.append(_Counts.sum(chunk_counts))
    return counts


def _mutual_information(counts: _Counts) -> Table:
    """Returns the pointwise mutual information of each frequent bigram, in bits."""
    scale = counts.forms.total() ** 2 / counts.bigrams.total()
    table = {}
    for bigram, count in counts.bigrams.items():
        words = bigram.split(" ")
        if count >= MIN_BIGRAM_COUNT and len(words) == 2:
            table[bigram] = math.log2(count * scale / math.prod(counts.forms[word] for word in words))
    return table


def _academic_words(academic_texts: Sequence[_Counts], general: _Counts) -> Table:
    """Returns the lemmas that every academic text uses more than general text does."""
    academic_sizes = [text.forms.total() for text in academic_texts]
    general_size = general.forms.total()
    table: Table = {}
    for lemma in academic_texts[0].lexical_lemmas:
        shares = [text.lexical_lemmas[lemma] / size for text, size in zip(academic_texts, academic_sizes, strict=True)]
        general_share = (general.lexical_lemmas[lemma] + 1) / general_size
        if min(shares) > max(general_share, MIN_ACADEMIC_SHARE) and mean(shares) > ACADEMIC_RATIO * general_share:
            table[lemma] = 1
    return table


def _log_frequencies(counts: Counter[str]) -> Table:
    """Returns the decimal logarithm of each key's count in a million clauses."""
    total = counts.total()
    return {key: math.log10(count / total * 1e6) for key, count in counts.items() if count >= MIN_CONSTRUCTION_COUNT}


def _construction_tables(counts: Counter[tuple[str, str]]) -> dict[str, Table]:
    verbs: Counter[str] = Counter()
    frames: Counter[str] = Counter()
    verb_frames: Counter[str] = Counter()
    for (verb, frame), count in counts.items():
        verbs[verb] += count
        frames[frame] += count
        verb_frames[f"{verb} {frame}"] += count
    return {
        "verbs": _log_frequencies(verbs),
        "frames": _log_frequencies(frames),
        "verb frames": _log_frequencies(verb_frames),
    }


def _counted_tables(job: Job) -> dict[str, Table]:
    tables: dict[str, Table] = {"bigrams": {}, "academic": {}}
    for language, language_name in LANGUAGE_NAMES.items():
        academic_texts = _count_samples(job, language, sources.ACADEMIC_TEXT[language])
        general = _Counts.sum(_count_samples(job, language, sources.GENERAL_TEXT[language]))
        total = _Counts.sum([*academic_texts, general])
        log.info("Counted %s %s words", f"{total.forms.total():,}", language_name)
        tables["bigrams"] |= _mutual_information(total)
        tables["academic"] |= _academic_words(academic_texts, general)
        if language == "en":
            tables |= _construction_tables(total.constructions)
    return tables


def build(job: Job) -> None:
    tables = {
        "cefr": _levels(job, sources.CEFR_WORDS, CEFR),
        "hsk": _levels(job, [sources.HSK_WORDS], HSK),
        "hsk2": _levels(job, [sources.HSK2_WORDS], HSK),
        "hsk characters": _levels(job, [sources.HSK_CHARACTERS], HSK, "char"),
        "noun depths": _hypernym_depths("noun"),
        "verb depths": _hypernym_depths("verb"),
        **_counted_tables(job),
    }
    log.info("Entries: %s", ", ".join(f"{name} {len(table):,}" for name, table in tables.items()))
    save_tables(tables, job.target)
