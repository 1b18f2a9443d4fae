import json
import math
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn.metrics import mutual_info_score
from tagged import tagged_side

import hypotaxis
from hypotaxis.io.labelled_texts import read_labelled
from hypotaxis.tasks.classification.features import Bag
from hypotaxis.tasks.classification.hierarchy import DECAY, GLOSS_WEIGHT, SAMPLING_STRIDE, Hierarchy, read_hierarchy
from hypotaxis.tasks.classification.similarity import phrase_similarity
from hypotaxis.training.classifier.fitting import fit_classifier
from hypotaxis.training.classifier.selection import generalisation, information_gain

THESAURUS = """Bi01A01= 狗 犬
Bi01A02= 猫
Bi02A01= 马
Bi02A02= 兔子
Bi02A03= 老虎
Bi02A04= 狮子
Bi02A05= 熊猫
Bo01A01= 汽车 轿车
Bo01A02= 卡车
Bo02A01= 飞机
Bo02A02= 轮船
"""
WORDNET = {
    "index.noun": "  1 A licence.\ndog n 2 1 @ 2 0 00000001 00000003\nhot_dog n 1 0 1 0 00000003\n",
    "data.noun": '00000001 05 n 01 dog 0 002 @ 00000002 n 0000 ~ 00000003 n 0000 | it barks; "a big dog"\n'
    "00000002 05 n 01 animal 0 000 | a being\n00000003 13 n 02 dog 1 hot_dog 0 000 | a food\n",
}
TEXTS = {  # with words that any standard of segmentation keeps whole
    "动物": ["我看见了老虎。", "他喜欢熊猫。", "那里有狮子。"],
    "车船": ["我看见了汽车。", "他喜欢卡车。", "那里有飞机。"],
}


@pytest.fixture
def thesaurus(write, monkeypatch):
    monkeypatch.setattr("hypotaxis.tasks.classification.hierarchy.find_wordnet", lambda: None)
    return write("cilin.txt", THESAURUS, "gb18030").absolute()


def test_wordnet_by_hand(write):
    for kind in "noun", "verb", "adj", "adv":
        for name in f"index.{kind}", f"data.{kind}":
            write(f"wn/{name}", WORDNET.get(name, ""))
    concepts = read_hierarchy([Path("wn").absolute()]).concepts("dog", "NOUN")
    first_sense = 1 / (1 + 2**-1.5)
    expected = {
        "n00000001": first_sense,
        "n00000002": first_sense * DECAY,
        "field05": first_sense * DECAY,
        "~bark": first_sense * GLOSS_WEIGHT,
        "~dog": GLOSS_WEIGHT,
    }
    assert {concept: concepts[concept] for concept in expected} == pytest.approx(expected)
    assert "~big" not in concepts


def test_wordnet_s_damaged_entry_is_refused_when_it_is_needed(write):
    files = WORDNET | {"data.noun": WORDNET["data.noun"].replace("01 animal 0 000", "01")}
    for kind in "noun", "verb", "adj", "adv":
        for name in f"index.{kind}", f"data.{kind}":
            write(f"wn/{name}", files.get(name, ""))
    with pytest.raises(hypotaxis.InputError, match="damaged"):
        read_hierarchy([Path("wn").absolute()]).concepts("dog", "NOUN")


@given(st.dictionaries(st.sampled_from("abcdef"), st.lists(st.sampled_from("abcdef"), max_size=3)))
def test_frequencies_count_the_concepts_of_the_sampled_words_despite_cycles(parents):
    senses = {str(word): ["abcdef"[word % 6], "b"] for word in range(100)}
    hierarchy = Hierarchy(senses, parents, {"a": ["~gloss"]})
    sample = list(senses)[::SAMPLING_STRIDE]
    assert hierarchy.frequencies == Counter(concept for word in sample for concept in hierarchy.concepts(word))


def test_generalisation_by_hand():
    totals = {"dog": 3, "cat": 1, "pet": 4, "animal": 4}
    parents = {"dog": ["pet"], "cat": ["pet"], "pet": ["animal"]}
    assert generalisation(totals, parents, set()) == {"dog": 1, "cat": 1, "pet": 0.25, "animal": 0}
    assert generalisation(totals, parents, {"animal"})["animal"] == 1


@given(st.lists(st.tuples(st.booleans(), st.sampled_from("abc")), min_size=1, max_size=20))
def test_information_gain_is_mutual_information(rows):
    present, labels = map(np.array, zip(*rows, strict=True))
    (gain,) = information_gain(csr_array(present[:, None]), labels)
    assert gain == pytest.approx(mutual_info_score(present, labels) / math.log(2), abs=1e-9)


def test_concepts_label_words_that_training_never_saw(thesaurus):
    def bags(nouns):
        return [Bag.of(tagged_side(f"看见/VERB {noun}/NOUN")) for noun in nouns.split()]

    labels = ["动物"] * 3 + ["车船"] * 3
    classifier = fit_classifier(bags("狗 猫 马 汽车 卡车 飞机"), labels, read_hierarchy([thesaurus]))
    assert classifier.predict(bags("兔子 犬 轮船 轿车")).tolist() == ["动物", "动物", "车船", "车船"]


def test_the_folder_stands_alone_and_labels_lists_files_and_tables(thesaurus, run, write):
    hypotaxis.train_classifier(TEXTS, output="made", concepts=thesaurus)
    Path("made").rename("moved")
    thesaurus.unlink()
    rows = hypotaxis.classify(["她买了兔子。", "", "她买了轮船。"], classifier="moved")
    assert [(row["line"], row["label"]) for row in rows] == [(1, "动物"), (2, None), (3, "车船")]

    write("texts/a.txt", "天黑了。\n\n老虎跑了。")
    run("classify", "texts", write("b.csv", "id,text\nx7,轿车很快。\n"), "--classifier", "moved", "-o", "r.jsonl")
    rows = map(json.loads, Path("r.jsonl").read_text("utf-8").splitlines())
    assert [(row["file"], row["id"], row["label"]) for row in rows] == [
        ("texts/a.txt", "", "动物"),
        ("b.csv", "x7", "车船"),
    ]


def test_the_learning_curve_is_drawn(thesaurus, run, write, visit):
    rows = "".join(f"{text}\t{label}\ttrain\n" for label, texts in TEXTS.items() for text in texts * 2)
    write("a.tsv", f"text\tlabel\tsplit\n{rows}她买了兔子。\t动物\ttest\n她买了轮船。\t车船\ttest\n")
    finished = run("train", "classifier", "a.tsv", "--concepts", thesaurus, "-o", "made")
    assert "2 held-out texts: 1.000, and 0.500 from word forms alone" in finished.err
    assert visit("made/learning-curve.html").locator("circle").count() == 4


@pytest.mark.parametrize(
    "content",
    [
        "a,The dog ran.\nb,The car stopped.\na,A cat sat.\n",
        "My texts\n\nID;Category;Content\n1;a;The dog ran.\n2;b;The car stopped.\n;;\n3;A;A cat sat.\n",
        '{"text": "The dog ran.", "label": "a"}\n{"text": "The car stopped.", "label": "b"}\n'
        '{"label": "a", "text": "A cat sat."}',
    ],
)
def test_labelled_tables_read_alike(write, content):
    texts = read_labelled(write("a.csv", content), None)
    assert [(*text.lines, text.label) for text in texts] == [
        ("The dog ran.", "a"),
        ("The car stopped.", "b"),
        ("A cat sat.", "a"),
    ]


def test_mistakes(thesaurus, run, write):
    write("one/a/x.txt", "狗")
    assert "1 labels for 1 texts" in run("train", "classifier", "one", "-o", "m").err
    write("a.csv", "text,label\n狗,a\n猫,\n")
    assert "row 3: a text and a label" in run("train", "classifier", "a.csv", "-o", "m").err
    assert "no thesaurus" in run("train", "classifier", "one", "--concepts", "a.csv", "-o", "m").err
    assert "train classifier" in run("classify", "a.csv", "--classifier", "one").err
    assert not Path("m").exists()


class NounParser:
    """Takes each phrase for one noun, with a random vector."""

    def sides(self, phrases, **_):
        return [tagged_side(f"{phrase.replace(' ', '-')}/NOUN") for phrase in phrases]


def test_similarity_falls_with_distance_in_the_hierarchy(thesaurus):
    def alike_to_dog(word):
        return phrase_similarity("狗", word, NounParser(), read_hierarchy([thesaurus]))

    assert 1 == alike_to_dog("狗") > alike_to_dog("犬") > alike_to_dog("猫") > alike_to_dog("飞机")


def test_similarity_crosses_languages(thesaurus):
    def alike(a, b):
        return hypotaxis.similarity(a, b, concepts=thesaurus)

    assert alike("红色的汽车", "a red car") == alike("a red car", "红色的汽车") > alike("红色的汽车", "a small dog")
    with pytest.raises(hypotaxis.InputError):
        alike("狗", " ")


def test_case_does_not_matter_and_the_unknown_is_warned_of(thesaurus):
    assert hypotaxis.similarity("valve", "VALVE") == 1
    with pytest.warns(hypotaxis.InputWarning, match="xqzjk, wvbnq"):
        hypotaxis.similarity("xqzjk", "wvbnq")
    hypotaxis.train_classifier(TEXTS, output="made", concepts=thesaurus)
    with pytest.warns(hypotaxis.InputWarning, match="texts in English: 1 of 2"):
        rows = hypotaxis.classify(["A dog ran.", "狗跑了。"], classifier="made")
    assert [row["label"] is None for row in rows] == [True, False]
    with pytest.raises(hypotaxis.InputError, match="cannot label texts in English"):
        hypotaxis.classify("A dog ran.", classifier="made")
