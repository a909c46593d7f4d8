"""A network in which some units are open: wired, but without numbers."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from npn.errors import InvalidInput
from npn.files import FilePath, json_text, read_json, write_text
from npn.model.network.document import fixed_unit, read_parts, to_document
from npn.model.network.network import Network
from npn.model.units import Input, Unit, check_name, check_wiring, constant_unit


@dataclass(frozen=True, init=False)
class OpenUnit:
    """A unit of an `Architecture` whose weights and threshold are still to be found.

    Args:
        name: What later units call this one's output.
        sources: The names of the inputs and earlier units that it may read.

    Raises:
        InvalidInput: The name is empty.
    """

    name: str
    sources: tuple[str, ...]

    def __init__(self, name: str, sources: Iterable[str]) -> None:
        check_name(name)
        without_repeats = dict.fromkeys(sources)
        object.__setattr__(self, "name", name)
        object.__setattr__(self, "sources", tuple(without_repeats))


def sources_of(unit: Unit | OpenUnit) -> Collection[str]:
    """The names that a unit of either kind reads."""
    return unit.sources if isinstance(unit, OpenUnit) else unit.weights.keys()


@dataclass(frozen=True, init=False)
class Architecture:
    """Lin and Vitter's modular architecture: a network in which some units are open.

    It stands for all the networks that filling in those units can give. `npn.fit` trains one, and
    `npn.decide` asks what one can compute.

    Args:
        inputs: As for a `Network`.
        units: In the order of evaluation. Each is an `OpenUnit`, or a `Unit` that stays as it is.
        output: The name of a unit, or of a boolean input.

    Raises:
        InvalidInput: A name is defined twice, or is read before it is defined.

    Example:
        >>> import npn
        >>> inputs = [npn.Input("a"), npn.Input("b")]
        >>> one_unit = npn.Architecture(inputs, [npn.OpenUnit("u", ["a", "b"])], "u")
        >>> print(one_unit.filled({"u": npn.Unit("u", {"a": 2, "b": -1}, 3)}))
        u = 2*a - b >= 3
        output: u
    """

    inputs: tuple[Input, ...]
    units: tuple[Unit | OpenUnit, ...]
    output: str

    def __init__(
        self, inputs: Iterable[Input], units: Iterable[Unit | OpenUnit], output: str
    ) -> None:
        object.__setattr__(self, "inputs", tuple(inputs))
        object.__setattr__(self, "units", tuple(units))
        object.__setattr__(self, "output", output)
        check_wiring(self.inputs, [(unit.name, sources_of(unit)) for unit in self.units], output)

    @property
    def names(self) -> tuple[str, ...]:
        """The names of the inputs, in order."""
        return tuple(each.name for each in self.inputs)

    def save(self, path: FilePath) -> None:
        """Write an `npn-network` file, with null for each number of an open unit.

        Args:
            path: The file. One that exists is replaced whole or not at all.

        Raises:
            InvalidInput: The file cannot be written.
        """
        document = to_document(self.inputs, self.filled({}).units, self.output)
        for entry, unit in zip(document["units"], self.units, strict=True):
            if isinstance(unit, OpenUnit):
                entry.update(weights=dict.fromkeys(unit.sources), threshold=None)
        write_text(path, json_text(document) + "\n")

    def filled(self, units: Mapping[str, Unit]) -> Network:
        """Give the open units numbers.

        Args:
            units: For an open unit's name, the unit whose numbers it gets. A weight that is left
                out is zero, and an open unit that is left out never fires.

        Returns:
            A network with just this architecture's wiring.
        """

        def fill(unit: Unit | OpenUnit) -> Unit:
            if isinstance(unit, Unit):
                return unit
            given = units.get(unit.name) or constant_unit(unit.name, fires=False)
            weights = {source: given.weights.get(source, 0) for source in unit.sources}
            return Unit(unit.name, weights, given.threshold)

        return Network(self.inputs, map(fill, self.units), self.output)


def open_units(architecture: Architecture) -> list[OpenUnit]:
    return [unit for unit in architecture.units if isinstance(unit, OpenUnit)]


def as_architecture(net: Network | Architecture) -> Architecture:
    """A network as the architecture that has no open unit; an architecture as it is."""
    return Architecture(net.inputs, net.units, net.output)


def opened(network: Network) -> Architecture:
    """The network's wiring, with every unit open."""
    units = [OpenUnit(unit.name, unit.weights) for unit in network.units]
    return Architecture(network.inputs, units, network.output)


def load_architecture(path: FilePath) -> Architecture:
    """Read an architecture, such as `Architecture.save` writes.

    Args:
        path: An `npn-network` file. An open unit has null for every weight and for its threshold.

    Raises:
        InvalidInput: The file cannot be read, or is no architecture. The message names the place.
    """
    return read_json(path, architecture_from)


def architecture_from(document: object) -> Architecture:
    return Architecture(*read_parts(document, _any_unit))


def _any_unit(name: str, weights: dict[str, Any], threshold: Any) -> Unit | OpenUnit:
    is_null = [number is None for number in [*weights.values(), threshold]]
    if all(is_null):
        return OpenUnit(name, weights)
    if any(is_null):
        raise InvalidInput("an open unit has null for every weight and for its threshold")
    return fixed_unit(name, weights, threshold)
