"""Trains a recogniser on a labelled corpus, and chooses its settings on the development sentences."""

import json
import logging
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.utils.tensorboard import SummaryWriter

from hypotaxis.core.language import LANGUAGE_NAMES
from hypotaxis.evaluation.recognition import ParsedCorpus, area_under_curve, macro_f1, span_f1
from hypotaxis.parsing.graphs import CONFIG, MODEL_FORMAT
from hypotaxis.parsing.networks.device import DEVICE
from hypotaxis.parsing.networks.export import export_plain
from hypotaxis.pipeline.loading import NETWORK, RECOGNIZER, Model, load_recognizer
from hypotaxis.recognition.classes import class_codes, is_complex
from hypotaxis.recognition.designs import TrainingPlan
from hypotaxis.recognition.features import FEATURES
from hypotaxis.recognition.recognizer import Recognizer, Settings
from hypotaxis.recognition.spans import DEPTHS
from hypotaxis.training.loop import Budget, StepSettings, fit
from hypotaxis.training.model_folder import copy_folder, draft_model, publish
from hypotaxis.training.recognizer.bert import SyntaxBert
from hypotaxis.training.recognizer.bilstm import BiLstmCrf
from hypotaxis.training.recognizer.dual import DualSyntaxEncoder
from hypotaxis.training.recognizer.examples import Examples
from hypotaxis.training.recognizer.gnn import SyntaxGnn
from hypotaxis.training.recognizer.han import HanSyntax
from hypotaxis.training.recognizer.tagger import Design, Tagger
from hypotaxis.training.recognizer.transformer import SyntaxTransformer

log = logging.getLogger(__name__)
NETWORKS = {
    "optimized": BiLstmCrf,
    "bilstm-crf": BiLstmCrf,
    "syntax-transformer": SyntaxTransformer,
    "syntax-gnn": SyntaxGnn,
    "han-syntax": HanSyntax,
    "syntax-bert": SyntaxBert,
    "dual-syntax-encoder": DualSyntaxEncoder,
}


@torch.no_grad()
def mean_loss(network: Tagger, examples: Examples) -> float:
    """Of the labels, for a word."""
    batches = examples.epoch(64, np.random.default_rng(0))
    return float(sum(network.eval().loss(examples, own) for own in batches) / examples.sizes.sum())


def train(plan: TrainingPlan, examples: Examples, dev: Examples, work: Path, board: Path | None = None) -> Tagger:
    """With one seed, every architecture sees the same batches in the same order."""
    torch.manual_seed(plan.seed)
    preset, random = plan.preset, np.random.default_rng(plan.seed)
    sizes = preset.width, preset.units, preset.dropout, examples.columns["vectors"].shape[1]
    network = NETWORKS[plan.architecture](Design(*sizes, plan.without, plan.architecture, plan.encoder)).to(DEVICE)
    waiting = examples.epoch(preset.batch, random)
    budget = Budget(plan.minutes, max(preset.epochs * len(waiting) / preset.passes, 20))

    def draw() -> np.ndarray:
        waiting.extend(() if waiting else examples.epoch(preset.batch, random))
        return waiting.pop()

    def loss() -> Tensor:
        return network.loss(examples, draw()) / (preset.batch * examples.sizes.mean())

    groups = [{"params": weights, "lr": share * preset.rate} for weights, share in network.groups()]
    optimizer = torch.optim.AdamW(groups, weight_decay=preset.decay, fused=True)
    way = StepSettings(5.0, preset.passes, False, resume=lambda steps: [draw() for _ in range(steps * preset.passes)])
    with SummaryWriter(str(board or work)) as writer:
        way = replace(way, watch=lambda step, value: writer.add_scalar("loss", value, step), reviews=5 * bool(board))
        fit(network, [optimizer], loss, lambda: f"dev {mean_loss(network, dev):.3f}", budget, work / "tagger.pt", way)
    return network.eval()


def _choose(recognizer: Recognizer, dev: ParsedCorpus) -> Settings:
    """The rule or the network for constructions, whichever has the higher span F1; then thresholds for macro F1."""
    found, f1, settings = {}, {}, recognizer.settings
    for rule in True, False:
        found[rule] = recognizer.set(rule=rule).tag(dev.words)
        f1[rule] = span_f1(dev.words, dev.tags[:, :DEPTHS], found[rule][0][:, :DEPTHS]) or 0
    log.info("Construction F1 on development sentences: the rule %.1f, the network %.1f", f1[True], f1[False])
    tags, risks, _ = found[rule := f1[True] >= f1[False]]
    hard, thresholds, trials = is_complex(dev.words, tags), dict(settings.thresholds), np.arange(10, 70) / 100
    for language in LANGUAGE_NAMES:
        if (own := dev.languages == language).any():
            scores = [macro_f1(dev.classes[own], class_codes(hard, risks >= trial)[own]) for trial in trials]
            thresholds[language] = float(trials[np.convolve(scores, np.ones(5), "same").argmax()])
            if (area := area_under_curve(dev.classes[own] == 2, risks[own])) is not None:
                log.info("%s: the AUC of risk is %.3f, where chance has 0.5", LANGUAGE_NAMES[language], area)
    return replace(settings, rule=rule, thresholds=thresholds)


def save(network: Tagger, dev: ParsedCorpus, parser: str, folder: Path) -> None:
    """`parser` is the digest of the parser whose vectors and trees it learned from.

    The settings are chosen with the exported network, since an encoder's is rounded.
    """
    design, shape = network.cpu().design, (2, 5)
    sample = {
        "words": np.zeros(shape, np.int64) if network.hashed else np.zeros((*shape, design.vector_width), np.float32),
        "features": np.zeros((*shape, len(FEATURES)), np.int64),
        "guides": np.zeros((*shape, 3), np.float32),
        "tree": np.zeros((*shape, 2), np.int64),
    }
    folder.mkdir(exist_ok=True)
    export_plain(network, sample, folder / NETWORK)
    network.save_reader(folder)
    settings = Settings(constraints="constraints" not in design.without)
    config = {"format": MODEL_FORMAT, "parser": parser, "design": asdict(design), "settings": asdict(settings)}
    config["transitions"] = (4 * network.transitions.detach().double()).numpy().round(4).tolist()
    config["settings"] = asdict(_choose(load_recognizer(folder, config), dev))
    (folder / CONFIG).write_text(json.dumps(config, default=sorted))


def install(network: Tagger, dev: ParsedCorpus, start: Model, folder: Path) -> None:
    """Makes the folder a model: a copy of the starting one, with this recogniser."""
    networks = {language: start.network(language).name for language in LANGUAGE_NAMES}
    for language, name in networks.items():
        copy_folder(start.network(language), folder / name)
    made = draft_model(start, folder, networks, start.lexicon)
    save(network, dev, made.parser_digest, folder / RECOGNIZER)
    publish(made)
