"""Clearing a network of units that do no work."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

from npn.model.network.network import Network, used_units
from npn.model.units import Input, Unit, bit_names, unit_names


def tidy(inputs: Sequence[Input], units: Sequence[Unit]) -> Network:
    """The network whose output is the last of these units.

    Units that only copy a bit, or that the output does not need, are left out. The others are
    numbered in order.
    """
    bits = bit_names(inputs, units)
    original_of: dict[str, str] = {}
    kept = []
    for unit in units:
        unit = renamed(unit, original_of)
        copied = _copied_bit(unit, bits)
        if copied is None:
            kept.append(unit)
        else:
            original_of[unit.name] = copied
    output = original_of.get(units[-1].name, units[-1].name)
    return numbered(inputs, used_units(Network(inputs, kept, output)), output)


def numbered(inputs: Sequence[Input], units: Sequence[Unit], output: str) -> Network:
    """The network of these units, numbered in order, with names that no input has."""
    names = unit_names([each.name for each in inputs])
    new = {unit.name: next(names) for unit in units}
    return Network(inputs, [renamed(unit, new) for unit in units], new.get(output, output))


def _copied_bit(unit: Unit, bits: Collection[str]) -> str | None:
    """The bit that the unit's output always equals, if it reads nothing else."""
    if len(unit.weights) != 1:
        return None
    (source,) = unit.weights
    return source if source in bits and 0 < unit.threshold <= unit.weights[source] else None


def renamed(unit: Unit, names: Mapping[str, str]) -> Unit:
    """The unit with its own name and its sources' replaced, where `names` has new ones."""
    weights = {names.get(source, source): weight for source, weight in unit.weights.items()}
    return Unit(names.get(unit.name, unit.name), weights, unit.threshold)
