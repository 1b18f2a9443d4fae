"""Distils a multilingual sentence encoder into a table with a vector for each common word."""

from collections.abc import Mapping, Sequence
from itertools import islice

import numpy as np
import regex
import torch
import wordfreq
from sklearn.decomposition import PCA

from hypotaxis.core.arrays import Array, batches_by_length, l2_normalize, lengths, row_indices
from hypotaxis.core.language import Language
from hypotaxis.core.word_vectors import WordVectors
from hypotaxis.parsing.networks.device import DEVICE, mixed_precision
from hypotaxis.parsing.networks.pretrained import PretrainedEncoder
from scripts.models import settings
from scripts.models.job import Job

_WORD = {"en": regex.compile("[a-z]+"), "zh": regex.compile(r"\p{Han}+")}
_BATCH_PIECES = 1_024


def _commonest_words(language: Language, count: int) -> list[str]:
    return list(islice(filter(_WORD[language].fullmatch, wordfreq.iter_wordlist(language)), count))


@torch.inference_mode()
def _encode(encoder: PretrainedEncoder, words: Sequence[str]) -> Array:
    """Reads each word as a sentence, and returns the mean of its pieces' states, as the encoder was trained to."""
    pieces = [encoder.tokenizer.encode(word).ids for word in words]
    all_pieces = np.concatenate(pieces)
    word_of_piece = row_indices(lengths(pieces))
    vectors: dict[int, Array] = {}
    for positions in batches_by_length(lengths(pieces), _BATCH_PIECES):
        with mixed_precision():
            (states,) = encoder(torch.from_numpy(all_pieces[positions]).to(DEVICE))
        vectors.update(zip(word_of_piece[positions[:, 0]].tolist(), states.float().mean(1).cpu().numpy(), strict=True))
    return np.array([vectors[row] for row in range(len(words))])


def compress(words: Mapping[Language, Sequence[str]], vectors: Mapping[Language, Array]) -> WordVectors:
    """Keeps the principal components of what is left when each language has lost its mean."""
    unit_vectors = [l2_normalize(vectors[language]) for language in words]
    centred = np.vstack([rows - rows.mean(0) for rows in unit_vectors])
    components = PCA(min(settings.VECTOR_WIDTH, centred.shape[1]), svd_solver="covariance_eigh").fit_transform(centred)
    return WordVectors.quantize([word for language in words for word in words[language]], components)


def build(job: Job) -> None:
    encoder = PretrainedEncoder(settings.VECTOR_ENCODER).eval().to(DEVICE)
    sizes = settings.VECTOR_WORDS
    words = {language: _commonest_words(language, job.sample_size(size)) for language, size in sizes.items()}
    compress(words, {language: _encode(encoder, words[language]) for language in words}).save(job.target)
