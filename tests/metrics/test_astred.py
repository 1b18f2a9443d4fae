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


def counted(*given):
    ours, theirs, linked = zip(*given, strict=True)
    rows = by_segment(count_astred(Words.of(ours), Words.of(theirs), linked))
    return [[row[f"astred_{key}"] for key in KEYS] for row in rows]


def crossed(groups):
    return sum(
        (a[0][0] - b[0][0]) * (min(a, key=lambda own: own[1])[1] - min(b, key=lambda own: own[1])[1]) < 0
        for a, b in combinations(groups, 2)
    )


def greedy(pairs, valid):
    found, left = [], list(pairs)
    for size in range(len(pairs), 1, -1):
        for window in (pairs[at : at + size] for at in range(len(pairs) - size + 1)):
            if set(window) <= set(left) and valid(window):
                found.append(window)
                left = [own for own in left if own not in window]
    return found + [[own] for own in left]


def by_definition(ours, theirs, linked):
    pairs, trees = sorted(map(tuple, linked.tolist())), [joined(ours), joined(theirs)]

    def block(window):
        sizes = [len(set(own)) for own in zip(*window, strict=True)]
        return min(sizes) > 1 and sizes[0] * sizes[1] == len(window)

    def sequence(window):
        a, b = map(set, zip(*window, strict=True))
        closed = all((i, j) in window for i, j in pairs if i in a or j in b)
        solid = all(max(own) - min(own) + 1 == len(own) for own in (a, b))
        return closed and solid and (block(window) or not crossed([[own] for own in window]))

    def connected(window):
        sides = zip(map(set, zip(*window, strict=True)), trees, strict=True)
        return sequence(window) and (
            block(window) or all(sum(heads[at] not in own for at in own) == 1 for own, (heads, _) in sides)
        )

    def node(at, word):
        label = next(
            (number for number, own in enumerate(groups(linked)) if word in own[at]), "root" if word < 0 else ""
        )
        return Tree(label, *(node(at, own) for own, head in enumerate(trees[at][0]) if head == word))

    runs = greedy(pairs, sequence)
    return [
        crossed([[own] for own in pairs]),
        crossed(runs),
        crossed([own for run in runs for own in greedy(run, connected)]),
        sum(trees[0][1][i] != trees[1][1][j] for i, j in pairs),
        APTED(node(0, -1), node(1, -1)).compute_edit_distance() if len(ours) and len(theirs) else 0,
    ]


def test_the_worked_example_and_a_block():
    chinese = side("她/4/nsubj 在/3/case 家/4/obl 修/0/root 钟/4/obj")
    english = side("She/2/nsubj repairs/0/root clocks/2/obj at/5/case home/2/obl")
    found = counted((chinese, english, links("0-0 1-3 2-4 3-1 4-2")), (chinese, english, links("0-0 0-1 1-0 1-1")))
    assert found[0] == [4, 1, 1, 0, 2]
    assert found[1][:2] == [1, 0]


@st.composite
def in_stretches(draw):
    """Random links seldom make a sequence group."""
    ours, theirs, linked = draw(segments())
    cells = {(i + at, j + at) for i, j in linked.tolist()[:3] for at in range(draw(st.integers(1, 4)))}
    return ours, theirs, links(" ".join(f"{i}-{j}" for i, j in sorted(cells) if i < len(ours) and j < len(theirs)))


@settings(max_examples=150)
@given(st.lists(segments() | in_stretches(), min_size=1, max_size=3))
def test_against_the_definitions(given):
    assert counted(*given) == [by_definition(*own) for own in given]
