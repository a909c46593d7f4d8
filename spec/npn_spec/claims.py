"""A claim: where it stands in a paper, what it says, and the verdict that it must reach."""

from __future__ import annotations

import inspect
import os
import re
import textwrap
import traceback
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, TypeAlias, get_args

from npn.deadline import OutOfTime
from npn.errors import InvalidInput, NpnError
from npn_spec.language.case import Body, record
from npn_spec.language.meaning import Instance
from npn_spec.language.notation import statement_text
from npn_spec.language.statement import Statement
from npn_spec.language.surroundings import Surroundings
from npn_spec.language.watching import lines_of, own_lines

Expectation: TypeAlias = Literal["proved", "bounded", "tested", "refuted", "cited"]
Domain: TypeAlias = Literal["boolean", "real"]

ID_PATTERN = r"\w[\w.-]*"
"""An id also names files, so it has no slash and does not start with a dot."""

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
    caveat: str = ""
    """Printed with the verdict, where the id alone would suggest more than the claim says."""
    surroundings: Surroundings | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        if not isinstance(self.id, str) or not re.fullmatch(ID_PATTERN, self.id):
            raise InvalidInput(f"a claim's id is letters, digits, dots and dashes, not {self.id!r}")
        if self.expect not in get_args(Expectation):
            raise InvalidInput(f"{self.id}: expect one of {', '.join(get_args(Expectation))}")
        DEFINED.get([]).append(self)

    def as_it_was_made(self) -> AbstractContextManager[Any]:
        """The context in which to run any of the user's code for this claim. It gives the body."""
        if self.surroundings is None:
            return nullcontext(vars(self).get("body"))
        return self.surroundings.restored()

    @property
    def source(self) -> str:
        """The text of the body, where there is one."""
        try:
            return textwrap.dedent(inspect.getsource(vars(self)["body"]))
        except (KeyError, OSError, TypeError):
            return ""

    @property
    def location(self) -> str:
        """The file and line of the body, where there is one."""
        code = getattr(vars(self).get("body"), "__code__", None)
        return "" if code is None else _location(code.co_filename, code.co_firstlineno)

    @property
    def premises(self) -> tuple[str, ...]:
        return ()

    @property
    def formula(self) -> str:
        """The recorded statement in ordinary notation, where there is one."""
        return ""

    @property
    def kept(self) -> Mapping[str, Any]:
        """For a claim that a command makes: what its witness must keep, to make it again."""
        return {}

    def unmet_premises(self, case: Any, dropped: Collection[str]) -> list[str]:
        """The premises, other than those `dropped`, that are false of one concrete case."""
        return []

    def failed_clauses(self, case: Any) -> list[str]:
        """The clauses that are false of one concrete case. No solver is asked."""
        return []


@dataclass(frozen=True, kw_only=True)
class SymbolicClaim(Claim):
    """A statement about every network, about given models, or about numbers alone."""

    body: Body
    domains: tuple[Domain, ...]
    """`real` networks may have boolean inputs too, and strict units."""

    @cached_property
    def statement(self) -> Statement:
        try:
            with self.as_it_was_made() as body:
                return record(body, self.as_it_was_made)
        except OutOfTime:
            raise
        except (Exception, SystemExit) as error:
            kind = "" if isinstance(error, NpnError) else f"{type(error).__name__}: "
            raise InvalidInput(f"{self._line_of(error)}: {self.id}: {kind}{error}") from error

    @property
    def premises(self) -> tuple[str, ...]:
        return tuple(self.statement.premises)

    @property
    def formula(self) -> str:
        return statement_text(self.statement, is_boolean="real" not in self.domains)

    def unmet_premises(self, case: Instance, dropped: Collection[str]) -> list[str]:
        return case.failed_premises(self.statement.without(dropped))

    def failed_clauses(self, case: Instance) -> list[str]:
        return case.failed_clauses(self.statement)

    def _line_of(self, error: BaseException) -> str:
        """The last line of the user's own code that the error passed through."""
        lines = own_lines(lines_of(traceback.extract_tb(error.__traceback__)), self.body)
        return _location(*lines[-1]) if lines else self.location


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
    caveat: str = "",
) -> Callable[[Body], SymbolicClaim]:
    """Make a claim of a function that takes a `Case`, and returns what must be true of it.

    The function may return one truth, or a dict of named ones. The first paragraph of its
    docstring is the claim's summary in reports.

    Args:
        id: The claim's name on the command line: letters, digits, dots and dashes.
        place: Where it comes from, such as "Lemma 4". It is only shown.
        expect: The weakest verdict that passes: "tested", "bounded", "proved" or "refuted".
            Induction is tried only for "proved".
        uses: The ids of the claims that it rests on.
        domains: The inputs to check it over: "boolean", "real", or both.
        slow: Check it only when it is named, or with `--slow`.
        caveat: Printed with the verdict.

    Example:
        >>> from npn_spec import ONES, claim
        >>> @claim("my.top")
        ... def ones_fire_if_anything_does(case):
        ...     f, p = case.network(given="monotone"), case.assignment("p")
        ...     return f(p).implies(f(ONES))
        >>> print(ones_fire_if_anything_does.formula)
        for every network f; assignment p
          given [monotone] no weight is negative
          then  f(p) implies f(ones)
    """
    if not isinstance(id, str):
        raise InvalidInput('a claim needs an id, as in @claim("my.claim")')
    domains = tuple(dict.fromkeys(domains or ()))  # an iterator can be read only once
    if not domains or not set(domains) <= set(get_args(Domain)):
        raise InvalidInput(f"{id}: domains is a list of 'boolean', 'real' or both")

    def decorate(body: Body) -> SymbolicClaim:
        return SymbolicClaim(
            id=id,
            place=str(place),
            summary=summary_of(body),
            expect=expect,
            uses=tuple(uses),
            slow=slow,
            caveat=caveat,
            body=body,
            surroundings=Surroundings(body),
            domains=domains,
        )

    return decorate


@dataclass(frozen=True, kw_only=True)
class KernelClaim(Claim):
    """Its statement is a formula of the kernel, which `npn_proofs` keeps under the claim's id."""

    expect: Expectation = "proved"
    slow: bool = True


@dataclass(frozen=True, kw_only=True)
class CitedClaim(Claim):
    reason: str
    """Whose result it is, or why no engine can check it."""


def cited(id: str, *, place: str, summary: str, reason: str) -> CitedClaim:
    return CitedClaim(id=id, place=place, summary=summary, expect="cited", reason=reason)


def summary_of(body: Callable[..., object]) -> str:
    first_paragraph = (inspect.getdoc(body) or "").partition("\n\n")[0]
    return " ".join(first_paragraph.split())
