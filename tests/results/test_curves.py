import pytest
from lxml import etree

from hypotaxis.results.html.curves import chart


@pytest.mark.parametrize("values", [[1.0, 4.0, 2.5], [0.0, 0.0, 0.0], [7.0]], ids=["varied", "flat", "one point"])
def test_a_chart_has_its_titles_and_labels_as_text(values):
    labels = ["<10", "20", "40"][: len(values)]
    svg = etree.fromstring(chart("Texts", labels, "Accuracy", {"A & B": values, "C": values}))
    assert {"Texts", "Accuracy", "A & B", "C (dashed)", *labels} <= set(svg.itertext())
