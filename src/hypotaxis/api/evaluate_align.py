"""`evaluate_align`: the scores of word links against gold ones."""

from typing import Unpack

from hypotaxis.api.align import align
from hypotaxis.core.options import LocalOptions, Options
from hypotaxis.evaluation.links import AlignEvaluation, read_system_links, score_links
from hypotaxis.io.gold import read_gold_links
from hypotaxis.io.lines import Text
from hypotaxis.pipeline.loading import load_model
from hypotaxis.pipeline.stream import Progress


def evaluate_align(
    gold: Text, *, system: Text | None = None, progress: Progress | None = None, **options: Unpack[LocalOptions]
) -> AlignEvaluation:
    """Links the words of a gold file's pairs, and scores the links against the gold ones.

    Args:
        gold: Lines of source words, translation words and links, with tabs between, as a string, a list or a `Path`.
            A sure link is `i-j` and a possible one `ipj`, counted from 0.
        system: Another aligner's links, a line a pair, to score in place of the model's.
        progress: Called with the number of pairs done and their total.
        **options: See `Options`.

    Returns:
        The alignment `error_rate`, `precision` and `recall` in percent, for all `pairs` and `by_length`.
    """
    settings = Options.of(evaluate_align, options)
    gold_pairs = read_gold_links(gold, settings.encoding)
    if system is not None:
        return score_links(gold_pairs, read_system_links(system, gold_pairs, settings.encoding), signature=None)

    sources = [" ".join(pair.source) for pair in gold_pairs]
    translations = [" ".join(pair.translation) for pair in gold_pairs]
    alignments = align(
        sources, translations, pretokenized=True, progress=progress, model=settings.model, jobs=settings.jobs
    )
    signature = load_model(settings.model).signature(split="pretokenized")
    return score_links(gold_pairs, [set(alignment.links) for alignment in alignments], signature)
