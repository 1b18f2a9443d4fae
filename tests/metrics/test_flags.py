"""Flags on given trees and links, so that neither the parser nor the aligner decides what is raised."""

import pytest
from building import links, side

from hypotaxis.metrics.quality import flags
from hypotaxis.pipeline.describe import Column, describe_translation

CHINESE = (
    "老/2/amod/ADJ 木匠/3/nsubj 修好/0/root/VERB 3/5/nummod/NUM 把/6/clf 椅子/3/obj 。/3/punct",
    "孩子/3/nsubj 小心/3/advmod/ADV 擦/0/root/VERB 木/5/compound 桌/3/obj ，/8/punct "
    "老师/8/nsubj 打开/3/parataxis/VERB 教室/10/nmod 窗户/8/obj 。/3/punct",
)
CHAIRS = "The/3/det/DET old/3/amod/ADJ carpenter/4/nsubj mended/0/root/VERB 3/6/nummod/NUM chairs/4/obj ./4/punct"
TABLE = (
    "Children/3/nsubj carefully/3/advmod/ADV wiped/0/root/VERB wooden/5/amod/ADJ tables/3/obj ,/8/punct "
    "teachers/8/nsubj opened/3/parataxis/VERB classroom/10/compound windows/8/obj ./3/punct"
)
STORM = (
    "Heavy/2/amod/ADJ storms/3/nsubj flooded/0/root/VERB several/6/amod/ADJ coastal/6/amod/ADJ villages/3/obj "
    ",/10/punct rescue/9/compound boats/10/nsubj carried/3/parataxis/VERB stranded/12/amod/ADJ farmers/10/obj "
    "inland/10/advmod/ADV ./3/punct"
)
FRENCH = "Le/2/det/DET menuisier/3/nsubj répare/0/root/VERB les/6/det/DET vieilles/6/amod/ADJ chaises/3/obj"
LOOP = "and/2/cc/CCONJ again/0/root/ADV " + "and/2/cc/CCONJ again/2/conj/ADV " * 5
CHAIRS_LINKS = "0-1 1-2 2-3 3-4 5-5 6-6"
ALL_LINKS = CHAIRS_LINKS + "".join(f" {word}-{word}" for word in range(7, 18))


def flags_of(source, translation, word_links):
    (record,) = describe_translation(
        Column("zh", [side(*source)]), Column("en", [side(*translation)]), [links(word_links)]
    )
    return record["flags"]


def test_a_faithful_translation_has_no_flag():
    assert flags_of(CHINESE, [CHAIRS, TABLE], ALL_LINKS) == []


@pytest.mark.parametrize(
    ("flag", "source", "translation", "word_links"),
    [
        ("empty", CHINESE, [], ""),
        ("no_source", [], [CHAIRS], ""),
        ("other_language", CHINESE, [FRENCH], ""),
        ("untranslated", CHINESE, CHINESE, ""),
        ("looping", CHINESE, [CHAIRS, LOOP], CHAIRS_LINKS),
        ("omitted", CHINESE, [CHAIRS], CHAIRS_LINKS),
        ("added", CHINESE, [CHAIRS, TABLE, STORM], ALL_LINKS),
        ("misaligned", CHINESE[1:], [STORM], ""),
        ("numbers", CHINESE, [CHAIRS.replace(" 3/", " 17/"), TABLE], ALL_LINKS),
    ],
    ids=lambda value: value if value in list(flags.FLAGS) else "",
)
def test_each_fault_gets_its_flag_and_no_other(flag, source, translation, word_links):
    assert flags_of(source, translation, word_links) == [flag]


def test_a_declared_flag_is_checked_unless_another_explains_it(monkeypatch):
    def is_terse(pair):
        return 2 * pair.counts["words"] < pair.source_counts["words"]

    terse = flags.Flag(
        "terse", "the translation has under half its source's words", is_terse, explained_by=("omitted",)
    )
    monkeypatch.setattr(flags, "DECLARED_FLAGS", (*flags.DECLARED_FLAGS, terse))
    assert flags_of(CHINESE, [CHAIRS], CHAIRS_LINKS) == ["omitted"]
    assert flags_of(CHINESE[1:], ["擦/0/root/VERB 桌/1/obj"], "") == ["untranslated", "terse"]
