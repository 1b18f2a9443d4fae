"""Results for standard output; progress and messages for standard error."""

import json
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, TypeVar

from rich.console import Console, RenderableType

from hypotaxis.core.display import as_text, printable

if TYPE_CHECKING:
    from rich.progress import Progress

T = TypeVar("T")
QUIET_SECONDS = 1.5  # shorter work shows no progress
LOG_SECONDS = 10  # between two lines of progress, where standard error is not a terminal


def say(message: object) -> None:
    """Prints a message on standard error."""
    print(printable(str(message)), file=sys.stderr, flush=True)


def say_counts(counts: Mapping[str, int]) -> None:
    say("; ".join(f"{name}: {count:,}" for name, count in counts.items()))


def show(figures: T, view: Callable[[T], RenderableType], as_json: bool = False) -> None:
    """Prints figures on standard output, as JSON or as the tables that `view` makes of them."""
    if as_json:
        print(json.dumps(figures, indent=2))
    elif sys.stdout.isatty():
        Console().print(view(figures), crop=False)
    else:
        print(as_text(view(figures)))


def _progress_bar() -> "Progress":
    from rich.progress import MofNCompleteColumn, Progress

    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    return Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)


@contextmanager
def showing_progress(writes_stdout: bool = False) -> Iterator[Callable[[int, int], None]]:
    """Yields a callback that draws a bar on a terminal, and writes an occasional line in a log.

    It stays silent while the command's results themselves scroll by on the terminal.
    """
    next_update = time.monotonic() + QUIET_SECONDS
    bar = None

    def update(done: int, total: int) -> None:
        nonlocal next_update, bar
        if time.monotonic() < next_update or (writes_stdout and sys.stdout.isatty()):
            return
        if not sys.stderr.isatty():
            say(f"{done:,} of {total:,} segments")
            next_update = time.monotonic() + LOG_SECONDS
            return
        if bar is None:
            bar = stack.enter_context(_progress_bar())
            bar.add_task("Segments", total=total)
        bar.update(bar.task_ids[0], completed=done)

    with ExitStack() as stack:
        yield update
