"""The monotone normal form of Hancock, Golea and Marchand, Section 4."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from fractions import Fraction

from npn.data.numbers import Number, exact
from npn.errors import InvalidInput
from npn.network.model import Network, used_units
from npn.network.parts import Input, Unit


@dataclass(frozen=True)
class NormalForm:
    """A network without negative weights over inputs in [0, 1], and the change of variables."""

    network: Network
    ends: Mapping[str, tuple[Fraction, Fraction]]
    """For each input, the original values that became 0 and 1."""

    def normalise(self, point: Mapping[str, Number]) -> dict[str, Fraction]:
        return {
            name: (exact(point[name]) - zero) / (one - zero or 1)
            for name, (zero, one) in self.ends.items()
        }


def monotone_normal_form(network: Network, domain: Mapping[str, Collection[Number]]) -> NormalForm:
    """Push negations down to the inputs, and scale each input's values to [0, 1].

    The result agrees with `network` wherever each input has a value from its `domain`. Over the
    reals no such form need exist, since the negation of `>=` is a strict comparison.
    """
    if not network.is_nonoverlapping:
        raise InvalidInput("only a nonoverlapping network has a monotone normal form")
    for name in network.names:
        if not len(domain.get(name, ())):
            raise InvalidInput(f"the domain has no values for {name!r}")
    values = {name: {exact(value) for value in domain[name]} for name in network.names}
    ends = {name: (min(seen), max(seen)) for name, seen in values.items()}
    original = used_units(network) or [Unit(f"{network.output}'", {network.output: 1}, 1)]
    negated: set[str] = set()
    units = []
    for unit in reversed(original):
        if unit.name in negated:
            unit = _negation(unit, values)
        weights, threshold = {}, unit.threshold
        for source, weight in unit.weights.items():
            zero, one = ends.get(source, (Fraction(0), Fraction(1)))
            if weight < 0:
                zero, one = one, zero
                negated.add(source)
            if source in ends:
                ends[source] = zero, one
            weights[source] = weight * (one - zero)
            threshold -= weight * zero
        units.append(Unit(unit.name, weights, threshold))
    inputs = [Input(name, "real" if len(values[name]) > 2 else "boolean") for name in values]
    return NormalForm(Network(inputs, reversed(units), original[-1].name), ends)


def _negation(unit: Unit, values: Mapping[str, Collection[Fraction]]) -> Unit:
    """On a finite domain all sums lie on a grid, so `sum < t` is `sum <= t - one step`."""
    terms = [w * value for name, w in unit.weights.items() for value in values.get(name, (1,))]
    step = Fraction(1, math.lcm(*(term.denominator for term in [*terms, unit.threshold])))
    return Unit(unit.name, {name: -w for name, w in unit.weights.items()}, step - unit.threshold)
