"""Difficulty and hard spans against people's ratings of machine translations.

The shipped models learned from WMT22. For its figures, name a model that `make models HOLD_OUT=1` built.
"""

from collections.abc import Sequence

import numpy as np
from data import Data, arguments, row
from rated import halves, read_campaign
from scipy.stats import kendalltau, rankdata

from hypotaxis.core.arrays import Array, lengths
from hypotaxis.core.words import Words
from hypotaxis.evaluation.ratings import LinkedCampaign, RatedPair, by_source
from hypotaxis.pipeline.loading import Model, load_model
from hypotaxis.results.statistics import interval

RESAMPLES = 1_000
MARKED_SHARE = 0.1
WHOLE_SETS = "mqm-2022-zhen-scores", "esa-2024-enzh"
HALVED_SETS = "mqm-2021-zhen", "mqm-ted-zhen"  # whose other halves were for development


def machine_translations(data: Data, name: str) -> list[RatedPair]:
    pairs = [pair for pair in read_campaign(data, f"errors/{name}.jsonl") if not pair.is_human]
    return pairs if name in WHOLE_SETS else halves(pairs)[1]


def partial_correlation(columns: Array) -> float:
    """Returns Spearman's correlation of the first two columns, less what a cubic in the third's rank explains."""
    ranks = rankdata(columns, axis=0) / len(columns)
    correlated = ranks[:, :2]
    cubic = np.vander(ranks[:, 2], 4)
    residuals = correlated - cubic @ np.linalg.lstsq(cubic, correlated)[0]
    return np.corrcoef(residuals.T)[0, 1]


def document_samples(documents: Sequence[str]) -> list[Array]:
    """Returns the rows of bootstrap samples of whole documents."""
    _, numbers = np.unique(documents, return_inverse=True)
    rows = [np.flatnonzero(numbers == number) for number in range(numbers.max() + 1)]
    draws = np.random.default_rng(0).integers(0, len(rows), (RESAMPLES, len(rows)))
    return [np.concatenate([rows[number] for number in draw]) for draw in draws]


def row_tau(groups: Sequence[Sequence[RatedPair]], by_group: Array) -> float:
    """Returns Kendall's tau-b of a value for each source with the penalties of all their translations."""
    return kendalltau(np.repeat(by_group, lengths(groups)), [pair.penalty for group in groups for pair in group])[0]


def share_of_major_errors(campaign: LinkedCampaign, sources: Sequence[str], words: Words, scores: Array) -> list[float]:
    """Returns the share of major errors that the highest tenth of the words hold, and the share that they touch.

    An error is held by its source words in equal parts, so chance gives a tenth.
    """
    order = np.lexsort((np.random.default_rng(0).random(len(scores)), -scores))
    is_marked = {source: np.zeros(len(source), bool) for source in sources}
    for word in order[: round(MARKED_SHARE * len(words))]:
        is_marked[sources[words.side[word]]][words.starts[word] : words.ends[word]] = True
    held = []
    for pair in campaign.pairs:
        starts, _ = campaign.sides[pair.source].spans
        errors = campaign.carried_errors(pair)
        held += [is_marked[pair.source][starts[tokens]].mean() for error, tokens in errors if error.is_major]
    return [np.mean(held), np.mean(np.array(held) > 0)]


def measure(name: str, pairs: list[RatedPair], model: Model) -> None:
    groups = by_source(pairs)
    sources = [group[0].source for group in groups]
    words = Words.of(model.parser.sides(sources, vectors=True))
    recognized = model.recognizer.tag(words)
    difficulties = np.bincount(words.side, recognized.penalties, len(groups))
    penalties = [np.mean([pair.penalty for pair in group]) for group in groups]
    columns = np.column_stack([difficulties, penalties, words.counts])
    samples = document_samples([group[0].document for group in groups])
    low, high = interval(np.array([partial_correlation(columns[sample]) for sample in samples]))
    cells = [
        f"{len(pairs):,}",
        f"{row_tau(groups, difficulties):.3f}",
        f"{row_tau(groups, words.counts):.3f}",
        f"{partial_correlation(columns):.2f} ({low:.2f} to {high:.2f})",
    ]
    if pairs[0].errors is not None:
        campaign = LinkedCampaign.of(load_model(), pairs)
        for scores in recognized.hardness, -recognized.familiarity.frequency:
            held, touched = share_of_major_errors(campaign, sources, words, scores)
            cells.append(f"{held:.1%} ({touched:.1%})")
    row(name, *cells)


if __name__ == "__main__":
    parser = arguments(__doc__, *WHOLE_SETS, *HALVED_SETS)
    parser.add_argument("--model", default="fast")
    options = parser.parse_args()
    row("Set", "Rows", "Tau", "Tau of length", "At equal length", "Hardest tenth holds (touches)", "Rarest tenth")
    for name in options.only:
        measure(name, machine_translations(options.data, name), load_model(options.model))
