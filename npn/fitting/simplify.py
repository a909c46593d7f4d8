"""The same function with fewer units and smaller weights. Only units over bits are touched."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache

import numpy as np

from npn.fitting.cbc import smallest_whole_weights
from npn.fitting.perceptron import Conflict, fit_perceptron
from npn.network.model import Network, evaluate
from npn.network.parts import Input, Unit
from npn.network.table import Bits, cube, cube_table
from npn.network.tidy import tidy

MINIMAL_FAN_IN = 8
MERGED_FAN_IN = 10


def simplified(network: Network) -> Network:
    """`network` must be nonoverlapping."""
    if not network.units:
        return network
    bits = {x.name for x in network.inputs if x.type == "boolean"} | {u.name for u in network.units}
    units: dict[str, Unit] = {}
    for unit in network.units:
        if unit.weights.keys() <= bits:
            while merged := _first_merge(unit, units, bits):
                child, unit = merged
                del units[child]
            unit = _smallest(unit)
        units[unit.name] = unit
    return tidy(network.inputs, list(units.values()))


def _first_merge(
    parent: Unit, units: Mapping[str, Unit], bits: set[str]
) -> tuple[str, Unit] | None:
    children = [units[s] for s in parent.weights if s in units and units[s].weights.keys() <= bits]
    merges = [(child.name, _into_gate(parent, child)) for child in children]
    # An OR below an OR leaves a gate, into which more can be merged.
    for name, merged in sorted(merges, key=lambda m: m[1] is None or _gate(m[1]) is None):
        if (merged := merged or _by_truth_table(parent, units[name])) is not None:
            return name, merged
    return None


def _span(unit: Unit) -> tuple[int, int]:
    weights = unit._whole[0].values()
    return sum(w for w in weights if w < 0), sum(w for w in weights if w > 0)


def _gate(unit: Unit) -> str | None:
    (weights, threshold), (least, most) = unit._whole, _span(unit)
    step = min(map(abs, weights.values()), default=0)
    if least < threshold <= least + step:
        return "or"
    return "and" if most - step < threshold <= most else None


def _into_gate(parent: Unit, child: Unit) -> Unit | None:
    """The AND or the OR of one unit and some bits is a unit, in which each bit outweighs it."""
    if (gate := _gate(parent)) is None:
        return None
    if parent.weights[child.name] < 0:
        weights, threshold = child._whole
        child = Unit(child.name, {source: -w for source, w in weights.items()}, 1 - threshold)
    (weights, threshold), (least, most) = child._whole, _span(child)
    size = max(threshold - least if gate == "or" else most - threshold + 1, 1)
    others = {s: size if w > 0 else -size for s, w in parent.weights.items() if s != child.name}
    neutral = sum(w for w in others.values() if (w < 0) == (gate == "or"))
    return Unit(parent.name, weights | others, threshold + neutral)


def _by_truth_table(parent: Unit, child: Unit) -> Unit | None:
    sources = [*child.weights, *(s for s in parent.weights if s != child.name)]
    if len(sources) > MERGED_FAN_IN:
        return None
    fitted = fit_perceptron(cube_table(sources), _truth_table(sources, child, parent), parent.name)
    return None if isinstance(fitted, Conflict) else fitted


def _truth_table(sources: Sequence[str], *units: Unit) -> Bits:
    network = Network([Input(name, "boolean") for name in sources], units, units[-1].name)
    return evaluate(network, cube_table(sources))


def _smallest(unit: Unit) -> Unit:
    if all(abs(weight) == 1 for weight in unit.weights.values()):
        return unit
    if len(unit.weights) > MINIMAL_FAN_IN:
        return unit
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
    return smallest_whole_weights(cube(len(labels).bit_length() - 1), labels)
