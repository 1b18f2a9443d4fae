"""The command line. Each command has a file of its name, and calls the function of its name in `hypotaxis`."""

import atexit
import gc
import io
import logging
import os
import signal
import sys
import warnings
from typing import Annotated, NoReturn

from typer import Exit, Option, Typer

import hypotaxis
from hypotaxis.cli import evaluate, train
from hypotaxis.cli.align import align
from hypotaxis.cli.analyze import analyze
from hypotaxis.cli.classify import classify
from hypotaxis.cli.clean import clean
from hypotaxis.cli.compare import compare
from hypotaxis.cli.grade import grade
from hypotaxis.cli.label import label
from hypotaxis.cli.options import with_shared_options
from hypotaxis.cli.parse import parse
from hypotaxis.cli.report import report
from hypotaxis.cli.search import search
from hypotaxis.cli.select import select
from hypotaxis.cli.split import split
from hypotaxis.cli.terminal import say
from hypotaxis.cli.terms import terms
from hypotaxis.cli.translate import translate
from hypotaxis.core.cores import GC_THRESHOLD
from hypotaxis.core.processes import STOP_SIGNALS
from hypotaxis.pipeline.workers import stop_workers

_EXIT_MISTAKE = 2
_EXIT_SIGNAL = 128  # plus the signal's number, as a shell reports it

app = Typer(
    help=hypotaxis.__doc__,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
_COMMANDS = (
    parse,
    align,
    label,
    analyze,
    report,
    select,
    search,
    compare,
    clean,
    grade,
    terms,
    classify,
    split,
    translate,
)
for command in _COMMANDS:
    app.command()(with_shared_options(command))
app.add_typer(evaluate.app, name="evaluate")
app.add_typer(train.app, name="train")


def _print_version(requested: bool) -> None:
    if requested:
        print(f"hypotaxis {hypotaxis.__version__}")
        raise Exit


@app.callback()
def _root(
    version: Annotated[bool, Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    pass


def _exit_on_signals() -> None:
    """Turns SIGTERM and SIGHUP into an exit that unwinds the stack, so that unfinished files are removed."""
    for stop_signal in STOP_SIGNALS:
        # A signal that is ignored already, as under nohup, stays so. Python has a handler for Ctrl-C.
        if signal.getsignal(stop_signal) == signal.SIG_DFL:
            signal.signal(stop_signal, lambda number, _: sys.exit(_EXIT_SIGNAL + number))


def _send_messages_to_stderr() -> None:
    warnings.showwarning = lambda message, *_, **__: say(f"Warning: {message}")
    log = logging.getLogger("hypotaxis")
    log.setLevel(logging.INFO)
    log.handlers = [logging.StreamHandler()]
    log.propagate = False


def _fail(message: object) -> NoReturn:
    say(f"Error: {message}")
    sys.exit(_EXIT_MISTAKE)


def main() -> None:
    """Runs a command. A user's mistake ends it with one message and exit code 2."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    _exit_on_signals()
    _send_messages_to_stderr()
    gc.set_threshold(GC_THRESHOLD)
    atexit.register(gc.freeze)  # Python would otherwise search all modules for cycles as it exits
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the matrix products are too small to share out
    try:
        app()
    except hypotaxis.InputError as error:
        _fail(error)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        _fail(f"{place}{error.strerror or error}. Nothing was saved.")
    finally:
        stop_workers()
