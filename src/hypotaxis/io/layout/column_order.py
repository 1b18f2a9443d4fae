"""Matches the columns of tables that are read end to end, by their headers."""

from collections.abc import Sequence

from hypotaxis.core.errors import InputError
from hypotaxis.io.layout import headers


def match_columns(first_place: str, first_names: Sequence[str], place: str, names: Sequence[str]) -> list[int]:
    """Returns for each column of the first table its index in a later one.

    Raises:
        InputError: If the headers say that the two have other translations.
    """
    first_keys = [name.casefold() for name in first_names]
    keys = [name.casefold() for name in names]
    if len(keys) == len(first_keys):
        if keys == first_keys or _match_by_position(first_keys, keys):
            return list(range(len(keys)))
        if keys[0] not in first_keys and first_keys[0] not in keys:  # the source's header may be worded otherwise
            keys[0] = first_keys[0]
        if set(keys) == set(first_keys) and len(set(keys)) == len(keys):
            return [keys.index(key) for key in first_keys]
    raise InputError(
        f"{first_place} and {place} have unlike columns: {', '.join(first_names)} against {', '.join(names)}. "
        "Head them alike, choose the common ones with --columns, or give each in its own run."
    )


def _match_by_position(first_names: Sequence[str], names: Sequence[str]) -> bool:
    """Tells whether the headers leave it open which column is which. Those that name two systems do not."""
    if len(names) == 1 or any(all(map(headers.is_unheaded, table[1:])) for table in (first_names, names)):
        return True
    if len(names) > 2 or set(names) == set(first_names):
        return False
    first_source, first_translation = first_names
    source, translation = names
    if headers.names_text(first_translation) and headers.names_text(translation):
        return bool(headers.REFERENCE.fullmatch(first_translation)) == bool(headers.REFERENCE.fullmatch(translation))
    is_heading = source != first_source and not headers.names_text(source)  # each part has its own, as chapters do
    return is_heading or translation == first_translation
