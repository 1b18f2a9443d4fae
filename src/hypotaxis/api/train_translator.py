"""`train_translator`: an LSTM or a Transformer, from nothing or from a parent."""

from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

from hypotaxis.api.arguments import as_text_list
from hypotaxis.core.atomic import Output
from hypotaxis.core.errors import InputError, requiring_extra
from hypotaxis.core.options import LocalOptions, Options
from hypotaxis.io.glossaries import GlossaryInput, read_glossary
from hypotaxis.io.layout.table import Columns
from hypotaxis.io.lines import Text
from hypotaxis.pipeline.loading import load_model
from hypotaxis.pipeline.reading import open_pairs
from hypotaxis.tasks.translation.manifest import ARCHITECTURES

MAX_SEED = 3_999  # each pass is seeded with about a million times the seed, and torch keeps 32 bits of that


def train_translator(
    source: Text,
    target: Text | None = None,
    *,
    output: Output,
    architecture: str | None = None,
    preset: str = "small",
    steps: int | None = None,
    batch: int | None = None,
    dev: Text | None = None,
    both: bool = False,
    parent: Output | None = None,
    new_vocabulary: bool = False,
    mono: Text | Sequence[Text] = (),
    rounds: int | None = None,
    back_parent: Output | None = None,
    denoise: bool = False,
    cbow: bool = False,
    glossary: GlossaryInput | None = None,
    seed: int = 1,
    columns: Columns | None = None,
    **options: Unpack[LocalOptions],
) -> Path:
    """Trains a translator from the language of `source` into that of `target`.

    A call that was stopped goes on when it is made again, and ends as if it had not been stopped.

    Args:
        source: The source text, or a file that holds both sides.
        target: Its translation, line by line.
        output: A new or empty folder for the translator.
        architecture: `lstm`, `attention`, `grammar` or `transformer`. By default it is the parent's, or `transformer`.
        preset: `tiny`, `small` or `base`: the size of a new network, and the settings that train it.
        steps: The steps of each stage. By default, the preset's.
        batch: The pieces of a step. By default, the preset's.
        dev: A file of pairs, the development set. Without it, some pairs are held out if there are enough.
        both: Whether to train one model for both directions.
        parent: The translator to start from: `opus-mt`, a folder, or a name on the Hugging Face hub.
        new_vocabulary: Whether to learn pieces from these texts in place of the parent's.
        mono: One or more raw texts in either language, for back-translation, `denoise` and `cbow`.
        rounds: The most rounds of back-translation. By default there is one with `mono` in the target language, and
            there are three with `mono` in both languages.
        back_parent: The parent of the model that translates back. By default it is `parent`, if that goes both ways.
        denoise: Whether to begin by learning to write all the text again from damaged copies.
        cbow: Whether to start the embeddings from CBOW on all the text.
        glossary: Terms around which the model learns to write markers. They are removed from its output.
        seed: From 0 to 3999.
        columns: The columns of a table that hold the source and the target.
        **options: See `Options`.

    Returns:
        The folder `output`, which `translate` takes as its `translator`.

    Raises:
        InputError: If an argument or a file cannot be used, or if `output` holds anything but this unfinished run.
    """
    shared = Options.of(train_translator, options)
    with requiring_extra("train"):
        from hypotaxis.parsing.networks.device import torch_threads
        from hypotaxis.training.translator.corpus import read_corpus
        from hypotaxis.training.translator.planning import count_rounds, find_parents
        from hypotaxis.training.translator.settings import PRESETS, TrainingSettings
        from hypotaxis.training.translator.stages import TrainingRun

    if architecture not in (None, *ARCHITECTURES) or preset not in PRESETS:
        raise InputError(
            f"Give an --architecture of {', '.join(ARCHITECTURES)}, and a --preset of {', '.join(PRESETS)}."
        )
    _check_numbers(steps, batch, rounds, seed)

    model = load_model(shared.model)
    texts = open_pairs(source, target, shared.encoding, columns).in_one_direction()
    terms = read_glossary(glossary, shared.encoding)
    corpus = read_corpus(texts, dev, as_text_list(mono), model, shared.encoding)
    settings = TrainingSettings(
        architecture=architecture or "transformer",
        preset=PRESETS[preset],
        steps=steps or PRESETS[preset].steps,
        step_pieces=batch,
        both=both,
        new_vocabulary=new_vocabulary,
        cbow=cbow,
        denoise=denoise,
        rounds=count_rounds(corpus, rounds, both),
        seed=seed,
    )
    corpus.check_usable(uses_mono=bool(settings.rounds or denoise or cbow))
    parents = find_parents(parent, back_parent, corpus.to, architecture, settings, terms)
    with torch_threads(shared.jobs):
        TrainingRun(corpus, settings, parents, terms, model, Path(output)).run()
    return Path(output)


def _check_numbers(steps: int | None, batch: int | None, rounds: int | None, seed: int) -> None:
    are_positive = all(number is None or number >= 1 for number in (steps, batch))
    if not are_positive or (rounds or 0) < 0 or not 0 <= seed <= MAX_SEED:
        raise InputError(f"Give --steps and --batch above 0, --rounds of 0 or more, and a --seed from 0 to {MAX_SEED}.")
