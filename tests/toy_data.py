"""A data folder for `make models`, with a file for each name in its sources. A toy grammar makes the text."""

import json
import lzma
from random import Random
from typing import NamedTuple

from scripts.models import sources


def vocabulary(entries):
    return [tuple(entry.split("/")) for entry in entries.split()]


ADJECTIVES = vocabulary("年轻/young 聪明/clever 安静/quiet 勤快/busy")
VERBS = vocabulary("喜欢/likes 看见/sees 修理/mends 需要/needs")
PEOPLE = vocabulary("老师/teacher 木匠/carpenter 学生/student 校长/principal")
THINGS = vocabulary("椅子/chair 课桌/desk 工具/tool 仓库/warehouse")
ACADEMIC_THINGS = vocabulary("定义/definition 理论/theory 模型/model 公式/formula")
WORDS = ADJECTIVES + VERBS + PEOPLE + THINGS + ACADEMIC_THINGS
LINES_PER_FILE = 60


class Token(NamedTuple):
    form: str
    upos: str
    head: int  # from 1; 0 for the root
    relation: str


class Pair(NamedTuple):
    """Two clauses, as in 年轻老师喜欢椅子，聪明木匠修理课桌。"""

    zh: list[Token]
    en: list[Token]


def clause(forms, offset, head, relation, mark):
    adjective, subject, verb, thing = forms
    return [
        Token(adjective, "ADJ", offset + 2, "amod"),
        Token(subject, "NOUN", offset + 3, "nsubj"),
        Token(verb, "VERB", head, relation),
        Token(thing, "NOUN", offset + 3, "obj"),
        Token(mark, "PUNCT", 3, "punct"),
    ]


def random_pair(random, things):
    first, second = ([random.choice(words) for words in (ADJECTIVES, PEOPLE, VERBS, things)] for _ in range(2))
    sides = []
    for side, (comma, stop) in enumerate(["，。", ",."]):
        tokens = clause([word[side] for word in first], 0, 0, "root", comma)
        tokens += clause([word[side] for word in second], len(tokens), 3, "conj", stop)
        sides.append(tokens)
    return Pair(*sides)


def spaced(tokens):
    return " ".join(token.form for token in tokens)


def text(pair, language):
    if language == "zh":
        return "".join(token.form for token in pair.zh)
    return spaced(pair.en).replace(" ,", ",").replace(" .", ".")


def conllu(pair, language):
    rows = [
        f"{number}\t{token.form}\t{token.form}\t{token.upos}\t_\t_\t{token.head}\t{token.relation}\t_\t_\n"
        for number, token in enumerate(getattr(pair, language), 1)
    ]
    return f"# text = {text(pair, language)}\n{''.join(rows)}"


def translated(pair, as_two_sentences):
    english = text(pair, "en")
    if as_two_sentences:
        english = ". ".join(half.capitalize() for half in english.split(", "))
    return f"{text(pair, 'zh')}\t{english}"


def rated(pair, random):
    level = random.randint(1, 5)
    row = {"text": text(pair, "en"), "level_a": level, "level_b": level + 1, "source": "Wiki-Auto", "split": "train"}
    return json.dumps(row)


def mqm_records(pair, number):
    """Returns a right translation, one whose last noun is wrong, and one that lacks the second clause."""
    chinese, english = text(pair, "zh"), text(pair, "en")
    noun_start = english.rindex(" ") + 1
    wrong_noun = {"side": "translation", "start": noun_start, "end": noun_start + 4, "category": "Mistranslation"}
    omission = {"side": "source", "start": chinese.index("，") + 1, "end": len(chinese), "category": "Omission"}
    outputs = [(english, []), (f"{english[:noun_start]}tool.", [wrong_noun]), (english.split(",")[0], [omission])]
    for system, (translation, errors) in enumerate(outputs):
        record = {"doc": str(number // 5), "system": str(system), "source": chinese, "translation": translation}
        errors = [error | {"severity": "major"} for error in errors]
        yield json.dumps(record | {"score": -5 * len(errors), "errors": errors})


def file_lines(name, language):
    """Returns the lines of a file of sentences, in the form that its name calls for."""
    random = Random(name)
    is_academic = name in sources.ACADEMIC_TEXT[language]
    pairs = [random_pair(random, ACADEMIC_THINGS if is_academic else THINGS) for _ in range(LINES_PER_FILE)]
    if name.endswith(".conllu"):
        return [conllu(pair, language) for pair in pairs]
    if name in sources.SEGMENTED_DOCUMENTS:
        sentences = [spaced(pair.zh) for pair in pairs[:5]]
        units = [unit for sentence in sentences for unit in sentence.replace("， ", "，\n").split("\n")]
        return [json.dumps({"split": "train", "genre": "news", "sentences": sentences, "units": units})]
    if name in sources.RATINGS:
        return [line for number, pair in enumerate(pairs[:10]) for line in mqm_records(pair, number)]
    if name == sources.LINKED_PAIRS:
        links = " ".join(f"{index}-{index}" for index in range(len(pairs[0].zh)))
        return [f"{spaced(pair.zh)}\t{spaced(pair.en)}\t{links}" for pair in pairs]
    if name in sources.ENGLISH_SPLITS:
        return [f"{spaced(pair.en)}\t{spaced(pair.en).replace(',', '. <::::>')}" for pair in pairs]
    if name in sources.ELEMENTARY_NEWS:
        return [json.dumps({"split": "train", "level_number": 1, "text": text(pair, "en")}) for pair in pairs[:2]]
    if name == sources.ENGLISH_LEVELS:
        return [rated(pair, random) for pair in pairs]
    if name.endswith(".tsv"):
        return [translated(pair, as_two_sentences=random.random() < 0.3) for pair in pairs]
    return [text(pair, language) for pair in pairs]


def word_list(column, words, levels):
    return [f"{column}\tlevel", *(f"{word}\t{levels[index % len(levels)]}" for index, word in enumerate(words))]


def word_lists():
    chinese, english = zip(*WORDS, strict=True)
    hsk_levels = ["7-9" if word in ACADEMIC_THINGS else "1" for word in WORDS]
    return {
        sources.DICTIONARY: [f"{word} {word} [ma1 ma1] /{gloss}/" for word, gloss in WORDS],
        sources.HSK_WORDS: word_list("word", chinese, hsk_levels),
        sources.HSK2_WORDS: word_list("word", chinese, "123"),
        sources.HSK_CHARACTERS: word_list("char", "".join(chinese), "12"),
        **{name: word_list("word", english, ["A1", "B1", "C1"]) for name in sources.CEFR_WORDS},
    }


def write_file(folder, name, lines):
    path = folder / f"{name}.xz"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(lzma.compress("".join(f"{line}\n" for line in lines).encode(), preset=0))


def write_data(folder, names):
    lists = word_lists()
    english_groups = [
        sources.TREEBANKS,
        sources.DEVELOPMENT_TREEBANKS,
        sources.RAW_TEXT,
        sources.ACADEMIC_TEXT,
        sources.GENERAL_TEXT,
    ]
    for name in {*names, *sources.DEVELOPMENT_TREEBANKS["zh"], *sources.DEVELOPMENT_TREEBANKS["en"]}:
        language = "en" if any(name in group["en"] for group in english_groups) else "zh"
        write_file(folder, name, lists.get(name) or file_lines(name, language))


def write_wordnet(folder):
    """Of each part of speech, it has one word under one concept."""
    folder.mkdir()
    for part_of_speech, word in ("noun", "chair"), ("verb", "likes"):
        (folder / f"index.{part_of_speech}").write_text(f"{word} n 1 1 @ 1 0 00000002\n")
        synsets = f"00000001 03 n 01 entity 0 000 | all\n00000002 03 n 01 {word} 0 001 @ 00000001 n 0000 | one\n"
        (folder / f"data.{part_of_speech}").write_text(synsets)
    for name in "index.adj", "index.adv", "noun.exc", "verb.exc", "adj.exc", "adv.exc":
        (folder / name).touch()
