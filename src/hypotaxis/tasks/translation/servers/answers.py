"""Takes the translation out of a chat model's answer, without its reasoning, its lead-in and its remarks.

Each of these is taken for the translation itself if the source says the like.
"""

import regex

from hypotaxis.core.language import join_lines
from hypotaxis.tasks.translation.memory import memory_key

_FLAGS = regex.VERBOSE | regex.IGNORECASE
_REASONING = regex.compile(
    r"""
      ^ .* </think(?:ing)?>   # all up to the end of a model's reasoning
    | <think(?:ing)?> .*      # or reasoning that never ends
    """,
    regex.VERBOSE | regex.DOTALL,
)
_MARKUP_LINE = regex.compile(r"```\w*|[-*_=]{3,}")
_ASSENT = r"""
    (?: sure (?: [ ] thing )? | certainly | of [ ] course | okay | ok | absolutely
      | 好的 | 当然 (?: 可以 )? | 没问题 )
"""
_ASSENT_LINE = regex.compile(rf"{_ASSENT} [!.！。]", _FLAGS)
_LEAD_IN = regex.compile(
    rf"""
    [#*\s]* (?: {_ASSENT} [!,.！，。] \s* )?
    (?: (?: here (?: ['’]s | [ ] is | [ ] are ) | below [ ] is | the [ ] following [ ] is )
        [^:：.]{{0,40}} (?: translat | \b in [ ] (?: English | Chinese ) ) [^:：.]{{0,60}}
      | (?: (?: the | my ) [ ] )? (?: (?: English | (?: Simplified [ ] )? Chinese | final ) [ ] )?
        (?: translation | translated [ ] (?: text | sentence ) )
        (?: [ ] (?: of [ ] (?: the | this | your ) [ ] (?: \w+ [ ] )? (?: text | sentence )
                  | in(?:to)? [ ] \w+ | \(\w+\) ) )*
        (?: [ ] (?: is | would [ ] be | reads ) )? (?: [ ] as [ ] follows )?
      | (?: the | this ) [ ] (?: \w+ [ ] )? (?: text | sentence ) [ ] translates
        (?: [ ] (?: to | as | into ) | [ ] English )+
      | (?: in [ ] )? (?: English | Chinese )
      | (?: 以下是 | 下面是 | 这是 ) [^:：。]{{0,20}} (?: 翻译 | 译文 ) [^:：。]{{0,8}}
      | (?: 这[句段]话?的? )? (?: [中英]文 )? (?: 翻译 | 译文 ) (?: 成[中英]文 | 结果 )? (?: 如下 | 是 | 为 )?
      | [中英]文
    )
    \** [ ]? [:：] (?: \*\* (?= \s | $ ) )? \s*
    """,
    _FLAGS,
)
_LEAD_IN_SENTENCE = regex.compile(
    rf"""
    (?: {_ASSENT} [!,.！，。] \s* )?
    (?: here (?: ['’]s | [ ] is ) [ ] (?: the | your | my ) [ ] (?: \w+ [ ] )? translation \.
      | 以下是 (?: 翻译 | 译文 ) 。 )
    \s*
    """,
    _FLAGS,
)
_REMARK_LINE = regex.compile(
    r"""
    [#*_(（\[【\s]*
    (?: (?: notes? | explanation | alternatively | literally | 注意? | 注释 | 备注 | 说明 | 解释 ) \** [:：,]
      | (?: please [ ] )? let [ ] me [ ] know | (?: I [ ] )? hope [ ] th(?:is|at) [ ] helps | would [ ] you [ ] like
      | if [ ] you (?: [ ] need | 'd [ ] like )
      | 希望 [^，。]{0,8} 帮 | 如果?[你您]?还?[需有] [^。]{0,20} (?: 告诉我 | 告知 )
    )
    """,
    _FLAGS,
)
_CLOSING_NOTE = regex.compile(r"(?i)\s*[(（](?:note|translator['’]s note|译?注)[:：].*[)）][.。]?$")
_ON_NOTES = regex.compile(r"(?i)[(（注註]|\bnot(?:e|ice)")
_CLOSING_OFFER = regex.compile(r"(?<=[.!?\"”]) (?:(?:Please l|L)et me know if you|(?:I h|H)ope this helps).*")
_ON_OFFERS = regex.compile("[告知帮幫需]|希望")
_QUOTED_SOURCE = regex.compile(
    r"""
    (?: the [ ] (?: \w+ [ ] )? (?: translation [ ] of | text | sentence | phrase ) [ ] )?
    ["“] (?P<source> [^"“”]+ ) ["”]
    (?: [ ] in(?:to)? [ ] English )? [ ] (?: is | means | translates [ ] (?: to | as ) ) :? [ ]
    """,
    _FLAGS,
)
_TRANSLATION_WORD = regex.compile(r"(?i)translat|翻译|译文")
_ON_TRANSLATION = regex.compile(r"(?i)transl|[译譯翻]|[转轉][换換化]|平移|[中英汉漢][文语語]|English|Chinese")
_COLON = regex.compile("[:：]")
_WRAPPERS = ("**", "**"), ("`", "`"), ('"', '"'), ("“", "”"), ("「", "」"), ("<translation>", "</translation>")
_QUOTATION_OR_MARKUP = regex.compile(r"""["“”「」『』《》‘`*<]|^'""")


def without_reasoning(source: str, answer: str) -> str:
    return answer if _REASONING.search(source) else _REASONING.sub("", answer)


def extract_translation(source: str, answer: str) -> str:
    """Returns the translation on one line. It is empty if the answer holds none."""
    answer = without_reasoning(source, answer)
    lines = [" ".join(line.split()) for line in answer.splitlines()]
    lines = [line for line in lines if line and not _MARKUP_LINE.fullmatch(line)]
    while len(lines) > 1 and _is_preamble(source, lines[0]):
        del lines[0]
    remarks = (index for index, line in enumerate(lines) if index and _is_remark(source, line))
    text = _without_lead_in(source, join_lines(lines[: next(remarks, None)]))
    if not _ON_NOTES.search(source):
        text = _CLOSING_NOTE.sub("", text)
    if not _ON_OFFERS.search(source):
        text = _CLOSING_OFFER.sub("", text)
    return _unwrap(source, text)


def _speaks_of_translating(source: str, line: str) -> bool:
    return bool(_TRANSLATION_WORD.search(line) and not _ON_TRANSLATION.search(source))


def _is_preamble(source: str, line: str) -> bool:
    """Tells whether a line that others follow only leads up to them, or repeats the source."""
    if _ASSENT_LINE.fullmatch(line) or memory_key(line).endswith(memory_key(source)):
        return True
    is_heading = line.rstrip("*").endswith((":", "：")) or line.startswith(("#", "**"))
    return is_heading and _speaks_of_translating(source, line)


def _is_remark(source: str, line: str) -> bool:
    """A source is one sentence, so a further line is either more of a list or the model's own."""
    if _speaks_of_translating(source, line):
        return True
    return bool(_REMARK_LINE.match(line)) and not _COLON.search(source.rstrip(":："))


def _without_lead_in(source: str, text: str) -> str:
    quoted = _QUOTED_SOURCE.match(text)
    if quoted and memory_key(quoted["source"]) == memory_key(source):
        return text[quoted.end() :]
    lead_in = _LEAD_IN.match(text) or _LEAD_IN_SENTENCE.match(text)
    if not lead_in:
        return text
    rest = text[lead_in.end() :]
    if _ON_TRANSLATION.search(source):
        has_extra_colon = len(_COLON.findall(text)) > len(_COLON.findall(source))
        return rest if rest and has_extra_colon else text
    return rest


def _unwrap(source: str, text: str) -> str:
    """Takes off quotation marks or markup around the whole of a text, if the source has none."""
    if _QUOTATION_OR_MARKUP.search(source):
        return text
    for opening, closing in _WRAPPERS:
        inner = text[len(opening) : -len(closing)]
        if text.startswith(opening) and text.endswith(closing) and opening not in inner and closing not in inner:
            text = inner.strip()
    return text
