"""The table of English inflections, which corrects the lemmas that a network's rules make up, such as *potatoe*."""

from functools import cache

import orjson

from hypotaxis.core.shipped import SHIPPED

PATH = SHIPPED / "inflections.json"  # for each word class, each inflected form with its lemmas, the likeliest first
WORD_CLASSES = "noun", "verb", "adjective"  # adverbs are compared as adjectives are
_CLASS_OF_TAG = {
    "NNS": "noun",
    **dict.fromkeys(["VBZ", "VBD", "VBN", "VBG"], "verb"),
    **dict.fromkeys(["JJR", "JJS", "RBR", "RBS"], "adjective"),
}


@cache
def _table() -> dict[str, dict[str, str]]:
    return orjson.loads(PATH.read_bytes())


def lemmas_of(form: str, word_class: str) -> list[str]:
    """Returns the words of this class that a lower-case form is an inflection of."""
    return _table()[word_class].get(form, "").split()


def corrected_lemma(word: str, penn_tag: str, predicted: str) -> str:
    """Returns the predicted lemma, unless the tag is that of an inflection and the table has only other lemmas."""
    if penn_tag not in _CLASS_OF_TAG:
        return predicted
    lemmas = lemmas_of(word.lower(), _CLASS_OF_TAG[penn_tag])
    if not lemmas or predicted.lower() in lemmas:
        return predicted
    return lemmas[0]
