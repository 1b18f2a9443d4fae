"""ASTrED's measures, against their definitions written out. A link is (source word, target word)."""

from itertools import combinations

from apted import APTED
from apted.helpers import Tree
from building import groups, joined, links, segments, side
from hypothesis import given, settings
from hypothesis import strategies as st

from hypotaxis.core.words import Words
from hypotaxis.metrics.indices.astred import count_astred
from hypotaxis.metrics.measure import by_segment

KEYS = "word_cross", "seq_cross", "sacr_cross", "label_changes", "ted"


def astred(*batch):
    sources, targets, word_links = zip(*batch, strict=True)
    rows = by_segment(count_astred(Words.of(sources), Words.of(targets), word_links))
    return [{key: row[f"astred_{key}"] for key in KEYS} for row in rows]


def words_of(group):
    """Returns the source words and the target words of some links."""
    return {source for source, _ in group}, {target for _, target in group}


def crossings(link_groups):
    first_words = [tuple(map(min, words_of(group))) for group in link_groups]
    return sum(
        (source - other_source) * (target - other_target) < 0
        for (source, target), (other_source, other_target) in combinations(first_words, 2)
    )


def singletons(pairs):
    return [[pair] for pair in pairs]


def greedy_groups(pairs, is_valid):
    """Takes the valid runs of links, from the longest down. Each link that is left is a group."""
    taken = []
    remaining = list(pairs)
    for size in range(len(pairs), 1, -1):
        for start in range(len(pairs) - size + 1):
            run = pairs[start : start + size]
            if set(run) <= set(remaining) and is_valid(run):
                taken.append(run)
                remaining = [pair for pair in remaining if pair not in run]
    return taken + singletons(remaining)


def is_block(run):
    """Each of several source words is linked to each of several target words."""
    sources, targets = words_of(run)
    return min(len(sources), len(targets)) > 1 and len(sources) * len(targets) == len(run)


def is_sequence(run, all_pairs):
    sources, targets = words_of(run)
    is_closed = all((source, target) in run for source, target in all_pairs if source in sources or target in targets)
    is_contiguous = all(max(words) - min(words) + 1 == len(words) for words in (sources, targets))
    return is_closed and is_contiguous and (is_block(run) or not crossings(singletons(run)))


def is_subtree(words, heads):
    return sum(heads[word] not in words for word in words) == 1


def labelled_tree(heads, linked_words):
    """Labels each word with the number of its group, given each group's words on this side."""
    labels = {word: number for number, words in enumerate(linked_words) for word in words} | {-1: "root"}

    def node(word):
        return Tree(labels.get(word, ""), *(node(child) for child, head in enumerate(heads) if head == word))

    return node(-1)


def by_definition(source, target, word_links):
    pairs = sorted(map(tuple, word_links.tolist()))
    source_heads, source_relations = joined(source)
    target_heads, target_relations = joined(target)

    def is_syntactic(run):
        sources, targets = words_of(run)
        is_connected = is_subtree(sources, source_heads) and is_subtree(targets, target_heads)
        return is_sequence(run, pairs) and (is_block(run) or is_connected)

    sequences = greedy_groups(pairs, lambda run: is_sequence(run, pairs))
    source_tree = labelled_tree(source_heads, [sources for sources, _ in groups(word_links)])
    target_tree = labelled_tree(target_heads, [targets for _, targets in groups(word_links)])
    return {
        "word_cross": crossings(singletons(pairs)),
        "seq_cross": crossings(sequences),
        "sacr_cross": crossings([group for run in sequences for group in greedy_groups(run, is_syntactic)]),
        "label_changes": sum(source_relations[i] != target_relations[j] for i, j in pairs),
        "ted": APTED(source_tree, target_tree).compute_edit_distance() if len(source) and len(target) else 0,
    }


def test_the_worked_example_and_a_block():
    chinese = side("她/4/nsubj 在/3/case 家/4/obl 修/0/root 钟/4/obj")
    english = side("She/2/nsubj repairs/0/root clocks/2/obj at/5/case home/2/obl")
    worked, block = astred(
        (chinese, english, links("0-0 1-3 2-4 3-1 4-2")), (chinese, english, links("0-0 0-1 1-0 1-1"))
    )
    assert worked == {"word_cross": 4, "seq_cross": 1, "sacr_cross": 1, "label_changes": 0, "ted": 2}
    assert block["word_cross"] == 1
    assert block["seq_cross"] == 0


@st.composite
def diagonal_segments(draw):
    """Draws links in diagonal runs, since random ones seldom make a sequence."""
    source, target, seeds = draw(segments())
    pairs = {(i + step, j + step) for i, j in seeds.tolist()[:3] for step in range(draw(st.integers(1, 4)))}
    return source, target, links(" ".join(f"{i}-{j}" for i, j in sorted(pairs) if i < len(source) and j < len(target)))


@settings(max_examples=150)
@given(st.lists(segments() | diagonal_segments(), min_size=1, max_size=3))
def test_against_the_definitions(batch):
    assert astred(*batch) == [by_definition(*segment) for segment in batch]
