"""Other processes and their signals, in the same way on every system."""

import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

STOP_SIGNALS = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")]


def is_running(pid: int) -> bool:
    """Tells whether a process exists. One that has ended, and only waits for its parent to take note, does not."""
    import psutil

    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
    except psutil.AccessDenied:
        return True


@contextmanager
def deferring_stops() -> Iterator[None]:
    """Puts off Ctrl-C and its like until the block ends.

    A process that is started within the block never sees Ctrl-C, if the system has signal masks, which Windows lacks.
    """
    received: list[int] = []
    try:
        with ExitStack() as restorers:
            if threading.current_thread() is threading.main_thread():  # the only one in which handlers run
                for stop_signal in STOP_SIGNALS:
                    handler = signal.getsignal(stop_signal)
                    if callable(handler):
                        restorers.callback(signal.signal, stop_signal, handler)
                        signal.signal(stop_signal, lambda number, _: received.append(number))
            if hasattr(signal, "pthread_sigmask"):
                mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
                restorers.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
            yield
    finally:
        for number in received:
            signal.raise_signal(number)
