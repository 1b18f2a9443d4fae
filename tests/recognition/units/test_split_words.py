from hypotaxis.core.words import Words
from hypotaxis.pipeline.loading import load_model
from hypotaxis.recognition.units.split import split_sentences, split_words


def test_sides_of_several_sentences_are_split_as_their_sentences_are_alone():
    texts = [
        "天黑了。因为外面下着很大的雨，我们只好留在家里看书，弟弟却一个人跑到河边去钓鱼了。",
        "",
        "……",
        "It was late. The old pump had stopped working again, and nobody in the village knew how to mend it.",
    ]
    words = Words.of(load_model().parser.sides(texts))
    alone = [split.records() for sentence in words.sentences for split in split_sentences([sentence], 8)]
    assert [split.records() for split in split_words(words, 8)] == alone
    assert sum(len(units) > 1 for units in alone) == 2
