"""Where torch runs, in what precision and on how many threads."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import Tensor

from hypotaxis.core.cores import limit_threads

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
# Other CPUs emulate bfloat16, several times slower than they run float32.
USE_BFLOAT16 = DEVICE == "cuda" or bool(torch.cpu.get_capabilities().get("avx512_bf16"))
Batch = dict[str, Tensor]


def mixed_precision(half: bool = USE_BFLOAT16) -> torch.autocast:
    return torch.autocast(DEVICE, torch.bfloat16, enabled=half)


@contextmanager
def torch_threads(jobs: int | None) -> Iterator[None]:
    previous_threads = torch.get_num_threads()
    torch.set_num_threads(jobs or previous_threads)
    try:
        with limit_threads(jobs):
            yield
    finally:
        torch.set_num_threads(previous_threads)
