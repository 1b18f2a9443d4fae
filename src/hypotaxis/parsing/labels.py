"""What a network's output codes mean."""

from dataclasses import dataclass, field
from os.path import commonprefix

from hypotaxis.parsing.lemma_table import corrected_lemma

_KEEP_WORD = "K0"
_MAX_CUT = 9  # a rule has one digit for it


@dataclass(frozen=True)
class Labels:
    tags: list[str]  # UPOS, XPOS and features, with spaces between
    lemmas: list[str]  # as `lemma_rule` writes them
    relations: list[str]
    inflected: dict[str, str] = field(default_factory=dict)  # the lemmas that a treebank gives, by `inflection_key`
    follow_standard: bool = False  # whether all the Chinese trees that were learned from are in the standard

    def __or__(self, other: "Labels") -> "Labels":
        """Returns these labels, with their codes unchanged, and then the other's."""
        return Labels(
            list(dict.fromkeys(self.tags + other.tags)),
            list(dict.fromkeys(self.lemmas + other.lemmas)),
            list(dict.fromkeys(self.relations + other.relations)),
            self.inflected | other.inflected,
            self.follow_standard and other.follow_standard,
        )

    def lemma(self, word: str, upos: str, xpos: str, rule: str) -> str:
        from_treebank = self.inflected.get(inflection_key(word, upos, xpos))
        return from_treebank or corrected_lemma(word, xpos, apply_rule(word, rule))


def inflection_key(word: str, upos: str, xpos: str) -> str:
    return f"{word.lower()} {upos} {xpos}"


def lemma_rule(word: str, lemma: str) -> str:
    """Returns how to make the lemma. `L3y` lowers the case, cuts three characters and adds y; `K` keeps the case."""
    case = "K"
    if lemma.islower():
        case = "L"
        word = word.lower()
    shared = len(commonprefix([word, lemma]))  # noqa: RUF071
    cut = len(word) - shared
    if lemma == "_" or cut > _MAX_CUT:
        return _KEEP_WORD
    return f"{case}{cut}{lemma[shared:]}"


def apply_rule(word: str, rule: str) -> str:
    """Returns the lemma. A rule that cuts more than there is, or leaves nothing, changes only the case."""
    case, cut, suffix = rule[0], int(rule[1]), rule[2:]
    if case == "L":
        word = word.lower()
    if cut > len(word):
        return word
    return word[: len(word) - cut] + suffix or word
