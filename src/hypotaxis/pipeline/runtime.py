"""What a public function starts with: its options checked, its model loaded and its workers ready."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from hypotaxis.core.options import Options
from hypotaxis.pipeline.loading import Model, load_model
from hypotaxis.pipeline.workers import Workers


class Runtime(NamedTuple):
    model: Model
    workers: Workers
    encoding: str | None


def start_run(function: Callable[..., object], keywords: Mapping[str, object]) -> Runtime:
    """Checks the `**options` of a public function, and returns the model, workers and encoding that they ask for.

        def parse(text: Text, **options: Unpack[RunOptions]) -> list[Sentence]:
            model, workers, encoding = start_run(parse, options)

    A function that needs no model, or finds one elsewhere, calls `Options.of` and `Workers.of` instead.
    """
    options = Options.of(function, keywords)
    return Runtime(load_model(options.model, options.gpu), Workers.of(options), options.encoding)
