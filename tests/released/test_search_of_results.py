"""Results that an earlier release stored can be searched."""

import pytest

import hypotaxis


@pytest.mark.parametrize("name", ["result.jsonl", "result.parquet", "shards"])
def test_a_released_result_is_searched(released, name):
    path = released / "results" / name
    sources = [record["source"] for record in hypotaxis.report(path, jobs=1).segments]
    verbs = [
        word
        for source in sources
        for sentence in source["sentences"]
        for word, tag in zip(sentence["words"], sentence["upos"], strict=True)
        if tag == "VERB"
    ]
    assert verbs
    assert [hit.match for hit in hypotaxis.search(path, '[upos="VERB"]').hits] == verbs
    assert hypotaxis.search(path, construction="sentence").summary["hits"] >= len(sources)
