"""The same function with fewer units and smaller weights. Only units over bits are touched."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache

import numpy as np

from npn.data.table import Bits, cube, cube_table
from npn.network.model import Network, evaluate
from npn.network.parts import Input, Unit, in_whole_numbers
from npn.network.tidy import tidy
from npn.separability.cbc import smallest_whole_weights
from npn.separability.perceptron import Conflict, fit_perceptron

SMALL = 10
"""Up to this fan-in, weights are minimal and every possible merge is found."""


def simplified(network: Network) -> Network:
    """`network` must be nonoverlapping."""
    if not network.units:
        return network
    bits = {x.name for x in network.inputs if x.type == "boolean"} | {u.name for u in network.units}
    units: dict[str, Unit] = {}
    for unit in network.units:
        if unit.weights.keys() <= bits:
            while merged := _first_merge(unit := _smallest(unit), units, bits):
                child, unit = merged
                del units[child]
        units[unit.name] = unit
    return tidy(network.inputs, list(units.values()))


def _first_merge(
    parent: Unit, units: Mapping[str, Unit], bits: set[str]
) -> tuple[str, Unit] | None:
    children = [units[s] for s in parent.weights if s in units and units[s].weights.keys() <= bits]
    # First the merges that leave room for more: a gate that stays one, or a unit that stays small.
    for merge in (_into_same_gate, _by_truth_table, _as_lowest_digit):
        for child in sorted(children, key=lambda child: len(child.weights)):
            if (merged := merge(parent, child)) is not None:
                return child.name, merged
    return None


def _span(weights: Collection[int]) -> tuple[int, int]:
    return sum(w for w in weights if w < 0), sum(w for w in weights if w > 0)


def _as_gate(unit: Unit) -> Unit | None:
    """An AND or an OR, with weights 1 and -1."""
    weights, threshold = in_whole_numbers(unit)
    least, most = _span(weights.values())
    step = min(map(abs, weights.values()), default=0)
    signs = {source: 1 if weight > 0 else -1 for source, weight in weights.items()}
    if least < threshold <= least + step:
        return Unit(unit.name, signs, _span(signs.values())[0] + 1)
    if most - step < threshold <= most:
        return Unit(unit.name, signs, _span(signs.values())[1])
    return None


def _into_same_gate(parent: Unit, child: Unit) -> Unit | None:
    merged = _as_gate(parent) and _as_lowest_digit(parent, child)
    return merged and _as_gate(merged)


def _as_lowest_digit(parent: Unit, child: Unit) -> Unit | None:
    """A child of weight 1 matters at one sum of the others only, as a carry does in an adder."""
    others, level = dict(in_whole_numbers(parent)[0]), in_whole_numbers(parent)[1] - 1
    weights, threshold = in_whole_numbers(child)
    if abs(sign := others.pop(child.name)) != 1:
        return None
    if sign < 0:
        weights, threshold, level = {s: -w for s, w in weights.items()}, 1 - threshold, level + 1
    (least, most), (lowest, highest) = _span(weights.values()), _span(others.values())
    base = max(
        (threshold - least) * (highest > level), (most - threshold + 1) * (lowest < level), 1
    )
    scaled = {source: base * weight for source, weight in others.items()}
    return Unit(parent.name, {**weights, **scaled}, base * level + threshold)


def _by_truth_table(parent: Unit, child: Unit) -> Unit | None:
    sources = [*child.weights, *(s for s in parent.weights if s != child.name)]
    if len(sources) > SMALL:
        return None
    fitted = fit_perceptron(cube_table(sources), _truth_table(sources, child, parent), parent.name)
    return None if isinstance(fitted, Conflict) else fitted


def _truth_table(sources: Sequence[str], *units: Unit) -> Bits:
    network = Network([Input(name, "boolean") for name in sources], units, units[-1].name)
    return evaluate(network, cube_table(sources))


def _smallest(unit: Unit) -> Unit:
    if (gate := _as_gate(unit)) or not 0 < len(unit.weights) <= SMALL:
        return gate or unit
    sources = sorted(unit.weights, key=lambda source: -abs(unit.weights[source]))
    signs = {source: 1 if unit.weights[source] > 0 else -1 for source in sources}
    shift = sum(w for w in unit.weights.values() if w < 0)
    rising = Unit(unit.name, {s: abs(unit.weights[s]) for s in sources}, unit.threshold - shift)
    if (found := _smallest_rising(_truth_table(sources, rising).tobytes())) is None:
        return unit
    sizes, threshold = dict(zip(sources, found[:-1], strict=True)), Fraction(found[-1])
    weights = {s: signs[s] * sizes[s] for s in unit.weights if sizes[s]}
    smallest = Unit(unit.name, weights, threshold + sum(w for w in weights.values() if w < 0))
    is_same = (_truth_table(sources, smallest) == _truth_table(sources, unit)).all()
    return smallest if is_same else unit


@lru_cache(maxsize=1024)
def _smallest_rising(truth_table: bytes) -> list[int] | None:
    labels = np.frombuffer(truth_table, np.bool_)
    size = len(labels).bit_length() - 1
    neighbours = labels[np.arange(2**size)[:, None] ^ 1 << np.arange(size)[::-1]]
    # Only the lowest positive rows and the highest negative ones constrain the weights.
    is_extreme = ((cube(size) != labels[:, None]) | (neighbours != labels[:, None])).all(axis=1)
    return smallest_whole_weights(cube(size)[is_extreme], labels[is_extreme])
