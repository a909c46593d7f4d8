"""The exit codes that both commands share."""

from __future__ import annotations

import io
import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import IntEnum
from typing import Any

import click

from npn.errors import InternalError, NpnError, Undecided
from npn.files import printable


class Exit(IntEnum):
    """`NO` is a checked answer. Whatever only failed to find one is `UNDECIDED`."""

    YES = 0
    NO = 1
    BAD_INPUT = 2  # or any other failure: of an oracle, of the machine, or of this program
    UNDECIDED = 3
    INTERRUPTED = 130  # as a shell reports Ctrl-C
    UNREAD = 141  # and a program whose reader has gone, as `head` does


class Seconds(click.ParamType[float]):
    """The type of an option that is a time limit."""

    name = "seconds"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> float:
        seconds = float(click.FLOAT.convert(value, param, ctx))
        if not seconds > 0:  # nan too
            self.fail(f"{value} is not a positive number of seconds", param, ctx)
        return seconds


class Commands(click.Group):
    """A group of commands whose errors end in one message and an exit code."""

    def make_context(self, *args: Any, **kwargs: Any) -> click.Context:
        with _ending_in_a_message():  # --help and --version print from here
            return super().make_context(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):  # a name may have a letter that it lacks
            sys.stdout.reconfigure(errors="backslashreplace")
        with _ending_in_a_message():
            return super().invoke(ctx)


@contextmanager
def _ending_in_a_message() -> Iterator[None]:
    """Let no exception reach click or Python, which would both exit with the code of a no."""
    try:
        yield
    except click.exceptions.Exit:
        raise
    except BaseException as error:
        if isinstance(error, SystemExit) and isinstance(error.code, Exit):
            raise
        with suppress(OSError):  # standard error may be what failed
            if isinstance(error, click.ClickException):
                error.show()
            elif _code(error) != Exit.UNREAD:
                click.echo(printable(_message(error)), err=True)
        _drop_what_cannot_be_written()
        raise click.exceptions.Exit(_code(error)) from None


def _code(error: BaseException) -> Exit:
    if isinstance(error, KeyboardInterrupt | click.Abort):
        return Exit.INTERRUPTED
    cause = error.__context__ if isinstance(error, SystemExit) else error  # rich exits on one
    if isinstance(cause, BrokenPipeError):
        return Exit.UNREAD
    return Exit.UNDECIDED if isinstance(error, Undecided) else Exit.BAD_INPUT


def _message(error: BaseException) -> str:
    match error:
        case KeyboardInterrupt() | click.Abort():
            return "Interrupted."
        case Undecided():
            return f"Undecided: {error}"
        case NpnError() if not isinstance(error, InternalError):
            return f"Error: {error}"
        case MemoryError():
            return "Error: there is not enough memory"
        case OSError():
            place = "" if error.filename is None else f"{error.filename}: "
            return f"Error: {place}{error.strerror or error}"
        case SystemExit():
            return f"Error: code that was run called sys.exit({error.code!r})"
    bug = error if isinstance(error, InternalError) else InternalError(f"unexpected {error!r}")
    return f"{''.join(traceback.format_exception(error))}Error: {bug}"


def _drop_what_cannot_be_written() -> None:
    """Python would try again at exit, and then change the exit code."""
    for stream in filter(None, (sys.__stdout__, sys.__stderr__)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
