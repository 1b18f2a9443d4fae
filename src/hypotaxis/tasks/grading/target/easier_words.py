"""Easier words that say the same, from the tables beside this file. Where in doubt, there is none.

A row has a `word`, its `upos` (none for any), and its `easier` words, the closest first. The word's context must have
one of the cues under `only`, if there are any, and none of those under `never`. A cue is `<relation` for the word's own
relation, `>relation` for a dependent's, or the lemma of a neighbour, the head, a dependent or its preposition.
"""

import csv
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hypotaxis.core.language import Language
from hypotaxis.core.sentence import Sentence
from hypotaxis.core.tree_queries import folded
from hypotaxis.metrics.indices.tables import look_up_table
from hypotaxis.tasks.grading.listed_words import ListedWord

_WORD_LISTS = {"en": "cefr", "zh": "hsk"}
# A word with one of these cues is part of a term, a name or a phrasal verb, or is not used as its part of speech is.
_FIXED_PHRASE = frozenset(["<compound", "<fixed", "<flat", ">fixed", ">flat", ">compound:prt"])
_NEVER = {
    ("en", "NOUN"): _FIXED_PHRASE | {">compound"},
    ("en", "VERB"): _FIXED_PHRASE | {"<amod", "<case"},
    ("zh", "NOUN"): _FIXED_PHRASE | {">compound", "<nmod", "<amod", ">appos", "《"},
    ("zh", "VERB"): _FIXED_PHRASE | {">compound", "<nmod", "<amod", "<obj", "<nsubj", ">nmod", ">mark:rel", "所"},
}

_DEGREE_WORDS = frozenset(
    [
        *"not very quite so too more most less as how rather fairly pretty extremely relatively absolutely".split(),
        *"不 太 很 更 更加 最 越 越来越 较 比较 极 非常 十分 相当 如此 这么 那么 比".split(),
    ]
)
# The rhythm of Chinese seldom lets a word of one syllable stand for one of two beside a modifier or as one.
_NEVER_ONE_SYLLABLE = {"ADJ": {"<amod", "<acl", "<advmod", "的", "地"}, "NOUN": {">amod"}}


class Substitution(NamedTuple):
    upos: str
    easier: list[str]  # Chinese phrases have spaces between their words too
    only: frozenset[str]
    never: frozenset[str]


@cache
def substitutions(language: Language) -> dict[str, list[Substitution]]:
    """Returns the table's rows by their words."""
    lines = (Path(__file__).parent / f"easier_{language}.tsv").read_text("utf-8").splitlines()
    table = defaultdict(list)
    for row in csv.DictReader(lines, delimiter="\t", restval=""):
        never = _NEVER.get((language, row["upos"]), _FIXED_PHRASE).union(row["never"].split())
        only = frozenset(row["only"].split())
        table[row["word"]].append(Substitution(row["upos"], row["easier"].split("|"), only, never))
    return dict(table)


def phrase_level(phrase: str, language: Language) -> float:
    """Returns the level of its hardest word, or NaN if one is not listed."""
    return float(look_up_table(_WORD_LISTS[language], phrase.split()).max())


def easier_word(sentence: Sentence, word: ListedWord, target: int) -> str:
    """Returns the headword of a word or phrase at or below the target that can take its place, or an empty string."""
    rows = substitutions(sentence.language).get(word.headword, [])
    is_only_a_part = sentence.language == "zh" and word.end - word.start != len(word.headword)  # as 燥 of 又干又燥
    if not rows or is_only_a_part:
        return ""
    tokens = np.flatnonzero((sentence.starts == word.start) & (sentence.ends == word.end))
    if not tokens.size or _is_in_name(sentence, word):
        return ""
    token = int(tokens[0])
    cues = _cues(sentence, token)
    for row in rows:
        if row.upos in ("", word.upos) and not cues & row.never and (cues & row.only or not row.only):
            for phrase in row.easier:
                if phrase_level(phrase, sentence.language) <= target and _fits(phrase.split(), sentence, token, cues):
                    return phrase.replace(" ", "") if sentence.language == "zh" else phrase
    return ""


def _fits(phrase: list[str], sentence: Sentence, token: int, cues: set[str]) -> bool:
    """Whether the phrase reads well in the token's place. It may not repeat a neighbour, or a word of degree."""
    previous, _, following = ["", *map(folded, sentence.words), ""][token : token + 3]
    if phrase[0] == previous or phrase[-1] == following:
        return False
    if phrase[0] in ("very", "很") and cues & _DEGREE_WORDS:
        return False
    if phrase[0] == "很" and phrase[-1] not in ("多", "的"):
        return "<amod" not in cues or following == "的"
    if sentence.language == "zh" and len("".join(phrase)) == 1:
        return not cues & _NEVER_ONE_SYLLABLE.get(sentence.upos[token], set())
    return True


def _is_in_name(sentence: Sentence, word: ListedWord) -> bool:
    """Whether it stands in a title, has a capital within its sentence, or is tied to a neighbour by a hyphen."""
    before = sentence.text[: word.start]
    if sentence.language == "zh":
        return before.count("《") > before.count("》")
    has_capital = sentence.text[word.start].isupper() and any(map(str.isalpha, before))
    return has_capital or before.endswith("-") or sentence.text.startswith("-", word.end)


def _cues(sentence: Sentence, token: int) -> set[str]:
    dependents = np.flatnonzero(sentence.heads == token)
    prepositions = np.flatnonzero(np.isin(sentence.heads, dependents) & np.isin(sentence.relations, ["case", "mark"]))
    near = [token - 1, token + 1, sentence.heads[token], *dependents, *prepositions]
    return {
        f"<{sentence.relations[token]}",
        *(f">{relation}" for relation in sentence.relations[dependents]),
        *(folded(sentence.lemmas[other]) for other in near if 0 <= other < len(sentence)),
    }
