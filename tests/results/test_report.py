import random
import re
from copy import deepcopy

import pytest

import hypotaxis
from hypotaxis.results.batch import Batch
from hypotaxis.results.findings import findings, format_measure
from hypotaxis.results.html.report import Page
from hypotaxis.results.html.sample import PartialSample, Sample
from hypotaxis.results.html.short_names import short_names
from hypotaxis.results.totals import Totals

EXAMPLES = "zh", "literal", "free"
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
    page.add_style_tag(content="main { max-width: none; width: 4000px }")  # so that no tree is wrapped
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
    assert page.locator(".side:nth-child(2) .text").all_text_contents() == texts
    assert name in page.inner_text("h1")
    assert page.locator("img").count() == 0


def test_a_long_result_says_what_it_sampled_and_counts_all(write, visit):
    translated, empty = hypotaxis.analyze(["门开了。"] * 2, ["The old door has opened.", ""]).segments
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
    assert "4 of the 100 sampled segments" in page.inner_text("#match-count")
    page.locator(".segment summary").last.click()  # whose tree is compressed, and not in the first chunk
    assert page.wait_for_selector(".trees figure").get_attribute("data-name").startswith("Segment 1507")


def test_a_result_draws_itself_in_a_notebook(example_result, write, visit):
    notebook = write("notebook.html", '<meta charset="utf-8">' + example_result._repr_html_())
    page = visit(notebook)
    frame = page.frame_locator("iframe")
    frame.locator(".findings a", has_text="Show").first.click()
    assert frame.locator("[name=sort]").input_value() == "sentence_length"
    assert frame.locator(".segment").count() == 8
    frame.locator(".segment summary").first.click()
    with page.expect_download() as download:
        frame.locator(".trees button", has_text="SVG").click()
    assert download.value.suggested_filename.endswith("-literal.svg")


def renumbered(records):
    return Batch([record | {"segment": number} for number, record in enumerate(records, 1)])


def test_a_test_set_with_its_systems_is_listed_whole(scored_result):
    record = scored_result.segments[0]
    record = record | {"translations": record["translations"][:1] * 20}
    (candidate,) = Batch([record]).page_sample.candidates
    report = Page()
    report.add(PartialSample([candidate._replace(segment=number) for number in range(2_100)], {}))
    assert sum(report.sample.choose()[1].values()) == 2_100


def test_a_sample_keeps_the_flagged_and_the_extreme_however_it_came_in_parts(scored_result):
    rng = random.Random(0)
    records = [deepcopy(scored_result.segments[0]) for _ in range(500)]
    for record in records:
        record["source"]["measures"]["depth"] = rng.uniform(1, 5)
        for translation in record["translations"][:2]:
            translation["quality"]["chrf"] = rng.uniform(0, 100)
        record["translations"][1]["flags"] = ["numbers"] * (rng.random() < 0.03)
    records = renumbered(records).records

    choices = []
    for part_size in 500, 37:
        sample = Sample(max_texts=400)
        for start in range(0, 500, part_size):
            sample.add(Batch(records[start : start + part_size]).page_sample)
        choices.append([record["segment"] for record in sample.choose()[0]])
    assert choices[0] == choices[1]
    assert len(choices[0]) == 100

    wanted = [record for record in records if record["translations"][1]["flags"]]
    wanted += [pick(records, key=lambda record: record["source"]["measures"]["depth"]) for pick in (min, max)]
    for index in 0, 1:
        wanted += sorted(records, key=lambda record: record["translations"][index]["quality"]["chrf"])[:3]
    assert {record["segment"] for record in wanted} <= set(choices[0])


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (
            "news22.zh-en.src.zh news22.zh-en.ref.A.en news22.zh-en.hyp.Online-W.en news22.zh-en.hyp.Lan.en",
            "src.zh ref.A Online-W Lan",
        ),
        ("zh reference news22.zh-en.hyp.Online-A news22.zh-en.hyp.Online-B", "zh reference Online-A Online-B"),
        ("book.zh book.en run.1 run.2", "book.zh book.en run.1 run.2"),
        ("zh alpha a_very_long_name_alpha a_very_long_name_beta", "zh alpha name_alpha name_beta"),
    ],
)
def test_names_lose_what_the_systems_share(names, expected):
    assert short_names(names.split(), names.split()[2:]) == expected.split()


@pytest.mark.parametrize(("key", "scale"), [("chrf", 1), ("estimate", 0.1)])
def test_the_weak_spot_ranks_systems_by_their_scores_and_not_by_their_gaps(scored_result, key, scale):
    summary = deepcopy(scored_result.summary) | {"segments": 1_000}
    stratum = deepcopy(next(iter(summary["by_length"].values()))) | {"segments": 250}
    summary["by_construction"] = {"relative_clause": stratum}
    scores = {"Online-A": (50, 60), "my system": (40, 42)}  # observed and expected: the better one falls further
    for pooled, side in zip(summary["translations"], stratum["translations"], strict=True):
        if key == "estimate":
            pooled["quality"].pop("chrf", None)
        observed, expected = scores.get(side["name"], (0, 0))
        pooled["intervals"][key] = [0, 2 * scale]
        side["quality"][key] = scale * observed
        side["expected"][key] = scale * expected

    (spot,) = (finding for finding in findings(summary) if "weakest spot" in finding.text)
    assert "250 segments with relative clause" in spot.text
    assert f"is {format_measure(key, 6 * scale)} lower" in spot.text
    assert [view["side"] for _, view in spot.links] == ["my system", "Online-A"]
    assert spot.view["sort"] == key

    stratum["segments"] = 20  # so few leave that gap to chance
    assert not any("weakest spot" in finding.text for finding in findings(summary))


@pytest.mark.parametrize(("changes", "is_told"), [(1, False), (5, True)])
def test_a_change_is_called_the_commonest_only_if_it_recurs(scored_result, changes, is_told):
    summary = deepcopy(scored_result.summary)
    for translation in summary["translations"]:
        translation["became"] = [
            {"from": "relative_clause", "to": "relative_clause", "count": 25},
            {"from": "relative_clause", "to": "adverbial_clause", "count": changes},
        ]
    assert any("commonest change" in finding.text for finding in findings(summary)) == is_told


def test_every_count_leads_to_as_many_segments_or_instances(examples, write, visit):
    source, literal, free = ((examples / f"{name}.txt").read_text("utf-8").splitlines() for name in EXAMPLES)
    free = [line.replace("plate", "board") for line in free]
    hypotaxis.analyze(
        source,
        {"literal": literal, "free": free},
        reference=[line.lower() for line in literal],
        glossary={"压板": "pressure plate"},
        measures="all",
        output="r.html",
    )
    followed = visit("r.html").evaluate("""() => [...document.querySelectorAll("a[href*='?']")].map(link => {
        const view = new View(parseAddress(link.getAttribute("href")).parameters);
        const matching = view.select(segments);
        const line = view.describe(matching, segments.length);
        return [link.getAttribute("href"), link.textContent.trim(), matching.length, line];
    })""")
    checked = set()
    for address, text, count, line in followed:
        assert count > 0, address
        if number := re.fullmatch(r"(\d+)( from .*)?", text):
            counts_instances = "has=" in address and "has=word" not in address
            assert f"occurs {number[1]} time" in line if counts_instances else count == int(number[1]), (address, line)
            checked.update(re.findall(r"group|flag|has=term|has=expl|only=higher|only=1\b", address))
    assert len(checked) == 6
    assert any("sort=dc_c" in address for address, *_ in followed)


def test_no_sort_empties_the_list(scored_result, write, visit):
    scored_result.save("r.html")
    page = visit("r.html")
    page.select_option("[name=sort]", "chrf")
    page.select_option("[name=side]", "source")
    assert listed_segments(page) == [1, 2, 3, 4]
    assert "None has a value of chrF in source" in page.inner_text("#match-count")
    page.select_option("[name=side]", "my system")
    page.select_option("[name=against]", "Online-A")
    assert listed_segments(page) == [1, 2, 3, 4]


def test_the_page_fits_a_phone_and_follows_dark_mode_but_saves_light_figures(example_result, write, visit):
    example_result.save("r.html")
    page = visit("r.html")
    page.set_viewport_size({"width": 390, "height": 800})
    page.emulate_media(color_scheme="dark")
    page.locator(".segment summary").first.click()
    with page.expect_download() as download:
        page.locator(".trees button", has_text="SVG").click()
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert page.locator(".trees").evaluate("trees => trees.scrollWidth <= trees.clientWidth")
    light_ink = page.evaluate("getComputedStyle(document.body).color")
    assert min(map(int, re.findall(r"\d+", light_ink))) > 200
    assert light_ink not in download.value.path().read_text("utf-8")
