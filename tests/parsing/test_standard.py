import numpy as np
import pytest
from building import conllu, heads, tree
from hypothesis import given
from hypothesis import strategies as st

import hypotaxis
from hypotaxis.core.tree import is_tree
from hypotaxis.io.gold import read_treebank
from hypotaxis.parsing.labels import Labels
from hypotaxis.parsing.standard.constraints import Constraints
from hypotaxis.parsing.standard.gsd import convert_gsd, follows_gsd, standardize


def unspaced(spec):
    """Returns CoNLL-U whose words touch, as Chinese ones do."""
    return conllu(spec).replace("\t_\n", "\tSpaceAfter=No\n")


def chinese_tree(spec):
    (sentence,) = read_treebank(unspaced(spec).split("\n"))
    return sentence


def arcs(sentence):
    rows = zip(sentence.words, sentence.heads.tolist(), sentence.relations, strict=True)
    return " ".join(f"{word}/{head + 1}/{relation}" for word, head, relation in rows)


LIBRARY = "他/6/nsubj/PRON 在/6/advcl/VERB 图书/4/compound 馆/2/obj/PART 里/4/acl 看/0/root/VERB 书/6/obj 。/6/punct"


@pytest.mark.parametrize(
    ("gsd", "standard"),
    [
        (LIBRARY, "他/5/nsubj 在/3/case 图书馆/5/obl 里/3/case:loc 看/0/root 书/5/obj 。/5/punct"),
        (
            "如果/2/case/ADP 下雨/6/ccomp/VERB ，/2/punct 我/6/nsubj/PRON 就/6/mark/ADV 走/0/root/VERB",
            "如果/2/mark 下雨/6/advcl ，/2/punct 我/6/nsubj 就/6/advmod 走/0/root",
        ),
        (
            "他/6/nsubj/PRON 开/6/advcl/VERB 门/2/obj ，/6/punct 并/6/mark/ADV 点/0/root/VERB 灯/6/obj",
            "他/2/nsubj 开/0/root 门/2/obj ，/6/punct 并/6/cc 点/2/conj 灯/6/obj",
        ),
        (
            "这/5/nsubj/PRON 也是/5/cop/AUX 一/4/nummod/NUM 件/5/clf 事/0/root",
            "这/6/nsubj 也/6/advmod 是/6/cop 一/6/nummod 件/4/clf 事/0/root",
        ),
        (
            "2008/2/nummod/NUM 年/4/clf 3/4/nummod/NUM 月/5/nmod:tmod 建/0/root/VERB 成/5/mark/VERB",
            "2008年/3/obl:tmod 3月/1/flat 建成/0/root",
        ),
        (
            "窗/4/nsubj:pass 也/4/mark/ADV 被/4/aux:pass/AUX 打破/0/root/VERB",
            "窗/4/nsubj:pass 也/4/advmod 被/4/aux:pass 打破/0/root",
        ),
        (
            "我/3/nsubj/PRON 也/3/mark/ADV 让/0/root/VERB 他/5/nsubj/PRON 走/3/ccomp/VERB",
            "我/3/nsubj 也/3/advmod 让/0/root 他/3/obj 走/3/xcomp",
        ),
    ],
)
def test_a_gsd_tree_is_brought_to_the_standard_once(gsd, standard):
    converted = standardize(chinese_tree(gsd))
    assert arcs(converted) == standard
    assert not follows_gsd(converted)


def test_other_trees_are_left_alone():
    english = tree("He/2/nsubj/PRON left/0/root/VERB Friday/2/nmod:tmod")
    assert standardize(english) is english


def test_users_trees_are_converted_before_they_are_measured_and_given_links_keep_their_words(write):
    source = write("zh.conllu", unspaced(LIBRARY))
    (sentence,) = hypotaxis.analyze(source).segments[0]["source"]["sentences"]
    assert "图书馆" in sentence["words"]
    assert sentence["spans"] == []

    translation = write("en.conllu", conllu("He/2/nsubj/PRON reads/0/root/VERB"))
    (segment,) = hypotaxis.analyze(source, translation, links=write("links.txt", "5-1\n")).segments
    (sentence,) = segment["source"]["sentences"]
    assert sentence["words"][5] == "看"
    assert "advcl" not in sentence["relations"]


GSD_WORDS = "在 由 是 让 有 以 于 年 月 2008 3 也是 馆 总 个 等 里 被 并 如果 随 着 李 到 进行 ， （".split()
GSD_RELATIONS = """nsubj obj obl advcl acl acl:relcl ccomp xcomp mark mark:rel case cc conj parataxis compound nmod
    nmod:tmod nummod clf appos flat:name aux:pass cop det punct""".split()
GSD_TAGS = "NOUN VERB PART ADV ADP PROPN NUM AUX ADJ".split()


@st.composite
def gsd_trees(draw):
    words = []
    for head in draw(heads(10)):
        relation = "root" if head < 0 else draw(st.sampled_from(GSD_RELATIONS))
        words.append(f"{draw(st.sampled_from(GSD_WORDS))}/{head + 1}/{relation}/{draw(st.sampled_from(GSD_TAGS))}")
    return chinese_tree(" ".join(words))


@given(gsd_trees(), st.booleans())
def test_any_tree_stays_a_tree_over_the_same_text(sentence, keep_words):
    converted = convert_gsd(sentence, keep_words)
    assert is_tree(converted.heads)
    assert "".join(converted.words) == sentence.text
    assert not keep_words or converted.words == sentence.words


def test_the_best_allowed_labels_are_chosen():
    relations = ["root", "nsubj", "dislocated", "conj", "nmod:poss", "aux"]
    constraints = Constraints(Labels(["NOUN NN _", "VERB _ _", "AUX _ _"], [], relations))
    scores = np.array([[0, 5, 4, 0, 0, 0], [0, 6, 4, 0, 0, 0], [0, 0, 0, 9, 8, 1], [9, 0, 0, 0, 0, 0]], np.float32)
    codes = constraints.relations(scores, heads=np.array([3, 3, 3, -1]))
    assert [relations[code] for code in codes[:3]] == ["dislocated", "nsubj", "aux"]
    tags = constraints.tags(np.tile(np.array([3, 2, 1], np.float32), (4, 1)), codes)
    assert tags[:3].tolist() == [1, 1, 2]
