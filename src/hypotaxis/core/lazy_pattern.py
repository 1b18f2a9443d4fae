"""Regular expressions that are compiled when first used.

Compiling the package's 300 patterns takes a sixth of a second, and a short text needs few of them.
"""

from functools import cached_property
from typing import Any, cast

import regex


class _LazyPattern:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern = pattern
        self._flags = flags

    def __reduce__(self) -> tuple[object, ...]:
        return _LazyPattern, (self.pattern, self._flags)

    @cached_property
    def _compiled(self) -> regex.Pattern[str]:
        return regex.compile(self.pattern, self._flags)

    def __getattr__(self, name: str) -> Any:
        """Keeps each method of the compiled pattern, so that later calls cost nothing extra."""
        attribute = getattr(self._compiled, name)
        setattr(self, name, attribute)
        return attribute


def lazy_pattern(pattern: str, flags: int = 0) -> regex.Pattern[str]:
    """Stands for `regex.compile`. Call the result's methods, since the functions of `regex` do not take it."""
    return cast(regex.Pattern[str], _LazyPattern(pattern, flags))
