"""Sentence ends on the treebanks' running text: F1 of whole sentences, beside cutting at every stop."""

import re
from collections.abc import Callable, Iterator
from itertools import accumulate

from data import Data, arguments, row

from hypotaxis.io.formats.conllu import read_conllu
from hypotaxis.parsing.sentence_boundaries import sentence_spans

EVERY_STOP = re.compile(r"\S.*?(?:[。！？]|[.!?](?= )|$)")
UNMARKED_PARAGRAPH = 10  # sentences, in a treebank that marks no paragraphs
TREEBANKS = "zh_gsdsimp-test", "zh_pud-test", "zh_patentchar-test", "en_ewt-test", "en_gum-test", "en_pud-test"


def paragraphs(data: Data, name: str) -> Iterator[list[str]]:
    sentences = list(read_conllu(data.conllu(name), name))
    has_marks = any(key.startswith("newpar") for comments, _ in sentences for key in comments)
    paragraph = []
    for comments, sentence in sentences:
        is_marked = any(key.startswith(("newpar", "newdoc")) for key in comments)
        begins_paragraph = is_marked if has_marks else len(paragraph) == UNMARKED_PARAGRAPH
        if begins_paragraph and paragraph:
            yield paragraph
            paragraph = []
        paragraph.append(sentence.text)
    yield paragraph


def cut_at_every_stop(text: str) -> list[tuple[int, int]]:
    return [match.span() for match in EVERY_STOP.finditer(text)]


def sentence_f1(data: Data, name: str, splitter: Callable[[str], list[tuple[int, int]]]) -> float:
    gap = " " if name.startswith("en") else ""
    correct = total = 0
    for paragraph in paragraphs(data, name):
        starts = accumulate((len(sentence + gap) for sentence in paragraph), initial=0)
        gold = {(start, start + len(sentence)) for start, sentence in zip(starts, paragraph, strict=False)}
        predicted = splitter(gap.join(paragraph))
        correct += len(gold.intersection(predicted))
        total += len(gold) + len(predicted)
    return 200 * correct / total


if __name__ == "__main__":
    data = arguments(__doc__).parse_args().data
    row("Treebank", "hypotaxis", "Every stop")
    for name in TREEBANKS:
        row(name, sentence_f1(data, name, sentence_spans), sentence_f1(data, name, cut_at_every_stop))
