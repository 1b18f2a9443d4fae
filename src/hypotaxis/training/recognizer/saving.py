"""Exports a trained network as a recogniser, whose settings are tuned on the development set."""

import json
import logging
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.language import LANGUAGE_NAMES
from hypotaxis.evaluation.recognition import ParsedCorpus, area_under_curve, macro_f1, span_f1
from hypotaxis.parsing.graphs import CONFIG, MODEL_FORMAT
from hypotaxis.parsing.networks.export import export_plain
from hypotaxis.pipeline.loading import NETWORK, RECOGNIZER, Model, load_recognizer
from hypotaxis.recognition.classes import CLASSES, class_codes, is_complex
from hypotaxis.recognition.features import FEATURES
from hypotaxis.recognition.recognizer import Recognizer, Settings
from hypotaxis.recognition.spans import DEPTHS
from hypotaxis.training.model_folder import copy_folder, draft_model, publish
from hypotaxis.training.recognizer.tagger import GUIDES, TRANSITION_SCALE, Tagger

log = logging.getLogger(__name__)

CANDIDATE_THRESHOLDS = np.arange(10, 70) / 100  # of risk
SMOOTHING_WINDOW = 5  # neighbouring thresholds whose F1 is added up, so that no lucky peak wins
TRANSITION_DECIMALS = 4


def _construction_f1(development: ParsedCorpus, predicted_tags: Array) -> float:
    return span_f1(development.words, development.tags[:, :DEPTHS], predicted_tags[:, :DEPTHS]) or 0


def _best_threshold(gold_classes: Array, predicted_complex: Array, risks: Array) -> float:
    scores = [
        macro_f1(gold_classes, class_codes(predicted_complex, risks >= threshold)) for threshold in CANDIDATE_THRESHOLDS
    ]
    smoothed = np.convolve(scores, np.ones(SMOOTHING_WINDOW), "same")
    return float(CANDIDATE_THRESHOLDS[smoothed.argmax()])


def _tune_settings(recognizer: Recognizer, development: ParsedCorpus) -> Settings:
    """Takes constructions from the rule or the network, by span F1, and then each language's threshold by macro F1."""
    by_rule = recognizer.set(rule=True).tag(development.words)
    by_network = recognizer.set(rule=False).tag(development.words)
    rule_f1 = _construction_f1(development, by_rule[0])
    network_f1 = _construction_f1(development, by_network[0])
    log.info("Construction F1 on development sentences: the rule %.1f, the network %.1f", rule_f1, network_f1)
    use_rule = rule_f1 >= network_f1
    tags, risks, _ = by_rule if use_rule else by_network

    predicted_complex = is_complex(development.words, tags)
    thresholds = dict(recognizer.settings.thresholds)
    for language, language_name in LANGUAGE_NAMES.items():
        in_language = development.languages == language
        if not in_language.any():
            continue
        gold_classes = development.classes[in_language]
        thresholds[language] = _best_threshold(gold_classes, predicted_complex[in_language], risks[in_language])
        auc = area_under_curve(gold_classes == CLASSES.index("cross-lingual"), risks[in_language])
        if auc is not None:
            log.info("%s: the AUC of risk is %.3f, where chance has 0.5", language_name, auc)
    return replace(recognizer.settings, rule=use_rule, thresholds=thresholds)


def _tracing_inputs(network: Tagger) -> dict[str, Array]:
    """Returns inputs of the right types for the exporter. The numbers of sentences and words stay free."""
    shape = (2, 5)
    if network.reads_forms:
        words: Array = np.zeros(shape, np.int64)
    else:
        words = np.zeros((*shape, network.config.vector_width), np.float32)
    return {
        "words": words,
        "features": np.zeros((*shape, len(FEATURES)), np.int64),
        "guides": np.zeros((*shape, GUIDES), np.float32),
        "tree": np.zeros((*shape, 2), np.int64),
    }


def save_recognizer(network: Tagger, development: ParsedCorpus, parser_digest: str, folder: Path) -> None:
    """Writes a recogniser's folder. The digest is that of the parser whose vectors and trees it learned from.

    The settings are tuned with the exported network, since a pretrained encoder is quantised on export.
    """
    network.cpu()
    folder.mkdir(exist_ok=True)
    export_plain(network, _tracing_inputs(network), folder / NETWORK)
    network.save_word_encoder(folder)
    transitions = TRANSITION_SCALE * network.transitions.detach().double()
    config = {
        "format": MODEL_FORMAT,
        "parser": parser_digest,
        "design": asdict(network.config),
        "settings": asdict(Settings(constraints=network.config.has("constraints"))),
        "transitions": transitions.numpy().round(TRANSITION_DECIMALS).tolist(),
    }
    config["settings"] = asdict(_tune_settings(load_recognizer(folder, config), development))
    (folder / CONFIG).write_text(json.dumps(config, default=sorted))


def save_model(network: Tagger, development: ParsedCorpus, base_model: Model, folder: Path) -> None:
    """Makes the folder a whole model: a copy of the base model, with this recogniser."""
    parser_folders = {language: base_model.network(language).name for language in LANGUAGE_NAMES}
    for language, name in parser_folders.items():
        copy_folder(base_model.network(language), folder / name)
    model = draft_model(base_model, folder, parser_folders, base_model.lexicon)
    save_recognizer(network, development, model.parser_digest, folder / RECOGNIZER)
    publish(model)
