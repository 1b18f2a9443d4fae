"""HAN-Syntax: attention pools words into the tree's clauses, and clauses into the sentence (Yang and others 2016).

Each word stands for its clause, so that no shape depends on the number of clauses.
"""

import torch
from torch import Tensor, nn

from hypotaxis.parsing.networks.packing import MASKED
from hypotaxis.training.recognizer.tagger import Tagger, TaggerConfig, same_clause_matrix


class PoolingLevel(nn.Module):
    """A BiLSTM, and attention that pools its states over groups of words."""

    def __init__(self, input_width: int, config: TaggerConfig) -> None:
        super().__init__()
        self.lstm = nn.LSTM(input_width, config.units, batch_first=True, bidirectional=True)
        self.weigh = nn.Sequential(nn.Linear(config.state_width, config.units), nn.Tanh(), nn.Linear(config.units, 1))

    def forward(self, inputs: Tensor, members: Tensor) -> tuple[Tensor, Tensor]:
        """Returns a state for each word and one for each group. `members` is [sentences, groups, words]."""
        states, _ = self.lstm(inputs)
        scores = self.weigh(states).transpose(1, 2) + (1 - members) * MASKED
        return states, scores.softmax(-1) @ states


class HanSyntax(Tagger):
    def __init__(self, config: TaggerConfig) -> None:
        super().__init__(config, config.width)
        self.lower = PoolingLevel(config.width, config)
        self.upper = PoolingLevel(config.state_width, config)
        self.mix = nn.Linear(4 * config.state_width, config.state_width)

    def encode(self, embedded: Tensor, guides: Tensor, tree: Tensor) -> Tensor:
        word_states, clause_vectors = self.lower(embedded, same_clause_matrix(tree))
        is_clause_head = (tree[:, None, :, 1] == 0).float()  # [sentences, 1, words]
        clause_states, sentence_vector = self.upper(self.dropout(clause_vectors), is_clause_head)
        levels = [word_states, clause_vectors, clause_states, sentence_vector.expand_as(word_states)]
        return word_states + self.mix(torch.cat(levels, -1)).relu()
