"""Builds the networks that estimate a translation's quality. Neither learns from WMT22, which tests them."""

import torch

from benchmarks.rated import read_campaign
from hypotaxis.training.estimator.encoder import PairEncoder, fine_tune
from scripts.models import settings, sources
from scripts.models.job import Job


def build_encoder(job: Job) -> None:
    torch.manual_seed(job.seed)
    network = PairEncoder(settings.ESTIMATOR_ENCODER)
    campaigns = [read_campaign(job.data, name) for name in sources.ESTIMATOR_RATINGS]
    shares = list(sources.ESTIMATOR_RATINGS.values())
    fine_tune(network, campaigns, shares, job.budget(settings.ESTIMATOR_STEPS), job.folder / "encoder.pt", job.seed)
    network.save(job.target)
