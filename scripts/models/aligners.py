"""Builds the lexicon and the linkers."""

from collections.abc import Sequence
from functools import partial
from itertools import chain

from hypotaxis.alignment.lexicon import Lexicon
from hypotaxis.core.arrays import chunks
from hypotaxis.parsing.networks.device import torch_threads
from hypotaxis.pipeline.loading import Model
from hypotaxis.training.aligner.count_lexicon import SegmentedPair, count_lexicon, segment_pairs
from hypotaxis.training.aligner.linker import export_linker
from hypotaxis.training.aligner.tune_links import train_linker
from hypotaxis.training.parser.inputs import read_linked_pairs
from scripts.models import settings, sources
from scripts.models.data import Pair
from scripts.models.job import Job

_TASK_CHARACTERS = 100_000  # of Chinese, that a worker segments at a time


def _segment(model: Model, pairs: Sequence[Pair]) -> list[SegmentedPair]:
    return list(segment_pairs(pairs, model.parser))


def build_lexicon(job: Job) -> None:
    pairs = (pair for name in sources.LEXICON_PAIRS for pair in job.data.share_of_pairs(name, job.options.scale))
    tasks = chunks(pairs, lambda pair: len(pair[0]), _TASK_CHARACTERS)
    segmented = chain.from_iterable(job.workers.map(partial(_segment, job.model("fast")), tasks))
    count_lexicon(segmented, job.data.dictionary()).save(job.target)


def build_linker(model_name: str, job: Job) -> None:
    model = job.model(model_name)
    pairs = read_linked_pairs(job.data.lines(sources.LINKED_PAIRS))
    steps = job.scaled(settings.LINKER_STEPS)
    with torch_threads(1):  # its tensors are too small to gain from more
        linker = train_linker(pairs, model.parser, Lexicon.load(model.lexicon), steps, job.seed)
    export_linker(linker, job.target)
