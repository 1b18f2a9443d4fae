import pytest
from reading import PAIRS, read_rows

from hypotaxis import InputError

OPENING = "[Script Info]\nTitle: demo\n\n[V4+ Styles]\nStyle: Default,Arial,20\n\n[Events]\n"


def event(second, text, style="Default", kind="Dialogue"):
    return f"{kind}: 0,0:00:0{second}.00,0:00:0{second}.90,{style},,0,0,0,,{text}\n"


def test_both_languages_in_one_event(write):
    events = [event(second, rf"{source}\N{{\fs14}}{target}") for second, (source, target) in enumerate(PAIRS)]
    assert read_rows(write("no_suffix", OPENING + "".join(events))) == PAIRS


def test_a_track_for_each_language(write):
    events = [event(second, pair[side], f"s{side}") for side in (0, 1) for second, pair in enumerate(PAIRS)]
    assert read_rows(write("a.ass", OPENING + "".join(events))) == PAIRS


def test_comments_drawings_and_effects_are_no_text(write):
    events = [
        event(1, "Check this.", kind="Comment"),
        event(2, r"{\p1}m 0 0 l 9 9{\p0}Well,\hthe {\i1}door{\i0}\Nopened."),
        event(3, r"{\blur3}Go."),
        event(3, "Go."),
    ]
    assert read_rows(write("a.ass", OPENING + "".join(events))) == [["Well, the door opened."], ["Go."]]


@pytest.mark.parametrize("line", ["Dialogue: 0,0:00:01.00,0:00:02.00,Go.", event("x", "Go.")])
def test_a_faulty_event_is_refused_with_its_line(write, line):
    with pytest.raises(InputError, match="line 8"):
        read_rows(write("a.ass", OPENING + line))
