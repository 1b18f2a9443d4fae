"""The benchmarks' sentences with the places at which people split them."""

from collections.abc import Iterator

from data import Data

from hypotaxis.core.arrays import chunks
from hypotaxis.evaluation.gold_splits import GoldSplit, splits_from_rewrites, splits_from_translations
from hypotaxis.pipeline.loading import load_model

BATCH_SENTENCES = 300


def english(data: Data, name: str) -> Iterator[GoldSplit]:
    """Yields the sentences of WikiSplit or BiSECT that an editor cut in two without much rewording."""
    return splits_from_rewrites(load_model().parser, data.lines(f"splitting/{name}.tsv"))


def chinese(data: Data, name: str) -> Iterator[GoldSplit]:
    """Yields a parallel corpus's sentences with model-labelled cuts, one for each inner end of their translations."""
    model = load_model()
    for batch in chunks(zip(*data.columns(name), strict=True), lambda _: 1, BATCH_SENTENCES):
        sources, targets = (model.parser.sides(texts, vectors=True) for texts in zip(*batch, strict=True))
        yield from splits_from_translations(model.aligner, sources, targets)
