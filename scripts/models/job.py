"""What the builder of a part is given."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from hypotaxis.pipeline.loading import Model, load_model
from hypotaxis.pipeline.workers import Workers
from hypotaxis.training.loop import Budget
from scripts.models import sources
from scripts.models.data import DataFolder

MIN_SAMPLE_SIZE = 50  # whatever the scale, so that every fit has enough to run on


@dataclass(frozen=True)
class Options:
    """The options of `make models`."""

    data: DataFolder
    work: Path
    output: Path
    seed: int = 0
    scale: float = 1.0
    minutes: float | None = None
    from_present: bool = False  # the teachers and the student go on from those in `output`
    jobs: int | None = None
    hold_out: bool = False  # nothing learns from WMT22's ratings


@dataclass(frozen=True)
class Job:
    """The building of one part.

    Attributes:
        folder: Holds its checkpoints, and is the same when a stopped job is run again.
        target: The file or folder to write.
        inputs: The files of the parts that it stands on, by their names.
        start: The network to go on from, or None to make a new one.
        minutes: Its time limit, or None if it goes by counts.
    """

    options: Options
    folder: Path
    target: Path
    inputs: Mapping[str, Path]
    start: Path | None
    minutes: float | None
    workers: Workers

    @property
    def data(self) -> DataFolder:
        return self.options.data

    @property
    def seed(self) -> int:
        return self.options.seed

    def model(self, name: str) -> Model:
        """Returns `fast` or `accurate` with the parts that are built so far."""
        return load_model(self.options.output / name)

    @property
    def ratings(self) -> list[str]:
        """The names of the rated sets to learn from."""
        return [name for name in sources.RATINGS if not (self.options.hold_out and name == sources.TEST_RATINGS)]

    def scaled(self, count: int) -> int:
        return max(round(count * self.options.scale), 1)

    def sample_size(self, count: int) -> int:
        return max(self.scaled(count), min(count, MIN_SAMPLE_SIZE))

    def budget(self, steps: int) -> Budget:
        return Budget(minutes=self.minutes) if self.minutes else Budget(steps=self.scaled(steps))
