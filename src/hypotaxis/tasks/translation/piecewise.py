"""A translator that also tries hard sentences in pieces, and offers that first where it is better."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import regex

from hypotaxis.core.arrays import Array, lengths
from hypotaxis.core.language import Language, join_lines
from hypotaxis.core.records import Recognition
from hypotaxis.core.segment import Side
from hypotaxis.core.word_frequency import zipf
from hypotaxis.core.words import Words
from hypotaxis.parsing.domain import with_vocabulary
from hypotaxis.parsing.glossary import Glossary
from hypotaxis.parsing.parser import Parser
from hypotaxis.pipeline.loading import Model
from hypotaxis.recognition.recognizer import Recognizer, recognize
from hypotaxis.recognition.units.roles import FRONTED_ROLES
from hypotaxis.recognition.units.split import Split, Unit, split_sentences
from hypotaxis.tasks.splitting.openings import is_conditional
from hypotaxis.tasks.splitting.rewriting import standalone
from hypotaxis.tasks.translation.backend import Backend, Search
from hypotaxis.tasks.translation.reranking import COVERAGE_COLUMN, WEIGHTS, evidence

MIN_WORDS_IF_HARD = 20  # to split a sentence that the recogniser finds hard
MIN_WORDS_IF_EASY = 30  # to split any sentence
MIN_DIFFICULTY = 3  # of a hard sentence; it is the mean of those of 20 words
MAX_UNIT_WORDS = 25, 14, 9  # one segmentation is tried for each
MIN_GAIN = 0.005  # by which a translation in pieces must beat that of the whole

# A capitalised word that is more frequent than this is taken for no name. Before another capital it must be commoner.
_MAX_NAME_ZIPF = 5.4
_MAX_NAME_OPENING_ZIPF = 6.3


class Correlative(NamedTuple):
    """The connective with which a Chinese main clause answers a subordinate one, as 所以 answers 因为."""

    usual: str
    any_form: regex.Pattern[str]


_CORRELATIVES = {
    "cause": Correlative("所以", regex.compile("因此|所以|因而")),
    "concession": Correlative("但", regex.compile("但|却|然而|不过|仍|还是|也")),
}
_ANSWERED_ROLES = (*_CORRELATIVES, "condition")
_OPENING_CORRELATIVE = regex.compile(r"(?:但是?(?![凡愿])|可是|所以|因此|因而|那么)，?")
_CAPITALIZED_OPENING = regex.compile(r"(?P<word>A|\p{Lu}\p{Ll}+)\b(?P<next_capital> \p{Lu})?")
_SENTENCE_END = regex.compile(r"[.!?。！？]\W*$")
_STRONG_PAUSES = {";": ";", "；": ";", ":": ":", "：": ":"}
_CHINESE_MARKS = str.maketrans(",;:.", "，；：。")
_PAUSES = " ,;:，；：、"
_PAUSES_AND_STOPS = _PAUSES + ".。"


class Piece(NamedTuple):
    text: str
    mark: str  # that follows its translation, as English writes it
    answers: str = ""  # the role of the clause before it, if Chinese answers that with a connective


Segmentation = list[Piece]


def is_worth_splitting(words: int, recognition: Recognition) -> bool:
    """A recogniser that gives no difficulty steers by its classes."""
    difficulty = recognition.get("difficulty")
    is_hard = recognition["class"] != "ordinary" if difficulty is None else difficulty >= MIN_DIFFICULTY
    return words >= (MIN_WORDS_IF_HARD if is_hard else MIN_WORDS_IF_EASY)


def worth_splitting(sides: Sequence[Side], recognizer: Recognizer | None) -> list[int]:
    """Returns the indices of the sides that may gain. Each side is one sentence, or none."""
    words = Words.of(sides)
    sentences = np.flatnonzero(list(map(is_worth_splitting, words.sizes.tolist(), recognize(words, recognizer))))
    first_words = words.sentence.searchsorted(sentences)
    return words.side[first_words].tolist()


def _answered_role(split: Split, previous: Unit | None, unit: Unit) -> str:
    if previous is None or previous.parent is None or split.units[previous.parent] is not unit:
        return ""
    return previous.role if previous.role in _ANSWERED_ROLES else ""


def _closing_mark(split: Split, unit: Unit, following: Unit, text: str, to: Language) -> str:
    """Returns the mark between the translations of two units."""
    is_adjacent = following.first == unit.stop
    mark = _STRONG_PAUSES.get(text[-1:], ",") if is_adjacent else ","
    if to == "zh":
        return mark
    could_end_sentence = following.opens_sentence and not is_conditional(split, following)
    if could_end_sentence and mark == "," and unit.role not in FRONTED_ROLES:
        return "."
    if is_adjacent and not split.cuts.pauses[following.first]:
        return ""
    return mark


def _segment(split: Split, to: Language) -> Segmentation:
    """Returns a sentence's units as pieces, in the order of the target language."""
    units = sorted(split.units, key=lambda unit: unit.order)
    pieces = []
    for previous, unit, following in zip([None, *units], units, [*units[1:], None], strict=False):
        text = split.text(unit).strip()
        role = _answered_role(split, previous, unit)
        correlative = _OPENING_CORRELATIVE.match(text)
        if role and correlative and to == "en":  # English does not answer `although` with `but`
            text = text[correlative.end() :]
        if following is None:
            pieces.append(Piece(text.rstrip(_PAUSES), ".", role))
        else:
            pieces.append(Piece(text.rstrip(_PAUSES_AND_STOPS), _closing_mark(split, unit, following, text, to), role))
    return pieces


def _decapitalize(translation: str, source: str) -> str:
    """Lowers the first letter, unless the first word may be a name or begin one."""
    opening = _CAPITALIZED_OPENING.match(translation)
    if not opening or opening["word"] in source:
        return translation
    threshold = _MAX_NAME_OPENING_ZIPF if opening["next_capital"] else _MAX_NAME_ZIPF
    if zipf([opening["word"].lower()])[0] > threshold:
        return translation[0].lower() + translation[1:]
    return translation


def _add_correlative(translation: str, answered_role: str) -> str:
    correlative = _CORRELATIVES.get(answered_role)
    if correlative and not correlative.any_form.search(translation):
        return correlative.usual + translation
    return translation


def joined(pieces: Sequence[Piece], drafts: Sequence[str], to: Language) -> str:
    """Joins the drafts of a sentence's pieces, with the marks, capitals and connectives that they need."""
    parts = []
    opens_sentence = True
    for number, (piece, text) in enumerate(zip(pieces, drafts, strict=True), 1):
        if to == "zh":
            text = _add_correlative(text, piece.answers)
        elif opens_sentence:
            text = text[:1].upper() + text[1:]
        else:
            text = _decapitalize(text, piece.text)
        if number < len(pieces) or not _SENTENCE_END.search(text):
            mark = piece.mark.translate(_CHINESE_MARKS) if to == "zh" else piece.mark
            text = text.rstrip(_PAUSES_AND_STOPS) + mark
        parts.append(text)
        opens_sentence = piece.mark == "."
    return join_lines(parts)


def _join_each(segmentations: Sequence[Segmentation], best: Mapping[str, str], to: Language) -> list[str]:
    """Returns a translation for each segmentation of which every piece has one."""
    translations = []
    for pieces in segmentations:
        drafts = [best[piece.text].strip() for piece in pieces]
        if all(drafts):
            translations.append(joined(pieces, drafts, to))
    return translations


def _better_than_first(translations: Sequence[str], features: Array) -> list[str]:
    """Returns the translations that beat the first and cover no less of the source than it does, the best first."""
    coverage = features[:, COVERAGE_COLUMN]
    gains = np.where(coverage >= coverage[0], (features - features[0]) @ WEIGHTS, 0)
    return [translations[index] for index in np.argsort(-gains, kind="stable") if gains[index] > MIN_GAIN]


@dataclass(frozen=True)
class Piecewise:
    backend: Backend
    model: Model
    parser: Parser
    recognizer: Recognizer | None

    @classmethod
    def with_glossary(cls, backend: Backend, model: Model, glossary: Glossary | None) -> Self:
        """Splits with the model's recogniser, and with its parser when that has been told the glossary's terms."""
        parser = with_vocabulary(model.parser, glossary.terms if glossary else [])
        return cls(backend, model, parser, model.recognizer)

    def candidates(self, texts: Sequence[str], to: Language, search: Search) -> list[list[str]]:
        """Returns the backend's candidates, after those translations in pieces that beat the best of them."""
        sides = self.parser.sides(texts, split=False, vectors=True)
        segmentations = self._segmentations(sides, to)
        piece_texts = [piece.text for ways in segmentations.values() for pieces in ways for piece in pieces]
        sources = list(dict.fromkeys([*texts, *piece_texts]))
        beams = dict(zip(sources, self.backend.candidates(sources, to, search), strict=True))
        candidates = [beams[text] for text in texts]
        if not segmentations:
            return candidates

        best = {source: beam[0] if beam else "" for source, beam in beams.items()}
        rivals = [[best[texts[index]], *_join_each(ways, best, to)] for index, ways in segmentations.items()]
        features = evidence(self.model, [sides[index] for index in segmentations], rivals)
        features_by_source = np.split(features, lengths(rivals).cumsum()[:-1])
        for index, translations, rows in zip(segmentations, rivals, features_by_source, strict=True):
            candidates[index] = _better_than_first(translations, rows) + candidates[index]
        return candidates

    def _segmentations(self, sides: Sequence[Side], to: Language) -> dict[int, list[Segmentation]]:
        """Returns each way to cut the sides that may gain, by their indices."""
        indices = worth_splitting(sides, self.recognizer)
        sentences = [sides[index].sentences[0] for index in indices]
        segmentations: dict[int, list[Segmentation]] = {index: [] for index in indices}
        for max_words in MAX_UNIT_WORDS:
            for index, split in zip(indices, split_sentences(sentences, max_words), strict=True):
                ways = [_segment(split, to)]
                if max_words == MAX_UNIT_WORDS[0]:
                    ways.append([Piece(sentence, ".") for sentence in standalone(split)])
                known = segmentations[index]
                known += [pieces for pieces in ways if len(pieces) > 1 and pieces not in known]
        return {index: ways for index, ways in segmentations.items() if ways}
