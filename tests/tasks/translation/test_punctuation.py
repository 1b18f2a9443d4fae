import pytest

from hypotaxis.tasks.translation.punctuation import full_width


@pytest.mark.parametrize(
    ("source", "draft", "expected"),
    [
        ("", "他说: 好, 走吧; 行吗? 行!", "他说：好，走吧；行吗？行！"),
        ("", "盖子 (3) 开了.", "盖子（3）开了。"),
        ("", '他说"好"......', "他说“好”……"),
        ("", "共1,000.5元,10:30到,比例1:2", "共1,000.5元，10:30到，比例1:2"),
        ("In 2020 300 came", "到2020,300人来了", "到2020，300人来了"),
        ("1,2-dichloroethane of Acme, Inc.", "1,2-二氯乙烷,来自Acme, Inc.", "1,2-二氯乙烷，来自Acme, Inc."),
        ("Call f(x, y).", "调用f(x, y).", "调用f(x, y)。"),
        ("", "见https://example.org/a?b=1,以及{0:N2}和%(name)s", "见https://example.org/a?b=1，以及{0:N2}和%(name)s"),
        ("", "1. 好的 :)", "1. 好的 :)"),
        ("", "Hello, world!", "Hello, world!"),
    ],
)
def test_marks_become_full_width_only_in_chinese_prose(source, draft, expected):
    assert full_width(draft, source) == expected
    assert full_width(expected, source) == expected
