"""The Chinese trees beyond the treebank: our further labels, converted GSDSimp, and trees over GCDT's words."""

import json
from collections.abc import Iterator
from typing import Any

from hypotaxis.core.sentence import Sentence
from hypotaxis.parsing.parser import Parser
from hypotaxis.parsing.standard.gsd import convert_gsd
from hypotaxis.training.parser.inputs import join_words
from scripts.models import sources
from scripts.models.data import DataFolder
from scripts.models.labels import LABELS, labelled_trees

MIN_AGREEMENT = 0.8  # the share of a converted tree's arcs that the teacher must have too


def further_trees(data: DataFolder) -> list[Sentence]:
    return [tree for name in sources.FURTHER_TREES for tree in labelled_trees(LABELS / name, data.lines)]


def _arcs(sentence: Sentence) -> set[tuple[int, int, int, str]]:
    head_starts = [sentence.starts[head] if head >= 0 else -1 for head in sentence.heads]
    return set(zip(sentence.starts, sentence.ends, head_starts, sentence.relations, strict=True))


def converted_trees(data: DataFolder, teacher: Parser) -> Iterator[Sentence]:
    """Yields GSDSimp's trees in the standard, but for those where the rules of conversion have likely failed."""
    converted = list(map(convert_gsd, data.trees(sources.GSD_TREEBANKS)))
    parses = teacher.sentences([sentence.text for sentence in converted])
    for sentence, parse in zip(converted, parses, strict=True):
        if len(_arcs(sentence) & _arcs(parse)) >= MIN_AGREEMENT * len(sentence):
            yield sentence


def segmented_documents(data: DataFolder) -> list[dict[str, Any]]:
    """Returns GCDT's training documents, but for wikiHow's, which are non-commercial."""
    documents = (json.loads(line) for name in sources.SEGMENTED_DOCUMENTS for line in data.lines(name))
    return [document for document in documents if document["split"] == "train" and document["genre"] != "whow"]


def segmented_trees(data: DataFolder, teacher: Parser) -> list[Sentence]:
    """Returns the teacher's trees over the words that people gave GCDT's documents."""
    usable = segmented_documents(data)
    joined = [join_words(sentence.split()) for document in usable for sentence in document["sentences"]]
    return teacher.sentences([text for text, _ in joined], [words for _, words in joined])
