import pytest
from reading import PAIRS, read_rows, tsv

import hypotaxis
from hypotaxis import InputError

JAPANESE = ["子どもたちは最初、触るのを怖がっていました。", "雨がやんで、空も暗くなりました。"]
FRENCH = ["La porte s'est ouverte toute seule.", "La lumière s'est éteinte dans la nuit."]


def test_a_japanese_file_or_list_is_refused(write):
    with pytest.raises(InputError, match=r"ja\.txt is in Japanese"):
        read_rows(write("ja.txt", "\n".join(JAPANESE)))
    with pytest.raises(InputError, match="the source is in Japanese"):
        read_rows(JAPANESE)


def test_a_french_translation_is_refused_as_a_file_and_as_a_named_column(write):
    with pytest.raises(InputError, match=r"fr\.txt is in French"):
        read_rows([source for source, _ in PAIRS], write("fr.txt", "\n".join(FRENCH)))
    table = [["zh", "en", "fr"], *([*pair, text] for pair, text in zip(PAIRS, FRENCH, strict=True))]
    with pytest.raises(InputError, match="fr, is in French"):
        read_rows(write("a.tsv", tsv(table)), columns=["zh", "fr"])


def test_a_single_pair_is_flagged(write):
    rows = [*PAIRS * 4, [JAPANESE[1], "The rain stopped and it got dark."], [PAIRS[0][0], FRENCH[0]]]
    segments = hypotaxis.analyze(write("a.tsv", tsv(rows)), jobs=1).segments
    assert ["other_language" in segment["translations"][0]["flags"] for segment in segments] == [False] * 8 + [True] * 2
