"""The stages of a training run. Each leaves its result on disk, and is skipped when that is there."""

import json
import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain
from pathlib import Path

from hypotaxis.alignment.evidence import Evidence
from hypotaxis.alignment.lexicon import Lexicon
from hypotaxis.core.arrays import chunks
from hypotaxis.core.atomic import atomic_folder
from hypotaxis.core.language import LANGUAGE_NAMES, Language, detect_language
from hypotaxis.core.sentence import Sentence
from hypotaxis.evaluation.attachment import attachment_scores
from hypotaxis.io.cedict import Entry
from hypotaxis.io.pharaoh import LinkedPair
from hypotaxis.parsing.graphs import CONFIG, read_config
from hypotaxis.parsing.networks.device import DEVICE
from hypotaxis.parsing.networks.export import export
from hypotaxis.parsing.networks.layers import TEACHER
from hypotaxis.parsing.networks.network import ParsingNetwork, as_encoder
from hypotaxis.parsing.networks.pretrained import EncoderConfig, PretrainedEncoder, encoder_config
from hypotaxis.parsing.parser import Parser
from hypotaxis.pipeline.loading import LEXICON, LINKER, MANIFEST, RECOGNIZER, Model, load_model
from hypotaxis.training.aligner.count_lexicon import count_lexicon
from hypotaxis.training.aligner.linker import Linker, export_linker
from hypotaxis.training.aligner.tune_links import examples, tune_links
from hypotaxis.training.model_folder import copy_folder, draft_model, publish
from hypotaxis.training.parser.corpus import inventory
from hypotaxis.training.parser.distil import distil, narrowed, teach_words
from hypotaxis.training.parser.second_treebank import converted
from hypotaxis.training.parser.silver_labels import label, labelled, mix_sources
from hypotaxis.training.parser.teach import teach

log = logging.getLogger(__name__)
TEACHING, LABELLING, DISTILLING = 0.3, 0.35, 0.35  # shares of the time
REVIEWED = 400  # development sentences of each language, at most
CALIBRATED = 500  # sentences that set the int8 scales, with a few of our own


def _spread(sentences: Iterable[Sentence], most: int) -> list[Sentence]:
    every = list(sentences)
    return every[:: -(-len(every) // most) or 1]


def _of(language: Language, sentences: Iterable[Sentence]) -> list[Sentence]:
    return [sentence for sentence in sentences if sentence.language == language]


def _told(scores: dict[Language, dict[str, float]]) -> str:
    parts = (
        f"{LANGUAGE_NAMES[language]} words {own['Words']:.1f}, LAS {own['LAS']:.1f}"
        for language, own in scores.items()
        if own
    )
    return "; ".join(parts) or "no development trees"


def _labeller(teachers: Model) -> Parser:
    """On a CPU their int8 graphs are fastest, and on a GPU torch."""
    if DEVICE == "cpu":
        return teachers.parser
    aligning = PretrainedEncoder(EncoderConfig(**teachers.manifest["aligning"])).to(DEVICE).eval()
    return Parser(cache(lambda own: ParsingNetwork.load(teachers.network(own)).engine()), lambda: as_encoder(aligning))


@dataclass(frozen=True)
class Run:
    start: Model
    folder: Path
    work: Path
    gold: list[Sentence]
    dev: list[Sentence]
    pairs: list[tuple[str, str]]
    entries: list[Entry]
    linked: list[LinkedPair]
    words_only: bool = False  # the trees are the starting model's own, over given words

    def with_second(self, other: list[Sentence], minutes: float) -> "Run":
        """This run with a second treebank too, which a model that has learned our conventions converts to them."""
        if not ((first := self.work / "first") / MANIFEST).exists():
            (first / "work").mkdir(parents=True, exist_ok=True)
            replace(self, folder=first, work=first / "work", pairs=[], linked=[]).fine_tune(minutes)
        kept = converted(
            other, load_model(first).parser, {own: sum(map(len, _of(own, self.gold))) for own in LANGUAGE_NAMES}
        )
        log.info("Converted the second treebank, and kept %s sentences", f"{len(kept):,}")
        return replace(self, start=load_model(first), gold=[*self.gold, *kept], words_only=False)

    def fine_tune(self, minutes: float) -> None:
        """Each language gets a network of its own, so one that the treebanks lack loses nothing."""
        self._tune(self.start, self.folder, minutes)
        made = self._draft(self.start, self.folder, {own: own for own in LANGUAGE_NAMES})
        if self.start.recognizer:  # it stays valid, since the vectors were held in place
            copy_folder(self.start.folder / RECOGNIZER, folder := self.folder / RECOGNIZER)
            (folder / CONFIG).write_text(json.dumps(read_config(folder) | {"parser": made.parser_digest}))
        publish(made)

    def distil(self, tutors: Model, encoder: str | None, sources: list[list[str]], minutes: float) -> None:
        """The teachers stay, as a model like `accurate`, in the folder `teachers`."""
        self._tune(tutors, self.folder / "teachers", TEACHING * minutes, encoder)
        if not (self.folder / "teachers" / MANIFEST).exists():
            publish(self._draft(tutors, self.folder / "teachers", {own: own for own in LANGUAGE_NAMES}))
        teachers = load_model(self.folder / "teachers")
        held = {sentence.text for sentence in self.dev}
        texts = [text for text in mix_sources(sources) if text not in held]
        by_language: dict[Language, list[str]] = {own: [] for own in LANGUAGE_NAMES}
        for text in texts:
            by_language[detect_language(text)].append(text)
        present = [language for language in LANGUAGE_NAMES if by_language[language]]
        folders = [self.work / f"labels-{language}" for language in present]
        for language, folder in zip(present, folders, strict=True):
            label(_labeller(teachers), by_language[language], LABELLING * minutes / len(present), folder)
        if present and not (self.folder / "student").exists():
            log.info("Training the student")
            model = ParsingNetwork.load(self.start.network(present[0]), inventory(self.gold, 2))
            gold = [sentence for sentence in self.gold if sentence.language in present]
            taught = chain(narrowed(labelled(folders, True)), labelled(folders, False))
            distil(model, gold, taught, self._review(model, present), DISTILLING * minutes, self.work / "student.pt")
            self._store(
                model, self.folder / "student", [*(s.text for s in _spread(gold, CALIBRATED)), *texts[:CALIBRATED]]
            )
        for language in LANGUAGE_NAMES.keys() - set(present):  # no text in it: the starting network stays
            copy_folder(self.start.network(language), self.folder / language)
        publish(
            self._draft(self.start, self.folder, {own: "student" if own in present else own for own in LANGUAGE_NAMES})
        )

    def _tune(self, start: Model, folder: Path, minutes: float, encoder: str | None = None) -> None:
        folder.mkdir(exist_ok=True)
        present = {sentence.language for sentence in self.gold}
        for language, name in LANGUAGE_NAMES.items():
            if language not in present:
                copy_folder(start.network(language), folder / language)
            if (folder / language).exists():
                continue
            gold = _of(language, self.gold)
            model = ParsingNetwork.load(start.network(language), inventory(gold, 2))
            if encoder:
                model = ParsingNetwork(TEACHER, model.labels, model.dictionary, encoder_config(encoder)).eval()
            review, checkpoint = self._review(model, [language]), self.work / f"{language}.pt"
            before = self._scores(model, language)
            log.info("Training on %s %s sentences; at the start: %s", f"{len(gold):,}", name, _told({language: before}))
            if model.encoder:
                teach(model, gold, review, minutes / len(present), checkpoint)
            elif self.words_only:
                teach_words(model, gold, review, minutes / len(present), checkpoint)
            else:  # the linker counts on the vectors staying as they are
                distil(model, start.parser.with_vectors(gold), (), review, minutes / len(present), checkpoint)
            if self._scores(model, language).get("LAS", 0) < before.get("LAS", 0):
                log.warning("%s LAS is lower than at the start. Give more trees, or keep the starting model.", name)
            self._store(model, folder / language, [sentence.text for sentence in _spread(gold, CALIBRATED)])

    def _scores(self, model: ParsingNetwork, language: Language) -> dict[str, float]:
        gold = _spread(_of(language, self.dev), REVIEWED)
        found = model.engine().parse([sentence.text for sentence in gold])
        return attachment_scores(zip(gold, found, strict=True))["scores"] if gold else {}

    def _review(self, model: ParsingNetwork, languages: list[Language]) -> Callable[[], str]:
        return lambda: _told({own: self._scores(model, own) for own in languages})

    @staticmethod
    def _store(model: ParsingNetwork, folder: Path, texts: list[str]) -> None:
        """A teacher's graphs hold its encoder, so they are made in the cache when it is first used."""
        with atomic_folder(folder) as draft:
            model.save(draft)
            if not model.encoder:
                export(draft, texts)

    def _lexicon(self) -> Path:
        path = self.work / LEXICON
        if self.pairs and not path.exists():
            log.info("Counting the lexicon from %s pairs", f"{len(self.pairs):,}")
            chinese, english = (self.start.parser.engine(language).words for language in LANGUAGE_NAMES)
            parts = (list(zip(*part, strict=True)) for part in chunks(self.pairs, lambda pair: len(pair[0]), 30_000))
            words = (pair for ours, theirs in parts for pair in zip(chinese(ours), english(theirs), strict=True))
            count_lexicon(words, self.entries).save(path)
        return path if self.pairs else self.start.lexicon

    def _draft(self, start: Model, folder: Path, networks: dict[Language, str]) -> Model:
        made = draft_model(start, folder, networks, self._lexicon())
        if self.linked:
            log.info("Fitting the linker to %s pairs", f"{len(self.linked):,}")
            evidence = Evidence(Lexicon.load(made.lexicon))
            export_linker(tune_links(Linker(), evidence, examples(self.linked, made.parser, evidence)), folder / LINKER)
        return made
