"""The pages in a translator's folder: attention beside the tree, the learned degrees, and BLEU by round."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from hypotaxis.parsing.parser import Parser
from hypotaxis.results.html.curves import line_page
from hypotaxis.tasks.translation.vocabulary import END, TAGS
from hypotaxis.training.translator.attention_page import Attended, attention_page
from hypotaxis.training.translator.pairs import ARCS, Pair, Pieces
from hypotaxis.training.translator.recurrent import Recurrent
from hypotaxis.training.translator.trainee import Trainee

EXAMPLES, SIZE = 3, 16  # development pairs that are drawn, and about how many pieces their sources have


def _label(piece: str, arc: str) -> str:
    """Punctuation shares its degree with `dep`. The tag and the end are outside the tree."""
    if piece in (END, *TAGS.values()):
        return ""
    return "punct" if arc == "dep" and not any(map(str.isalnum, piece)) else arc


@torch.no_grad()
def _attention(trainee: Trainee, network: Recurrent, dev: Sequence[Pair], parser: Parser) -> str:
    pieces, names, examples = Pieces.of(dev, trainee.vocabulary, parser), trainee.vocabulary.pieces, []
    for at in np.argsort(abs(pieces.sizes[:, 0] - SIZE), kind="stable")[:EXAMPLES]:
        batch = pieces.take(np.array([at]))
        weights = network.decode(network.embed_before(batch["target"]), *network.encode(batch))[2][0]
        source, target = (
            [names[code].replace("▁", "") or "·" for code in batch[side][0].tolist()] for side in ("source", "target")
        )
        heads, arcs = batch["trees"][0].T.tolist()
        labels = [_label(piece, ARCS[arc]) for piece, arc in zip(source, arcs, strict=True)]
        examples.append(Attended(source, heads, labels, target, weights.T.tolist()))
    degrees = zip(ARCS, network.degrees.tolist(), strict=True) if network.shape.architecture == "grammar" else ()
    return attention_page(examples, {"punct, dep" if name == "dep" else name: own for name, own in degrees})


def draw(trainee: Trainee, dev: Sequence[Pair], rounds: Sequence[dict[str, Any]], parser: Parser, folder: Path) -> None:
    network = trainee.network
    if isinstance(network, Recurrent) and network.shape.architecture != "lstm":
        (folder / "attention.html").write_text(_attention(trainee, network, dev, parser), "utf-8")
    if len(rounds) > 1:
        note = "On the development pairs, by greedy search. Round 0 has no synthetic pairs. The best is kept."
        page = line_page(
            "Back-translation", note, "Round", range(len(rounds)), "BLEU", {"BLEU": [own["bleu"] for own in rounds]}
        )
        (folder / "rounds.html").write_text(page, "utf-8")
