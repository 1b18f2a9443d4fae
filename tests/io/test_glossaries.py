from reading import tsv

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
