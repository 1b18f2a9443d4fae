"""Writes a trained network's folder."""

from collections.abc import Sequence
from pathlib import Path

from hypotaxis.core.atomic import atomic_folder
from hypotaxis.core.sentence import Sentence
from hypotaxis.parsing.networks.export import export
from hypotaxis.parsing.networks.network import ParsingNetwork
from hypotaxis.training.parser.validation import even_sample

MAX_CALIBRATION_SENTENCES = 500  # of the gold trees, and again of raw text


def store_network(model: ParsingNetwork, folder: Path, gold: Sequence[Sentence], texts: Sequence[str] = ()) -> None:
    """Writes the weights and a student's int8 graphs, whose scales are set on samples of the trees and the texts.

    A teacher's graphs hold its encoder, so they are made in the cache when it is first used.
    """
    with atomic_folder(folder) as draft:
        model.save(draft)
        if not model.encoder:
            gold_texts = [sentence.text for sentence in even_sample(gold, MAX_CALIBRATION_SENTENCES)]
            export(draft, [*gold_texts, *texts[:MAX_CALIBRATION_SENTENCES]])
