"""The limits on the size and nesting of input. Past one, the input is refused. docs/limits.md states them."""

LONGEST_LINE = 100_000  # characters in a line or a segment
LONGEST_TERM = 200  # characters
LONGEST_CONDITION, DEEPEST_CONDITION = 2_000, 50  # characters, and levels
LONGEST_RECORD = 100_000_000  # characters in a line of a saved result
MOST_COLUMNS = 5_000  # of a table; ours have about a thousand a text with all indices
MOST_TEXTS = 200  # in one run, since each two translations are compared
MOST_KEYS, DEEPEST_JSON = 1_000, 50  # in JSON Lines
MOST_TAGS, DEEPEST_XML = 500_000, 200  # in one XML unit, or between two; and around a unit or within it
MOST_BLANKS = 1_000  # empty segments for each sentence of CoNLL-U, where a comment could claim any number
ALWAYS_UNPACKED = 16 << 20  # bytes
MOST_GROWTH = 100  # past that size, an archive may hold so many times its own; text packs to about a quarter
LARGEST_OFFICE = 500 << 20  # bytes in a docx or xlsx, unpacked: their text is held in memory
