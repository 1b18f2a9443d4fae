"""What the model knows of words outside any sentence. It is a second witness beside the links, which can err."""

from dataclasses import dataclass, field

import numpy as np

from hypotaxis.alignment.word_keys import chinese_keys, english_key, lexicon_spelling
from hypotaxis.core.language import HAN
from hypotaxis.core.word_frequency import zipf
from hypotaxis.parsing.inflection import inflected
from hypotaxis.pipeline.loading import Model

NOUN_TAGS = "NOUN", "PROPN"
_MIN_KNOWN_ZIPF = 3.0  # once in a million words


@dataclass(frozen=True)
class Dictionary:
    model: Model
    _tags: dict[str, str] = field(default_factory=dict)

    def usual_tag(self, phrase: str) -> str:
        """Returns the tag that a phrase's head has when the phrase stands alone."""
        if phrase not in self._tags:
            before_preposition = phrase.partition(" of ")[0]
            (side,) = self.model.parser.sides([before_preposition], split=False)
            self._tags[phrase] = str(side.sentences[-1].upos[-1]) if side else ""
        return self._tags[phrase]

    def may_be_noun(self, phrase: str) -> bool:
        """The tagger can only guess at a rare word, and most of those are nouns. A verb is commoner as a participle."""
        is_one_word = phrase.isascii() and phrase.isalpha()
        participle = inflected(phrase.lower(), "VBN") if is_one_word else None
        frequency, participle_frequency = zipf([phrase.lower(), participle or ""])
        if participle_frequency > frequency:
            return False
        return (is_one_word and frequency < _MIN_KNOWN_ZIPF) or self.usual_tag(phrase) in NOUN_TAGS

    def are_translations(self, word: str, other_word: str) -> bool:
        """Tells whether the lexicon has the English word for the Chinese one or for its head, which is its end."""
        chinese, english = map(lexicon_spelling, (word, other_word) if HAN.search(word) else (other_word, word))
        word_key, *character_keys = filter(None, chinese_keys(chinese))
        keys = np.array([word_key, chinese_keys(chinese[-2:])[0], *character_keys[-1:]])
        return bool(self.model.aligner.evidence.lexicon.scores(keys, np.array([english_key(english)])).any())
