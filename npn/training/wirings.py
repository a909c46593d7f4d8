"""The architectures that Lin and Vitter name."""

from __future__ import annotations

from collections.abc import Sequence

from npn.network.architecture import Architecture, OpenUnit
from npn.network.parts import Input, Unit, unit_prefix

MAX_UNITS = 64


def _names(inputs: Sequence[Input], count: int) -> tuple[list[str], list[str]]:
    names = [each.name for each in inputs]
    return names, [f"{unit_prefix(names)}{k + 1}" for k in range(count)]


def cascade(inputs: Sequence[Input], size: int) -> Architecture:
    """Each unit reads every input and the unit before it."""
    names, units = _names(inputs, size)
    wired = [OpenUnit(unit, [*names, *units[:k][-1:]]) for k, unit in enumerate(units)]
    return Architecture(inputs, wired, units[-1])


def fully_connected(inputs: Sequence[Input], size: int) -> Architecture:
    """Each unit reads all that stands before it, so this computes what any net of its size does."""
    names, units = _names(inputs, size)
    wired = [OpenUnit(unit, [*names, *units[:k]]) for k, unit in enumerate(units)]
    return Architecture(inputs, wired, units[-1])


def quadrant(inputs: Sequence[Input]) -> Architecture:
    """The intersection of two halfspaces."""
    names, (first, second, both) = _names(inputs, 3)
    halfspaces = OpenUnit(first, names), OpenUnit(second, names)
    return Architecture(inputs, [*halfspaces, Unit(both, {first: 1, second: 1}, 2)], both)
