"""What a summary counts within segments: outcomes, terms, numerals, explicitation and key words.

Each is a topic, with a key such as "term>电池>battery>right". A key also stands for all that begin with it and ">".
A number on the page links to a topic, and the list shows the segments that have an instance of it.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from hypotaxis.core.records import Offsets, TranslationRecord
from hypotaxis.parsing.glossary import TermMatcher
from hypotaxis.recognition.outcomes import OUTCOMES, SOURCES
from hypotaxis.results.strata import outcome_key
from hypotaxis.results.summary import Summary, TranslationSummary
from hypotaxis.results.views import AGAINST_GLOSSARY, BY_GLOSSARY, rendering_key, topic_key


class Instance(NamedTuple):
    """One occurrence of a topic, with its place on each side where it has one."""

    key: str
    source: Offsets | None
    translation: Offsets | None


def _titles(translation: TranslationSummary) -> Iterator[tuple[str, str]]:
    for outcome in translation["became"]:
        kind = outcome["from"]
        yield kind, SOURCES[kind]
        yield outcome_key(kind, outcome["to"]), f"{SOURCES[kind]} → {OUTCOMES[outcome['to']]}"
    if translation["terms"]:
        yield BY_GLOSSARY, "a term that follows the glossary"
        yield AGAINST_GLOSSARY, "a term that departs from the glossary"
    for term in translation["terms"]:
        yield topic_key("term", term["term"]), f"the term {term['term']}"
        for rendering in term["renderings"]:
            key = rendering_key(term["term"], rendering["text"], rendering["right"])
            yield key, f"the term {term['term']} → {rendering['text'] or 'nothing'}"
    for numeral in translation["numerals"]:
        key = topic_key("numeral", numeral["numeral"], numeral["source"], numeral["translation"])
        yield key, f"the numeral {numeral['numeral']} for {numeral['source']} → {numeral['translation'] or 'nothing'}"
    for shift in translation["explicitation"]:
        key = topic_key("explicitation", shift["kind"], shift["change"], shift["word"])
        yield key, f"the {shift['kind']} “{shift['word']}” {shift['change']}"
    for key_word in translation["key_words"]:
        yield topic_key("word", key_word["word"]), f"the word “{key_word['word']}”"


def topic_titles(summary: Summary) -> dict[str, str]:
    """Returns the key of each topic that the summary has, with words that can follow "segments with"."""
    return {key: title for translation in summary["translations"] for key, title in _titles(translation)}


def _term_instances(translation: TranslationRecord) -> Iterator[Instance]:
    """A record does not place renderings, so the nth that reads alike is taken to be the nth such stretch of text."""
    earlier: Counter[str] = Counter()
    checks = translation.get("terms", ())
    renderings = {check["found"] for check in checks if check["found"]}
    matches = {text: list(TermMatcher([text], lenient=True).find(translation["text"])) for text in renderings}
    for check in checks:
        place = None
        rendering = check["found"]
        if rendering and matches[rendering]:
            start, end, _ = matches[rendering][earlier[rendering] % len(matches[rendering])]
            place = [start, end]
            earlier[rendering] += 1
        yield Instance(rendering_key(check["term"], check["found"], check["right"]), check["source"], place)
        yield Instance(BY_GLOSSARY if check["right"] else AGAINST_GLOSSARY, check["source"], place)


def _word_instances(translation: TranslationRecord) -> Iterator[Instance]:
    end = 0
    for sentence in translation["sentences"]:
        for word in sentence["words"]:
            start = translation["text"].find(word, end)
            if start >= 0:
                end = start + len(word)
            yield Instance(f"word>{word.lower()}", None, [start, end] if start >= 0 else None)


def instances_of(translation: TranslationRecord, source_text: str) -> Iterator[Instance]:
    """Yields the instances of all topics, also of those that are too rare for the summary."""
    for outcome in translation["became"]:
        yield Instance(outcome_key(outcome["from"], outcome["to"]), outcome["source"], outcome["translation"])
    yield from _term_instances(translation)
    for numeral in translation.get("numerals", ()):
        yield Instance(topic_key("numeral", numeral["numeral"], numeral["source"], numeral["translation"]), None, None)
    for shift in translation.get("explicitation", ()):
        is_added = shift["change"] == "added"
        place = [shift["start"], shift["end"]]
        word = (translation["text"] if is_added else source_text)[slice(*place)].lower()
        key = topic_key("explicitation", shift["kind"], shift["change"], word)
        yield Instance(key, None, place) if is_added else Instance(key, place, None)
    yield from _word_instances(translation)
