"""Exports a trained network as a recogniser, whose settings are tuned on the development set."""

import json
import logging
from collections.abc import Iterable
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.language import LANGUAGE_NAMES, Language
from hypotaxis.evaluation.recognition import ParsedCorpus, area_under_curve, macro_f1, span_f1
from hypotaxis.metrics.familiarity import FAMILIARITY_WIDTH
from hypotaxis.parsing.graphs import CONFIG, MODEL_FORMAT
from hypotaxis.parsing.networks.export import export_plain
from hypotaxis.pipeline.loading import NETWORK, RECOGNIZER, Model, load_recognizer
from hypotaxis.recognition.classes import CLASSES, class_codes, is_complex
from hypotaxis.recognition.features import FEATURES
from hypotaxis.recognition.recognizer import Recognizer, Settings
from hypotaxis.recognition.spans import DEPTHS, construction_tags
from hypotaxis.training.model_folder import copy_folder, draft_model, publish
from hypotaxis.training.recognizer.tagger import GUIDES, TRANSITION_SCALE, Tagger

log = logging.getLogger(__name__)

CANDIDATE_THRESHOLDS = np.arange(10, 70) / 100  # of risk
SMOOTHING_WINDOW = 5  # neighbouring thresholds whose F1 is added up, so that no lucky peak wins
TRANSITION_DECIMALS = 4
THRESHOLD_DECIMALS = 4
RULE_BONUSES = 0.0, 0.03, 0.1, 0.3, 1.0
MIN_GAIN_OVER_RULE = 1.0  # points of F1. A smaller gain is not worth spans that disagree with the tree.
HARD_SHARE = 0.1  # of the development sentences' words, that lie in hard spans


def _construction_f1(development: ParsedCorpus, predicted_tags: Array) -> float:
    return span_f1(development.words, development.tags[:, :DEPTHS], predicted_tags[:, :DEPTHS]) or 0


def _best_threshold(gold_classes: Array, predicted_complex: Array, risks: Array) -> float:
    scores = [
        macro_f1(gold_classes, class_codes(predicted_complex, risks >= threshold)) for threshold in CANDIDATE_THRESHOLDS
    ]
    smoothed = np.convolve(scores, np.ones(SMOOTHING_WINDOW), "same")
    return float(CANDIDATE_THRESHOLDS[smoothed.argmax()])


def _tune_constructions(recognizer: Recognizer, development: ParsedCorpus) -> Recognizer:
    """Takes constructions from the rule, unless the network does better with some bonus for agreeing with it."""
    rule_f1 = _construction_f1(development, construction_tags(development.words))
    combined = [recognizer.set(rule=False, rule_bonus=bonus) for bonus in RULE_BONUSES]
    f1_scores = [_construction_f1(development, candidate.tag(development.words).tags) for candidate in combined]
    log.info(
        "Construction F1 on development sentences: the rule %.1f, the network %.1f, both %.1f",
        rule_f1,
        f1_scores[0],
        max(f1_scores),
    )
    best = combined[np.argmax(f1_scores)]
    return best.set(rule=max(f1_scores) < rule_f1 + MIN_GAIN_OVER_RULE)


def _hardness_thresholds(development: ParsedCorpus, hardness: Array, languages: Iterable[Language]) -> dict[str, float]:
    word_languages = development.languages[development.words.side]
    return {
        language: round(float(np.quantile(hardness[word_languages == language], 1 - HARD_SHARE)), THRESHOLD_DECIMALS)
        for language in languages
        if language in development.languages
    }


def _tune_settings(recognizer: Recognizer, development: ParsedCorpus, rated_languages: Iterable[Language]) -> Settings:
    """Chooses how constructions are found by span F1, and then each language's threshold of risk by macro F1."""
    recognizer = _tune_constructions(recognizer, development)
    tags, risks, _, _, hardness, _ = recognizer.tag(development.words)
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
    hardness_thresholds = _hardness_thresholds(development, hardness, rated_languages)
    return replace(recognizer.settings, thresholds=thresholds, hardness_thresholds=hardness_thresholds)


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
        "familiarity": np.zeros((*shape, FAMILIARITY_WIDTH), np.float32),
    }


def save_recognizer(
    network: Tagger, development: ParsedCorpus, model: Model, folder: Path, rated_languages: Iterable[Language]
) -> None:
    """Writes a recogniser's folder. It learned from the model's vectors and trees, and ratings in those languages.

    The settings are tuned with the exported network, since a pretrained encoder is quantised on export.
    """
    network.cpu()
    folder.mkdir(exist_ok=True)
    export_plain(network, _tracing_inputs(network), folder / NETWORK)
    network.save_word_encoder(folder)
    transitions = TRANSITION_SCALE * network.transitions.detach().double()
    config = {
        "format": MODEL_FORMAT,
        "parser": model.parser_digest,
        "design": asdict(network.config),
        "settings": asdict(Settings(constraints=network.config.has("constraints"))),
        "transitions": transitions.numpy().round(TRANSITION_DECIMALS).tolist(),
    }
    recognizer = load_recognizer(folder, config, model.ngrams)
    config["settings"] = asdict(_tune_settings(recognizer, development, rated_languages))
    (folder / CONFIG).write_text(json.dumps(config, default=sorted))


def save_model(
    network: Tagger, development: ParsedCorpus, base_model: Model, folder: Path, rated_languages: Iterable[Language]
) -> None:
    """Makes the folder a whole model: a copy of the base model, with this recogniser."""
    parser_folders = {language: base_model.network(language).name for language in LANGUAGE_NAMES}
    for language, name in parser_folders.items():
        copy_folder(base_model.network(language), folder / name)
    model = draft_model(base_model, folder, parser_folders, base_model.lexicon)
    save_recognizer(network, development, model, folder / RECOGNIZER, rated_languages)
    publish(model)
