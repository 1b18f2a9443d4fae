"""Brings the noun phrases and prepositional phrases of a GSDSimp tree to the standard.

Each rule takes one word that has a head, and changes nothing unless the word fits it.
"""

import regex

from hypotaxis.core.chinese_words import CONTENT_NOUNS, LIST_ENDINGS, LOCALISERS, TIME_NOUNS, word_set
from hypotaxis.parsing.standard.editable import EditableTree, Node

_RENAMED = {
    "nmod:tmod": "obl:tmod",
    "flat:name": "flat",
    "flat:foreign": "flat",
    "csubj:pass": "csubj",
    "reparandum": "dep",
    "orphan": "dep",
}
_PARTICLE_RELATIONS = "case", "mark", "mark:rel", "mark:adv", "discourse", "discourse:sp", "compound:ext"
_QUANTIFIERS = word_set("很多 许多 一些 不少 大量 众多 大多数 多数 部分 大部分")
_VERBAL_PREPOSITIONS = word_set(
    "在 用 由 以 向 从 对 跟 给 往 朝 按 按照 依 依照 根据 随 随着 沿 沿着 经 经过 经由 通过 透过 作为 至 于"
)
_POSTVERBAL_PREPOSITIONS = word_set("于 在 到 至 给 自 向 以 由 往")
_DIRECTIONS = word_set("出 起 上 下 来 去 起来 出来 下来 过来 下去 回来 上去 出去 进来 进去")
_DATE_PART = regex.compile(r"[\d〇零一二三四五六七八九十]+(?:年|月|日|世纪|年代)")
_CLASSIFIERS = word_set("个 种 次 条 名 位 部 座 场 段 所 本 枚 片 家 项 件 张 只 艘 架 届 批 份 颗 间 首 款 类")
_ADVERBS = word_set("同时 最终 此外 此后 首次 一起 当场 随后 长期 其后")
_DATE_UNITS = word_set("年 月 日")


def rename(_: EditableTree, word: Node, head: Node) -> None:
    word.relabel(_RENAMED.get(word.relation, word.relation))
    if word.upos == "PART" and word.relation == "case" and word < head and word.form not in ("的", "之"):
        word.relabel("amod", "ADJ")  # a prefix, such as 大 or 新
    elif word.upos == "PART" and word.relation == "discourse":
        word.relabel("mark" if word.form == "的话" else "discourse:sp")
    elif word.relation in ("mark:rel", "mark:adv"):
        word.upos = "PART"
    elif word.upos == "PRON" and word.relation == "det":
        word.relabel("nmod")
    elif word.form == "将" and word.relation == "advmod":
        word.relabel("aux", "AUX")


def retag_suffix(word: Node) -> None:
    """A suffix that heads its word, and was not joined to it, is a noun."""
    if word.upos == "PART" and word.relation not in _PARTICLE_RELATIONS:
        word.upos = "NOUN"


def attach_localiser(_: EditableTree, word: Node, head: Node) -> None:
    if word < head or word.children or word.relation not in ("acl", "case"):
        return
    if word.form in LIST_ENDINGS:
        word.relabel("case", "PART")
    elif word.form in LOCALISERS or word.upos == "ADP":
        word.relabel("case:loc", "ADP")


def order_date(_: EditableTree, word: Node, head: Node) -> None:
    """The first part of a date is its head."""
    if word.relation not in ("clf", "nmod") or head < word or not _is_date(word) or not _is_date(head):
        return
    if word.dependent("case", "case:loc", "conj"):
        return
    word.promote("flat")
    word.adopt_dependents(head)
    for part in word.dependents("clf", "nmod"):
        if word < part and _is_date(part):
            part.relabel("flat")


def _is_date(word: Node) -> bool:
    return bool(_DATE_PART.fullmatch(word.form))


def attach_classifier(_: EditableTree, word: Node, head: Node) -> None:
    """The number or determiner hangs from the noun, and the classifier from it."""
    is_classifier = word.relation == "clf" or (word.relation == "nmod" and word.form in _CLASSIFIERS)
    if not is_classifier or head < word or word.dependent("case"):
        return
    quantifiers = word.dependents("nummod", "det")
    if word.form in _DATE_UNITS and head.form in _DATE_UNITS:
        word.relabel("nmod")
    elif quantifiers:
        head.adopt_dependents(word)
        word.attach(quantifiers[-1], "clf")


def relabel_number(_: EditableTree, word: Node, head: Node) -> None:
    if word.upos == "NUM" and word.form.startswith("第"):
        word.relabel("amod" if word.relation == "nummod" else word.relation, "ADJ")
    elif word.relation in ("nummod", "amod") and word.form in _QUANTIFIERS:
        word.relabel("det", "DET")
    elif word.relation == "cc" and word.form in ("至", "到") and head.relation == "conj":
        word.relabel("case", "ADP")
        head.relabel("nmod")


def demote_prepositional_verb(_: EditableTree, word: Node, head: Node) -> None:
    """在 and its like are prepositions, unless they are the main predicate."""
    if word.upos != "VERB" or word.form not in _VERBAL_PREPOSITIONS:
        return
    is_modifier = word.relation in ("advcl", "acl", "acl:relcl") or (word.relation == "xcomp" and word < head)
    noun = word.dependent("obj")
    if noun and is_modifier and not word.dependent("nsubj"):
        word.relabel("obl" if word.relation in ("advcl", "xcomp") else "nmod")
        noun.promote("case", "ADP")
        for child in list(word.children):
            if child.relation == "mark:rel":
                child.attach(noun, "case")
            else:
                child.attach(head if noun.relation == "obl" and child < word else noun)


def attach_complement(_: EditableTree, word: Node, head: Node) -> None:
    """GSDSimp makes a marker of whatever follows a verb: 住 在, 称 为, 走 出来."""
    is_marker = word.relation == "mark" and head < word and not word.children
    if not is_marker or (word.upos != "VERB" and word.form not in _POSTVERBAL_PREPOSITIONS):
        return
    nouns = [child for child in head.dependents("obj", "obl") if word < child]
    if word.form in _POSTVERBAL_PREPOSITIONS and nouns:
        nouns[0].relabel("obl")
        word.attach(nouns[0], "case", "ADP")
    else:
        word.relabel("compound:dir" if word.form in _DIRECTIONS else "compound:vv", "VERB")


def promote_name(tree: EditableTree, word: Node, head: Node) -> None:
    """A title before a name hangs from the name."""
    follows_title = head.upos == "NOUN" and not tree.text_between(head, word.subtree()[0]).strip()
    if word.relation == "appos" and word.upos == "PROPN" and follows_title:
        word.promote("nmod")
        for child in head.dependents("case", "case:loc", "cc", "conj", "cop", "nsubj"):
            child.attach(word)


def relabel_modifier(_: EditableTree, word: Node, head: Node) -> None:
    is_bare = not word.dependent("case", "case:loc", "mark:rel")
    if word.relation == "compound" and word.upos == "VERB":
        word.upos = "NOUN"
    elif word.relation == "nmod" and is_bare and word < head and word.upos != "PRON":
        is_title = word.upos == "NOUN" and head.upos == "PROPN"
        word.relabel("nmod" if is_title else "compound")
    elif word.relation == "nmod" and head.upos == "ADJ" and word.dependent("case"):
        word.relabel("obl")
    elif word.relation in ("obl", "obl:tmod") and is_bare and word.form in _ADVERBS:
        word.relabel("advmod", "ADV")
    elif word.relation == "obl" and is_bare and (word.form in TIME_NOUNS or _is_date(word)):
        word.relabel("obl:tmod")
    elif word.relation == "acl:relcl" and head.form in CONTENT_NOUNS:
        word.relabel("acl")


PHRASE_RULES = (
    rename,
    attach_localiser,
    order_date,
    attach_classifier,
    relabel_number,
    demote_prepositional_verb,
    attach_complement,
    promote_name,
    relabel_modifier,
)
