"""Teachers parse raw text for the student, a CoNLL-U file at a time."""

import logging
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from hypotaxis.core.arrays import chunks, lengths, row_offsets
from hypotaxis.core.atomic import atomic_file
from hypotaxis.core.sentence import Sentence
from hypotaxis.io.formats.conllu import format_conllu, read_conllu
from hypotaxis.parsing.networks.device import DEVICE
from hypotaxis.parsing.parser import Parser

log = logging.getLogger(__name__)
SHARD = 2_000_000 if DEVICE == "cuda" else 20_000  # characters
WITH_VECTORS = 4  # one shard in so many gets alignment vectors too, which take a pass of another encoder


def mix_sources(sources: Sequence[Sequence[str]]) -> list[str]:
    """All sentences in a fixed random order, whose every beginning draws on a source by the root of its size."""
    texts, sizes = [text for source in sources for text in source], lengths(sources)
    keys = np.random.default_rng(0).random(len(texts)) * np.repeat(sizes, sizes) ** 0.5
    return list(dict.fromkeys(texts[index] for index in keys.argsort()))


def label(teachers: Parser, texts: Sequence[str], minutes: float, folder: Path) -> None:
    """Labels until the text or the time runs out. A file's name holds the time it took, which a later run counts."""
    folder.mkdir(parents=True, exist_ok=True)
    done = dict(path.stem.split("-") for path in folder.glob("[0-9]*.conllu"))
    spent = sum(map(float, done.values()))
    for number, chunk in enumerate(chunks(texts, len, SHARD)):
        if spent >= 60 * minutes:
            break
        if (name := f"{number:06}") in done:
            continue
        began, sentences = time.monotonic(), teachers.sentences(chunk)
        if number % WITH_VECTORS == 0:
            vectors = [np.asarray(sentence.vectors) for sentence in teachers.with_vectors(sentences)]
            np.save(folder / f"{name}.npy", np.concatenate(vectors).astype(np.float16))
        spent += (took := time.monotonic() - began)
        with atomic_file(folder / f"{name}-{took:.2f}.conllu") as draft:
            draft.write_text("".join(format_conllu(sentence, {}) for sentence in sentences), "utf-8", newline="\n")
        if number % 20 == 0:
            log.info("Labelling in %s: %.0f of %.0f minutes", folder.name, spent / 60, minutes)


def labelled(folders: Sequence[Path], vectors: bool) -> Iterator[Sentence]:
    """The shards that have vectors, or the others. The folders take turns."""
    for path in sorted(
        (path for folder in folders for path in folder.glob("[0-9]*.conllu")), key=lambda path: path.name
    ):
        stored = path.with_name(f"{path.stem.split('-')[0]}.npy")
        if stored.exists() == vectors:
            sentences = [sentence for _, sentence in read_conllu(path.read_text("utf-8").split("\n"), str(path))]
            if vectors:
                rows, edges = np.load(stored).astype(np.float32), pairwise(row_offsets(lengths(sentences)))
                sentences = [
                    replace(s, vectors=rows[start:end]) for s, (start, end) in zip(sentences, edges, strict=True)
                ]
            yield from sentences
