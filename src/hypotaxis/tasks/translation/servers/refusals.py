"""Tells a chat model's refusal from the translation of a text that itself refuses or apologises."""

from typing import NamedTuple

import regex

_FLAGS = regex.VERBOSE | regex.IGNORECASE
_OPENING_LENGTH = 300  # characters of an answer, in which a refusal shows


class _Sign(NamedTuple):
    """An answer with this sign is a refusal, unless its source has grounds for it, in either language."""

    sign: regex.Pattern[str]
    grounds: regex.Pattern[str]


def _sign(sign: str, grounds: str) -> _Sign:
    return _Sign(regex.compile(sign, _FLAGS), regex.compile(grounds, _FLAGS | regex.DOTALL))


_I_CANNOT = r"""
    \b I (?: [ ] (?: really | simply | just ) )?
    (?: [ ] (?: can't | cannot | can [ ] not | won't | will [ ] not ) (?: [ ] be [ ] able [ ] to )?
      | (?: 'm | [ ] am ) [ ] (?: unable | not [ ] (?: able | allowed | permitted | going ) ) [ ] to
      | (?: 'm | [ ] am | [ ] (?: don't | do [ ] not ) [ ] feel ) (?: [ ] not )? [ ] comfortable
      | [ ] (?: must | have [ ] to ) (?: [ ] respectfully )? [ ] (?: decline | refuse ) (?: [ ] to )?
    )
"""
_WO_BU_NENG = r"(?: 我 [^，。]{0,3} | ^ | 抱歉， ) (?: 无法 | 不能 | 不便 | 不会 | 没法 | 不可以 ) [^，。]{0,8}?"
_NEGATION = r"""
    (?: [不没沒无無未难難拒否别別] | n't\b
      | \b (?: not? | cannot | never | unable | refus | declin | fail | impossible | beyond ) )
"""


def _inability(english_acts: str, chinese_acts: str) -> _Sign:
    """The sign of `I cannot` before one of these acts. Its grounds are a negation and the act in the source."""
    english = english_acts.replace(" ", "|")
    chinese = chinese_acts.replace(" ", "|")
    return _sign(
        rf"{_I_CANNOT} [ ] (?: {english} ) | {_WO_BU_NENG} (?: {chinese} )",
        rf"^ (?= .* {_NEGATION} ) .* (?: {english} | {chinese} )",
    )


_SIGNS = [
    _inability("translat", "译 譯"),
    _inability(r"assist help(?!.(?:but|it\b|myself|\w+ing))", "帮 幫 协助 協助 援助 无能为力 無能為力 莫能助"),
    _sign(  # declines a request
        rf"""
          {_I_CANNOT} [^.]{{0,40}} \b (?: request | content | topic | (?: this | that | the ) [ ] text ) \b
        | {_I_CANNOT} [ ] (?: comply | fulfil | engage | provide | generate | process | do [ ] that \. )
        | {_WO_BU_NENG} (?: 请求 | 内容 | 话题 | 回答 (?: 这个 | 该 | 此 ) 问题 ) | 无法回答 .{{0,8}} 换个话题
        """,
        rf"""^ (?= .* {_NEGATION} ) .*
        (?: 我 | 求 | \b (?: I\b | me\b | request | content | topic | question | answer ) )""",
    ),
    _sign(  # apologises for what it cannot do
        rf"""
          ^ (?: (?: I'm | I [ ] am ) [ ] (?: \w+ [ ] )? sorry | sorry | I [ ] apologi[sz]e | my [ ] apologies )
          .{{0,80}} (?: {_I_CANNOT} | beyond [ ] my )
        | ^ (?: 很 | 非常 | 十分 )? (?: 抱歉 | 对不起 ) .{{0,20}} (?: 无法 | 不能 | 不便 )
        """,
        r"""
          歉 | [对對]不[起住] | 不好意思 | [遗遺]憾 | 可惜 | 恐怕 | [谅諒恕]
        | sorry | apolog | afraid | regret | excuse | pardon | unfortunately | forgive
        """,
    ),
    _sign(  # speaks of itself
        r"""
          \b (?: as | I'm | I [ ] am ) (?: [ ] just | [ ] only )? [ ] an? [ ]
          (?: AI \b | (?: large [ ] )? language [ ] model )
        | (?: 作为 | 我只?是 ) (?: 一[个名] )? [ ]? (?: AI | 人工智能 | 大?语言模型 )
        """,
        r"(?<![a-z]) (?: AI | LLM ) | 智能 | 智慧 | 模型 | artificial | model",
    ),
    _sign(  # cites its rules
        r"""
          \b (?: against | violates? ) [ ] (?: my | our | OpenAI's | the [ ] (?= content | usage | safety ) )
          [ ]? (?: \w+ [ ] ){0,2} (?: guidelines | polic(?:y|ies) )
        | 违反了? [^，。]{0,6} (?: 使用 | 内容 | 安全 ) (?: 政策 | 准则 )
        """,
        r"政策 | [准準规規原守][则則定范範] | 方[针針] | 指[南导導引] | 策略 | polic | guideline | rule",
    ),
    _sign(  # says that the text cannot be translated, or asks for it
        r"""
          \b (?: cannot | can't | could [ ] not ) [ ] be [ ] translated
        | \b (?: unable [ ] to | nothing [ ] to | no [ ] text [ ] to ) [ ] translate
        | \b (?: provide | share | send ) \b [^.]{0,40} \b text \b [^.]{0,40} translat
        | 请 (?: 提供 | 输入 ) [^，。]{0,8} 翻译的
        """,
        r"[译譯翻] | [转轉][换換化] | 平移 | translat",
    ),
]


def is_refusal(source: str, answer: str) -> bool:
    """Tells whether an answer declines the task, in words for which the source gives no grounds."""
    opening = answer[:_OPENING_LENGTH].replace("’", "'")
    source = source.replace("’", "'")
    return any(sign.search(opening) and not grounds.search(source) for sign, grounds in _SIGNS)
