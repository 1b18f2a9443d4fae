"""The indices against ASTrED's own figures and L2SCA's samples, and their time beside that of parsing."""

import csv
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from data import Data, arguments, row

import hypotaxis
from hypotaxis.core.records import SourceRecord, TranslationRecord
from hypotaxis.metrics.indices.l2sca import UNITS

ASTRED_KEYS = "word_cross", "seq_cross", "sacr_cross", "label_changes", "ted"
ASTRED_SEGMENTS = 600
WARM_UP_SEGMENTS = 300


def astred(data: Data) -> None:
    """Counts the equal values, on segments of one sentence a side, which is all that ASTrED takes."""
    from astred import AlignedSentences, Sentence, Word

    def astred_sentence(side: SourceRecord | TranslationRecord) -> Sentence:
        (sentence,) = side["sentences"]
        tokens = zip(sentence["words"], sentence["heads"], sentence["relations"], strict=True)
        return Sentence(
            [
                Word(id=number, text=text, head=head + 1, deprel=relation.partition(":")[0])
                for number, (text, head, relation) in enumerate(tokens, 1)
            ]
        )

    chinese, english = data.columns("test/wmt22-zhen")
    agreements = []
    seconds = 0.0
    for record in hypotaxis.analyze(chinese[:ASTRED_SEGMENTS], english[:ASTRED_SEGMENTS], measures="astred").segments:
        source = record["source"]
        (target,) = record["translations"]
        if not target["links"] or len(source["sentences"]) != 1 or len(target["sentences"]) != 1:
            continue
        began = time.process_time()
        links = [tuple(link) for link in target["links"]]
        pair = AlignedSentences(astred_sentence(source), astred_sentence(target), word_aligns=links)
        label_changes = sum(a.deprel != b.deprel for a, b in pair.no_null_word_pairs)
        expected = pair.word_cross, pair.seq_cross, pair.sacr_cross, label_changes, pair.ted
        seconds += time.process_time() - began
        agreements.append([target["change"][key] == value for key, value in zip(ASTRED_KEYS, expected, strict=True)])
    row("Pairs", *ASTRED_KEYS, "ASTrED's ms a pair")
    row(len(agreements), *np.sum(agreements, 0), 1000 * seconds / len(agreements))


def l2sca(data: Data) -> None:
    with TemporaryDirectory() as folder:
        for name in "sample1.txt", "sample2.txt":
            Path(folder, name).write_text("\n".join(data.lines(f"l2sca/{name}")))
        records = hypotaxis.analyze(Path(folder), measures="l2sca").segments
    row("Ours / L2SCA's", *UNITS)
    for record, published in zip(records, csv.DictReader(data.lines("l2sca/counts.tsv"), delimiter="\t"), strict=True):
        counts = record["source"]["counts"]
        row(record["document"], *(f"{counts[f'l2sca_{unit}']} / {published[unit]}" for unit in UNITS))


def _cpu_seconds(function: Callable[..., object], *texts: list[str], **options: object) -> float:
    began = time.process_time()
    function(*texts, **options)
    return time.process_time() - began


def speed(data: Data) -> None:
    """Prints the CPU seconds of parsing, those that `--measures all` adds to `analyze`, and their ratio."""
    chinese, english = data.columns("test/wmt21-zhen")
    hypotaxis.analyze(chinese[:WARM_UP_SEGMENTS], english[:WARM_UP_SEGMENTS], measures="all")
    for name, texts in ("Chinese", [chinese]), ("English", [english]), ("Both", [chinese, english]):
        parsing = sum(_cpu_seconds(hypotaxis.parse, text) for text in texts)
        with_indices = _cpu_seconds(hypotaxis.analyze, *texts, measures="all", keep=False)
        added = with_indices - _cpu_seconds(hypotaxis.analyze, *texts, keep=False)
        row(name, f"{parsing:.2f}", f"{added:.2f}", f"{added / parsing:.2f}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (astred, l2sca, speed)}
    options = arguments(__doc__, *parts).parse_args()
    for part in options.only:
        parts[part](options.data)
