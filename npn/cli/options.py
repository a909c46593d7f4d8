"""Options and helpers that several commands share."""

from __future__ import annotations

import inspect
import os
import shlex
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import wraps
from itertools import permutations
from typing import Any, TypeVar, get_args

import click

from npn.cli.exits import Seconds
from npn.data.table_file import TableFile, read_table
from npn.errors import InvalidInput
from npn.files import check_writable, is_same_file
from npn.formats.circuits.truth import Digits

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])


def together(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    """Several decorators as one, as if they stood above a function in this order."""

    def decorate(command: F) -> F:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def taken(kind: type[T], options: Mapping[str, Any]) -> T:
    """A dataclass filled from the options that have the names of its fields, if there are such."""
    names = inspect.signature(kind).parameters
    return kind(**{name: options[name] for name in names if name in options})


def file_option(*names: str, metavar: str, help: str, required: bool = False) -> Callable[[F], F]:
    """A file to write, or - for standard output. It is checked before any work is done."""
    option = click.option(*names, metavar=metavar, help=help, required=required, callback=_writable)
    return together(option, _sparing_the_inputs)


def anchored(path: str | None) -> str | None:
    """A path that still means the same after an oracle has changed the working folder."""
    return path if path in (None, "-") else os.path.join(os.getcwd(), str(path))


def _writable(_context: click.Context, _option: click.Parameter, path: str | None) -> str | None:
    if path in ("-", "/dev/stdout", "/dev/fd/1"):
        return "-"
    if path is not None:
        check_writable(path)
    return path


def _sparing_the_inputs(command: Callable[..., Any]) -> Callable[..., Any]:
    """Refuse to write to a file that another argument names. Only now are they all known."""

    @wraps(command)
    def checked(**values: Any) -> Any:
        parameters = click.get_current_context().command.params
        for output, other in permutations(parameters, 2):
            path = values.get(str(output.name))
            if output.callback is not _writable or path in (None, "-"):
                continue
            for named in _files_named(other, values.get(str(other.name))):
                if is_same_file(path, named, must_exist=other.callback is not _writable):
                    role = other.opts[0] if isinstance(other, click.Option) else "an input"
                    raise InvalidInput(f"{output.opts[0]} would overwrite {path}, which is {role}")
        return command(**values)

    return checked


def _files_named(parameter: click.Parameter, value: object) -> Iterator[str]:
    """What may be a path in a value: all of it, the FILE of FILE:FUNCTION, a word of a command."""
    if parameter.metavar in ("COLUMN", "NAME", "PREMISE") or parameter.type is not click.STRING:
        return
    for text in value if isinstance(value, tuple) else [value]:
        if isinstance(text, str):
            yield from (text, text.rpartition(":")[0])
            if "PROGRAM" in (parameter.metavar or ""):
                with suppress(ValueError):  # it is reported when the program is started
                    yield from shlex.split(text)


def _known_encoding(
    _context: click.Context, _option: click.Parameter, name: str | None
) -> str | None:
    try:
        "".encode(name or "utf-8")
    except (LookupError, UnicodeError):
        raise click.BadParameter(f"{name!r} is unknown; try cp1250, cp1251, cp932 or gbk") from None
    return name or None


timeout_option = click.option("--timeout", type=Seconds(), help="Give up after this long.")
truth_digits_option = click.option(
    "--truth-digits", type=click.Choice(get_args(Digits)), help="Those of a .truth circuit."
)
table_options = together(
    click.option(
        "--ignore", multiple=True, metavar="COLUMN", help="Leave out a column, such as an id."
    ),
    click.option(
        "--no-header", is_flag=True, help="The file has none; its columns are x0, x1, ..."
    ),
    click.option(
        "--decimal-comma/--decimal-point",
        default=None,
        help="Which of 1,234 and 1.234 is a little above 1, where the file leaves that open.",
    ),
    click.option(
        "--encoding", metavar="NAME", callback=_known_encoding, help="The file's, such as cp1251."
    ),
    click.option("--sheet", metavar="NAME", help="The sheet of an .xlsx file to read."),
)


@dataclass(frozen=True)
class TableOptions:
    """The values of `table_options`."""

    ignore: tuple[str, ...]
    no_header: bool
    decimal_comma: bool | None
    encoding: str | None
    sheet: str | None

    def read(self, path: str, *, names_are_known: bool = False) -> TableFile:
        """Read the file, and warn of what was assumed.

        Where `names_are_known`, the caller picks its columns, and the rest needs no warning.
        """
        file = read_table(
            path,
            has_header=not self.no_header,
            decimal_comma=self.decimal_comma,
            encoding=self.encoding,
            sheet=self.sheet,
            warn=warn,
        ).without(self.ignore)
        for message in file.grid.warnings + ([] if names_are_known else file.name_warnings()):
            warn(f"{path}: {message}")
        return file

    def read_sample(self, path: str) -> TableFile:
        sample = self.read(path)
        if not sample.lines:
            raise InvalidInput(f"{path}: the sample has no rows")
        return sample


def warn(message: str) -> None:
    """On standard error, since standard output holds only the result."""
    click.echo(f"Warning: {message}.", err=True)
