"""The level of a class, as a teacher types it."""

import re
import unicodedata
from collections.abc import Mapping

from hypotaxis.core.errors import InputError
from hypotaxis.core.language import Language
from hypotaxis.tasks.grading.listed_words import LEVEL_NAMES
from hypotaxis.tasks.grading.scale import CHINESE_DIGITS

Targets = Mapping[Language, int]  # a level from 1, for one language or for both

CHOICES = {"en": "A1, A2, B1, B2, C1 or C2", "zh": "HSK 1 to HSK 6, or HSK 7-9"}
_CEFR = re.compile(r"(?:CEFR)?([ABC][12])")
_HSK = re.compile(r"(?:HSK-?)?([1-9]|7[-–—~]9)级?")


def parse_targets(target: str | int) -> Targets:
    """Reads `B1`, `hsk3`, `3` or `7-9`, or a level for each language, as in `B1, HSK 3`."""
    targets: dict[Language, int] = {}
    for name in unicodedata.normalize("NFKC", str(target)).split(","):
        language, level = _parse_level(name)
        if targets.setdefault(language, level) != level:
            raise InputError(f"--target {target} has two levels for one language. Give one.")
    return targets


def _parse_level(name: str) -> tuple[Language, int]:
    spelling = "".join(name.upper().split()).translate(CHINESE_DIGITS)
    if match := _CEFR.fullmatch(spelling):
        return "en", LEVEL_NAMES["en"].index(match[1]) + 1
    if match := _HSK.fullmatch(spelling):
        return "zh", min(int(match[1][0]), len(LEVEL_NAMES["zh"]))  # 7, 8 and 9 share one list
    raise InputError(
        f"--target {name.strip()!r} is no level. For English give {CHOICES['en']}; for Chinese, {CHOICES['zh']}."
    )


def level_name(level: int, language: Language) -> str:
    return LEVEL_NAMES[language][level - 1]
