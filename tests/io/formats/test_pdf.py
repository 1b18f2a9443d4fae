import pytest
from reading import read_rows

from hypotaxis import InputError

FONTS = """/F0 <</Subtype/Type1/BaseFont/Courier>> /F1 <</Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H
/DescendantFonts[<</Subtype/CIDFontType0/BaseFont/STSong-Light
/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>>>]>>"""


def line(text, y, x=50, size=10):
    font, encoding = ("F0", "ascii") if text.isascii() else ("F1", "utf-16-be")
    return f"BT /{font} {size} Tf {x} {y} Td <{text.encode(encoding).hex()}> Tj ET\n"


def column(*texts, x=50):
    return "".join(line(text, 700 - 12 * index, x) for index, text in enumerate(texts))


def pdf(*pages):
    """PDFium finds the objects without a table of their offsets."""
    kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
    for content in pages:
        page = f"/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<<{FONTS}>>>>/Contents {len(objects) + 2} 0 R"
        objects += [f"<</Type/Page{page}>>", f"<</Length {len(content)}>>\nstream\n{content}\nendstream"]
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode()


def paragraphs(write, *pages):
    return [text for (text,) in read_rows(write("a.pdf", pdf(*pages)))]


def test_a_paragraph_runs_on_past_running_heads_and_footnotes(write):
    first = line("The carpenter", 730, size=14) + column(
        "Last winter the old man gave his", "tools to a school for the re-"
    )
    first += line("A note on the tools.", 90, size=7)
    second = column("search of wood.", "The rain stopped.")
    pages = [line("Village News", 770) + page + line(str(number), 40) for number, page in enumerate([first, second], 1)]
    assert paragraphs(write, *pages) == [
        "The carpenter",
        "Last winter the old man gave his tools to a school for the research of wood.",
        "A note on the tools.",
        "The rain stopped.",
    ]


def test_chinese_in_two_columns(write):
    left = column("去年冬天，住在河对岸的那位", "老木匠把用了四十年的工具都")
    right = column("送给了学校。", "孩子们起初不敢碰。", x=300)
    sentence = "去年冬天，住在河对岸的那位老木匠把用了四十年的工具都送给了学校。"
    assert paragraphs(write, left + right) == [sentence, "孩子们起初不敢碰。"]


def test_raised_text_stays_distinct(write):
    page = line("Add 10", 700) + line("5", 704, x=86, size=6) + line(" drops.", 700, x=90)
    assert paragraphs(write, page) == ["Add 10⁵ drops."]


def test_a_gap_parts_two_cells(write):
    assert paragraphs(write, line("材料", 700) + line("硬度", 700, x=200)) == ["材料 硬度"]


def test_a_scan_is_refused(write):
    picture = "BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 00> EI"
    with pytest.raises(InputError, match="Run OCR"):
        paragraphs(write, picture, picture, line("Scanned by me.", 700))
