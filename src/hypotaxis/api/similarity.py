"""`similarity`: how alike two words or phrases are in meaning."""

from hypotaxis.core.errors import InputError
from hypotaxis.core.options import ModelName
from hypotaxis.pipeline.loading import load_model
from hypotaxis.tasks.classification.hierarchy import Concepts, load_hierarchy
from hypotaxis.tasks.classification.similarity import phrase_similarity


def similarity(a: str, b: str, *, concepts: Concepts = None, model: ModelName = "fast") -> float:
    """Tells how alike two words or phrases are in meaning. It warns of words that it does not know.

    Args:
        a: A word or a phrase, in Chinese or English. Letter case does not matter.
        b: Another, in either language.
        concepts: WordNet's folder, thesauri in the format of Cilin, or both. An installed WordNet is used unless one
            is given.
        model: `fast`, `accurate`, `accurate+labse`, or a folder from `train_parser`. It finds the words, and gives the
            vectors if the shipped table lacks one.

    Returns:
        The cosine of their vectors, which is at most 1. Where they are in one language and the hierarchy knows both,
        it is averaged with the cosine of their concepts.

    Raises:
        InputError: If either has no letter or digit.
    """
    if not all(isinstance(phrase, str) and any(map(str.isalnum, phrase)) for phrase in (a, b)):
        raise InputError("Give two words or phrases, each as a string that is not empty.")
    return phrase_similarity(a, b, load_model(model).without_links.parser, load_hierarchy(concepts))
