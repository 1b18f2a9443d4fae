"""Finds what a translation must repeat letter for letter: placeholders, tags, addresses, paths and special numbers."""

import re
from collections import Counter
from typing import NamedTuple

import regex

from hypotaxis.core.lazy_pattern import lazy_pattern

_PLACEHOLDER = r"""
      [$%\#]? \{\{ [^{}\n]{1,100} \}\}                                  # {{ user.name }}
    | \{% [^{}\n]{1,100} %\}                                            # {% trans %}
    | [$%\#]? \{ (?: [\w.\[\]$@-]{0,60}+ (?: ![rsa] )? (?: :[^{}\n]{0,30} )?      # {}, {0:N2}, ${name}
                   | \d++ , [ ]? (?: number | date | time ) [^{}\n]{0,30} ) \}    # {0, number}
    | \$ \( [A-Za-z_][\w.]{0,60} \)                                     # $(HOME)
    | % [A-Za-z_][A-Za-z\d_]{2,60} %                                    # %PATH%
    | (?<! [A-Z] ) \$ [A-Za-z_][A-Za-z\d_]*+                            # $name
    | (?<! \d ) % (?: \d++\$ | \([A-Za-z_]\w*\) )? [-+\#]? \d* (?: \.\d+ )? (?: ll? | [hz] )? [sdifuxXeEgc@]   # %1$s
    | (?<! \d ) % [1-9] \d? (?! \d )                                    # %1
    | %% | \\ [nrtN]                                                    # escapes
    | & (?: [a-z]{2,8} | \#\d{1,6} | \#x\p{AHex}{1,5} ) ;               # &nbsp;
    | ` [^`\n]{1,200} `                                                 # `code`
"""
# A message of ICU with its cases, as in {count, plural, one {# file} other {# files}}.
_MESSAGE = r"""
    \{ [ ]? \w++ , [ ]? (?: plural | select | selectordinal ) ,
    (?: [^{}]{1,40}+ \{ (?: [^{}]++ | \{ [^{}]*+ \} ){0,20} \} )+ [ ]? \}
"""
_TAG = r"""
      < /? (?: [A-Za-z][A-Za-z\d_:.-]{0,40}+ | \d{1,3} )
        (?: \s++ [A-Za-z_:-]++ = (?: "[^"<>]*+" | '[^'<>]*+' | [^\s"'<>]++ ) )*+ \s*+ /? >
    | \[ /? (?: [biu] (?= \] ) | url | color | size | quote | code ) (?: =[^\[\]\s]++ )? \]   # BBCode
    | \{ \\ [^{}\n]{1,100} \}                                           # of subtitles: {\an8}
"""
_URL_BRACKETS = r"\( [[!-~]--[()]]{0,100} \)"
_URL_BODY = rf"(?: [[!-~]--[<>\x22()\[\]`]] | {_URL_BRACKETS} )* (?: [A-Za-z\d/=_\#}}] | {_URL_BRACKETS} )"
_ADDRESS = rf"""
    (?<! [A-Za-z\d._+-] )
    (?: (?: [A-Za-z]{{2,10}}:// | www\. | mailto: ) {_URL_BODY}
      | [A-Za-z\d._+-]++ @ [A-Za-z\d-]++ (?: \.[A-Za-z\d-]++ )+
      | (?: [A-Za-z\d_-]++ \. )+ (?: com | org | net | edu | gov | io | cn ) (?! [A-Za-z\d] ) (?: / {_URL_BODY} )?
      | (?: [A-Za-z\d_-]++ [./] ){{0,20}} [A-Za-z\d_-]++ \.             # a file's name
        (?: txt | docx? | xlsx? | pptx? | pdf | csv | json | xml | html? | ya?ml | ini | cfg | conf | log | exe | dll
          | zip | gz | png | jpe?g | py | js | sh | md ) (?! [A-Za-z\d] )
      | \d{{1,3}} (?: \.\d{{1,3}} ){{3}} (?: :\d++ )? (?! \.?\d )       # 192.0.2.1:80
    )
"""
_NAME_CHARACTER = r"[A-Za-z\d_$%{}~.*+-]"
_NAME_IN_CHINESE = r"[[\p{Han}A-Za-z\d_-]--[的和或到至在]]{1,20}"  # those words go on with the sentence
_LAST_NAME = rf"""
    (?: (?= \p{{Han}} ) {_NAME_IN_CHINESE} \. [A-Za-z\d]{{1,5}}+        # 报告.docx
      | {_NAME_CHARACTER}* [A-Za-z\d_%}}*] )?
"""
_PATH = rf"""
      (?: (?<! [A-Za-z\d] ) (?: [A-Za-z]: | %\w+% | HKEY_[A-Z_]+ | \.\.? ) \\ | \\\\ (?= \w ) )
      (?: (?: {_NAME_CHARACTER}++ (?: [ ] [A-Z(] [A-Za-z\d()]*+ (?! : ) ){{0,3}}    # Program Files (x86)
            | {_NAME_IN_CHINESE} ) \\ )* {_LAST_NAME}
    | (?<! [A-Za-z\d/.)%] ) (?: (?: ~ | \.\.? ) / | / (?= [a-zA-Z.] {_NAME_CHARACTER}++ / ) )
      (?: (?: {_NAME_CHARACTER}++ | {_NAME_IN_CHINESE} ) / )* {_LAST_NAME}
"""
_SUPERSCRIPT = "[⁰¹²³⁴-⁹⁺⁻ⁿ]"
_SUBSCRIPT = "[₀-₉]"
_FRACTION = "[¼½¾⅐-⅞]"
_NUMBER = rf"""
    (?<! [A-Za-z\d] )
    (?: (?: \d++ (?: \.\d++ )? [ ]? [×x] [ ]? )? \d++ (?: \.\d++ )? (?: {_SUPERSCRIPT}++ | \^ -? \d++ )   # 3×10⁵
      | (?: \d++ [ ]? )? {_FRACTION}                                                                  # 1½
      | (?: [A-Z][a-z]? ){{1,6}} (?: (?: {_SUBSCRIPT} | {_SUPERSCRIPT} )++ (?: [A-Z][a-z]? )*+ )++     # H₂O
    )
    | (?<! [A-Za-z] ) (?: [kcdmμn]m | mol | min | [a-z] ) (?: {_SUPERSCRIPT} | {_SUBSCRIPT} )++         # cm², x₁
    | [①-⑳]
"""
_PROTECTED = lazy_pattern(
    rf"""
      (?<path> {_PATH} ) | (?<address> {_ADDRESS} ) | (?<tag> {_TAG} ) | (?<message> {_MESSAGE} )
    | (?<placeholder> {_PLACEHOLDER} ) | (?<number> {_NUMBER} ) | (?<footnote> {_SUPERSCRIPT}++ )
    """,
    regex.VERBOSE | regex.V1,
)

CODE_KINDS = "path", "address", "tag", "message", "placeholder"
# A quick test, which most texts fail. `re` skips fast to a character that opens one of its branches.
MAY_HOLD_CODE = re.compile(
    r"\{|<|\[|`|\\|@|/|%[\w(@.+#-]|\$[A-Za-z_(]|\.(?<=[A-Za-z\d]\.)[a-z]{2}|\.(?<=\d\.)\d+\.\d|&#"
)


class Protected(NamedTuple):
    start: int
    end: int
    text: str
    kind: str  # path, address, tag, message, placeholder, number or footnote


def find_protected(text: str) -> list[Protected]:
    """Returns the protected stretches of a text, from the left and without overlap."""
    return [Protected(*match.span(), match[0], match.lastgroup or "") for match in _PROTECTED.finditer(text)]


def count_protected(text: str) -> Counter[str]:
    return Counter(stretch.text for stretch in find_protected(text))


def blank_protected(text: str, filler: str = " ") -> str:
    """Returns the text with a filler for each protected character, so that offsets hold for both."""
    return _PROTECTED.sub(lambda match: filler * len(match[0]), text)


def has_free_letter(text: str) -> bool:
    """Tells whether a letter stands outside the protected stretches. It reads only as far as the first."""
    position = 0
    while position < len(text):
        match = _PROTECTED.match(text, position)
        if not match and text[position].isalpha():
            return True
        position = match.end() if match else position + 1
    return False


def blank_code(text: str) -> str:
    """Returns the text with spaces for its placeholders, tags, addresses and paths."""
    if not MAY_HOLD_CODE.search(text):
        return text
    return _PROTECTED.sub(lambda match: " " * len(match[0]) if match.lastgroup in CODE_KINDS else match[0], text)
