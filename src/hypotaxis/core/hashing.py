"""Hashes that are the same in every process, unlike Python's `hash`."""

import hashlib
import json
from zlib import crc32

DIGEST_LENGTH = 12  # hexadecimal digits in a signature


def stable_hash(text: str) -> int:
    """Returns 32 bits. Stored models hold these values, so the function can never change."""
    return crc32(text.encode(errors="replace"))


def digest(data: object) -> str:
    """Returns a short hash of data that JSON can hold, for a signature."""
    return hashlib.sha256(json.dumps(data).encode()).hexdigest()[:DIGEST_LENGTH]
