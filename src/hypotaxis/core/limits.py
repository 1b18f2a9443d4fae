"""The limits on the size and nesting of input. Past one, the input is refused. docs/limits.md states them."""

MAX_LINE_LENGTH = 100_000  # characters in a line or a segment
MAX_TERM_LENGTH = 200  # characters
MAX_CONDITION_LENGTH = 2_000  # characters
MAX_CONDITION_DEPTH = 50
MAX_RECORD_LENGTH = 100_000_000  # characters in a line of a saved result
MAX_COLUMNS = 5_000  # of a table; a result has about a thousand a text with all indices
MAX_SHEET_ROWS = 1_048_576  # Excel's limit
MAX_TEXTS = 200  # in one run, since each two translations are compared
MAX_JSON_KEYS = 1_000
MAX_JSON_DEPTH = 50
MAX_XML_TAGS = 500_000  # in one unit, or between two
MAX_XML_DEPTH = 200  # around a unit or within it
MAX_BLANK_SEGMENTS = 1_000  # for each sentence of CoNLL-U, where a comment could claim any number
ALWAYS_UNPACKED_BYTES = 16 << 20
MAX_COMPRESSION_RATIO = 100  # of an archive past that size; text packs to about a quarter
MAX_OFFICE_BYTES = 500 << 20  # in a docx or xlsx, unpacked: their text is held in memory
