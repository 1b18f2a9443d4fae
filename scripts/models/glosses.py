"""Makes the glosses of `grade --target` from CC-CEDICT and WordNet."""

import csv
import logging
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from wordfreq import get_frequency_dict

from hypotaxis.io.cedict import read_cedict
from hypotaxis.tasks.grading.target.glosses import WORDNET_PARTS, Dictionaries, Gloss, save_dictionaries
from scripts.models import sources
from scripts.models.job import Job
from scripts.models.wordnet import wordnet_rows

log = logging.getLogger(__name__)

MAX_CHINESE_LENGTH = 70  # characters, after which no further sense is added: about a line of a word list
MAX_ENGLISH_LENGTH = 130  # WordNet's definitions are longer
MAX_READINGS = 2
MAX_WORDNET_SENSES = 2
MAX_TRANSLATIONS = 3

_TONE_MARKS = {"1": "\u0304", "2": "\u0301", "3": "\u030c", "4": "\u0300", "5": ""}
_TONE_BEARER = re.compile(r"[ae]|o(?=u)|[iouü](?![aeiouü])|^[mn](?=g?$)", re.IGNORECASE)
_REFERENCE = re.compile(r"CL:|surname |see |used in |.{0,12}variant of |.{0,12}\bpr\. |also written |abbr\. for \W")
_BRACKETED_PINYIN = re.compile(r"\[.*?\]")
_TRADITIONAL_SPELLING = re.compile(r"[^\x00-\x7f]+\|")
_ASIDE = re.compile(r" ?\((?:CL:|Taiwan pr\.)[^)]*\)")
_PARENTHESIS = re.compile(r" ?\([^()]*\)")


class _Reading(NamedTuple):
    traditional: str
    pinyin: str
    senses: list[str]


def with_tone_marks(numbered: str) -> str:
    """Spells pinyin as a textbook does: `nu:3 er2` becomes `nǚ'ér`."""
    spelling = ""
    for syllable in numbered.replace("u:", "ü").split():
        if syllable[-1] in _TONE_MARKS:
            syllable = _TONE_BEARER.sub(rf"\g<0>{_TONE_MARKS[syllable[-1]]}", syllable[:-1], count=1)
        if spelling and syllable[:1].isupper():
            spelling += " "
        elif spelling[-1:] not in ("", " ") and syllable.startswith(("a", "e", "o")):
            spelling += "'"
        spelling += ", " if syllable == "," else syllable
    return unicodedata.normalize("NFC", spelling)


def _shortened(senses: Iterable[str], max_length: int, separator: str = "; ") -> str:
    """Joins the first sense, and as many of the next as fit."""
    kept: list[str] = []
    for sense in dict.fromkeys(senses):
        if kept and len(separator.join([*kept, sense])) > max_length:
            break
        kept.append(sense)
    return separator.join(kept)


def _readings(lines: Iterable[str]) -> dict[str, list[_Reading]]:
    """Returns each word's readings, less the senses that only refer to another word, unless it has no others."""
    readings = defaultdict(list)
    references = defaultdict(list)
    for line in lines:
        if line.startswith("#"):
            continue
        traditional, word, rest = line.split(" ", 2)
        numbered, _, definition = rest.removeprefix("[").partition("] /")
        definition = _ASIDE.sub("", _TRADITIONAL_SPELLING.sub("", _BRACKETED_PINYIN.sub("", definition)))
        senses = [sense for sense in definition.strip().split("/") if sense]
        own_senses = [sense for sense in senses if not _REFERENCE.match(sense)]
        reading = _Reading(traditional, with_tone_marks(numbered), own_senses or senses)
        (readings if own_senses else references)[word].append(reading)
    return {**references, **readings}


def _letters(pinyin: str) -> str:
    return "".join(filter(str.isalpha, pinyin))


def _chinese_gloss(readings: Sequence[_Reading], taught: Sequence[dict[str, str]]) -> Gloss:
    """Prefers the readings that the HSK list has `taught`, in its order, and then the fullest that are no names."""
    taught_spellings = {spelling for row in taught for spelling in row.get("traditional", "").split("|")}
    taught_pinyin = [_letters(row.get("pinyin", "")) for row in taught]
    senses_by_pinyin = defaultdict(list)
    for reading in sorted(readings, key=lambda entry: (entry.traditional not in taught_spellings, -len(entry.senses))):
        senses_by_pinyin[reading.pinyin] += reading.senses
    in_list = [pinyin for known in taught_pinyin for pinyin in senses_by_pinyin if _letters(pinyin) == known]
    common = [pinyin for pinyin in senses_by_pinyin if pinyin.islower()]
    chosen = list(dict.fromkeys(in_list or common or senses_by_pinyin))[:MAX_READINGS]
    is_classifier = any("M" in row.get("pos", "").split("/") for row in taught)
    max_length = MAX_CHINESE_LENGTH // len(chosen)
    meanings = [_chinese_meaning(senses_by_pinyin[pinyin], max_length, is_classifier) for pinyin in chosen]
    return Gloss(" / ".join(chosen), " / ".join(meanings))


def _chinese_meaning(senses: Sequence[str], max_length: int, is_classifier: bool) -> str:
    """A word that is taught as a classifier keeps that sense, which the dictionary often gives last."""
    meaning = _shortened(senses, max_length)
    as_classifier = next((sense for sense in senses if "classifier" in sense), None)
    if is_classifier and as_classifier and as_classifier not in meaning:
        return f"{meaning}; {as_classifier}"
    return meaning


def _definitions(part_of_speech: str, listed: set[str]) -> dict[str, str]:
    """Returns each word's commonest sense, and its next if WordNet's tagged texts attest that too.

    Of its phrases, only the `listed` ones are kept, since no others are looked up.
    """
    index = wordnet_rows(f"index.{part_of_speech}")
    if not index:
        return {}
    by_synset = {}
    for synset, *fields in wordnet_rows(f"data.{part_of_speech}"):
        definition = " ".join(fields[fields.index("|") + 1 :]).partition('"')[0]  # the examples are in quotes
        by_synset[synset] = _PARENTHESIS.sub("", definition).split(";")[0].strip(" :,")
    definitions = {}
    for lemma, _, synset_count, *rest in index:
        tagged_count, *synsets = rest[-int(synset_count) - 1 :]
        senses = [by_synset[synset] for synset in synsets[: min(max(int(tagged_count), 1), MAX_WORDNET_SENSES)]]
        word = lemma.replace("_", " ")
        if word == lemma or word in listed:
            definitions[word] = _shortened(senses, MAX_ENGLISH_LENGTH)
    return definitions


def _translations(dictionary: Iterable[str], words: set[str]) -> dict[str, str]:
    """Returns the commonest Chinese words whose entries have one of the English `words` as a whole sense."""
    candidates = defaultdict(list)
    for entry in read_cedict(dictionary):
        if len(entry.word) > 1 and not entry.is_name:  # a lone character has too many senses
            for word in words.intersection(entry.glosses):
                candidates[word].append(entry.word)
    return {
        word: "；".join(sorted(set(chinese), key=_commonest_first)[:MAX_TRANSLATIONS])
        for word, chinese in candidates.items()
    }


def _commonest_first(chinese: str) -> tuple[float, str]:
    return -get_frequency_dict("zh").get(chinese, 0), chinese


def _rows(job: Job, name: str) -> Iterable[dict[str, str]]:
    return csv.DictReader(job.data.lines(name), delimiter="\t", quoting=csv.QUOTE_NONE)


def build(job: Job) -> None:
    dictionary = job.data.lines(sources.DICTIONARY)
    taught = defaultdict(list)
    for row in _rows(job, sources.HSK_WORDS):
        taught[row["word"]].append(row)
    chinese = {word: _chinese_gloss(readings, taught[word]) for word, readings in _readings(dictionary).items()}

    listed = {word for name in sources.CEFR_WORDS for row in _rows(job, name) for word in row["word"].split("/")}
    wordnet = {part: _definitions(part, listed) for part in WORDNET_PARTS.values()}
    translations = _translations(dictionary, listed.difference(*wordnet.values()))
    log.info("Glosses: %d Chinese, %d English", len(chinese), sum(map(len, wordnet.values())))
    save_dictionaries(Dictionaries(chinese, wordnet, translations), job.target)
