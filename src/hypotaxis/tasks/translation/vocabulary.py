"""A translator's subword pieces, in the files that a Marian folder has."""

import io
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

from hypotaxis.core.language import Language
from hypotaxis.core.normalization import normalize
from hypotaxis.tasks.translation.model_folder import VOCABULARY_FILES

END = "</s>"
UNKNOWN = "<unk>"
PAD = "<pad>"
WORD_START = "▁"
TARGET_TAGS: dict[Language, str] = {"zh": ">>cmn_Hans<<", "en": ">>eng<<"}  # for a model of several languages
TERM_MARKERS = "⟦", "⟧"  # around glossary terms, in what some models learn to write

MAX_SAMPLE_TEXTS = 300_000  # that a vocabulary is learned from
RESERVED_PIECES = 300  # room for the 256 bytes and the special pieces
CHARACTERS_PER_MERGE = 400  # of text, so that a small corpus gets a small vocabulary
CHARACTER_COVERAGE = 0.9997


@dataclass(frozen=True)
class Vocabulary:
    """The two sides may be tokenized differently, and share one list of pieces, which is in the order of their ids."""

    source_tokenizer: SentencePieceProcessor
    target_tokenizer: SentencePieceProcessor
    pieces: list[str]

    @classmethod
    def load(cls, folder: Path) -> Self:
        source_model, target_model, stored_ids = ((folder / name).read_bytes() for name in VOCABULARY_FILES)
        source_tokenizer = SentencePieceProcessor(model_proto=source_model)
        target_tokenizer = SentencePieceProcessor(model_proto=target_model)
        ids: dict[str, int] = json.loads(stored_ids)
        return cls(source_tokenizer, target_tokenizer, sorted(ids.keys() - {PAD}, key=ids.__getitem__))

    @classmethod
    def learn(cls, texts: Sequence[str], max_size: int) -> Self:
        """Learns pieces by byte-pair encoding, and fewer from less text. An unknown character is spelt in bytes."""
        sample = texts[:: len(texts) // MAX_SAMPLE_TEXTS + 1]
        min_size = len({character for text in sample for character in text}) + RESERVED_PIECES
        merges = sum(map(len, sample)) // CHARACTERS_PER_MERGE
        model = io.BytesIO()
        SentencePieceTrainer.train(
            sentence_iterator=iter(sample),
            model_writer=model,
            model_type="bpe",
            vocab_size=max(min_size, min(max_size, min_size + merges)),
            hard_vocab_limit=False,
            character_coverage=CHARACTER_COVERAGE,
            byte_fallback=True,
            split_digits=True,
            normalization_rule_name="identity",
            control_symbols=list(TARGET_TAGS.values()),
            user_defined_symbols=list(TERM_MARKERS),
            eos_id=0,
            unk_id=1,
            bos_id=-1,
            minloglevel=2,
        )
        tokenizer = SentencePieceProcessor(model_proto=model.getvalue())
        return cls(tokenizer, tokenizer, tokenizer.id_to_piece(list(range(len(tokenizer)))))

    def save(self, folder: Path) -> None:
        source_path, target_path, ids_path = (folder / name for name in VOCABULARY_FILES)
        source_path.write_bytes(self.source_tokenizer.serialized_model_proto())
        target_path.write_bytes(self.target_tokenizer.serialized_model_proto())
        ids_path.write_bytes(json.dumps(self.ids | {PAD: len(self.pieces)}).encode())

    @cached_property
    def ids(self) -> dict[str, int]:
        return {piece: piece_id for piece_id, piece in enumerate(self.pieces)}

    def to_ids(self, pieces: Sequence[str]) -> list[int]:
        unknown = self.ids[UNKNOWN]
        return [self.ids.get(piece, unknown) for piece in pieces]

    def tokenize_sources(self, texts: Sequence[str], to: Language) -> list[list[str]]:
        """Returns each text's pieces, between the tag of the target language, if there is one, and END.

        Models read the normalised spelling, so Traditional characters are translated as well as Simplified ones.
        """
        tag = [TARGET_TAGS[to]] if TARGET_TAGS[to] in self.ids else []
        rows = self.source_tokenizer.encode(list(map(normalize, texts)), return_type=str)
        return [[*tag, *pieces, END] for pieces in rows]

    def tokenize_targets(self, texts: Sequence[str]) -> list[list[str]]:
        return [[*pieces, END] for pieces in self.target_tokenizer.encode(list(texts), return_type=str)]

    def detokenize(self, pieces: Sequence[str]) -> str:
        """Returns one line, without term markers and without bytes that spell no character."""
        text = self.target_tokenizer.decode([piece for piece in pieces if piece not in (*TERM_MARKERS, UNKNOWN)])
        return re.sub(rf"[\s{WORD_START}]+", " ", text.replace("\ufffd", "")).strip()
