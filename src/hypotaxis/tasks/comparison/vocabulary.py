"""The words, n-grams and tag sequences of some text, and their counts in bounded memory."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Literal

from hypotaxis.core.records import SentenceRecord

Kind = Literal["words", "ngrams", "tags"]
KIND_TITLES: dict[Kind, str] = {"words": "Key words", "ngrams": "Key n-grams", "tags": "Key tag sequences"}
SEQUENCE_LENGTHS = 2, 3  # longer ones are too rare to be key
MAX_TYPES = 40_000  # of one kind in one part of a group, which takes about 4 MB


def _sequences(tokens: Sequence[str]) -> Iterator[str]:
    for length in SEQUENCE_LENGTHS:
        for start in range(len(tokens) - length + 1):
            yield " ".join(tokens[start : start + length])


def items_of(sentences: Iterable[SentenceRecord]) -> dict[Kind, list[str]]:
    """Returns the items of each kind. Case and the shape of apostrophes are ignored. Punctuation ends a run."""
    items: dict[Kind, list[str]] = {kind: [] for kind in KIND_TITLES}
    for sentence in sentences:
        tagged = zip(sentence["words"], sentence["upos"], strict=True)
        for is_punctuation, stretch in groupby(tagged, lambda token: token[1] == "PUNCT"):
            if is_punctuation:
                continue
            words, tags = zip(*stretch, strict=True)
            forms = [word.lower().replace("’", "'") for word in words]
            items["words"] += forms
            items["ngrams"] += _sequences(forms)
            items["tags"] += _sequences(tags)
    return items


class Vocabulary:
    """The items of one part of a group. Where there are too many types, it forgets the rarer half."""

    def __init__(self) -> None:
        self.counts: dict[Kind, Counter[str]] = {kind: Counter() for kind in KIND_TITLES}
        self.sizes: Counter[Kind] = Counter()  # the tokens of each kind, forgotten ones included
        self.is_pruned = False

    def add(self, items: Mapping[Kind, Sequence[str]]) -> None:
        for kind, tokens in items.items():
            self.counts[kind].update(tokens)
            self.sizes[kind] += len(tokens)
            self._prune(kind)

    def update(self, other: "Vocabulary") -> None:
        self.sizes.update(other.sizes)
        self.is_pruned |= other.is_pruned
        for kind, counts in other.counts.items():
            self.counts[kind].update(counts)
            self._prune(kind)

    def _prune(self, kind: Kind) -> None:
        if len(self.counts[kind]) > MAX_TYPES:
            self.counts[kind] = Counter(dict(self.counts[kind].most_common(MAX_TYPES // 2)))
            self.is_pruned = True
