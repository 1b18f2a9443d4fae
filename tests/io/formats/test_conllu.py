from pathlib import Path

import pytest
from building import conllu
from udtools.validator import Validator

import hypotaxis
from hypotaxis.io.formats.conllu import format_conllu, read_conllu, read_segments

COLUMNS = "starts", "ends", "lemmas", "upos", "xpos", "features", "heads", "relations"


def test_what_is_written_reads_back():
    for sentence in hypotaxis.parse(["He  can't\xa0go_# now.", "他说：“_ 好 。”"]):
        ((comments, read_back),) = read_conllu(format_conllu(sentence, {"sent_id": "7"}).split("\n"), "test")
        assert comments == {"sent_id": "7", "text": sentence.text}
        assert all((getattr(read_back, name) == getattr(sentence, name)).all() for name in COLUMNS)


def test_what_parse_writes_passes_the_validators_first_level(write):
    lines = [f"It{space}rains{space}{space}now." for space in "\u3000\xa0\u202f\u2003\u2028\x85\x0b\x1f \t"]
    lines += ["雨\u3000停了。", "The cafe\u0301 has 5 \u2126.", "\uf90a很贵。"]
    hypotaxis.parse(lines, glossary=["It rains"], output="r.conllu")
    assert Validator(lang="ud", level=1).validate_files(["r.conllu"]).passed()
    assert "\tSpacesAfter=\\u3000\\u3000\n" in Path("r.conllu").read_text("utf-8")


def test_ranges_and_empty_nodes_are_no_words():
    first, second, _, _ = conllu("do/0/root n't/1/advmod").split("\n")
    lines = ["# text = don't", "1-2\tdon't" + "\t_" * 8, first, "1.1\tgo" + "\t_" * 8, second]
    ((_, sentence),) = read_conllu(lines, "test")
    assert sentence.words == ["do", "n't"]
    assert sentence.starts.tolist() == [0, 2]


def test_line_comments_bring_the_segments_back():
    text = "".join(f"# line = {line}\n{conllu('a/0/root')}" for line in (2, 2, 4))
    assert [len(segment) for segment in read_segments(text.split("\n"), "test")] == [0, 2, 0, 1]


def test_joined_outputs_stay_apart():
    text = f"# lines = 2\n# line = 1\n{conllu('a/0/root')}" * 2
    assert [len(segment) for segment in read_segments(text.split("\n"), "test")] == [1, 0, 1, 0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (conllu("a/0/root b/0/root"), "ending at line 2.*one root"),
        (conllu("a/0/root b/3/dep c/2/dep"), "one tree"),
        (conllu("a/0/root b/9/dep"), "one tree"),
        (conllu("a/_/root"), "line 1.*number of its head"),
        (conllu("a/0/root").replace("\t", " "), "line 1.*10 columns"),
        (conllu("a/0/root").strip() + "\n" + conllu("b/0/root"), "line 2.*empty line between"),
    ],
)
def test_a_broken_file_is_refused_with_its_place(text, message):
    with pytest.raises(hypotaxis.InputError, match=message):
        list(read_conllu(text.split("\n"), "test"))
