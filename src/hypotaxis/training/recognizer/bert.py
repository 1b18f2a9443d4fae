"""Syntax-BERT: a pretrained encoder with an adapter on its upper layers, and the syntactic features on top."""

from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from hypotaxis.core.arrays import Array, chunks, lengths, row_offsets
from hypotaxis.parsing.atoms import find_atoms, spans_of, word_edges
from hypotaxis.parsing.encoder import Encoder, tokenize
from hypotaxis.parsing.networks.device import mixed_precision
from hypotaxis.parsing.networks.export import export_encoder
from hypotaxis.parsing.networks.layers import Block
from hypotaxis.parsing.networks.packing import Packing
from hypotaxis.parsing.networks.pretrained import PretrainedEncoder, encoder_config
from hypotaxis.training.recognizer.examples import Batch, Examples, padded_indices, to_tensor
from hypotaxis.training.recognizer.tagger import Tagger, TaggerConfig

MAX_ENCODER_LAYERS = 6  # higher ones are dropped
ADAPTED_LAYERS = 1  # the highest of those that are kept; the others are frozen
ADAPTER_RANK = 8
ADAPTER_RATE_FACTOR = 0.1  # an adapter needs smaller steps than the layers that start from nothing
HEADS = 4
CHUNK_TOKENS = 50_000  # that go through the frozen layers at once


class FrozenStates(NamedTuple):
    """What the frozen layers make of a corpus. It does not change in training, so it is computed once."""

    states: Array  # [pieces, encoder width]
    sentence_offsets: Array  # [sentences + 1], into the pieces
    word_pieces: Array  # [words, 2], each word's first and last piece within its sentence


def _load_encoder(name: str) -> PretrainedEncoder:
    full_config = encoder_config(name)
    layers = min(full_config.layers, MAX_ENCODER_LAYERS)
    frozen_layers = max(layers - ADAPTED_LAYERS, 0)
    return PretrainedEncoder(replace(full_config, layers=layers, frozen=frozen_layers, rank=ADAPTER_RANK))


class SyntaxBert(Tagger):
    def __init__(self, config: TaggerConfig) -> None:
        pretrained = _load_encoder(str(config.encoder))
        encoder_width = pretrained.embeddings.word_embeddings.embedding_dim
        super().__init__(replace(config, vector_width=encoder_width), config.state_width)
        self.pretrained = pretrained
        self.block = Block(config.state_width, HEADS, config.dropout, config.state_width, 2 * config.state_width)
        self.norm = nn.LayerNorm(config.state_width)

    def encode(self, embedded: Tensor, guides: Tensor, tree: Tensor) -> Tensor:
        no_bias = embedded.new_zeros(())
        packing = Packing(torch.ones_like(embedded[..., 0], dtype=torch.bool), HEADS)
        return packing.padded(self.norm(self.block(packing.packed(embedded), no_bias, packing)))

    def parameter_groups(self) -> list[tuple[list[nn.Parameter], float]]:
        new_weights = [weight for name, weight in self.trained().items() if not name.startswith("pretrained.")]
        adapter_weights = [weight for weight in self.pretrained.parameters() if weight.requires_grad]
        return [(new_weights, 1), (adapter_weights, ADAPTER_RATE_FACTOR)]

    @torch.no_grad()
    def _run_frozen_layers(self, pieces: Array) -> Array:
        with mixed_precision():
            return self.pretrained.lower(to_tensor(pieces)).half().cpu().numpy()

    def _frozen_states(self, examples: Examples) -> FrozenStates:
        encoder = Encoder(self.pretrained.tokenizer, self._run_frozen_layers)
        states = []
        piece_counts = []
        token_pieces = []
        for sentences in chunks(examples.sentences, len, CHUNK_TOKENS):
            atoms = find_atoms([sentence.text for sentence in sentences], spans_of(sentences))
            pieces, atom_pieces = tokenize(encoder.tokenizer, atoms)
            first_atoms, last_atoms = word_edges(atoms.begins > 0)
            states.append(encoder.read(atoms)[0])
            piece_counts.append(lengths(pieces))
            token_pieces.append(np.column_stack([atom_pieces[first_atoms, 0], atom_pieces[last_atoms, 1]]))
        return FrozenStates(
            states=np.concatenate(states),
            sentence_offsets=row_offsets(np.concatenate(piece_counts)),
            word_pieces=np.concatenate(token_pieces)[examples.is_word],
        )

    def batch(self, examples: Examples, sentence_ids: Array) -> Batch:
        """A word's vector is the normalised sum of its pieces' states, as `Encoder.vectors` will give it."""
        frozen = examples.cached(self.config.encoder, lambda: self._frozen_states(examples))
        starts = frozen.sentence_offsets[sentence_ids]
        piece_indices, piece_mask = padded_indices(starts, frozen.sentence_offsets[sentence_ids + 1] - starts)
        with mixed_precision():
            piece_states = self.pretrained.upper(to_tensor(frozen.states[piece_indices]), to_tensor(piece_mask))

        word_indices, _ = examples.word_indices(sentence_ids)
        word_pieces = frozen.word_pieces[word_indices]  # [sentences, words, 2]
        positions = np.arange(piece_indices.shape[1])
        in_word = (word_pieces[..., :1] <= positions) & (positions <= word_pieces[..., 1:])
        word_vectors = F.normalize(to_tensor(in_word).float() @ piece_states.float(), dim=-1)
        return examples.batch(sentence_ids) | {"words": word_vectors}

    def save_word_encoder(self, folder: Path) -> None:
        export_encoder(deepcopy(self.pretrained), folder)
