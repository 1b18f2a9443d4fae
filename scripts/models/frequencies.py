"""Copies wordfreq's lists of Chinese and English, which are a twentieth of that library's size."""

import json
import lzma

import wordfreq

from hypotaxis.core.language import Language
from scripts.models import settings
from scripts.models.job import Job


def build(language: Language, job: Job) -> None:
    bands = [" ".join(words) for words in wordfreq.get_frequency_list(language)[: settings.FREQUENCY_BANDS]]
    content = json.dumps({"bands": bands}).encode()
    job.target.write_bytes(lzma.compress(content, preset=0))  # it is packed tightly when its provenance is added
