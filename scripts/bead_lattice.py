"""A conditional random field over all the paths through a band, as a graph whose edges are beads and gaps."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from scipy.linalg import block_diag
from scipy.optimize import minimize

from benchmarks.gold_beads import Bead, gold_cuts
from hypotaxis.alignment.banded_path import band, blocks
from hypotaxis.alignment.bead_grid import BEAD_SHAPES, BeadGrid
from hypotaxis.alignment.sentences import GAP, OMISSION, Search
from hypotaxis.core.arrays import Array, lengths, ragged_ranges, row_indices, row_offsets

L2_PENALTY = 2.0
MAX_ITERATIONS = 80
TOLERANCE = 1e-4  # the fit stops when a step lowers the loss by less than this share
RADIUS = 2  # sentences around the gold path, within which its rivals are sought
DECIMALS = 3
_MIN_VARIANCE = 0.003  # added to each feature's, so that a rare one can be whitened
_NEGLIGIBLE_LOG_ODDS = -15

# Each point of the band has these nodes. A gap goes down before it goes across, so that it is counted only once.
_NODES = _AFTER_STEP, _GAP_DOWN, _GAP_ACROSS, _ANY = range(4)


@dataclass(frozen=True)
class Lattice:
    """All paths run from the first node to the last."""

    names: Sequence[str]
    levels: Array  # of each node; every edge leads to a higher one
    sources: Array
    targets: Array
    features: Array  # [edges, names]
    is_gold: Array
    importance: float  # its weight in the loss

    def gold_part(self) -> "Lattice":
        gold = self.is_gold
        edges = self.sources[gold], self.targets[gold], self.features[gold], gold[gold]
        return Lattice(self.names, self.levels, *edges, self.importance)


def _agrees_with_gold(starts: Array, ends: Array, cuts: Array, is_gap: Array) -> Array:
    """Tells which steps are gold. Within a gold bead of a shape that the search lacks, any step is."""
    stretches = np.searchsorted(cuts.sum(1), starts.sum(1), "right").clip(max=len(cuts) - 1) - 1
    is_within = (starts >= cuts[stretches]).all(1) & (ends <= cuts[stretches + 1]).all(1)
    is_whole = (starts == cuts[stretches]).all(1) & (ends == cuts[stretches + 1]).all(1)
    is_searched = np.array([tuple(shape) in BEAD_SHAPES for shape in np.diff(cuts, axis=0).tolist()])
    is_right = np.where(is_gap[stretches], (starts == ends).any(1), is_whole | ~is_searched[stretches])
    return is_within & is_right | (starts == ends).all(1)


def _is_in_band(points: Array, search: Search) -> Array:
    rows, columns = points[..., 0], points[..., 1]
    return (rows >= 0) & (columns >= search.lows[rows.clip(0)]) & (columns <= search.highs[rows.clip(0)])


def _bead_steps(search: Search) -> tuple[list[str], Array, Array, Array]:
    """Returns the names of the features, and the start, the end and the features of each bead in the band."""
    steps = []
    for rows, columns in blocks(search.lows, search.highs):
        grid = BeadGrid.of(search.chinese, search.english, rows, columns)
        features = {name: np.broadcast_to(values, grid.shape) for name, values in search.features(grid).items()}
        ends = np.broadcast_to(np.moveaxis(np.mgrid[rows, columns], 0, -1), (*grid.shape, 2))
        starts = ends - np.array(BEAD_SHAPES)[:, None, None]
        is_kept = _is_in_band(starts, search) & _is_in_band(ends, search)
        kept = np.nonzero(is_kept)
        steps.append((starts[kept], ends[kept], np.array([values[kept] for values in features.values()], np.float32).T))
    starts, ends, values = map(np.concatenate, zip(*steps, strict=True))
    return list(features), starts, ends, values


def build_lattice(search: Search, beads: Sequence[Bead], importance: float) -> Lattice:
    """Returns the lattice of a search's features around the gold path."""
    cuts, is_gap = gold_cuts(beads)
    lows, highs = band(cuts, len(search.chinese), len(search.english), RADIUS)
    search = replace(search, lows=lows, highs=highs)
    widths = highs - lows + 1
    first_nodes = len(_NODES) * (row_offsets(widths)[:-1] - lows)

    def edges(starts: Array, start_node: int, ends: Array, end_node: int) -> Array:
        sources = first_nodes[starts[:, 0]] + len(_NODES) * starts[:, 1] + start_node
        targets = first_nodes[ends[:, 0]] + len(_NODES) * ends[:, 1] + end_node
        return np.column_stack([sources, targets, _agrees_with_gold(starts, ends, cuts, is_gap)])

    names, bead_starts, bead_ends, bead_features = _bead_steps(search)
    points = np.column_stack([row_indices(widths), ragged_ranges(lows, widths)])

    def moves(step: tuple[int, int], *node_pairs: tuple[int, int]) -> list[Array]:
        ends = points[_is_in_band(points - step, search)]
        return [edges(ends - step, start_node, ends, end_node) for start_node, end_node in node_pairs]

    omissions = np.concatenate([*moves((1, 0), (_ANY, _AFTER_STEP)), *moves((0, 1), (_ANY, _AFTER_STEP))])
    gaps = np.concatenate([*moves((1, 0), (_AFTER_STEP, _GAP_DOWN)), *moves((0, 1), (_AFTER_STEP, _GAP_ACROSS))])
    free_moves = [
        *moves((1, 0), (_GAP_DOWN, _GAP_DOWN)),
        *moves((0, 1), (_GAP_DOWN, _GAP_ACROSS), (_GAP_ACROSS, _GAP_ACROSS)),
        *moves((0, 0), (_AFTER_STEP, _ANY), (_GAP_DOWN, _ANY), (_GAP_ACROSS, _ANY)),
    ]
    all_edges = np.concatenate([edges(bead_starts, _ANY, bead_ends, _AFTER_STEP), omissions, gaps, *free_moves])
    weighted = block_diag(bead_features, *(np.ones((len(group), 1), np.float32) for group in (omissions, gaps)))
    features = np.pad(weighted, ((0, len(all_edges) - len(weighted)), (0, 0)))
    sources, targets, is_gold = all_edges.T.copy()
    levels = (len(_NODES) * points.sum(1, keepdims=True) + np.array(_NODES)).ravel()
    return Lattice([*names, OMISSION, GAP], levels, sources, targets, features, is_gold.astype(bool), importance)


class _Sweep:
    """Sums the odds of the paths that lead to each node, for all the nodes of a level at a step."""

    def __init__(self, sources: Array, targets: Array, levels: Array, origins: Array) -> None:
        self.order = np.lexsort((targets, levels[targets]))
        self.initial = np.full(len(levels), -np.inf)
        self.initial[origins] = 0
        sources, targets = sources[self.order], targets[self.order]
        _, level_starts = np.unique(levels[targets], return_index=True)
        self.steps = [
            (slice(start, end), sources[start:end], *np.unique(targets[start:end], return_index=True))
            for start, end in pairwise([*level_starts, len(targets)])
        ]

    def log_odds(self, gains: Array) -> Array:
        gains = gains[self.order]
        log_odds = self.initial.copy()
        for edges, sources, nodes, first_edges in self.steps:
            log_odds[nodes] = np.logaddexp.reduceat(log_odds[sources] + gains[edges], first_edges)
        return log_odds


class _Paths:
    """The paths through many lattices, side by side."""

    def __init__(self, lattices: Sequence[Lattice]) -> None:
        self.lattices = lattices
        self.edge_counts = lengths(lattice.sources for lattice in lattices)
        node_offsets = row_offsets(lengths(lattice.levels for lattice in lattices))
        shifts = np.repeat(node_offsets[:-1], self.edge_counts)
        self.sources = np.concatenate([lattice.sources for lattice in lattices]) + shifts
        self.targets = np.concatenate([lattice.targets for lattice in lattices]) + shifts
        self.last_nodes = node_offsets[1:] - 1
        levels = np.concatenate([lattice.levels for lattice in lattices])
        self.forward = _Sweep(self.sources, self.targets, levels, node_offsets[:-1])
        self.backward = _Sweep(self.targets, self.sources, -levels, self.last_nodes)

    def log_partition(self, weights: Array) -> tuple[float, Array]:
        """Returns the log of the summed odds of a lattice's paths, and its gradient, both summed by importance."""
        gains = np.concatenate([lattice.features @ weights.astype(np.float32) for lattice in self.lattices])
        forward, backward = self.forward.log_odds(gains), self.backward.log_odds(gains)
        log_totals = forward[self.last_nodes]
        log_shares = forward[self.sources] + gains + backward[self.targets] - np.repeat(log_totals, self.edge_counts)
        gradient = np.zeros(len(weights))
        for lattice, of_edges in zip(self.lattices, np.split(log_shares, self.edge_counts.cumsum()[:-1]), strict=True):
            is_likely = of_edges > _NEGLIGIBLE_LOG_ODDS
            gradient += lattice.importance * np.exp(of_edges[is_likely]) @ lattice.features[is_likely]
        return log_totals @ [lattice.importance for lattice in self.lattices], gradient


def fit_weights(lattices: Sequence[Lattice]) -> dict[str, float]:
    """Maximises the likelihood of the gold paths, in whitened coordinates, where L-BFGS needs few steps."""
    all_paths = _Paths(lattices)
    gold_paths = _Paths([lattice.gold_part() for lattice in lattices])
    sample = np.concatenate([lattice.features for lattice in gold_paths.lattices]).astype(np.float64)
    covariance = sample.T @ sample / len(sample) + _MIN_VARIANCE * np.eye(sample.shape[1])
    whitening = np.linalg.inv(np.linalg.cholesky(covariance)).T

    def objective(coordinates: Array) -> tuple[float, Array]:
        weights = whitening @ coordinates
        log_total, of_all = all_paths.log_partition(weights)
        log_gold, of_gold = gold_paths.log_partition(weights)
        loss = log_total - log_gold + L2_PENALTY * weights @ weights / 2
        return loss, whitening.T @ (of_all - of_gold + L2_PENALTY * weights)

    options = {"maxiter": MAX_ITERATIONS, "maxcor": len(whitening), "ftol": TOLERANCE}
    result = minimize(objective, np.zeros(len(whitening)), jac=True, method="L-BFGS-B", options=options)
    return dict(zip(lattices[0].names, (whitening @ result.x).round(DECIMALS).tolist(), strict=True))
