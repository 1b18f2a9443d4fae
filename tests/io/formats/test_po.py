import pytest
from reading import PAIRS, read_rows, sample

from hypotaxis import InputError, InputWarning


def test_a_fuzzy_entry_has_no_translation(write):
    path = write("a.po", sample("pairs.po").replace('msgctxt "a"', '#, fuzzy\nmsgctxt "a"'))
    with pytest.warns(InputWarning, match="1 fuzzy"):
        assert read_rows(path) == [["门开了。", ""], PAIRS[1]]


def test_a_line_separator_ends_no_message(write):
    assert read_rows(write("a.po", sample("pairs.po").replace("light went", "light\u2028went"))) == PAIRS


TEMPLATE = r"""# A title.
msgid ""
msgstr ""
"Language: \n"
"Content-Type: text/plain; charset=CHARSET\n"
"Plural-Forms: nplurals=INTEGER; plural=EXPRESSION;\n"

#: b.py:3 a.py:1
msgid ""
"Close the **valve**, check\n"
"the lid.\n"
msgstr ""
#. For the translator.
#, c-format
msgid "One file was deleted."
msgid_plural "%d files were deleted."
msgstr[0] ""
msgstr[1] ""

msgid "Open ``a.txt`` and check the <b>lid</b>."
msgstr ""

#, fuzzy
msgid "Open the valve."
msgstr   "开阀。"

#~ msgid "Old"
#~ msgstr "旧"
"""
DRAFT = r"""# A title.
msgid ""
msgstr ""
"Language: zh_CN\n"
"Content-Type: text/plain; charset=UTF-8\n"
"Plural-Forms: nplurals=1; plural=0;\n"

#: b.py:3 a.py:1
#, fuzzy
msgid ""
"Close the **valve**, check\n"
"the lid.\n"
msgstr ""
"关闭 **阀门**，检查\n"
"盖子。\n"
#. For the translator.
#, fuzzy, c-format
msgid "One file was deleted."
msgid_plural "%d files were deleted."
msgstr[0] "已删除 %d 个文件。"

#, fuzzy
msgid "Open ``a.txt`` and check the <b>lid</b>."
msgstr "打开 ``a.txt``，检查<b>盖子</b>。"

#, fuzzy
msgid "Open the valve."
msgstr   "开阀。"

#~ msgid "Old"
#~ msgstr "旧"
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_template_comes_back_with_fuzzy_drafts(written_back, newline):
    assert written_back("a.po", TEMPLATE.replace("\n", newline)) == DRAFT.replace("\n", newline)


def test_translations_are_replaced_only_on_request(written_back):
    text = 'msgid ""\nmsgstr "Language: zh\\n"\n\nmsgid "Open the valve."\nmsgstr "开阀。"\n'
    assert written_back("a.po", text, overwrite="unconfirmed") == text
    assert written_back("a.po", text, overwrite="all").endswith('fuzzy\nmsgid "Open the valve."\nmsgstr "打开阀门。"\n')


def test_the_only_plural_form_renders_the_plural(write):
    text = DRAFT.replace("#, fuzzy, c-format\n", "").replace("#, fuzzy\n", "")
    assert read_rows(write("a.po", text))[1] == ["%d files were deleted.", "已删除 %d 个文件。"]


def test_a_file_that_is_cut_short_is_refused(written_back):
    with pytest.raises(InputError, match="line 4: the entry has no msgstr"):
        written_back("a.po", 'msgid "Open the valve."\nmsgstr ""\n\nmsgid "Close the valve."\n')
