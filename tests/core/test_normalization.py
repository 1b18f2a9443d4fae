import pytest

import hypotaxis
from hypotaxis.core.normalization import fold_look_alikes, normalize

LOOK_ALIKES = {
    "居⺠看⻅⻢路上的⻩⾊汽⻋。": "居民看见马路上的黄色汽车。",
    "为了⽅便⽤⼾使⽤⽂件，我们增加了⼀个⼯具。": "为了方便用户使用文件，我们增加了一个工具。",
    "⾭年\uf967坐⻋。": "青年不坐车。",
}


@pytest.mark.parametrize(("text", "usual"), LOOK_ALIKES.items())
def test_look_alikes_get_the_words_grades_and_terms_of_the_usual_characters(text, usual):
    assert normalize(text) == usual
    parsed, usual_parsed = hypotaxis.analyze([text, usual], jobs=1).segments
    assert parsed["source"]["text"] == text
    assert (
        list(map(fold_look_alikes, parsed["source"]["sentences"][0]["words"]))
        == usual_parsed["source"]["sentences"][0]["words"]
    )
    assert hypotaxis.grade(text, jobs=1)[0]["score"] == hypotaxis.grade(usual, jobs=1)[0]["score"]
    assert hypotaxis.terms([text] * 4, jobs=1) == hypotaxis.terms([usual] * 4, jobs=1)
