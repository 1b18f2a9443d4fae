"""Runs a Marian model in int8 on CTranslate2."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import ctranslate2

from hypotaxis.core.cores import available_cores
from hypotaxis.core.language import Language
from hypotaxis.tasks.translation.backend import MAX_PIECES, NO_REPEAT_NGRAM_SIZE, Search, max_output_pieces
from hypotaxis.tasks.translation.vocabulary import Vocabulary

BATCH_PIECES = 4_000  # of the sources, times the beam
BEAM_PATIENCE = 2  # with less, poor candidates that end early crowd out the best
RETRY_REPETITION_PENALTY = 1.2


class Marian:
    def __init__(self, vocabulary: Vocabulary, converted: Path, threads: int | None = None) -> None:
        self.vocabulary = vocabulary
        self.model = ctranslate2.Translator(
            str(converted), compute_type="int8", inter_threads=available_cores(threads), intra_threads=1
        )

    def candidates(self, texts: Sequence[str], to: Language, search: Search) -> list[list[str]]:
        """A source that is too long gets an empty translation, and is not cut short."""
        sources = self.vocabulary.tokenize_sources(texts, to)
        indices_by_limit: dict[int, list[int]] = defaultdict(list)
        for index, source in enumerate(sources):
            if len(source) <= MAX_PIECES:
                indices_by_limit[max_output_pieces(len(source))].append(index)

        futures: dict[int, ctranslate2.AsyncTranslationResult] = {}
        for limit, indices in indices_by_limit.items():
            batch = [sources[index] for index in indices]
            futures.update(zip(indices, self._submit(batch, limit, search), strict=True))

        candidates = [[""] for _ in texts]
        for index, future in futures.items():
            candidates[index] = [self.vocabulary.detokenize(pieces) for pieces in future.result().hypotheses]
        return candidates

    def _submit(self, sources: list[list[str]], limit: int, search: Search) -> list[ctranslate2.AsyncTranslationResult]:
        return self.model.translate_batch(
            sources,
            max_batch_size=BATCH_PIECES // search.beam,
            batch_type="tokens",
            asynchronous=True,
            beam_size=search.beam,
            patience=BEAM_PATIENCE if search.beam > 1 else 1,
            num_hypotheses=search.beam,
            max_decoding_length=limit,
            min_decoding_length=search.min_pieces,
            no_repeat_ngram_size=NO_REPEAT_NGRAM_SIZE if search.retry else 0,
            repetition_penalty=RETRY_REPETITION_PENALTY if search.retry else 1,
            disable_unk=True,
        )
