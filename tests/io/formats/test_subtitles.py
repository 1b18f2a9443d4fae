import pytest
from reading import PAIRS, read_rows, sample

import hypotaxis


def test_a_cue_of_names_alone_is_halved(write):
    text = sample("pairs.srt") + "\n3\n00:00:04,000 --> 00:00:05,000\nBERT\nBERT.\n"
    assert read_rows(write("a.srt", text)) == [*PAIRS, ["BERT", "BERT."]]


def test_notes_and_pronunciation_guides_are_no_text(write):
    text = "WEBVTT\n\n00:01.000 --> 00:02.000\n\nNOTE x\n\n00:02.000 --> 00:03.000\n<ruby>门<rt>men</ruby>开"
    assert read_rows(write("a.vtt", text)) == [["门开"]]


def test_a_character_reference_needs_its_semicolon(write):
    text = "1\n00:00:01,000 --> 00:00:02,000\nR&D&notes &amp; more"
    assert read_rows(write("a.srt", text)) == [["R&D&notes & more"]]


def cues(*texts):
    return "\n".join(f"{at}\n00:00:0{at},000 --> 00:00:0{at},900 X1:5\n{text}\n" for at, text in enumerate(texts, 1))


def test_an_empty_line_or_a_careless_timing_loses_no_text(write):
    text = (
        cues("I am late,\n\nso start.") + "\n2\n0:0:2,500 -> 0:0:3,000\nWalk.\n\n3\n00：00：05，000 --> 00：00：06\nGo."
    )
    assert read_rows(write("a.srt", text)) == [["I am late, so start."], ["Walk."], ["Go."]]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_subtitles_come_back_with_their_timings_tags_and_lines(written_back, newline):
    text = cues("{\\an8}Close the <i>valve</i>,\ncheck the lid.", "Open the valve.\nClose the valve.", "♪")
    draft = cues("{\\an8}关闭<i>阀门</i>，\n检查盖子。", "打开阀门。\n关闭阀门。", "♪")
    assert written_back("a.srt", text.replace("\n", newline)) == draft.replace("\n", newline)


def test_webvtt_keeps_its_notes_and_voices_and_escapes_a_draft(written_back, translator):
    translator.answers["阀门&盖子"] = "Valve & <lid"
    frame = "WEBVTT\n\nNOTE 阀门\n\n盖子\n00:01.000 --> 00:02.000 align:start\n<v 张三>{}\n"
    assert written_back("a.vtt", frame.format("阀门&amp;盖子")) == frame.format("Valve &amp; &lt;lid")


def test_bilingual_subtitles_keep_their_translations_and_gain_the_missing(written_back):
    done = "关闭阀门。\nShut it.", "门开了。\nIt opened."
    assert written_back("a.srt", cues(*done, "打开阀门。")) == cues(*done, "打开阀门。\nOpen the valve.")
    assert written_back("a.srt", cues("打开阀门。"), bilingual=True) == cues("打开阀门。\nOpen the valve.")


def test_subtitles_are_not_written_under_another_suffix(write, translator):
    with pytest.raises(hypotaxis.InputError, match=r"End it in \.srt"):
        hypotaxis.translate(write("a.srt", cues("打开阀门。")), output="b.vtt", jobs=1)


def test_an_empty_line_between_two_languages_parts_no_cue(write):
    assert read_rows(write("a.srt", cues(*map("\n\n".join, PAIRS)))) == PAIRS


def test_a_timing_needs_no_spaces(write):
    assert read_rows(write("a.srt", cues("Walk.") + "\n2\n00:00:06.000-->00:00:06.500\nGo.")) == [["Walk."], ["Go."]]


def test_rolling_captions_give_each_phrase_once(write):
    texts = [
        " \nwe<00:00:00.900><c> bake</c>",
        "we bake\n ",
        "we bake\nweigh<c> it</c>",
        "weigh it\n ",
        "weigh it\nstir",
    ]
    text = "WEBVTT\n\n" + cues(*texts)
    assert read_rows(write("a.vtt", text)) == [["we bake"], ["weigh it"], ["stir"]]


def test_a_line_that_is_said_again_stays(write):
    assert read_rows(write("a.srt", cues("Run!", "Run!", "Run!"))) == [["Run!"]] * 3
