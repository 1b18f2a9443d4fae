import textwrap
from pathlib import Path

import numpy as np
import pytest
from building import conllu, side
from hypothesis import given
from hypothesis import strategies as st

import hypotaxis
from hypotaxis.core.words import Words
from hypotaxis.metrics.indices.catalogue import FAMILIES, INDICES, SETS, IndexCounter, choose_families
from hypotaxis.metrics.indices.lexical import MATTR_WINDOW
from hypotaxis.metrics.indices.readability import syllables
from hypotaxis.metrics.indices.taassc import constructions
from hypotaxis.metrics.indices.tree_queries import Trees
from hypotaxis.metrics.measure import by_segment, measure_values


def measured(text, measures, **options):
    return hypotaxis.analyze(text, measures=measures, **options).summary["source"]


def of_trees(measures, language, *specs):
    tally = IndexCounter(choose_families(measures, [language], False))
    return measure_values(tally.indices, by_segment(tally([side(*specs)], [""]))[0])


def test_the_families_have_their_published_sizes_and_no_key_twice():
    assert [len(SETS[name][0].indices) for name in ("l2sca", "clause", "phrase")] == [14, 32, 132]
    assert len(INDICES) == sum(len(own.indices) for own in FAMILIES)
    assert not INDICES.keys() & SETS.keys()


@pytest.mark.parametrize(
    ("text", "counts"),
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
def test_l2sca_counts(text, counts):
    found = measured(text, "l2sca")["counts"]
    assert " ".join(str(found[f"l2sca_{key}"]) for key in "W S VP C T DC CT CP CN".split()) == counts


def test_one_index_alone_is_as_in_a_full_run():
    text = "The fan stops when the lid opens."
    alone, full = (measured(text, own)["measures"] for own in ("DC/C", "all"))
    assert alone["dc_c"] == full["dc_c"] == 0.5
    assert "mls" not in alone
    assert "zh_mls" not in full


def test_clauses_and_noun_phrases():
    found = measured("She will not give the small boy a book. He is happy.", "taassc")["measures"]
    wanted = {"cl_av_deps": 3, "cl_ndeps_std_dev": 1, "modal_per_cl": 0.5, "neg_per_cl": 0.5, "acomp_per_cl": 0.5}
    wanted |= {"nsubj_per_cl": 1, "iobj_per_cl": 0.5, "advmod_per_cl": 0, "av_nominal_deps": 0.75}
    wanted |= {"av_nominal_deps_nn": 1.5, "nominal_deps_nn_stdev": 0.5, "amod_iobj_deps_struct": 1}
    wanted |= {"det_all_nominal_deps_struct": 0.5, "av_nsubj_deps_nn": None, "vac_attested": 1}
    assert {key: found[key] for key in wanted} == pytest.approx(wanted)


def test_frames_and_their_frequency():
    words = Words.of(hypotaxis.pipeline.loading.load_model().parser.sides(["She gave him a book. He is happy."]))
    assert constructions(Trees(words, np.zeros(1)))[1:] == (["give", "be"], ["nsubj-v-iobj-dobj", "nsubj-v-acomp"])
    common, rare = (measured(f"They {own} it.", "vac")["measures"]["vac_verb"] for own in ("made", "endorsed"))
    assert common > rare + 1


def test_a_very_long_sentence_is_counted():
    text = "The device has " + ", ".join(["a red lever that moves"] * 40) + "."
    assert measured(text, "l2sca,clause")["counts"]["l2sca_W"] == 203


def test_dependency_distances():
    found = of_trees("dependency", "zh", "她/4/nsubj 在/3/case 家/4/obl 修/0/root 钟/4/obj 。/4/punct")
    wanted = {"mdd": 1.5, "mhd": 1.25, "ndd": 1.0924, "head_final": 0.75, "head_initial": 0.25}
    assert found == pytest.approx(wanted, abs=1e-4)
    assert of_trees("mdd", "en", "a/2/dep b/0/root", "a/5/dep b/5/dep c/5/dep d/5/dep e/0/root") == {"mdd": 2.2}
    assert of_trees("mdd,ndd", "en", "a/0/root") == {"mdd": None, "ndd": None}


def test_chinese_units_and_chains():
    chain = (
        "昨天/4/nmod:tmod ，/1/punct 他/4/nsubj/PRON 买/0/root/VERB 书/4/obj ，/7/punct 看/4/parataxis/VERB 报/7/obj "
        "，/11/punct 我/11/nsubj/PRON 睡觉/4/parataxis/VERB"
    )
    found = of_trees("chinese", "zh", chain, "走/0/root/VERB")
    wanted = {"zh_mls": 5.5, "zh_mlc": 2.2, "zh_mltu": 2.75, "ncps": 2.5, "ntps": 2, "topic_chains": 0.5}
    wanted |= {"chain_clauses": 1, "zero_topics": 0.5, "mlttcu": 11 / 3, "stcu_ttcu": 4 / 3}
    assert {key: found[key] for key in wanted} == pytest.approx(wanted)


def test_collocations():
    spec = (
        "老师/5/nsubj 在/3/case/ADP 桌/5/obl 上/3/case/ADP 放/0/root/VERB 三/8/nummod/NUM 本/6/clf 书/5/obj",
        "放/0/root/VERB 书/1/obj",
    )
    found = of_trees("collocation", "zh", *spec)
    wanted = {"vo_ratio": 0.4, "sp_ratio": 0.2, "cn_ratio": 0.2, "pp_ratio": 0.2, "pv_ratio": 0, "an_rttr": None}
    wanted |= {"coll_rttr": 4 / 5**0.5, "vo_rttr": 0.5**0.5, "unique_rttr": 2 / (2**0.5 + 1)}
    assert {key: found[key] for key in wanted} == pytest.approx(wanted, abs=1e-4)


@given(
    st.lists(st.lists(st.sampled_from("abcdefghijklmnopqrstuvwxyz"), max_size=40), min_size=1, max_size=9), st.data()
)
def test_windows_and_overlap_run_on_through_segments_and_chunks(sentences, data):
    specs = [
        " ".join(f"{word}/{int(at > 0)}/{'dep' if at else 'root'}" for at, word in enumerate(own)) for own in sentences
    ]
    sides, cut = [side(*filter(None, [own])) for own in specs], data.draw(st.integers(0, len(specs) - 1))
    tally = IndexCounter(choose_families("mattr,sentence_overlap", ["en"], False))
    rows = [
        row
        for own, before in ((sides[:cut], []), (sides[cut:], sides[:cut]))
        if own
        for row in by_segment(tally(own, [""] * len(own), before))
    ]
    found = measure_values(tally.indices, {key: sum(row[key] for row in rows) for key in rows[0]})
    words, filled = [word for own in sentences for word in own], list(filter(None, sentences))
    windows = [len(set(words[at : at + MATTR_WINDOW])) / MATTR_WINDOW for at in range(len(words) - MATTR_WINDOW + 1)]
    shared = [not set(filled[at]).isdisjoint(filled[at - 1]) for at in range(1, len(filled))]
    wanted = {key: np.mean(own) if own else None for key, own in (("mattr", windows), ("sentence_overlap", shared))}
    assert found == pytest.approx(wanted)


def test_word_levels_leave_out_names_and_numbers():
    english = measured("Anna has 3 dogs and a ubiquitous xylotomy.", "lexical")["measures"]
    assert (english["cefr_a1"], english["word_length"]) == pytest.approx((4 / 6, 29 / 6), abs=1e-4)
    simple, traditional = (measured(own, "hsk")["measures"] for own in ("我喜欢学习汉语。", "我喜歡學習漢語。"))
    assert simple == traditional
    assert simple["hsk_1"] == 1
    general, special = (measured(f"I see the {own}.", "noun_hypernymy")["measures"] for own in ("animal", "poodle"))
    assert general["noun_hypernymy"] + 4 < special["noun_hypernymy"]


def test_formulas():
    words = "the table makes jumped wanted radio beautiful boxes station"
    assert list(map(syllables, words.split())) == [1, 2, 1, 1, 2, 3, 3, 2, 2]
    assert measured("The cat sat on the mat.", "flesch")["measures"]["flesch"] == pytest.approx(116.145)


def test_a_folder_gives_a_row_a_text_and_says_what_it_left_out(run, write):
    write("texts/a.txt", "The fan stops when the lid opens.\n\nIt is safe. 盖子一打开，风扇就停了。\n")
    write("texts/b.txt", "She left.\n")
    done = run("analyze", "texts", "--measures", "L2SCA", "-o", "out.csv", "-o", "out.jsonl", "-o", "out.xlsx")
    assert "leave out, as not English: 1." in " ".join(done.out.split())
    rows = hypotaxis.report(Path("out.jsonl")).segments
    assert [(own["document"], own["source"]["measures"]["c_s"]) for own in rows] == [("a.txt", 1.5), ("b.txt", 1)]
    assert len(hypotaxis.select(Path("out.jsonl"), "dc_c > 0").segments) == 1


def test_indices_are_pooled_compared_and_shown(examples, write, visit):
    texts = [examples / name for name in ("zh.txt", "literal.txt", "free.txt")]
    result = hypotaxis.analyze(*texts, measures="all", output=write("page.html", ""))
    literal = result.summary["translations"][0]
    assert literal["change"]["ted"] == np.mean([own["translations"][0]["change"]["ted"] for own in result.segments])
    assert literal["intervals"]["mlt"][0] < literal["measures"]["mlt"] < literal["intervals"]["mlt"][1]
    assert {"mlt", "ted", "cl_ndeps_std_dev"} <= {own["measure"] for own in result.summary["comparisons"]}
    assert f"{literal['measures']['dc_c']:.3f}" in visit("page.html").locator("tr", has_text="DC/C").inner_text()


@pytest.mark.parametrize("lines", [["", "好。"], ["……", "Go."], ["?", "1"]])
def test_segments_without_words_have_no_values(lines):
    with np.errstate(all="raise"):
        found = hypotaxis.analyze(lines, [""] * 2, measures="all").segments[0]
    assert set(found["source"]["measures"].values()) == {None}


def test_given_trees_need_no_penn_tags(write):
    found = measured(write("a.conllu", conllu("Dogs/2/nsubj bark/0/root/VERB")), "all")["measures"]
    assert (found["t_s"], found["mdd"]) == (1, 1)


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
    found = hypotaxis.analyze("The dogs see ideas and cats.", norms=write("n.csv", table)).summary["source"]["measures"]
    wanted = {"norm_conc_m": 10 / 3, "norm_conc_m_coverage": 0.75, "norm_rt": 650, "norm_rt_coverage": 0.5}
    assert {key: own for key, own in found.items() if key.startswith("norm")} == pytest.approx(wanted)


def test_a_bad_rating_is_named(write):
    with pytest.raises(hypotaxis.InputError, match="row 3: '4x' under size"):
        hypotaxis.analyze("A dog.", norms=write("n.csv", "word,size\ndog,1\ncat,4x\nox,3\n"))


def test_a_wrapped_file_is_the_same_alone_and_beside_an_empty_one(write):
    text = "The committee met in the old library on Monday and agreed to put off its decision until spring. " * 6
    path = write("texts/a.txt", textwrap.fill(text, 70))
    write("texts/b.txt", "")
    with pytest.warns(hypotaxis.InputWarning, match="wrapped"):
        assert measured(path, "mls")["measures"]["mls"] == 18
    assert [own["source"]["measures"]["mls"] for own in hypotaxis.analyze(path.parent, measures="mls").segments] == [
        18,
        None,
    ]
