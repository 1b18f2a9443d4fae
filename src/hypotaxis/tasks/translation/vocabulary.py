"""A translator's subword pieces, in the files that a Marian folder has."""

import io
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import sentencepiece

from hypotaxis.core.language import Language
from hypotaxis.core.normalization import normalize

END, UNKNOWN, PAD = "</s>", "<unk>", "<pad>"
TAGS: dict[Language, str] = {"zh": ">>cmn_Hans<<", "en": ">>eng<<"}  # tell a model of several languages its target
MARKERS = "⟦", "⟧"  # around glossary terms, in what some models learn to write
_FILES = "source.spm", "target.spm", "vocab.json"


@dataclass(frozen=True)
class Vocabulary:
    """The two sides may be cut differently, and share one list of pieces."""

    source: sentencepiece.SentencePieceProcessor
    target: sentencepiece.SentencePieceProcessor
    pieces: list[str]

    @classmethod
    def load(cls, folder: Path) -> "Vocabulary":
        *cutters, codes = ((folder / name).read_bytes() for name in _FILES)
        source, target = (sentencepiece.SentencePieceProcessor(model_proto=own) for own in cutters)
        known: dict[str, int] = json.loads(codes)
        return cls(source, target, sorted(known.keys() - {PAD}, key=known.__getitem__))

    @classmethod
    def learn(cls, texts: Sequence[str], most: int) -> "Vocabulary":
        """By byte-pair encoding, with fewer pieces for less text. An unknown character is spelt in bytes."""
        sample = texts[:: len(texts) // 300_000 + 1]
        least = len({character for text in sample for character in text}) + 300
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(sample),
            model_writer=(trained := io.BytesIO()),
            model_type="bpe",
            vocab_size=max(least, min(most, least + sum(map(len, sample)) // 400)),
            hard_vocab_limit=False,
            character_coverage=0.9997,
            byte_fallback=True,
            split_digits=True,
            normalization_rule_name="identity",
            control_symbols=list(TAGS.values()),
            user_defined_symbols=list(MARKERS),
            eos_id=0,
            unk_id=1,
            bos_id=-1,
            minloglevel=2,
        )
        cutter = sentencepiece.SentencePieceProcessor(model_proto=trained.getvalue())
        return cls(cutter, cutter, cutter.id_to_piece(list(range(len(cutter)))))

    def save(self, folder: Path) -> None:
        codes = json.dumps(self.codes | {PAD: len(self.pieces)}).encode()
        contents = self.source.serialized_model_proto(), self.target.serialized_model_proto(), codes
        for name, content in zip(_FILES, contents, strict=True):
            (folder / name).write_bytes(content)

    @cached_property
    def codes(self) -> dict[str, int]:
        return {piece: code for code, piece in enumerate(self.pieces)}

    def tag(self, to: Language) -> list[str]:
        return [TAGS[to]] if TAGS[to] in self.codes else []

    def cut_sources(self, texts: Sequence[str], to: Language) -> list[list[str]]:
        """Models read the plain spelling, so Traditional characters are translated as well as Simplified ones."""
        return [[*self.tag(to), *row, END] for row in self.source.encode(list(map(normalize, texts)), return_type=str)]

    def cut_targets(self, texts: Sequence[str]) -> list[list[str]]:
        return [[*row, END] for row in self.target.encode(list(texts), return_type=str)]

    def coded(self, pieces: Sequence[str]) -> list[int]:
        unknown = self.codes[UNKNOWN]
        return [self.codes.get(piece, unknown) for piece in pieces]

    def join(self, pieces: Sequence[str]) -> str:
        """One line, without markers and without bytes that spell no character."""
        text = self.target.decode([piece for piece in pieces if piece not in (*MARKERS, UNKNOWN)])
        return re.sub(r"[\s▁]+", " ", text.replace("\ufffd", "")).strip()
