"""Progress on stderr: bars on a terminal, and a line now and then in a log."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from hemicycle.terminal import printable

_LOG_EVERY = 15  # seconds


class Reporter:
    """Says nothing if `quiet`."""

    def __init__(self, quiet: bool = False) -> None:
        self.console = Console(stderr=True, quiet=quiet, markup=False, highlight=False, emoji=False, soft_wrap=True)

    def say(self, message: str) -> None:
        """One line, or several."""
        self.console.print(printable(message))

    @contextmanager
    def bar(self, label: str) -> Iterator[Callable[[float], None]]:
        """Yields a function that takes the share of the work done so far."""
        columns = TextColumn("  {task.description}"), BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
        is_live = self.console.is_terminal or self.console.is_jupyter
        started = logged = time.monotonic()
        with Progress(*columns, console=self.console, transient=True, disable=not is_live) as progress:
            task = progress.add_task(label, total=1)

            def advance(done: float) -> None:
                nonlocal logged
                progress.update(task, completed=done)
                if not is_live and 0 < done < 1 and (now := time.monotonic()) > logged + _LOG_EVERY:
                    logged = now
                    self.say(f"  {label}: {done:.0%}, about {(now - started) * (1 - done) / done:.0f} s left")

            yield advance
