"""The limits on the size and nesting of input. Past one, the input is refused. docs/limits.md states them."""

MAX_LINE_LENGTH = 100_000  # characters in a line or a segment
MAX_TERM_LENGTH = 200  # characters
MAX_CONDITION_LENGTH, MAX_CONDITION_DEPTH = 2_000, 50  # characters, and levels
MAX_RECORD_LENGTH = 100_000_000  # characters in a line of a saved result
MAX_COLUMNS = 5_000  # of a table; ours have about a thousand a text with all indices
MAX_TEXTS = 200  # in one run, since each two translations are compared
MAX_JSON_KEYS, MAX_JSON_DEPTH = 1_000, 50  # in JSON Lines
MAX_XML_TAGS, MAX_XML_DEPTH = 500_000, 200  # in one XML unit, or between two; and around a unit or within it
MAX_BLANK_SEGMENTS = 1_000  # empty segments for each sentence of CoNLL-U, where a comment could claim any number
ALWAYS_UNPACKED_BYTES = 16 << 20  # bytes
MAX_COMPRESSION_RATIO = 100  # past that size, an archive may hold so many times its own; text packs to about a quarter
MAX_OFFICE_BYTES = 500 << 20  # bytes in a docx or xlsx, unpacked: their text is held in memory
