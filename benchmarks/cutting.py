"""The benchmarks' sentences with the places at which people split them."""

from collections.abc import Iterable, Iterator

from data import Data

from hypotaxis.core.arrays import chunks
from hypotaxis.evaluation.gold_splits import GoldSplit, can_be_cut, splits_from_rewrites, splits_from_translations
from hypotaxis.pipeline.loading import load_model

BATCH_SENTENCES = 300


def english(data: Data, name: str) -> Iterator[GoldSplit]:
    """Yields the sentences of WikiSplit or BiSECT that an editor cut in two without much rewording."""
    return splits_from_rewrites(load_model().parser, data.lines(f"splitting/{name}.tsv"))


def chinese(pairs: Iterable[tuple[str, str]]) -> Iterator[GoldSplit]:
    """Yields Chinese sentences with model-labelled cuts, one for each inner end of their translations."""
    model = load_model()
    candidates = (pair for pair in pairs if can_be_cut(pair[0]))
    for batch in chunks(candidates, lambda _: 1, BATCH_SENTENCES):
        sources, targets = (model.parser.sides(texts, vectors=True) for texts in zip(*batch, strict=True))
        yield from splits_from_translations(model.aligner, sources, targets)
