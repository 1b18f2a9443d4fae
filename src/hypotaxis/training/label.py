"""A teacher parses raw text for the student, a CoNLL-U file at a time."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from hypotaxis.formats.atomic import replacing
from hypotaxis.formats.conllu import format_conllu, read_conllu
from hypotaxis.text.arrays import chunks, lengths
from hypotaxis.text.sentence import Sentence

log = logging.getLogger(__name__)


def mix_sources(sources: Sequence[Sequence[str]]) -> list[str]:
    """All sentences in a fixed random order, whose every beginning draws on a source by the root of its size."""
    texts, sizes = [text for source in sources for text in source], lengths(sources)
    keys = np.random.default_rng(0).random(len(texts)) * np.repeat(sizes, sizes) ** 0.5
    return list(dict.fromkeys(texts[index] for index in keys.argsort()))


def label(
    parse: Callable[[list[str]], list[Sentence]], texts: Sequence[str], minutes: float, folder: Path, shard: int = 20_000
) -> None:
    """Labels until the text or the time runs out. A file's name holds the time it took, which a later run counts."""
    folder.mkdir(parents=True, exist_ok=True)
    done = dict(path.stem.split("-") for path in folder.glob("[0-9]*.conllu"))
    spent = sum(map(float, done.values()))
    for number, chunk in enumerate(chunks(texts, len, shard)):
        if spent >= 60 * minutes:
            break
        if f"{number:06}" not in done:
            began = time.monotonic()
            trees = "".join(format_conllu(sentence, {}) for sentence in parse(chunk))
            spent += (took := time.monotonic() - began)
            with replacing(folder / f"{number:06}-{took:.2f}.conllu") as draft:
                draft.write_text(trees, "utf-8", newline="\n")
            if number % 20 == 0:
                log.info("labelling in %s: %.0f of %.0f minutes", folder.name, spent / 60, minutes)


def labelled(folder: Path) -> Iterator[Sentence]:
    for path in sorted(folder.glob("[0-9]*.conllu")):
        yield from (sentence for _, sentence in read_conllu(path.read_text("utf-8").split("\n"), str(path)))
