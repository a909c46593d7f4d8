"""Naming the parts of a claim. A name is noted beside its term, so no engine ever sees one."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from npn.errors import InvalidInput
from npn_spec.language.base import Term

P = ParamSpec("P")
R = TypeVar("R")


@dataclass(frozen=True, eq=False)
class Part:
    """One call of a named function, and the term that it returned."""

    name: str
    arguments: Mapping[str, Term | str | int]
    term: Term


_NOTED: ContextVar[list[Part] | None] = ContextVar("the named parts", default=None)


def named(helper: Callable[P, R]) -> Callable[P, R]:
    """Show what the function `helper` returns under its name, in statements and counterexamples.

    What is claimed does not change.

    Example:
        >>> from npn_spec import ONES, claim, named
        >>> @named
        ... def wins(f, p):
        ...     return f(p)
        >>> @claim("my.named")
        ... def all_win_if_any_do(case):
        ...     f = case.network()
        ...     return wins(f, case.assignment("q")).implies(wins(f, ONES))
        >>> print(all_win_if_any_do.formula)
        for every network f; assignment q
          then  wins(q) implies wins(ones)
          where wins(p) is f(p)
    """
    if not inspect.isfunction(helper) or not helper.__name__.isidentifier():
        raise InvalidInput("write @named, without brackets, above the def of a helper function")
    signature = inspect.signature(helper)

    @wraps(helper)
    def noting(*arguments: P.args, **keywords: P.kwargs) -> R:
        result: R = helper(*arguments, **keywords)
        _note(helper.__name__, signature.bind(*arguments, **keywords).arguments, result)
        return result

    return noting


def _note(name: str, arguments: Mapping[str, Any], result: object) -> None:
    if (noted := _NOTED.get()) is not None and isinstance(result, Term):
        shown = {k: v for k, v in arguments.items() if isinstance(v, Term) or type(v) in (str, int)}
        noted.append(Part(name, shown, result))


@contextmanager
def noting_parts() -> Iterator[list[Part]]:
    """The list gains each part that is named inside this context."""
    parts: list[Part] = []
    token = _NOTED.set(parts)
    try:
        yield parts
    finally:
        _NOTED.reset(token)
