"""The "for all"s of a goal, and of the claims that it uses. This is trusted.

One over inputs alone is left to the solver. Any other becomes a bit. If the bit is false, a new
variable names a place where the "for all" fails; if it is true, so is each instance that is chosen.
Every real network can give the bit and the variable such values, so none is ruled out.

That needs a variable to stand for one thing. So no term that gets one may depend on an input that
the solver's own quantifier binds.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from npn.errors import InternalError, Undecided
from npn_proofs.engines.induction.assignments import EACH, ONE, Assignments, Mixture, level
from npn_proofs.engines.induction.definitions import (
    for_inputs_of,
    has,
    holds,
    is_unit,
    read_once,
    weight,
)
from npn_proofs.engines.induction.expressions import (
    FALSE,
    TRUE,
    Expression,
    Function,
    Sort,
    Variable,
    all_of,
    at,
    equal,
)
from npn_proofs.engines.induction.kernel import Definition
from npn_proofs.smt.facts import Fact
from npn_proofs.smt.goals import Goal
from npn_spec.language import logic, networks
from npn_spec.language.base import Term, subterms
from npn_spec.language.interpreter import Interpreter

Members: TypeAlias = Callable[[Expression], Expression]
"""A set, as the formula that says whether a given input is a member."""

ROOT = Variable("root", Sort.TREE)
_IS_IN: Mapping[type, Definition] = {networks.Input: has, networks.Unit: holds}
KINDS = (
    networks.Input,
    networks.Unit,
    networks.Inputs,
    networks.Assignment,
    logic.Number,
    logic.Truth,
)


class OncePerInput(Undecided):
    """A term that gets a variable of its own must mean one thing, not one for each input."""


@dataclass(frozen=True, eq=False)
class Universal:
    """Something that holds for all values, of which a solver is told only some instances."""

    kinds: Sequence[type]
    holds_of: Callable[..., Expression]
    is_a_claim: bool = False
    names: Sequence[str] = ()
    """For a claim that is used, what it calls its choices."""


class QuantifierEncoder(Interpreter[Expression, Expression, Expression, Members, Expression]):
    """The variables of a goal. A subclass says what each term means."""

    def __init__(self, goal: Goal) -> None:
        super().__init__({})
        self.goal = goal
        self.assumptions = [is_unit(ROOT) & read_once(ROOT)]
        """What the variables stand for."""
        self.universals: list[Universal] = []
        self.known: dict[type, list[Any]] = {kind: [] for kind in KINDS}
        """The terms of which an instance can be made, by kind."""
        self.known[networks.Unit].append(ROOT)
        self.known[logic.Truth].extend([FALSE, TRUE])
        every = subterms(goal.truth, *goal.considered, *(fact.truth for fact in goal.facts))
        needs_values = any(map(networks.reads_values, every))
        self.assignments = Assignments(self.assumptions, needs_values=needs_values)
        self._bits: dict[tuple[object, ...], Variable] = {}
        self._bound_inputs = {EACH}

    def _know(self, kind: type, value: Any) -> None:
        is_bound = isinstance(value, Expression) and not value.free.isdisjoint(self._bound_inputs)
        if not is_bound and value not in self.known[kind]:
            self.known[kind].append(value)

    def know_a_term(self, term: Term) -> None:
        """Allow instances at it. Whatever the language can say is within a claim's range."""
        if (kind := _kind_of(term)) is not None:
            self._know(kind, self(term))

    def know_a_place(self, place: Expression) -> None:
        """Any term will do, since an instance is guarded by the place's being in the network."""
        self._know(networks.Input if place.sort is Sort.INPUT else networks.Unit, place)

    def know_where_it_is_on(self, a: Expression) -> None:
        """Any condition on an input makes a set. Here it is that the input is at 1 in `a`."""
        if self.assignments.needs_values:
            self._know(networks.Inputs, lambda x: equal(level(a, x), ONE))
        else:
            self._know(networks.Inputs, lambda x: equal(at(a, x), weight(x)))

    def know_a_mixture(
        self, is_inside: Expression, inside: Expression, outside: Expression
    ) -> None:
        """Whichever inputs follow one known assignment, and which another, the result is one."""
        if not {inside, outside} <= set(self.known[networks.Assignment]):
            raise InternalError("a witness was made from outside the claim's range")
        mixed = self.assignments.mix(is_inside, Mixture(inside, outside, None))
        self._know(networks.Assignment, mixed)

    def assume_instance(self, universal: Universal, values: Sequence[Any]) -> None:
        """Any `known` values will do. A place counts only if it is in the network."""
        guards = []
        for kind, value in zip(universal.kinds, values, strict=True):
            if value not in self.known[kind]:
                raise InternalError("an instance was chosen from outside the claim's range")
            if kind in _IS_IN:
                guards.append(_IS_IN[kind](ROOT, value))
        self.assumptions.append(all_of(guards).implies(universal.holds_of(*values)))

    def _note(self, fact: Fact) -> None:
        """A fact that has an assignment for each input is left out, for want of any instance."""
        symbols, kinds = fact.symbols, list(map(_kind_of, fact.symbols))

        def holds_of(*values: object) -> Expression:
            named = zip((symbol.name for symbol in symbols), values, strict=True)
            return self.bind(dict(named))(fact.truth)

        if None not in kinds:
            self.universals.append(Universal(list(filter(None, kinds)), holds_of, True, fact.names))

    def _for_every(
        self, term: logic.Truth, kind: type, holds_of: Callable[[Any], Expression], *, is_so: bool
    ) -> Expression:
        """A bit for "for all", where `term` is that if `is_so`, and else its negation.

        If the bit is false, a new variable shows where. If it is true, so is any instance.
        """
        self._require_no_bound_input(term)
        key = (id(term), *(self.values.get(name) for name in sorted(term.free)))
        if key in self._bits:  # instances of a claim often share a part
            return self._bits[key]
        bit = Variable("all", Sort.BOOL)
        if self.goal.can_help(term, not is_so):
            place = self._any_set() if kind is networks.Inputs else self._any(kind)
            self.assumptions.append(bit | ~holds_of(place))
        if self.goal.can_help(term, is_so):
            self.universals.append(Universal([kind], lambda v: bit.implies(holds_of(v))))
        self._bits[key] = bit
        return bit

    def _any(self, kind: type) -> Expression:
        """A new variable for an input, a unit or an assignment of the network."""
        if kind is networks.Assignment:
            value = self.assignments.arbitrary()
        else:
            value = (
                Variable("x", Sort.INPUT) if kind is networks.Input else Variable("g", Sort.TREE)
            )
            self.assumptions.append(_IS_IN[kind](ROOT, value))
        self._know(kind, value)
        return value

    def _any_set(self) -> Members:
        members = Function("set", (Sort.INPUT,), Sort.BOOL)
        self._know(networks.Inputs, members)
        return members

    def _for_all(self, term: logic.Truth, holds_of: Members) -> Expression:
        """A quantifier is left to the solver, unless the network is evaluated under it."""
        if not self.goal.can_help(term, True) and not self._has_a_bound_input(term):
            return holds_of(self._any(networks.Input))
        try:
            return self._quantified(holds_of)
        except OncePerInput:
            return self._for_every(term, networks.Input, holds_of, is_so=True)

    def _quantified(self, holds_of: Members) -> Expression:
        def holds_of_bound(z: Variable) -> Expression:
            self._bound_inputs.add(z)
            return holds_of(z)

        return for_inputs_of(ROOT, holds_of_bound)

    def _has_a_bound_input(self, term: Term) -> bool:
        return any(self.values.get(name) in self._bound_inputs for name in term.free)

    def _require_no_bound_input(self, term: Term) -> None:
        if self._has_a_bound_input(term):
            raise OncePerInput(
                "induction cannot take a set that evaluates the network for each input"
            )


def _kind_of(term: Term) -> type | None:
    return next((kind for kind in KINDS if isinstance(term, kind)), None)
