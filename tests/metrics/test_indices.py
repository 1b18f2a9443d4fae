import textwrap
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from building import conllu, side
from hypothesis import given
from hypothesis import strategies as st

import hypotaxis
from hypotaxis.core.tree_queries import Trees
from hypotaxis.core.words import Words
from hypotaxis.metrics.indices.catalogue import FAMILIES, INDICES, SETS, IndexCounter, choose_families
from hypotaxis.metrics.indices.lexical import MATTR_WINDOW
from hypotaxis.metrics.indices.readability import syllables
from hypotaxis.metrics.indices.taassc import constructions
from hypotaxis.metrics.measure import by_segment, measure_values


def of_text(text, measures, part="measures"):
    return hypotaxis.analyze(text, measures=measures).summary["source"][part]


def of_trees(measures, language, *specs):
    counter = IndexCounter(choose_families(measures, [language], False))
    (counts,) = by_segment(counter([side(*specs)], [""]))
    return measure_values(counter.indices, counts)


def assert_includes(values, expected):
    assert {key: values[key] for key in expected} == pytest.approx(expected, abs=1e-4)


def test_the_families_have_their_published_sizes_and_no_key_twice():
    assert [len(SETS[name][0].indices) for name in ("l2sca", "clause", "phrase")] == [14, 32, 132]
    assert len(INDICES) == sum(len(family.indices) for family in FAMILIES)
    assert not INDICES.keys() & SETS.keys()


@pytest.mark.parametrize(
    ("text", "expected"),
    [  # W S VP C T DC CT CP CN
        ("The fan stops when the lid opens.", "7 1 2 2 1 1 1 0 0"),
        ("She opened the door and left.", "6 1 1 1 1 0 0 1 0"),
        ("She opened the door, and he left.", "7 1 2 2 2 0 0 0 0"),
        ("He has been trying to sleep.", "6 1 2 1 1 0 0 0 0"),
        ("I know that the old man who called is here.", "10 1 3 3 1 2 1 0 2"),
        ("A history of clocks", "4 1 0 0 0 0 0 0 1"),
        ("Close the door!", "3 1 1 1 1 0 0 0 0"),
    ],
)
def test_l2sca_counts(text, expected):
    counts = of_text(text, "l2sca", "counts")
    assert " ".join(str(counts[f"l2sca_{unit}"]) for unit in "W S VP C T DC CT CP CN".split()) == expected


def test_one_index_alone_is_as_in_a_full_run():
    text = "The fan stops when the lid opens."
    alone = of_text(text, "DC/C")
    full = of_text(text, "all")
    assert alone["dc_c"] == full["dc_c"] == 0.5
    assert "mls" not in alone
    assert "zh_mls" not in full


def test_clauses_and_noun_phrases():
    expected = {
        "cl_av_deps": 3,
        "cl_ndeps_std_dev": 1,
        "modal_per_cl": 0.5,
        "neg_per_cl": 0.5,
        "acomp_per_cl": 0.5,
        "nsubj_per_cl": 1,
        "iobj_per_cl": 0.5,
        "advmod_per_cl": 0,
        "av_nominal_deps": 0.75,
        "av_nominal_deps_nn": 1.5,
        "nominal_deps_nn_stdev": 0.5,
        "amod_iobj_deps_struct": 1,
        "det_all_nominal_deps_struct": 0.5,
        "av_nsubj_deps_nn": None,
        "vac_attested": 1,
    }
    assert_includes(of_text("She will not give the small boy a book. He is happy.", "taassc"), expected)


def test_frames_and_their_frequency():
    giving = "She/2/nsubj/PRON give/0/root/VERB him/2/iobj/PRON a/5/det/DET book/2/obj"
    being = "He/3/nsubj/PRON be/3/cop/AUX happy/0/root/ADJ"
    _, verbs, frames = constructions(Trees(Words.of([side(giving, being)]), np.zeros(1)))
    assert verbs == ["give", "be"]
    assert frames == ["nsubj-v-iobj-dobj", "nsubj-v-acomp"]
    assert of_text("They made it.", "vac")["vac_verb"] > of_text("They endorsed it.", "vac")["vac_verb"] + 1


def test_a_very_long_sentence_is_counted():
    text = "The device has " + ", ".join(["a red lever that moves"] * 40) + "."
    assert of_text(text, "l2sca,clause", "counts")["l2sca_W"] == 203


def test_dependency_distances():
    values = of_trees("dependency", "zh", "她/4/nsubj 在/3/case 家/4/obl 修/0/root 钟/4/obj 。/4/punct")
    assert_includes(values, {"mdd": 1.5, "mhd": 1.25, "ndd": 1.0924, "head_final": 0.75, "head_initial": 0.25})
    assert of_trees("mdd", "en", "a/2/dep b/0/root", "a/5/dep b/5/dep c/5/dep d/5/dep e/0/root") == {"mdd": 2.2}
    assert of_trees("mdd,ndd", "en", "a/0/root") == {"mdd": None, "ndd": None}


def test_chinese_units_and_chains():
    chain = (
        "昨天/4/nmod:tmod ，/1/punct 他/4/nsubj/PRON 买/0/root/VERB 书/4/obj ，/7/punct 看/4/parataxis/VERB 报/7/obj "
        "，/11/punct 我/11/nsubj/PRON 睡觉/4/parataxis/VERB"
    )
    expected = {
        "zh_mls": 5.5,
        "zh_mlc": 2.2,
        "zh_mltu": 2.75,
        "ncps": 2.5,
        "ntps": 2,
        "topic_chains": 0.5,
        "chain_clauses": 1,
        "zero_topics": 0.5,
        "mlttcu": 11 / 3,
        "stcu_ttcu": 4 / 3,
    }
    assert_includes(of_trees("chinese", "zh", chain, "走/0/root/VERB"), expected)


def test_collocations():
    specs = (
        "老师/5/nsubj 在/3/case/ADP 桌/5/obl 上/3/case/ADP 放/0/root/VERB 三/8/nummod/NUM 本/6/clf 书/5/obj",
        "放/0/root/VERB 书/1/obj",
    )
    expected = {
        "vo_ratio": 0.4,
        "sp_ratio": 0.2,
        "cn_ratio": 0.2,
        "pp_ratio": 0.2,
        "pv_ratio": 0,
        "an_rttr": None,
        "coll_rttr": 4 / 5**0.5,
        "vo_rttr": 0.5**0.5,
        "unique_rttr": 2 / (2**0.5 + 1),
    }
    assert_includes(of_trees("collocation", "zh", *specs), expected)


def flat_side(words):
    """Returns a side in which all words hang from the first."""
    if not words:
        return side()
    root, *dependents = words
    return side(" ".join([f"{root}/0/root", *(f"{word}/1/dep" for word in dependents)]))


@given(
    st.lists(st.lists(st.sampled_from("abcdefghijklmnopqrstuvwxyz"), max_size=40), min_size=1, max_size=9), st.data()
)
def test_windows_and_overlap_run_on_through_segments_and_chunks(sentences, data):
    sides = [flat_side(words) for words in sentences]
    cut = data.draw(st.integers(0, len(sides) - 1))
    counter = IndexCounter(choose_families("mattr,sentence_overlap", ["en"], False))
    rows = []
    for chunk, context in (sides[:cut], []), (sides[cut:], sides[:cut]):
        if chunk:
            rows += by_segment(counter(chunk, [""] * len(chunk), context))
    values = measure_values(counter.indices, {name: sum(row[name] for row in rows) for name in rows[0]})

    words = [word for sentence in sentences for word in sentence]
    windows = [words[start : start + MATTR_WINDOW] for start in range(len(words) - MATTR_WINDOW + 1)]
    type_token_ratios = [len(set(window)) / MATTR_WINDOW for window in windows]
    overlaps = [not set(first).isdisjoint(second) for first, second in pairwise(filter(None, sentences))]
    assert values["mattr"] == (pytest.approx(np.mean(type_token_ratios)) if windows else None)
    assert values["sentence_overlap"] == (pytest.approx(np.mean(overlaps)) if overlaps else None)


def test_word_levels_leave_out_names_and_numbers():
    values = of_text("Anna has 3 dogs and a ubiquitous xylotomy.", "lexical")
    assert_includes(values, {"cefr_a1": 4 / 6, "word_length": 29 / 6})


def test_traditional_characters_have_the_levels_of_simplified_ones():
    simplified = of_text("我喜欢学习汉语。", "hsk")
    assert simplified["hsk_1"] == 1
    assert of_text("我喜歡學習漢語。", "hsk") == simplified


def test_a_specific_noun_lies_deeper_than_a_general_one():
    general = of_text("I see the animal.", "noun_hypernymy")
    specific = of_text("I see the poodle.", "noun_hypernymy")
    assert general["noun_hypernymy"] + 4 < specific["noun_hypernymy"]


def test_formulas():
    words = "the table makes jumped wanted radio beautiful boxes station"
    assert [syllables(word) for word in words.split()] == [1, 2, 1, 1, 2, 3, 3, 2, 2]
    assert of_text("The cat sat on the mat.", "flesch")["flesch"] == pytest.approx(116.145)


def test_a_folder_gives_a_row_a_text_and_says_what_it_left_out(run, write):
    write("texts/a.txt", "The fan stops when the lid opens.\n\nIt is safe. 盖子一打开，风扇就停了。\n")
    write("texts/b.txt", "She left.\n")
    finished = run("analyze", "texts", "--measures", "L2SCA", "-o", "out.csv", "-o", "out.jsonl", "-o", "out.xlsx")
    assert "leave out, as not English: 1." in " ".join(finished.out.split())
    records = hypotaxis.report(Path("out.jsonl")).segments
    clauses_by_document = {record["document"]: record["source"]["measures"]["c_s"] for record in records}
    assert clauses_by_document == {"a.txt": 1.5, "b.txt": 1}
    assert len(hypotaxis.select(Path("out.jsonl"), "dc_c > 0").segments) == 1


def test_indices_are_pooled_compared_and_shown(examples, write, visit):
    texts = [examples / name for name in ("zh.txt", "literal.txt", "free.txt")]
    result = hypotaxis.analyze(*texts, measures="all", output=write("page.html", ""))
    literal = result.summary["translations"][0]
    distances = [record["translations"][0]["change"]["ted"] for record in result.segments]
    assert literal["change"]["ted"] == np.mean(distances)
    low, high = literal["intervals"]["mlt"]
    assert low < literal["measures"]["mlt"] < high
    compared = {comparison["measure"] for comparison in result.summary["comparisons"]}
    assert {"mlt", "ted", "cl_ndeps_std_dev"} <= compared
    assert f"{literal['measures']['dc_c']:.3f}" in visit("page.html").locator("tr", has_text="DC/C").inner_text()


@pytest.mark.parametrize("lines", [["", "好。"], ["……", "Go."], ["?", "1"]])
def test_segments_without_words_have_no_values(lines):
    with np.errstate(all="raise"):
        record = hypotaxis.analyze(lines, [""] * 2, measures="all").segments[0]
    assert set(record["source"]["measures"].values()) == {None}


def test_given_trees_need_no_penn_tags(write):
    treebank = write("a.conllu", conllu("Dogs/2/nsubj bark/0/root/VERB"))
    assert_includes(of_text(treebank, "all"), {"t_s": 1, "mdd": 1})


@pytest.mark.parametrize(
    ("measures", "message"),
    [("l2sca", "needs English text"), ("astred", "needs a translation"), ("lexicl", "Did you mean lexical")],
)
def test_what_cannot_be_measured_is_named(measures, message):
    with pytest.raises(hypotaxis.InputError, match=message):
        hypotaxis.analyze("雨停了。", measures=measures)


@pytest.mark.parametrize(
    "table",
    [
        "Word,Conc.M,RT\ndog,5,600\nidea,1.5,NA\nsee,3.5,700\n",
        "Word, Conc.M, RT\n,-,ms\ndog, 5, 600\nidea, 1.5, NA\nsee, 3.5, 700\n",
        "Word;Conc.M;RT\ndog;5,000;600\nidea;1,5;\nsee;3,500;700\n",
        "My norms 2024\n\nID;WORD;conc m;rt\n1;Dog;5;600\n2;IDEA;1,5;\n3;see;3,0;700\n4;see;4,0;700\n",
    ],
)
def test_norms(write, table):
    result = hypotaxis.analyze("The dogs see ideas and cats.", norms=write("n.csv", table))
    norms = {key: value for key, value in result.summary["source"]["measures"].items() if key.startswith("norm")}
    expected = {"norm_conc_m": 10 / 3, "norm_conc_m_coverage": 0.75, "norm_rt": 650, "norm_rt_coverage": 0.5}
    assert norms == pytest.approx(expected)


def test_a_bad_rating_is_named(write):
    with pytest.raises(hypotaxis.InputError, match="row 3: '4x' under size"):
        hypotaxis.analyze("A dog.", norms=write("n.csv", "word,size\ndog,1\ncat,4x\nox,3\n"))


def test_a_wrapped_file_is_the_same_alone_and_beside_an_empty_one(write):
    text = "The committee met in the old library on Monday and agreed to put off its decision until spring. " * 6
    path = write("texts/a.txt", textwrap.fill(text, 70))
    write("texts/b.txt", "")
    with pytest.warns(hypotaxis.InputWarning, match="wrapped"):
        assert of_text(path, "mls")["mls"] == 18
    records = hypotaxis.analyze(path.parent, measures="mls").segments
    assert [record["source"]["measures"]["mls"] for record in records] == [18, None]
