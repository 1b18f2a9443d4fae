"""Accuracy of trees, links and indicators. Trees are scored by the official scorer, from raw text a sentence a line."""

import io

import numpy as np
import torch
from data import Data, arguments, row
from udtools import udeval

import hypotaxis
from hypotaxis.alignment.aligner import Aligner
from hypotaxis.core.display import as_text
from hypotaxis.core.sentence import Sentence
from hypotaxis.evaluation.links import ScoredPair, link_scores
from hypotaxis.evaluation.views import show_parse
from hypotaxis.io.formats.conllu import format_conllu
from hypotaxis.io.gold import read_gold_links
from hypotaxis.parsing.networks.network import ParsingNetwork, call
from hypotaxis.pipeline.loading import load_model
from hypotaxis.training.aligner.linker import Linker
from hypotaxis.training.aligner.tune_links import examples, tune_links

TREEBANKS = (
    "zh_genres-test",
    "zh_hk-dev",
    "zh_beginner-test",
    "zh_patentchar-test",
    "zh_gsdsimp-test",
    "zh_pud_simp-test",
    "en_ewt-test",
    "en_gum-test",
    "en_pud-test",
)
FOLDS = 5
BLOCK = 10  # neighbouring pairs come from one article, so so many share a fold


def official_scores(data: Data, name: str, predicted: list[Sentence]) -> dict[str, float]:
    gold_text = "\n".join(data.conllu(name)) + "\n"
    predicted_text = "".join(format_conllu(sentence, {}) for sentence in predicted)
    treebanks = [udeval.load_conllu(io.StringIO(text), name, {}) for text in (gold_text, predicted_text)]
    return {key: 100 * score.f1 for key, score in udeval.evaluate(*treebanks).items()}


def trees(data: Data, model: str) -> None:
    keys = "Words", "UPOS", "Lemmas", "UAS", "LAS"
    row("Treebank", *keys)
    for name in TREEBANKS:
        predicted = hypotaxis.parse([sentence.text for sentence in data.trees(name)], lines=True, model=model)
        scores = official_scores(data, name, predicted)
        row(name, *(scores[key] for key in keys))


def rounding(data: Data, model: str) -> None:
    row("Treebank", "LAS in int8", "LAS in float32")
    for language, name in ("zh", "zh_genres-test"), ("en", "en_ewt-test"):
        texts = [sentence.text for sentence in data.trees(name)]
        int8_engine = load_model(model).parser.engine(language)
        float_engine = ParsingNetwork.load(load_model(model).network(language)).engine()
        scores = [official_scores(data, name, engine.parse(texts))["LAS"] for engine in (int8_engine, float_engine)]
        row(name, *(f"{score:.2f}" for score in scores))


def cross_validated_links(data: Data, model_name: str) -> list[ScoredPair]:
    """The shipped linker was fitted to all the Tsinghua pairs, so each fold is linked by one fitted to the others."""
    model = load_model(model_name)
    evidence = model.aligner.evidence
    gold = read_gold_links(data.lines("alignment/tsinghua-dev.tsv"))
    pairs = examples(gold, model.parser, evidence)
    folds = np.arange(len(gold)) // BLOCK % FOLDS
    scored = []
    for fold in range(FOLDS):
        torch.manual_seed(fold)
        linker = tune_links(Linker(), evidence, [pairs[index] for index in np.flatnonzero(folds != fold)])
        aligner = Aligner(evidence, lambda inputs, linker=linker: call(linker, inputs)[0][-1])
        for index in np.flatnonzero(folds == fold):
            predicted = aligner.link(pairs[index].chinese, pairs[index].english)
            scored.append((gold[index], set(map(tuple, predicted.tolist()))))
    return scored


def pud_links(data: Data, model: str) -> list[ScoredPair]:
    """Only links between words that the gold data links at all are kept."""
    gold = read_gold_links(data.lines("alignment/pud.tsv"))
    sources = [" ".join(pair.source) for pair in gold]
    translations = [" ".join(pair.translation) for pair in gold]
    alignments = hypotaxis.align(sources, translations, pretokenized=True, model=model)
    scored = []
    for pair, alignment in zip(gold, alignments, strict=True):
        source_words = {i for i, _ in pair.sure}
        translation_words = {j for _, j in pair.sure}
        scored.append((pair, {(i, j) for i, j in alignment.links if i in source_words and j in translation_words}))
    return scored


def links(data: Data, model: str) -> None:
    row("Pairs", "Count", "Error rate", "Precision", "Recall")
    row("Tsinghua, cross-validated", *link_scores(cross_validated_links(data, model)).values())
    row("PUD, among the words that it links", *link_scores(pud_links(data, model)).values())


def indicators(data: Data, model: str) -> None:
    """No parallel treebank is in the standard, so the indicators of change are scored on PUD."""
    for name in "zh_genres-test", "zh_hk-dev", "en_pud-test":
        print(name, as_text(show_parse(hypotaxis.evaluate_parse(data.conllu(name), model=model))), sep="\n")
    parallel = hypotaxis.evaluate_parse(data.conllu("zh_pud_simp-test"), data.conllu("en_pud-test"), model=model)
    print("PUD, in its own conventions", as_text(show_parse(parallel)), sep="\n")


def strangers(data: Data, model: str) -> None:
    """The stranger is the translation nearest in length that is not the same text, so that length cannot tell."""
    row("Test set", "Segments", "True translation costs less, %")
    for name, order in ("wmt22-zhen", 1), ("wmt22-enzh", -1):
        sources, translations = data.columns(f"test/{name}")[::order]
        by_length = sorted(set(translations), key=lambda text: (len(text), text))
        stranger_of = dict(zip(by_length, [*by_length[1:], by_length[-2]], strict=True))
        analysis = hypotaxis.analyze(sources, translations, [stranger_of[text] for text in translations], model=model)
        sides = (segment["translations"] for segment in analysis.segments)
        costs = np.array([[side["change"]["reconstruction_cost"] for side in both] for both in sides], float)
        row(name, len(costs), 100 * float(np.mean(costs[:, 0] < costs[:, 1])))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (trees, rounding, links, indicators, strangers)}
    parser = arguments(__doc__, *parts)
    parser.add_argument("--model", default="fast")
    args = parser.parse_args()
    for part in args.only:
        parts[part](args.data, args.model)
