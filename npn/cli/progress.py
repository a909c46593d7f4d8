"""The sign that a long command is at work."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass(frozen=True)
class _Caption:
    text: Callable[[], str]

    def __rich__(self) -> str:
        """rich asks for it at each refresh."""
        return self.text()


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
