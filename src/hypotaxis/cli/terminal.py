"""Results for standard output; progress and messages for standard error."""

import json
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TypeVar

from rich.console import Console, RenderableType

from hypotaxis.core.display import as_text, printable

T = TypeVar("T")
QUIET_SECONDS = 1.5  # shorter work shows no progress
LOG_SECONDS = 10


def say(message: object) -> None:
    print(printable(str(message)), file=sys.stderr, flush=True)


def show(result: T, view: Callable[[T], RenderableType], as_json: bool) -> None:
    if as_json:
        print(json.dumps(result, indent=2))
    elif sys.stdout.isatty():
        Console().print(view(result))
    else:
        print(as_text(view(result)))


@contextmanager
def progress(shares_terminal: bool = False) -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal, and a line now and then in a log. Nothing where the results themselves scroll by."""
    due, bar = time.monotonic() + QUIET_SECONDS, None

    def report(done: int, total: int) -> None:
        nonlocal due, bar
        if time.monotonic() < due or (shares_terminal and sys.stdout.isatty()):
            return
        if not sys.stderr.isatty():
            say(f"{done:,} of {total:,} segments")
            due = time.monotonic() + LOG_SECONDS
            return
        if bar is None:
            from rich.progress import MofNCompleteColumn, Progress

            columns = *Progress.get_default_columns(), MofNCompleteColumn()
            bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
            stack.enter_context(bar).add_task("Segments", total=total)
        bar.update(bar.task_ids[0], completed=done)

    with ExitStack() as stack:
        yield report
