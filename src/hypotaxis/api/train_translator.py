"""train translator."""

import logging
import random
import shutil
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from hypotaxis.alignment.sentences import align_sentences
from hypotaxis.api.arguments import as_text_list
from hypotaxis.core.arrays import chunks
from hypotaxis.core.atomic import Output
from hypotaxis.core.errors import InputError, requiring_extra
from hypotaxis.core.language import (
    LANGUAGE_NAMES,
    OTHER_LANGUAGE,
    Language,
    detect_language,
    join_lines,
    weighted_length,
)
from hypotaxis.core.options import ModelName
from hypotaxis.core.segment import cell_text
from hypotaxis.io.glossaries import GlossaryInput, read_glossary
from hypotaxis.io.layout.table import Columns
from hypotaxis.io.lines import Text
from hypotaxis.io.parallel import ParallelText
from hypotaxis.parsing.sentence_boundaries import sentence_spans
from hypotaxis.pipeline.loading import Model, load_model
from hypotaxis.pipeline.workers import Workers
from hypotaxis.tasks.translation.chunking import SEMICOLON, units_of
from hypotaxis.tasks.translation.model_folder import find_folder, read_manifest, stamp
from hypotaxis.training.runs import WORK_FOLDER, claim_folder

log = logging.getLogger(__name__)
ARCHITECTURES = "lstm", "attention", "grammar", "transformer"
LONGEST_WHOLE = 600  # characters; the sentences of a longer pair are aligned
LEAST_TO_HOLD_OUT, MOST_HELD_OUT = 200, 300  # pairs
Bitext = list[tuple[str, str]]


def _sentences(source: str, target: str) -> Bitext:
    """A short pair's sentences, if they pair off by their number and lengths; else the pair."""
    ours, theirs = ([text[start:end] for start, end in sentence_spans(text)] for text in (source, target))
    pairs = list(zip(ours, theirs, strict=False))
    alike = len(ours) == len(theirs) > 1 and all(
        0.5 < (weighted_length(a) + 9) / (weighted_length(b) + 9) < 2 for a, b in pairs
    )
    return pairs if alike else [(source, target)]


def _cut(pairs: Bitext, model: Model) -> Iterator[tuple[str, str]]:
    """Into sentences and, where both sides have as many semicolons, at those, as `translate` will meet them."""
    for chunk in chunks(pairs, lambda pair: len(pair[0]), model.chunk):
        sides = (model.parser.sides(own, vectors=True) for own in zip(*chunk, strict=True))
        for ours, theirs in zip(*sides, strict=True):
            for (a, b), (c, d) in pairwise(
                align_sentences(ours.sentences, theirs.sentences, model.aligner.evidence).tolist()
            ):
                texts = [join_lines(own.text for own in part) for part in (ours.sentences[a:c], theirs.sentences[b:d])]
                clauses = [SEMICOLON.split(text) for text in texts]
                yield from zip(*clauses, strict=True) if len(clauses[0]) == len(clauses[1]) else [(texts[0], texts[1])]


def read_pairs(texts: ParallelText, to: Language, model: Model) -> Bitext:
    """With the language `to` second, each pair once, and none that is empty."""
    if sorted(map(str, texts.languages)) != ["en", "zh"]:
        raise InputError(f"{texts.name} and its translation are not Chinese with English. Give one of each.")
    rows = (
        [" ".join(cell_text(cell).split()) for cell in row.cells][:: 1 if texts.languages[1] == to else -1]
        for row in texts
    )
    pairs = [(ours, theirs) for ours, theirs in rows]
    long = [pair for pair in pairs if max(map(len, pair)) > LONGEST_WHOLE]
    pairs = [own for pair in pairs if max(map(len, pair)) <= LONGEST_WHOLE for own in _sentences(*pair)]
    pairs += _cut(long, model)
    return list(
        dict.fromkeys((a.strip(), b.strip()) for a, b in pairs if all(any(map(str.isalpha, own)) for own in (a, b)))
    )


def _split(pairs: Bitext, dev: Bitext) -> tuple[Bitext, Bitext]:
    if not dev and len(pairs) < LEAST_TO_HOLD_OUT:
        log.info("These are too few pairs to hold any out, so BLEU is that of the pairs that are learned.")
        return pairs, pairs
    if not dev:
        dev = random.Random(0).sample(pairs, min(len(pairs) // 20, MOST_HELD_OUT))
        log.info("Holding out %d pairs to choose by. With --dev, all are learned from.", len(dev))
    held = {side for pair in dev for side in pair}
    learnt = [pair for pair in pairs if held.isdisjoint(pair)]
    return learnt or pairs, dev


def _mono(texts: Sequence[Text], held: set[str], encoding: str | None) -> dict[Language, list[str]]:
    lines = (cell_text(row.cells[0]) for text in texts for row in ParallelText(text, encoding=encoding, pairs=False))
    found: dict[Language, list[str]] = {language: [] for language in LANGUAGE_NAMES}
    for unit in dict.fromkeys(line[start:end] for line in lines for start, end in units_of(line)):
        found[detect_language(unit)] += [unit] if unit not in held and any(map(str.isalpha, unit)) else []
    return found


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
    model: ModelName = "fast",
    encoding: str | None = None,
    columns: Columns | None = None,
    jobs: int | None = None,
) -> Path:
    """Trains a translator from `source` into `target`, and returns the folder `output`, which `translator=` takes.

    It starts from nothing or from a `parent`. `dev` is a file of pairs. `mono` is raw text in either language, for
    `rounds` of back-translation and to `denoise`. A `glossary`'s terms are marked in what it learns to write.
    A call that was stopped goes on when it is made again, and ends as if it had not been.
    """
    workers = Workers(jobs)
    with requiring_extra("train"):
        from hypotaxis.parsing.networks.device import torch_threads
        from hypotaxis.tasks.translation.vocabulary import MARKERS, TAGS, Vocabulary
        from hypotaxis.training.translator.course import Course, Direction
        from hypotaxis.training.translator.pairs import Pair
        from hypotaxis.training.translator.presets import PRESETS

    if architecture not in (None, *ARCHITECTURES) or preset not in PRESETS:
        raise InputError(
            f"Give an --architecture of {', '.join(ARCHITECTURES)}, and a --preset of {', '.join(PRESETS)}."
        )
    if any(own is not None and own < 1 for own in (steps, batch)) or (rounds or 0) < 0 or not 0 <= seed < 4_000:
        raise InputError("Give --steps and --batch above 0, --rounds of 0 or more, and a --seed from 0 to 3999.")
    loaded, texts, terms = (
        load_model(model),
        ParallelText.of_two(source, target, encoding, columns),
        read_glossary(glossary, encoding),
    )
    to: Language = texts.languages[1] or "en"
    held = [] if dev is None else read_pairs(ParallelText.of_two(dev, None, encoding, None), to, loaded)
    pairs, held = _split(read_pairs(texts, to, loaded), held)
    raw = _mono(as_text_list(mono), {side for pair in held for side in pair}, encoding)
    rounds = (3 if raw[OTHER_LANGUAGE[to]] else 1) * bool(raw[to] and not both) if rounds is None else rounds
    if rounds and (both or not raw[to] or (rounds > 1 and not raw[OTHER_LANGUAGE[to]])):
        raise InputError(
            f"Back-translation is for one direction, and needs {LANGUAGE_NAMES[to]} text in --mono. "
            "More than one round needs both languages."
        )
    if not pairs or (any(raw.values()) and not (rounds or denoise or cbow)):
        raise InputError(
            "There is no pair with words on both sides."
            if not pairs
            else f"--mono serves back-translation, which needs {LANGUAGE_NAMES[to]} text, or --denoise or --cbow."
        )
    folder = None if parent is None else find_folder(parent, to)
    back = find_folder(back_parent, OTHER_LANGUAGE[to]) if back_parent is not None else None
    if folder:
        manifest, codes = read_manifest(folder), Vocabulary.load(folder).codes
        if architecture not in (None, manifest["architecture"]) or cbow:
            raise InputError(
                f"{parent} has its own vectors, and the architecture {manifest['architecture']}. "
                "Leave out --architecture and --cbow."
            )
        if not new_vocabulary and not codes.keys() >= {*(MARKERS if terms else ()), *(TAGS.values() if both else ())}:
            raise InputError(f"{parent} has no pieces for --glossary's markers or for --both. Give --new-vocabulary.")
        if rounds and not back:
            back = (
                find_folder(parent, OTHER_LANGUAGE[to])
                if parent == "opus-mt"
                else folder
                if len(manifest["targets"]) == 2
                else None
            )
    ways = (
        [[Pair(a, b, to) for a, b in own] for own in (pairs, held)],
        [[Pair(b, a, OTHER_LANGUAGE[to]) for a, b in own] for own in (pairs, held)],
    )
    forward = Direction(ways[0][0] + ways[1][0] * both, ways[0][1] + ways[1][1] * both, folder)
    settings = (
        architecture or "transformer",
        PRESETS[preset],
        steps or PRESETS[preset].steps,
        batch,
        new_vocabulary,
        cbow,
        denoise,
        rounds,
    )
    stamps = [own and stamp(own) for own in (folder, back)]
    claim_folder(
        out := Path(output),
        [pairs, held, raw, to, both, stamps, str(settings), terms and terms.digest, seed, loaded.parser_digest],
    )
    with torch_threads(workers.asked):
        Course(
            forward,
            Direction(ways[1][0], ways[1][1], back),
            raw,
            *settings,
            terms,
            seed,
            loaded,
            out,
            out / WORK_FOLDER,
        ).run()
    shutil.rmtree(out / WORK_FOLDER)
    return out
