"""A goal about an arbitrary network, in the terms of the definitions. This is trusted.

Each step is exact or makes the goal easier to meet, so a refutation covers the real goal.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from npn.errors import Undecided
from npn_proofs.engines.induction.definitions import (
    at,
    fires,
    for_inputs_of,
    has,
    holds,
    is_unit,
    no_negative_gain,
    parent,
    read_once,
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
from npn_proofs.smt.goals import Goal
from npn_spec.language import logic, loops, networks, projections, rows
from npn_spec.language.base import Term
from npn_spec.language.interpreter import Interpreter

Members: TypeAlias = Callable[[Expression], Expression]
"""A set, as the formula that says whether a given input is a member."""

ROOT = Variable("root", Sort.TREE)
weight = Function("weight", (Sort.INPUT,), Sort.REAL)
is_boolean = Function("is_boolean", (Sort.INPUT,), Sort.BOOL)

_EACH = Variable("each", Sort.INPUT)
"""The input at which an assignment's contribution is being described."""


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
        self.evaluated: list[Expression] = []
        """The assignments at which some unit is evaluated."""
        self.uniform: set[Expression] = set()
        self.mixtures: dict[Expression, Mixture] = {}
        self._by_contribution: dict[Expression, Variable] = {}
        self._bound_inputs = {_EACH}

    def impossibility(self) -> Expression:
        """The formula which says that no network and no choices meet the goal."""
        is_met = self(self.goal.truth)
        return ~all_of([*self.assumptions, is_met])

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
        x = Variable("x", Sort.INPUT)
        self.assumptions.append(has(ROOT, x))
        return x

    def UnitSymbol(self, term: networks.UnitSymbol) -> Expression:
        g = Variable("g", Sort.TREE)
        self.assumptions.append(holds(ROOT, g))
        return g

    def Parent(self, term: networks.Parent) -> Expression:
        return parent(ROOT, self(term.child))

    def Same(self, term: networks.Same) -> Expression:
        """A unit is its subtree. Two units of one network differ in their inputs, or in depth."""
        return equal(self(term.left), self(term.right))

    def Weight(self, term: networks.Weight) -> Expression:
        return weight(self(term.x))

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

    def _for_all(self, term: logic.Truth, holds_of: Members) -> Expression:
        if not self.goal.can_help(term, True):
            x = Variable("x", Sort.INPUT)
            return has(ROOT, x).implies(holds_of(x))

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

    def Mix(self, term: networks.Mix) -> Expression:
        self._require_no_bound_input(term)
        return self._mix(term.inputs, self(term.inside), self(term.outside))

    def Coincide(self, term: networks.Coincide) -> Expression:
        a, b, on = self(term.left), self(term.right), self(term.on)
        return self._for_all(term, lambda x: on(x).implies(equal(at(a, x), at(b, x))))

    def Fires(self, term: networks.Fires) -> Expression:
        return self._fires(self(term.unit), self(term.at))

    def Agree(self, term: projections.Agree) -> Expression:
        """A bit that is true only if two corners agree, and false only if some point does not."""
        self._require_no_bound_input(term)
        agree = Variable("agree", Sort.BOOL)
        if self.goal.can_help(term, True):
            corners = [self._agree_at(term, self._uniform(end)) for end in (FALSE, TRUE)]
            self.assumptions.append(agree.implies(all_of(corners)))
        if self.goal.can_help(term, False):
            differ = ~self._agree_at(term, self._any_assignment())
            self.assumptions.append(agree | differ)
        return agree

    def _agree_at(self, term: projections.Agree, point: Expression) -> Expression:
        def output(side: projections.Projection | logic.Truth) -> Expression:
            if isinstance(side, logic.Truth):
                return self(side)
            return self._fires(self(side.unit), self._mix(term.left.onto, point, self(side.at)))

        return equal(output(term.left), output(term.right))

    def _require_no_bound_input(self, term: Term) -> None:
        """A term that gets a variable of its own must mean one thing, not one for each input."""
        if any(self.values.get(name) in self._bound_inputs for name in term.free):
            raise Undecided("induction cannot evaluate the network once for each input")

    def _fires(self, unit: Expression, assignment: Expression) -> Expression:
        if assignment not in self.evaluated:
            self.evaluated.append(assignment)
        return fires(unit, assignment)

    def _any_assignment(self) -> Expression:
        """Each contribution lies between 0 and the weight, and for a boolean input at one end."""
        assignment = Variable("a", Sort.ASSIGNMENT)
        share, whole = at(assignment, _EACH), weight(_EACH)
        is_between = ((share >= ZERO) & (share <= whole)) | ((share >= whole) & (share <= ZERO))
        is_at_an_end = equal(share, ZERO) | equal(share, whole)
        self._describe(assignment, is_between & is_boolean(_EACH).implies(is_at_an_end))
        return assignment

    def _uniform(self, level: Expression) -> Expression:
        assignment = self._with_contribution(ite(level, weight(_EACH), ZERO))
        self.uniform.add(assignment)
        return assignment

    def _mix(self, inputs: networks.Inputs, inside: Expression, outside: Expression) -> Expression:
        contribution = ite(self(inputs)(_EACH), at(inside, _EACH), at(outside, _EACH))
        assignment = self._with_contribution(contribution)
        listed = None
        if isinstance(inputs, networks.Listed):
            listed = tuple(self(member) for member in inputs.members)
        self.mixtures[assignment] = Mixture(inside, outside, listed)
        return assignment

    def _with_contribution(self, contribution: Expression) -> Expression:
        """The assignment with this contribution at `_EACH` input."""
        if contribution not in self._by_contribution:
            assignment = self._by_contribution[contribution] = Variable("m", Sort.ASSIGNMENT)
            self._describe(assignment, equal(at(assignment, _EACH), contribution))
        return self._by_contribution[contribution]

    def _describe(self, assignment: Expression, at_each_input: Expression) -> None:
        self.assumptions.append(ForAll(_EACH, at_each_input, (at(assignment, _EACH),)))
