"""One run of a command that may take long, or run a user's code."""

from __future__ import annotations

import ctypes
import io
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from dataclasses import replace
from typing import TextIO

import click

from npn.cli.options import anchored
from npn.cli.progress import progress_bar, progress_lines
from npn.cli.supervisor import Supervisor
from npn.data.table import Labels, Table
from npn.files import json_text
from npn.model.network.network import Network
from npn.model.rule.rule import Rule
from npn.model.written import model_document
from npn.oracles.choice import NamedOracle

_SECONDS_TO_FINISH = 1


class Run:
    """Its time limit, and the only way to standard output. All other printing goes to the errors.

    Args:
        output: The value of `-o`.
        as_json: Whether the outcome is printed as JSON.
    """

    def __init__(self, output: str | None, as_json: bool) -> None:
        if output == "-" and as_json:
            raise click.UsageError("-o - and --json exclude each other; the JSON holds the network")
        context = click.get_current_context()
        self.supervisor = context.find_object(Supervisor) or Supervisor(owns_process=False)
        self._output = anchored(output)
        # A process of our own keeps the diversion, since an oracle may print as late as at exit.
        self._stdout = context.with_resource(_diverted(for_good=self.supervisor.owns_process))

    def save(self, model: Network | Rule) -> None:
        """Write the model where `-o` says, if it was given."""
        if self._output == "-":
            text = json_text(model_document(model))
            click.echo(text.encode(errors="backslashreplace"), self._stdout)
        elif self._output is not None:
            model.save(self._output)

    def say(self, outcome: str) -> None:
        """Print the outcome. It gives way to a network on standard output."""
        click.echo(outcome, sys.stderr if self._output == "-" else self._stdout)


@contextmanager
def watched(oracle: NamedOracle, run: Run) -> Iterator[NamedOracle]:
    """The oracle, `counted`, with the count on a progress bar, or in lines for a log."""
    shown = progress_bar if sys.stderr.isatty() else progress_lines
    with shown(lambda: f"{run.supervisor.notes.queries:,} queries"):
        yield counted(oracle, run)


def counted(oracle: NamedOracle, run: Run) -> NamedOracle:
    """The same oracle, with its queries in notes that outlast a kill.

    From its first answer on, only a call of it is killed at the time limit. Our own work gets a
    little longer, to make an outcome of the answers that it has.
    """
    notes, extra = run.supervisor.notes, 0

    def ask(table: Table) -> Labels:
        nonlocal extra
        notes.queries += table.height
        run.supervisor.postpone(-extra)
        try:
            return oracle.black_box(table)
        finally:
            extra = _SECONDS_TO_FINISH
            run.supervisor.postpone(extra)

    return replace(oracle, black_box=ask)


@contextmanager
def _diverted(*, for_good: bool) -> Iterator[TextIO]:
    """Send what Python, C and child processes print to standard error. Yields the real output."""
    _flush()
    _fill_closed_streams()
    with ExitStack() as undo:
        stdout, real = sys.stdout, os.dup(1)
        undo.callback(os.close, real)
        undo.callback(os.dup2, real, 1)
        undo.callback(_flush)
        if isinstance(stdout, io.TextIOWrapper) and stdout is sys.__stdout__:
            raw = io.FileIO(real, "w", closefd=False)
            stdout = io.TextIOWrapper(io.BufferedWriter(raw), stdout.encoding, stdout.errors)
        os.dup2(2, 1)
        if for_good:
            sys.stdout = sys.stderr
            undo.pop_all()
        else:
            undo.enter_context(redirect_stdout(sys.stderr))
        yield stdout


def _fill_closed_streams() -> None:
    """Or the next file to be opened would take the number of one, and get what is printed."""
    while (descriptor := os.open(os.devnull, os.O_RDWR)) in (0, 1, 2):
        os.set_inheritable(descriptor, True)
    os.close(descriptor)


def _flush() -> None:
    """Empty Python's buffer and C's, so that their text goes where it was printed to."""
    if sys.__stdout__ is not None:
        with suppress(OSError):
            sys.__stdout__.flush()
    if os.name == "posix":
        ctypes.CDLL(None).fflush(None)
