"""Adds up one group's segments: by document, and in blocks for as long as it has too few documents."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field

from hypotaxis.core.language import Language
from hypotaxis.results.statistics import MIN_UNITS
from hypotaxis.tasks.comparison.observations import Observation
from hypotaxis.tasks.comparison.vocabulary import Vocabulary

# A long text gives from half this many blocks up. So few are long enough to be nearly independent, and still give a
# t-test most of its power. It is also the most vocabularies that a group keeps.
MAX_PARTS = 32

Sums = Counter[str]
Unit = tuple[Hashable, ...]  # a document's input and name, or a block's origin, size and number


@dataclass
class _Block:
    sums: Sums = field(default_factory=Counter)
    vocabulary: Vocabulary = field(default_factory=Vocabulary)


def _shared(keys: tuple[str, ...], others: tuple[str, ...]) -> tuple[str, ...]:
    return keys if keys == others else tuple(key for key in keys if key in others)


class Group:
    """The sums of one group. Groups with one `origin` are sides of the same segments, so their blocks pair up."""

    def __init__(self, name: str, origin: Hashable) -> None:
        self.name = name
        self.segments = 0
        self.documents: dict[Unit, Sums] = defaultdict(Counter)
        self.block_size = 1
        self.words_by_language: Counter[Language] = Counter()
        self.sides: Counter[str] = Counter()
        self.signatures: dict[str, None] = {}
        self.side_keys: tuple[str, ...] = ()  # these and the next are what all its segments have
        self.change_keys: tuple[str, ...] = ()
        self._origin = origin
        self._blocks: list[_Block] = []
        self._part_by_document: dict[Unit, int] = {}
        self._parts: dict[int, Vocabulary] = defaultdict(Vocabulary)

    def add(self, observation: Observation, input_number: int = 0) -> None:
        self._describe(observation)
        document = input_number, observation.document
        self.documents[document].update(observation.counts)
        part = self._part_by_document.setdefault(document, len(self._part_by_document) % MAX_PARTS)
        self._parts[part].add(observation.items)
        if self.has_enough_documents:
            self._blocks.clear()
        else:
            self._add_to_block(observation)
        self.segments += 1

    def _describe(self, observation: Observation) -> None:
        if not self.segments:
            self.side_keys = observation.side_keys
            self.change_keys = observation.change_keys
        self.side_keys = _shared(self.side_keys, observation.side_keys)
        self.change_keys = _shared(self.change_keys, observation.change_keys)
        self.signatures[observation.signature] = None
        self.sides[observation.side] += 1
        if observation.language:
            self.words_by_language[observation.language] += int(observation.counts["words"])

    def _add_to_block(self, observation: Observation) -> None:
        if self.segments == MAX_PARTS * self.block_size:
            for first, second in zip(self._blocks[::2], self._blocks[1::2], strict=True):
                first.sums.update(second.sums)
                first.vocabulary.update(second.vocabulary)
            self._blocks = self._blocks[::2]
            self.block_size *= 2
        if self.segments % self.block_size == 0:
            self._blocks.append(_Block())
        self._blocks[-1].sums.update(observation.counts)
        self._blocks[-1].vocabulary.add(observation.items)

    @property
    def has_enough_documents(self) -> bool:
        return len(self.documents) >= MIN_UNITS

    @property
    def language(self) -> Language | None:
        """That of most words."""
        return next((language for language, _ in self.words_by_language.most_common(1)), None)

    @property
    def units(self) -> dict[Unit, Sums]:
        """The sums of each unit of the tests. A unit that two groups share has the same key in both."""
        if self.has_enough_documents:
            return self.documents
        return {(self._origin, self.block_size, number): block.sums for number, block in enumerate(self._blocks)}

    @property
    def parts(self) -> list[Vocabulary]:
        """The vocabulary of each unit. Where there are many documents, they are dealt out in turn, whole."""
        if self.has_enough_documents:
            return list(self._parts.values())
        return [block.vocabulary for block in self._blocks]
