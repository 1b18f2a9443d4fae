"""Syntax-BERT: a pretrained encoder with an adapter on its upper layers, and the syntactic features on top."""

from copy import deepcopy
from dataclasses import replace
from pathlib import Path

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
from hypotaxis.parsing.networks.pretrained import PretrainedEncoder, encoder_config
from hypotaxis.training.recognizer.examples import Batch, Examples, padded, tensor
from hypotaxis.training.recognizer.tagger import Design, Tagger

DEPTH, ADAPTED = 6, 1  # of the encoder's layers, those that are used, and the highest of them
DAMPING = 0.1  # an adapter needs smaller steps than the layers that start from nothing


class SyntaxBert(Tagger):
    def __init__(self, design: Design) -> None:
        shape = encoder_config(str(design.encoder))
        depth = min(shape.layers, DEPTH)
        pretrained = PretrainedEncoder(replace(shape, layers=depth, frozen=max(depth - ADAPTED, 0), rank=8))
        super().__init__(replace(design, vector_width=pretrained.embeddings.word_embeddings.embedding_dim), design.wide)
        self.pretrained = pretrained
        self.block, self.norm = Block(design.wide, 4, design.dropout), nn.LayerNorm(design.wide)

    def encode(self, x: Tensor, guides: Tensor, tree: Tensor) -> Tensor:
        return self.norm(self.block(x, x.new_zeros(()), None))

    def groups(self) -> list[tuple[list[nn.Parameter], float]]:
        adapter = [own for own in self.pretrained.parameters() if own.requires_grad]
        return [([own for name, own in self.trained().items() if not name.startswith("pre")], 1), (adapter, DAMPING)]

    @torch.no_grad()
    def _frozen(self, pieces: Array) -> Array:
        with mixed_precision():
            return self.pretrained.lower(tensor(pieces)).half().cpu().numpy()

    def _read(self, examples: Examples) -> tuple[Array, Array, Array]:
        """The frozen layers' states of all pieces, where each sentence's begin, and each word's first and last."""
        encoder, states, sizes, covers = Encoder(self.pretrained.tokenizer, self._frozen), [], [], []
        for part in chunks(examples.sentences, len, 50_000):
            atoms = find_atoms([own.text for own in part], spans_of(part))
            (pieces, cover), (first, last) = tokenize(encoder.tokenizer, atoms), word_edges(atoms.begins > 0)
            states.append(encoder.read(atoms)[0])
            sizes.append(lengths(pieces))
            covers.append(np.column_stack([cover[first, 0], cover[last, 1]]))
        return np.concatenate(states), row_offsets(np.concatenate(sizes)), np.concatenate(covers)[examples.kept]

    def batch(self, examples: Examples, chosen: Array) -> Batch:
        """A word's vector is what `Encoder.word_vectors` will give."""
        states, edges, covers = examples.derived(self.design.encoder, lambda: self._read(examples))
        at, mask = padded(edges[chosen], edges[chosen + 1] - edges[chosen])
        first, last = covers[examples.places(chosen)[0]].transpose(2, 0, 1)[..., None]
        within = (first <= np.arange(at.shape[1])) & (np.arange(at.shape[1]) <= last)
        with mixed_precision():
            pieces = self.pretrained.upper(tensor(states[at]), tensor(mask))
        return examples.batch(chosen) | {"words": F.normalize(tensor(within).float() @ pieces.float(), dim=-1)}

    def save_reader(self, folder: Path) -> None:
        export_encoder(deepcopy(self.pretrained), folder)
