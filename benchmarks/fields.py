"""Terms, glossaries, a field's words and trees, classification and similarity."""

import json
import random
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
from hypotaxis.api.classify import bags_of, hierarchy_of
from hypotaxis.io.cedict import read_cedict
from hypotaxis.io.formats.conllu import format_conllu
from hypotaxis.io.labelled_texts import Item
from hypotaxis.pipeline.loading import load_model
from hypotaxis.tasks.classification.classifier import Classifier
from hypotaxis.tasks.classification.hierarchy import Hierarchy

TUNED = 150  # lines at the start of each segmentation set, on which --adapt's settings were chosen
FOLDS = 5


def _f1(found: set, gold: set) -> float:
    return 200 * len(found & gold) / (len(found) + len(gold))


def terms(data: Data) -> None:
    """A term counts by each of its spellings, in lower case, as ACTER lists them. Names count too."""
    texts, listed = (
        list(map(json.loads, data.lines("terms/acter_en_texts.jsonl"))),
        data.lines("terms/acter_en_terms.tsv"),
    )
    lines = {
        own: [line for text in texts if text["domain"] == own for line in text["text"].split("\n")]
        for own in ("corp", "wind", "equi", "htfl")
    }
    gold = {own: {line.split("\t")[1] for line in listed if line.startswith(own)} for own in lines}
    whole = " ".join(lines["htfl"]).lower()
    rare = {term for term in gold["htfl"] if whole.count(term) <= 2}
    row("Heart failure", "Terms", "Precision", "Recall", "F1", f"Recall of the {len(rare):,} rare terms")
    with TemporaryDirectory() as scratch:
        trained = hypotaxis.train_terms(
            sorted(gold["wind"] | gold["equi"]), lines["wind"] + lines["equi"], output=scratch
        )
        for title, extractor in ("default", None), ("train terms on wind and equitation", trained):
            found = hypotaxis.terms(lines["htfl"], extractor=extractor)
            for stage, chosen in ("statistics", [own for own in found if own.stage != "crf"]), ("with the CRF", found):
                spelt = {variant.lower() for own in chosen for variant in own.variants}
                right = 100 * len(spelt & gold["htfl"])
                row(
                    f"{title}, {stage}",
                    len(spelt),
                    right / len(spelt),
                    right / len(gold["htfl"]),
                    _f1(spelt, gold["htfl"]),
                    100 * len(spelt & rare) / len(rare),
                )


def glossary(data: Data) -> None:
    """Prints the top 200, and whether CC-CEDICT has each pair. The others are left to a judge."""
    glosses: dict[str, set[tuple[str, ...]]] = {}
    for entry in read_cedict(data.lines("lexicons/cc-cedict.txt")):
        glosses.setdefault(entry.word, set()).update(tuple(map(stem, own.lower().split())) for own in entry.glosses)
    found = hypotaxis.terms(*data.columns("patents/pairs"))
    confirmed = [tuple(map(stem, own.translation.lower().split())) in glosses.get(own.term, ()) for own in found[:200]]
    row(f"{len(found):,} pairs", f"{sum(confirmed)} of the top 200 are in the dictionary")
    print(
        *(f"{own.term}={own.translation}" for own, known in zip(found, confirmed, strict=False) if not known), sep="; "
    )


def speed(data: Data) -> None:
    chinese, english = data.columns("patents/pairs")
    hypotaxis.terms(chinese[:150], english[:150])
    for title, texts in (
        ("Chinese", [chinese[150:750]]),
        ("English", [english[150:750]]),
        ("Both", [chinese[750:1050], english[750:1050]]),
    ):
        took = seconds(partial(hypotaxis.terms, *texts)), sum(seconds(partial(hypotaxis.parse, own)) for own in texts)
        row(title, f"terms {took[0]:.2f} s", f"parse {took[1]:.2f} s", f"{took[0] / took[1]:.2f}")


def _spans(lines: list[list[str]]) -> set[tuple[int, int, int]]:
    return {(at, *span) for at, words in enumerate(lines) for span in pairwise(accumulate(map(len, words), initial=0))}


def _words(gold: list[list[str]], **options: object) -> list[list[str]]:
    return [own.words for own in hypotaxis.parse(list(map("".join, gold)), lines=True, **options)]


def adapt(data: Data) -> None:
    row("Set", "As shipped", "--adapt", "With more raw text")
    for name in "pt", "dm", "zx", "fr", "dl":
        gold = [line.split() for line in data.lines(f"segmentation/{name}.txt")]
        ways = [False, True, *([data.lines("segmentation/pt-raw.txt")] if name == "pt" else [])]
        row(name, *(_f1(_spans(_words(gold, adapt=way)[TUNED:]), _spans(gold[TUNED:])) for way in ways))


def _folds(items: list) -> list[tuple[list, list]]:
    """Neighbours come from one patent, so they stay in one fold."""
    edges = np.linspace(0, len(items), FOLDS + 1).astype(int)
    return [(items[:start] + items[end:], items[start:end]) for start, end in pairwise(edges)]


def segmentation(data: Data) -> None:
    gold, found = [line.split() for line in data.lines("segmentation/pt.txt")], []
    for learnt, held in _folds(gold):
        with TemporaryDirectory() as scratch:
            lines = list(map(" ".join, learnt))
            found += (own := _words(held, model=hypotaxis.train_parser(lines, dev=[lines[:20]], output=scratch)))
        row("fold", _f1(_spans(own), _spans(held)))
    row("pt, cross-validated", _f1(_spans(found), _spans(gold)))


def second(data: Data) -> None:
    def conllu(sentences: list) -> list[str]:
        return "".join(format_conllu(own, {}) for own in sentences).split("\n")

    gold, general = data.trees("zh_patentchar-test"), data.trees("zh_gsdsimp-train")
    found: dict[str, list] = {"alone": [], "--second": []}
    for learnt, held in _folds(gold):
        ways = ([conllu(learnt)], []), ([conllu(learnt)], [conllu(general)])
        for own, (treebanks, others) in zip(found.values(), ways, strict=True):
            with TemporaryDirectory() as scratch:
                model = hypotaxis.train_parser(*treebanks, second=others, dev=[conllu(learnt[:5])], output=scratch)
                own += hypotaxis.parse([sentence.text for sentence in held], lines=True, model=model)
    row("PatentChar", "Words", "UAS", "LAS")
    for title, own in {"as shipped": hypotaxis.parse([one.text for one in gold], lines=True), **found}.items():
        scores = hypotaxis.evaluate_parse(conllu(gold), system=conllu(own))["scores"]
        row(title, scores["Words"], scores["UAS"], scores["LAS"])


def affixes(data: Data) -> None:
    for name in "zh_gsdsimp", "en_ewt":
        found = hypotaxis.evaluate_parse(
            data.conllu(f"{name}-test"), training=data.conllu(f"{name}-train"), pretokenized=True
        )
        row(name, *found["unknown_words"].values())


def classification(data: Data) -> None:
    """The baseline is scikit-learn's TF-IDF and linear SVM, on words or on Chinese characters and their pairs."""
    thesaurus = data.folder / "concepts/cilin_extended.txt.xz"
    row("Set", "Texts", "Baseline", "With concepts", "Without a hierarchy")
    for name in "bbc", "thucnews", "sib200_en", "sib200_zh":
        rows = [own for own in map(json.loads, data.lines(f"topics/{name}.jsonl")) if own["split"] != "dev"]
        bags = list(bags_of([Item("", None, "", own["text"].split("\n")) for own in rows], load_model()))
        train, test = ([at for at, own in enumerate(rows) if own["split"] == split] for split in ("train", "test"))
        labels, texts = (np.array([own[key] for own in rows], object) for key in ("label", "text"))
        chinese = {"analyzer": "char", "ngram_range": (1, 2)} if name in ("thucnews", "sib200_zh") else {}
        for draws in [random.Random(seed).sample(train, 80) for seed in range(10)], [train]:
            right = []
            for draw in draws:
                baseline = make_pipeline(TfidfVectorizer(sublinear_tf=True, **chinese), LinearSVC()).fit(
                    texts[draw], labels[draw]
                )
                found = [baseline.predict(texts[test])]
                for hierarchy in hierarchy_of(thesaurus), Hierarchy({}, {}):
                    ours = Classifier.fit([bags[at] for at in draw], list(labels[draw]), hierarchy)
                    found.append(ours.predict([bags[at] for at in test]))
                right.append([100 * np.mean(own == labels[test]) for own in found])
            row(name, len(draws[0]), *np.mean(right, 0).tolist())


def similarity(data: Data) -> None:
    thesaurus = data.folder / "concepts/cilin_extended.txt.xz"
    for name in "en_wordsim353", "en_simlex999", "zh_wordsim240", "zh_wordsim297", "zh_pku500":
        rows = [line.split("\t") for line in data.lines(f"concepts/{name}.tsv")[1:]]
        found = [hypotaxis.similarity(a, b, concepts=thesaurus) for a, b, *_ in rows]
        row(name, len(rows), f"{spearmanr(found, [float(own[2]) for own in rows]).statistic:.3f}")


if __name__ == "__main__":
    parts = {
        part.__name__: part
        for part in (terms, glossary, speed, adapt, segmentation, second, affixes, classification, similarity)
    }
    given = arguments(__doc__, *parts).parse_args()
    for part in given.only:
        parts[part](given.data)
