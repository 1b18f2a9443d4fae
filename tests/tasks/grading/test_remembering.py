from hypotaxis import parse
from hypotaxis.tasks.grading.remembering import once_per_sentence, remembering


def test_a_sentence_is_analysed_once_within_a_block_and_anew_after_it():
    first, second = parse("It rains. We stay.")
    analysed = []

    @once_per_sentence
    def texts(sentences):
        analysed.extend(sentences)
        return [sentence.text for sentence in sentences]

    with remembering():
        assert texts([first]) == ["It rains."]
        assert texts([second, first]) == ["We stay.", "It rains."]
    texts([first])
    assert analysed == [first, second, first]
