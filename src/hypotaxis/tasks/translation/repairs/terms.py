"""Finds the edits that put a glossary's terms into a draft.

An edit only ever exchanges one name of a thing, an act or a property for another. Where the words that would go may say
anything more, such as a negation or a degree, there is no edit. No term is put in where the draft has nothing for it.
"""

from collections.abc import Sequence

import numpy as np
import regex

from hypotaxis.core.arrays import Array
from hypotaxis.core.language import HAN, Language
from hypotaxis.core.word_frequency import UNSEEN_ZIPF, zipf
from hypotaxis.io.splicing import Edit
from hypotaxis.metrics.faults.polarity import Polarity, has_affix, has_degree
from hypotaxis.metrics.faults.term_checks import renderings
from hypotaxis.parsing.glossary import Glossary, TermMatch, is_part_of_word
from hypotaxis.parsing.inflection import base_forms, inflected, plural_of_phrase
from hypotaxis.tasks.translation.repairs.aligned_draft import AlignedDraft, WordColumns
from hypotaxis.tasks.translation.repairs.dictionary import NOUN_TAGS

_ARTICLE_TERMS = "said", "the said", "the"
_CONTENT_TAGS = "NOUN", "PROPN", "VERB", "ADJ", "ADV"
_FUNCTION_TAGS = "DET", "ADP", "PUNCT", "AUX"
_INFLECTED_VERB_TAGS = "VBZ", "VBG", "VBD", "VBN"
_GRADED_TAGS = "JJR", "JJS", "RBR", "RBS"
_MODIFIER_RELATIONS = "amod", "compound", "advmod", "nmod", "flat"
_LOCALIZERS = "上", "下", "中", "内", "里"
_REPLACEABLE = regex.compile(r"[\p{L} -]+")
_PLAIN_ENGLISH = regex.compile(r"[A-Za-z][A-Za-z -]*")
_WORD = regex.compile(r"\p{Han}|\p{L}+")

Span = tuple[int, int]


def is_article(rendering: str) -> bool:
    return rendering.lower() in _ARTICLE_TERMS


def find_term_edits(aligned: AlignedDraft, glossary: Glossary, language: Language) -> list[Edit]:
    """Returns an edit for each term of the source that is not rendered as it should be, where one is safe.

    No edit touches another, or a term that is right. `language` is the source's.
    """
    checks = list(renderings(glossary, aligned.source.side, aligned.draft.side, aligned.links))
    taken = [
        (rendering.start, rendering.end)
        for term in {check.occurrence.term for check in checks}
        for rendering in glossary.rendered(term, language, aligned.draft.text)
    ]
    edits = []
    for match in (check.occurrence for check in checks if not check.right):
        term = glossary.renderings[language][match.term][0]
        edit = _replace_article(aligned, match, term) if is_article(term) else _replace_synonym(aligned, match, term)
        if edit and _is_free(edit.start, edit.end, taken):
            taken.append((edit.start, edit.end))
            edits.append(edit)
    return edits


def _is_free(start: int, end: int, taken: Sequence[Span]) -> bool:
    return not any(taken_start < end and start < taken_end for taken_start, taken_end in taken)


def _replace_article(aligned: AlignedDraft, match: TermMatch, term: str) -> Edit | None:
    """Puts a term such as *said* in place of the *the* of the phrase that translates the source's next word."""
    source, draft, links, _ = aligned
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


def _replace_synonym(aligned: AlignedDraft, match: TermMatch, term: str) -> Edit | None:
    """Puts a term in place of the words that translate its source and nothing else, in their number or tense."""
    source, draft, links, _ = aligned
    source_words = source.overlapping(match.start, match.end)
    run = _rendering_run(aligned, source_words, term)
    if not len(run):
        return None
    start = int(draft.starts[run[0]])
    end = int(draft.ends[run[-1]])
    is_safe = (
        _REPLACEABLE.fullmatch(draft.text, start, end)
        and not _has_loose_neighbour(source, source_words, links[:, 0])
        and not _has_loose_neighbour(draft, run, links[:, 1])
        and (_stems(draft.form(run[-1])) & _stems(term) or aligned.is_attested(source_words[-1], run[-1]))
        and _is_whole_rendering(aligned, source_words, run, term)
        and not _says_more(draft, run, term)
        and not _repeats_neighbour(draft, run, term)
        and not _adds_words(draft, run, term)
        and _has_certain_sense(source, source_words, draft.text[start:end], term)
        and _has_same_polarity(Polarity(source.text), match, Polarity(draft.text), (start, end))
    )
    text = _in_same_form(term, aligned, run, source_words[-1]) if is_safe else None
    return Edit(start, end, text) if text else None


def _stems(text: str) -> set[str]:
    return {stem for word in _WORD.findall(text.lower()) for stem in base_forms(word, True)}


def _is_part_of(word: str, term: str) -> bool:
    return bool(_stems(word) & _stems(term)) if word.isascii() else word in term


def _rendering_run(aligned: AlignedDraft, source_words: Array, term: str) -> Array:
    """Returns the draft's words for the source's, or none unless they stand together and translate no other word.

    A word without a link is among them only if it is a hyphen or a part of the term.
    """
    source, draft, links, _ = aligned
    from_term = np.isin(links[:, 0], source_words)
    partners = np.unique(links[from_term, 1])
    content_partners = partners[~np.isin(draft.upos[partners], _FUNCTION_TAGS)]
    if not len(content_partners):
        return content_partners
    claimed = set(links[~from_term & (source.upos[links[:, 0]] != "PUNCT"), 1].tolist())

    def belongs(word: int) -> bool:
        return 0 <= word < len(draft) and word not in claimed and _is_part_of(draft.form(word), term)

    first = content_partners[0]
    last = content_partners[-1]
    while belongs(first - 1):
        first -= 1
    while belongs(last + 1):
        last += 1
    run = np.arange(first, last + 1)
    has_stranger = any(word not in partners and draft.form(word) != "-" and not belongs(word) for word in run.tolist())
    return run[:0] if has_stranger or not claimed.isdisjoint(run.tolist()) else run


def _is_whole_rendering(aligned: AlignedDraft, source_words: Array, run: Array, term: str) -> bool:
    """Tells whether a run renders all of the source's words, and is itself no fragment of a word or of a compound."""
    source, draft, links, _ = aligned
    start = draft.starts[run[0]]
    end = draft.ends[run[-1]]
    content_words = source_words[np.isin(source.upos[source_words], _CONTENT_TAGS)]
    if not np.isin(content_words, links[:, 0]).all():
        return False
    if draft.text.endswith("/", 0, start) or draft.text.startswith("/", end):
        return False  # the term may be both alternatives, as in "lifting/lowering"
    precedes_noun = run[-1] + 1 < len(draft) and draft.upos[run[-1] + 1] == "NOUN"
    if precedes_noun and all(_is_part_of(draft.form(word), term) for word in run.tolist()):
        return False  # the noun may be the rest of the term, as in "nozzle holder" for "nozzle base"
    if draft.side.language == "en":
        is_garbled = zipf(draft.form(word).lower() for word in run.tolist() if draft.form(word) != "-") <= UNSEEN_ZIPF
        return not is_garbled.any() and not HAN.search(draft.text, max(start - 1, 0), end + 1)
    follows_content = run[0] > 0 and draft.upos[run[0] - 1] in (*_CONTENT_TAGS, "NUM")
    is_suffix = follows_content and (end - start == 1 or len(draft.form(run[0] - 1)) == 1)
    has_suffix = precedes_noun and len(draft.form(run[-1] + 1)) == 1
    loses_localizer = draft.text.endswith(_LOCALIZERS, start, end) and not term.endswith(_LOCALIZERS)
    return not (is_suffix or has_suffix or loses_localizer or is_part_of_word(draft.text, start, end))


def _has_loose_neighbour(words: WordColumns, run: Array, linked: Array) -> bool:
    """Tells whether a word beside a run has no link, so that its meaning may be within the run's translation."""
    for step, edge in (-1, run[0]), (1, run[-1]):
        neighbour = edge + step
        is_hyphenated = 0 <= neighbour < len(words) and words.form(neighbour) == "-"
        if is_hyphenated:
            neighbour += step
        if 0 <= neighbour < len(words) and neighbour not in linked and words.relations[neighbour] != "clf":
            modifier = neighbour if step < 0 else edge
            is_in_phrase = words.relations[modifier] in _MODIFIER_RELATIONS or len(words.form(neighbour)) == 1
            if is_hyphenated or (is_in_phrase and words.upos[neighbour] in (*_CONTENT_TAGS, "NUM")):
                return True
    return False


def _says_more(draft: WordColumns, run: Array, term: str) -> bool:
    """Tells whether a word that would go has a negation, a degree, an affix or a number that the term has not."""
    for word in run.tolist():
        form = draft.form(word)
        if _is_part_of(form, term) and draft.xpos[word] not in _GRADED_TAGS:
            continue
        if draft.xpos[word] in _GRADED_TAGS or draft.upos[word] not in (*_CONTENT_TAGS, "PUNCT", "PART"):
            return True
        if Polarity(form).most or has_affix(form) or has_degree(form):
            return True
    return False


def _repeats_neighbour(draft: WordColumns, run: Array, term: str) -> bool:
    """Tells whether the term says what a word beside the run says already."""
    neighbours = [word for word in (run[0] - 1, run[-1] + 1) if 0 <= word < len(draft)]
    return any(draft.upos[word] in _CONTENT_TAGS and _is_part_of(draft.form(word), term) for word in neighbours)


def _adds_words(draft: WordColumns, run: Array, term: str) -> bool:
    """Tells whether an English term would say more than the run, as *inner side* does for *side*.

    A link to such a run is often a stray one, from a term that the draft has elsewhere or lacks.
    """
    words = [draft.form(word) for word in run.tolist() if draft.form(word) != "-"]
    if draft.side.language != "en" or len(_WORD.findall(term)) <= len(words):
        return False
    return len(words) == 1 or all(_is_part_of(word, term) for word in words)


def _has_certain_sense(source: WordColumns, words: Array, replaced: str, term: str) -> bool:
    """An English term must be a noun that ends its phrase, or *low-power battery* would get the term *power battery*.

    If it is one common word, as *gear* is in *landing gear*, the draft must have the term's short form, as 阀 of 阀门.
    """
    if source.side.language == "zh":
        return True
    first, last = words[0], words[-1]
    goes_on = last + 1 < len(source) and source.upos[last + 1] in NOUN_TAGS
    if source.upos[last] != "NOUN" or goes_on or source.text.endswith("-", 0, source.starts[first]):
        return False
    if not source.is_ambiguous(words):
        return True
    is_compounded = first > 0 and source.upos[first - 1] in ("NOUN", "VERB")
    return not is_compounded and len(replaced) == 1 and len(term) == 2 and replaced in term


def _has_same_polarity(source: Polarity, match: TermMatch, draft: Polarity, span: Span) -> bool:
    """Holds if both sides negate the stretch alike, and no negation of the source is hidden in a word."""
    negations = source.negations_of(match.start, match.end)
    if negations > 1 or negations != draft.negations_of(*span):
        return False
    if source.is_qualified(match.start, match.end) != draft.is_qualified(*span):
        return False
    return source.least <= draft.least <= source.most


def _in_same_form(term: str, aligned: AlignedDraft, run: Array, source_word: int) -> str | None:
    """Returns a term in the form of the draft's words, or None if it has none or would not fit their grammar."""
    source, draft, _, dictionary = aligned
    first, last = run[0], run[-1]
    is_noun_for_noun = draft.upos[last] in NOUN_TAGS and dictionary.may_be_noun(term)
    if draft.side.language == "zh" or not _PLAIN_ENGLISH.fullmatch(term):
        return term if is_noun_for_noun else None
    if is_noun_for_noun and source.is_nominal(source_word):
        return plural_of_phrase(term) if draft.xpos[last] in ("NNS", "NNPS") else term
    if draft.upos[last] == "ADJ" == dictionary.usual_tag(term):
        return term
    if draft.upos[last] != "VERB" or _is_part_of(draft.form(last), term):
        return None

    # A verb's preposition is its own: "consists of" cannot become "comprises of".
    has_preposition = last + 1 < len(draft) and draft.upos[last + 1] == "ADP" and draft.form(last + 1) != "by"
    # With the roles reversed, "slips do not occur" would become "slips do not generate".
    roles = {draft.relations[word] for word in draft.dependents(last)}
    source_roles = {source.relations[word] for word in source.dependents(source_word)}
    if "obj" in source_roles and "nsubj" in roles and "obj" not in roles:
        return None
    verb, *rest = term.split()
    if first != last or has_preposition or source.is_nominal(source_word) or not inflected(verb, "VBG"):
        return None
    form = inflected(verb, draft.xpos[last]) if draft.xpos[last] in _INFLECTED_VERB_TAGS else verb
    return " ".join([form, *rest]) if form else None
