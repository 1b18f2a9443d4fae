from hypothesis import given
from hypothesis import strategies as st

from hypotaxis.core.categorical import Categorical

STRINGS = st.lists(st.text("a的", max_size=2))


@given(STRINGS, STRINGS)
def test_queries_agree_with_asking_each_row(rows, chosen):
    column = Categorical.of(rows)
    assert column.is_in(chosen).tolist() == [row in chosen for row in rows]
    assert column.map(len, int).tolist() == list(map(len, rows))
