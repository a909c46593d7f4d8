"""A goal about an arbitrary network, in the terms of the definitions. This is trusted.

Each step is exact or makes the goal easier to meet, so a refutation covers the real goal.
"""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from npn_proofs.engines.induction import definitions as words
from npn_proofs.engines.induction.assignments import EACH, ONE, Mixture, level
from npn_proofs.engines.induction.definitions import (
    fires,
    for_inputs_of,
    has,
    holds,
    is_boolean,
    no_negative_gain,
    parent,
    weight,
)
from npn_proofs.engines.induction.expressions import (
    FALSE,
    TRUE,
    ZERO,
    Constant,
    Expression,
    Function,
    Sort,
    Variable,
    all_of,
    any_of,
    at,
    equal,
    ite,
)
from npn_proofs.engines.induction.quantifiers import ROOT, Members, QuantifierEncoder
from npn_proofs.smt.goals import Goal
from npn_spec.language import logic, loops, networks, projections, quantifiers, rows

_OF_ANOTHER_NETWORK = (networks.NetworkSymbol, networks.OtherFires, networks.OfOther)
_COUNTED = 3
"""Of a set with more members, the translation says only that it has more."""


@dataclass
class _Change:
    """New numbers for one unit. `top` and `unit` are as the earlier changes have left them."""

    original: Expression
    top: Expression
    unit: Expression
    threshold: Expression
    gain: Expression


class TreeEncoder(QuantifierEncoder):
    """Each choice becomes a variable, and so does each assignment that the goal builds."""

    refuses = {  # noqa: RUF012
        networks.FamilySymbol: "induction cannot take an assignment for each input",
        networks.Chosen: "induction cannot take an assignment for each input",
        loops.Completes: "induction cannot take a loop inside a loop or a set",
        quantifiers.Count: "induction cannot take count_assignments",
        **dict.fromkeys(_OF_ANOTHER_NETWORK, "induction cannot take another_network"),
        **dict.fromkeys(rows.TERMS, "induction cannot take a given model or an integer"),
    }

    def __init__(self, goal: Goal) -> None:
        super().__init__(goal)
        self.evaluated: list[Expression] = []
        """The assignments at which some unit is evaluated."""
        self.evaluated_units: list[Expression] = []
        self.changes: list[tuple[Expression, ...]] = []
        """For each derived network: its top, the changed unit, and its new threshold and gain."""
        for term in (*goal.choices, *goal.considered):
            self.know_a_term(term)
        self._is_met = self(goal.truth)
        for term in goal.considered:
            if isinstance(term, networks.Assignment):
                self._fires(ROOT, self(term))
        for fact in goal.facts:
            self._note(fact)

    def impossibility(self) -> Expression:
        """The formula which says that no network and no choices meet the goal."""
        return ~all_of([*self.assumptions, self._is_met])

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
        return ite(equal(place, ROOT), ONE, words.gain(place))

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
            member, has_more = self._any(networks.Input), size >= count + ONE
            none_else = self._quantified(lambda z: ~is_another(z))
            is_described = ite(has_more, is_another(member), equal(size, count) & none_else)
            self.assumptions.append((size >= count).implies(is_described))
            earlier.append(member)
        self.assumptions.append(size >= ZERO)
        return size

    def SetWeight(self, term: networks.SetWeight) -> Expression:
        """At 1 an input contributes its weight, and at 0 nothing."""
        self._require_no_bound_input(term)
        ones, zeros = self(networks.ONES), self(networks.ZEROS)
        return words.summed(ROOT, self._mix(term.inputs, ones, zeros))

    def SomeSet(self, term: quantifiers.SomeSet) -> Expression:
        def fails_of(members: Members) -> Expression:
            return ~self.bind({term.members.name: members})(term.condition)

        return ~self._for_every(term, networks.Inputs, fails_of, is_so=False)

    # Assignments, and what the network does with them

    def AssignmentSymbol(self, term: networks.AssignmentSymbol) -> Expression:
        return self.assignments.arbitrary()

    def Uniform(self, term: networks.Uniform) -> Expression:
        self._require_no_bound_input(term)
        return self.assignments.uniform(self(term.level))

    def Level(self, term: networks.Level) -> Expression:
        self._require_no_bound_input(term)
        return self.assignments.nearest(self(term.number))

    def Mix(self, term: networks.Mix) -> Expression:
        self._require_no_bound_input(term)
        return self._mix(term.inputs, self(term.inside), self(term.outside))

    def Opposite(self, term: networks.Opposite) -> Expression:
        self._require_no_bound_input(term)
        return self.assignments.opposite(self(term.of))

    def Value(self, term: networks.Value) -> Expression:
        return level(self(term.at), self(term.x))

    def Coincide(self, term: networks.Coincide) -> Expression:
        a, b, on = self(term.left), self(term.right), self(term.on)
        return self._for_all(term, lambda x: on(x).implies(equal(at(a, x), at(b, x))))

    def Fires(self, term: networks.Fires) -> Expression:
        self._require_no_bound_input(term)
        return self._fires(self(term.unit), self(term.at))

    def Total(self, term: networks.Total) -> Expression:
        self._require_no_bound_input(term)
        unit, a = self(term.unit), self(term.at)
        self._fires(unit, a)  # so that the facts about its output are at hand too
        return words.total(unit, a)

    def FiresChanged(self, term: networks.FiresChanged) -> Expression:
        """For an input, the tree stays as it is, and only that input's contribution changes."""
        self._require_no_bound_input(term)
        top, changes = self(term.unit), list[_Change]()

        def as_changed(tree: Expression) -> Expression:
            """A unit is its subtree, so it is another after each change at or below it."""
            for each in changes:
                tree = words.changed(tree, each.unit, each.threshold, each.gain)
            return tree

        def next_change(unit: networks.Unit) -> _Change:
            """It changes nothing yet. Two in a row of one unit become one, which the facts suit."""
            if not changes or changes[-1].original is not self(unit):
                now = as_changed(self(unit))
                numbers = words.threshold(now), words.gain(now)
                changes.append(_Change(self(unit), as_changed(top), now, *numbers))
            return changes[-1]

        weights = list(zip(term.weighted, term.weights, strict=True))
        for place, new in weights:
            if isinstance(place, networks.Unit):
                next_change(place).gain = self(new)
        for unit, new in zip(term.shifted, term.thresholds, strict=True):
            next_change(unit).threshold = self(new)
        self.changes += [(each.top, each.unit, each.threshold, each.gain) for each in changes]
        a = self(term.at)
        for place, new in weights:
            if isinstance(place, networks.Input):
                a = self.assignments.reweighted(a, self(place), self(new))
        self._fires(top, a)
        return fires(as_changed(top), a)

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
            corners = [agree_at(self.assignments.uniform(end)) for end in (FALSE, TRUE)]
            self.assumptions.append(agree.implies(all_of(corners)))
        return agree

    def _fires(self, unit: Expression, assignment: Expression) -> Expression:
        if assignment not in self.evaluated:
            self.evaluated.append(assignment)
        if unit not in self.evaluated_units:
            self.evaluated_units.append(unit)
        return fires(unit, assignment)

    def _mix(self, inputs: networks.Inputs, inside: Expression, outside: Expression) -> Expression:
        is_inside, listed = self(inputs)(EACH), None
        if isinstance(inputs, networks.Listed):
            listed = tuple(self(member) for member in inputs.members)
        return self.assignments.mix(is_inside, Mixture(inside, outside, listed))
