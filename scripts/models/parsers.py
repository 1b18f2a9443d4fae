"""Builds the teachers, their silver trees and the student."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch

from hypotaxis.core.arrays import Array
from hypotaxis.core.language import LANGUAGE_NAMES, Language, detect_language
from hypotaxis.core.sentence import Sentence
from hypotaxis.parsing.dictionary import hash_words
from hypotaxis.parsing.networks.network import ParsingNetwork
from hypotaxis.training.parser.corpus import inventory
from hypotaxis.training.parser.distil import distil, rotated_towards
from hypotaxis.training.parser.inputs import split_sentences
from hypotaxis.training.parser.pruning import pruned
from hypotaxis.training.parser.recipe import VECTORS_EVERY
from hypotaxis.training.parser.seeding import seed_tables
from hypotaxis.training.parser.silver_labels import (
    label_text,
    labelling_parser,
    mix_sources,
    shard_texts,
    shards_in,
    silver_trees,
    write_shard,
)
from hypotaxis.training.parser.stage import Stage
from hypotaxis.training.parser.storing import MAX_CALIBRATION_SENTENCES, store_network
from hypotaxis.training.parser.teach import teach
from hypotaxis.training.parser.validation import Validator
from scripts.models import settings, sources
from scripts.models.chinese_trees import converted_trees, further_trees, segmented_trees
from scripts.models.job import Job

_ENGLISH_WORD = re.compile("[a-z]+")


def _hashed_dictionary(job: Job) -> Array:
    return hash_words([entry.word for entry in job.data.dictionary()])


def _gold_trees(job: Job, language: Language) -> list[Sentence]:
    trees = job.data.trees(sources.TREEBANKS[language])
    return trees + further_trees(job.data) if language == "zh" else trees


def _stage(job: Job, network: ParsingNetwork, languages: Sequence[Language], steps: int) -> Stage:
    development = job.data.trees(name for language in languages for name in sources.DEVELOPMENT_TREEBANKS[language])
    validator = Validator(network, development, languages)
    return Stage(job.budget(steps), job.folder / "checkpoint.pt", validator, job.seed)


def build_teacher(language: Language, job: Job) -> None:
    gold = _gold_trees(job, language)
    torch.manual_seed(job.seed)
    if job.start:
        teacher = ParsingNetwork.load(job.start, inventory(gold))
    else:
        dictionary = _hashed_dictionary(job) if language == "zh" else np.zeros(0, np.int32)
        encoder = settings.TEACHER_ENCODERS[language]
        teacher = ParsingNetwork(settings.TEACHER_NETWORK, inventory(gold), dictionary, encoder).eval()
    teach(teacher, gold, _stage(job, teacher, [language], settings.TEACHER_STEPS[language]))
    store_network(teacher, job.target, gold)


def raw_sentences(language: Language, job: Job) -> Iterator[str]:
    """Yields the raw text's sentences, mixed so that any number of them draws on every source."""
    texts = [job.data.texts(name, language) for name in sources.RAW_TEXT[language]]
    for text in filter(job.data.is_trainable, mix_sources(texts, job.seed)):
        for sentence in split_sentences(text):
            if job.data.is_trainable(sentence) and detect_language(sentence) == language:
                yield sentence


def label_raw_text(language: Language, job: Job) -> None:
    teachers = labelling_parser(job.model("accurate"))
    if language == "zh" and not shards_in(job.target):
        job.target.mkdir(parents=True, exist_ok=True)
        trees = [*converted_trees(job.data, teachers), *segmented_trees(job.data, teachers)]
        write_shard(trees, job.target / "000000.conllu")
    limit = {"max_minutes": job.minutes} if job.minutes else {"max_words": job.scaled(settings.SILVER_WORDS)}
    label_text(teachers, raw_sentences(language, job), job.target, vectors_every=VECTORS_EVERY, **limit)


def _english_words(job: Job) -> set[str]:
    words = set()
    for name in sources.RAW_TEXT["en"]:
        words.update(_ENGLISH_WORD.findall(" ".join(job.data.texts(name, "en")).lower()))
    return words


def _present_student(folder: Path, gold: Sequence[Sentence]) -> ParsingNetwork:
    """Returns the student to go on from, pruned if the settings ask for narrower blocks than it has."""
    student = ParsingNetwork.load(folder, inventory(gold))
    present = student.config.block_widths
    attention_width, hidden_width = map(min, present, settings.STUDENT_NETWORK.block_widths)
    if (attention_width, hidden_width) == present:
        return student
    return pruned(student, attention_width, hidden_width, gold)


def _starting_student(job: Job, gold: Sequence[Sentence]) -> ParsingNetwork:
    torch.manual_seed(job.seed)
    if job.start:
        return _present_student(job.start, gold)
    student = ParsingNetwork(settings.STUDENT_NETWORK, inventory(gold), _hashed_dictionary(job))
    seed_tables(student, settings.SEEDING_ENCODER, _english_words(job))
    return student.eval()


def build_student(job: Job) -> None:
    languages = list(LANGUAGE_NAMES)
    gold = [tree for language in languages for tree in _gold_trees(job, language)]
    shards_by_language = [shards_in(job.inputs[f"silver-{language}"]) for language in languages]
    student = _starting_student(job, gold)
    silver = silver_trees(shards_by_language)
    if job.start:
        silver = rotated_towards(job.model("fast").parser, silver)
    distil(student, gold, silver, _stage(job, student, languages, settings.STUDENT_STEPS))

    calibration_texts = []
    for *_, last_shard in shards_by_language:
        calibration_texts += shard_texts(last_shard)[: MAX_CALIBRATION_SENTENCES // len(languages)]
    store_network(student, job.target, gold, calibration_texts)
