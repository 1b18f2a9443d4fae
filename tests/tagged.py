"""Sentences with given words, tags and vectors, for tests that must not depend on the shipped parser."""

from itertools import accumulate

import numpy as np

from hypotaxis.core.arrays import l2_normalize, lengths, string_array
from hypotaxis.core.hashing import stable_hash
from hypotaxis.core.language import detect_language
from hypotaxis.core.segment import Side
from hypotaxis.core.sentence import Sentence

VECTOR_WIDTH = 32


def tagged_sentence(spec, offset=0):
    """From `word/TAG` with spaces between. Vectors are random, and each word hangs from the next."""
    words, tags = zip(*(token.split("/") for token in spec.split()), strict=True)
    language = detect_language("".join(words))
    separator = " " if language == "en" else ""
    starts = np.array([0, *accumulate(len(word + separator) for word in words[:-1])])
    root = max(index for index, tag in enumerate(tags) if tag != "PUNCT")
    heads = np.arange(1, len(words) + 1).clip(max=root)
    heads[root] = -1
    relations = string_array("punct" if tag == "PUNCT" else "dep" for tag in tags)
    relations[root] = "root"
    vectors = [np.random.default_rng(stable_hash(word.lower())).normal(size=VECTOR_WIDTH) for word in words]
    return Sentence(
        text=separator.join(words),
        language=language,
        starts=starts,
        ends=starts + lengths(words),
        lemmas=string_array(word.lower().removesuffix("s") or word for word in words),
        upos=string_array(tags),
        xpos=string_array("_" for _ in words),
        features=string_array("_" for _ in words),
        heads=heads,
        relations=relations,
        vectors=l2_normalize(np.array(vectors, np.float32)),
        offset=offset,
    )


def tagged_side(*specs):
    sentences = []
    text = ""
    for spec in specs:
        sentences.append(tagged_sentence(spec, len(text)))
        text += sentences[-1].text
    return Side(text, sentences)
