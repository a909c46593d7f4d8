"""A goal about an arbitrary network, in the terms of the definitions. This is trusted.

Each step is exact or makes the goal easier to meet, so a refutation covers the real goal.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

from npn.errors import InternalError, Undecided
from npn_proofs.engines.induction import definitions as words
from npn_proofs.engines.induction.definitions import (
    at,
    fires,
    for_inputs_of,
    has,
    holds,
    is_boolean,
    is_possible,
    is_unit,
    no_negative_gain,
    parent,
    read_once,
    weight,
)
from npn_proofs.engines.induction.expressions import (
    FALSE,
    TRUE,
    ZERO,
    Constant,
    Expression,
    ForAll,
    Function,
    Sort,
    Variable,
    all_of,
    any_of,
    equal,
    ite,
)
from npn_proofs.engines.induction.kernel import Definition
from npn_proofs.smt.facts import Fact
from npn_proofs.smt.goals import Goal
from npn_spec.language import logic, loops, networks, projections, quantifiers, rows
from npn_spec.language.base import Term, subterms
from npn_spec.language.interpreter import Interpreter

Members: TypeAlias = Callable[[Expression], Expression]
"""A set, as the formula that says whether a given input is a member."""

ROOT = Variable("root", Sort.TREE)
level = Function("level", (Sort.ASSIGNMENT, Sort.INPUT), Sort.REAL)
"""An input's own value. Most goals need only its contribution, which keeps them linear."""

_EACH = Variable("each", Sort.INPUT)
"""The input at which an assignment is being described."""
_HALF, _ONE = Constant(Fraction(1, 2)), Constant(Fraction(1))
_NEED_VALUES = (networks.Value, networks.Level, networks.FiresWithWeight)
_IS_IN: Mapping[type, Definition] = {networks.Input: has, networks.Unit: holds}
_COUNTED = 3
"""Of a set with more members, the translation says only that it has more."""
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


@dataclass(frozen=True)
class Mixture:
    """How an assignment was made. It helps to choose facts, and has no part in the meaning."""

    inside: Expression
    outside: Expression
    listed: tuple[Expression, ...] | None
    """The inputs that are taken from `inside`, if the claim lists them."""


class TreeEncoder(Interpreter[Expression, Expression, Expression, Members, Expression]):
    """Each choice becomes a variable, and so does each assignment that the goal builds."""

    refuses = {  # noqa: RUF012
        networks.FamilySymbol: "induction cannot take an assignment for each input",
        networks.Chosen: "induction cannot take an assignment for each input",
        loops.Completes: "induction cannot take a loop inside a loop or a set",
        **dict.fromkeys(rows.TERMS, "induction cannot take a given model or an integer"),
    }

    def __init__(self, goal: Goal) -> None:
        super().__init__({})
        self.goal = goal
        self.assumptions = [is_unit(ROOT) & read_once(ROOT)]
        """What the variables stand for."""
        self.universals: list[Universal] = []
        self.known: dict[type, list[Any]] = {kind: [] for kind in KINDS}
        """The terms of which an instance can be made, by kind."""
        self.evaluated: list[Expression] = []
        """The assignments at which some unit is evaluated."""
        self.evaluated_units: list[Expression] = []
        self.changes: list[tuple[Expression, ...]] = []
        self.uniform: set[Expression] = set()
        self.mixtures: dict[Expression, Mixture] = {}
        self._by_description: dict[tuple[Expression, ...], Variable] = {}
        self._bits: dict[tuple[object, ...], Variable] = {}
        self._bound_inputs = {_EACH}
        every = subterms(goal.truth, *goal.considered, *(fact.truth for fact in goal.facts))
        self._needs_values = any(isinstance(term, _NEED_VALUES) for term in every)
        self._know(networks.Unit, ROOT)
        self.known[logic.Truth] += [FALSE, TRUE]
        for term in (*goal.choices, *goal.considered):
            if (kind := _kind_of(term)) is not None:
                self._know(kind, self(term))
        self._is_met = self(goal.truth)
        for term in goal.considered:
            if isinstance(term, networks.Assignment):
                self._fires(ROOT, self(term))
        for fact in goal.facts:
            self._note(fact)

    def impossibility(self) -> Expression:
        """The formula which says that no network and no choices meet the goal."""
        return ~all_of([*self.assumptions, self._is_met])

    def _know(self, kind: type, value: Any) -> None:
        is_bound = isinstance(value, Expression) and not value.free.isdisjoint(self._bound_inputs)
        if not is_bound and value not in self.known[kind]:
            self.known[kind].append(value)

    def know_the_ends(self) -> None:
        for end in (FALSE, TRUE):
            self._know(networks.Assignment, self._uniform(end))

    def know_a_place(self, place: Expression) -> None:
        """Any term will do, since an instance is guarded by the place's being in the network."""
        self._know(networks.Input if place.sort is Sort.INPUT else networks.Unit, place)

    def assume_instance(self, universal: Universal, values: Sequence[Any]) -> None:
        guards = []
        for kind, value in zip(universal.kinds, values, strict=True):
            if value not in self.known[kind]:
                raise InternalError("an instance was chosen from outside the claim's range")
            if kind in _IS_IN:
                guards.append(_IS_IN[kind](ROOT, value))
        self.assumptions.append(all_of(guards).implies(universal.holds_of(*values)))

    def _note(self, fact: Fact) -> None:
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
            self.assumptions.append(bit | ~holds_of(self._any(kind)))
        if self.goal.can_help(term, is_so):
            self.universals.append(Universal([kind], lambda v: bit.implies(holds_of(v))))
        self._bits[key] = bit
        return bit

    def _any(self, kind: type) -> Expression:
        """A new variable for an input, a unit or an assignment of the network."""
        if kind is networks.Assignment:
            value = self._any_assignment()
        else:
            value = (
                Variable("x", Sort.INPUT) if kind is networks.Input else Variable("g", Sort.TREE)
            )
            self.assumptions.append(_IS_IN[kind](ROOT, value))
        self._know(kind, value)
        return value

    # Truths and numbers

    def TruthSymbol(self, term: logic.TruthSymbol) -> Expression:
        return Variable("bit", Sort.BOOL)

    def And(self, term: logic.And) -> Expression:
        return all_of(self(operand) for operand in term.operands)

    def Or(self, term: logic.Or) -> Expression:
        return any_of(self(operand) for operand in term.operands)

    def Not(self, term: logic.Not) -> Expression:
        return ~self(term.operand)

    def Iff(self, term: logic.Iff) -> Expression:
        return equal(self(term.left), self(term.right))

    def AtLeast(self, term: logic.AtLeast) -> Expression:
        return self(term.left) >= self(term.right)

    def NumberSymbol(self, term: logic.NumberSymbol) -> Expression:
        return Variable("number", Sort.REAL)

    def Literal(self, term: logic.Literal) -> Expression:
        return Constant(Fraction(term.value))

    def Sum(self, term: logic.Sum) -> Expression:
        return self(term.left) + self(term.right)

    def Product(self, term: logic.Product) -> Expression:
        return self(term.left) * self(term.right)

    def Pick(self, term: logic.Pick) -> Expression:
        return ite(self(term.condition), self(term.if_true), self(term.if_false))

    # The parts of the network

    def Root(self, term: networks.Root) -> Expression:
        return ROOT

    def InputSymbol(self, term: networks.InputSymbol) -> Expression:
        return self._any(networks.Input)

    def UnitSymbol(self, term: networks.UnitSymbol) -> Expression:
        return self._any(networks.Unit)

    def Parent(self, term: networks.Parent) -> Expression:
        of = parent if isinstance(term.child, networks.Input) else words.above
        return self._unit(of(ROOT, self(term.child)))

    def Meeting(self, term: networks.Meeting) -> Expression:
        return self._unit(words.meeting(ROOT, self(term.left), self(term.right)))

    def Toward(self, term: networks.Toward) -> Expression:
        return self._unit(words.toward(self(term.unit), self(term.x)))

    def _unit(self, unit: Expression) -> Expression:
        self._know(networks.Unit, unit)
        return unit

    def Holds(self, term: networks.Holds) -> Expression:
        return holds(self(term.outer), self(term.inner))

    def EveryUnit(self, term: networks.EveryUnit) -> Expression:
        def holds_of(g: Expression) -> Expression:
            return holds(self(term.top), g).implies(self.bind({term.g.name: g})(term.condition))

        return self._for_every(term, networks.Unit, holds_of, is_so=True)

    def Same(self, term: networks.Same) -> Expression:
        """A unit is its subtree. Two units of one network differ in their inputs, or in depth."""
        return equal(self(term.left), self(term.right))

    def Weight(self, term: networks.Weight) -> Expression:
        place = self(term.x)
        if isinstance(term.x, networks.Input):
            return weight(place)
        return ite(equal(place, ROOT), _ONE, words.gain(place))

    def Threshold(self, term: networks.Threshold) -> Expression:
        return words.threshold(self(term.unit))

    def IsAnd(self, term: networks.IsAnd) -> Expression:
        return words.is_and(self(term.unit))

    def IsOr(self, term: networks.IsOr) -> Expression:
        return words.is_or(self(term.unit))

    def Monotone(self, term: networks.Monotone) -> Expression:
        return no_negative_gain(ROOT) & for_inputs_of(ROOT, lambda z: weight(z) >= ZERO)

    def IsBoolean(self, term: networks.IsBoolean) -> Expression:
        return is_boolean(self(term.x))

    # Sets of inputs. They are only ever asked about inputs of the network.

    def InputsSymbol(self, term: networks.InputsSymbol) -> Members:
        return Function("set", (Sort.INPUT,), Sort.BOOL)

    def Listed(self, term: networks.Listed) -> Members:
        return lambda x: any_of(equal(x, self(member)) for member in term.members)

    def Descendants(self, term: networks.Descendants) -> Members:
        unit = self(term.unit)
        return lambda x: TRUE if unit is ROOT else has(unit, x)

    def Children(self, term: networks.Children) -> Members:
        return lambda x: equal(parent(ROOT, x), self(term.unit))

    def Where(self, term: networks.Where) -> Members:
        return lambda x: self.bind({term.x.name: x})(term.condition)

    def Member(self, term: networks.Member) -> Expression:
        return self(term.inputs)(self(term.x))

    def Subset(self, term: networks.Subset) -> Expression:
        smaller, larger = self(term.smaller), self(term.larger)
        return self._for_all(term, lambda x: smaller(x).implies(larger(x)))

    def Size(self, term: networks.Size) -> Expression:
        """A number, with the first few members named. That is all that a solver learns of it."""
        self._require_no_bound_input(term)
        members, size, earlier = self(term.inputs), Variable("size", Sort.REAL), list[Expression]()

        def is_another(x: Expression) -> Expression:
            return all_of([members(x), *(~equal(x, each) for each in earlier)])

        for count in (Constant(Fraction(number)) for number in range(_COUNTED)):
            member, has_more = self._any(networks.Input), size >= count + _ONE
            none_else = self._quantified(lambda z: ~is_another(z))
            is_described = ite(has_more, is_another(member), equal(size, count) & none_else)
            self.assumptions.append((size >= count).implies(is_described))
            earlier.append(member)
        self.assumptions.append(size >= ZERO)
        return size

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

    # Assignments, and what the network does with them

    def AssignmentSymbol(self, term: networks.AssignmentSymbol) -> Expression:
        return self._any_assignment()

    def Uniform(self, term: networks.Uniform) -> Expression:
        self._require_no_bound_input(term)
        return self._uniform(self(term.level))

    def Level(self, term: networks.Level) -> Expression:
        self._require_no_bound_input(term)
        number = self(term.number)
        bit = ite(number >= _HALF, _ONE, ZERO)
        own = ite(
            is_boolean(_EACH), bit, ite(number <= ZERO, ZERO, ite(number >= _ONE, _ONE, number))
        )
        assignment = self._described(weight(_EACH) * own, own)
        self.uniform.add(assignment)
        return assignment

    def Mix(self, term: networks.Mix) -> Expression:
        self._require_no_bound_input(term)
        return self._mix(term.inputs, self(term.inside), self(term.outside))

    def Value(self, term: networks.Value) -> Expression:
        return level(self(term.at), self(term.x))

    def Coincide(self, term: networks.Coincide) -> Expression:
        a, b, on = self(term.left), self(term.right), self(term.on)
        return self._for_all(term, lambda x: on(x).implies(equal(at(a, x), at(b, x))))

    def Fires(self, term: networks.Fires) -> Expression:
        self._require_no_bound_input(term)
        return self._fires(self(term.unit), self(term.at))

    def FiresWithWeight(self, term: networks.FiresWithWeight) -> Expression:
        """For an input, the tree stays as it is, and only that input's contribution changes."""
        self._require_no_bound_input(term)
        place, new, a = self(term.of), self(term.weight), self(term.at)
        if isinstance(term.of, networks.Unit):
            return self._fires_changed(self(term.unit), place, words.threshold(place), new, a)
        contribution = ite(equal(_EACH, place), new * level(a, place), at(a, _EACH))
        reweighted = self._described(contribution, level(a, _EACH))
        self.mixtures[reweighted] = Mixture(a, a, (place,))
        return self._fires(self(term.unit), reweighted)

    def FiresWithThreshold(self, term: networks.FiresWithThreshold) -> Expression:
        self._require_no_bound_input(term)
        g, new = self(term.of), self(term.threshold)
        return self._fires_changed(self(term.unit), g, new, words.gain(g), self(term.at))

    def _fires_changed(
        self, top: Expression, g: Expression, threshold: Expression, gain: Expression, a: Expression
    ) -> Expression:
        self.changes.append((top, g, threshold, gain))
        self._fires(top, a)
        return fires(words.changed(top, g, threshold, gain), a)

    def SomeAssignment(self, term: quantifiers.SomeAssignment) -> Expression:
        def fails_at(p: Expression) -> Expression:
            return ~self.bind({term.p.name: p})(term.condition)

        return ~self._for_every(term, networks.Assignment, fails_at, is_so=False)

    def Agree(self, term: projections.Agree) -> Expression:
        """The two corners say the most in a monotone network, so they are always instances."""

        def agree_at(point: Expression) -> Expression:
            def output(side: projections.Projection | logic.Truth) -> Expression:
                if isinstance(side, logic.Truth):
                    return self(side)
                return self._fires(self(side.unit), self._mix(term.left.onto, point, self(side.at)))

            return equal(output(term.left), output(term.right))

        agree = self._for_every(term, networks.Assignment, agree_at, is_so=True)
        if self.goal.can_help(term, True):
            corners = [agree_at(self._uniform(end)) for end in (FALSE, TRUE)]
            self.assumptions.append(agree.implies(all_of(corners)))
        return agree

    def _has_a_bound_input(self, term: Term) -> bool:
        return any(self.values.get(name) in self._bound_inputs for name in term.free)

    def _require_no_bound_input(self, term: Term) -> None:
        if self._has_a_bound_input(term):
            raise OncePerInput(
                "induction cannot take a set that evaluates the network for each input"
            )

    def _fires(self, unit: Expression, assignment: Expression) -> Expression:
        if assignment not in self.evaluated:
            self.evaluated.append(assignment)
        if unit not in self.evaluated_units:
            self.evaluated_units.append(unit)
        return fires(unit, assignment)

    def _any_assignment(self) -> Expression:
        assignment = Variable("a", Sort.ASSIGNMENT)
        self._describe(assignment, is_possible(assignment, _EACH))
        if self._needs_values:
            own = level(assignment, _EACH)
            is_in_range = ite(
                is_boolean(_EACH),
                equal(own, ZERO) | equal(own, _ONE),
                (own >= ZERO) & (own <= _ONE),
            )
            self._describe(
                assignment, is_in_range & equal(at(assignment, _EACH), weight(_EACH) * own)
            )
        return assignment

    def _uniform(self, is_one: Expression) -> Expression:
        assignment = self._described(ite(is_one, weight(_EACH), ZERO), ite(is_one, _ONE, ZERO))
        self.uniform.add(assignment)
        return assignment

    def _mix(self, inputs: networks.Inputs, inside: Expression, outside: Expression) -> Expression:
        is_inside = self(inputs)(_EACH)
        assignment = self._described(
            ite(is_inside, at(inside, _EACH), at(outside, _EACH)),
            ite(is_inside, level(inside, _EACH), level(outside, _EACH)),
        )
        listed = None
        if isinstance(inputs, networks.Listed):
            listed = tuple(self(member) for member in inputs.members)
        self.mixtures[assignment] = Mixture(inside, outside, listed)
        return assignment

    def _described(self, contribution: Expression, own: Expression) -> Expression:
        """The assignment with this contribution and this `own` value at `_EACH` input."""
        if (contribution, own) not in self._by_description:
            assignment = self._by_description[contribution, own] = Variable("m", Sort.ASSIGNMENT)
            self._describe(assignment, equal(at(assignment, _EACH), contribution))
            if self._needs_values:
                self._describe(assignment, equal(level(assignment, _EACH), own))
        return self._by_description[contribution, own]

    def _describe(self, assignment: Expression, at_each_input: Expression) -> None:
        triggers = [at(assignment, _EACH), *([level(assignment, _EACH)] * self._needs_values)]
        self.assumptions.append(ForAll(_EACH, at_each_input, tuple(triggers)))


def _kind_of(term: Term) -> type | None:
    return next((kind for kind in KINDS if isinstance(term, kind)), None)
