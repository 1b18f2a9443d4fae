"""Fits the network that flags omitted, added and misaligned content. Run it after any change to parser or aligner."""

import json
import sys
from pathlib import Path

import numpy as np
from sklearn.neural_network import MLPClassifier

sys.path.insert(0, str(Path(__file__).parents[1] / "benchmarks"))

from data import Data, arguments, row
from faults import seeded

from hypotaxis.core.words import Words
from hypotaxis.metrics.indicators.groups import find_groups
from hypotaxis.metrics.quality.content import KINDS, WEIGHTS, chances, evidence
from hypotaxis.pipeline.loading import load_model

# Each set, whether English is its source, and which of its blocks of 20 lines are taken.
SETS = [
    ("test/wmt19-zhen", False, 2),
    ("test/wmt20-zhen", False, 2),
    ("test/wmt19-enzh", True, 2),
    ("test/wmt20-enzh", True, 2),
    ("pairs/tatoeba", False, 70),
    ("pairs/tatoeba", True, 71),
    ("pairs/cataclysm-dda", True, 60),
    ("pairs/cataclysm-dda", False, 61),
    ("pairs/lctt-open-source-articles", True, 200),
    ("pairs/lctt-open-source-articles", False, 201),
]
FALSE_ALARMS = 0.013  # of the translations as they are


def examples(data: Data) -> tuple[np.ndarray, np.ndarray]:
    model, rows, kinds = load_model(), [], []
    for name, flipped, step in SETS:
        columns = data.columns(name)[:: -1 if flipped else 1]
        sources, texts = ([line for at, line in enumerate(own) if at // 20 % step == 0] for own in columns)
        parsed = dict(zip(sources, model.parser.sides(sources), strict=True))
        for kind, (ours, theirs) in enumerate([(sources, texts), *(seeded(own, sources, texts) for own in KINDS)]):
            share = slice(None, None, 1 if kind < 2 else 2)
            sides = [parsed[own] for own in ours[share]], model.parser.sides(theirs[share])
            rows.append(evidence(*find_groups(*map(Words.of, sides), model.aligner.links(*sides))))
            kinds += [kind] * len(rows[-1])
    return np.concatenate(rows), np.array(kinds)


if __name__ == "__main__":
    rows, kinds = examples(arguments(__doc__).parse_args().data)
    mean, spread = rows.mean(0), rows.std(0)
    network = MLPClassifier((16,), "tanh", solver="lbfgs", alpha=3, max_iter=600, random_state=0)
    (inner, outer), biases = network.fit((rows - mean) / spread, kinds).coefs_, network.intercepts_
    weights = {"inner": inner / spread[:, None], "inner_bias": biases[0] - mean / spread @ inner}
    weights = {name: own.round(4) for name, own in (weights | {"outer": outer, "outer_bias": biases[1]}).items()}
    faulty = chances(rows, weights).sum(1)
    weights["threshold"] = np.quantile(faulty[kinds == 0], 1 - FALSE_ALARMS).round(4)
    WEIGHTS.write_text(json.dumps({name: own.tolist() for name, own in weights.items()}) + "\n")
    for kind, name in enumerate(["as they are", *KINDS]):
        row(name, 100 * float((faulty[kinds == kind] > weights["threshold"]).mean()))
