"""A network in which some units are open: wired, but without numbers."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from npn.errors import InvalidInput
from npn.files import FilePath, json_text, read_json, write_text
from npn.network.document import fixed_unit, read_parts, to_document
from npn.network.model import Network
from npn.network.parts import Input, Unit, check_wiring


@dataclass(frozen=True, init=False)
class OpenUnit:
    name: str
    sources: tuple[str, ...]

    def __init__(self, name: str, sources: Iterable[str]) -> None:
        object.__setattr__(self, "name", Unit(name, {}, 0).name)
        object.__setattr__(self, "sources", tuple(dict.fromkeys(sources)))


def sources_of(unit: Unit | OpenUnit) -> Collection[str]:
    return unit.sources if isinstance(unit, OpenUnit) else unit.weights.keys()


@dataclass(frozen=True, init=False)
class Architecture:
    """Lin and Vitter's modular architecture: each unit is either open or wholly fixed."""

    inputs: tuple[Input, ...]
    units: tuple[Unit | OpenUnit, ...]
    output: str

    def __init__(
        self, inputs: Iterable[Input], units: Iterable[Unit | OpenUnit], output: str
    ) -> None:
        object.__setattr__(self, "inputs", tuple(inputs))
        object.__setattr__(self, "units", tuple(units))
        object.__setattr__(self, "output", output)
        check_wiring(self.inputs, [(u.name, sources_of(u)) for u in self.units], self.output)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.inputs)

    def save(self, path: FilePath) -> None:
        document = to_document(self.inputs, self.filled({}).units, self.output)
        for entry, unit in zip(document["units"], self.units, strict=True):
            if isinstance(unit, OpenUnit):
                entry.update(weights=dict.fromkeys(unit.sources), threshold=None)
        write_text(path, json_text(document) + "\n")

    def filled(self, units: Mapping[str, Unit]) -> Network:
        """The network with these units in the open places; a weight left out is zero."""

        def fill(unit: Unit | OpenUnit) -> Unit:
            if isinstance(unit, Unit):
                return unit
            found = units.get(unit.name) or Unit(unit.name, {}, 1)
            return Unit(
                unit.name, {s: found.weights.get(s, 0) for s in unit.sources}, found.threshold
            )

        return Network(self.inputs, map(fill, self.units), self.output)


def open_units(architecture: Architecture) -> list[OpenUnit]:
    return [unit for unit in architecture.units if isinstance(unit, OpenUnit)]


def as_architecture(net: Network | Architecture) -> Architecture:
    return Architecture(net.inputs, net.units, net.output)


def opened(network: Network) -> Architecture:
    """The network's wiring, with every unit open."""
    units = tuple(OpenUnit(unit.name, tuple(unit.weights)) for unit in network.units)
    return Architecture(network.inputs, units, network.output)


def load_architecture(path: FilePath) -> Architecture:
    """Read an `npn-network` file whose units may be open."""

    def parse(document: object) -> Architecture:
        return Architecture(*read_parts(document, _any_unit))

    return read_json(path, parse)


def _any_unit(name: str, weights: dict[str, Any], threshold: Any) -> Unit | OpenUnit:
    is_null = {number is None for number in [*weights.values(), threshold]}
    if len(is_null) > 1:
        raise InvalidInput("an open unit has null for every weight and for its threshold")
    if True in is_null:
        return OpenUnit(name, weights)
    return fixed_unit(name, weights, threshold)
