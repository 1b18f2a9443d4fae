"""A conditional random field over all the paths through a band, as a graph whose edges are beads and gaps."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numba
import numpy as np
from scipy.linalg import block_diag
from scipy.optimize import minimize

from benchmarks.gold_beads import Bead, gold_cuts
from hypotaxis.alignment.banded_path import band, blocks
from hypotaxis.alignment.bead_grid import BEAD_SHAPES, BeadGrid
from hypotaxis.alignment.sentences import GAP, OMISSION, Search
from hypotaxis.core.arrays import Array, ragged_ranges, row_indices, row_offsets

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
    """Edges in the order of the nodes that they lead to. All paths run from the first node to the last."""

    names: Sequence[str]
    sources: Array
    targets: Array
    features: Array  # [edges, names]
    is_gold: Array
    importance: float  # its weight in the loss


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
    order = np.argsort(all_edges[:, 1], kind="stable")
    sources, targets, is_gold = all_edges[order].T.copy()
    return Lattice([*names, OMISSION, GAP], sources, targets, features[order], is_gold.astype(bool), importance)


@numba.njit
def _log_add(first: float, second: float) -> float:
    high = max(first, second)
    low = min(first, second)
    return high + np.log1p(np.exp(low - high)) if low > high + _NEGLIGIBLE_LOG_ODDS else high


@numba.njit
def _forward_backward(sources: Array, targets: Array, gains: Array, last_node: int) -> tuple[float, Array]:
    """Returns the log of the summed odds of all paths, and the log of each edge's probability."""
    forward = np.full(last_node + 1, -np.inf)
    backward = np.full(last_node + 1, -np.inf)
    forward[0] = 0
    backward[last_node] = 0
    for edge in range(len(gains)):
        forward[targets[edge]] = _log_add(forward[targets[edge]], forward[sources[edge]] + gains[edge])
    log_probabilities = np.empty(len(gains), np.float32)
    for edge in range(len(gains) - 1, -1, -1):
        onward = backward[targets[edge]] + gains[edge]
        backward[sources[edge]] = _log_add(backward[sources[edge]], onward)
        log_probabilities[edge] = forward[sources[edge]] + onward - forward[last_node]
    return forward[last_node], log_probabilities


def _loss(lattice: Lattice, weights: Array) -> tuple[float, Array]:
    """Returns the negative log-likelihood of the gold paths, and its gradient."""
    gains = lattice.features @ weights.astype(np.float32)
    last_node = lattice.targets[-1]
    gold = lattice.is_gold
    log_total, of_all = _forward_backward(lattice.sources, lattice.targets, gains, last_node)
    log_gold, of_gold = _forward_backward(lattice.sources[gold], lattice.targets[gold], gains[gold], last_node)
    is_likely = of_all > _NEGLIGIBLE_LOG_ODDS
    gradient = np.exp(of_all[is_likely]) @ lattice.features[is_likely] - np.exp(of_gold) @ lattice.features[gold]
    return lattice.importance * (log_total - log_gold), lattice.importance * gradient


def fit_weights(lattices: Sequence[Lattice]) -> dict[str, float]:
    """Maximises the likelihood of the gold paths, in whitened coordinates, where L-BFGS needs few steps."""
    sample = np.concatenate([lattice.features[lattice.is_gold] for lattice in lattices]).astype(np.float64)
    covariance = sample.T @ sample / len(sample) + _MIN_VARIANCE * np.eye(sample.shape[1])
    whitening = np.linalg.inv(np.linalg.cholesky(covariance)).T

    def objective(coordinates: Array) -> tuple[float, Array]:
        weights = whitening @ coordinates
        losses, gradients = zip(*(_loss(lattice, weights) for lattice in lattices), strict=True)
        loss = sum(losses) + L2_PENALTY * weights @ weights / 2
        return loss, whitening.T @ (sum(gradients) + L2_PENALTY * weights)

    options = {"maxiter": MAX_ITERATIONS, "maxcor": len(whitening), "ftol": TOLERANCE}
    result = minimize(objective, np.zeros(len(whitening)), jac=True, method="L-BFGS-B", options=options)
    return dict(zip(lattices[0].names, (whitening @ result.x).round(DECIMALS).tolist(), strict=True))
