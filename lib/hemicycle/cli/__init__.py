"""The command line."""

import io
import logging
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NoReturn

from hemicycle.errors import HemicycleError
from hemicycle.terminal import printable

_INTERRUPTED = 130
_GRACE_SECONDS = 5  # for Spark to stop and the lease to be given up


def main(arguments: Sequence[str] | None = None) -> None:
    """Runs one command, and exits: with 2 for a mistake of the user's, and with 130 after Ctrl-C."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a terminal in ASCII must not stop at an accent
    try:
        with _quietly_interrupted():
            from hemicycle.cli.app import app

            app(arguments, prog_name="hemicycle")
    except HemicycleError as error:
        _fail(str(error), 2)
    except OSError as error:
        is_mistake = isinstance(error, PermissionError | FileNotFoundError | NotADirectoryError | IsADirectoryError)
        _fail(f"{error.filename or 'Writing or reading failed'}: {error.strerror or error}", 2 if is_mistake else 1)


def _fail(message: str, code: int) -> NoReturn:
    print(f"hemicycle: {printable(message)}", file=sys.stderr)
    sys.exit(code)


@contextmanager
def _quietly_interrupted() -> Iterator[None]:
    """Ctrl-C also reaches the JVM and its workers, and what then fails as the command unwinds is no news."""
    stderr, was_interrupted = os.dup(2), threading.Event()

    def leave() -> NoReturn:
        show_cursor = "\x1b[?25h\n" * os.isatty(stderr)
        os.write(stderr, f"{show_cursor}hemicycle: interrupted. Run it again to go on from there.\n".encode())
        os._exit(_INTERRUPTED)  # a study is sound wherever a run stops, and other threads may be deep in their work

    def interrupt(*_: object) -> None:
        if was_interrupted.is_set():
            leave()
        was_interrupted.set()
        logging.disable()
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        threading.Timer(_GRACE_SECONDS, leave).start()  # a library may swallow the exception
        raise KeyboardInterrupt

    is_ours = (
        threading.current_thread() is threading.main_thread()
        and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    )
    if is_ours:
        signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        if was_interrupted.is_set():
            leave()
        if is_ours:
            signal.signal(signal.SIGINT, signal.default_int_handler)
        os.close(stderr)
