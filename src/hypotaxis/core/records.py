"""The record of an analysed segment, as the Python API returns it and as a line of JSON Lines stores it.

Records are plain dicts, read by key. Their types are declared here once: mypy checks the code that builds and reads
them, and a stored result is validated against them when it is opened.

Every offset counts characters in the `text` of its side, and every end is excluded.
"""

from typing import Generic, NotRequired, TypedDict, TypeVar

from hypotaxis.core.language import Language

RESULT_FORMAT = 1  # of stored results; one with a higher number is refused

MeasureValues = dict[str, float | None]  # by the measure's key; None where a measure is undefined
Offsets = list[int]  # [start, end]

# `class` and `from` are keywords of Python, so these keys cannot be declared in a class body.
_ClassKey = TypedDict("_ClassKey", {"class": str | None})
_FromKey = TypedDict("_FromKey", {"from": str})


class SpanRecord(TypedDict):
    """A construction or a shift. Constructions nest in the first layers, and the last layer holds the shifts."""

    start: int
    end: int
    label: str
    layer: int


class HardSpan(TypedDict):
    """A stretch of the source on which machine translation is likely to break, and why."""

    start: int
    end: int
    reason: str


class UnitRecord(TypedDict):
    """A stretch of a sentence that can be translated by itself. `parent` and `order` count the sentence's units."""

    start: int
    end: int
    role: str
    parent: int | None
    order: int


class OutcomeRecord(_FromKey):
    """What a construction of the source (`from`) became in a translation (`to`), and where both stand."""

    to: str
    source: Offsets
    translation: Offsets | None  # None if nothing in the construction is linked


class TermCheck(TypedDict):
    """How a translation renders one occurrence of a glossary's term."""

    term: str
    source: Offsets
    wanted: list[str]  # the renderings that the glossary allows
    found: str | None
    right: bool


class Fault(TypedDict):
    """What is wrong with a translation, and where. A side has no place if the fault is not there, or is all of it."""

    flag: str
    message: str
    source: Offsets | None
    translation: Offsets | None


class ErrorSpan(TypedDict):
    """A stretch of a translation that a rater is likely to mark as a `minor` or a `major` error."""

    start: int
    end: int
    severity: str


class ExplicitationRecord(TypedDict):
    """A `connective`, `pronoun` or `subject` that was `added`, with its place in the translation, or `dropped`."""

    kind: str
    change: str
    start: int
    end: int


class NumeralRecord(TypedDict):
    """A patent's reference numeral, and the names of its part."""

    numeral: str
    source: str
    translation: str | None


class SentenceRecord(TypedDict):
    """A sentence's tree, with a list for each property of its words. Heads count from 0, and the root's is -1."""

    start: int
    end: int
    language: Language
    words: list[str]
    lemmas: list[str]
    upos: list[str]
    heads: list[int]
    relations: list[str]


class SentenceLabels(_ClassKey):
    """A sentence's class and spans. `class` and `cross_lingual` are None where no recogniser has judged it."""

    complex: bool
    cross_lingual: bool | None
    spans: list[SpanRecord]


class Recognition(SentenceLabels):
    """What is recognised in a source sentence. `risk` is the share of its words that are expected to shift.

    `difficulty` is the MQM penalty that a machine translation of it is expected to get. Results that were stored
    before there was such a key lack it, and `hard_spans`.
    """

    risk: float | None
    difficulty: NotRequired[float | None]
    hard_spans: NotRequired[list[HardSpan]]


class SourceSentence(SentenceRecord, Recognition):
    """A sentence of the source."""

    units: list[UnitRecord]


class TranslationSentence(SentenceRecord):
    """A sentence of a translation, with the rules of grammar that it breaks."""

    breaks: list[str]


class SideRecord(TypedDict):
    """What a source and a translation both have. Every measure of a side is a function of its `counts`."""

    name: str
    text: str
    language: Language | None  # None if it has no sentence
    measures: MeasureValues
    counts: dict[str, int]


class SourceRecord(SideRecord, _ClassKey):
    """The source of a segment. It has its sentences' highest class, mean risk by length, and total difficulty."""

    sentences: list[SourceSentence]
    risk: float | None
    difficulty: NotRequired[float | None]


class TranslationRecord(SideRecord):
    """One translation of a segment, and how it compares with the source."""

    sentences: list[TranslationSentence]
    reference: bool
    change: MeasureValues
    flags: list[str]
    quality: MeasureValues
    links: list[list[int]]  # [source word, translation word], counted through all the sentences of each side
    became: list[OutcomeRecord]
    terms: NotRequired[list[TermCheck]]  # only with a glossary
    # Results that were stored before there were such keys lack these.
    faults: NotRequired[list[Fault]]
    error_spans: NotRequired[list[ErrorSpan]]
    numerals: NotRequired[list[NumeralRecord]]
    explicitation: NotRequired[list[ExplicitationRecord]]


class SegmentRecord(TypedDict):
    """A stretch of source text with its translations. `segment` and `line` count from 1."""

    format: int
    signature: str
    segment: int
    line: int
    id: str
    document: str
    source: SourceRecord
    translations: list[TranslationRecord]
    columns: NotRequired[dict[str, str | float | None]]  # the input table's own, if it has any


SourceT = TypeVar("SourceT")
TranslationT = TypeVar("TranslationT")


class HasSides(TypedDict, Generic[SourceT, TranslationT]):
    """Any record with a source and its translations: a segment's, or a summary of many segments."""

    source: SourceT
    translations: list[TranslationT]


def sides_of(record: HasSides[SourceT, TranslationT]) -> list[SourceT | TranslationT]:
    """Returns the source and then each translation."""
    return [record["source"], *record["translations"]]
