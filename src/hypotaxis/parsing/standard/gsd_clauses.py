"""Brings the clauses of a GSDSimp tree to the standard. Each rule takes one word, which may be the root."""

from hypotaxis.core.chinese_words import COORDINATORS, PIVOT_VERBS, SUBORDINATORS, word_set
from hypotaxis.parsing.standard.editable import EditableTree, Node

_SUBJECTS = "nsubj", "nsubj:pass", "csubj"
_CHAIN_RELATIONS = "conj", "parataxis"
_PURPOSE_MARKERS = word_set("以 来 以便 以免 以期 从而")
_INSTRUMENTAL_VERBS = word_set("利用 使用 采用 运用 借助")
_LIGHT_VERBS = word_set("进行 加以 予以 作出 做出 受 受到 遭 遭到 得到")
_PIVOTING_VERBS = PIVOT_VERBS | word_set("有 没有 只有")
_PAUSES = frozenset("，,；;：:")


def _is_predicate(word: Node) -> bool:
    return word.upos in ("VERB", "ADJ") or word.dependent("cop", "nsubj") is not None


def relabel_marker(_: EditableTree, word: Node) -> None:
    """GSDSimp's `mark` covers adverbs and conjunctions, and its `case` covers subordinators."""
    head = word.head
    if not head:
        return
    if word.relation == "mark" and word.upos in ("ADV", "SCONJ"):
        if word.form in COORDINATORS:
            word.relabel("cc", "CCONJ")
        elif word.form in SUBORDINATORS:
            word.relabel("mark", "SCONJ")
        elif word.form == "所":
            word.relabel("mark", "PART")
        else:
            word.relabel("advmod", "ADV")
    elif word.relation in ("case", "case:loc") and word.upos == "ADP" and _is_predicate(head):
        word.relabel("mark", "SCONJ" if word.form in SUBORDINATORS else "ADP")


def relabel_adverbial_clause(_: EditableTree, word: Node) -> None:
    """GSDSimp makes a complement of a clause with 如果, 因为 or 之后."""
    stands_before_head = word.head is not None and word < word.head
    if word.relation in ("ccomp", "xcomp") and stands_before_head:
        word.relabel("advcl")


def mark_agent(_: EditableTree, word: Node) -> None:
    """被 or 由 before an agent is its preposition."""
    if word.relation == "aux:pass" and word.head:
        agents = [subject for subject in word.head.dependents("nsubj", "obl") if word < subject]
        if agents and not agents[0].dependent("case"):
            agents[0].relabel("obl:agent")
            word.attach(agents[0], "case", "ADP")
    elif word.upos == "VERB" and word.form in ("由", "以", "随着", "经过", "通过"):
        clause = word.dependent("ccomp", "xcomp")
        agent = clause and clause.dependent("nsubj")
        if clause and word < clause and not word.dependent("obj"):
            clause.promote("mark", "ADP")
            clause.adopt_dependents(word)
            if agent and word.form in ("由", "以"):
                agent.relabel("obl:agent" if word.form == "由" else "obl")
                word.attach(agent, "case")


def demote_copula(_: EditableTree, word: Node) -> None:
    """Emphatic 是 before a verb phrase is a copula."""
    predicate = word.dependent("xcomp")
    if word.form == "是" and word.upos == "VERB" and predicate and not word.dependent("obj"):
        predicate.promote("cop", "AUX")
        predicate.adopt_dependents(word)


def raise_pivot(_: EditableTree, word: Node) -> None:
    """In 让 他 走, the pivot is the object of the first verb. What follows 进行 is an object too."""
    clause = word.dependent("ccomp", "xcomp")
    if not clause or word.dependent("obj"):
        return
    pivot = clause.dependent("nsubj", "nsubj:pass")
    if word.form in _PIVOTING_VERBS and pivot:
        pivot.attach(word, "obj")
        clause.relabel("xcomp")
    elif word.form in _LIGHT_VERBS and not clause.children:
        clause.relabel("obj", "NOUN")


def _is_chain_link(tree: EditableTree, clause: Node, head: Node) -> bool:
    """Tells whether a clause before its head is the head's equal, though GSDSimp hangs it below."""
    if clause.relation not in ("advcl", "acl") or not _is_predicate(clause) or not _is_predicate(head):
        return False
    if clause.dependent("mark", "mark:rel", "mark:adv") or clause.form in _INSTRUMENTAL_VERBS:
        return False
    last_word = clause.subtree()[-1]
    pause_follows = not _PAUSES.isdisjoint(tree.text[last_word.end : last_word.end + 2])
    return pause_follows or any(clause < conjunction for conjunction in head.dependents("cc"))


def _put_first_clause_on_top(links: list[Node], head: Node) -> None:
    """Makes the first link the head of the chain. What stands before a link modifies that link."""
    first = links[0]
    for child in list(head.children):
        later_links = [link for link in links if child < link]
        if child.relation in ("mark:rel", *_CHAIN_RELATIONS):
            child.attach(first)
        elif child not in links and later_links:
            child.attach(later_links[0])
    first.promote("parataxis")
    for link in links[1:]:
        link.attach(first, "parataxis")


def head_chain_by_first_clause(tree: EditableTree, word: Node) -> None:
    """GSDSimp heads run-on clauses by the last, and a clause of purpose above the clause that it serves."""
    links = [child for child in word.children if child < word and _is_chain_link(tree, child, word)]
    purpose_marker = next((mark for mark in word.dependents("mark") if mark.form in _PURPOSE_MARKERS), None)
    if purpose_marker and not links:
        links = [clause for clause in word.dependents("advcl") if clause < purpose_marker][-1:]
    if not links:
        return
    _put_first_clause_on_top(links, word)
    if purpose_marker:
        word.attach(links[-1], "advcl")


def flatten_chain(_: EditableTree, word: Node) -> None:
    """All later clauses of a chain hang from the first."""
    head = word.head
    if word.relation == "parataxis" and head and head.head and head.relation == "parataxis" and head < word:
        word.attach(head.head)


def label_chain(tree: EditableTree, word: Node) -> None:
    """A later clause is `conj` if it shares a subject or has a conjunction, and hangs from its subject's clause."""
    subject_clause = word
    for clause in word.dependents("parataxis"):
        is_aside = tree.text[: clause.subtree()[0].start].endswith(("(", "（"))
        if clause < word or is_aside or not _is_predicate(clause):
            continue
        if clause.dependent(*_SUBJECTS):
            clause.relabel("conj" if clause.dependent("cc") else "parataxis")
            subject_clause = clause
        else:
            clause.attach(subject_clause, "conj")


CLAUSE_RULES = (
    relabel_marker,
    mark_agent,
    demote_copula,
    raise_pivot,
    relabel_adverbial_clause,
    head_chain_by_first_clause,
    flatten_chain,
    label_chain,
)
