"""A claim: where it stands in a paper, what it says, and the verdict that it must reach."""

from __future__ import annotations

import importlib
import inspect
import os
import re
import textwrap
import traceback
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

from npn.deadline import OutOfTime
from npn.errors import InvalidInput
from npn_spec.language.logic import Truth
from npn_spec.language.statement import Case, Statement, recorded

Expectation: TypeAlias = Literal["proved", "bounded", "tested", "refuted", "cited"]
Domain: TypeAlias = Literal["boolean", "real"]
Body: TypeAlias = Callable[[Case], Truth | Mapping[str, Truth]]

DEFINED: ContextVar[list[Claim]] = ContextVar("defined")
"""While set, it receives every new claim, even one whose name a later one takes over."""


@dataclass(frozen=True, kw_only=True)
class Claim:
    id: str
    place: str
    summary: str
    expect: Expectation
    """The weakest verdict that leaves the audit green."""
    uses: tuple[str, ...] = ()
    slow: bool = False
    """Checked only if it is named, or with `--slow`."""

    def __post_init__(self) -> None:
        if not isinstance(self.id, str) or not re.fullmatch(r"\w[\w.-]*", self.id):
            raise InvalidInput(f"a claim's id is letters, digits, dots and dashes, not {self.id!r}")
        if self.expect not in get_args(Expectation):
            raise InvalidInput(f"{self.id}: expect one of {', '.join(get_args(Expectation))}")
        DEFINED.get([]).append(self)

    @property
    def source(self) -> str:
        """The text of the body, where there is one."""
        try:
            return textwrap.dedent(inspect.getsource(vars(self)["body"]))
        except (KeyError, OSError, TypeError):
            return ""

    @property
    def location(self) -> str:
        code = getattr(vars(self).get("body"), "__code__", None)
        return "" if code is None else _location(code.co_filename, code.co_firstlineno)

    @property
    def premises(self) -> tuple[str, ...]:
        return ()


@dataclass(frozen=True, kw_only=True)
class SymbolicClaim(Claim):
    """A statement about every network, or about numbers alone."""

    body: Body
    domains: tuple[Domain, ...]
    """`real` networks may have boolean inputs too, and strict and one-input units."""

    @cached_property
    def statement(self) -> Statement:
        case = Case()
        try:
            return recorded(case, self.body(case))
        except OutOfTime:
            raise
        except (Exception, SystemExit) as error:
            kind = "" if isinstance(error, InvalidInput) else f"{type(error).__name__}: "
            raise InvalidInput(f"{self._line_of(error)}: {self.id}: {kind}{error}") from error

    @property
    def premises(self) -> tuple[str, ...]:
        return tuple(self.statement.premises)

    def _line_of(self, error: BaseException) -> str:
        code = self.body.__code__
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == code.co_filename]
        return _location(code.co_filename, lines[-1] if lines else code.co_firstlineno)


def _location(file: str, line: int | None) -> str:
    package = Path(__file__).parent
    start = package.parent if Path(file).is_relative_to(package) else Path.cwd()
    return f"{os.path.relpath(file, start)}, line {line}"


def claim(
    id: str,
    *,
    place: str = "",
    expect: Expectation = "bounded",
    uses: Sequence[str] = (),
    domains: Sequence[Domain] = ("boolean", "real"),
    slow: bool = False,
) -> Callable[[Body], SymbolicClaim]:
    """Make a claim of a function of a `Case`. The docstring's first paragraph is its summary.

    `expect` is the weakest verdict that passes; only `proved` has induction tried. `uses` are the
    ids of the claims that it rests on, and `place` says where it comes from.
    """
    if not isinstance(id, str):
        raise InvalidInput('a claim needs an id, as in @claim("my.claim")')
    if not domains or not set(domains) <= set(get_args(Domain)):
        raise InvalidInput(f"{id}: domains is a list of 'boolean', 'real' or both")
    return lambda body: SymbolicClaim(
        id=id,
        place=str(place),
        summary=_summary(body),
        expect=expect,
        uses=tuple(uses),
        slow=slow,
        body=body,
        domains=tuple(domains),
    )


class Check(NamedTuple):
    holds: bool
    clause: str
    """What should hold, said so that it identifies the step or the row."""


@dataclass(frozen=True, kw_only=True)
class RunClaim(Claim):
    """Runs code on concrete cases. A case that yields no check did not meet the premises."""

    body: Callable[[Any], Iterable[Check]]
    over: type | Sequence[int]
    """The type of the cases to generate, or every size to try."""
    limits: tuple[tuple[str, float], ...] = ()
    """What a user's learner is held to. Its witness keeps them."""

    def __reduce__(self) -> tuple[Callable[[str, str], Claim], tuple[str, str]]:
        return _defined_in, (self.body.__module__, self.id)  # a body may use what cannot be pickled


def _defined_in(module: str, id: str) -> Claim:
    values = vars(importlib.import_module(module)).values()
    return next(value for value in values if isinstance(value, Claim) and value.id == id)


def run_claim(
    id: str,
    *,
    over: type | Sequence[int],
    place: str = "",
    expect: Expectation = "tested",
    uses: Sequence[str] = (),
) -> Callable[[Callable[[Any], Iterable[Check]]], RunClaim]:
    return lambda body: RunClaim(
        id=id,
        place=place,
        summary=_summary(body),
        expect=expect,
        uses=tuple(uses),
        body=body,
        over=over,
    )


@dataclass(frozen=True, kw_only=True)
class CitedClaim(Claim):
    reason: str
    """Whose result it is, or why no engine can check it."""


def cited(id: str, *, place: str, summary: str, reason: str) -> CitedClaim:
    return CitedClaim(id=id, place=place, summary=summary, expect="cited", reason=reason)


def _summary(body: Callable[..., object]) -> str:
    return " ".join((inspect.getdoc(body) or "").partition("\n\n")[0].split())
