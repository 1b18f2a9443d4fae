from collections import Counter

from building import tree

import hypotaxis
from hypotaxis.evaluation.affixes import Guesser, entropy, unknown_words
from hypotaxis.parsing.graphs import read_config
from hypotaxis.training.parser.second_treebank import agreement


def test_segmented_text_teaches_its_standard(write):
    lines = [
        "去年冬天 ， 老木匠 修理 了 老木匠 的 椅子 。",
        "去年冬天 我 看见 了 老木匠 。",
        "老木匠 去年冬天 来 了 。",
    ]
    assert "老木匠" not in hypotaxis.parse("他是老木匠。")[0].words
    assert "老木匠" in hypotaxis.parse("他是老木匠。", model=hypotaxis.train_parser(lines, output="mine"))[0].words


def test_trees_agree_as_far_as_their_phrases_do_not_cross():
    gold = tree("a/2/dep b/4/dep c/4/dep d/0/root")
    assert agreement(gold, tree("a/4/dep b/1/dep c/4/dep d/0/root")) == 2 / 3  # other heads, the same phrases
    assert agreement(gold, tree("a/4/dep b/3/dep c/4/dep d/0/root")) == 1 / 3


def test_a_second_treebank_is_learned_in_the_first_ones_conventions(treebank, write, caplog):
    caplog.set_level("INFO", "hypotaxis")
    trees = treebank.read_text("utf-8").split("\n\n")
    first = write("first.conllu", "\n\n".join(trees[:4]).replace("\tnsubj\t", "\tsubject\t"))
    second = write("second.conllu", "\n\n".join(trees[:9]).replace("\tnsubj\t", "\tagent\t"))
    folder = hypotaxis.train_parser(first, second=[second], output="mine")
    relations = hypotaxis.parse("孩子们起初不敢碰。", model=folder)[0].relations
    assert "subject" in relations
    assert "agent" not in read_config(folder / "zh")["labels"]["relations"]
    assert "Converted the second treebank" in caplog.text
    assert "kept 0" not in caplog.text


def test_the_affix_with_the_lower_entropy_guesses():
    known = [tree("机器/0/root 电器/1/dep 打开/1/dep/VERB 打字/1/dep/VERB 打手/1/dep")]
    assert entropy(Counter(a=1, b=1, c=2)) == 1.5
    assert (Guesser(known)("打印器"), Guesser(known)("打印")) == ("NOUN", "VERB")
    gold = predicted = [tree("机器/0/root 打印/1/dep 仪器/1/dep")]
    assert unknown_words(known, gold, predicted) == {"words": 2, "model": 100, "affixes": 50}
