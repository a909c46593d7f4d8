"""Giving a value to a term: its exact meaning, a solver's formula, or text for a reader."""

from __future__ import annotations

from collections.abc import Mapping, Set
from typing import Any, ClassVar, Generic, Self, TypeVar, overload

from npn.errors import Undecided
from npn_spec.language.base import Symbol, Term
from npn_spec.language.logic import Number, Truth
from npn_spec.language.networks import Assignment, FamilySymbol, Inputs, Place, Where
from npn_spec.language.rows import Row

TruthValue = TypeVar("TruthValue")
NumberValue = TypeVar("NumberValue")
PlaceValue = TypeVar("PlaceValue")
InputsValue = TypeVar("InputsValue")
AssignmentValue = TypeVar("AssignmentValue")


class Interpreter(Generic[TruthValue, NumberValue, PlaceValue, InputsValue, AssignmentValue]):
    """Call it with a term to get that term's value, which is worked out only once.

    A subclass names the type of value that it gives each kind of term, and has a method for each
    class of term, with the name of that class. A symbol needs none if `values` holds it.
    """

    refuses: ClassVar[Mapping[type[Term], str]] = {}
    """The classes of term that have no method here, each with the reason to give the user."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        self.values = values
        self._known: dict[object, tuple[Term, Any]] = {}  # holding the term keeps its id in use
        self._outer: Self | None = None
        self._bound: Set[str] = frozenset()

    def bind(self, values: Mapping[str, Any]) -> Self:
        """An interpreter with more symbols set, which shares what this one has worked out."""
        inner = object.__new__(type(self))
        vars(inner).update(vars(self))  # a shallow copy, and far quicker than copy.copy
        inner.values = {**self.values, **values}
        inner._known, inner._outer, inner._bound = {}, self, values.keys()
        return inner

    def condition_at(self, inputs: Where, x: PlaceValue) -> TruthValue:
        """Whether `x` is in this set. A condition may be long, and needed of a few inputs only."""
        if self._outer is not None and inputs.free.isdisjoint(self._bound):
            return self._outer.condition_at(inputs, x)
        key = id(inputs), x
        if key not in self._known:
            self._known[key] = inputs, self.bind({inputs.x.name: x})(inputs.condition)
        value: TruthValue = self._known[key][1]
        return value

    @overload
    def __call__(self, term: Truth) -> TruthValue: ...
    @overload
    def __call__(self, term: Number) -> NumberValue: ...
    @overload
    def __call__(self, term: Place) -> PlaceValue: ...
    @overload
    def __call__(self, term: Inputs) -> InputsValue: ...
    @overload
    def __call__(self, term: Assignment) -> AssignmentValue: ...
    @overload
    def __call__(self, term: FamilySymbol) -> Mapping[PlaceValue, AssignmentValue]: ...
    @overload
    def __call__(self, term: Row) -> Mapping[str, Any]: ...
    @overload
    def __call__(self, term: Term) -> object: ...

    def __call__(self, term: Term) -> object:
        known = self._known.get(id(term))
        if known is not None:
            return known[1]
        if self._outer is not None and term.free.isdisjoint(self._bound):
            value = self._outer(term)
        elif isinstance(term, Symbol) and term.name in self.values:
            value = self.values[term.name]
        elif type(term) in self.refuses:
            raise Undecided(self.refuses[type(term)])
        else:
            value = getattr(self, type(term).__name__)(term)
        self._known[id(term)] = term, value
        return value
