"""Assignments, as variables of which each input's contribution is described. This is trusted."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from npn_proofs.engines.induction.definitions import (
    is_boolean,
    is_possible,
    weight,
)
from npn_proofs.engines.induction.expressions import (
    ZERO,
    Constant,
    Expression,
    ForAll,
    Function,
    Sort,
    Variable,
    at,
    equal,
    ite,
)

level = Function("level", (Sort.ASSIGNMENT, Sort.INPUT), Sort.REAL)
"""An input's own value. Most goals need only its contribution, which keeps them linear."""

EACH = Variable("each", Sort.INPUT)
"""The input at which an assignment is being described."""

ONE, _HALF = Constant(Fraction(1)), Constant(Fraction(1, 2))


@dataclass(frozen=True)
class Mixture:
    """How an assignment was made. That also helps to choose facts."""

    inside: Expression
    outside: Expression
    listed: tuple[Expression, ...] | None
    """The inputs that are taken from `inside`, if the claim lists them."""


class Assignments:
    """Each method gives a variable, and adds what is so of it to the `assumptions`."""

    def __init__(self, assumptions: list[Expression], *, needs_values: bool) -> None:
        self._assumptions, self.needs_values = assumptions, needs_values
        self._by_description: dict[tuple[Expression, Expression], Variable] = {}
        self.constants: set[Expression] = set()
        """Those that take no value from another assignment."""
        self.mixtures: dict[Expression, Mixture] = {}
        self.contributions: dict[Expression, Expression] = {}
        """That of `EACH` input, for every assignment that is not arbitrary."""

    def arbitrary(self) -> Expression:
        assignment = Variable("a", Sort.ASSIGNMENT)
        self._describe(assignment, is_possible(assignment, EACH))
        if self.needs_values:
            own = level(assignment, EACH)
            is_a_bit, is_between = equal(own, ZERO) | equal(own, ONE), (own >= ZERO) & (own <= ONE)
            is_weighted = equal(at(assignment, EACH), weight(EACH) * own)
            self._describe(assignment, ite(is_boolean(EACH), is_a_bit, is_between) & is_weighted)
        return assignment

    def uniform(self, is_one: Expression) -> Expression:
        """Every input at 1, or every input at 0."""
        assignment = self._described(ite(is_one, weight(EACH), ZERO), ite(is_one, ONE, ZERO))
        self.constants.add(assignment)
        return assignment

    def nearest(self, number: Expression) -> Expression:
        """Each input as near to the number as it can be."""
        bit = ite(number >= _HALF, ONE, ZERO)
        clamped = ite(number <= ZERO, ZERO, ite(number >= ONE, ONE, number))
        own = ite(is_boolean(EACH), bit, clamped)
        assignment = self._described(weight(EACH) * own, own)
        self.constants.add(assignment)
        return assignment

    def mix(self, is_inside: Expression, mixture: Mixture) -> Expression:
        """`is_inside` says of `EACH` input which of the mixture's two assignments it follows."""
        inside, outside = mixture.inside, mixture.outside
        assignment = self._described(
            ite(is_inside, at(inside, EACH), at(outside, EACH)),
            ite(is_inside, level(inside, EACH), level(outside, EACH)),
        )
        self.mixtures[assignment] = mixture
        return assignment

    def opposite(self, a: Expression) -> Expression:
        """Each input at 1 minus its value in `a`."""
        assignment = self._described(weight(EACH) - at(a, EACH), ONE - level(a, EACH))
        self.mixtures[assignment] = Mixture(a, a, None)
        return assignment

    def reweighted(self, a: Expression, x: Expression, new_weight: Expression) -> Expression:
        """The contributions at `a` if the input `x` had a new weight.

        They may be out of the network's own range, so no "for all" may ever be tried at them.
        """
        contribution = ite(equal(EACH, x), new_weight * level(a, x), at(a, EACH))
        assignment = self._described(contribution, level(a, EACH))
        self.mixtures[assignment] = Mixture(a, a, (x,))
        return assignment

    def _described(self, contribution: Expression, own: Expression) -> Expression:
        """The assignment with this contribution and this `own` value at `EACH` input."""
        if (contribution, own) not in self._by_description:
            assignment = self._by_description[contribution, own] = Variable("m", Sort.ASSIGNMENT)
            self.contributions[assignment] = contribution
            self._describe(assignment, equal(at(assignment, EACH), contribution))
            if self.needs_values:
                self._describe(assignment, equal(level(assignment, EACH), own))
        return self._by_description[contribution, own]

    def _describe(self, assignment: Expression, at_each_input: Expression) -> None:
        triggers = [at(assignment, EACH)]
        if self.needs_values:
            triggers.append(level(assignment, EACH))
        self._assumptions.append(ForAll(EACH, at_each_input, tuple(triggers)))
