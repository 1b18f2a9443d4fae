from reading import PAIRS, read_rows, sample


def test_a_cue_of_names_alone_is_halved(write):
    text = sample("pairs.srt") + "\n3\n00:00:04,000 --> 00:00:05,000\nBERT\nBERT.\n"
    assert read_rows(write("a.srt", text)) == [*PAIRS, ["BERT", "BERT."]]


def test_notes_and_pronunciation_guides_are_no_text(write):
    text = "WEBVTT\n\n00:01.000 --> 00:02.000\n\nNOTE x\n\n00:02.000 --> 00:03.000\n<ruby>门<rt>men</ruby>开"
    assert read_rows(write("a.vtt", text)) == [["门开"]]


def test_a_character_reference_needs_its_semicolon(write):
    text = "1\n00:00:01,000 --> 00:00:02,000\nR&D&notes &amp; more"
    assert read_rows(write("a.srt", text)) == [["R&D&notes & more"]]
