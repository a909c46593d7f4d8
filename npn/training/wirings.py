"""The architectures that Lin and Vitter name."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice, pairwise

from npn.model.network.architecture import Architecture, OpenUnit
from npn.model.units import Input, Unit, unit_names

MAX_UNITS = 64


def cascade(inputs: Sequence[Input], size: int) -> Architecture:
    """Each unit reads every input and the unit before it."""
    sources = [each.name for each in inputs]
    names = list(islice(unit_names(sources), size))
    units = [OpenUnit(names[0], sources)]
    units += [OpenUnit(name, [*sources, before]) for before, name in pairwise(names)]
    return Architecture(inputs, units, names[-1])


def fully_connected(inputs: Sequence[Input], size: int) -> Architecture:
    """Each unit reads all that stands before it, so this computes what any net of its size does."""
    sources = [each.name for each in inputs]
    names = list(islice(unit_names(sources), size))
    units = [OpenUnit(name, [*sources, *names[:k]]) for k, name in enumerate(names)]
    return Architecture(inputs, units, names[-1])


def quadrant(inputs: Sequence[Input]) -> Architecture:
    """The intersection of two halfspaces."""
    sources = [each.name for each in inputs]
    first, second, both = islice(unit_names(sources), 3)
    halfspaces = [OpenUnit(first, sources), OpenUnit(second, sources)]
    return Architecture(inputs, [*halfspaces, Unit(both, {first: 1, second: 1}, 2)], both)
