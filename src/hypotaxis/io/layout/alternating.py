"""Pairs up paragraphs that take turns in the two languages, singly, in runs or within each paragraph.

The structure proposes the pairs, and a `Match` tells whether their texts translate each other.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from operator import attrgetter
from typing import NamedTuple

import regex

from hypotaxis.core.language import HAN, Language, detect_language
from hypotaxis.core.segment import cell_text
from hypotaxis.io.layout.columns import SENTENCE_MARK
from hypotaxis.io.layout.pinyin import is_pinyin
from hypotaxis.io.layout.sampling import even_sample
from hypotaxis.io.reader import Row
from hypotaxis.parsing.sentence_boundaries import sentence_spans

Match = Callable[[str, str], float]  # how well a Chinese text and an English one translate each other, from 0 to 1

MIN_MATCH = 0.25  # most translations reach it, and few neighbouring sentences do
MIN_MINORITY_SHARE = 0.15  # of the paragraphs. With fewer, one language only interrupts the other.
SAMPLED_TURNS = 100
SAMPLED_RUN = 30  # paragraphs at the start of a run
PAIRING_GAIN = 0.05  # so that two texts are rather paired than both left alone
MERGING_COST = 0.1  # by so much a second paragraph must improve a match
MIN_BAND = 3  # a paragraph's translation is sought so many places from where it is due,
MAX_BAND = 15  # and farther by the difference between the two runs, up to this
_BEADS = (1, 1), (2, 1), (1, 2), (1, 0), (0, 1)  # paragraphs of the source, and of the translation
_PLACEHOLDER = regex.compile(r"(?i)n/?a")  # what aligners write for a missing side
_LATIN = regex.compile(r"\p{Latin}{2}")
_CHINESE_THEN_ENGLISH = regex.compile(r"(\p{Han}\P{Latin}*+)(?<=\s)(\p{Latin}\P{Han}*+)")
_ENGLISH_THEN_CHINESE = regex.compile(r"(\p{Latin}\P{Han}*+)(?<=\s)(\p{Han}\P{Latin}*+)")
_NOTE = regex.compile(
    r"""\W* (?: 注[释解意]? | 译注 | 备注 | 提示 | 说明 | 解析 | 点评 | 讲解 | 语法 | 生词 | 词汇
              | notes? | tip | hint | comment | grammar | vocabulary | n\.?b\.? )
        \s* \d* \s* [:：】\])）]""",
    regex.IGNORECASE | regex.VERBOSE,
)


class Paragraph(NamedTuple):
    row: Row  # that it stands in
    text: str
    language: Language

    @property
    def is_note(self) -> bool:
        return _NOTE.match(self.text) is not None

    @property
    def is_sentence(self) -> bool:
        return SENTENCE_MARK.search(self.text) is not None or self.text.rstrip("\"'”’)").endswith(".")


class Bead(NamedTuple):
    """Paragraphs with their translations. Either side may be empty."""

    sources: Sequence[Paragraph]
    targets: Sequence[Paragraph]


class Reading(NamedTuple):
    """How well a text reads as pairs in one direction, on a sample from all of it."""

    source: Language
    matched_share: float  # of the paragraphs, less notes
    pair_count: int  # of those that match
    total_match: float


def take_strict_turns(texts: Sequence[str]) -> bool:
    """Tells whether texts come in twos, one with Chinese and one without, and always in that order or the other."""
    has_chinese = [HAN.search(text) is not None for text in texts]
    return has_chinese in ([True, False] * (len(texts) // 2), [False, True] * (len(texts) // 2))


def split_by_language(text: str) -> list[str]:
    """Returns a text's stretches of sentences in one language, or its two halves if it has no stops."""
    if not (HAN.search(text) and _LATIN.search(text)):
        return [text]
    stretches = []
    for _, run in groupby(sentence_spans(text), lambda span: detect_language(text[slice(*span)])):
        starts, ends = zip(*run, strict=True)
        stretches.append(text[starts[0] : ends[-1]])
    if len(stretches) == 1 and (
        halves := _CHINESE_THEN_ENGLISH.fullmatch(text) or _ENGLISH_THEN_CHINESE.fullmatch(text)
    ):
        return [half.strip() for half in halves.groups()]
    return stretches


@dataclass(frozen=True)
class Interleaved:
    """The rows of a text of one column, which may hold both a source and its translation."""

    rows: Iterable[Row]
    match: Match
    within_rows: bool = False  # a row holds both

    @classmethod
    def of(cls, rows: Iterable[Row], sample: Sequence[str], match: Match) -> "Interleaved | None":
        """Returns None if a sample of the rows shows that they are nearly all in one language."""
        if 2 * sum(len(split_by_language(text)) > 1 for text in sample) > len(sample):
            return cls(rows, match, within_rows=True)
        chinese_count = sum(detect_language(text) == "zh" for text in sample)
        minority_count = min(chinese_count, len(sample) - chinese_count)
        return cls(rows, match) if minority_count > MIN_MINORITY_SHARE * len(sample) else None

    def pieces(self) -> Iterator[tuple[Paragraph, str]]:
        """Yields each piece of visible text, with the reason why it can be in no pair, if there is one."""
        for row in self.rows:
            text = cell_text(row.cells[0]).strip()
            if not text:
                continue
            for piece in split_by_language(text) if self.within_rows else [text]:
                yield Paragraph(row, piece, detect_language(piece)), _why_unpairable(piece)

    def paragraphs(self) -> Iterator[Paragraph]:
        return (paragraph for paragraph, reason in self.pieces() if not reason)

    def best_reading(self) -> Reading:
        """The source is the language that, put first, makes the better pairs."""
        return max(self._judge("zh"), self._judge("en"), key=attrgetter("total_match"))

    def beads(self, source: Language) -> Iterator[Bead]:
        for turn in self._turns(source):
            yield from self._align(turn)

    def is_match(self, bead: Bead) -> bool:
        return self._score(bead) >= MIN_MATCH

    def _judge(self, source: Language) -> Reading:
        turns = even_sample(self._turns(source, SAMPLED_RUN), SAMPLED_TURNS)
        scored = [(bead, self._score(bead)) for turn in turns for bead in self._align(turn)]
        matched = [bead for bead, score in scored if score >= MIN_MATCH]
        share = _count_without_notes(matched) / max(_count_without_notes(turns), 1)
        return Reading(source, share, len(matched), sum(score for _, score in scored))

    def _turns(self, source: Language, max_run: int | None = None) -> Iterator[Bead]:
        """Yields each run of paragraphs in the source's language, with the run that follows it."""
        sources: list[Paragraph] = []
        for language, paragraphs in groupby(self.paragraphs(), attrgetter("language")):
            run = list(islice(paragraphs, max_run))
            if language == source:
                sources = run
            else:
                yield Bead(sources, run)
                sources = []
        if sources:
            yield Bead(sources, [])

    def _score(self, bead: Bead) -> float:
        if not (bead.sources and bead.targets):
            return 0.0
        texts = {side[0].language: " ".join(paragraph.text for paragraph in side) for side in bead}
        return self.match(texts["zh"], texts["en"])

    def _gain(self, bead: Bead) -> float:
        paragraphs = [*bead.sources, *bead.targets]
        if len(paragraphs) == 1:
            return 0.0
        if len(paragraphs) == 2:
            return self._score(bead) + PAIRING_GAIN
        if any(paragraph.is_note for paragraph in paragraphs):
            return -1.0
        return self._score(bead) + PAIRING_GAIN - MERGING_COST

    def _align(self, turn: Bead) -> list[Bead]:
        sources, targets = turn
        if not (sources and targets):
            return [Bead([source], []) for source in sources] + [Bead([], [target]) for target in targets]
        if len(sources) == len(targets):
            in_order = [Bead([source], [target]) for source, target in zip(sources, targets, strict=True)]
            if len(in_order) == 1 or all(map(self.is_match, in_order)):
                return in_order
        return self._best_path(sources, targets)

    def _best_path(self, sources: Sequence[Paragraph], targets: Sequence[Paragraph]) -> list[Bead]:
        """Returns the beads that gain most, by dynamic programming in a band around the diagonal."""
        band = min(MIN_BAND + abs(len(sources) - len(targets)), MAX_BAND)
        slope = len(targets) / len(sources)
        best = {(0, 0): (0.0, Bead([], []))}  # by the paragraphs used: the total gain, and the last bead
        for i in range(len(sources) + 1):
            for j in range(max(int(i * slope) - band, 0), min(int((i + 1) * slope) + band, len(targets)) + 1):
                steps = [
                    (best[i - down, j - across][0], Bead(sources[i - down : i], targets[j - across : j]))
                    for down, across in _BEADS
                    if (i - down, j - across) in best
                ]
                if steps:
                    totals = [(before + self._gain(bead), bead) for before, bead in steps]
                    best[i, j] = max(totals, key=lambda total: total[0])

        path = []
        i, j = len(sources), len(targets)
        while i or j:
            _, bead = best[i, j]
            path.append(bead)
            i -= len(bead.sources)
            j -= len(bead.targets)
        return path[::-1]


def _why_unpairable(text: str) -> str:
    if _PLACEHOLDER.fullmatch(text) or not any(map(str.isalpha, text)):
        return "numbers and marks"
    return "pinyin" if is_pinyin(text) else ""


def _count_without_notes(beads: Iterable[Bead]) -> int:
    return sum(not paragraph.is_note for bead in beads for side in bead for paragraph in side)
