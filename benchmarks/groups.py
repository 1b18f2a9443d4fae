"""Whether `compare` finds known differences in real text, and none between random halves of one corpus."""

import csv
import random
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from xml.etree import ElementTree

from data import Data, arguments, row

import hypotaxis
from hypotaxis.core.constructions.construction import CONSTRUCTIONS
from hypotaxis.core.segment import Side
from hypotaxis.core.words import Words
from hypotaxis.metrics.indices.l2sca import L2SCA
from hypotaxis.results.comparisons import LEVEL
from hypotaxis.results.stored import StoredResult
from hypotaxis.tasks.comparison.constructions import count_constructions
from hypotaxis.tasks.comparison.contrasts import Design, compare_groups
from hypotaxis.tasks.comparison.findings import is_significant
from hypotaxis.tasks.comparison.group import Group
from hypotaxis.tasks.comparison.observations import Observation, observe
from hypotaxis.tasks.comparison.summary import GroupComparison, significant

SYSTEMS = "JDExploreAcademy", "Online-B", "Online-W"
LITERALNESS = "reconstruction_cost", "crossing", "change_ratio"  # each is lower in a more literal translation
SUBORDINATION = "subordination", "clause_levels", "subordinate_clause_rate"
TRIALS = 200
KEY_TRIALS = 40  # of those, the ones that seek key items too, which takes most of the time
FEW_DOCUMENTS = 10
SEED = 21


def analysed(work: Path, name: str, header: Sequence[str], rows: Sequence[Sequence[str]], **options: object) -> Path:
    """Analyses a table, unless `work` has its result already."""
    result = work / f"{name}.parquet"
    if not result.exists():
        table = work / f"{name}.csv"
        with table.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([header, *rows])
        hypotaxis.analyze(table, output=result, keep=False, jobs=1, **options)
    return result


def chinese_originals(data: Data, work: Path) -> Path:
    """WMT22's Chinese with its documents, both references and some systems."""
    header, *rows = (line.split("\t") for line in data.lines("mt/wmt22-zhen-systems.tsv"))
    dataset = ElementTree.fromstring("\n".join(data.lines("mt/wmttest2022.zh-en.xml")))
    general = dataset.findall("collection[@id='general']/doc")
    documents = [document.get("id") for document in general for _ in document.findall("src//seg")]
    names = "source", "reference-A", "reference-B", *SYSTEMS
    table = [[name, *(cells[header.index(key)] for key in names)] for name, cells in zip(documents, rows, strict=True)]
    return analysed(work, "wmt22-zhen", ["document", "source", "A", "B", *SYSTEMS], table)


def english_originals(data: Data, work: Path) -> Path:
    """WMT22's English, whose documents are not known."""
    _, english = data.columns("test/wmt22-enzh")
    return analysed(work, "wmt22-enzh", ["source"], [[text] for text in english])


def english_news(data: Data, work: Path) -> Path:
    """NTREX, with its documents and every index."""
    rows = [line.split("\t") for line in data.lines("test/ntrex.tsv")]
    table = [[document, english, chinese] for chinese, english, document in rows]
    return analysed(work, "ntrex", ["document", "source", "translation"], table, measures="all")


def show(comparison: GroupComparison, keys: Sequence[str]) -> None:
    for test in comparison["comparisons"]:
        if test["measure"] in keys and test["b"] not in SYSTEMS and (test["a"], test["b"]) != ("A", "B"):
            controlled = test["at_equal_length"]
            figures = f"{test['difference']:+.3f}", f"{test['effect']:+.2f}", f"{test['adjusted_p']:.2g}"
            at_equal_length = f"{controlled['difference']:+.3f}, {controlled['adjusted_p']:.2g}" if controlled else ""
            row(f"{test['a']} less {test['b']}", test["measure"], *figures, at_equal_length)


def known_results(data: Data, work: Path) -> None:
    translated = chinese_originals(data, work)
    row("Groups", "Measure", "Difference", "d", "Adjusted p", "At equal length, with its p")
    groups = {"translated": translated, "native": english_originals(data, work)}
    comparison = hypotaxis.compare(groups, side=["A", "source"], jobs=1)
    show(comparison, [test["measure"] for test in significant(comparison)])
    print(f"{len(significant(comparison))} of {len(comparison['comparisons'])} tests are significant.")
    show(hypotaxis.compare(translated, side=[*SYSTEMS, "A", "B"], jobs=1), LITERALNESS)
    show(hypotaxis.compare(translated, side=["A", "B", "source"], jobs=1), SUBORDINATION)
    news = analysed(work, "wmt21-zhen", ["source", "WMT21"], list(zip(*data.columns("test/wmt21-zhen"), strict=True)))
    show(hypotaxis.compare(news, side=["WMT21", "source"], jobs=1), SUBORDINATION)


def observed_documents(result: Path) -> list[list[Observation]]:
    documents: dict[str, list[Observation]] = {}
    for chunk in StoredResult(result).chunks():
        for observation in observe(chunk.records(), None):
            documents.setdefault(observation.document, []).append(observation)
    return list(documents.values())


def as_one_segment(document: Sequence[Observation]) -> list[Observation]:
    """It gives the same sums, and is added up only once for all trials."""
    counts: Counter[str] = Counter()
    for segment in document:
        counts.update(segment.counts)
    items = {kind: [item for segment in document for item in segment.items[kind]] for kind in document[0].items}
    return [document[0]._replace(counts=counts, items=items)]


def pooled(name: str, documents: Sequence[Sequence[Observation]], with_items: bool) -> Group:
    group = Group(name, name)
    for segment in chain.from_iterable(documents):
        group.add(segment if with_items else segment._replace(items={}))
    return group


def false_alarms(
    title: str, documents: list[list[Observation]], sizes: Sequence[int], indices: Sequence[str] = ()
) -> None:
    """Draws two groups of so many documents, again and again."""
    generator = random.Random(SEED)
    alarms: Counter[str] = Counter()
    for trial in range(TRIALS):
        drawn = generator.sample(documents, sum(sizes))
        halves = {"a": drawn[: sizes[0]], "b": drawn[sizes[0] :]}
        groups = [pooled(name, half, trial < KEY_TRIALS) for name, half in halves.items()]
        comparison = compare_groups(Design(groups, indices))
        controlled = [test["at_equal_length"] for test in comparison["comparisons"]]
        alarms["any"] += bool(significant(comparison))
        alarms["at equal length"] += any(test["adjusted_p"] < LEVEL for test in controlled if test)
        alarms["key items"] += any(map(is_significant, comparison["key_items"]))
    percentages = (100 * alarms[name] / TRIALS for name in ("any", "at equal length"))
    tests = len(comparison["comparisons"])
    row(title, f"{sizes[0]} and {sizes[1]}", tests, *percentages, f"{alarms['key items']} of {KEY_TRIALS}")


def random_halves(data: Data, work: Path) -> None:
    row("Corpus", "Documents", "Tests", "Trials with a difference, %", "At equal length, %", "With a key item")
    chinese = observed_documents(chinese_originals(data, work))
    halves = [len(chinese) // 2] * 2
    false_alarms("WMT22 Chinese", list(map(as_one_segment, chinese)), halves)
    unnamed = [[segment._replace(document="") for segment in document] for document in chinese]
    false_alarms("The same, each half as one file", unnamed, halves)

    news = list(map(as_one_segment, observed_documents(english_news(data, work))))
    l2sca = [index.key for index in L2SCA.indices]
    false_alarms("NTREX with its translation and all indices", news, [len(news) // 2] * 2)
    false_alarms("With L2SCA, unequal groups", news, [FEW_DOCUMENTS, len(news) - FEW_DOCUMENTS], l2sca)
    false_alarms("With L2SCA, small groups", news, [FEW_DOCUMENTS] * 2, l2sca)


def stored_constructions(data: Data, work: Path) -> None:
    """How near the counts from stored trees, which lack Penn tags, come to those from the parser's own."""
    records = [record for chunk in StoredResult(english_originals(data, work)).chunks() for record in chunk.records()]
    counts = count_constructions([record["source"]["sentences"] for record in records])
    sentences = hypotaxis.parse([record["source"]["text"] for record in records], jobs=1)
    instances = Words.of([Side("", sentences)]).constructions.by_kind
    row("Construction", "From the parser", "From a result")
    for kind in CONSTRUCTIONS:
        row(kind, len(instances[kind].heads), sum(segment[kind] for segment in counts))


PARTS = {"known": known_results, "halves": random_halves, "constructions": stored_constructions}

if __name__ == "__main__":
    parser = arguments(__doc__, *PARTS)
    parser.add_argument("work", type=Path, help="a folder that keeps the analyses")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    for part in options.only:
        PARTS[part](options.data, options.work)
