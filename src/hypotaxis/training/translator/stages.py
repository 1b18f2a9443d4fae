"""The stages of a translator's training. Each leaves its model on disk, and is skipped when that is there.

round-0-denoising   with `denoise`
round-0             on the real pairs
back-1, round-1     a model for the other direction, and then training on what it translates back
back-2, round-2     and so on, each from the model of the round before
"""

import json
import logging
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch

from hypotaxis.core.atomic import atomic_file, atomic_folder
from hypotaxis.core.language import OTHER_LANGUAGE, Language
from hypotaxis.core.normalization import normalize
from hypotaxis.parsing.glossary import Glossary
from hypotaxis.pipeline.loading import Model
from hypotaxis.tasks.translation.backend import MAX_PIECES
from hypotaxis.tasks.translation.manifest import Round
from hypotaxis.tasks.translation.model_folder import folder_stamp, hub_origin, read_manifest
from hypotaxis.tasks.translation.networks.batches import EncodedPairs, Pair, short_enough
from hypotaxis.tasks.translation.networks.translator import TorchTranslator
from hypotaxis.tasks.translation.vocabulary import Vocabulary
from hypotaxis.training.runs import WORK_FOLDER, claim_folder
from hypotaxis.training.translator.corpus import Bitext, Corpus
from hypotaxis.training.translator.embeddings import initialize_by_cbow, replace_vocabulary
from hypotaxis.training.translator.pages import write_pages
from hypotaxis.training.translator.planning import Parents
from hypotaxis.training.translator.settings import Preset, TrainingSettings
from hypotaxis.training.translator.synthetic import back_translate, denoising_pairs, mark_terms
from hypotaxis.training.translator.trainer import Trainer
from hypotaxis.training.translator.validation import greedy_bleu

log = logging.getLogger(__name__)

FINE_TUNING_RATE = 0.5  # of the learning rate, for a network that has learned before
SMALL_CORPUS_PIECES = 1_000_000  # below this, a step is one pass
MIN_REAL_SHARE = 0.3  # of the pairs in a round of back-translation

# Dropout rises with the number of epochs, linearly between these.
_EPOCHS = 1.5, 4, 12
_DROPOUT = 0, 0.1, 0.1
_SMALL_CORPUS_DROPOUT = 0, 0.1, 0.2


@dataclass(frozen=True)
class Task:
    """What a stage trains on, and the folder of the model that it goes on from, if there is one."""

    train: list[Pair]
    dev: list[Pair]
    parent: Path | None

    @property
    def targets(self) -> list[Language]:
        return sorted({pair.to for pair in self.train})


@dataclass(frozen=True)
class TrainingRun:
    corpus: Corpus
    settings: TrainingSettings
    parents: Parents
    glossary: Glossary | None
    model: Model
    folder: Path

    @property
    def work(self) -> Path:
        return self.folder / WORK_FOLDER

    def run(self) -> None:
        """Trains, or goes on with an unfinished run, and leaves the best model and its pages in the folder."""
        parent_stamps = [folder_stamp(parent) if parent else None for parent in self.parents]
        glossary_digest = self.glossary.digest if self.glossary else None
        identity = [self.corpus, str(self.settings), parent_stamps, glossary_digest, self.model.parser_digest]
        claim_folder(self.folder, identity)

        forward, backward = self._tasks()
        best_stage, rounds = self._train_rounds(forward, backward)
        translator = self._load(best_stage)
        write_pages(translator, forward.dev, rounds, self.model.parser, self.folder)
        origin = hub_origin(self.parents.forward) if self.parents.forward else None
        translator.save(self.folder, max(round_.bleu for round_ in rounds), rounds, origin)
        shutil.rmtree(self.work)

    def _tasks(self) -> tuple[Task, Task]:
        """Returns the task of the model that is asked for, and of the one that translates back."""
        train, dev, _, to = self.corpus

        def onward(pairs: Bitext) -> list[Pair]:
            return [Pair(source, target, to) for source, target in pairs]

        def reverse(pairs: Bitext) -> list[Pair]:
            return [Pair(target, source, OTHER_LANGUAGE[to]) for source, target in pairs]

        forward = Task(onward(train), onward(dev), self.parents.forward)
        backward = Task(reverse(train), reverse(dev), self.parents.backward)
        if self.settings.both:
            forward = Task(forward.train + backward.train, forward.dev + backward.dev, forward.parent)
        return forward, backward

    def _train_rounds(self, forward: Task, backward: Task) -> tuple[str, list[Round]]:
        """Goes on while BLEU on the development set rises. Returns the name of the best stage, and all rounds."""
        best_stage = "round-0"
        rounds = [Round(0, self._train_on_real_pairs(best_stage, forward), synthetic=0)]
        for number in range(1, self.settings.rounds + 1):
            stage = f"round-{number}"
            back_stage = f"back-{number}"
            if number == 1:
                self._train_on_real_pairs(back_stage, backward)
            else:
                synthetic = self._synthetic_pairs(back_stage, backward, teacher=best_stage)
                self._train_on_mixed_pairs(back_stage, backward, synthetic, parent=f"back-{number - 1}")
            synthetic = self._synthetic_pairs(stage, forward, teacher=back_stage)
            bleu = self._train_on_mixed_pairs(stage, forward, synthetic, parent=best_stage)
            rounds.append(Round(number, bleu, len(synthetic)))
            if bleu <= rounds[-2].bleu:
                break
            best_stage = stage
        return best_stage, rounds

    def _load(self, stage: str) -> TorchTranslator:
        return TorchTranslator.load(self.work / stage)

    def _mono_texts(self) -> list[str]:
        return [text for texts in self.corpus.mono.values() for text in texts]

    def _initialize(self, task: Task) -> TorchTranslator:
        """Returns the task's parent, or a new network. A new vocabulary is learned from all the text."""
        torch.manual_seed(self.settings.seed)
        preset = self.settings.preset
        texts = [normalize(pair.source) for pair in task.train] + [pair.target for pair in task.train]
        texts += self._mono_texts()
        if task.parent:
            parent = replace(TorchTranslator.load(task.parent), targets=task.targets)
            if self.settings.new_vocabulary:
                return replace_vocabulary(parent, Vocabulary.learn(texts, preset.max_vocabulary))
            return parent
        vocabulary = Vocabulary.learn(texts, preset.max_vocabulary)
        translator = TorchTranslator.create(preset.model_config(self.settings.architecture), vocabulary, task.targets)
        if self.settings.cbow:
            initialize_by_cbow(translator, texts)
        return translator

    def _pretrain_by_denoising(self, stage: str, task: Task) -> TorchTranslator:
        texts = [text for pair in task.train for text in (pair.source, pair.target)] + self._mono_texts()
        dev_texts = [pair.target for pair in task.dev]
        denoising = Task(denoising_pairs(texts, self.settings.seed), denoising_pairs(dev_texts, seed=0), task.parent)
        self._run_stage(stage, denoising, lambda: self._initialize(task), max(self.settings.steps // 2, 1))
        return self._load(stage)

    def _train_on_real_pairs(self, stage: str, task: Task) -> float:
        def start() -> TorchTranslator:
            if self.settings.denoise:
                return self._pretrain_by_denoising(f"{stage}-denoising", task)
            return self._initialize(task)

        return self._run_stage(stage, task, start, self.settings.steps)

    def _synthetic_pairs(self, stage: str, task: Task, teacher: str) -> list[Pair]:
        """Returns what the model of the stage `teacher` makes of the raw text in the task's target language."""
        path = self.work / f"{stage}.json"
        if not path.exists():
            (to,) = task.targets
            texts = self.corpus.mono[to]
            log.info("%s: back-translating %s sentences", stage, f"{len(texts):,}")
            backend = self._load(teacher).backend(self.model.parser)
            with atomic_file(path) as draft:
                draft.write_text(json.dumps(back_translate(texts, to, backend, self.model)))
        return [Pair(*fields) for fields in json.loads(path.read_text())]

    def _train_on_mixed_pairs(self, stage: str, task: Task, synthetic: list[Pair], parent: str) -> float:
        """Goes on from the stage `parent`. The real pairs are repeated to keep their share."""
        repeats = max(round(MIN_REAL_SHARE / (1 - MIN_REAL_SHARE) * len(synthetic) / len(task.train)), 1)
        mixed = Task(task.train * repeats + synthetic, task.dev, self.work / parent)
        return self._run_stage(stage, mixed, lambda: self._load(parent), self.settings.steps)

    def _run_stage(self, stage: str, task: Task, start: Callable[[], TorchTranslator], steps: int) -> float:
        """Trains the translator that `start` gives, unless the stage is done. Returns its development BLEU."""
        if not (self.work / stage).exists():
            self._train(stage, task, start(), steps)
        bleu = read_manifest(self.work / stage).bleu
        assert bleu is not None
        return bleu

    def _train(self, stage: str, task: Task, translator: TorchTranslator, steps: int) -> None:
        train = self._encode(task.train, translator)
        dev = self._encode(task.dev, translator)
        _log_size(stage, train)
        target_pieces = int(train.sizes[:, 1].sum())
        preset = self._adapt_preset(task, target_pieces)
        translator.network.dropout.rate = _dropout_rate(task, target_pieces, steps * preset.step_pieces)

        trainer = Trainer(
            network=translator.network,
            dev=dev,
            measure_bleu=lambda: greedy_bleu(translator.backend(self.model.parser), task.dev),
            preset=preset,
            seed=self.settings.seed,
            checkpoint_folder=self.work / f"{stage}-checkpoints",
            tensorboard_folder=self.folder / "tensorboard" / stage,
        )
        bleu = trainer.train(train, steps)
        with atomic_folder(self.work / stage) as draft:
            translator.save(draft, bleu)
        shutil.rmtree(trainer.checkpoint_folder)

    def _encode(self, pairs: Sequence[Pair], translator: TorchTranslator) -> EncodedPairs:
        if self.glossary:
            pairs = [mark_terms(pair, self.glossary) for pair in pairs]
        return EncodedPairs.encode(pairs, translator.vocabulary, translator.parser_if_needed(self.model.parser))

    def _adapt_preset(self, task: Task, target_pieces: int) -> Preset:
        preset = self.settings.preset
        default_pieces = preset.pass_pieces if target_pieces < SMALL_CORPUS_PIECES else preset.step_pieces
        preset = preset.with_step_pieces(self.settings.step_pieces or default_pieces)
        if task.parent:
            return replace(preset, learning_rate=preset.learning_rate * FINE_TUNING_RATE)
        return preset


def _dropout_rate(task: Task, target_pieces: int, trained_pieces: int) -> float:
    """Pairs that are the development set too are to be learned by heart, and get no dropout."""
    if set(task.dev) <= set(task.train):
        return 0
    rates = _SMALL_CORPUS_DROPOUT if target_pieces < SMALL_CORPUS_PIECES else _DROPOUT
    return float(np.interp(trained_pieces / target_pieces, _EPOCHS, rates))


def _log_size(stage: str, pairs: EncodedPairs) -> None:
    count = len(pairs.sizes)
    too_long = count - len(short_enough(pairs.sizes))
    remark = f", less {too_long:,} of over {MAX_PIECES} pieces" if too_long else ""
    log.info("%s: %s pairs%s", stage, f"{count:,}", remark)
