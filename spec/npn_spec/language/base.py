"""What all terms share: they are immutable trees with named symbols at the leaves.

A claim's body never computes anything. Each operation on a term builds a larger term, and the
engines later read the finished one.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, fields, replace
from functools import cache, cached_property
from itertools import count
from typing import (
    Any,
    ClassVar,
    NoReturn,
    TypeVar,
    cast,
    dataclass_transform,
    get_args,
    get_origin,
    get_type_hints,
)
from uuid import uuid4

from npn.errors import InvalidInput

T = TypeVar("T", bound="Term")

NUMBERS = "<numbers>"
"""Counts as a free symbol of every term that depends on more than the network's shape."""

_KINDS = ("Input", "Inputs", "Unit", "Assignment", "Truth", "Number", "Row")
_FRESH_NUMBERS = count()
_IS_INSIDE_A_QUANTIFIER = ContextVar("is inside a quantifier", default=False)
_PROCESS = uuid4().hex  # a worker adds names of its own to the terms that it is sent


@dataclass_transform(frozen_default=True, eq_default=False)
def node(cls: type[T]) -> type[T]:
    """Make a class of terms whose fields are its parts. `==` stays free to build a term."""
    return dataclass(frozen=True, eq=False, repr=False)(cls)


@node
class Term:
    reads_numbers: ClassVar[bool] = False
    """Whether the value depends on weights, thresholds or types, and not on the shape alone."""

    def __post_init__(self) -> None:
        """A part of the wrong kind is refused here, where the claim's own line is still known."""
        cls: type = type(self)
        for name, kind, is_tuple in _kinds_of_fields(cls):
            value = getattr(self, name)
            for part in value if is_tuple else [value]:
                if not isinstance(part, kind):
                    wanted = " or ".join(each.__name__ for each in get_args(kind) or [kind])
                    raise InvalidInput(f"expected {wanted}, but got {_kind_name(part)}")

    @property
    def binds(self) -> frozenset[str]:
        """The names of the symbols that have a meaning only inside this term."""
        return frozenset()

    @cached_property
    def parts(self) -> tuple[Term, ...]:
        """The terms that this one is built from, in the order of its fields."""
        cls: type = type(self)
        values = [getattr(self, name) for name, _, _ in _kinds_of_fields(cls)]
        return tuple(p for value in values for p in _as_tuple(value) if isinstance(p, Term))

    @cached_property
    def free(self) -> frozenset[str]:
        """The names of the symbols that the term's value depends on."""
        own = frozenset([NUMBERS] if self.reads_numbers else [])
        return own.union(*(part.free for part in self.parts)) - self.binds

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {', '.join(sorted(self.free - {NUMBERS}))}>"

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(repr(self))  # or Hypothesis would expand every shared subterm

    # Python would answer each of these by itself, and the answer would not be the claim's.

    def __eq__(self, other: object) -> Any:
        raise InvalidInput(f"a {_kind_name(self)} cannot be compared")

    def __bool__(self) -> NoReturn:
        raise InvalidInput(
            "a claim cannot branch on a symbolic value; write & | ~ and .implies() "
            "for and, or, not and if, and W.has(x) for x in W"
        )

    def __str__(self) -> NoReturn:
        raise InvalidInput(
            "a symbolic value has no text; compare the value itself, or to debug, print its repr()"
        )

    def __iter__(self) -> NoReturn:
        raise InvalidInput("a claim cannot loop over a symbolic value; use .all() or .where()")


@node
class Symbol(Term):
    """Stands for one of a claim's choices, or for a variable that a term binds."""

    name: str

    @cached_property
    def free(self) -> frozenset[str]:
        return frozenset([self.name])


def fresh_name() -> str:
    """A name that no other symbol has, in this process or any other."""
    return f"<{next(_FRESH_NUMBERS):09}.{_PROCESS}>"


@contextmanager
def inside_a_quantifier() -> Iterator[None]:
    """Wrap the call of a function that a body gave to a quantifier, or to a loop."""
    token = _IS_INSIDE_A_QUANTIFIER.set(True)
    try:
        yield
    finally:
        _IS_INSIDE_A_QUANTIFIER.reset(token)


def refuse_inside_a_quantifier(what: str) -> None:
    """It would hold for the whole claim, and so leave the quantifier in which it was written."""
    if _IS_INSIDE_A_QUANTIFIER.get():
        raise InvalidInput(
            f"{what} inside a quantifier would stand outside it, which says something else; make "
            "it above the quantifier, or write a second one there: .all(), .any() or .implies()"
        )


@cache
def _kinds_of_fields(cls: type[Term]) -> list[tuple[str, Any, bool]]:
    """Each field's name, the type of its parts, and whether it is a tuple of them."""
    hints = get_type_hints(cls)
    kinds = []
    for field in fields(cls):
        hint = hints[field.name]
        is_tuple = get_origin(hint) is tuple
        kinds.append((field.name, get_args(hint)[0] if is_tuple else hint, is_tuple))
    return kinds


def _kind_name(value: object) -> str:
    """What the manual calls the value: Input, say, and not InputSymbol."""
    names = [each.__name__ for each in type(value).__mro__]
    return next((name for name in names if name in _KINDS), names[0])


def _as_tuple(value: object) -> tuple[object, ...]:
    return value if isinstance(value, tuple) else (value,)


def subterms(*terms: Term) -> Iterator[Term]:
    """Every distinct term inside these, themselves included, from left to right."""
    seen: set[int] = set()
    waiting = list(reversed(terms))
    while waiting:
        term = waiting.pop()
        if id(term) not in seen:
            seen.add(id(term))
            yield term
            waiting.extend(reversed(term.parts))


def substitute(term: T, *pairs: tuple[Term, Term]) -> T:
    """`term` with the first of each pair replaced by the second. What is untouched is shared."""
    done: dict[int, Term] = {id(old): new for old, new in pairs}

    def visit(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(visit, value))
        if not isinstance(value, Term):
            return value
        if id(value) not in done:
            if all(visit(part) is part for part in value.parts):
                done[id(value)] = value
            else:
                changes = {each.name: visit(getattr(value, each.name)) for each in fields(value)}
                done[id(value)] = replace(value, **changes)
        return done[id(value)]

    return cast(T, visit(term))
