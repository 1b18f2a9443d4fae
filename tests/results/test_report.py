import hypotaxis
from hypotaxis.results.batch import Batch
from hypotaxis.results.html.report import Page
from hypotaxis.results.totals import Totals

FIRST_TEXTS = "elements => elements.map(element => element.firstChild.data)"  # without the labels that follow them


def listed_segments(page):
    return [int(label.removeprefix("#")) for label in page.locator(".place b").all_text_contents()]


def words_of(side):
    return [word for sentence in side["sentences"] for word in sentence["words"]]


def test_segments_are_searched_sorted_and_reached_from_numbers(example_result, write, visit):
    example_result.save("r.html")
    page = visit("r.html")
    assert listed_segments(page) == list(range(1, 9))
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]

    page.fill("[name=search]", "PRESSURE plate")
    assert listed_segments(page) == [6]

    page.locator("figure", has_text="Reconstruction cost").first.locator("tr", has_text="free").locator("a").click()
    costs = {
        record["segment"]: round(record["translations"][1]["change"]["reconstruction_cost"], 3)
        for record in example_result.segments
    }
    assert listed_segments(page) == sorted(costs, key=lambda segment: -costs[segment])

    page.locator("#groups ~ div tr", has_text="relative clause").first.locator("a").first.click()
    selection = hypotaxis.select(example_result, "relative_clause")
    assert listed_segments(page) == [record["segment"] for record in selection.segments]


def test_a_segment_opens_into_both_trees_with_links_and_spans(example_result, write, visit):
    example_result.save("r.html")
    page = visit("r.html")
    page.locator(".segment summary").first.click()
    record = example_result.segments[0]
    source = record["source"]
    for translation in record["translations"]:
        page.locator(".inside button", has_text=translation["name"]).click()
        assert page.locator(".word").evaluate_all(FIRST_TEXTS) == words_of(source) + words_of(translation)
        assert page.locator(".link").count() == len(translation["links"])
        assert page.locator(".span").count() == len(source["sentences"][0]["spans"]) > 0


def test_text_stays_text(write, visit):
    texts = ["</script><script>alert(1)</script>", "<img src=x onerror=alert(1)> <!-- {{ 7 * 7 }}", "𠀀 &amp; \u2028"]
    name = "\"'><img src=y>"
    hypotaxis.analyze(["门开了。", "如果<b>灯</b>灭了，他就走。", ""], {name: texts}, output="r.html")
    page = visit("r.html")
    for row in page.locator(".segment summary").all():
        row.click()
    assert page.locator(".side:nth-child(2) .text").evaluate_all(FIRST_TEXTS) == texts
    assert name in page.inner_text("h1")
    assert page.locator("img").count() == 0


def test_a_long_result_says_what_it_sampled_and_counts_all(write, visit):
    translated, empty = hypotaxis.analyze(["门开了。"] * 2, ["The door opened.", ""]).segments
    empty_segments = [7, 507, 1_007, 1_507]
    batch = Batch(
        [(empty if number in empty_segments else translated) | {"segment": number} for number in range(1, 2_001)]
    )
    totals = Totals()
    totals.add(batch.totals)
    report = Page(max_texts=200)
    report.add(batch.page_sample)
    assert report.sample.histograms["depth"].sum(1).tolist() == [2_000, 1_996]

    page = visit(write("r.html", report.render(totals.summary())))
    assert "100 of the 2,000 segments: 4 flagged" in page.inner_text("#sampled")
    page.select_option("[name=flag]", "empty")
    assert listed_segments(page) == empty_segments


def test_a_result_draws_itself_in_a_notebook(example_result, write, visit):
    notebook = write("notebook.html", '<meta charset="utf-8">' + example_result._repr_html_())
    frame = visit(notebook).frame_locator("iframe")
    frame.locator(".findings a").first.click()
    assert frame.locator("[name=sort]").input_value() == "risk"
    assert frame.locator(".segment").count() == 8
