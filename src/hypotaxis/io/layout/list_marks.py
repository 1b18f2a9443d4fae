"""Patterns for the number or bullet that opens an item of a list, as in `1.`, `(2)`, `3、` or `[0012]`.

There are four, since a false match costs something different in each use.
"""

import regex

_BULLET = r"[-*•\#]+[ ]"
_OPENING_PARENTHESIS = r"[(（]"
_CLOSING_PARENTHESIS = r"[)）]"
_OPENING_BRACKET = r"[(（\[]"  # round or square
_CLOSING_BRACKET = r"[)）\]]"
_NO_DIGIT_FOLLOWS = r"(?!\d)"  # 3.5 is a decimal, not item 3

# A wrapped line that starts so may open a paragraph. Bullets count too, and a year such as `2019.` does not.
ITEM_START = regex.compile(
    rf"""\s* (?:
        {_BULLET}
      | \(? \d{{1,3}} [.)、] [ ]? {_NO_DIGIT_FOLLOWS}    # 1.  1)  (1)  1、
      | （ \d{{1,3}} ）
    )""",
    regex.VERBOSE,
)

# This is cut from a term of a glossary. A space must follow it, so that `2.4 GHz` and `(2)-butanol` stay whole.
TERM_NUMBER = regex.compile(
    rf"""^ (?:
        \d{{1,4}} [.)] [ ]                                            # 1.  1)
      | {_OPENING_PARENTHESIS} \d{{1,4}} {_CLOSING_PARENTHESIS} [ ]   # (1)
      | \d{{1,4}} 、                                                  # Chinese sets no space
    )""",
    regex.VERBOSE,
)

# These digits label a segment, and state no quantity. Outlines and the numbered paragraphs of patents count too.
SEGMENT_LABEL = regex.compile(
    rf"""\s* (?:
        {_OPENING_BRACKET} \d{{1,5}} {_CLOSING_BRACKET}             # (1)  [0012]
      | \d{{1,3}} (?: \. \d{{1,2}} )* [.．] {_NO_DIGIT_FOLLOWS}     # 1.  2.1.3.
    )""",
    regex.VERBOSE,
)

# What may stand before the words of a patent claim, possibly nothing. It is loose, since those words decide.
# It is a string to build longer patterns from, and means the same in verbose mode and out of it.
CLAIM_NUMBER = rf"\s*(?:(?:Claim[ ])?{_OPENING_BRACKET}?\d+\s*(?:[.、．:]|{_CLOSING_BRACKET})\s*)?"
