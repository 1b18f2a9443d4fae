"""The study's sentences, parsed once in each process."""

from functools import cache

from corpora import NEWS, TESTS, news, sides

from hypotaxis.core.words import Words
from hypotaxis.evaluation.recognition import ParsedCorpus
from hypotaxis.parsing.sentence_boundaries import sentence_spans
from hypotaxis.pipeline.loading import load_model
from hypotaxis.recognition.classes import CLASSES
from hypotaxis.recognition.corpus import Labelled, read_corpus, train_dev_split
from hypotaxis.tasks.labelling import label_sides
from hypotaxis.tasks.translation.chunking import units_of
from hypotaxis.training.recognizer.examples import Examples
from study.head import Trees
from study.settings import Study


def corpus(study: Study, name: str):
    return news(
        study.data, study.place("corpora"), name, study.preset.test_step if name in TESTS else study.preset.step
    )


@cache
def rows(study: Study) -> dict[str, list[Labelled]]:
    learnt, dev = train_dev_split(read_corpus([corpus(study, name) for name in (*NEWS, *TESTS)]))
    return {"train": learnt, "dev": dev, "test": read_corpus([corpus(study, name) for name in TESTS])}


@cache
def examples(study: Study, split: str) -> Examples:
    return Examples.of(load_model(), rows(study)[split])


@cache
def prepared(study: Study, split: str) -> ParsedCorpus:
    return ParsedCorpus.of(load_model(), rows(study)[split])


@cache
def translated(study: Study) -> tuple[list[int], list[str], list[str]]:
    """The Chinese test sentences that are a whole segment, and reach a translator whole: places, texts, references."""
    pairs = (zip(*sides(study.data, f"test/{name}", 4 * study.preset.test_step), strict=True) for name in TESTS)
    references = {source: reference for own in pairs for source, reference in own}
    chosen = [
        (at, text, references[text])
        for at, row in enumerate(rows(study)["test"])
        if row["language"] == "zh" and (text := row["text"]) in references
        if len(sentence_spans(text)) == len(list(units_of(text))) == 1
    ]
    return tuple(map(list, zip(*chosen, strict=True)))


@cache
def taught_trees(study: Study) -> Trees:
    banks = (study.data.trees(name) for name in ("zh_gsdsimp-train", "en_gum-train"))
    return Trees.of([tree for own in banks for tree in own[:: len(own) // study.preset.trees][: study.preset.trees]])


@cache
def tested_trees(study: Study) -> tuple[Trees, list[int]]:
    """PUD in both languages, and each sentence's class, by the gold trees and the model's links."""
    banks = [study.data.trees(f"{name}-test")[: study.preset.tested_trees] for name in ("zh_pud_simp", "en_pud")]
    ours, theirs = (load_model().parser.sides([[tree] for tree in own], vectors=True) for own in banks)
    chinese, english, links = Words.of(ours), Words.of(theirs), load_model().aligner.links(ours, theirs)
    labelled = label_sides(ours, theirs, chinese, english, links)
    labelled += label_sides(theirs, ours, english, chinese, [own[:, ::-1] for own in links])
    return Trees.of([*banks[0], *banks[1]]), [CLASSES.index(row["class"]) for (row,) in labelled]
