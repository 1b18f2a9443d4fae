import zipfile
from pathlib import Path

import pytest
from reading import PAIRS, read_rows

from hypotaxis import InputError

PAGES = {
    '<meta charset="utf-8"><style>p {}</style><div><p>Tom &amp; Jerry left.</p>\n<p>It&nbsp;rained.</p></div>': [
        "Tom & Jerry left.",
        "It rained.",
    ],
    "<!-- saved --><p>The <b>do</b>or\n opened.<p>It shut.": ["The door opened.", "It shut."],
    "<nav>Home</nav><script>go()</script><p hidden>No.</p><pre><code>x = 1</code></pre>Yes.": ["Yes."],
    '<p>Add 10<sup>5</sup> drops.<sup><a href="#n">1</a></sup></p>': ["Add 10⁵ drops."],
    "<div><ruby>门<rt>mén</rt></ruby>开\n了。<br><br>灯灭了。</div>": ["门开了。", "灯灭了。"],
    "<html><head><title/></head><body><p>One.</p></body></html><p>Two.</p>": ["One.", "Two."],
    "<table><tr><td>Menu</td><td><h1>News</h1><p>One.</p></td></tr></table>": ["Menu", "News", "One."],
    "<ul><li>One.<ul><li>Two.</li></ul>Three.</li></ul>": ["One.", "Two.", "Three."],
}
CONTAINER = '<container><rootfiles><rootfile full-path="book/a.opf"/></rootfiles></container>'
PACKAGE = """<package><manifest>
    <item id="toc" href="toc.xhtml" media-type="application/xhtml+xml" properties="nav"/>
    <item id="b" href="a.xhtml" media-type="application/xhtml+xml"/>
    <item id="a" href="text/ch%201.xhtml" media-type="application/xhtml+xml"/>
</manifest><spine><itemref idref="toc"/><itemref idref="a"/><itemref idref="b"/></spine></package>"""


@pytest.mark.parametrize("page", PAGES)
def test_a_page_gives_the_text_that_it_shows(write, page):
    assert read_rows(write("a.html", page)) == [[text] for text in PAGES[page]]


def test_a_table_of_pairs_with_a_merged_cell(write):
    page = """<!DOCTYPE html><table><tr><th>中文<th>English
        <tr><td rowspan=2>门开了，灯灭了。<td>The door opened.<tr><td>The light went out.
        <tr><td>水开了。<td>The water boiled.</table>"""
    merged = ["门开了，灯灭了。", "The door opened. The light went out."]
    assert read_rows(write("no_suffix", page)) == [merged, ["水开了。", "The water boiled."]]


def test_a_page_that_is_nested_too_deeply_is_not_cut_short(write):
    with pytest.raises(InputError, match="depth"):
        read_rows(write("a.html", "<p>One.</p>" + "<div>" * 5_000 + "Two."))


def book(**more_parts):
    def page(text):
        return f'<?xml version="1.0"?><html><head><title>Book</title></head><body><p>{text}</p></body></html>'

    with zipfile.ZipFile("a.epub", "w") as archive:
        archive.writestr("META-INF/container.xml", CONTAINER)
        archive.writestr("book/a.opf", PACKAGE)
        archive.writestr("book/toc.xhtml", page("目录"))
        archive.writestr("book/a.xhtml", page(PAIRS[1][0]).encode("utf-16"))
        archive.writestr("book/text/ch 1.xhtml", page('门开<span epub:type="pagebreak">7</span>了。'))
        for name, content in more_parts.items():
            archive.writestr(f"META-INF/{name}.xml", content)
    return Path("a.epub")


@pytest.mark.usefixtures("write")
def test_a_book_is_read_in_the_order_of_its_spine():
    assert read_rows(book()) == [[source] for source, _ in PAIRS]


@pytest.mark.usefixtures("write")
def test_a_locked_book_is_refused():
    with pytest.raises(InputError, match="DRM"):
        read_rows(book(encryption='<encryption><CipherReference URI="book/a.xhtml"/></encryption>'))
