import pytest
from reading import tsv

from hypotaxis import InputError
from hypotaxis.io.glossaries import read_glossary

TERMBASE = """<tbx><conceptEntry>
<langSec xml:lang="zh"><termSec><term>门</term></termSec></langSec>
<langSec xml:lang="en">
  <termSec><term>gate</term><administrativeStatus>deprecatedTerm-admn-sts</administrativeStatus></termSec>
  <termSec><term>portal</term><administrativeStatus></administrativeStatus></termSec>
  <termSec><term>door</term><administrativeStatus>preferredTerm-admn-sts</administrativeStatus></termSec>
</langSec>
</conceptEntry></tbx>"""


def test_a_termbase_whose_status_is_an_element(write):
    assert read_glossary(write("a.tbx", TERMBASE)).renderings["zh"] == {"门": ["door", "portal"]}


def test_the_full_name_is_taken_before_its_abbreviation(write):
    table = [["中文", "缩写", "英文全称"], ["印刷电路板", "PCB", "printed circuit board"]]
    assert "printed circuit board" in read_glossary(write("a.tsv", tsv(table))).terms


LONE_TERMS = {"螺杆": [], "底座": [], "夹具": []}


def chinese_terms(write, *lines):
    return read_glossary(write("a.txt", "\n".join([*lines, *LONE_TERMS]))).renderings["zh"]


@pytest.mark.parametrize(
    ("line", "term", "translations"),
    [
        ("压板 pressure plate", "压板", ["pressure plate"]),
        ("压板\u3000Pressure Plate", "压板", ["Pressure Plate"]),
        ("pressure plate 压板", "压板", ["pressure plate"]),
        ("泵 pump", "泵", ["pump"]),
        ("泵（Pump）", "泵", ["Pump"]),
        ("USB 接口 USB port", "USB 接口", ["USB port"]),
        ("USB 接口 = USB port", "USB 接口", ["USB port"]),
        ("USB 接口", "USB 接口", []),
        ("维生素 C", "维生素 C", []),
        ("Monte Carlo 方法", "Monte Carlo 方法", []),
    ],
)
def test_a_line_among_lone_terms_is_judged_by_itself(write, line, term, translations):
    assert chinese_terms(write, line) == {term: translations} | LONE_TERMS


@pytest.mark.parametrize("lines", [["valve 阀门"], ["阀门 Valve"], ["Valve 阀门", "泵 pump"]])
def test_a_line_that_may_be_a_term_or_a_pair_is_refused(write, lines):
    with pytest.raises(InputError, match=f"{lines[0]}' may be one term"):
        chinese_terms(write, *lines)


def test_a_row_that_terms_wrote_is_one_term(write):
    table = [["term", "kind", "stage"], ["缓存 cookie 文件", "term", "crf"], ["alpha 粒子", "term", "crf"]]
    assert read_glossary(write("a.tsv", tsv(table))).terms == ["缓存 cookie 文件", "alpha 粒子"]
