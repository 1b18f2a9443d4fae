"""Reads the data folder, and keeps held-out sentences out of what is trained on."""

import lzma
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from pathlib import Path, PurePath
from random import Random

from hypotaxis.core.errors import InputError
from hypotaxis.core.language import Language
from hypotaxis.core.normalization import normalize
from hypotaxis.core.sentence import Sentence
from hypotaxis.io.cedict import Entry, read_cedict
from hypotaxis.io.gold import read_treebank
from scripts.models import sources

Pair = tuple[str, str]  # Chinese, then English
PairFilter = Callable[[Pair], bool]

BLOCK_PAIRS = 50  # that stay together in a sample, since neighbours share names and topics
_TEXT_COMMENT = "# text = "
_NON_LETTERS = re.compile(r"[\W_]+")


def _letters(text: str) -> str:
    """Returns the text without case, spacing or punctuation, in which copies of a sentence often differ."""
    return _NON_LETTERS.sub("", text).casefold()


@dataclass(frozen=True)
class DataFolder:
    """A folder of files in UTF-8, each of which may be compressed with xz."""

    folder: Path

    def path(self, name: str) -> Path:
        for path in self.folder / f"{name}.xz", self.folder / name:
            if path.is_file():
                return path
        raise InputError(f"{self.folder} has no {name}. Give the data folder, or mend scripts/models/sources.py.")

    def check_for_training(self, name: str) -> None:
        """Raises an `InputError` if the file is missing, or if no shipped model may learn from it."""
        for pattern in *sources.HELD_OUT, *sources.FORBIDDEN:
            if PurePath(name.removesuffix(".xz")).match(pattern):
                raise InputError(f"No shipped model may learn from {name}. Take it out of scripts/models/sources.py.")
        self.path(name)

    def lines(self, name: str) -> list[str]:
        path = self.path(name)
        content = lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()
        return content.decode().removesuffix("\n").split("\n")

    def trees(self, names: Iterable[str]) -> list[Sentence]:
        return [sentence for name in names for sentence in read_treebank(self.lines(name))]

    def dictionary(self) -> list[Entry]:
        return list(read_cedict(self.lines(sources.DICTIONARY)))

    def texts(self, name: str, language: Language) -> list[str]:
        """Returns the lines of raw text, or one language's column of a table of pairs. None is dropped."""
        if name.endswith(".tsv"):
            column = 0 if language == "zh" else 1
            return [pair[column] for pair in self._pairs(name)]
        return self.lines(name)

    def sample_texts(self, name: str, language: Language, count: int, seed: int) -> list[str]:
        texts = self.texts(name, language)
        sample = Random(seed).sample(texts, min(count, len(texts)))
        return list(filter(self.is_trainable, sample))

    def sample_pairs(self, name: str, count: int, seed: int, keep: PairFilter | None = None) -> list[Pair]:
        """Returns random blocks of pairs. With one seed, a smaller sample is the beginning of a larger one."""
        pairs = self._pairs(name)
        blocks = [pairs[start : start + BLOCK_PAIRS] for start in range(0, len(pairs), BLOCK_PAIRS)]
        Random(seed).shuffle(blocks)
        candidates = filter(keep, chain.from_iterable(blocks))
        return list(islice(self._trainable_pairs(candidates), count))

    def share_of_pairs(self, name: str, share: float) -> list[Pair]:
        """Returns about that share of the pairs, at even intervals."""
        step = max(round(1 / share), 1)
        return list(self._trainable_pairs(self._pairs(name)[::step]))

    def is_trainable(self, text: str) -> bool:
        """Tells whether the text has a letter or a digit, and stands in no held-out file."""
        letters = _letters(text)
        return bool(letters) and letters not in self._held_out

    def _pairs(self, name: str) -> list[Pair]:
        rows = (line.split("\t") for line in self.lines(name))
        return [(row[0].strip(), row[1].strip()) for row in rows]

    def _trainable_pairs(self, pairs: Iterable[Pair]) -> Iterator[Pair]:
        return (pair for pair in pairs if all(map(self.is_trainable, pair)))

    def _sentences(self, name: str) -> Iterable[str]:
        if name.endswith(".conllu"):
            return (line.removeprefix(_TEXT_COMMENT) for line in self.lines(name) if line.startswith(_TEXT_COMMENT))
        return chain.from_iterable(self._pairs(name))

    @cached_property
    def _held_out(self) -> frozenset[str]:
        """The held-out sentences, as written and in Simplified characters, which the raw text is in."""
        paths = (path for pattern in sources.HELD_OUT for path in self.folder.glob(f"{pattern}*"))
        names = {path.relative_to(self.folder).as_posix().removesuffix(".xz") for path in paths}
        texts = [text for name in names for text in self._sentences(name)]
        return frozenset(map(_letters, chain(texts, map(normalize, texts))))
