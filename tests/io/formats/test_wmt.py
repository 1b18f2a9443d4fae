from reading import PAIRS, read_rows, sample


def test_a_document_that_nobody_translated_keeps_its_segments(write):
    document = '<doc id="z"><src lang="zh"><p><seg id="1">水开了。</seg></p></src></doc></dataset>'
    assert read_rows(write("a.xml", sample("wmt.xml").replace("</dataset>", document))) == [*PAIRS, ["水开了。", ""]]
