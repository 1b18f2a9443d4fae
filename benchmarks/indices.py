"""The indices against ASTrED's own figures and L2SCA's samples, and their time beside that of parsing."""

import csv
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from data import Data, arguments, row

import hypotaxis
from hypotaxis.metrics.indices.l2sca import UNITS

KEYS = "word_cross", "seq_cross", "sacr_cross", "label_changes", "ted"


def astred(data: Data) -> None:
    """On segments of one sentence a side, which is all that ASTrED takes."""
    from astred import AlignedSentences, Sentence, Word

    def tree(side: dict) -> Sentence:
        (own,) = side["sentences"]
        words = enumerate(zip(own["words"], own["heads"], own["relations"], strict=True), 1)
        return Sentence([Word(id=at, text=a, head=b + 1, deprel=c.split(":")[0]) for at, (a, b, c) in words])

    same, seconds = [], 0.0
    for record in hypotaxis.analyze(
        *(own[:600] for own in data.columns("test/wmt22-zhen")), measures="astred"
    ).segments:
        sides = record["source"], (ours := record["translations"][0])
        if ours["links"] and all(len(side["sentences"]) == 1 for side in sides):
            began = time.process_time()
            pair = AlignedSentences(*map(tree, sides), word_aligns=[tuple(own) for own in ours["links"]])
            changes = sum(a.deprel != b.deprel for a, b in pair.no_null_word_pairs)
            theirs = pair.word_cross, pair.seq_cross, pair.sacr_cross, changes, pair.ted
            seconds += time.process_time() - began
            same.append([ours["change"][key] == value for key, value in zip(KEYS, theirs, strict=True)])
    row("Pairs", *KEYS, "ASTrED's ms a pair")
    row(len(same), *np.sum(same, 0), 1000 * seconds / len(same))


def l2sca(data: Data) -> None:
    with TemporaryDirectory() as folder:
        for name in "sample1.txt", "sample2.txt":
            Path(folder, name).write_text("\n".join(data.lines(f"l2sca/{name}")))
        found = hypotaxis.analyze(Path(folder), measures="l2sca").segments
    row("Ours / L2SCA's", *UNITS)
    for ours, theirs in zip(found, csv.DictReader(data.lines("l2sca/counts.tsv"), delimiter="\t"), strict=True):
        row(ours["document"], *(f"{ours['source']['counts'][f'l2sca_{key}']} / {theirs[key]}" for key in UNITS))


def speed(data: Data) -> None:
    """What `--measures all` adds to `analyze`, in seconds of the processor."""

    def timed(function, *texts, **options) -> float:
        began = time.process_time()
        function(*texts, **options)
        return time.process_time() - began

    texts = data.columns("test/wmt21-zhen")
    hypotaxis.analyze(*(own[:300] for own in texts), measures="all")
    for name, own in ("Chinese", texts[:1]), ("English", texts[1:]), ("Both", texts):
        parsing = sum(timed(hypotaxis.parse, one) for one in own)
        added = timed(hypotaxis.analyze, *own, measures="all", keep=False) - timed(hypotaxis.analyze, *own, keep=False)
        row(name, f"{parsing:.2f}", f"{added:.2f}", f"{added / parsing:.2f}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (astred, l2sca, speed)}
    given = arguments(__doc__, *parts).parse_args()
    for part in given.only:
        parts[part](given.data)
