"""Finds the negations and degrees of a text, and tells which of its stretches they bear on."""

from dataclasses import dataclass
from functools import cached_property

import regex

from hypotaxis.core.lazy_pattern import lazy_pattern
from hypotaxis.core.normalization import normalize
from hypotaxis.core.word_frequency import zipf

_REACH = 40  # the characters before a stretch that are searched for its negation
_MIN_STEM_ZIPF = 2.5  # what is left of a word without its prefix must be so common, to be a word

# A word that does nothing but negate.
_NEGATOR = r"""
      不 (?! [同断仅但管论过久锈] ) | (?<! [淹沉埋浸吞] ) 没 | 未 (?! 来 ) | 勿
    | 无 (?! [论线机数] | 人机 ) | (?<! 除 ) 非 (?! [常洲] )
    | \b (?: not (?! [ ] only ) | no (?! \.[ ]?\d ) | never | neither | nor | none | nothing | without | cannot ) \b
    | n['’]t \b
"""
# A word that may stand for a negation in the other language.
_NEGATIVE_WORD = r"""
      [不没未无非勿否免缺难禁拒防抗]
    | \b (?: non -? \p{L}+ | un (?! der | til | i[tfoqv] ) \p{L}{3,} | \p{L}{2,} less (?: ly | ness )?
           | (?: in | im | il | ir | dis ) \p{L}{2,}
             (?: ble | bly | bility | ive | ent | ant | ate | ect | lar | ous | ity )
           | free | devoid | absen(?: t | ce ) | lack \p{L}* | fail \p{L}* | prevent \p{L}* | avoid \p{L}*
           | exclud \p{L}+ | prohibit \p{L}* | hardly | rather[ ]than | instead[ ]of ) \b
"""
_FLAGS = regex.VERBOSE | regex.IGNORECASE
_NEGATORS = lazy_pattern(_NEGATOR, _FLAGS)
_NEGATIONS = lazy_pattern(f"{_NEGATOR} | {_NEGATIVE_WORD}", _FLAGS)
_NEGATION_BEFORE = lazy_pattern(
    rf"""
    (?:
        (?<negation> {_NEGATOR} | [不非未无免] | 难以? | 缺[乏少] | \b non \b | \b (?: free | devoid ) [ ] of \b )
        (?: [ -]
          | [是有含带可能会再易太很够经被予法] | 具备? | 包[含括] | 存在 | 可以 | 完全 | 使?用 | 需要? | 任何 | 设有
          | \b (?: be | been | being | an? | any | the | very | longer | \p{{L}}+ly | have | has | having
                 | (?: contain | includ | compris | us ) (?: e | e?s | ing )? ) \b )*
    )+
    """,
    _FLAGS | regex.REVERSE,
)
_NEGATION_AFTER = lazy_pattern(r"-(?:free|less)\b", regex.IGNORECASE)
_DEGREE_BEFORE = lazy_pattern(
    r"""
      (?<! 比 ) [较更最极太] (?: [加为] )? | (?<! [通经穿透] ) 过 [于度]? | [半超微准亚反抗防耐预] | 重新
    | \b (?: more | most | less | least | too ) [ ]
    | \b (?: semi | ultra | super | sub | micro | quasi | anti | over | under | pre | re ) [ -]
    """,
    _FLAGS | regex.REVERSE,
)
_AFFIXED_WORD = lazy_pattern(
    r"""
      (?<affix> non | un | i[nmlr] | dis | de | mis | anti | counter | semi | sub | super | ultra | hyper | micro | nano
              | multi | over | under | pre | post | re ) -? (?<stem> \p{L}{4,} )
    | (?<stem> \p{L}{3,} ) -? (?<affix> less | free | proof )
    """,
    regex.VERBOSE,
)


def has_affix(word: str) -> bool:
    """Tells whether an English word may be another with a prefix or suffix that changes it, as *preheat* is."""
    match = _AFFIXED_WORD.fullmatch(word.lower())
    return bool(match and zipf([match["stem"]])[0] > _MIN_STEM_ZIPF)


def has_degree(word: str) -> bool:
    """Tells whether a word is a degree or begins with one, as *most* and 半透明 do."""
    return bool(_DEGREE_BEFORE.match(normalize(word[:1])) or _DEGREE_BEFORE.fullmatch(f"{word} "))


@dataclass(frozen=True)
class Polarity:
    """The negations of a text, in either language. Their number is known only within bounds."""

    text: str

    @cached_property
    def _normalized(self) -> str:
        return normalize(self.text)

    @cached_property
    def least(self) -> int:
        """The number of words that do nothing but negate, such as *not* and 不."""
        return len(_NEGATORS.findall(self._normalized))

    @cached_property
    def most(self) -> int:
        """That number, and that of the words which may hold a negation, such as *unstable* and 防止."""
        return len(_NEGATIONS.findall(self._normalized))

    def negations_of(self, start: int, end: int) -> int:
        """Counts the negations right beside a stretch: one of 乙醇 in 不含乙醇, and two of 透明 in 并非不透明."""
        before = _NEGATION_BEFORE.match(self._normalized, max(start - _REACH, 0), start)
        count = len(before.captures("negation")) if before else 0
        return count + bool(_NEGATION_AFTER.match(self._normalized, end))

    def is_qualified(self, start: int, end: int) -> bool:
        """Tells whether a stretch has a negation or a degree, which one word may say together with it."""
        degree = _DEGREE_BEFORE.match(self._normalized, max(start - _REACH, 0), start)
        return bool(degree or self.negations_of(start, end))
