"""The stages of `train parser`. Each leaves its result on disk, and is skipped when that is there."""

import json
import logging
from dataclasses import dataclass, replace
from pathlib import Path

import torch

from hypotaxis.alignment.lexicon import Lexicon
from hypotaxis.core.language import LANGUAGE_NAMES, Language, detect_language
from hypotaxis.parsing.graphs import CONFIG, read_config
from hypotaxis.parsing.networks.layers import TEACHER
from hypotaxis.parsing.networks.network import ParsingNetwork
from hypotaxis.parsing.networks.pretrained import encoder_config
from hypotaxis.pipeline.loading import LEXICON, LINKER, MANIFEST, RECOGNIZER, Model, load_model
from hypotaxis.training.aligner.count_lexicon import count_lexicon, segment_pairs
from hypotaxis.training.aligner.linker import export_linker
from hypotaxis.training.aligner.tune_links import train_linker
from hypotaxis.training.loop import Budget
from hypotaxis.training.model_folder import copy_folder, draft_model, publish
from hypotaxis.training.parser.corpus import inventory
from hypotaxis.training.parser.distil import distil, teach_words
from hypotaxis.training.parser.inputs import TrainingData
from hypotaxis.training.parser.second_treebank import convert_treebank
from hypotaxis.training.parser.silver_labels import label_text, labelling_parser, mix_sources, shards_in, silver_trees
from hypotaxis.training.parser.stage import Stage
from hypotaxis.training.parser.storing import store_network
from hypotaxis.training.parser.teach import teach
from hypotaxis.training.parser.validation import Validator, describe_scores, in_language
from hypotaxis.training.runs import WORK_FOLDER

log = logging.getLogger(__name__)

# Shares of a run's time. With a second treebank, the others are shares of what its conversion leaves.
CONVERSION_SHARE = 1 / 3
TEACHING_SHARE = 0.3
LABELLING_SHARE = 0.35
DISTILLATION_SHARE = 0.35

VECTORS_EVERY = 4  # one shard of silver trees in so many gets alignment vectors
STUDENT = "student"
_NETWORK_PER_LANGUAGE: dict[Language, str] = {language: language for language in LANGUAGE_NAMES}


@dataclass(frozen=True)
class Run:
    """The training of the model `start` on some data, into a folder."""

    start: Model
    folder: Path
    data: TrainingData

    @property
    def work(self) -> Path:
        return self.folder / WORK_FOLDER

    def train(self, minutes: float, teachers: Model | None, encoder: str | None) -> None:
        """Fine-tunes the model or, given teachers, trains those and distils them into it."""
        run = self
        if self.data.second:
            run = self._with_second_treebank(CONVERSION_SHARE * minutes)
            minutes *= 1 - CONVERSION_SHARE
        if teachers:
            trained_teachers = run._train_teachers(teachers, encoder, TEACHING_SHARE * minutes)
            run._train_student(trained_teachers, minutes)
        else:
            run._fine_tune(minutes)

    def _with_second_treebank(self, minutes: float) -> "Run":
        """Returns the run that starts from a model tuned on the first treebank, which has converted the second."""
        tuning = Run(self.start, self.work / "first", replace(self.data, pairs=[], linked_pairs=[]))
        if not (tuning.folder / MANIFEST).exists():
            tuning.work.mkdir(parents=True, exist_ok=True)
            tuning._fine_tune(minutes)
        tuned = load_model(tuning.folder)
        gold_words = {language: sum(map(len, in_language(language, self.data.gold))) for language in LANGUAGE_NAMES}
        converted = convert_treebank(self.data.second, tuned.parser, gold_words)
        log.info("Converted the second treebank, and kept %s sentences", f"{len(converted):,}")
        return Run(tuned, self.folder, replace(self.data, gold=[*self.data.gold, *converted], words_only=False))

    def _fine_tune(self, minutes: float) -> None:
        """Gives each language a separate network, so that one which the treebanks lack loses nothing."""
        self._tune_networks(self.start, self.folder, minutes)
        model = self._assemble(self.start, self.folder, _NETWORK_PER_LANGUAGE)
        if self.start.recognizer:  # it stays valid, since the vectors were held in place
            recognizer = self.folder / RECOGNIZER
            copy_folder(self.start.folder / RECOGNIZER, recognizer)
            (recognizer / CONFIG).write_text(json.dumps(read_config(recognizer) | {"parser": model.parser_digest}))
        publish(model)

    def _train_teachers(self, teachers: Model, encoder: str | None, minutes: float) -> Model:
        """Returns the trained teachers, which stay in the run's folder as a model like `accurate`."""
        folder = self.folder / "teachers"
        self._tune_networks(teachers, folder, minutes, encoder)
        if not (folder / MANIFEST).exists():
            publish(self._assemble(teachers, folder, _NETWORK_PER_LANGUAGE))
        return load_model(folder)

    def _train_student(self, teachers: Model, minutes: float) -> None:
        """Has the teachers label the raw text, and distils. A language without raw text keeps its starting network."""
        development_texts = {sentence.text for sentence in self.data.development}
        texts = [text for text in mix_sources(self.data.raw_texts) if text not in development_texts]
        shards = self._label(teachers, texts, LABELLING_SHARE * minutes)
        if shards and not (self.folder / STUDENT).exists():
            self._distil(shards, texts, DISTILLATION_SHARE * minutes)
        for language in LANGUAGE_NAMES.keys() - shards.keys():
            copy_folder(self.start.network(language), self.folder / language)
        networks = _NETWORK_PER_LANGUAGE | dict.fromkeys(shards, STUDENT)
        publish(self._assemble(self.start, self.folder, networks))

    def _label(self, teachers: Model, texts: list[str], minutes: float) -> dict[Language, list[Path]]:
        """Returns the shards of silver trees in each language that the texts have."""
        by_language: dict[Language, list[str]] = {language: [] for language in LANGUAGE_NAMES}
        for text in texts:
            by_language[detect_language(text)].append(text)
        languages = [language for language in LANGUAGE_NAMES if by_language[language]]
        shards = {}
        for language in languages:
            folder = self.work / f"labels-{language}"
            parser = labelling_parser(teachers)
            share = minutes / len(languages)
            label_text(parser, by_language[language], folder, max_minutes=share, vectors_every=VECTORS_EVERY)
            shards[language] = shards_in(folder)
        return shards

    def _distil(self, shards: dict[Language, list[Path]], texts: list[str], minutes: float) -> None:
        log.info("Training the student")
        languages = list(shards)
        student = ParsingNetwork.load(self.start.network(languages[0]), inventory(self.data.gold))
        gold = [sentence for sentence in self.data.gold if sentence.language in languages]
        stage = Stage(Budget(minutes), self.work / "student.pt", Validator(student, self.data.development, languages))
        distil(student, gold, silver_trees(list(shards.values())), stage)
        store_network(student, self.folder / STUDENT, gold, texts)

    def _tune_networks(self, start: Model, folder: Path, minutes: float, encoder: str | None = None) -> None:
        """Fills the folder with a network for each language: tuned if the treebanks have it, and else copied."""
        folder.mkdir(exist_ok=True)
        languages = {sentence.language for sentence in self.data.gold}
        for language in LANGUAGE_NAMES:
            if language not in languages:
                copy_folder(start.network(language), folder / language)
            elif not (folder / language).exists():
                self._tune_network(start, language, folder / language, minutes / len(languages), encoder)

    def _tune_network(
        self, start: Model, language: Language, folder: Path, minutes: float, encoder: str | None
    ) -> None:
        name = LANGUAGE_NAMES[language]
        gold = in_language(language, self.data.gold)
        network = ParsingNetwork.load(start.network(language), inventory(gold))
        if encoder:
            torch.manual_seed(0)
            network = ParsingNetwork(TEACHER, network.labels, network.dictionary, encoder_config(encoder)).eval()
        validator = Validator(network, self.data.development, [language])
        before = validator.scores()
        log.info("Training on %s %s sentences; at the start: %s", f"{len(gold):,}", name, describe_scores(before))

        stage = Stage(Budget(minutes), self.work / f"{language}.pt", validator)
        if network.encoder:
            teach(network, gold, stage)
        elif self.data.words_only:
            teach_words(network, gold, stage)
        else:  # the linker counts on the vectors staying as they are
            distil(network, start.parser.with_vectors(gold), (), stage)

        if before and validator.scores()[language]["LAS"] < before[language]["LAS"]:
            log.warning("%s LAS is lower than at the start. Give more trees, or keep the starting model.", name)
        store_network(network, folder, gold)

    def _lexicon(self) -> Path:
        """Returns the file of a lexicon that is counted from the pairs or, without any, the starting model's."""
        if not self.data.pairs:
            return self.start.lexicon
        path = self.work / LEXICON
        if not path.exists():
            log.info("Counting the lexicon from %s pairs", f"{len(self.data.pairs):,}")
            count_lexicon(segment_pairs(self.data.pairs, self.start.parser), self.data.dictionary).save(path)
        return path

    def _assemble(self, start: Model, folder: Path, networks: dict[Language, str]) -> Model:
        """Adds a lexicon and a linker to the networks in the folder, and returns the model, yet to be published."""
        model = draft_model(start, folder, networks, self._lexicon())
        if self.data.linked_pairs:
            log.info("Fitting the linker to %s pairs", f"{len(self.data.linked_pairs):,}")
            linker = train_linker(self.data.linked_pairs, model.parser, Lexicon.load(model.lexicon))
            export_linker(linker, folder / LINKER)
        return model
