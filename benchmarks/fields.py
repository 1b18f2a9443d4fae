"""Terms, glossaries, a field's words and trees, classification and similarity."""

import json
import random
from collections import defaultdict
from functools import partial
from itertools import accumulate, pairwise
from tempfile import TemporaryDirectory

import numpy as np
from data import Data, arguments, row
from scipy.stats import spearmanr
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from speed import seconds

import hypotaxis
from hypotaxis.alignment.word_keys import stem
from hypotaxis.io.cedict import read_cedict
from hypotaxis.io.formats.conllu import format_conllu
from hypotaxis.io.labelled_texts import Item
from hypotaxis.pipeline.loading import load_model
from hypotaxis.tasks.classification.features import parse_into_bags
from hypotaxis.tasks.classification.hierarchy import Hierarchy, load_hierarchy
from hypotaxis.tasks.classification.similarity import phrase_similarity
from hypotaxis.training.classifier.fitting import fit_classifier

DEVELOPMENT_LINES = 150  # at the start of each segmentation set; --adapt's settings were chosen on them
FOLDS = 5
JUDGED_PAIRS = 200
SMALL_TRAINING_SET = 80  # texts
SMALL_DRAWS = 10
THESAURUS = "concepts/cilin_extended.txt.xz"


def _f1(predicted: set, gold: set) -> float:
    return 200 * len(predicted & gold) / (len(predicted) + len(gold))


def _acter(data: Data, *domains: str) -> tuple[list[str], set[str]]:
    """Returns the lines of these domains' texts, and their gold terms."""
    texts = list(map(json.loads, data.lines("terms/acter_en_texts.jsonl")))
    lines = [
        line for domain in domains for text in texts if text["domain"] == domain for line in text["text"].split("\n")
    ]
    gold = {line.split("\t")[1] for line in data.lines("terms/acter_en_terms.tsv") if line.startswith(domains)}
    return lines, gold


def terms(data: Data) -> None:
    """A term counts by each of its spellings, in lower case, as ACTER lists them. Names count too."""
    training_lines, training_terms = _acter(data, "wind", "equi")
    lines, gold = _acter(data, "htfl")
    text = " ".join(lines).lower()
    rare = {term for term in gold if text.count(term) <= 2}

    def report(title: str, extracted: list[hypotaxis.Term]) -> None:
        predicted = {variant.lower() for term in extracted for variant in term.variants}
        correct = len(predicted & gold)
        precision = 100 * correct / len(predicted)
        recall = 100 * correct / len(gold)
        row(title, len(predicted), precision, recall, _f1(predicted, gold), 100 * len(predicted & rare) / len(rare))

    row("Heart failure", "Terms", "Precision", "Recall", "F1", f"Recall of the {len(rare):,} rare terms")
    with TemporaryDirectory() as scratch:
        trained = hypotaxis.train_terms(sorted(training_terms), training_lines, output=scratch)
        for title, extractor in ("default", None), ("train terms on wind and equitation", trained):
            extracted = hypotaxis.terms(lines, extractor=extractor)
            report(f"{title}, statistics", [term for term in extracted if term.stage != "crf"])
            report(f"{title}, with the CRF", extracted)


def _stems(phrase: str) -> tuple[str, ...]:
    return tuple(map(stem, phrase.lower().split()))


def glossary(data: Data) -> None:
    """Counts the top pairs that CC-CEDICT has, and prints the others for a judge."""
    glosses = defaultdict(set)
    for entry in read_cedict(data.lines("lexicons/cc-cedict.txt")):
        glosses[entry.word].update(map(_stems, entry.glosses))
    pairs = hypotaxis.terms(*data.columns("patents/pairs"))
    top = pairs[:JUDGED_PAIRS]
    unconfirmed = [pair for pair in top if _stems(pair.translation) not in glosses[pair.term]]
    row(f"{len(pairs):,} pairs", f"{len(top) - len(unconfirmed)} of the top {JUDGED_PAIRS} are in the dictionary")
    print("; ".join(f"{pair.term}={pair.translation}" for pair in unconfirmed))


def speed(data: Data) -> None:
    chinese, english = data.columns("patents/pairs")
    hypotaxis.terms(chinese[:150], english[:150])  # loads the models
    inputs = {
        "Chinese": [chinese[150:750]],
        "English": [english[150:750]],
        "Both": [chinese[750:1050], english[750:1050]],
    }
    for title, texts in inputs.items():
        extracting = seconds(partial(hypotaxis.terms, *texts))
        parsing = sum(seconds(partial(hypotaxis.parse, text)) for text in texts)
        row(title, f"terms {extracting:.2f} s", f"parse {parsing:.2f} s", f"{extracting / parsing:.2f}")


def _word_spans(lines: list[list[str]]) -> set[tuple[int, int, int]]:
    return {
        (line, start, end)
        for line, words in enumerate(lines)
        for start, end in pairwise(accumulate(map(len, words), initial=0))
    }


def _segmentation_f1(predicted: list[list[str]], gold: list[list[str]]) -> float:
    return _f1(_word_spans(predicted), _word_spans(gold))


def _segment(gold: list[list[str]], **options: object) -> list[list[str]]:
    return [sentence.words for sentence in hypotaxis.parse(list(map("".join, gold)), lines=True, **options)]


def adapt(data: Data) -> None:
    row("Set", "As shipped", "--adapt", "With more raw text")
    for name in "pt", "dm", "zx", "fr", "dl":
        gold = [line.split() for line in data.lines(f"segmentation/{name}.txt")]
        settings = [False, True]
        if name == "pt":
            settings.append(data.lines("segmentation/pt-raw.txt"))
        predictions = (_segment(gold, adapt=setting)[DEVELOPMENT_LINES:] for setting in settings)
        row(name, *(_segmentation_f1(predicted, gold[DEVELOPMENT_LINES:]) for predicted in predictions))


def _folds(sentences: list) -> list[tuple[list, list]]:
    """Returns each fold's training and test sentences. Neighbours come from one patent, so they stay in one fold."""
    edges = np.linspace(0, len(sentences), FOLDS + 1).astype(int)
    return [(sentences[:start] + sentences[end:], sentences[start:end]) for start, end in pairwise(edges)]


def segmentation(data: Data) -> None:
    gold = [line.split() for line in data.lines("segmentation/pt.txt")]
    predicted = []
    for training, test in _folds(gold):
        lines = list(map(" ".join, training))
        with TemporaryDirectory() as scratch:
            segmented = _segment(test, model=hypotaxis.train_parser(lines, dev=[lines[:20]], output=scratch))
        row("fold", _segmentation_f1(segmented, test))
        predicted += segmented
    row("pt, cross-validated", _segmentation_f1(predicted, gold))


def _conllu(sentences: list[hypotaxis.Sentence]) -> list[str]:
    return "".join(format_conllu(sentence, {}) for sentence in sentences).split("\n")


def _reparse(gold: list[hypotaxis.Sentence], **options: object) -> list[hypotaxis.Sentence]:
    return hypotaxis.parse([sentence.text for sentence in gold], lines=True, **options)


def second(data: Data) -> None:
    gold = data.trees("zh_patentchar-test")
    second_treebanks = {"alone": [], "--second": [_conllu(data.trees("zh_gsdsimp-train"))]}
    parses = {"as shipped": _reparse(gold), "alone": [], "--second": []}
    for training, test in _folds(gold):
        development = [_conllu(training[:5])]
        for title, treebanks in second_treebanks.items():
            with TemporaryDirectory() as scratch:
                model = hypotaxis.train_parser(_conllu(training), second=treebanks, dev=development, output=scratch)
                parses[title] += _reparse(test, model=model)
    row("PatentChar", "Words", "UAS", "LAS")
    for title, predicted in parses.items():
        scores = hypotaxis.evaluate_parse(_conllu(gold), system=_conllu(predicted))["scores"]
        row(title, scores["Words"], scores["UAS"], scores["LAS"])


def affixes(data: Data) -> None:
    for name in "zh_gsdsimp", "en_ewt":
        evaluation = hypotaxis.evaluate_parse(
            data.conllu(f"{name}-test"), training=data.conllu(f"{name}-train"), pretokenized=True
        )
        row(name, *evaluation["unknown_words"].values())


def _classify_set(data: Data, name: str, chinese: bool) -> None:
    records = [record for record in map(json.loads, data.lines(f"topics/{name}.jsonl")) if record["split"] != "dev"]
    texts = np.array([record["text"] for record in records], object)
    labels = np.array([record["label"] for record in records], object)
    bags = list(parse_into_bags([Item("", None, "", text.split("\n")) for text in texts], load_model()))
    training = [index for index, record in enumerate(records) if record["split"] == "train"]
    test = [index for index, record in enumerate(records) if record["split"] == "test"]
    analyzer = {"analyzer": "char", "ngram_range": (1, 2)} if chinese else {}

    def accuracies(sample: list[int]) -> list[float]:
        baseline = make_pipeline(TfidfVectorizer(sublinear_tf=True, **analyzer), LinearSVC())
        predictions = [baseline.fit(texts[sample], labels[sample]).predict(texts[test])]
        for hierarchy in load_hierarchy(data.folder / THESAURUS), Hierarchy({}, {}):
            classifier = fit_classifier([bags[index] for index in sample], list(labels[sample]), hierarchy)
            predictions.append(classifier.predict([bags[index] for index in test]))
        return [100 * np.mean(predicted == labels[test]) for predicted in predictions]

    small_samples = [random.Random(seed).sample(training, SMALL_TRAINING_SET) for seed in range(SMALL_DRAWS)]
    for samples in small_samples, [training]:
        row(name, len(samples[0]), *np.mean([accuracies(sample) for sample in samples], axis=0).tolist())


def classification(data: Data) -> None:
    """The baseline is scikit-learn's TF-IDF and linear SVM, on words or on Chinese characters and their pairs."""
    row("Set", "Texts", "Baseline", "With concepts", "Without a hierarchy")
    for name in "bbc", "thucnews", "sib200_en", "sib200_zh":
        _classify_set(data, name, chinese=name in ("thucnews", "sib200_zh"))


def similarity(data: Data) -> None:
    row("Set", "Pairs", "With WordNet and Cilin", "Without a hierarchy")
    parser = load_model().parser
    hierarchies = load_hierarchy(data.folder / THESAURUS), Hierarchy({}, {})
    correlations = []
    for name in "en_wordsim353", "en_simlex999", "zh_wordsim240", "zh_wordsim297", "zh_pku500":
        pairs = [line.split("\t") for line in data.lines(f"concepts/{name}.tsv")[1:]]
        gold = [float(rating) for _, _, rating, *_ in pairs]
        predictions = ([phrase_similarity(a, b, parser, hierarchy) for a, b, *_ in pairs] for hierarchy in hierarchies)
        correlations.append([spearmanr(predicted, gold).statistic for predicted in predictions])
        row(name, len(pairs), *(f"{correlation:.3f}" for correlation in correlations[-1]))
    row("Mean", "", *(f"{correlation:.3f}" for correlation in np.mean(correlations, axis=0)))


if __name__ == "__main__":
    benchmarks = terms, glossary, speed, adapt, segmentation, second, affixes, classification, similarity
    parts = {benchmark.__name__: benchmark for benchmark in benchmarks}
    options = arguments(__doc__, *parts).parse_args()
    for part in options.only:
        parts[part](options.data)
