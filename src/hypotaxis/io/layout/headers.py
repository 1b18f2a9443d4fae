"""What the headers of a table's columns say, in English or Chinese. Each pattern is for `fullmatch`."""

import regex

from hypotaxis.core.language import INITIALS_IN_CHINESE, LANGUAGE_CODES, NAMES_IN_CHINESE
from hypotaxis.core.lazy_pattern import lazy_pattern

_FLAGS = regex.IGNORECASE | regex.VERBOSE
_UNREAD_CODES = {"chi"}  # it names Chinese only in a language tag

# A table that `analyze` wrote has a column NAME.text for each text.
EXPORT_SUFFIX = ".text"
EXPORTED_SOURCE = f"source{EXPORT_SUFFIX}"
UNHEADED = "column "  # with its number, the name of a column that has no header

_SOURCE = r"source | src | original | st | 原文 | 源文本? | 源语言? | 原句"
_LANGUAGE = "|".join(
    name
    for language, codes in LANGUAGE_CODES.items()
    for name in (*codes, *NAMES_IN_CHINESE[language], INITIALS_IN_CHINESE[language])
    if name not in _UNREAD_CODES
)
_TARGET = r"""
      target | tgt | trg | tt | translation | reference | ref | mt | hyp | hypothesis | output
    | (?:参考|机器|人工)? (?:译文|翻译) | 译句 | 目标 (?:文本|语言?)
"""
_OTHER_TEXT = r"text | sentence | segment | string | terms? | 术语 | 句子 | 文本"
_FILLER = r"""
      \( [A-Za-z] [A-Za-z ,]{1,25} \)    # (United States)
    | [\W_\d] | [一二三四五]
    | 简体 | 繁体 | simplified | traditional | han[st] | us | uk | gb | tw
    | (?<=[\W_]) [a-z] \b                # the B of `Reference B`
"""
_REMARK_WORDS = r"notes? | comments? | remarks?"

# One or more words for a text, as in `Source text (Chinese)`, `zh_CN` or `译文二`.
TEXT = lazy_pattern(
    rf"""(?:{_FILLER})*
         (?: (?: (?<source>{_SOURCE}) | (?<language>{_LANGUAGE}) | (?<target>{_TARGET}) | {_OTHER_TEXT} )
             (?:{_FILLER})* )+""",
    _FLAGS,
)
# A column that is no text, whatever it holds.
METADATA = lazy_pattern(
    rf"""(?: .* [ _-] )? (?: id | no\.? | \# | index | key | docid | score | date | url )
       | line | doc | document | domain | genre | {_REMARK_WORDS} | status | author | speaker | context
       | 序号 | 编号 | 备注 | 日期 | 状态""",
    _FLAGS,
)
# A column such as `Reviewer comment`. It is still text, since `Release notes` may head the only translation.
REMARKS = lazy_pattern(rf".* (?: \b (?: {_REMARK_WORDS} | feedback ) | 备注 | 批注 | 意见 )", _FLAGS)
PINYIN = lazy_pattern(r"(?: hanyu [ ] )? pinyin | (?:汉语)? 拼音 | 注音", _FLAGS)
ID = lazy_pattern(
    r"""(?: (?: seg(?:ment)? | sent(?:ence)? | string | unit ) [ _-]? )? id
      | no\.? | \# | index | key | 序号 | 编号""",
    _FLAGS,
)
DOCUMENT = lazy_pattern(r"doc (?:ument)? (?: [ _-]? id )? | 文档", _FLAGS)
REFERENCE = lazy_pattern(
    r"""(?: (?: references? | refs? ) (?: [ _-] translation )? | 参考 (?:译文|翻译)? )
        (?: [ _.-]? (?: \d+ | [a-z] ) )?    # its number or letter""",
    _FLAGS,
)


def names_text(header: str) -> bool:
    """Tells whether a header names a language, a source, a translation or the like."""
    return TEXT.fullmatch(header) is not None


def names_source(header: str) -> bool:
    match = TEXT.fullmatch(header)
    return bool(match and match["source"])


def names_target(header: str) -> bool:
    match = TEXT.fullmatch(header)
    return bool(match and match["target"] and not match["source"])


def is_unheaded(name: str) -> bool:
    """Tells whether a column is named only by its number."""
    return name.removeprefix(UNHEADED).isdecimal()


def names_language(header: str) -> bool:
    match = TEXT.fullmatch(header)
    return bool(match and match["language"])
