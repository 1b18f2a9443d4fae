"""The study's sentences, parsed once in each process."""

import pickle
from functools import cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from corpora import NEWS, TEST_THINNING, TESTS, news, sides
from rated import read_campaign

from hypotaxis.core.arrays import Array
from hypotaxis.core.atomic import atomic_file
from hypotaxis.core.words import Words
from hypotaxis.evaluation.ratings import LinkedCampaign, by_source
from hypotaxis.evaluation.recognition import ParsedCorpus
from hypotaxis.parsing.sentence_boundaries import sentence_spans
from hypotaxis.pipeline.loading import load_model
from hypotaxis.recognition.classes import CLASSES
from hypotaxis.recognition.corpus import Labelled, read_corpus, train_dev_split
from hypotaxis.tasks.labelling import label_sides
from hypotaxis.tasks.translation.chunking import units_of
from hypotaxis.training.recognizer.examples import Examples
from hypotaxis.training.recognizer.pooling import PooledSentence, pool_campaign
from hypotaxis.training.recognizer.word_labels import pooled_labels, span_labels
from study.head import Trees
from study.settings import Study

TRAINING_RATINGS = "errors/mqm-2020-zhen.jsonl"
SCORED_RATINGS = {"dev": "errors/mqm-2021-zhen.jsonl", "test": "errors/mqm-2022-zhen-scores.jsonl"}


def labelled_corpus(study: Study, name: str) -> Path:
    step = study.preset.test_step if name in TESTS else study.preset.step
    return news(study.data, study.subfolder("corpora"), name, step)


@cache
def splits(study: Study) -> dict[str, list[Labelled]]:
    train, dev = train_dev_split(read_corpus([labelled_corpus(study, name) for name in (*NEWS, *TESTS)]))
    test = read_corpus([labelled_corpus(study, name) for name in TESTS])
    return {"train": train, "dev": dev, "test": test}


def pooled_ratings(study: Study) -> list[PooledSentence]:
    """Returns WMT20's rated sentences. The first to ask pools them for all processes."""
    path = study.subfolder("corpora") / "ratings.pickle"
    if not path.exists():
        groups = by_source(read_campaign(study.data, TRAINING_RATINGS))[:: study.preset.test_step]
        pooled = pool_campaign(LinkedCampaign.of(load_model(), list(chain.from_iterable(groups))))
        with atomic_file(path) as draft:
            draft.write_bytes(pickle.dumps(pooled))
    return pickle.loads(path.read_bytes())


@cache
def examples(study: Study, split: str) -> Examples:
    corpus = parsed(study, split)
    rows = splits(study)[split]
    parts = [(corpus.words, span_labels(corpus))]
    if split == "train":
        pooled = pooled_ratings(study)
        rated_rows = [sentence.row for sentence in pooled]
        rated = ParsedCorpus.of(load_model(), rated_rows)
        rows = rows + rated_rows
        parts.append((rated.words, pooled_labels(rated, pooled)))
    return Examples.from_words(load_model(), rows, parts)


@cache
def rated_sources(study: Study, split: str) -> tuple[Words, Array]:
    """Returns the sources of WMT21 for development or of WMT22 for the test, and their machines' mean penalties."""
    pairs = read_campaign(study.data, SCORED_RATINGS[split])
    groups = by_source(pair for pair in pairs if not pair.is_human)[:: study.preset.test_step]
    words = Words.of(load_model().parser.sides([group[0].source for group in groups], vectors=True))
    return words, np.array([np.mean([pair.penalty for pair in group]) for group in groups])


@cache
def parsed(study: Study, split: str) -> ParsedCorpus:
    return ParsedCorpus.of(load_model(), splits(study)[split])


class TranslationSet(NamedTuple):
    positions: list[int]  # among the test sentences
    sources: list[str]
    references: list[str]


@cache
def translation_set(study: Study) -> TranslationSet:
    """Returns the Chinese test sentences that are a whole segment, and that reach a translator whole."""
    references = {}
    for name in TESTS:
        columns = sides(study.data, f"test/{name}", TEST_THINNING * study.preset.test_step)
        references.update(zip(*columns, strict=True))
    sources = {
        position: row["text"]
        for position, row in enumerate(splits(study)["test"])
        if row["language"] == "zh" and row["text"] in references and _is_one_unit(row["text"])
    }
    return TranslationSet(list(sources), list(sources.values()), [references[text] for text in sources.values()])


def _is_one_unit(text: str) -> bool:
    return len(sentence_spans(text)) == len(units_of(text)) == 1


@cache
def training_trees(study: Study) -> Trees:
    size = study.preset.trees
    sentences = []
    for name in "zh_gsdsimp-train", "en_gum-train":
        treebank = study.data.trees(name)
        sentences += treebank[:: len(treebank) // size][:size]
    return Trees.of(sentences)


@cache
def pud_trees(study: Study) -> tuple[Trees, list[int]]:
    """Returns PUD in both languages, and each sentence's class, by the gold trees and the model's links."""
    model = load_model()
    chinese = study.data.trees("zh_pud_simp-test")[: study.preset.tested_trees]
    english = study.data.trees("en_pud-test")[: study.preset.tested_trees]
    chinese_sides = model.parser.sides([[sentence] for sentence in chinese], vectors=True)
    english_sides = model.parser.sides([[sentence] for sentence in english], vectors=True)
    chinese_words = Words.of(chinese_sides)
    english_words = Words.of(english_sides)
    links = model.aligner.links(chinese_sides, english_sides)
    reversed_links = [pairs[:, ::-1] for pairs in links]
    labelled = [
        *label_sides(chinese_sides, english_sides, chinese_words, english_words, links),
        *label_sides(english_sides, chinese_sides, english_words, chinese_words, reversed_links),
    ]
    return Trees.of([*chinese, *english]), [CLASSES.index(row["class"]) for (row,) in labelled]
