"""The exit codes that both commands share."""

from __future__ import annotations

import io
import sys
from enum import IntEnum
from typing import Any

import click

from npn.errors import NpnError, Undecided
from npn.files import printable


class Exit(IntEnum):
    """`NO` is a checked answer. Whatever only failed to find one is `UNDECIDED`."""

    YES = 0
    NO = 1
    BAD_INPUT = 2
    UNDECIDED = 3
    INTERRUPTED = 130  # as a shell reports Ctrl-C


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

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):  # a name may have a letter that it lacks
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except Undecided as error:
            click.echo(printable(f"Undecided: {error}"), err=True)
            ctx.exit(Exit.UNDECIDED)
        except NpnError as error:
            click.echo(printable(f"Error: {error}"), err=True)
            ctx.exit(Exit.BAD_INPUT)
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            ctx.exit(Exit.INTERRUPTED)
