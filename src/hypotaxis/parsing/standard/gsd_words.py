"""Cuts a GSDSimp tree's words as the standard does. GSDSimp splits off affixes, and joins adverbs to verbs."""

import regex

from hypotaxis.core.chinese_words import word_set
from hypotaxis.core.language import HAN
from hypotaxis.parsing.standard.editable import EditableTree, Node

_MAX_DERIVED_LENGTH = 8  # characters
_MAX_NAME_LENGTH = 4
_PERSON_SUFFIXES = word_set("人 者 家 员 语 文 队 军 学 性 式")  # make a common noun even of a name
_ADJECTIVE_SUFFIXES = word_set("性 式 型 级 状")
_BOUND_PREFIXES = word_set("总 副 非 超 半 准 微 主 正 不 反 亚 子 分")
_BOUND_COMPLEMENTS = word_set("于 为 到 自 成 出 起 上 见 有 予 以")
_DATE_PART = regex.compile(
    r"""
      (?:\d{3,4}|[〇零一二三四五六七八九]{4}) 年
    | (?:\d{1,2}|[一二三四五六七八九十]{1,3}) (?:月|日|世纪|年代)
    | \d{4} 年代
    """,
    regex.VERBOSE,
)
_ADVERB_AND_VERB = regex.compile(
    r"""
      (?P<adverb> 也|就|都|不|则|亦|却|才|并不|便|仍|又|均|即|正|更|乃 ) (?: 是|为 )
    | (?P<adverb> 不|未 ) (?: 会|能|可|要|想|敢|应|愿|得|可以 )
    | (?P<adverb> 只|还|仍|也|都|约|共 ) (?: 有|能 )
    """,
    regex.VERBOSE,
)
_ADVERB_AND_ADJECTIVE = regex.compile(r"(?P<adverb>最|更|较|很|太|极)\p{Han}")
_DETERMINER_AND_NOUN = regex.compile(r"(?P<determiner>[这那每各该此])[个种次年天日位项校片秒剧地处市镇省]")
_SET_PHRASES = word_set("因此 为此 自此 从此 由此 为何 随之")
_WHOLE_WORDS = word_set("很多 这些 那些 最近 最后 最初 最终 只有 不得")


def _touches(left: Node, right: Node) -> bool:
    return left.end == right.start


def _join_suffix(tree: EditableTree, suffix: Node) -> None:
    """图书 馆 becomes 图书馆."""
    stem = next((child for child in suffix.dependents("compound") if _touches(child, suffix)), None)
    if not stem or not HAN.search(stem.form) or suffix.end - stem.start > _MAX_DERIVED_LENGTH:
        return
    if suffix.form == "化":
        upos = "NOUN" if suffix.relation in ("nsubj", "obj", "obl", "nmod", "compound") else "VERB"
    elif suffix.form in _ADJECTIVE_SUFFIXES and suffix.relation in ("nmod", "amod") and stem.upos != "PROPN":
        upos = "ADJ"
        suffix.relabel("amod")
    else:
        upos = "PROPN" if stem.upos == "PROPN" and suffix.form not in _PERSON_SUFFIXES else "NOUN"
    tree.merge(stem, upos)


def _is_one_name(first: Node, second: Node) -> bool:
    """Tells a surname before a given name, or a direction before a place."""
    is_short = len(first.form) == 1 and len(second.form) <= 2 and not first.children
    return is_short and second.upos == "PROPN" and (first.upos == "PROPN" or first.form in "东西南北中")


def _join_to_next(tree: EditableTree, word: Node, head: Node) -> None:
    """Joins a prefix, a surname or a date's number to its head."""
    joined = word.form + head.form
    is_prefix = word.upos == "PART" and word.relation == "case"
    is_bound_prefix = is_prefix and (word.form in _BOUND_PREFIXES or len(head.form) == 1)
    is_date = word.relation == "nummod" and not word.dependent("conj") and _DATE_PART.fullmatch(joined)
    if joined in _SET_PHRASES:
        tree.merge(word, "ADV")
        head.relabel("advmod" if head.relation == "obl" else head.relation)
    elif is_bound_prefix or is_date or (word.relation == "nmod" and _is_one_name(word, head)):
        tree.merge(word)


def _join_to_previous(tree: EditableTree, word: Node, head: Node) -> None:
    """Joins a bound complement or a given name to its head."""
    joined = head.form + word.form
    is_complement = word.upos == "VERB" and word.relation == "mark" and word.form in _BOUND_COMPLEMENTS
    is_given_name = word.relation == "flat:name" and HAN.match(head.form) and len(head.form) <= 2
    is_whole_name = is_given_name and len(joined) <= _MAX_NAME_LENGTH
    if (is_complement and len(head.form) == 1) or is_whole_name or joined in ("随着", "接着", "沿着", "借着"):
        tree.merge(word)


def _split(tree: EditableTree, word: Node) -> None:
    if word.form in _WHOLE_WORDS:
        return
    if word.upos in ("AUX", "VERB") and (match := _ADVERB_AND_VERB.fullmatch(word.form)):
        adverb = tree.split_off(word, len(match["adverb"]), "ADV", "advmod")
        if word.head and word.relation in ("cop", "aux"):
            adverb.attach(word.head)
    elif word.upos == "ADJ" and _ADVERB_AND_ADJECTIVE.fullmatch(word.form):
        tree.split_off(word, 1, "ADV", "advmod")
    elif word.upos in ("DET", "NOUN") and _DETERMINER_AND_NOUN.fullmatch(word.form):
        tree.split_off(word, 1, "DET", "det")
        word.relabel("clf" if word.relation == "det" else word.relation, "NOUN")


def recut_words(tree: EditableTree) -> None:
    for word in tree:
        if word.upos == "PART":
            _join_suffix(tree, word)
    for word in tree:
        if word.head and _touches(word, word.head):
            _join_to_next(tree, word, word.head)
        elif word.head and _touches(word.head, word):
            _join_to_previous(tree, word, word.head)
    for word in tree:
        _split(tree, word)
