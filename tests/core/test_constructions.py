import numpy as np
import pytest
from building import heads, side
from hypothesis import given
from hypothesis import strategies as st

from hypotaxis.core.constructions.construction import CONSTRUCTIONS, SUBORDINATE_CLAUSES
from hypotaxis.core.words import Words


def constructions(spec, *kinds):
    """Returns each construction of these kinds, or of all, with its words."""
    words = Words.of([side(spec)])
    return {
        (kind, " ".join(words.forms[start:end]))
        for kind in kinds or CONSTRUCTIONS
        for _, start, end in zip(*words.constructions.by_kind[kind], strict=True)
    }


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        (
            "如果/2/mark/SCONJ 下雨/5/advcl/VERB ，/2/punct 我/5/nsubj/PRON 走/0/root/VERB",
            {("adverbial_clause", "如果 下雨")},
        ),
        ("他/5/nsubj/PRON 在/3/case/ADP 馆/5/obl 里/3/case:loc/ADP 看/0/root/VERB 书/5/obj", set()),
        (
            "雨/2/nsubj 停/0/root/VERB ，/5/punct 天/5/nsubj 黑/2/parataxis/ADJ ，/8/punct 人/8/nsubj 走/2/parataxis",
            {("clause_chain", "雨 停"), ("clause_chain", "天 黑"), ("clause_chain", "人 走")},
        ),
        (
            "他/2/nsubj/PRON 来/0/root/VERB ，/4/punct 坐/2/conj/VERB 下/4/compound:dir/VERB",
            {("clause_chain", "他 来"), ("clause_chain", "坐 下"), ("dropped_subject", "坐")},
        ),
        ("他/4/nsubj/PRON 把/3/case/ADP 窗/4/obl:patient 打破/0/root/VERB", {("ba", "把 窗 打破")}),
        ("窗/4/nsubj:pass 被/3/case/ADP 他/4/obl:agent/PRON 打破/0/root/VERB", {("passive", "被 他 打破")}),
        ("钱/4/nsubj:pass 让/3/case/ADP 人/4/obl:agent 偷/0/root/VERB", {("passive", "让 人 偷")}),
        ("饭/3/nsubj 已经/3/advmod/ADV 做/0/root/VERB 好/3/compound:vv/ADJ", {("passive", "饭 已经 做")}),
        ("饭/2/obj 吃/0/root/VERB 完/2/compound:vv/VERB", {("passive", "饭 吃")}),
        ("工人/2/nsubj 做/0/root/VERB 完/2/compound:vv/VERB", set()),
        ("象/3/dislocated 鼻子/3/nsubj 长/0/root/ADJ", {("topic", "象")}),
        ("书/3/obj 我/3/nsubj/PRON 看/0/root/VERB", {("topic", "书")}),
        ("他/4/nsubj/PRON 笑/4/advcl/VERB 着/2/aux/AUX 说/0/root/VERB", {("serial_verb", "笑 着 说")}),
        ("我/2/nsubj/PRON 让/0/root/VERB 他/2/obj/PRON 走/2/xcomp/VERB", {("pivot", "让 他 走")}),
        ("他/2/nsubj/PRON 买/4/acl:relcl/VERB 的/2/mark:rel/PART 书/0/root", {("relative_clause", "他 买 的")}),
        ("他/2/nsubj/PRON 辞职/4/acl/VERB 的/2/mark:rel/PART 消息/0/root", {("content_clause", "他 辞职 的")}),
        ("装置/0/root ，/3/punct 包括/1/acl/VERB 底座/3/obj", {("relative_clause", "包括 底座")}),
        (
            "rumour/0/root that/4/mark/SCONJ it/4/nsubj/PRON lost/1/acl/VERB",
            {("content_clause", "that it lost")},
        ),
        ("books/0/root lying/1/acl/VERB there/2/advmod/ADV", {("relative_clause", "lying there")}),
        (
            "problem/5/nsubj:outer is/5/cop/AUX that/5/mark/SCONJ nobody/5/nsubj/PRON knows/0/root/VERB",
            {("complement_clause", "that nobody knows")},
        ),
    ],
)
def test_the_constructions_of_a_given_tree(spec, expected):
    assert constructions(spec) == expected


RELATIONS = "nsubj obj conj parataxis advcl acl acl:relcl ccomp xcomp mark cop nsubj:outer obl:patient punct".split()


@st.composite
def chinese_trees(draw):
    words = []
    for head in draw(heads(12)):
        relation = "root" if head < 0 else draw(st.sampled_from(RELATIONS))
        tag = "PUNCT" if relation == "punct" else draw(st.sampled_from(["VERB", "NOUN", "ADJ"]))
        words.append(f"{'，' if relation == 'punct' else '做'}/{head + 1}/{relation}/{tag}")
    return " ".join(words)


@given(chinese_trees(), chinese_trees())
def test_constructions_stay_in_their_sentence_whatever_the_batch(first, second):
    together = Words.of([side(first), side(second)])
    alone = Words.of([side(second)])
    offset = len(together) - len(alone)
    for kind in CONSTRUCTIONS:
        instances = np.stack(together.constructions.by_kind[kind])
        assert (instances[1] < instances[2]).all()
        assert (together.side[instances[1]] == together.side[instances[2] - 1]).all()
        of_second = instances[:, instances[0] >= offset] - offset
        assert of_second.tolist() == np.stack(alone.constructions.by_kind[kind]).tolist()


@given(chinese_trees())
def test_clause_levels_count_the_clauses_that_have_spans(spec):
    words = Words.of([side(spec)])
    clause_heads = [head for kind in SUBORDINATE_CLAUSES for head in words.constructions.by_kind[kind].heads.tolist()]
    assert len(clause_heads) == len(set(clause_heads))
    for word, level in enumerate(words.constructions.clauses.levels.tolist()):
        above = 0
        while word >= 0:
            above += word in clause_heads
            word = words.heads[word]
        assert level == above
