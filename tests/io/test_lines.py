import pytest

from hypotaxis import InputError, parse
from hypotaxis.core.limits import MAX_LINE_LENGTH
from hypotaxis.io.lines import open_lines

SIMPLIFIED = ["电机转动。", "", "阀门在压力过高时自动开启，水泵随后停止。"]
TRADITIONAL = ["電機轉動。", "", "閥門在壓力過高時自動開啟，水泵隨後停止。"]
ENGLISH = ["The café’s “new” pump stops.", "", "It costs £5 – or so."]


@pytest.mark.parametrize(
    ("lines", "encoding"),
    [
        *((SIMPLIFIED, name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-32", "gbk", "gb18030")),
        *((TRADITIONAL, name) for name in ("big5", "gbk", "utf-16")),
        *((ENGLISH, name) for name in ("utf-8", "cp1252", "utf-16")),
        (["电机转动。"], "gbk"),
        (["電機轉動。"], "big5"),
        (["The café is shut."], "cp1252"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_usual_encodings_and_line_ends_read_alike(write, lines, encoding, newline):
    assert list(open_lines(write("a.txt", newline.join(lines) + newline, encoding), "source")) == lines


def test_chinese_that_begins_after_much_ascii_is_still_told(write):
    path = write("a.txt", "plain words\n" * 40_000 + "\n".join(SIMPLIFIED), "gbk")
    assert list(open_lines(path, "source"))[-3:] == SIMPLIFIED


def test_gbk_that_is_valid_utf8_is_read_when_named_and_else_refused(write):
    path = write("a.txt", "芯片系统", "gbk")
    assert parse(path, encoding="gbk")[0].text == "芯片系统"
    with pytest.raises(InputError, match="No Chinese was found"):
        parse(path)


def test_bytes_that_read_as_well_in_two_encodings_are_not_guessed(write):
    path = write("a.txt", "It’s shut.", "cp1252")
    with pytest.raises(InputError, match="as well in gb18030 as in cp1252"):
        parse(path)
    assert parse(path, encoding="cp1252")[0].text == "It’s shut."


def test_a_named_encoding_spares_a_file_that_is_plainly_utf8(write):
    assert list(open_lines(write("a.txt", "It’s open."), "source", "gb18030")) == ["It’s open."]


def test_messy_utf8_is_still_utf8(write):
    text = "★★★(╯°□°)╯︵┻━┻ ①②③ é"
    assert list(open_lines(write("a.txt", text), "source")) == [text]


def test_only_line_feeds_end_lines(write):
    assert list(open_lines(write("a.txt", "a\u2028b\x0bc\rd\x85\ne\n"), "source")) == ["a\u2028b\x0bc\rd\x85", "e"]


def test_a_bad_byte_is_reported_with_its_line(write):
    path = write("a.txt", "门开了。\n".encode() * 30_000 + b"\xff\n")
    with pytest.raises(InputError, match=r"a\.txt, line 30001"):
        list(open_lines(path, "source"))


def test_a_line_at_the_limit_is_read_and_one_past_it_is_refused(write):
    assert len(next(iter(open_lines(write("a.txt", "门" * MAX_LINE_LENGTH + "\r\n"), "source")))) == MAX_LINE_LENGTH
    with pytest.raises(InputError, match="line 2: longer than the limit of 100,000"):
        list(open_lines(write("b.txt", "a\n" + "门" * (MAX_LINE_LENGTH + 1)), "source"))


def test_a_string_never_opens_a_file(write):
    write("secret.txt", "门开了。")
    write("secret", "门开了。")
    assert parse("secret")[0].text == "secret"
    with pytest.raises(InputError, match="pass Path"):
        parse("secret.txt")
