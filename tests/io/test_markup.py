import pytest
from reading import read_rows

from hypotaxis import InputError
from hypotaxis.core.limits import MAX_XML_TAGS
from hypotaxis.io.markup import _CHUNK_SIZE, without_tags

OPENING = '<tmx><header srclang="zh"/><body><tu><tuv lang="zh"><seg>'
CLOSING = "</seg></tuv></tu></body></tmx>"


def memory_with_entity(declarations):
    return f"<!DOCTYPE tmx [{declarations}]>{OPENING}门&e;{CLOSING}"


@pytest.mark.parametrize("in_first_chunk", range(1, 7))
def test_a_character_reference_is_read_across_chunks(write, in_first_chunk):
    text = OPENING.ljust(_CHUNK_SIZE - in_first_chunk) + "门&#x0B;开了。" + CLOSING
    assert read_rows(write("a.tmx", text)) == [["门 开了。"]]


def test_a_tag_that_is_spoken_of_stays():
    text = "Use <b> or </script>, if a < b and <h1> fits."
    assert without_tags(text) == text


def test_an_entity_reaches_no_other_file(write):
    secret = write("secret.txt", "hidden").absolute()
    write("outside.dtd", '<!ENTITY e "hidden">')
    assert read_rows(write("a.tmx", memory_with_entity('<!ENTITY e "开了">'))) == [["门开了"]]
    for declaration in f'<!ENTITY e SYSTEM "{secret.as_uri()}">', '<!ENTITY % p SYSTEM "outside.dtd">%p;':
        with pytest.raises(InputError, match="not well-formed"):
            read_rows(write("b.tmx", memory_with_entity(declaration)))


def test_entities_cannot_multiply(write):
    levels = "".join(f'<!ENTITY l{level} "{f"&l{level - 1};" * 10}">' for level in range(1, 10))
    with pytest.raises(InputError, match="not well-formed"):
        read_rows(write("a.tmx", memory_with_entity(f'<!ENTITY l0 "ha">{levels}<!ENTITY e "&l9;">')))


def test_tags_past_the_limit_are_refused(write):
    with pytest.raises(InputError, match="tags in one unit"):
        read_rows(write("a", "<tmx>" + "<a/>" * (MAX_XML_TAGS + 1)))
