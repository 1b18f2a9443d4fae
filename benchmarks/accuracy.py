"""Accuracy of trees, links and indicators. Trees are scored by the official scorer, from raw text a sentence a line."""

import io

import numpy as np
import torch
from data import Data, arguments, row
from udtools import udeval

import hypotaxis
from hypotaxis.alignment.aligner import Aligner
from hypotaxis.api.evaluate_align import link_scores
from hypotaxis.core.display import as_text
from hypotaxis.core.sentence import Sentence
from hypotaxis.evaluation.views import show_parse
from hypotaxis.io.formats.conllu import format_conllu
from hypotaxis.io.gold import read_gold_links
from hypotaxis.parsing.networks.network import ParsingNetwork, call
from hypotaxis.pipeline.loading import load_model
from hypotaxis.training.aligner.linker import Linker
from hypotaxis.training.aligner.tune_links import examples, tune_links

TREEBANKS = "zh_gsdsimp", "zh_pud_simp", "zh_pud", "zh_patentchar", "en_ewt", "en_gum", "en_pud"
FOLDS, BLOCK = 5, 10  # neighbouring pairs come from one article, so they share a fold


def official(data: Data, name: str, found: list[Sentence]) -> dict[str, float]:
    texts = "\n".join(data.conllu(name)) + "\n", "".join(format_conllu(sentence, {}) for sentence in found)
    scores = udeval.evaluate(*(udeval.load_conllu(io.StringIO(text), name, {}) for text in texts))
    return {key: 100 * score.f1 for key, score in scores.items()}


def trees(data: Data, model: str) -> None:
    keys = "Words", "UPOS", "Lemmas", "UAS", "LAS"
    row("Treebank", *keys)
    for name in (f"{own}-test" for own in TREEBANKS):
        found = hypotaxis.parse([sentence.text for sentence in data.trees(name)], lines=True, model=model)
        row(name, *map(official(data, name, found).get, keys))


def rounding(data: Data, model: str) -> None:
    row("Treebank", "LAS in int8", "LAS in float32")
    for name in "zh_gsdsimp-test", "en_ewt-test":
        texts, language = [sentence.text for sentence in data.trees(name)], name[:2]
        engines = (
            load_model(model).parser.engine(language),
            ParsingNetwork.load(load_model(model).network(language)).engine(),
        )
        row(name, *(f"{official(data, name, engine.parse(texts))['LAS']:.2f}" for engine in engines))


def links(data: Data, model: str) -> None:
    """The shipped linker was fitted to all the Tsinghua pairs, so each fold is scored by one fitted to the others."""
    loaded, gold = load_model(model), read_gold_links(data.lines("alignment/tsinghua-dev.tsv"))
    evidence = loaded.aligner.evidence
    pairs, folds = examples(gold, loaded.parser, evidence), np.arange(len(gold)) // BLOCK % FOLDS
    found = {}
    for fold in range(FOLDS):
        torch.manual_seed(fold)
        linker = tune_links(Linker(), evidence, [pairs[at] for at in np.flatnonzero(folds != fold)])
        aligner = Aligner(evidence, lambda given, linker=linker: call(linker, given)[0][-1])
        for at in np.flatnonzero(folds == fold):
            found[at] = set(map(tuple, aligner.link(pairs[at].chinese, pairs[at].english).tolist()))
    row("Pairs", "Count", "Error rate", "Precision", "Recall")
    row("Tsinghua, cross-validated", *link_scores((gold[at], own) for at, own in found.items()).values())
    gold = read_gold_links(data.lines("alignment/pud.tsv"))
    aligned = hypotaxis.align(*([" ".join(own[at]) for own in gold] for at in (0, 1)), pretokenized=True, model=model)
    scored = []
    for pair, own in zip(gold, aligned, strict=True):
        ours, theirs = {i for i, _ in pair.sure}, {j for _, j in pair.sure}
        scored.append((pair, {(i, j) for i, j in own.links if i in ours and j in theirs}))
    row("PUD, among the words that it links", *link_scores(scored).values())


def indicators(data: Data, model: str) -> None:
    result = hypotaxis.evaluate_parse(data.conllu("zh_pud_simp-test"), data.conllu("en_pud-test"), model=model)
    print(as_text(show_parse(result)))


def strangers(data: Data, model: str) -> None:
    """The stranger is the translation nearest in length that is not the same text, so that length cannot tell."""
    row("Test set", "Segments", "True translation costs less, %")
    for name, order in ("wmt22-zhen", 1), ("wmt22-enzh", -1):
        source, true = data.columns(f"test/{name}")[::order]
        ranked = sorted(set(true), key=lambda text: (len(text), text))
        other = dict(zip(ranked, [*ranked[1:], ranked[-2]], strict=True))
        segments = hypotaxis.analyze(source, true, [other[text] for text in true], model=model).segments
        costs = np.array(
            [[side["change"]["reconstruction_cost"] for side in own["translations"]] for own in segments], float
        )
        row(name, len(costs), 100 * float(np.mean(costs[:, 0] < costs[:, 1])))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (trees, rounding, links, indicators, strangers)}
    parser = arguments(__doc__, *parts)
    parser.add_argument("--model", default="fast")
    given = parser.parse_args()
    for part in given.only:
        parts[part](given.data, given.model)
