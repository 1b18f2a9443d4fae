"""Runs a Marian model in int8 on CTranslate2."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import ctranslate2

from hypotaxis.core.cores import available_cores
from hypotaxis.core.language import Language
from hypotaxis.tasks.translation.backend import LONGEST, UNREPEATED, Search, longest_output
from hypotaxis.tasks.translation.vocabulary import Vocabulary

CONVERTED = "ctranslate2"  # in a folder that we trained


class Marian:
    def __init__(self, vocabulary: Vocabulary, converted: Path, threads: int | None = None) -> None:
        self.vocabulary = vocabulary
        self.model = ctranslate2.Translator(
            str(converted), compute_type="int8", inter_threads=available_cores(threads), intra_threads=1
        )

    def candidates(self, texts: Sequence[str], to: Language, search: Search) -> list[list[str]]:
        """A source that is too long gets an empty translation, and is not cut short."""
        sources, found = self.vocabulary.cut_sources(texts, to), dict[int, ctranslate2.AsyncTranslationResult]()
        by_limit: dict[int, list[int]] = defaultdict(list)
        for at, source in enumerate(sources):
            if len(source) <= LONGEST:
                by_limit[longest_output(len(source))].append(at)
        for limit, chosen in by_limit.items():
            results = self.model.translate_batch(
                [sources[at] for at in chosen],
                max_batch_size=4_000 // search.beam,
                batch_type="tokens",
                asynchronous=True,
                beam_size=search.beam,
                patience=2 if search.beam > 1 else 1,  # or poor candidates that end early crowd out the best
                num_hypotheses=search.beam,
                max_decoding_length=limit,
                min_decoding_length=3 if search.again else 1,
                no_repeat_ngram_size=UNREPEATED * search.again,
                repetition_penalty=1.2 if search.again else 1,
                disable_unk=True,
            )
            found |= dict(zip(chosen, results, strict=True))
        return [
            list(map(self.vocabulary.join, found[at].result().hypotheses)) if at in found else [""]
            for at in range(len(texts))
        ]
