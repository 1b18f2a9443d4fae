"""The options that the public functions share: the model, the files' encoding, and where the work runs.

A public function takes them as `**options: Unpack[RunOptions]`, or with a smaller one of the sets below. Editors and
type checkers then know its keywords, and `Options.of` refuses any other.
"""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Self, TypedDict, Unpack, get_args, get_origin

from hypotaxis.core.cores import check_jobs

ModelName = str | os.PathLike[str]


@dataclass(frozen=True)
class Options:
    """The shared options of one call, with their defaults.

    Attributes:
        model: `fast`, `accurate`, `accurate+labse`, or a folder from `train_parser` or `train_recognizer`.
            `accurate+labse` reads LaBSE even in a job without links, which `accurate` does not.
        encoding: The encoding of the input files. By default it is detected.
        jobs: The number of cores to use. By default, all are used.
        ray: Whether to work on the Ray cluster that RAY_ADDRESS names, or that runs on this machine.
        gpu: Whether to run the networks on an NVIDIA GPU, which needs onnxruntime-gpu.
    """

    model: ModelName = "fast"
    encoding: str | None = None
    jobs: int | None = None
    ray: bool = False
    gpu: bool = False

    def __post_init__(self) -> None:
        check_jobs(self.jobs)

    @classmethod
    def of(cls, function: Callable[..., object], keywords: Mapping[str, Any]) -> Self:
        """Checks the `**options` with which a public function was called.

        Raises:
            TypeError: If a keyword is not in the set that the function's signature names.
        """
        accepted = accepted_options(function)
        for keyword in keywords:
            if keyword not in accepted:
                raise TypeError(f"{function.__name__}() got an unexpected keyword argument {keyword!r}")
        return cls(**keywords)


class WorkerOptions(TypedDict, total=False):
    """The `Options` of a function that works on stored results."""

    jobs: int | None
    ray: bool


class FixedModelOptions(WorkerOptions, total=False):
    """The `Options` of a function whose grader or classifier brings its parser with it."""

    encoding: str | None


class LocalOptions(TypedDict, total=False):
    """The `Options` of a function that works on this machine alone, as training and evaluation do."""

    model: ModelName
    encoding: str | None
    jobs: int | None


class RunOptions(LocalOptions, WorkerOptions, total=False):
    """All the `Options`."""

    gpu: bool


def accepted_options(function: Callable[..., object]) -> frozenset[str]:
    """Returns the keywords that a function declares by `**options: Unpack[...]`."""
    for annotation in function.__annotations__.values():
        origin: object = get_origin(annotation)
        if origin is Unpack:
            (option_set,) = get_args(annotation)
            return option_set.__optional_keys__
    return frozenset()
