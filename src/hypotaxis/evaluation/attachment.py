"""The scores of the Universal Dependencies shared task of 2018, and three more on the shape of trees."""

from collections import Counter
from collections.abc import Iterable
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np

from hypotaxis.core.sentence import Sentence
from hypotaxis.core.tree import ancestors, depths

SCORES = "Words", "UPOS", "XPOS", "UFeats", "AllTags", "Lemmas", "UAS", "LAS", "CLAS", "MLAS", "BLEX"
BANDS = 10, 20, 30, 50  # the longest sentence of each band but the last, in gold words

_FUNCTIONAL = frozenset("aux cop mark det clf case cc".split())
_CONTENT = frozenset(
    "nsubj obj iobj csubj ccomp xcomp obl vocative expl dislocated advcl advmod discourse nmod appos nummod acl amod "
    "conj fixed flat compound list parataxis orphan goeswith reparandum root dep".split()
)
_FEATURES = frozenset(
    "PronType NumType Poss Reflex Foreign Abbr Gender Animacy Number Case Definite Degree VerbForm Mood Tense Aspect "
    "Voice Evident Polarity Person Polite".split()
)
Span = tuple[int, int]


class _Word(NamedTuple):
    place: int
    upos: str
    xpos: str
    features: frozenset[str]
    lemma: str
    head: Span | None
    relation: str
    helpers: list[tuple[object, ...]]  # its function words


def letters(sentence: Sentence) -> list[str]:
    """Its words without spaces. Two words are the same word if they cover the same of these characters."""
    return ["".join(word.split()) for word in sentence.words]


def _words(sentence: Sentence) -> dict[Span, _Word]:
    spans, words = list(pairwise(accumulate(map(len, letters(sentence)), initial=0))), []
    columns = sentence.upos, sentence.xpos, sentence.features, sentence.lemmas, sentence.heads, sentence.relations
    for at, (upos, xpos, features, lemma, head, relation) in enumerate(zip(*columns, strict=True)):
        universal = frozenset(own for own in features.split("|") if own.partition("=")[0] in _FEATURES)
        words.append(
            _Word(at, upos, xpos, universal, lemma, spans[head] if head >= 0 else None, relation.split(":")[0], [])
        )
    for span, word, head in zip(spans, words, sentence.heads, strict=True):
        if word.relation in _FUNCTIONAL and head >= 0:
            words[head].helpers.append((span, word.relation, word.upos, word.features))
    return dict(zip(spans, words, strict=True))


def _right(gold: _Word, found: _Word) -> list[str]:
    """The scores that a correctly bounded word counts towards."""
    upos, xpos, features = gold.upos == found.upos, gold.xpos == found.xpos, gold.features == found.features
    lemma, head = gold.lemma in ("_", found.lemma), gold.head == found.head
    arc = head and gold.relation == found.relation
    content = arc and gold.relation in _CONTENT
    morphology = content and upos and features and gold.helpers == found.helpers
    marks = (
        True,
        upos,
        xpos,
        features,
        upos and xpos and features,
        lemma,
        head,
        arc,
        content,
        morphology,
        content and lemma,
    )
    return [score for score, right in zip(SCORES, marks, strict=True) if right]


def path_lengths(heads: np.ndarray) -> np.ndarray:
    """Arcs between every two words."""
    over = np.eye(len(heads), dtype=np.float32)
    for below, above in ancestors(heads):
        over[below, above] = 1
    return over.sum(1)[:, None] + over.sum(1) - 2 * over @ over.T


def compare(gold: Sentence, found: Sentence) -> Counter[str]:
    """Counts that add up over sentences. The two spell the same text."""
    ours, theirs = _words(gold), _words(found)
    counts: Counter[str] = Counter({"sentences": 1, "gold": len(ours), "found": len(theirs)})
    for side, words in ("gold", ours), ("found", theirs):
        counts.update(f"{side}:{word.relation}" for word in words.values())
        counts[f"{side} content"] = sum(word.relation in _CONTENT for word in words.values())
    shared = [(word, theirs[span]) for span, word in ours.items() if span in theirs]
    for one, other in shared:
        counts.update(right := _right(one, other))
        counts[f"right:{one.relation}"] += "LAS" in right
    heights = [depths(own.heads)[own.upos != "PUNCT"].max(initial=0) for own in (gold, found)]
    kept = np.array([(one.place, other.place) for one, other in shared if one.relation != "punct"], int).reshape(-1, 2)
    paths = [path_lengths(own.heads)[np.ix_(at, at)] for own, at in zip((gold, found), kept.T, strict=True)]
    counts["depth error"], counts["path error"] = int(abs(heights[0] - heights[1])), int(abs(paths[0] - paths[1]).sum())
    counts["paths"] = len(kept) * (len(kept) - 1)
    return counts


def share(part: float, whole: float, scale: float = 100) -> float | None:
    return scale * part / whole if whole else None


def scores(counts: Counter[str]) -> dict[str, float | None]:
    """F1 in percent."""
    words, content = counts["gold"] + counts["found"], counts["gold content"] + counts["found content"]
    return {key: share(2 * counts[key], content if key in ("CLAS", "MLAS", "BLEX") else words) for key in SCORES}


def shape(counts: Counter[str]) -> dict[str, float | None]:
    arcs, right = (counts[side] - counts[f"{kind}:punct"] for side, kind in (("gold", "gold"), ("LAS", "right")))
    return {
        "depth_error": share(counts["depth error"], counts["sentences"], 1),
        "dependency_coverage": share(right, arcs, 1),
        "path_length_deviation": share(counts["path error"], counts["paths"], 1),
    }


def band(size: int) -> str:
    low = max((edge for edge in BANDS if edge < size), default=0)
    return next((f"{low + 1}-{edge}" for edge in BANDS if size <= edge), f"{low + 1}+")


def attachment_scores(pairs: Iterable[tuple[Sentence, Sentence]]) -> dict[str, Any]:
    """All scores of (gold, found) sentences: in all, by length and by relation."""
    bands: dict[str, Counter[str]] = {band(size): Counter() for size in (*BANDS, BANDS[-1] + 1)}
    for gold, found in pairs:
        bands[band(len(gold))].update(compare(gold, found))
    total: Counter[str] = sum(bands.values(), Counter())
    names = sorted(
        {key.partition(":")[2] for key in total if ":" in key}, key=lambda name: (-total[f"gold:{name}"], name)
    )
    relations = {name: [total[f"{kind}:{name}"] for kind in ("gold", "found", "right")] for name in names}
    return {
        "sentences": total["sentences"],
        "words": total["gold"],
        "scores": scores(total),
        "shape": shape(total),
        "by_length": {
            name: {"sentences": own["sentences"]} | scores(own) | shape(own) for name, own in bands.items() if own
        },
        "by_relation": {
            name: {
                "gold": gold,
                "precision": share(n, found),
                "recall": share(n, gold),
                "f1": share(2 * n, gold + found),
            }
            for name, (gold, found, n) in relations.items()
        },
    }
