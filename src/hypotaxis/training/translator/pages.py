"""The pages in a translator's folder: attention beside the tree, the learned degrees, and BLEU by round."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from hypotaxis.parsing.networks.device import Batch
from hypotaxis.parsing.parser import Parser
from hypotaxis.results.html.curves import line_page
from hypotaxis.results.html.rendering import render
from hypotaxis.tasks.translation.manifest import Round
from hypotaxis.tasks.translation.networks.batches import EncodedPairs, Pair
from hypotaxis.tasks.translation.networks.piece_trees import PIECE_RELATIONS
from hypotaxis.tasks.translation.networks.recurrent import Recurrent
from hypotaxis.tasks.translation.networks.translator import TorchTranslator
from hypotaxis.tasks.translation.vocabulary import END, TARGET_TAGS, WORD_START, Vocabulary

EXAMPLE_COUNT = 3  # of the development pairs
EXAMPLE_PIECES = 16  # the pairs are those whose sources come nearest to this length


class AttentionExample(NamedTuple):
    source: list[str]
    heads: list[int]
    relations: list[str]
    target: list[str]
    weights: list[list[float]]  # a row for each piece of the source


def write_pages(
    translator: TorchTranslator, dev: Sequence[Pair], rounds: Sequence[Round], parser: Parser, folder: Path
) -> None:
    """Writes attention.html for an LSTM that has attention, and rounds.html after back-translation."""
    network = translator.network
    if isinstance(network, Recurrent) and network.has_attention:
        page = _attention_page(network, translator.vocabulary, dev, parser)
        (folder / "attention.html").write_text(page, "utf-8")
    if len(rounds) > 1:
        (folder / "rounds.html").write_text(_rounds_page(rounds), "utf-8")


def _rounds_page(rounds: Sequence[Round]) -> str:
    note = "On the development pairs, by greedy search. Round 0 has no synthetic pairs. The best is kept."
    series = {"BLEU": [round_.bleu for round_ in rounds]}
    return line_page("Back-translation", note, "Round", range(len(rounds)), "BLEU", series)


@torch.no_grad()
def _attention_page(network: Recurrent, vocabulary: Vocabulary, dev: Sequence[Pair], parser: Parser) -> str:
    pairs = EncodedPairs.encode(dev, vocabulary, parser)
    indices = np.argsort(abs(pairs.sizes[:, 0] - EXAMPLE_PIECES), kind="stable")[:EXAMPLE_COUNT]
    examples = [_example(network, vocabulary, pairs.batch(np.array([index]))) for index in indices]
    degrees = _learned_degrees(network) if network.has_grammar else []
    return render("attention.html", ("exporting.js",), title="Attention", examples=examples, degrees=degrees)


def _example(network: Recurrent, vocabulary: Vocabulary, batch: Batch) -> AttentionExample:
    """The batch holds one pair."""
    source = _display_pieces(batch["source"][0], vocabulary)
    target = _display_pieces(batch["target"][0], vocabulary)
    heads, relation_ids = batch["trees"][0].T.tolist()
    relations = [
        _display_relation(piece, PIECE_RELATIONS[relation_id])
        for piece, relation_id in zip(source, relation_ids, strict=True)
    ]
    return AttentionExample(source, heads, relations, target, network.attention_weights(batch)[0].T.tolist())


def _display_pieces(piece_ids: Tensor, vocabulary: Vocabulary) -> list[str]:
    return [vocabulary.pieces[piece_id].replace(WORD_START, "") or "·" for piece_id in piece_ids.tolist()]


def _display_relation(piece: str, relation: str) -> str:
    """Punctuation shares its degree with `dep`. The tag and the end are outside the tree."""
    if piece in (END, *TARGET_TAGS.values()):
        return ""
    return "punct" if relation == "dep" and not any(map(str.isalnum, piece)) else relation


def _learned_degrees(network: Recurrent) -> list[tuple[str, float]]:
    """Returns the relations' degrees, the lowest first. One that is still exactly 1 was never met in training."""
    labels = ["punct, dep" if relation == "dep" else relation for relation in PIECE_RELATIONS]
    degrees = dict(zip(labels, network.degrees.tolist(), strict=True))
    return [(label, degrees[label]) for label in sorted(degrees, key=degrees.__getitem__) if degrees[label] != 1]
