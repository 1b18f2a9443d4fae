"""What the network's output codes mean."""

from dataclasses import dataclass, field
from os.path import commonprefix


@dataclass(frozen=True)
class Labels:
    tags: list[str]  # UPOS, XPOS and features, with a space between
    lemmas: list[str]  # rules
    relations: list[str]
    inflected: dict[str, str] = field(default_factory=dict)  # the lemmas that a treebank gives, by `inflection`

    def __or__(self, other: "Labels") -> "Labels":
        """With the other's labels too. Ours keep their codes."""
        pairs = (self.tags, other.tags), (self.lemmas, other.lemmas), (self.relations, other.relations)
        tags, lemmas, relations = ([*dict.fromkeys(ours + theirs)] for ours, theirs in pairs)
        return Labels(tags, lemmas, relations, self.inflected | other.inflected)

    def lemma(self, word: str, upos: str, xpos: str, rule: str) -> str:
        return self.inflected.get(inflection_key(word, upos, xpos)) or apply_rule(word, rule)


def inflection_key(word: str, upos: str, xpos: str) -> str:
    return f"{word.lower()} {upos} {xpos}"


def lemma_rule(word: str, lemma: str) -> str:
    """`L2y`: lower the case, cut two characters, add y. `K` keeps the case."""
    case, word = ("L", word.lower()) if lemma.islower() else ("K", word)
    kept = len(commonprefix([word, lemma]))  # noqa: RUF071
    return "K0" if lemma == "_" or len(word) - kept > 9 else f"{case}{len(word) - kept}{lemma[kept:]}"


def apply_rule(word: str, rule: str) -> str:
    """A rule that cuts more than there is, or leaves nothing, was meant for another word."""
    stem = word.lower() if rule[0] == "L" else word
    kept = len(stem) - int(rule[1])
    return (stem[:kept] + rule[2:] if kept >= 0 else "") or stem
