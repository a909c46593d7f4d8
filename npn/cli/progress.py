"""The sign that a long command is at work."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

_FIRST_WAIT = 5.0  # seconds
_LONGEST_WAIT = 60.0


@dataclass(frozen=True)
class _Caption:
    text: Callable[[], str]

    def __rich__(self) -> str:
        """rich asks for it at each refresh."""
        return self.text()


@contextmanager
def progress_lines(text: Callable[[], str]) -> Iterator[None]:
    """This as a line on standard error, ever more seldom. Unlike a bar, it shows in a log too."""
    is_done = threading.Event()

    def report() -> None:
        wait = _FIRST_WAIT
        while not is_done.wait(wait):
            print(f"still at work: {text()}", file=sys.stderr, flush=True)  # noqa: T201
            wait = min(2 * wait, _LONGEST_WAIT)

    threading.Thread(target=report, daemon=True).start()
    try:
        yield
    finally:
        is_done.set()


@contextmanager
def progress_bar(text: Callable[[], str]) -> Iterator[None]:
    """A bar with this beside it, which shows if standard error is a terminal."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, RenderableColumn, TimeElapsedColumn

    console = Console(stderr=True)
    columns = BarColumn(), RenderableColumn(_Caption(text)), TimeElapsedColumn()
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        bar.add_task("", total=None)
        yield
