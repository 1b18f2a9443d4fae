"""Learns the Chinese words of a field from raw text, in a pass before the one that parses."""

from collections.abc import Iterable
from itertools import chain

from hypotaxis.core.arrays import chunks
from hypotaxis.core.language import HAN
from hypotaxis.core.segment import cell_text
from hypotaxis.io.parallel import ParallelText
from hypotaxis.parsing.domain import Domain
from hypotaxis.pipeline.loading import Model
from hypotaxis.pipeline.workers import Workers


def learn_domain(model: Model, workers: Workers, texts: Iterable[ParallelText]) -> Domain:
    """Segments the lines that have Han characters, and learns from their words."""
    lines = (cell_text(row.cells[0]) for text in texts for row in text)
    tasks = chunks(filter(HAN.search, lines), len, model.chunk)
    segmented_chunks = workers.map(lambda chunk: model.parser.engine("zh").words(chunk), tasks)
    return Domain.learn(chain.from_iterable(segmented_chunks))
