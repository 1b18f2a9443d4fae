"""The stages of a translator's training. Each leaves its result on disk, and is skipped when that is there."""

import json
import logging
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

import numpy as np
import torch

from hypotaxis.core.atomic import atomic_file, atomic_folder
from hypotaxis.core.language import OTHER_LANGUAGE, Language, join_lines
from hypotaxis.core.normalization import normalize
from hypotaxis.metrics.quality.flags import is_looping
from hypotaxis.metrics.quality.scores import pooled_scores
from hypotaxis.parsing.glossary import Glossary
from hypotaxis.pipeline.loading import Model
from hypotaxis.tasks.translation.backend import LONGEST, MANIFEST, Backend, Search
from hypotaxis.tasks.translation.chunking import units_of
from hypotaxis.tasks.translation.vocabulary import Vocabulary
from hypotaxis.training.translator.fitting import Fitting
from hypotaxis.training.translator.pairs import Pair, Pieces
from hypotaxis.training.translator.plots import draw
from hypotaxis.training.translator.presets import Preset
from hypotaxis.training.translator.starts import cbow
from hypotaxis.training.translator.synthetic import back_translated, marked, noised
from hypotaxis.training.translator.trainee import Trainee

log = logging.getLogger(__name__)
TUNING = 0.5  # of the rate, for a network that has learned before
LITTLE_TEXT = 1_000_000  # pieces, below which a step is one pass
DROPOUT = 0, 0.1, 0.2  # for few, some and many epochs; the last only with little text
REAL_SHARE = 0.3  # of the pairs in a round, at least


@dataclass(frozen=True)
class Direction:
    """A model's pairs, and where it starts from."""

    pairs: list[Pair]
    dev: list[Pair]
    parent: Path | None

    @property
    def targets(self) -> list[Language]:
        return sorted({pair.to for pair in self.pairs})


@dataclass(frozen=True)
class Course:
    forward: Direction
    backward: Direction  # is trained only for back-translation
    mono: dict[Language, list[str]]
    architecture: str
    preset: Preset
    steps: int  # of each stage
    batch: int | None  # pieces a step, if not the preset's
    new_vocabulary: bool
    cbow: bool
    denoise: bool
    rounds: int
    glossary: Glossary | None
    seed: int
    model: Model
    folder: Path
    work: Path

    def run(self) -> None:
        """Rounds of back-translation go on while they raise BLEU on the development pairs. The best model is kept."""
        history, best = [{"round": 0, "bleu": self._first("round-0", self.forward), "synthetic": 0}], "round-0"
        to = self.forward.targets[0]
        for number in range(1, self.rounds + 1):
            if number == 1:
                self._first("back-1", self.backward)
            else:
                self._round(f"back-{number}", self.backward, f"back-{number - 1}", best, OTHER_LANGUAGE[to])
            bleu, count = self._round(f"round-{number}", self.forward, best, f"back-{number}", to)
            history.append({"round": number, "bleu": bleu, "synthetic": count})
            if bleu <= history[-2]["bleu"]:
                break
            best = f"round-{number}"
        trainee = Trainee.load(self.work / best)
        draw(trainee, self.forward.dev, history, self.model.parser, self.folder)
        trainee.save(self.folder, bleu=max(own["bleu"] for own in history), rounds=history)

    def _start(self, direction: Direction) -> Trainee:
        torch.manual_seed(self.seed)
        texts = [*(normalize(pair.source) for pair in direction.pairs), *(pair.target for pair in direction.pairs)]
        texts += [text for own in self.mono.values() for text in own]
        if direction.parent:
            parent = replace(Trainee.load(direction.parent), targets=direction.targets)
            return (
                parent.with_vocabulary(Vocabulary.learn(texts, self.preset.pieces)) if self.new_vocabulary else parent
            )
        made = Trainee.new(
            self.preset.shape(self.architecture), Vocabulary.learn(texts, self.preset.pieces), direction.targets
        )
        if self.cbow:
            column = Pieces.of([Pair("", text, direction.targets[0]) for text in texts], made.vocabulary, None).columns[
                "target"
            ]
            made.network.table.data = cbow(column.values, column.counts, made.network.table.data)
        return made

    def _first(self, name: str, direction: Direction) -> float:
        def start() -> Trainee:
            if not self.denoise:
                return self._start(direction)
            texts = [side for pair in direction.pairs for side in pair[:2]] + [
                text for own in self.mono.values() for text in own
            ]
            noisy = Direction(
                noised(texts, self.seed), noised([pair.target for pair in direction.dev], 0), direction.parent
            )
            self._stage(f"{name}-denoising", noisy, lambda: self._start(direction), max(self.steps // 2, 1))
            return Trainee.load(self.work / f"{name}-denoising")

        return self._stage(name, direction, start, self.steps)

    def _round(self, name: str, direction: Direction, start: str, other: str, to: Language) -> tuple[float, int]:
        """Goes on from the model `start`, with what the model `other` makes of the text in the language `to`."""
        if not (path := self.work / f"{name}.json").exists():
            log.info("%s: back-translating %s sentences", name, f"{len(self.mono[to]):,}")
            backend = Trainee.load(self.work / other).backend(self.model.parser)
            with atomic_file(path) as draft:
                draft.write_text(json.dumps(back_translated(self.mono[to], to, backend, self.model)))
        made = [Pair(*own) for own in json.loads(path.read_text())]
        repeats = max(round(REAL_SHARE / (1 - REAL_SHARE) * len(made) / len(direction.pairs)), 1)
        mixed = Direction(direction.pairs * repeats + made, direction.dev, self.work / start)
        return self._stage(name, mixed, lambda: Trainee.load(self.work / start), self.steps), len(made)

    def _stage(self, name: str, direction: Direction, start: Callable[[], Trainee], steps: int) -> float:
        """Its BLEU on the development pairs."""
        if not (self.work / name).exists():
            trainee, scratch = start(), self.work / f"{name}-checkpoints"
            pieces, dev = (self._pieces(own, trainee) for own in (direction.pairs, direction.dev))
            size, long = int(pieces.sizes[:, 1].sum()), int((pieces.sizes.max(1) > LONGEST).sum())
            log.info(
                "%s: %s pairs%s",
                name,
                f"{len(direction.pairs):,}",
                f", less {long:,} of over {LONGEST} pieces" * bool(long),
            )
            little = size < LITTLE_TEXT
            preset = self.preset.with_step(self.batch or self.preset.batch * (1 if little else self.preset.passes))
            preset = replace(preset, rate=preset.rate * (TUNING if direction.parent else 1))
            epochs = steps * preset.passes * preset.batch / size
            by_heart = set(direction.dev) <= set(direction.pairs)
            dropout = np.interp(epochs, [1.5, 4, 12], DROPOUT if little else DROPOUT[:2] + DROPOUT[1:2])
            trainee.network.drop.share = 0 if by_heart else float(dropout)
            fitting = Fitting(
                trainee.network,
                dev,
                lambda: self._bleu(trainee, direction.dev),
                preset,
                self.seed,
                scratch,
                self.folder / "tensorboard" / name,
            )
            bleu = fitting.run(pieces, steps)
            with atomic_folder(self.work / name) as draft:
                trainee.save(draft, bleu=bleu)
            shutil.rmtree(scratch)
        return json.loads((self.work / name / MANIFEST).read_text())["bleu"]

    def _pieces(self, pairs: Sequence[Pair], trainee: Trainee) -> Pieces:
        pairs = [marked(pair, self.glossary) for pair in pairs] if self.glossary else pairs
        return Pieces.of(pairs, trainee.vocabulary, trainee.trees(self.model.parser))

    def _bleu(self, trainee: Trainee, dev: Sequence[Pair]) -> float:
        """The mean over the directions, if there are two."""
        backend, scores = trainee.backend(self.model.parser), []
        for to in sorted({pair.to for pair in dev}):
            sources, targets, _ = zip(*(pair for pair in dev if pair.to == to), strict=True)
            scores.append(pooled_scores(_greedy(backend, sources, to), targets, to)["bleu"])
        return fmean(scores)


def _greedy(backend: Backend, sources: Sequence[str], to: Language) -> list[str]:
    """In `translate`'s units, and with its second try, since a few loops would sway BLEU more than learning does."""
    units = [[source[start:end] for start, end in units_of(source)] for source in sources]
    found, waiting = dict[str, str](), [*dict.fromkeys(unit for own in units for unit in own)]
    for again in False, True:
        if waiting:
            options = backend.candidates(waiting, to, Search(1, again))
            found |= {unit: own[0] for unit, own in zip(waiting, options, strict=True)}
        waiting = [unit for unit in waiting if is_looping(unit, found[unit])]
    return [join_lines(found[unit] for unit in own) for own in units]
