"""Sentences of unequal length in one batch: end to end for the linear layers, and padded for attention alone.

Every move between the two is one lookup of rows, which costs far less than splitting, transposing and joining them.
"""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

MASKED = -1e4
QUARTERS = 4


def shift(x: Tensor, by: int, axis: int) -> Tensor:
    """Returns a tensor in which position i along the axis has what stood at i + by, or zero."""
    return F.pad(x, (0, 0) * (x.dim() - 1 - axis) + (-by, by))


def take(rows: Tensor, indices: Tensor) -> Tensor:
    """Returns `rows[indices]`, in the form that is quickest to export and to differentiate."""
    if torch.onnx.is_in_onnx_export():
        return F.embedding(indices, rows)
    return rows.index_select(0, indices.flatten()).unflatten(0, indices.shape)


def windows(rows: Tensor, parts: Tensor, part_width: int, zero: int = 0) -> Tensor:
    """Puts a row of zeros before the rows, cuts all into parts, and joins the parts [windows, parts] of each window."""
    return take(F.pad(rows, (0, 0, 1, 0), value=zero).reshape(-1, part_width), parts).flatten(1)


class WindowLinear(nn.Linear):
    """A linear map of the `windows` of its input."""

    def __init__(self, in_features: int, out_features: int, part_width: int) -> None:
        super().__init__(in_features, out_features)
        self.part_width = part_width

    def forward(self, x: Tensor, parts: Tensor) -> Tensor:  # type: ignore[override]
        return super().forward(windows(x, parts, self.part_width))


class Packing:
    """The places of a batch's words. `mask` is [sentences, length], and False where a sentence is padded.

    Attributes:
        padding_bias: [sentences, 1, length, length], to be added to scores so that no word looks at padding.
        neighbours: [words, QUARTERS], the parts of a `WindowLinear` in which a word has the first quarter of the
            previous word, the second of the next, and its own other two.
    """

    def __init__(self, mask: Tensor, heads: int) -> None:
        length = mask.shape[1]
        self._slots = mask.flatten().nonzero().flatten()
        self._rows = mask.flatten().long().cumsum(0).reshape(mask.shape) - 1  # padding repeats a sentence's last word
        self.padding_bias = (~mask[:, None, None] * MASKED).expand(-1, -1, length, -1)

        positions = self._slots % length
        head_numbers = torch.arange(heads, device=mask.device)
        queries = self._rows[:, None] * (3 * heads) + head_numbers[:, None]
        self._head_parts = queries, queries + heads, queries + 2 * heads
        self._word_parts = ((self._slots - positions) * heads + positions)[:, None] + head_numbers * length

        own = torch.arange(positions.shape[0], device=mask.device) + 1
        has_previous = positions.sign()
        rows = [(own - 1) * has_previous, (own + 1) * shift(has_previous, 1, 0), own, own]
        self.neighbours = torch.stack(rows, 1) * QUARTERS + torch.arange(QUARTERS, device=mask.device)

    def packed(self, padded: Tensor) -> Tensor:
        """Turns [sentences, length, ...] into [words, ...]."""
        return padded.flatten(0, 1).index_select(0, self._slots)

    def padded(self, packed: Tensor) -> Tensor:
        """Turns [words, width] into [sentences, length, width]."""
        return take(packed, self._rows)

    def split_heads(self, projections: Tensor, head_width: int) -> list[Tensor]:
        """Turns [words, 3 * heads * head_width] into query, key and value [sentences, heads, length, head_width]."""
        parts = projections.reshape(-1, head_width)
        return [take(parts, indices) for indices in self._head_parts]

    def join_heads(self, attended: Tensor, head_width: int) -> Tensor:
        """Turns [sentences, heads, length, head_width] into [words, heads * head_width]."""
        return take(attended.reshape(-1, head_width), self._word_parts).flatten(1)
