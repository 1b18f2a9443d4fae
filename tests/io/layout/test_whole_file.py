import logging

import pytest
from reading import FOUR_PAIRS, LAYOUTS, read_rows, tsv

import hypotaxis
from hypotaxis import InputError, InputWarning
from hypotaxis.io.labelled_texts import read_items
from hypotaxis.io.layout.pinyin import is_pinyin
from hypotaxis.io.layout.sampling import even_sample
from hypotaxis.pipeline.reading import open_texts

SOURCES, TARGETS = map(list, zip(*FOUR_PAIRS, strict=True))
WITH_PINYIN = [*FOUR_PAIRS[:2], ["我们回家吧。", "Let us go home."]]


@pytest.mark.parametrize(
    "name", ["header_flip.tsv", "header_as_row.tsv", "title.tsv", "alternating8.txt", "table_and_text.docx"]
)
def test_every_command_finds_the_same_source(name):
    pairs = [["猫睡了。", "The cat slept."]] * name.endswith("docx") + FOUR_PAIRS
    sources = [source for source, _ in pairs]
    assert read_rows(LAYOUTS / name) == pairs
    assert [sentence.text for sentence in hypotaxis.parse(LAYOUTS / name, jobs=1)] == sources
    assert [record["text"] for record in hypotaxis.split(LAYOUTS / name, jobs=1)] == sources


def test_a_table_of_pairs_is_graded_by_its_source():
    assert [item.lines for item in read_items(LAYOUTS / "header_as_row.tsv", None)] == [[text] for text in SOURCES]


@pytest.mark.parametrize(
    "header", [["内容", "English"], ["题目", "张三"], ["input", "pred"], ["Question", "Model A"], ["句子", "英文"]]
)
def test_a_header_is_no_segment_and_turns_nothing(write, header):
    assert read_rows(write("a.tsv", tsv([header, *FOUR_PAIRS]))) == FOUR_PAIRS


@pytest.mark.parametrize(
    "table",
    [
        [["第一章", "Chapter One"], *FOUR_PAIRS],
        [["引言", "Introduction"], *FOUR_PAIRS, ["结论", "Conclusion"]],
        [["灯灭了。", ""], *FOUR_PAIRS],
    ],
)
def test_a_first_row_that_is_like_others_is_a_segment(write, table):
    assert read_rows(write("a.tsv", tsv(table))) == table


def test_a_first_row_is_kept_where_the_others_are_labels_too_or_columns_are_numbered():
    assert read_rows(LAYOUTS / "first_row_lost.tsv")[0] == ["Wi-Fi", "WLAN"]
    assert read_rows(LAYOUTS / "header_as_row.tsv", columns=[1, 2])[0] == ["权利要求", "Claims"]


@pytest.mark.parametrize("name", ["a.tsv", "a.txt"])
@pytest.mark.parametrize("untranslated", ["雨停了。\t\n", "雨停了。\n"])
def test_translations_may_begin_late(write, name, untranslated):
    texts = open_texts(write(name, untranslated * 500 + "天黑了。\tIt got dark.\n" * 100))
    assert [row.cells for row in texts] == [["雨停了。", ""]] * 500 + [FOUR_PAIRS[1]] * 100
    assert texts.languages == ["zh", "en"]


def test_a_single_late_translation_is_found(write):
    assert read_rows(write("a.tsv", "雨停了。\t\n" * 3000 + tsv(FOUR_PAIRS[1:2])))[-1] == FOUR_PAIRS[1]


def test_pinyin_and_third_languages_are_no_translations(write):
    with pytest.warns(InputWarning, match=r"6 of 9 pieces .* the column Pinyin \(3: pinyin\)"):
        assert read_rows(LAYOUTS / "pinyin.tsv") == WITH_PINYIN
    unheaded = (LAYOUTS / "pinyin.tsv").read_text("utf-8").split("\n", 1)[1]
    with pytest.warns(InputWarning, match=r"column 2 \(3: pinyin\)"):
        assert read_rows(write("a.tsv", unheaded)) == WITH_PINYIN
    with pytest.warns(InputWarning, match=r"the column fr \(3: French\)"):
        assert open_texts(LAYOUTS / "zh_en_fr.tsv").names == ["zh", "en"]


def test_a_headed_column_that_translates_nothing_is_refused_until_columns_decides(write):
    notes = ["Mind the tense.", "A weather word.", "Compare lesson two.", "Very common."]
    rows = [[*pair, note] for pair, note in zip(FOUR_PAIRS, notes, strict=True)]
    path = write("a.tsv", tsv([["Chinese", "English", "Tips"], *rows]))
    with pytest.raises(InputError, match=r"Tips does not translate its source.*--columns"):
        open_texts(path)
    assert open_texts(path, columns="1,2").names == ["Chinese", "English"]


def test_prose_that_takes_turns_is_graded_by_its_source(write, caplog):
    with caplog.at_level(logging.INFO):
        [by_turns] = hypotaxis.grade(LAYOUTS / "alternating8.txt", jobs=1)
    assert "Left out: the translation" in caplog.text
    [alone] = hypotaxis.grade(write("a.txt", "\n".join(SOURCES)), jobs=1)
    assert (by_turns["language"], by_turns["score"]) == ("zh", alone["score"])


def test_notes_without_a_header_are_no_translation(write):
    notes = ["Mind the tense.", "A weather word.", "Compare lesson two.", "Very common."]
    path = write("a.tsv", tsv([*pair, note] for pair, note in zip(FOUR_PAIRS, notes, strict=True)))
    with pytest.warns(InputWarning, match=r"8 of 12 pieces .* column 3 \(4: “Mind the tense.”\)"):
        assert read_rows(path) == FOUR_PAIRS
    assert len(read_rows(path, columns=[1, 2, 3])[0]) == 3


def test_a_code_fence_is_no_row(write):
    assert read_rows(write("a.tsv", f"```tsv\n{tsv(FOUR_PAIRS)}```\n")) == FOUR_PAIRS


def test_a_file_in_a_third_language_is_refused(write):
    with pytest.raises(InputError, match=r"a\.txt is in Japanese"):
        read_rows(write("a.txt", "雨がやみました。\n私たちは家に帰りましょう。\n"))
    with pytest.raises(InputError, match="fr, is in French"):
        read_rows(LAYOUTS / "zh_en_fr.tsv", columns=["zh", "fr"])


def test_pinyin_is_told_from_english():
    assert all(map(is_pinyin, ["Yǔ tíng le.", "Nǐ hǎo", "wo3men hui2 jia1", "wo men hui jia ba", "Yìdiǎnr"]))
    assert not any(map(is_pinyin, ["He ran.", "She can change a tire.", "Beijing", "A café.", "Mr Lǔ left early.", ""]))


def test_a_handout_gives_its_pairs_and_names_the_rest(caplog):
    caplog.set_level(logging.INFO, "hypotaxis")
    assert read_rows(LAYOUTS / "handout_pinyin.docx") == WITH_PINYIN
    assert "6 of 9 pieces of text are in segments. Left out: pinyin (3: “Yǔ tíng le.”)." in caplog.text
    assert read_rows(LAYOUTS / "handout_notes.docx") == [
        ["雨停了，大家还不肯回家。", "The rain stopped, but nobody would go home."],
        ["老师示范了几次。", "The teacher demonstrated several times."],
        ["木料还没有干透。", "The wood is not yet dry."],
    ]
    assert "Left out: notes (3: " in caplog.text
    assert read_rows(LAYOUTS / "handout_title.docx") == read_rows(LAYOUTS / "same_line.txt")[:5]
    assert "10 of 11 pieces of text are in segments. Left out: headings (1: “第三课”)." in caplog.text


def test_a_line_may_hold_a_text_and_its_translation():
    lines = (LAYOUTS / "same_line.txt").read_text("utf-8").splitlines()
    assert read_rows(LAYOUTS / "same_line.txt") == [line.split(" ", 1) for line in lines]


@pytest.mark.parametrize("repeats", [1, 300])
def test_the_language_that_comes_first_in_each_pair_is_the_source(write, repeats):
    turned = [pair[::-1] for pair in FOUR_PAIRS] * repeats
    assert (
        read_rows(write("a.txt", "第三课\n" + "".join(f"{source}\n{target}\n" for source, target in turned))) == turned
    )


def test_two_lines_may_share_a_translation(write):
    lines = [
        *FOUR_PAIRS[0],
        "老师示范了几次。",
        "木料还没有干透。",
        "The teacher demonstrated, but the wood is not dry.",
    ]
    assert read_rows(write("a.txt", "\n".join(lines)))[1] == ["\n".join(lines[2:4]), lines[4]]


def test_unrelated_lines_in_two_languages_are_one_text(write):
    lines = ["雨停了。", "Prices rose in March.", "天黑了。", "Nobody signed the contract."]
    assert read_rows(write("a.txt", "\n".join(lines))) == [[line] for line in lines]


def test_a_doubtful_layout_is_refused_until_an_option_decides(write):
    lines = [text for pair in FOUR_PAIRS for text in (*pair, "Mind the tense of this verb.")]
    path = write("a.txt", "\n".join(lines))
    with pytest.raises(InputError, match=r"a\.txt, line 3: the languages take turns.*--documents.*--lines"):
        read_rows(path)
    assert read_rows(path, lines=True) == [[line] for line in lines]
    assert [source for source, _ in read_rows(path, documents=True) if source] == SOURCES


def test_lines_beside_a_translation_stay_as_they_are(write):
    lines = [text for pair in FOUR_PAIRS for text in pair]
    turned = [text for pair in FOUR_PAIRS for text in pair[::-1]]
    rows = read_rows(LAYOUTS / "alternating8.txt", write("a.txt", "\n".join(turned)))
    assert rows == [list(pair) for pair in zip(lines, turned, strict=True)]


def test_wrapped_lines_are_parsed_as_sentences_and_rules_are_graded_apart():
    with pytest.warns(InputWarning, match="joined"):
        assert len(hypotaxis.parse(LAYOUTS / "wrapped.txt", jobs=1)) == 2
    (grade,) = hypotaxis.grade(LAYOUTS / "rules.txt", jobs=1)
    rules = (LAYOUTS / "rules.txt").read_text("utf-8").splitlines()
    assert grade["score"] == hypotaxis.grade("\n\n".join(rules) + "\n。", jobs=1)[0]["score"]


def test_a_sample_comes_from_all_of_a_file():
    sample = even_sample(range(100_000), 100)
    assert sample == sorted(sample)
    assert 40 <= len(sample) <= 100
    assert sample[0] < 5_000 < 95_000 < sample[-1]
    assert {number % 2 for number in sample} == {0, 1}
