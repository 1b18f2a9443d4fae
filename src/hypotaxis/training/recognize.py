"""Trains the recogniser on a labelled corpus, and chooses its settings on the development sentences."""

import json
import logging
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.utils.tensorboard import SummaryWriter

from hypotaxis.evaluation.recognition import Prepared, area_under_curve, macro_f1, span_counts
from hypotaxis.loading import NETWORK, RECOGNIZER, Loaded
from hypotaxis.parsing.stored import CONFIG, FORMAT
from hypotaxis.recognition.classes import class_codes, is_complex
from hypotaxis.recognition.constructions import construction_tags
from hypotaxis.recognition.corpus import Labelled
from hypotaxis.recognition.features import glued
from hypotaxis.recognition.recognizer import LONGEST_PIECE, Recognizer, Settings, network_inputs
from hypotaxis.recognition.spans import DEPTHS
from hypotaxis.text.arrays import Array, bounds, chunks
from hypotaxis.text.language import NAMES
from hypotaxis.training.bilstm import BiLstmCrf, Design
from hypotaxis.training.export import export_plain
from hypotaxis.training.folders import copy_folder, drafted, publish
from hypotaxis.training.loop import Budget, Steps, fit
from hypotaxis.training.model import DEVICE, call

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Preset:
    width: int
    units: int
    dropout: float
    rate: float
    decay: float
    epochs: int
    batch: int  # sentences of one length in a pass
    passes: int  # in a step


PRESETS = {
    "fast": Preset(48, 48, 0.1, 5e-3, 0.03, 6, 24, 2),
    "paper": Preset(768, 256, 0.3, 2e-4, 1e-5, 20, 16, 4),
}


def _columns(model: Loaded, rows: Sequence[Labelled], hashed: bool) -> tuple[dict[str, Array], Array]:
    """All that training reads, a row a word, and each sentence's size."""
    parts, sizes = [], []
    for chunk in chunks(rows, lambda row: len(row["text"]), 10 * model.chunk):
        own = Prepared.of(model, chunk)
        inputs = network_inputs(own.words, construction_tags(own.words), hashed) | {
            "tags": own.tags,
            "glued": glued(own.words),
        }
        parts.append(
            {key: x.astype({"f": np.float16, "i": np.int16}.get(x.dtype.kind, bool)) for key, x in inputs.items()}
        )
        sizes.append(own.words.sizes)
    return {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}, np.concatenate(sizes)


def _epoch(sizes: Array, batch: int, random: np.random.Generator) -> list[Array]:
    """Batches of sentences of one length, as the places of their words."""
    starts, found = bounds(sizes)[:-1], []
    for size in np.unique(sizes[(sizes > 0) & (sizes <= LONGEST_PIECE)]):
        rows = random.permutation(starts[sizes == size])[:, None] + np.arange(size)
        found += np.array_split(rows, -(-len(rows) // batch))
    return [found[at] for at in random.permutation(len(found))]


def as_recognizer(network: BiLstmCrf, settings: Settings) -> Recognizer:
    transitions = 4 * network.transitions.detach().cpu().numpy()
    return Recognizer(lambda given: call(network, given, False), transitions, network.hashed, settings)


def _choose(network: BiLstmCrf, settings: Settings, dev: Prepared) -> Settings:
    """The rule or the network for constructions, whichever has the higher span F1; then thresholds for macro F1."""
    found, f1 = {}, {}
    for rule in True, False:
        found[rule] = as_recognizer(network, replace(settings, rule=rule)).tag(dev.words)
        right, count = span_counts(dev.tags[:, :DEPTHS], found[rule][0][:, :DEPTHS])
        f1[rule] = 200 * right / max(count, 1)
    log.info("Construction F1 on development sentences: the rule %.1f, the network %.1f", f1[True], f1[False])
    tags, risks, _ = found[rule := f1[True] >= f1[False]]
    hard, thresholds, trials = is_complex(dev.words, tags), dict(settings.thresholds), np.arange(10, 70) / 100
    for language in NAMES:
        if (own := dev.languages == language).any():
            scores = [macro_f1(dev.classes[own], class_codes(hard, risks >= trial)[own]) for trial in trials]
            thresholds[language] = float(trials[np.convolve(scores, np.ones(5), "same").argmax()])
    return replace(settings, rule=rule, thresholds=thresholds)


def train(
    model: Loaded,
    rows: list[Labelled],
    dev: list[Labelled],
    name: str,
    without: frozenset[str],
    minutes: float,
    work: Path,
) -> tuple[BiLstmCrf, Settings]:
    torch.manual_seed(0)
    preset, random, held = PRESETS[name], np.random.default_rng(0), Prepared.of(model, dev)
    log.info("Parsing %s sentences", f"{len(rows):,}")
    columns, sizes = _columns(model, rows, "vectors" in without)
    design = Design(preset.width, preset.units, preset.dropout, held.words.vectors.shape[1], without)
    network, settings = BiLstmCrf(design).to(DEVICE).eval(), Settings(constraints="constraints" not in without)
    waiting = _epoch(sizes, preset.batch, random)
    budget = Budget(minutes, max(preset.epochs * len(waiting) / preset.passes, 20))

    def loss() -> Tensor:
        waiting.extend(() if waiting else _epoch(sizes, preset.batch, random))
        at = waiting.pop()
        batch = {key: torch.from_numpy(rows[at]).to(DEVICE) for key, rows in columns.items()}
        wide = {torch.float16: torch.float32, torch.int16: torch.int64, torch.bool: torch.bool}
        return network.loss(**{key: x.to(wide[x.dtype]) for key, x in batch.items()}) / (preset.batch * sizes.mean())

    def review() -> str:
        area = area_under_curve(held.classes == 2, as_recognizer(network, settings).tag(held.words)[1])
        return "no AUC" if area is None else f"AUC for cross-lingual {area:.3f}"

    optimizer = torch.optim.AdamW(network.parameters(), preset.rate, weight_decay=preset.decay)
    with SummaryWriter(str(work.parent / "tensorboard")) as board:
        steps = Steps(
            clip=5.0, passes=preset.passes, half=False, watch=lambda step, x: board.add_scalar("loss", x, step)
        )
        fit(network, [optimizer], loss, review, budget, work / "recognizer.pt", steps)
    return network, _choose(network, settings, held)


def _save(network: BiLstmCrf, settings: Settings, parser: str, folder: Path) -> None:
    """`parser` is the digest of the parser whose vectors and trees it learned from."""
    design, words = network.design, np.zeros((2, 5), np.int64)
    sample = {
        "words": words if network.hashed else np.zeros((2, 5, design.vector_width), np.float32),
        "features": np.zeros((2, 5, len(network.origins)), np.int64),
        "guides": np.zeros((2, 5, 3), np.float32),
    }
    export_plain(network.cpu(), sample, folder / NETWORK)
    config = {"format": FORMAT, "parser": parser, "design": asdict(design), "settings": asdict(settings)}
    config["transitions"] = as_recognizer(network, settings).transitions.astype(float).round(4).tolist()
    (folder / CONFIG).write_text(json.dumps(config, default=sorted))


def install(network: BiLstmCrf, settings: Settings, start: Loaded, folder: Path) -> None:
    """Makes the folder a model: a copy of the starting one, with this recogniser."""
    networks = {language: start.network(language).name for language in NAMES}
    for language, name in networks.items():
        copy_folder(start.network(language), folder / name)
    made = drafted(start, folder, networks, start.lexicon)
    (folder / RECOGNIZER).mkdir(exist_ok=True)
    _save(network, settings, made.parser_digest, folder / RECOGNIZER)
    publish(made)
