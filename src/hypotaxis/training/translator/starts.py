"""Where a translator's vectors start from: CBOW on its own text, or a parent with another vocabulary."""

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from hypotaxis.core.arrays import Array, lengths, row_indices, row_offsets
from hypotaxis.tasks.translation.vocabulary import UNKNOWN, Vocabulary

WINDOW, NEGATIVES, BATCH = 4, 256, 1_024
EPOCHS, MOST_STEPS = 8, 3_000


def cbow(pieces: Array, counts: Array, table: Tensor) -> Tensor:
    """Mikolov's continuous bag of words over sentences end to end, with negatives that a batch shares.

    The vectors keep the length that they had, and the pieces that the text lacks stay as they were.
    """
    words, sentences = torch.from_numpy(pieces.astype(np.int64)), torch.from_numpy(row_indices(counts))
    seen = torch.bincount(words, minlength=len(table))
    inner, outer = (table.detach().cpu() / 10).requires_grad_(), torch.zeros(table.shape, requires_grad=True)
    optimizer, offsets = (
        torch.optim.Adam([inner, outer], 0.02),
        torch.tensor([*range(-WINDOW, 0), *range(1, WINDOW + 1)]),
    )
    for _ in range(min(max(EPOCHS * len(words) // BATCH, 100), MOST_STEPS)):
        centres = torch.randint(len(words), (BATCH,))
        around = (centres[:, None] + offsets) % len(words)
        inside = (sentences[around] == sentences[centres, None]).float()
        means = F.embedding_bag(
            words[around], inner, mode="sum", per_sample_weights=inside / inside.sum(1, True).clamp(min=1)
        )
        right = (means * F.embedding(words[centres], outer)).sum(1)
        wrong = means @ F.embedding(torch.multinomial(seen**0.75, NEGATIVES, True), outer).T
        (F.softplus(-right).mean() + 5 * F.softplus(wrong).mean()).backward()
        optimizer.step()
        optimizer.zero_grad()
    learned = F.normalize(inner.detach() - inner.detach()[seen > 0].mean(0)).to(table.device) * table.norm(
        dim=1, keepdim=True
    )
    return torch.where(seen[:, None].to(table.device) > 0, learned, table)


def respelt(rows: Tensor, old: Vocabulary, new: Vocabulary) -> Tensor:
    """A row for each new piece: its old one, or else the mean of those of the old pieces that spell it."""

    def spelling(piece: str) -> list[int]:
        if piece in old.codes:
            return [old.codes[piece]]
        options = []
        for cutter in old.source, old.target:
            first, *rest = cutter.encode(piece.replace("▁", " "), return_type=str) or [UNKNOWN]
            first = first if piece[0] == "▁" else first.removeprefix("▁")  # the cutter puts a space before all text
            options.append(old.coded([first, *rest] if first else rest or [UNKNOWN]))
        return min(options, key=lambda codes: (codes.count(old.codes[UNKNOWN]), len(codes)))

    spellings = list(map(spelling, new.pieces))
    flat, starts = (
        torch.tensor([code for own in spellings for code in own]),
        torch.from_numpy(row_offsets(lengths(spellings))[:-1]),
    )
    return F.embedding_bag(flat, rows.detach().cpu().reshape(len(rows), -1), starts).reshape(
        len(spellings), *rows.shape[1:]
    )
