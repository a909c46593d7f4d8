"""Projections, and the one statement that ranges over all values of their inputs."""

from __future__ import annotations

from typing import NoReturn

from npn.errors import InvalidInput
from npn_spec.language.base import Term, node
from npn_spec.language.logic import Truth
from npn_spec.language.naming import named
from npn_spec.language.networks import Assignment, Input, Inputs, Unit


@node
class Projection(Term):
    """The paper's f_p: `unit` as a function of the inputs `onto`, with the others as in `at`."""

    unit: Unit
    onto: Inputs
    at: Assignment

    def __call__(self, values: Assignment) -> Truth:
        """Its output when the free inputs are set as in the assignment `values`."""
        return self.unit(self.at.taking(self.onto, values))

    def equals(self, other: Projection | Unit) -> Truth:
        """Whether `other`, a projection onto the same set or a unit, gives the same everywhere."""
        if isinstance(other, Unit):
            other = Projection(other, self.onto, self.at)
        if other.onto is not self.onto:
            raise InvalidInput("projections can be compared only if made onto the same set")
        return Agree(self, other)

    @named
    def is_constant(self) -> Truth:
        """Whether it gives the same output for all values of the free inputs."""
        return Agree(self, self.unit(self.at))

    @named
    def depends_on(self, x: Input) -> Truth:
        """Whether, for some values of the other free inputs, `x` can change the output.

        Those values range over whole intervals. For `x` its ends are enough, since a
        nonoverlapping network moves one way as one input rises (hgm.section-4.unate).
        """
        others = self.onto - [x]
        low, high = (Projection(self.unit, others, self.at.setting(x, end)) for end in (0, 1))
        return self.onto.has(x) & ~low.equals(high)

    def __eq__(self, other: object) -> NoReturn:
        raise InvalidInput("compare projections with f_p.equals(f_q)")


@node
class Agree(Truth):
    """For all values of `left.onto`, `left` gives what `right` gives."""

    reads_numbers = True
    left: Projection
    right: Projection | Truth
