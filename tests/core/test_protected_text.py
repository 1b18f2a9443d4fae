import pytest

from hypotaxis.core.protected_text import blank_protected, find_protected, has_free_letter


@pytest.mark.parametrize(
    "protected",
    [
        *r"{} {0} {name} {0:N2} {用户} ${days} {{user}} %s %1$s %(name)s %.2f %1 %PATH% $HOME &nbsp; \n".split(),
        *r"<b> </b> <br/> <0> [b] {\an8} help@example.org www.example.org example.org/a notes.txt 192.0.2.1".split(),
        *r"C:\Users\demo\notes.txt D:\文档\报告.docx \\host\share /usr/local/bin ~/.config ./run.sh".split(),
        *"10⁵ 3×10⁻⁶ 10^5 1½ ¾ cm² H₂O Ca²⁺ ①".split(),
        "https://example.org/a_(b)?c=1&d=%20#e",
        r"C:\Program Files (x86)\App",
        '<a href="a.html" title="Go, now">',
        "{{ user.name }}",
        "{n, plural, one {# file} other {# files}}",
    ],
)
@pytest.mark.parametrize("frame", ["见@然后。", "See @.", "Go (to @), now"])
def test_protected_text_is_found_whole(protected, frame):
    assert [stretch.text for stretch in find_protected(frame.replace("@", protected))] == [protected]


@pytest.mark.parametrize(
    "text",
    [
        "50% of it, 5%s, 20 % sure",
        "and/or 和/或 mg/L/h 1/2/2020 输入/输出/控制",
        "a<b and c>d, x < 5",
        "It costs $5, or US$ 6.",
        "e.g. Fig. 1.2.3 [0012]",
        "the set {a, b}",
    ],
)
def test_prose_is_not_protected(text):
    assert blank_protected(text) == text


def test_a_free_letter_is_one_outside_all_protected_stretches():
    assert not any(map(has_free_letter, ["", "12 %s {name}", "<b>H₂O</b> www.example.org"]))
    assert all(map(has_free_letter, ["门", "%s left", "<b>3</b> x"]))
