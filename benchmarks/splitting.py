"""Cut points, rewriting, claims, the two-stage parse, the reranker, `translate --split`, and the time of `split`."""

import json
import time
import warnings
from collections import Counter
from dataclasses import replace
from itertools import groupby, islice, pairwise
from pathlib import Path

import numpy as np
import regex
from cutting import Split, chinese, english, untokenized
from data import Data, arguments, row
from translators import compared, pairs_of

import hypotaxis
from hypotaxis.core.arrays import row_offsets
from hypotaxis.core.words import Words
from hypotaxis.parsing.atoms import spans_of
from hypotaxis.pipeline.loading import load_model
from hypotaxis.recognition.units.cuts import Cuts
from hypotaxis.recognition.units.split import LIKELY
from hypotaxis.tasks.translation.reranking import WEIGHTS, evidence

BANDS = (1, 28), (29, 50), (51, 200), (201, 999)


def _f1(found: list[list[int]], splits: list[Split]) -> float:
    right = sum(any(abs(a - b) <= 1 for a in own) for own, (_, gold) in zip(found, splits, strict=True) for b in gold)
    return 200 * right / (sum(map(len, found)) + sum(len(gold) for _, gold in splits))


def cuts(data: Data) -> None:
    """On the sentences that people split; the last figures add those that they did not."""
    sets = {name: list(english(data, name)) for name in ("wikisplit-test", "bisect-test")}
    sets["pdc-news"] = list(islice(chinese(data, "pairs-restricted/pdc-news"), 3_000))
    sets["mac-literary"] = list(islice(chinese(data, "pairs-restricted/mac-literary"), 3_000))
    row("Set", "Split sentences", "F1", "Every comma", "All sentences", "F1", "Every comma")
    for name, splits in sets.items():
        judge, ranked, likely, commas = Cuts(words := Words.of([side for side, _ in splits])), [], [], []
        for (side, gold), (start, end) in zip(splits, pairwise(row_offsets(words.counts)), strict=True):
            likely.append(np.flatnonzero((odds := judge.odds[start:end]) > LIKELY[side.language]).tolist())
            ranked.append(likely[-1] if len(gold) > 1 and likely[-1] else [int(odds.argmax())])
            commas.append([at for at, gap in enumerate(judge.gaps[start:end]) if regex.search("[,，]", gap)])
        split = [at for at, (_, gold) in enumerate(splits) if gold]
        scores = (_f1([own[at] for at in split], [splits[at] for at in split]) for own in (ranked, commas))
        row(name, len(split), *scores, len(splits), _f1(likely, splits), _f1(commas, splits))


def _sari(sources: list[str], outputs: list[str], references: list[list[str]]) -> float:
    """Over the corpus, with F1 for deletions too, as EASSE has it."""
    sums = np.zeros((4, 3, 3))
    for source, output, own in zip(sources, outputs, references, strict=True):
        for size in range(1, 5):
            tokens = (regex.findall(r"\w+|[^\w\s]", text.lower()) for text in (source, output, *own))
            old, new, *theirs = (Counter(zip(*(one[at:] for at in range(size)), strict=False)) for one in tokens)
            old, new = (Counter({key: count * len(own) for key, count in one.items()}) for one in (old, new))
            gold = sum(theirs, Counter())
            added = Counter(new.keys() - old.keys()), Counter(gold.keys() - old.keys())
            for kind, (a, b) in enumerate([added, (old & new, old & gold), (old - new, old - gold)]):
                sums[size - 1, kind] += (a & b).total(), a.total(), b.total()
    return float(100 * np.mean(2 * sums[..., 0] / (sums[..., 1] + sums[..., 2]).clip(1)))


def sari(data: Data) -> None:
    sources, *references = zip(
        *(map(untokenized, line.split("\t")) for line in data.lines("splitting/hsplit.tsv")), strict=True
    )
    outputs = [" ".join(own["sentences"]) for own in hypotaxis.split(sources, lines=True)]
    row("SARI", *(_sari(sources, own, list(zip(*references, strict=True))) for own in (outputs, sources)))


def claims(data: Data) -> None:
    for language in "en", "zh":
        rows = map(json.loads, data.lines(f"patents/patents_{language}.jsonl"))
        found = hypotaxis.split([" ".join(own["text"].split()) for own in rows if own["part"] == "claim"])
        sizes = np.array(
            [len(regex.findall(r"\p{Han}|[^\s\p{Han}]+", unit["text"])) for own in found for unit in own["units"]]
        )
        known = np.mean([any(unit["role"] == "preamble" for unit in own["units"]) for own in found])
        row(
            language,
            len(found),
            f"{known:.1%} known as claims",
            len(sizes),
            100 * np.mean(sizes <= 40),
            np.median(sizes),
        )


def stages(data: Data) -> None:
    """LAS on gold words. No treebank has sentences past 200 words, so those are ten or more, joined by semicolons."""
    for name, language in ("zh_gsdsimp-test", "zh"), ("en_gum-test", "en"), ("zh_patentchar-test", "zh"):
        trees, engine = data.trees(name), load_model().parser.engine(language)
        gold = [(own.words, own.heads.tolist(), own.relations.tolist()) for own in trees]
        ended, long = [own for own in gold if own[0][-1] in "。."], ([], [], [])
        for words, heads, relations in ended:
            origin, root = len(long[0]), long[1].index(-1) if long[1] else -1
            long[0].extend([*words[:-1], "；" if language == "zh" else ";"])
            long[1].extend(head + origin if head >= 0 else root for head in heads)
            long[2].extend("parataxis" if own == "root" and origin else own for own in relations)
            if len(long[0]) > 250:
                gold, long = [*gold, long], ([], [], [])
        for low, high in BANDS:
            if chosen := [own for own in gold if low <= len(own[0]) <= high]:
                given = load_model().parser.sides([" ".join(own[0]) for own in chosen], pretokenized=True)
                sentences, cells = [side.sentences[0] for side in given], []
                for longest in 1_000, 24, 60, 200:
                    found = replace(engine, longest=longest).parse([own.text for own in sentences], spans_of(sentences))
                    right = [
                        (a, b.split(":")[0]) == (c, d.split(":")[0])
                        for own, (_, *theirs) in zip(found, chosen, strict=True)
                        for a, b, c, d in zip(own.heads, own.relations, *theirs, strict=True)
                        if d != "punct"
                    ]
                    cells.append(100 * float(np.mean(right)))
                row(name, f"{low}-{high}", len(chosen), *cells)


def reranker(data: Data) -> None:
    """Mean MQM score of the chosen machine translation, with the 95% interval of its lead over each other way."""
    for name in "news", "ted":
        rows = [line.split("\t") for line in data.lines(f"mt/mqm-wmt21-{name}-zhen.tsv")[1:]]
        rows = sorted((own for own in rows if not own[0].startswith("ref")), key=lambda own: int(own[1]))
        segments, scores = [list(own) for _, own in groupby(rows, lambda own: own[1])], []
        for own in segments:
            found = evidence(
                load_model(), load_model().parser.sides([own[0][2]], vectors=True), [[one[3] for one in own]]
            )
            rated = np.array([float(one[4]) for one in own])
            scores.append([rated[(found @ WEIGHTS).argmax()], rated.mean(), rated[found[:, 2].argmin()]])
        means = np.array(scores)[np.random.default_rng(0).integers(0, len(scores), (1_000, len(scores)))].mean(1)
        leads = np.percentile(means[:, :1] - means[:, 1:], [2.5, 97.5], 0).T.round(2).tolist()
        row(name, len(scores), *(f"{own:.2f}" for own in np.mean(scores, 0)), *leads)


def translation(data: Data, translator: Path) -> None:
    """All sentences of 40 words or more, and every twelfth of the rest."""
    for way, names in (1, "zhen"), (-1, "enzh"):
        pairs = [pair[::way] for pair in pairs_of(data, f"test/wmt21-{names}", f"test/wmt22-{names}")]
        words = Words.of(load_model().parser.sides([source for source, _ in pairs]))
        long = words.total(words.sizes[words.sentence] >= 40) > 0
        for title, test in ("long", np.array(pairs, object)[long]), ("rest", np.array(pairs, object)[~long][::12]):
            row(names, title, len(test))
            with warnings.catch_warnings(action="ignore"):
                drafts = {
                    str(own): hypotaxis.translate(list(test[:, 0]), translator=translator, split=own)
                    for own in (False, True)
                }
            compared(list(map(tuple, test)), drafts)


def speed(data: Data) -> None:
    for name, lines in zip(("Chinese", "English"), data.columns("test/wmt21-zhen"), strict=True):
        seconds = np.zeros(2)
        hypotaxis.split(lines[:300])
        for at, verb in [*enumerate((hypotaxis.split, hypotaxis.parse))] * 2:
            began = time.process_time()
            verb(lines, output="/dev/null", keep=False)
            seconds[at] += time.process_time() - began
        row(name, *(f"{own:.2f}" for own in (*seconds / 2, seconds[0] / seconds[1])))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (cuts, sari, claims, stages, reranker, translation, speed)}
    parser = arguments(__doc__, *parts)
    parser.add_argument("--translator", type=Path, default="opus-mt")
    given = parser.parse_args()
    for part in given.only:
        parts[part](given.data, *([given.translator] if part == "translation" else []))
