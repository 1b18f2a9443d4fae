"""Makes the indices' reference tables from word lists, WordNet and open text: python scripts/indices.py DATA"""

import csv
import lzma
import math
import random
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from hypotaxis.core.arrays import chunks
from hypotaxis.core.words import Words
from hypotaxis.metrics.indices.lexical import CEFR, HSK, bigrams, lexical_words
from hypotaxis.metrics.indices.taassc import constructions
from hypotaxis.metrics.indices.tables import save_tables
from hypotaxis.metrics.indices.tree_queries import Trees, folded
from hypotaxis.pipeline.loading import load_model
from hypotaxis.tasks.classification.hierarchy import find_wordnet

ACADEMIC = {"en": ["science", "nonfiction", "abstracts"], "zh": ["abstracts", "wiki-extracts"]}
GENERAL = {"en": ["fiction", "conversation", "speeches", "travel", "wikipedia"], "zh": ["voa", "fiction", "dialogue"]}
SENTENCES, LEAST = 10_000, 3  # from each text; uses that a table needs
RATIO = 1.5  # as in Gardner and Davies's (2014) academic vocabulary


def lines(path: Path) -> list[str]:
    return lzma.decompress(path.read_bytes()).decode().splitlines()


def levels(paths: Iterable[Path], names: list[str], column: str = "word") -> dict[str, float]:
    rows = [row for path in paths for row in csv.DictReader(lines(path), delimiter="\t", quoting=csv.QUOTE_NONE)]
    found = [(names.index(row["level"].strip()) + 1, word) for row in rows for word in row[column].split("/")]
    return {folded(word.strip()): level for level, word in sorted(found, reverse=True)}


def depths(part: str) -> dict[str, float]:
    """Of each word's commonest sense, along its first hypernyms."""
    index, data = (
        [line.split() for line in (find_wordnet() / f"{name}.{part}").read_text().splitlines() if line[0] != " "]
        for name in ("index", "data")
    )
    above = {cells[0]: next((b for a, b in pairwise(cells) if a in ("@", "@i")), None) for cells in data}

    @cache
    def depth(sense: str) -> int:
        seen = {sense}
        while (sense := above[sense]) and sense not in seen:
            seen.add(sense)
        return len(seen) - 1

    return {cells[0]: depth(cells[-int(cells[2])]) for cells in index if "_" not in cells[0]}


def parsed(path: Path) -> Iterator[Trees]:
    for chunk in chunks(random.Random(0).sample(lines(path), SENTENCES), len, 30_000):
        yield Trees(Words.of(load_model().parser.sides(chunk)), np.arange(len(chunk)))


def counted(data: Path) -> dict[str, dict[str, float]]:
    tables, clauses = {"bigrams": {}, "academic": {}}, Counter()
    for language, academic in ACADEMIC.items():
        forms, pairs, lemmas = Counter(), Counter(), {}
        for name in *academic, *GENERAL[language]:
            own = lemmas.setdefault(name if name in academic else "", Counter())
            for trees in parsed(data / f"mono/{language}-{name}.txt.xz"):
                adjacent, texts = bigrams(trees)
                forms.update(trees.forms)
                pairs.update(np.array(texts, object)[adjacent])
                own.update(np.where(lexical_words(trees), trees.lemmas, ""))
                clauses.update(zip(*constructions(trees)[1:], strict=True) if language == "en" else ())
        print(language, f"{forms.total():,} words", flush=True)
        scale = forms.total() ** 2 / pairs.total()
        for pair, count in pairs.items():
            if count >= LEAST and pair.count(" ") == 1:
                tables["bigrams"][pair] = math.log2(count * scale / math.prod(map(forms.get, pair.split(" "))))
        totals = {name: own.total() for name, own in lemmas.items()}
        for word in filter(None, lemmas[academic[0]]):
            shares = [lemmas[name][word] / totals[name] for name in academic]
            general = (lemmas[""][word] + 1) / totals[""]
            if min(shares) > general and np.mean(shares) > RATIO * general and min(shares) > 1e-5:
                tables["academic"][word] = 1
    found = {name: Counter() for name in ("verbs", "frames", "verb frames")}
    for (verb, frame), count in clauses.items():
        for own, key in zip(found.values(), (verb, frame, f"{verb} {frame}"), strict=True):
            own[key] += count
    print(f"{(size := clauses.total()):,} clauses")
    return tables | {
        name: {key: math.log10(count / size * 1e6) for key, count in own.items() if count > 1}
        for name, own in found.items()
    }


if __name__ == "__main__":
    lists = Path(sys.argv[1]) / "lexicons"
    made = {
        "cefr": levels([lists / "cefrj_words.tsv.xz", lists / "octanove_c1c2_words.tsv.xz"], CEFR),
        "hsk": levels([lists / "hsk30_words.tsv.xz"], HSK),
        "hsk2": levels([lists / "hsk20_words.tsv.xz"], HSK),
        "hsk characters": levels([lists / "hsk30_chars.tsv.xz"], HSK, "char"),
        "noun depths": depths("noun"),
        "verb depths": depths("verb"),
    }
    save_tables(made := made | counted(lists.parent))
    print({name: len(own) for name, own in made.items()})
