"""Recognises trees in GSDSimp's conventions, as Stanza and UDPipe make them, and brings them to the standard."""

import numpy as np

from hypotaxis.core.chinese_words import LIST_ENDINGS, LOCALISERS, SUBORDINATORS
from hypotaxis.core.normalization import normalize
from hypotaxis.core.sentence import Sentence
from hypotaxis.parsing.standard.editable import EditableTree
from hypotaxis.parsing.standard.gsd_clauses import CLAUSE_RULES
from hypotaxis.parsing.standard.gsd_phrases import PHRASE_RULES, retag_suffix
from hypotaxis.parsing.standard.gsd_words import recut_words

_STANDARD_RELATIONS = frozenset(["case:loc", "obl:tmod", "compound:vv", "compound:dir"])  # which GSDSimp lacks
_GSD_RELATIONS = frozenset(["nmod:tmod", "flat:name", "flat:foreign", "csubj:pass"])
_GSD_TAGGED_RELATIONS = frozenset(
    [
        ("ADV", "mark"),  # 也, 但
        ("VERB", "mark"),  # the 于 of 位于
        ("PRON", "det"),
        ("SCONJ", "mark:rel"),  # 的, since release 2.13
        ("PART", "discourse"),
        *(("PART", relation) for relation in ("nsubj", "obj", "obl", "nmod", "compound", "conj", "appos", "root")),
    ]
)
_LINKING_WORDS = frozenset("也 都 就 还 又 则 却 才 而 并 但".split())


def _is_gsd_arc(form: str, upos: str, relation: str, head_upos: str, head_relation: str, follows_head: bool) -> bool:
    if relation == "mark":
        return form in _LINKING_WORDS
    if relation == "case":
        is_subordinator = upos == "ADP" and head_upos == "VERB" and form in SUBORDINATORS
        return is_subordinator or (follows_head and upos == "ADP" and form in LOCALISERS)
    if relation == "acl":
        return follows_head and (form in LOCALISERS or form in LIST_ENDINGS)
    return (relation == "nummod" and head_relation == "clf") or (
        relation == "advcl" and form == "在" and upos == "VERB"
    )


def follows_gsd(sentence: Sentence) -> bool:
    """Tells whether a Chinese tree has a label or an arc that GSDSimp uses and the standard does not."""
    if sentence.language != "zh" or not _STANDARD_RELATIONS.isdisjoint(sentence.relations):
        return False
    tagged_relations = zip(sentence.upos, sentence.relations, strict=True)
    if not (_GSD_RELATIONS.isdisjoint(sentence.relations) and _GSD_TAGGED_RELATIONS.isdisjoint(tagged_relations)):
        return True
    heads = sentence.heads
    follows_head = heads < np.arange(len(heads))
    forms = map(normalize, sentence.words)
    of_heads = sentence.upos[heads], sentence.relations[heads]
    return any(map(_is_gsd_arc, forms, sentence.upos, sentence.relations, *of_heads, follows_head))


def standardize(sentence: Sentence, keep_words: bool = False) -> Sentence:
    """Converts a tree that follows GSDSimp, and returns any other as it is."""
    return convert_gsd(sentence, keep_words) if follows_gsd(sentence) else sentence


def convert_gsd(sentence: Sentence, keep_words: bool = False) -> Sentence:
    """Converts a tree that is known to follow GSDSimp. With `keep_words`, only its tags and arcs change."""
    tree = EditableTree(sentence)
    if not keep_words:
        recut_words(tree)
    for word in tree:
        retag_suffix(word)
    for phrase_rule in PHRASE_RULES:
        for word in tree:
            if word.head:
                phrase_rule(tree, word, word.head)
    for clause_rule in CLAUSE_RULES:
        for word in tree:
            clause_rule(tree, word)
    return tree.sentence()
