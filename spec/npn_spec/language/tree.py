"""The concrete networks that claims range over."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TypeAlias

from npn.errors import InvalidInput
from npn.model.network.network import Network, used_inputs, used_units
from npn.model.units import Unit

Point: TypeAlias = Mapping[str, Fraction | int]


@dataclass(frozen=True)
class Tree:
    """A nonoverlapping network, of which the `strict` units compare with `>`.

    Over the reals, negating a unit makes it strict, so a lemma that assumes the monotone normal
    form has to hold for both kinds.
    """

    network: Network
    strict: frozenset[str] = frozenset()

    def __post_init__(self) -> None:
        network = self.network
        used = len(used_inputs(network)) + len(used_units(network))
        is_whole = used == len(network.inputs) + len(network.units)
        if not (network.units and network.is_nonoverlapping and is_whole):
            raise InvalidInput("the network must be one tree that holds every input and unit")
        if not all(unit.weights for unit in network.units):
            raise InvalidInput("every unit must read an input or another unit")
        if not self.strict <= self.units.keys():
            raise InvalidInput("only a unit can be strict")

    @property
    def inputs(self) -> tuple[str, ...]:
        return self.network.names

    @cached_property
    def units(self) -> dict[str, Unit]:
        return {unit.name: unit for unit in self.network.units}

    @cached_property
    def booleans(self) -> frozenset[str]:
        return frozenset(each.name for each in self.network.inputs if each.type == "boolean")

    @cached_property
    def parent(self) -> dict[str, str]:
        return {source: unit.name for unit in self.network.units for source in unit.weights}

    @cached_property
    def weight(self) -> dict[str, Fraction]:
        return {source: w for unit in self.network.units for source, w in unit.weights.items()}

    @cached_property
    def below(self) -> dict[str, frozenset[str]]:
        """For each input and unit, the inputs in its subtree."""
        below = {name: frozenset([name]) for name in self.inputs}
        for unit in self.network.units:
            below[unit.name] = frozenset().union(*(below[source] for source in unit.weights))
        return below

    def upward(self, place: str) -> list[str]:
        """The input or unit itself, and then each unit above it."""
        return [place, *(self.upward(self.parent[place]) if place in self.parent else ())]

    def passes(self, unit: str, total: Fraction) -> bool:
        threshold = self.units[unit].threshold
        return total > threshold if unit in self.strict else total >= threshold

    def with_unit(self, unit: Unit) -> Tree:
        """With this in the place of the unit of its name."""
        network = self.network
        units = [unit if each.name == unit.name else each for each in network.units]
        return Tree(Network(network.inputs, units, network.output), self.strict)

    def fires(self, unit: str, point: Point) -> bool:
        """The unit's output when the inputs have these values."""
        values = self._sources_at(unit, point)
        if unit in self.strict:
            return not self._opposites[unit].fires(values)
        return self.units[unit].fires(values)

    def total(self, unit: str, point: Point) -> Fraction:
        """The weighted sum that the unit compares with its threshold."""
        values = self._sources_at(unit, point)
        return sum((value * self.weight[source] for source, value in values.items()), Fraction(0))

    def _sources_at(self, unit: str, point: Point) -> Point:
        return {
            source: self.fires(source, point) if source in self.units else point[source]
            for source in self.units[unit].weights
        }

    @cached_property
    def _opposites(self) -> dict[str, Unit]:
        """`sum > t` is `not (-sum >= -t)`, so the product's own `Unit.fires` serves here too."""
        opposites = {}
        for name in self.strict:
            unit = self.units[name]
            weights = {source: -weight for source, weight in unit.weights.items()}
            opposites[name] = Unit(name, weights, -unit.threshold)
        return opposites
