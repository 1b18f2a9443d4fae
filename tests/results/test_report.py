import pytest

import hypotaxis
from hypotaxis.results.batch import Batch
from hypotaxis.results.html.report import Page


@pytest.fixture
def result(examples):
    return hypotaxis.analyze(*(examples / name for name in ("zh.txt", "literal.txt", "free.txt")))


def listed(page):
    return [int(text[1:]) for text in page.locator(".place b").all_text_contents()]


def test_segments_are_searched_sorted_and_reached_from_numbers(result, write, visit):
    result.save("r.html")
    page = visit("r.html")
    assert listed(page) == list(range(1, 9))
    assert page.evaluate("document.documentElement.scrollWidth") == 1280
    page.fill("[name=search]", "PRESSURE plate")
    assert listed(page) == [6]
    page.locator("figure", has_text="Reconstruction cost").first.locator("tr", has_text="free").locator("a").click()
    costs = {
        own["segment"]: round(own["translations"][1]["change"]["reconstruction_cost"], 3) for own in result.segments
    }
    assert listed(page) == sorted(costs, key=lambda segment: -costs[segment])
    page.locator("#groups ~ div tr", has_text="relative clause").first.locator("a").first.click()
    assert listed(page) == [own["segment"] for own in hypotaxis.select(result, "relative_clause").segments]


def test_a_segment_opens_into_both_trees_with_links_and_spans(result, write, visit):
    result.save("r.html")
    page, record = visit("r.html"), result.segments[0]
    page.locator(".segment summary").first.click()
    for side in record["translations"]:
        page.locator(".inside button", has_text=side["name"]).click()
        words = [
            word for own in (record["source"], side) for sentence in own["sentences"] for word in sentence["words"]
        ]
        assert page.locator(".word").evaluate_all("all => all.map(own => own.firstChild.data)") == words
        assert page.locator(".link").count() == len(side["links"])
        assert page.locator(".span").count() == len(record["source"]["sentences"][0]["spans"]) > 0


def test_text_stays_text(write, visit):
    texts = ["</script><script>alert(1)</script>", "<img src=x onerror=alert(1)> <!-- {{ 7 * 7 }}", "𠀀 &amp; \u2028"]
    name = "\"'><img src=y>"
    hypotaxis.analyze(["门开了。", "如果<b>灯</b>灭了，他就走。", ""], {name: texts}, output="r.html")
    page = visit("r.html")
    for row in page.locator(".segment summary").all():
        row.click()
    assert page.locator(".side:nth-child(2) .text").evaluate_all("all => all.map(own => own.firstChild.data)") == texts
    assert (name in page.inner_text("h1"), page.locator("img").count()) == (True, 0)


def test_a_long_result_says_what_it_sampled_and_counts_all(write, visit):
    good, empty = hypotaxis.analyze(["门开了。"] * 2, ["The door opened.", ""]).segments
    records = [(empty if at % 500 == 7 else good) | {"segment": at} for at in range(1, 2_001)]
    summary, page = hypotaxis.report(hypotaxis.Analysis({"segments": 1}, records, [])).summary, Page(sides=200)
    page.add(Batch(records).glimpse)
    shown = visit(write("r.html", page.render(summary)))
    assert "100 of the 2,000 segments: 4 flagged" in shown.inner_text("#sampled")
    assert page.sample.histograms["depth"].sum(1).tolist() == [2_000, 1_996]
    shown.select_option("[name=flag]", "empty")
    assert listed(shown) == [7, 507, 1_007, 1_507]


def test_a_result_draws_itself_in_a_notebook(result, write, visit):
    frame = visit(write("notebook.html", '<meta charset="utf-8">' + result._repr_html_())).frame_locator("iframe")
    frame.locator(".findings a").first.click()
    assert frame.locator("[name=sort]").input_value() == "risk"
    assert frame.locator(".segment").count() == 8
