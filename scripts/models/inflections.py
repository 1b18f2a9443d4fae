"""Makes the table of English inflections from WordNet's words, its irregular forms, and the rules of spelling."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable

import regex

from hypotaxis.core.word_frequency import UNSEEN_ZIPF, zipf
from scripts.models.job import Job
from scripts.models.wordnet import wordnet_rows

MIN_LEMMA_LENGTH = 2  # WordNet has the letters as nouns, and "as" is no plural


def _with_s(lemma: str) -> list[str]:
    if regex.search("[^aeiou]y$", lemma):
        return [f"{lemma[:-1]}ies"]
    if regex.search("(?:[sxz]|sh)$", lemma):
        return [f"{lemma}es"]
    if regex.search("(?:o|ch)$", lemma):
        return [f"{lemma}es", f"{lemma}s"]  # potatoes and pianos; churches and stomachs
    return [f"{lemma}s"]


def _with_suffix(lemma: str, suffix: str) -> str:
    """Adds -ed, -er or -est. WordNet lists the forms that double a consonant as irregular."""
    return regex.sub("(?<=[^aeiou])y$", "i", lemma).removesuffix("e") + suffix


def _noun_forms(lemma: str) -> list[str]:
    return [*_with_s(lemma), *([f"{lemma[:-3]}men"] if lemma.endswith("man") else [])]


def _verb_forms(lemma: str) -> list[str]:
    return [*_with_s(lemma), _with_suffix(lemma, "ed"), regex.sub("(?<=.[^eoy])e$", "", lemma) + "ing"]


def _adjective_forms(lemma: str) -> list[str]:
    return [_with_suffix(lemma, "er"), _with_suffix(lemma, "est")]


def _inflections(parts_of_speech: Iterable[str], regular_forms: Callable[[str], list[str]]) -> dict[str, str]:
    """Returns each form that general text has, with its lemmas: the commonest first, but the form itself last."""
    words: set[str] = set()
    lemmas_by_form = defaultdict(set)
    doubling = set()
    for part_of_speech in parts_of_speech:
        words.update(row[0] for row in wordnet_rows(f"index.{part_of_speech}") if row[0].isalpha())
        for form, *lemmas in wordnet_rows(f"{part_of_speech}.exc"):
            lemmas_by_form[form].update(lemmas)
            doubling.update(lemma for lemma in lemmas if form.startswith(lemma + lemma[-1]))
    for word in words:
        for form in regular_forms(word) if len(word) >= MIN_LEMMA_LENGTH else []:
            belongs_to_twin = word in doubling and f"{word}e" in words and form in regular_forms(f"{word}e")
            if not belongs_to_twin:  # "hoped" is no form of "hop"
                lemmas_by_form[form].add(word)

    table = {}
    for form, candidates in sorted(lemmas_by_form.items()):
        ranked = sorted(candidates - {form}, key=lambda lemma: (-zipf([lemma])[0], lemma))
        may_be_lemma = form in candidates or (form in words and form.endswith("s"))  # species, physics
        if ranked and zipf([form])[0] > UNSEEN_ZIPF:
            table[form] = " ".join([*ranked, form] if may_be_lemma else ranked)
    return table


def build(job: Job) -> None:
    table = {
        "noun": _inflections(["noun"], _noun_forms),
        "verb": _inflections(["verb"], _verb_forms),
        "adjective": _inflections(["adj", "adv"], _adjective_forms),
    }
    job.target.write_text(json.dumps(table), "utf-8")
