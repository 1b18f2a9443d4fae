"""Silver trees: raw text as the teachers parse it, for the student to learn from.

They are stored in shards of plain CoNLL-U. Beside `NAME.conllu` may stand `NAME.npy`, with an alignment vector for each
of its words.
"""

import logging
import math
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from itertools import chain, zip_longest
from pathlib import Path

import numpy as np

from hypotaxis.core.arrays import chunks, lengths, row_offsets
from hypotaxis.core.atomic import atomic_file
from hypotaxis.core.errors import InputError
from hypotaxis.core.language import Language
from hypotaxis.core.sentence import Sentence
from hypotaxis.io.formats.conllu import format_conllu, read_conllu
from hypotaxis.parsing.engine import Engine
from hypotaxis.parsing.networks.device import DEVICE
from hypotaxis.parsing.networks.network import ParsingNetwork, as_encoder
from hypotaxis.parsing.networks.pretrained import EncoderConfig, PretrainedEncoder
from hypotaxis.parsing.parser import Parser
from hypotaxis.pipeline.loading import Model
from hypotaxis.training.parser.distil import narrowed

log = logging.getLogger(__name__)

SHARD_CHARACTERS = 2_000_000 if DEVICE == "cuda" else 20_000
_SHARDS_PER_LOG_LINE = 20
_TEXT_COMMENT = re.compile(r"^# text = (.*)", re.MULTILINE)
_WORD_LINE = re.compile(r"^\d+\t", re.MULTILINE)


class TimeLimit:
    """A limit on the time of all runs together. A file keeps the seconds that they have spent."""

    def __init__(self, minutes: float, path: Path) -> None:
        self.minutes = minutes
        self._path = path
        self.seconds = float(path.read_text()) if path.exists() else 0.0

    @property
    def is_reached(self) -> bool:
        return self.seconds >= 60 * self.minutes

    @contextmanager
    def counting(self) -> Iterator[None]:
        began = time.monotonic()
        yield
        self.seconds += time.monotonic() - began
        with atomic_file(self._path) as draft:
            draft.write_text(str(self.seconds))


def labelling_parser(teachers: Model) -> Parser:
    """Returns the teachers in their fastest form: int8 graphs on a CPU, and torch on a GPU."""
    if DEVICE == "cpu":
        return teachers.parser

    @cache
    def engine(language: Language) -> Engine:
        return ParsingNetwork.load(teachers.network(language)).engine()

    @cache
    def aligning_encoder() -> PretrainedEncoder:
        config = teachers.manifest["aligning"]
        assert config
        return PretrainedEncoder(EncoderConfig(**config)).to(DEVICE).eval()

    return Parser(engine, lambda: as_encoder(aligning_encoder()))


def mix_sources(sources: Sequence[Sequence[str]], seed: int = 0) -> list[str]:
    """Returns all distinct texts in a random order, whose every beginning draws on a source by the root of its size."""
    texts = list(chain.from_iterable(sources))
    sizes = lengths(sources)
    sort_keys = np.random.default_rng(seed).random(len(texts)) * np.repeat(sizes, sizes) ** 0.5
    return list(dict.fromkeys(texts[index] for index in sort_keys.argsort()))


def shards_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*.conllu"))


def vectors_path(shard: Path) -> Path:
    return shard.with_suffix(".npy")


def shard_texts(shard: Path) -> list[str]:
    return _TEXT_COMMENT.findall(shard.read_text("utf-8"))


def count_words(shard: Path) -> int:
    return len(_WORD_LINE.findall(shard.read_text("utf-8")))


def read_shard(shard: Path) -> list[Sentence]:
    return [sentence for _, sentence in read_conllu(shard.read_text("utf-8").split("\n"), str(shard))]


def write_shard(sentences: Iterable[Sentence], shard: Path) -> None:
    with atomic_file(shard) as draft:
        draft.write_text("".join(format_conllu(sentence, {}) for sentence in sentences), "utf-8", newline="\n")


def write_vectors(teachers: Parser, sentences: Sequence[Sentence], shard: Path) -> None:
    """Stores the alignment vectors of a shard's sentences, which take a pass of another encoder."""
    vectors = [np.asarray(sentence.vectors) for sentence in teachers.with_vectors(sentences)]
    with atomic_file(vectors_path(shard)) as draft, draft.open("wb") as file:
        np.save(file, np.concatenate(vectors).astype(np.float16))


def without_labelled(texts: Iterable[str], shards: Iterable[Path]) -> Iterator[str]:
    """Yields the texts that no shard holds. Spacing is ignored, since a comment of CoNLL-U does not keep all of it."""
    labelled = {"".join(text.split()) for shard in shards for text in shard_texts(shard)}
    return (text for text in texts if "".join(text.split()) not in labelled)


def label_text(
    teachers: Parser,
    texts: Iterable[str],
    folder: Path,
    *,
    max_minutes: float = math.inf,
    max_words: float = math.inf,
    vectors_every: int | None = None,
) -> None:
    """Parses the texts into numbered shards, until they or a limit run out. The limits count earlier runs too.

    Each text is one sentence. One shard in `vectors_every` gets alignment vectors.
    """
    folder.mkdir(parents=True, exist_ok=True)
    shards = shards_in(folder)
    words = sum(map(count_words, shards))
    time_limit = TimeLimit(max_minutes, folder / "seconds.txt")
    next_number = int(shards[-1].stem.partition("-")[0]) + 1 if shards else 0
    for number, chunk in enumerate(chunks(without_labelled(texts, shards), len, SHARD_CHARACTERS), next_number):
        if time_limit.is_reached or words >= max_words:
            break
        shard = folder / f"{number:06}.conllu"
        with time_limit.counting():
            sentences = teachers.sentences(chunk)
            if vectors_every and number % vectors_every == 0:
                write_vectors(teachers, sentences, shard)
        write_shard(sentences, shard)
        words += sum(map(len, sentences))
        if number % _SHARDS_PER_LOG_LINE == 0:
            _log_progress(folder, time_limit, words)


def _log_progress(folder: Path, time_limit: TimeLimit, words: int) -> None:
    if time_limit.minutes < math.inf:
        log.info("Labelling in %s: %.0f of %.0f minutes", folder.name, time_limit.seconds / 60, time_limit.minutes)
    else:
        log.info("Labelling in %s: %s words", folder.name, f"{words:,}")


def _read_with_vectors(shards: Iterable[Path]) -> Iterator[Sentence]:
    for shard in shards:
        if not vectors_path(shard).exists():
            continue
        sentences = read_shard(shard)
        vectors = np.load(vectors_path(shard)).astype(np.float32)
        offsets = row_offsets(lengths(sentences))
        if len(vectors) != offsets[-1]:
            raise InputError(f"{vectors_path(shard)} holds the vectors of other words than {shard.name}. Delete it.")
        for sentence, rows in zip(sentences, np.split(vectors, offsets[1:-1]), strict=True):
            yield replace(sentence, vectors=rows)


def silver_trees(shards_by_language: Sequence[Sequence[Path]]) -> Iterator[Sentence]:
    """Yields the sentences of all shards: first those with vectors, which are narrowed to the student's width."""
    # The languages take turns, so that both are among the words that decide the vectors' axes.
    turns = zip_longest(*map(_read_with_vectors, shards_by_language))
    yield from narrowed(sentence for turn in turns for sentence in turn if sentence is not None)
    for shard in chain.from_iterable(shards_by_language):
        if not vectors_path(shard).exists():
            yield from read_shard(shard)
