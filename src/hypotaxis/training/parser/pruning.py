"""Makes a trained student cheaper: each language gets its own scorer, with only what that language uses most.

The result parses worse than the original until it has been distilled again, but far better than a new network.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import Tensor, nn

from hypotaxis.core.language import LANGUAGE_NAMES
from hypotaxis.core.sentence import Sentence
from hypotaxis.parsing.atoms import spans_of
from hypotaxis.parsing.networks.layers import ArcScorer, Block
from hypotaxis.parsing.networks.network import ParsingNetwork
from hypotaxis.training.parser.validation import even_sample, in_language

MAX_SAMPLE_SENTENCES = 1_500  # of each language, on which the layers' activity is measured
_RIDGE = 1e-4  # of the mean variance, so that a dead channel makes no matrix singular

Activity = dict[nn.Module, tuple[Tensor, Tensor]]  # the inputs and the outputs [words, width] of each linear layer


def _activity(network: ParsingNetwork, scorer: ArcScorer, sentences: Sequence[Sentence]) -> Activity:
    seen: dict[nn.Module, list[tuple[Tensor, Tensor]]] = defaultdict(list)

    def record(linear: nn.Module, inputs: tuple[Tensor], output: Tensor) -> None:
        seen[linear].append((inputs[0].float(), output.float()))

    linears = [module for module in scorer.blocks.modules() if isinstance(module, nn.Linear)]
    hooks = [linear.register_forward_hook(record) for linear in linears]
    network.engine().parse([sentence.text for sentence in sentences], spans_of(sentences))
    for hook in hooks:
        hook.remove()
    return {
        linear: (torch.cat([inputs for inputs, _ in runs]), torch.cat([outputs for _, outputs in runs]))
        for linear, runs in seen.items()
    }


def _moments(rows: Tensor) -> Tensor:
    moments = (rows.T @ rows).double() / len(rows)
    return moments + _RIDGE * moments.diagonal().mean() * torch.eye(len(moments), device=rows.device)


def _root(rows: Tensor) -> Tensor:
    """Returns a matrix R, such that R times its transpose is the rows' matrix of second moments."""
    return torch.linalg.cholesky(_moments(rows)).float()


def _refit(linear: nn.Linear, inputs: Tensor, outputs: Tensor) -> None:
    """Sets the layer to the least-squares map from the inputs to the outputs."""
    centred = inputs - inputs.mean(0)
    covariances = (centred.T @ outputs).double() / len(inputs)
    linear.weight.copy_(torch.linalg.solve(_moments(centred), covariances).T)
    linear.bias.copy_(outputs.mean(0) - linear.weight @ inputs.mean(0))


def _narrow_attention(block: Block, narrow: Block, activity: Activity) -> None:
    """Keeps, in each head, the directions that carry most of its scores, and most of what it adds to a word."""
    kept = narrow.head_width
    queries, keys, _ = (part.split(block.head_width, 1) for part in activity[block.project][1].chunk(3, 1))
    attended, merged = activity[block.merge]
    query_maps, key_maps, value_maps = [], [], []  # each [kept, head width]
    for query, key, values, merge in zip(
        queries, keys, attended.split(block.head_width, 1), block.merge.weight.split(block.head_width, 1), strict=True
    ):
        query_root = _root(query)
        key_root = _root(key - key.mean(0))  # what all keys share changes no attention
        left, strengths, right = torch.linalg.svd(query_root.T @ key_root)
        scales = strengths[:kept, None] ** -0.5 * (kept / block.head_width) ** 0.25
        query_maps.append(scales * right[:kept] @ key_root.T)
        key_maps.append(scales * left.T[:kept] @ query_root.T)

        directions, _, _ = torch.linalg.svd(merge @ _root(values - values.mean(0)), full_matrices=False)
        value_maps.append(nn.functional.normalize(directions.T[:kept] @ merge))

    narrowing = torch.block_diag(*query_maps, *key_maps, *value_maps)
    narrow.project.weight.copy_(narrowing @ block.project.weight)
    narrow.project.bias.copy_(narrowing @ block.project.bias)
    _refit(narrow.merge, attended @ torch.block_diag(*value_maps).T, merged)


def _narrow_feed_forward(block: Block, narrow: Block, activity: Activity) -> None:
    """Drops neurons one at a time: always the one whose work the others can best take over."""
    hidden, added = activity[block.down]
    inverse = torch.linalg.inv(_moments(hidden - hidden.mean(0)))
    weight = block.down.weight.double()
    is_kept = torch.ones(len(inverse), dtype=torch.bool, device=hidden.device)
    while is_kept.sum() > narrow.up.out_features:
        losses = torch.where(is_kept, weight.square().sum(0) / inverse.diagonal(), torch.inf)
        neuron = losses.argmin()
        shares = inverse[neuron] / inverse[neuron, neuron]
        weight = weight - torch.outer(weight[:, neuron], shares)
        inverse = inverse - torch.outer(inverse[:, neuron], shares)
        is_kept[neuron] = False
    narrow.up.weight.copy_(block.up.weight[is_kept])
    narrow.up.bias.copy_(block.up.bias[is_kept])
    _refit(narrow.down, hidden[:, is_kept], added)


def _copy_equal_shapes(source: nn.Module, target: nn.Module) -> None:
    weights = dict(target.named_parameters())
    for name, weight in source.named_parameters():
        if weight.shape == weights[name].shape:
            weights[name].copy_(weight)


@torch.no_grad()
def pruned(
    student: ParsingNetwork, attention_width: int, hidden_width: int, sentences: Sequence[Sentence]
) -> ParsingNetwork:
    """Returns the student with a scorer for each language, narrowed to what it needs for these sentences."""
    config = replace(
        student.config, attention_width=attention_width, hidden_width=hidden_width, scorer_per_language=True
    )
    narrow = ParsingNetwork(config, student.labels, student.dictionary)
    _copy_equal_shapes(student.segmenter, narrow.segmenter)
    _copy_equal_shapes(student.labeller, narrow.labeller)
    for language in LANGUAGE_NAMES:
        scorer = student.scorer(language)
        _copy_equal_shapes(scorer, narrow.scorer(language))
        activity = _activity(student, scorer, even_sample(in_language(language, sentences), MAX_SAMPLE_SENTENCES))
        for block, narrow_block in zip(scorer.blocks, narrow.scorer(language).blocks, strict=True):
            assert isinstance(block, Block) and isinstance(narrow_block, Block)
            _narrow_attention(block, narrow_block, activity)
            _narrow_feed_forward(block, narrow_block, activity)
    return narrow.eval()
