"""The plain spelling that the networks read. It has the text's length, so offsets hold for both."""

import hashlib
import json
from functools import cache

import opencc
import regex

from hypotaxis.core.language import HAN

_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_NARROW_BESIDE_HAN = {code: narrow for code, narrow in _NARROW.items() if chr(code) not in "，；：！？（）"}
_NARROW_BESIDE_HAN |= str.maketrans("「」『』妳｡､\0", "“”‘’你。、 ")
_MEANINGLESS = regex.compile(r"""[\s。，、；：！“”‘’"'!;…《》]|[.,:](?!(?<=\d.)\d)|[-–—](?!\d)""")


@cache
def _converter(scheme: str) -> opencc.OpenCC:
    return opencc.OpenCC(scheme)


def normalize(text: str) -> str:
    """Simplified characters, and the usual width of letters, digits and marks."""
    if text.isascii():
        return text
    if not HAN.search(text):
        return text.translate(_NARROW)
    text = text.translate(_NARROW_BESIDE_HAN)
    simple: str = _converter("t2s").convert(text)
    if "著" in simple and simple != text:  # Taiwan writes the particle 着 as 著; both scripts write 著名
        taiwan = _converter("tw2s").convert(text)
        simple = "".join(other if own == "著" else own for own, other in zip(simple, taiwan, strict=False))
    return simple if len(simple) == len(text) else text


def fingerprint(*texts: str) -> bytes:
    """The same for texts that differ only in case, script, spacing and marks that change no meaning."""
    bare = (_MEANINGLESS.sub("", normalize(text).casefold()).replace("？", "?") for text in texts)
    return hashlib.blake2b("\t".join(bare).encode(), digest_size=8).digest()


def digest(data: object) -> str:
    """Of plain data, for a signature."""
    return hashlib.sha256(json.dumps(data).encode()).hexdigest()[:12]
