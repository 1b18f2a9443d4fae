from reading import PAIRS, read_rows, sample


def test_a_control_code_parts_two_words(write):
    text = sample("version_2.xliff").replace("light went", 'light<cp hex="000B"/>went')
    assert read_rows(write("a.xlf", text)) == PAIRS


def test_text_outside_the_segments_keeps_its_unit_whole(write):
    text = sample("pairs.sdlxliff").replace('<mrk mtype="seg" mid="2">The light went out.</mrk>', "The light went out.")
    assert read_rows(write("a.sdlxliff", text)) == [["门开了。灯灭了。", "The light went out. The door opened."]]
