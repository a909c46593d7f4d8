"""What all terms share: they are immutable trees with named symbols at the leaves."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, fields, replace
from functools import cache, cached_property
from typing import (
    Any,
    ClassVar,
    NoReturn,
    Self,
    TypeVar,
    cast,
    dataclass_transform,
    get_args,
    get_origin,
    get_type_hints,
)

from npn.errors import InvalidInput

T = TypeVar("T", bound="Term")

NUMBERS = "<numbers>"
"""Counts as a free symbol of every term that depends on more than the network's shape."""
_KINDS = ("Input", "Inputs", "Unit", "Assignment", "Truth", "Number")


@dataclass_transform(frozen_default=True, eq_default=False)
def node(cls: type[T]) -> type[T]:
    return dataclass(frozen=True, eq=False, repr=False)(cls)


@node
class Term:
    reads_numbers: ClassVar[bool] = False

    def __post_init__(self) -> None:
        """A part of the wrong kind is refused here, where the claim's own line is still known."""
        cls: type = type(self)
        for name, kind in _kinds_of_parts(cls).items():
            for part in _as_tuple(getattr(self, name)):
                if not isinstance(part, kind):
                    wanted = " or ".join(each.__name__ for each in get_args(kind) or [kind])
                    raise InvalidInput(f"expected {wanted}, but got {_kind_name(part)}")

    @property
    def binds(self) -> frozenset[str]:
        return frozenset()

    @cached_property
    def parts(self) -> tuple[Term, ...]:
        values = (getattr(self, field.name) for field in fields(self))
        flat = (part for value in values for part in _as_tuple(value))
        return tuple(part for part in flat if isinstance(part, Term))

    @cached_property
    def free(self) -> frozenset[str]:
        """The names of the symbols that the term's value depends on."""
        own = frozenset([NUMBERS] if self.reads_numbers else [])
        return own.union(*(part.free for part in self.parts)) - self.binds

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {', '.join(sorted(self.free - {NUMBERS}))}>"

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(repr(self))  # or Hypothesis would expand every shared subterm

    def __bool__(self) -> NoReturn:
        raise InvalidInput(
            "a claim cannot branch on a symbolic value; write & | ~ and .implies() "
            "for and, or, not and if, and W.has(x) for x in W"
        )

    def __iter__(self) -> NoReturn:
        raise InvalidInput("a claim cannot loop over a symbolic value; use .all() or .where()")


@node
class Symbol(Term):
    name: str

    @cached_property
    def free(self) -> frozenset[str]:
        return frozenset([self.name])


@cache
def _kinds_of_parts(cls: type[Term]) -> dict[str, Any]:
    hints = get_type_hints(cls)
    kinds = {field.name: hints[field.name] for field in fields(cls)}
    return {name: get_args(k)[0] if get_origin(k) is tuple else k for name, k in kinds.items()}


def _kind_name(value: object) -> str:
    kinds = [each for each in type(value).__mro__ if each.__name__ in _KINDS]
    return (kinds[0] if kinds else type(value)).__name__


def _as_tuple(value: object) -> tuple[object, ...]:
    return value if isinstance(value, tuple) else (value,)


def subterms(*terms: Term) -> Iterator[Term]:
    """Every distinct term inside these, themselves included."""
    seen: set[int] = set()
    stack = list(reversed(terms))
    while stack:
        if id(term := stack.pop()) not in seen:
            seen.add(id(term))
            yield term
            stack.extend(reversed(term.parts))


def substitute(term: T, *pairs: tuple[Term, Term]) -> T:
    """`term` with the first of each pair replaced by the second."""
    done: dict[int, Term] = {id(old): new for old, new in pairs}

    def visit(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(visit, value))
        if not isinstance(value, Term):
            return value
        if id(value) not in done:
            is_untouched = all(visit(part) is part for part in value.parts)
            changes = {field.name: visit(getattr(value, field.name)) for field in fields(value)}
            done[id(value)] = value if is_untouched else replace(value, **changes)
        return done[id(value)]

    return cast(T, visit(term))


class Interpreter:
    """Gives each term a value, once, by the subclass's method with the name of the term's class."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        self.values = values
        self._known: dict[int, tuple[Term, Any]] = {}  # holding the term keeps its id in use
        self._outer: Interpreter | None = None
        self._bound: Set[str] = frozenset()

    def bind(self, values: Mapping[str, Any]) -> Self:
        """An interpreter with more symbols set, which shares what this one has worked out."""
        inner = object.__new__(type(self))
        vars(inner).update(
            vars(self),
            values={**self.values, **values},
            _known={},
            _outer=self,
            _bound=values.keys(),
        )
        return inner

    def __call__(self, term: Term) -> Any:
        if known := self._known.get(id(term)):
            return known[1]
        if self._outer is not None and term.free.isdisjoint(self._bound):
            value = self._outer(term)
        elif isinstance(term, Symbol) and term.name in self.values:
            value = self.values[term.name]
        else:
            value = getattr(self, type(term).__name__)(term)
        self._known[id(term)] = term, value
        return value
