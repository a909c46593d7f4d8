"""The monotone normal form of Hancock, Golea and Marchand, Section 4."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

from npn.data.numbers import Number, common_denominator, exact
from npn.data.table import unused_name
from npn.errors import InvalidInput
from npn.model.network.network import Network, used_units
from npn.model.units import Input, Unit, negated

_ENDS_OF_A_UNIT = (Fraction(0), Fraction(1))


@dataclass(frozen=True)
class NormalForm:
    """What `monotone_normal_form` returns: a network, and the change of variables that it needs.

    Attributes:
        network: It has no negative weight, and its inputs lie in [0, 1].
        ends: For each input, the original values that became 0 and 1. The first is the larger if
            the input was negated.
    """

    network: Network
    ends: Mapping[str, tuple[Fraction, Fraction]]

    def normalise(self, point: Mapping[str, Number]) -> dict[str, Fraction]:
        """Change a row of the original network to the row of `network` that has the same label.

        Args:
            point: A value for each input, by its name.
        """
        normal = {}
        for name, (zero, one) in self.ends.items():
            span = 1 if zero == one else one - zero
            normal[name] = (exact(point[name]) - zero) / span
        return normal


def monotone_normal_form(network: Network, domain: Mapping[str, Collection[Number]]) -> NormalForm:
    """Push negations down to the inputs, and scale each input's values to [0, 1].

    Args:
        network: It must be nonoverlapping.
        domain: The finitely many values of each input, by its name. Over all the reals no such form
            need exist, since the negation of `>=` is a strict comparison.

    Returns:
        A form that agrees with `network` wherever each input has one of those values.

    Raises:
        InvalidInput: The network overlaps, or some input has no values.

    Example:
        >>> import npn
        >>> slow = npn.Network([npn.Input("pulse")], [npn.Unit("u", {"pulse": -1}, -50)], "u")
        >>> form = npn.monotone_normal_form(slow, {"pulse": [40, 60, 80]})
        >>> print(form.network)
        u = 40*pulse >= 30
        output: u
        >>> form.normalise({"pulse": 40})
        {'pulse': Fraction(1, 1)}
    """
    if not network.is_nonoverlapping:
        raise InvalidInput("only a nonoverlapping network has a monotone normal form")
    for name in network.names:
        if not len(domain.get(name, ())):
            raise InvalidInput(f"the domain has no values for {name!r}")
    values = {name: {exact(value) for value in domain[name]} for name in network.names}
    ends = {name: (min(seen), max(seen)) for name, seen in values.items()}
    # An output that is an input gets a unit that copies it.
    original = used_units(network) or [
        Unit(unused_name(network.output, network.names), {network.output: 1}, 1)
    ]

    # From the output down, write each source x as zero + (one - zero) * x', with x' from 0 to 1.
    # Where its weight is negative, the ends swap; a unit must then be negated in its turn.
    to_negate: set[str] = set()
    top_down = []
    for unit in reversed(original):
        if unit.name in to_negate:
            unit = negated(unit, _grid_step(unit, values))
        weights, threshold = {}, unit.threshold
        for source, weight in unit.weights.items():
            zero, one = ends.get(source, _ENDS_OF_A_UNIT)
            if weight < 0:
                zero, one = one, zero
                to_negate.add(source)
            if source in ends:
                ends[source] = zero, one
            weights[source] = weight * (one - zero)
            threshold -= weight * zero
        top_down.append(Unit(unit.name, weights, threshold))
    inputs = [Input(name, "real" if len(values[name]) > 2 else "boolean") for name in values]
    origin = network.origin and replace(network.origin, ranges={})  # the inputs are rescaled
    return NormalForm(Network(inputs, reversed(top_down), original[-1].name, origin=origin), ends)


def _grid_step(unit: Unit, values: Mapping[str, Collection[Fraction]]) -> Fraction:
    """A step of which the threshold, and every sum over these values, is a multiple."""
    terms = [
        weight * value
        for source, weight in unit.weights.items()
        for value in values.get(source, _ENDS_OF_A_UNIT)
    ]
    return Fraction(1, common_denominator([*terms, unit.threshold]))
