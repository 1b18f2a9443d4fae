"""The normal form of text, which the networks read. It has the text's length, so offsets hold for both."""

import hashlib
import re
import unicodedata
from functools import cache, lru_cache

import opencc
import regex

from hypotaxis.core.language import HAN

# Parsing, familiarity and several checks each ask for the same text, so those of about one chunk are remembered.
_REMEMBERED_TEXTS = 2_048
_MAX_REMEMBERED_LENGTH = 2_000
_FULL_WIDTH_OFFSET = 0xFEE0  # from an ASCII character to its full-width form
_TO_ASCII = {code + _FULL_WIDTH_OFFSET: code for code in range(ord("!"), ord("~") + 1)}
_CHINESE_PUNCTUATION = "，；：！？（）"
_TO_USUAL_IN_CHINESE = {wide: narrow for wide, narrow in _TO_ASCII.items() if chr(wide) not in _CHINESE_PUNCTUATION}
_TO_USUAL_IN_CHINESE |= str.maketrans("「」『』妳牠⋯｡､\0", "“”‘’你它…。、 ")

# PDFs give radicals and compatibility characters for the usual ones that share their glyphs.
_DECOMPOSING_BLOCKS = range(0x2F00, 0x2FD6), range(0xF900, 0xFADA), range(0x2F800, 0x2FA1E)
# These radicals have no decomposition, so they follow Unicode's Equivalent_Unified_Ideograph.
_SUPPLEMENT_RADICALS = (
    "⺁⺂⺃⺄⺅⺆⺇⺈⺉⺊⺋⺌⺍⺎⺏⺐⺑⺒⺓⺔⺕⺖⺗⺘⺙⺛⺜⺝⺞⺟⺠⺡⺢⺣⺤⺥⺦⺧"
    "⺨⺩⺪⺫⺬⺭⺮⺯⺰⺱⺲⺳⺴⺵⺶⺷⺸⺹⺺⺻⺼⺽⺾⺿⻀⻁⻂⻃⻄⻅⻆⻇⻈⻉⻊⻋⻌⻍"
    "⻎⻏⻐⻑⻒⻓⻔⻕⻖⻗⻘⻙⻚⻛⻜⻝⻞⻟⻠⻡⻢⻣⻤⻥⻦⻧⻨⻩⻪⻫⻬⻭⻮⻯⻰⻱⻲⻳"
)
_SUPPLEMENT_IDEOGRAPHS = (
    "厂乛乚乙亻冂𠘨刀刂卜㔾小小兀尣尢𡯂巳幺彑彐忄心扌攵旡日月歺母民氵氺灬爫爫丬牛"
    "犭王𤴔目示礻𥫗糹纟罓罒㓁冗𦉫羊𦍌𦍋耂肀聿肉𦥑艹艹艹虎衤覀西见角𧢲讠贝𧾷车辶辶"
    "辶邑钅長镸长门𨸏阝雨青韦页风飞食𩙿飠饣𩠐马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀龟"
)
_LOOK_ALIKES = {code: ord(unicodedata.normalize("NFKC", chr(code))) for block in _DECOMPOSING_BLOCKS for code in block}
_LOOK_ALIKES |= str.maketrans(_SUPPLEMENT_RADICALS, _SUPPLEMENT_IDEOGRAPHS)
_LOOK_ALIKES |= str.maketrans("⾭⼾", "青户")  # they decompose to 靑 and 戶, which Simplified text does not use
_TO_USUAL_IN_CHINESE |= _LOOK_ALIKES

_VARIANT_OF_ONLY = regex.compile("(?<![神地])祇(?!园)")  # as Hong Kong writes 只
_MEANINGLESS_MARK = re.compile(
    r"""[。，、；：！“”‘’"'!;…《》.,:–—-]
        (?! (?<=\d[.,:]) \d )  # but not within a number
        (?! (?<=[-–—]) \d )    # nor a minus sign or a range
    """,
    re.VERBOSE,
)


@cache
def _converter(scheme: str) -> opencc.OpenCC:
    return opencc.OpenCC(scheme)


def _simplify(text: str) -> str:
    simplified: str = _converter("t2s").convert(text)
    if "著" not in simplified or simplified == text:
        return simplified
    # Taiwan writes the particle 着 as 著, while both scripts write 著名.
    from_taiwan = _converter("tw2s").convert(text)
    return "".join(taiwan if usual == "著" else usual for usual, taiwan in zip(simplified, from_taiwan, strict=False))


def fold_look_alikes(text: str) -> str:
    """Returns the text with the usual character for each radical that looks like one: 马 for ⻢."""
    return text.translate(_LOOK_ALIKES)


def _normalize(text: str) -> str:
    if not HAN.search(text):
        return text.translate(_TO_ASCII)
    text = text.translate(_TO_USUAL_IN_CHINESE)
    simplified = _simplify(text).replace("甚么", "什么")
    if "祇" in simplified:
        simplified = _VARIANT_OF_ONLY.sub("只", simplified)
    return simplified if len(simplified) == len(text) else text


_normalize_once = lru_cache(_REMEMBERED_TEXTS)(_normalize)


def normalize(text: str) -> str:
    """Returns the text in usual Simplified characters, with the usual width of letters, digits and marks."""
    if text.isascii():
        return text
    return _normalize_once(text) if len(text) <= _MAX_REMEMBERED_LENGTH else _normalize(text)


def _bare(text: str) -> str:
    return "".join(_MEANINGLESS_MARK.sub("", normalize(text).casefold()).split()).replace("？", "?")


def fingerprint(*texts: str) -> bytes:
    """Returns the same hash for texts that differ only in case, script, spacing and marks that change no meaning."""
    return hashlib.blake2b("\t".join(map(_bare, texts)).encode(), digest_size=8).digest()
