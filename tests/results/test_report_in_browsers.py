"""The report's address, marks, exports and printing, in Chromium and in Firefox."""

import base64
import csv
from xml.etree import ElementTree

import pypdfium2
import pytest
from PIL import Image
from selenium.webdriver import Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait

import hypotaxis

SVG = "{http://www.w3.org/2000/svg}"
PARTS = ["the frame carries a wheel", "the motor turns a shaft", "the lever lifts a plate", "the pump fills a tank"]
LONG_SOURCE = "机架带有车轮，电机转动轴，杠杆抬起板，泵注满水箱，" * 4 + "涂层厚0.35毫米。"
LONG_TRANSLATION = ", ".join(PARTS * 4).capitalize() + ", and the coating is {} mm thick."
ROWS = [
    ("门没有开。", "The door didn’t open.", "The door did not open."),
    (
        "𠮷田说涂层厚０.３５毫米。",
        "Yoshida says the coating is 0.35 mm thick.",
        "Yoshida 𠮷 says the coating is 3.5 mm thick.",
    ),
    ("两块电池都坏了。", "Both batteries are broken.", "Both cells are broken."),
    ("他写了一个公式。", '=1+1, "he wrote" a formula.', "He wrote a formula."),
    (LONG_SOURCE, LONG_TRANSLATION.format("0.35"), LONG_TRANSLATION.format("3.5")),
]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    source, good, bad = map(list, zip(*ROWS, strict=True))
    systems = {"newstest2022.zh-en.hyp.Careful.en": good, "newstest2022.zh-en.hyp.Online-W.en": bad}
    hypotaxis.analyze(source, systems, glossary={"电池": "battery"}, output=path)
    return path.as_uri()


class Tab:
    def __init__(self, driver, report):
        self.driver = driver
        self.report = report

    def wait_until(self, condition):
        return WebDriverWait(self.driver, 15, poll_frequency=0.05).until(lambda _: condition())

    def find(self, selector):
        return self.wait_until(lambda: self.driver.find_element(By.CSS_SELECTOR, selector))

    def load(self, address=""):
        self.driver.get("about:blank")
        self.driver.get(self.report + address)
        self.find("#list:not([aria-busy])")

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(node => node.textContent)"
        return self.driver.execute_script(script, selector)

    def choose(self, name, value):
        Select(self.find(f"[name={name}]")).select_by_value(value)

    def open_first(self):
        self.find(".segment .place").click()
        self.find(".trees svg")

    def state(self):
        """Returns the controls that are set, the listed segments, the open ones, and the chosen tabs."""
        controls = self.driver.execute_script("return [...new FormData(document.forms.view)].filter(pair => pair[1])")
        shown = (self.texts(selector) for selector in (".place b", "[open] .place b", "[open] .drawn > small"))
        return dict(controls), *shown

    def download(self, button, name):
        self.find(button).click()
        path = self.driver.downloads / name
        self.wait_until(lambda: path.exists() and path.stat().st_size and not list(path.parent.glob("*.part")))
        return path


@pytest.fixture
def tab(driver, report):
    return Tab(driver, report)


def test_the_view_survives_reload_back_and_sending(tab):
    tab.load()
    states = [tab.state()]
    tab.find("[name=search]").send_keys("coating")
    states.append(tab.state())
    tab.choose("sort", "sentence_length")
    states.append(tab.state())
    tab.open_first()
    final = ({"search": "coating", "sort": "sentence_length"}, ["#5", "#2"], ["#5"], ["Careful"])
    assert tab.state() == final
    tab.find(".tabs button:last-child").send_keys(Keys.ENTER)
    final = (*final[:3], ["Online-W"])
    assert tab.state() == final
    assert tab.driver.switch_to.active_element.text.startswith("Online-W")
    address = tab.driver.current_url.removeprefix(tab.report)

    tab.driver.refresh()
    tab.wait_until(lambda: tab.state() == final)
    for state in reversed(states):
        tab.driver.back()
        tab.wait_until(lambda state=state: tab.state() == state)
    tab.driver.forward()
    tab.wait_until(lambda: tab.state() == states[1])

    tab.load(address)
    assert tab.state() == final
    assert abs(tab.driver.execute_script("return document.querySelector('.segment').getBoundingClientRect().top")) < 5


def test_a_flagged_segment_opens_on_its_fault(tab):
    tab.load()
    tab.driver.find_element(By.PARTIAL_LINK_TEXT, "numbers (2)").click()
    assert tab.texts("#match-count") == ["2 of the 5 segments: those with the flag numbers in Online-W."]
    tab.choose("side", "")
    tab.open_first()
    assert tab.state()[2:] == (["#2"], ["Online-W"])
    source, translation = (tab.texts(f"[open] .side:nth-child({n}) mark.fault[data-number='1']") for n in (1, 2))
    assert "０.３５毫米".endswith(*source)
    assert "3.5 mm".endswith(*translation)
    assert "3.5" in tab.find("[open] .message").text


def test_a_long_tree_is_wrapped_and_scrolled_to_its_mark(tab):
    tab.load("#segments?search=%235&open=5:Online-W")
    bands, is_narrow, scrolled, is_in_view = tab.driver.execute_script("""
        const trees = document.querySelector(".trees");
        const [box, mark] = [trees, trees.querySelector(".chosen.fault")].map(node => node.getBoundingClientRect());
        const isInView = box.top <= mark.top && mark.bottom <= box.bottom;
        const isNarrow = trees.scrollWidth <= trees.clientWidth;
        return [trees.querySelectorAll("svg").length, isNarrow, trees.scrollTop, isInView];
    """)
    assert bands > 3
    assert is_narrow
    assert scrolled > 0
    assert is_in_view
    words = tab.driver.execute_script(
        "return [...document.querySelectorAll('.word')].map(word => word.firstChild.data)"
    )
    assert sorted("".join(words)) == sorted("".join(ROWS[4][::2]).replace(" ", ""))


def test_search_folds_and_marks_and_a_term_leads_to_its_forms(tab):
    tab.load("#segments?search=DIDN'T")
    assert tab.texts("#list mark.found") == ["didn’t"]
    tab.find("[name=search]").send_keys(len("DIDN'T") * Keys.BACKSPACE, "厚0.35")
    assert tab.texts("#list mark.found")[:2] == ["厚", "０.３５"]
    tab.load("#segments?has=term>电池&side=Careful")
    assert tab.texts("#list mark.term.found") == ["电池", "batteries"]


def test_figures_and_tables_are_saved(tab):
    tab.load("#segments?search=formula&open=4")
    histogram = ElementTree.parse(tab.download(".histogram .exports button", "words-a-sentence-distribution.svg"))
    labels = {text.text for text in histogram.iter(f"{SVG}text")}
    assert {"Words a sentence", "Online-W", "0", "2", "30", "60"} <= labels
    assert "SVG" not in labels
    assert "rgb(0, 101, 160)" in {bar.get("fill") for bar in histogram.iter(f"{SVG}rect")}

    tree = ElementTree.parse(tab.download(".trees .exports button", "segment-4-careful.svg"))
    assert {"公式", "formula", "nsubj"} <= {text.text for text in tree.iter(f"{SVG}text")}
    with Image.open(tab.download(".trees .exports button:nth-child(2)", "segment-4-careful.png")) as image:
        assert image.width == 4 * int(tree.getroot().get("width"))
        darkest, lightest = image.convert("L").getextrema()
    assert darkest < 60
    assert lightest == 255

    def read_csv(button, name):
        return list(csv.DictReader(tab.download(button, name).read_text("utf-8-sig").splitlines()))

    flags = {row["Flag"]: row for row in read_csv("#flags ~ .exports button", "flags.csv")}
    assert (flags["numbers"]["Careful"], flags["numbers"]["Online-W"]) == ("0", "2")
    (row,) = read_csv("#save-list", "segments.csv")
    assert (row["segment"], row["source"], row["Careful"]) == ("4", ROWS[3][0], "'" + ROWS[3][1])


def test_print_has_closed_tables_and_legible_trees(tab):
    tab.load("#segments?search=%235&open=5")
    closed = tab.texts("details:not([open]) > summary")
    document = pypdfium2.PdfDocument(base64.b64decode(tab.driver.print_page()))
    text = ""
    word_widths = []
    for page in document:
        text_page = page.get_textpage()
        text += text_page.get_text_range()
        searcher = text_page.search("shaft")
        while match := searcher.get_next():
            start, length = match
            word_widths.append(text_page.get_charbox(start + length - 1)[2] - text_page.get_charbox(start)[0])
    assert text.count("1-10 words") == len(tab.texts("table.strata")) > 1
    in_trees = [width for width in word_widths if width > 1.25 * min(word_widths)]  # their type is the largest
    assert len(in_trees) == LONG_TRANSLATION.count("shaft"), word_widths
    assert tab.texts("details:not([open]) > summary") == closed
