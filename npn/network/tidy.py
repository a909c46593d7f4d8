"""Clearing a network of units that do no work."""

from __future__ import annotations

from collections.abc import Sequence

from npn.network.model import Network, used_units
from npn.network.parts import Input, Unit, unit_prefix


def tidy(inputs: Sequence[Input], units: Sequence[Unit]) -> Network:
    """The network that ends in the last unit, without copies of a bit or unread units."""
    bits = {each.name for each in inputs if each.type == "boolean"} | {u.name for u in units}
    copies: dict[str, str] = {}
    kept = []
    for unit in units:
        unit = renamed(unit, copies)
        source = next(iter(unit.weights), "")
        if len(unit.weights) == 1 and source in bits and 0 < unit.threshold <= unit.weights[source]:
            copies[unit.name] = source
        else:
            kept.append(unit)
    network = Network(inputs, kept, copies.get(units[-1].name, units[-1].name))
    prefix = unit_prefix(network.names)
    used = used_units(network)
    numbered = {unit.name: f"{prefix}{number}" for number, unit in enumerate(used, 1)}
    output = numbered.get(network.output, network.output)
    return Network(inputs, [renamed(unit, numbered) for unit in used], output)


def renamed(unit: Unit, names: dict[str, str]) -> Unit:
    weights = {names.get(source, source): weight for source, weight in unit.weights.items()}
    return Unit(names.get(unit.name, unit.name), weights, unit.threshold)
