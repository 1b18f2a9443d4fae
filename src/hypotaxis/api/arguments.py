"""Arguments that several public functions take in the same way."""

import os
from collections.abc import Mapping, Sequence
from typing import cast

from hypotaxis.io.frames import is_frame
from hypotaxis.io.parallel import NamedText


def as_text_list(texts: NamedText | Sequence[NamedText] | None) -> list[NamedText]:
    """Takes no text, one text or a list of texts. A list of strings is one text's lines."""
    if texts is None:
        return []
    if isinstance(texts, str | os.PathLike | Mapping) or is_frame(texts):
        return [cast(NamedText, texts)]
    elements = list(texts)
    if elements and all(isinstance(element, str) for element in elements):
        return [cast(list[str], elements)]
    return elements
