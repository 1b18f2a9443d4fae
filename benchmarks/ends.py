"""Sentence ends on the treebanks' running text: F1 of whole sentences, beside cutting at every stop."""

import re
from collections.abc import Iterator
from itertools import accumulate

from data import Data, arguments, row

from hypotaxis.io.formats.conllu import read_conllu
from hypotaxis.parsing.sentence_boundaries import sentence_spans

EVERY_STOP = re.compile(r"\S.*?(?:[。！？]|[.!?](?= )|$)")


def paragraphs(data: Data, name: str) -> Iterator[list[str]]:
    """As the treebank marks them or, where it marks none, ten sentences at a time."""
    sentences, paragraph = list(read_conllu(data.conllu(name), name)), []
    marked = any(key.startswith("newpar") for comments, _ in sentences for key in comments)
    for comments, sentence in sentences:
        starts = any(key.startswith(("newpar", "newdoc")) for key in comments) if marked else len(paragraph) == 10
        if starts and paragraph:
            yield paragraph
            paragraph = []
        paragraph.append(sentence.text)
    yield paragraph


def score(data: Data, name: str) -> list[float]:
    gap, gold, found, right = " " * name.startswith("en"), 0, [0, 0], [0, 0]
    for paragraph in paragraphs(data, name):
        text, starts = gap.join(paragraph), accumulate((len(own + gap) for own in paragraph), initial=0)
        wanted = {(start, start + len(own)) for start, own in zip(starts, paragraph, strict=False)}
        gold += len(wanted)
        for at, spans in enumerate([sentence_spans(text), [match.span() for match in EVERY_STOP.finditer(text)]]):
            found[at] += len(spans)
            right[at] += len(wanted.intersection(spans))
    return [200 * hits / (gold + count) for hits, count in zip(right, found, strict=True)]


if __name__ == "__main__":
    row("Treebank", "hypotaxis", "Every stop")
    data = arguments(__doc__).parse_args().data
    for name in "zh_gsdsimp-test", "zh_pud-test", "zh_patentchar-test", "en_ewt-test", "en_gum-test", "en_pud-test":
        row(name, *score(data, name))
