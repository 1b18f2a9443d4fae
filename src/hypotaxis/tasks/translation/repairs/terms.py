"""Finds the edits that put a glossary's terms into a draft."""

from collections.abc import Sequence

import numpy as np
import regex

from hypotaxis.core.arrays import Array
from hypotaxis.core.language import Language
from hypotaxis.metrics.quality.term_checks import renderings
from hypotaxis.parsing.glossary import Glossary, TermMatch
from hypotaxis.parsing.inflection import inflected
from hypotaxis.tasks.translation.repairs.aligned_draft import NEARBY_WORDS, NOUN_TAGS, AlignedDraft, Edit

_ARTICLE_TERMS = "said", "the said", "the"
_NOMINAL_RELATIONS = "nsubj", "obj", "obl", "nmod", "compound"  # in which a Chinese verb serves as a noun
_INFLECTED_VERB_TAGS = "VBZ", "VBG", "VBD", "VBN"
_DIGIT_OR_MARK = regex.compile(r"[\d,;()，；（）]")
_PLAIN_ENGLISH = regex.compile(r"[A-Za-z][A-Za-z -]*")
_NUMERAL_CHARACTERS = "()（）0123456789"

Span = tuple[int, int]


def find_term_edits(aligned: AlignedDraft, glossary: Glossary, language: Language) -> list[Edit]:
    """Returns an edit for each term of the source that is not rendered as it should be, where one is safe.

    No edit touches another, or a term that is right. `language` is the source's.
    """
    checks = list(renderings(glossary, aligned.source.side, aligned.draft.side, aligned.links))
    in_draft = {match.term: glossary.rendered(match.term, language, aligned.draft.text) for match, *_ in checks}
    taken = [(rendering.start, rendering.end) for matches in in_draft.values() for rendering in matches]
    edits = []
    for match, linked_span, _, is_right in checks:
        if is_right:
            continue
        term = glossary.renderings[language][match.term][0]
        edit = None
        if term.lower() in _ARTICLE_TERMS:
            edit = _replace_article(aligned, match, term)
        else:
            if linked_span and _is_free(*linked_span, taken):
                edit = _replace_linked_words(aligned, match, linked_span, term)
            if not edit and not in_draft[match.term]:
                edit = _insert_noun(aligned, match, term, taken)
        if edit and _is_free(edit.start, edit.end, taken):
            taken.append((edit.start, edit.end))
            edits.append(edit)
    return edits


def _is_free(start: int, end: int, taken: Sequence[Span]) -> bool:
    return not any(taken_start < end and start < taken_end for taken_start, taken_end in taken)


def _replace_article(aligned: AlignedDraft, match: TermMatch, term: str) -> Edit | None:
    """Puts a term such as *said* in place of the *the* of the phrase that translates the source's next word."""
    source, draft, links = aligned
    next_word = np.searchsorted(source.starts, match.end)
    partners = links[links[:, 0] == next_word, 1]
    if not len(partners):
        return None
    word = partners[0]
    while word > 0 and draft.upos[word] != "DET" and draft.upos[word - 1] in ("DET", "ADJ", "NOUN"):
        word -= 1
    if draft.side.words[word].lower() == "the" and source.side.words[next_word] != "的":
        return Edit(draft.starts[word], draft.ends[word], term)
    return None


def _replace_linked_words(aligned: AlignedDraft, match: TermMatch, linked_span: Span, term: str) -> Edit | None:
    """Puts a term in place of the words that its source is linked to, in their number or tense."""
    source_words = aligned.source.overlapping(match.start, match.end)
    run = _replaceable_run(aligned, source_words, linked_span)
    if not len(run):
        return None
    first, last = run[0], run[-1]
    text: str | None = term
    if aligned.draft.side.language != "zh" and _PLAIN_ENGLISH.fullmatch(term):
        text = _inflect_like(term, aligned, first, last, source_words[-1])
    if text is None:
        return None
    return Edit(int(aligned.draft.starts[first]), int(aligned.draft.ends[last]), text)


def _replaceable_run(aligned: AlignedDraft, source_words: Array, linked_span: Span) -> Array:
    """Returns the most partners of the source's words that no number, mark or partner of another word separates."""
    _, draft, links = aligned
    start, end = linked_span
    words = np.flatnonzero((draft.starts >= start) & (draft.ends <= end))
    from_term = np.isin(links[:, 0], source_words)
    partners = links[from_term, 1]
    partners_of_others = np.setdiff1d(links[~from_term, 1], partners)

    must_stay = np.isin(words, partners_of_others) | (draft.upos[words] == "NUM")
    must_stay |= [bool(_DIGIT_OR_MARK.search(draft.form(word))) for word in words.tolist()]
    stretches = np.split(np.where(must_stay, -1, words), np.flatnonzero(must_stay))
    runs: list[Array] = [stretch[np.isin(stretch, partners)] for stretch in stretches]
    return max(runs, key=len)


def _inflect_like(term: str, aligned: AlignedDraft, first: int, last: int, source_word: int) -> str | None:
    """Returns an English term in the form of the draft's words from `first` to `last`, or None if it has no such."""
    source, draft, _ = aligned
    words = term.split()
    first_tag = draft.xpos[first]
    if first == last and first_tag in _INFLECTED_VERB_TAGS and draft.relations[first] != "amod":
        if source.upos[source_word] == "VERB" or first_tag == "VBZ":
            verb = inflected(words[0], first_tag)
            if not verb:
                return None
            words[0] = verb
    elif draft.xpos[last] == "NNS":
        head = words.index("of") - 1 if "of" in words else -1
        words[head] = inflected(words[head], "NNS") or words[head]
    return " ".join(words)


def _insert_noun(aligned: AlignedDraft, match: TermMatch, term: str, taken: Sequence[Span]) -> Edit | None:
    """Puts a noun in after its neighbour, unless a pronoun without a link may stand for it there."""
    source, draft, links = aligned
    source_words = source.overlapping(match.start, match.end)
    is_noun = np.isin(source.upos[source_words], NOUN_TAGS) | np.isin(
        source.relations[source_words], _NOMINAL_RELATIONS
    )
    anchor = aligned.anchor_before(match.start, reach=len(source))
    next_word = 0 if anchor is None else anchor + 1
    nearby = np.arange(max(next_word - NEARBY_WORDS, 0), min(next_word + NEARBY_WORDS + 1, len(draft)))
    unlinked_nearby = np.setdiff1d(nearby, links[:, 1])
    if not is_noun.any() or "PRON" in draft.upos[unlinked_nearby]:
        return None

    # The neighbour keeps its numeral, and an article stays before the term.
    while next_word < len(draft) and draft.text[draft.starts[next_word]] in _NUMERAL_CHARACTERS:
        next_word += 1
    if next_word < len(draft) and draft.upos[next_word] == "DET":
        next_word += 1
    offset = _step_out_of(taken, int(draft.ends[next_word - 1]) if next_word else 0)
    return Edit(offset, offset, term)


def _step_out_of(spans: Sequence[Span], offset: int) -> int:
    """Moves an offset to the right until it is inside none of the spans."""
    while True:
        ends = [end for start, end in spans if start < offset < end]
        if not ends:
            return offset
        offset = ends[0]
