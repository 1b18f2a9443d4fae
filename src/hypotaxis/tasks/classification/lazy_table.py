"""A table whose entries are decoded when first looked up, since most jobs need few of WordNet's 300,000."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import TypeVar

StoredT = TypeVar("StoredT")
ValueT = TypeVar("ValueT")


class LazyTable(Mapping[str, ValueT]):
    def __init__(self, stored: Mapping[str, StoredT], decode: Callable[[StoredT], ValueT]) -> None:
        self._keys = stored.keys()
        self._look_up = cache(lambda key: decode(stored[key]))

    def __getitem__(self, key: str) -> ValueT:
        return self._look_up(key)

    def __contains__(self, key: object) -> bool:
        return key in self._keys

    def __iter__(self) -> Iterator[str]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)
