"""What the package raises and warns of."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """A mistake that the user can mend. The message names the file, the place and the remedy."""


class InputWarning(UserWarning):
    """Input that can be read, but is probably not what the user meant."""


@contextmanager
def requiring_extra(extra: str) -> Iterator[None]:
    """Turns a missing library into the way to install it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise InputError(
            f"This needs the extra `{extra}`: {error.name} is not installed. "
            f"In the hypotaxis folder, run: pip install '.[{extra}]'. With a wheel, put its path in place of the dot."
        ) from None
