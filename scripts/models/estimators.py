"""Builds the networks that estimate a translation's quality. Neither learns from WMT22, which tests them."""

from collections.abc import Iterator
from random import Random

import torch

from benchmarks.rated import read_campaign
from hypotaxis.evaluation.ratings import RatedPair
from hypotaxis.training.estimator.encoder import EncoderNetwork, fine_tune
from hypotaxis.training.estimator.graph_network import GraphExamples, train
from hypotaxis.training.estimator.seeding import seeded_pairs
from scripts.models import settings, sources
from scripts.models.job import Job
from scripts.models.parsed_pairs import linked_campaign, linked_pairs, parsed_pairs


def build_encoder(job: Job) -> None:
    torch.manual_seed(job.seed)
    network = EncoderNetwork(settings.ESTIMATOR_ENCODER)
    campaigns = [read_campaign(job.data, name) for name in sources.ESTIMATOR_RATINGS]
    shares = list(sources.ESTIMATOR_RATINGS.values())
    fine_tune(network, campaigns, shares, job.budget(settings.ESTIMATOR_STEPS), job.folder / "encoder.pt", job.seed)
    network.save(job.target)


def _seeded_pairs(job: Job) -> Iterator[RatedPair]:
    """The pairs of a file take turns in their direction."""
    model = job.model("fast")
    random = Random(job.seed)
    for name, count in sources.SEEDED_PAIRS.items():
        chinese, english = parsed_pairs(job, model, name, count)
        for source_sides, translations in (chinese[::2], english[::2]), (english[1::2], chinese[1::2]):
            yield from seeded_pairs(source_sides, translations, model.aligner.links(source_sides, translations), random)


def build_graph_network(job: Job) -> None:
    ngrams = job.model("fast").ngrams
    campaigns = [GraphExamples.of(linked_campaign(job, name), ngrams) for name in sources.ESTIMATOR_RATINGS]
    campaigns.append(GraphExamples.of(linked_pairs(job, list(_seeded_pairs(job))), ngrams))
    shares = [*sources.ESTIMATOR_RATINGS.values(), settings.SEEDED_SHARE]
    network = train(campaigns, shares, job.budget(settings.GRAPH_STEPS), job.folder / "graph.pt", job.seed)
    network.export(job.target)
