"""What is true of a nonoverlapping target, worked out from its tree and with no learner."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from itertools import product
from typing import Literal, TypeAlias

from npn.model.network.network import Network, signals, used_units
from npn.model.units import Unit, bit_names

Gate: TypeAlias = Literal["and", "or", "threshold"]
Value: TypeAlias = Fraction | int
Matrix: TypeAlias = list[tuple[Value, ...]]
"""A row to each way of setting a group, and a column to each way of setting the other inputs."""

_ENOUGH_ROWS = 3


def gates(target: Network) -> list[Unit]:
    """The units with several sources. Any other is a cut-off, a copy, a negation or a constant."""
    return [unit for unit in used_units(target) if len(unit.weights) > 1]


def depth(target: Network) -> int:
    """The most gates on a path from an input to the output."""
    below = dict.fromkeys(target.names, 0)
    for unit in target.units:
        deepest = max((below[source] for source in unit.weights), default=0)
        below[unit.name] = deepest + (len(unit.weights) > 1)
    return below[target.output]


def kind_of_gate(unit: Unit, bits: Collection[str]) -> Gate:
    """It is an AND or an OR if it computes that of its sources, each perhaps negated."""
    sizes = [abs(weight) for weight in unit.weights.values()]
    needed = unit.threshold - sum(weight for weight in unit.weights.values() if weight < 0)
    if all(source in bits for source in unit.weights):
        if 0 < needed <= min(sizes):
            return "or"
        if sum(sizes) - min(sizes) < needed <= sum(sizes):
            return "and"
    return "threshold"


def gate_above(target: Network, name: str) -> str | None:
    """The first gate that an input reaches. An AND that feeds an AND is part of it; so with ORs."""
    reader = {source: unit for unit in used_units(target) for source in unit.weights}
    bits = bit_names(target.inputs, target.units)
    found, kind = None, None
    while (unit := reader.get(name)) is not None:
        if found is not None and unit.weights[name] <= 0:
            break
        if len(unit.weights) > 1:
            own = kind_of_gate(unit, bits)
            if found is not None and (own != kind or own == "threshold"):
                break
            found, kind = unit.name, own
        name = unit.name
    return found


def effects(target: Network, group: Collection[str], values: Mapping[str, Sequence[Value]]) -> int:
    """How many functions of the other inputs can be left by setting the group: 1, 2, or 3 for more.

    Each input and unit gets the matrix of its values, without repeated rows or columns. Three rows
    of a unit are enough to keep: if it matters at all, they stay apart up to the output.
    """
    if not target.is_nonoverlapping:
        return _effects_by_table(target, group, values)
    matrices: dict[str, Matrix] = {
        name: [(value,) for value in values[name]] if name in group else [tuple(values[name])]
        for name in target.names
    }
    for unit in used_units(target):
        matrices[unit.name] = _distinct(_distinct(_outputs(unit, matrices))[:_ENOUGH_ROWS])
    return min(len(_distinct(matrices[target.output])), _ENOUGH_ROWS)


def _effects_by_table(
    target: Network, group: Collection[str], values: Mapping[str, Sequence[Value]]
) -> int:
    """For a target that is no tree. Those have few inputs, so every row is tried."""
    left: dict[tuple[Value, ...], list[Value]] = {}
    for cells in product(*(values[name] for name in target.names)):
        row = dict(zip(target.names, cells, strict=True))
        setting = tuple(row[name] for name in group)
        left.setdefault(setting, []).append(signals(target, row)[target.output])
    return min(len(set(map(tuple, left.values()))), _ENOUGH_ROWS)


def _outputs(unit: Unit, matrices: Mapping[str, Matrix]) -> Matrix:
    """The unit's matrix, from those of its sources. A wide unit has a great many sums."""
    terms = [_times(matrices[source], weight) for source, weight in unit.weights.items()]
    # Whole numbers add far more quickly than fractions do.
    scale = math.lcm(*(value.denominator for term in terms for row in term for value in row))
    terms = [[tuple(map(int, row)) for row in _times(term, scale)] for term in terms]
    threshold = math.ceil(unit.threshold * scale)
    # Those that the group cannot move are added up apart, while their sum is still a single row.
    moved = _total([term for term in terms if len(term) > 1])
    unmoved = _total([term for term in terms if len(term) == 1])
    return [tuple(int(each >= threshold) for each in row) for row in _plus(moved, unmoved)]


def _times(matrix: Matrix, factor: Value) -> Matrix:
    return [tuple(factor * value for value in row) for row in matrix]


def _total(terms: Sequence[Matrix]) -> Matrix:
    sums: Matrix = [(0,)]
    for term in terms:
        sums = _distinct(_plus(sums, term))
    return sums


def _plus(first: Matrix, second: Matrix) -> Matrix:
    """The two share no input, so each row of one goes with each of the other, as columns do."""
    return [tuple(a + b for a in one for b in other) for one in first for other in second]


def _distinct(matrix: Matrix) -> Matrix:
    columns = dict.fromkeys(zip(*dict.fromkeys(matrix), strict=True))
    return list(zip(*columns, strict=True))
