"""The same function with fewer units and smaller weights. Only units over bits are touched.

No query is asked here: each step replaces units by one that computes just what they do.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np

from npn.data.table import Bits, cube, cube_table, place_values
from npn.model.network.network import Network, evaluate
from npn.model.network.tidy import tidy
from npn.model.units import Unit, bit_names, boolean_inputs, in_whole_numbers, unit_names
from npn.separability.cbc import WholeProposal, smallest_whole_weights
from npn.separability.certificate import Conflict
from npn.separability.perceptron import fit_perceptron

SMALL = 10
"""Up to this fan-in, weights are minimal and every possible merge is found."""


class _Merge(NamedTuple):
    child: str
    unit: Unit
    """What takes the place of that child and its parent."""


_Merger: TypeAlias = Callable[[Unit, Unit], Unit | None]
"""Gives one unit for a parent and its child, if it can."""


def simplified(network: Network) -> Network:
    """From the bottom up, let each unit of a nonoverlapping network absorb the children it can."""
    if not network.units:
        return network
    # First the merges that leave room for more: a gate that stays one, or a unit that stays small.
    mergers = _into_same_gate, _by_truth_table, _as_lowest_digit
    merged = _merged(network, mergers)
    if len(merged.units) > 1:
        # A chain is one unit, but merges in the wrong order hide that. So it is taken apart again.
        gates = _merged(_with_gates_apart(network), [_into_same_gate])
        if _is_chain(gates):
            return min(merged, _merged(gates, mergers), key=lambda each: len(each.units))
    return merged


def _merged(network: Network, mergers: Sequence[_Merger]) -> Network:
    bits = bit_names(network.inputs, network.units)
    units: dict[str, Unit] = {}
    for unit in network.units:
        if unit.weights.keys() <= bits:
            unit = _with_smallest_weights(unit)
            while (merge := _first_merge(unit, units, bits, mergers)) is not None:
                del units[merge.child]
                unit = _with_smallest_weights(merge.unit)
        units[unit.name] = unit
    return tidy(network.inputs, list(units.values()))


def _is_chain(network: Network) -> bool:
    """Whether no unit reads two others."""
    names = {unit.name for unit in network.units}
    return all(len(names & unit.weights.keys()) <= 1 for unit in network.units)


def _with_gates_apart(network: Network) -> Network:
    """The same function, with an OR or an AND of its own for each bit that can settle a unit."""
    bits = bit_names(network.inputs, network.units)
    names = unit_names([*network.names, *(unit.name for unit in network.units)])
    units: list[Unit] = []
    for unit in network.units:
        gates = []
        while unit.weights.keys() <= bits and (parts := _gate_and_rest(unit, next(names))):
            gate, unit = parts
            gates.append(gate)
        units += [unit, *reversed(gates)]
    return Network(network.inputs, units, network.output)


def _gate_and_rest(unit: Unit, name: str) -> tuple[Unit, Unit] | None:
    """The unit as an OR or an AND of its heaviest bit and a unit of this name over the others."""
    if len(unit.weights) <= 2 or _as_gate(unit) is not None:
        return None
    weights, threshold = in_whole_numbers(unit)
    rest = dict(weights)
    heaviest = max(rest, key=lambda source: abs(rest[source]))
    weight = rest.pop(heaviest)
    least, most = sorted((0, weight))
    signs = {heaviest: 1 if weight > 0 else -1, name: 1}
    if most + _least_sum(rest.values()) >= threshold:
        either = Unit(unit.name, signs, _least_sum(signs.values()) + 1)
        return either, Unit(name, rest, threshold - least)
    if least + _most_sum(rest.values()) < threshold:
        both = Unit(unit.name, signs, _most_sum(signs.values()))
        return both, Unit(name, rest, threshold - most)
    return None


def _first_merge(
    parent: Unit, units: Mapping[str, Unit], bits: set[str], mergers: Sequence[_Merger]
) -> _Merge | None:
    children = [units[source] for source in parent.weights if source in units]
    children = [child for child in children if child.weights.keys() <= bits]
    children.sort(key=lambda child: len(child.weights))
    for merge in mergers:
        for child in children:
            merged = merge(parent, child)
            if merged is not None:
                return _Merge(child.name, merged)
    return None


def _into_same_gate(parent: Unit, child: Unit) -> Unit | None:
    """Merge an AND into an AND, or an OR into an OR."""
    if _as_gate(parent) is None:
        return None
    merged = _as_lowest_digit(parent, child)
    return None if merged is None else _as_gate(merged)


def _by_truth_table(parent: Unit, child: Unit) -> Unit | None:
    """Merge small units by fitting one to all that the two compute."""
    sources = [*child.weights, *(source for source in parent.weights if source != child.name)]
    if len(sources) > SMALL:
        return None
    labels = _truth_table(sources, [child, parent])
    fitted = fit_perceptron(cube_table(sources), labels, parent.name)
    return None if isinstance(fitted, Conflict) else fitted


def _as_lowest_digit(parent: Unit, child: Unit) -> Unit | None:
    """Merge a child of weight 1 or -1, however large the units are.

    Such a child only breaks a tie: it matters at one sum of the parent's other sources. That is how
    the lowest digit acts when two numbers are compared. So the others' weights are multiplied by a
    base that outweighs the child's whole sum, and the child's weights are put beside them.
    """
    parent_weights, parent_threshold = in_whole_numbers(parent)
    others = dict(parent_weights)
    child_weight = others.pop(child.name)
    weights, threshold = in_whole_numbers(child)
    if child_weight == 1:
        tie = parent_threshold - 1
    elif child_weight == -1:  # the tie is then broken by the child's negation
        tie = parent_threshold
        weights, threshold = {source: -w for source, w in weights.items()}, 1 - threshold
    else:
        return None
    base = 1
    if _most_sum(others.values()) > tie:  # above the tie, the child's least sum must be enough
        base = max(base, threshold - _least_sum(weights.values()))
    if _least_sum(others.values()) < tie:  # below it, the child's greatest sum must fall short
        base = max(base, _most_sum(weights.values()) - threshold + 1)
    scaled = {source: base * weight for source, weight in others.items()}
    return Unit(parent.name, {**weights, **scaled}, base * tie + threshold)


def _as_gate(unit: Unit) -> Unit | None:
    """The unit with weights 1 and -1, if it is an OR or an AND of its bits or their negations."""
    weights, threshold = in_whole_numbers(unit)
    least, most = _least_sum(weights.values()), _most_sum(weights.values())
    lightest = min(map(abs, weights.values()), default=0)
    signs = _signs(unit)
    if least < threshold <= least + lightest:  # any one source is enough
        return Unit(unit.name, signs, _least_sum(signs.values()) + 1)
    if most - lightest < threshold <= most:  # every source is needed
        return Unit(unit.name, signs, _most_sum(signs.values()))
    return None


def _with_smallest_weights(unit: Unit) -> Unit:
    """The same function in the least whole weights, if the unit is a gate or is small."""
    gate = _as_gate(unit)
    if gate is not None:
        return gate
    if not 0 < len(unit.weights) <= SMALL:
        return unit
    # With the heaviest source first and each negative one negated, many units have one truth table.
    whole, threshold = in_whole_numbers(unit)
    sources = sorted(whole, key=lambda source: -abs(whole[source]))
    sizes = {source: abs(whole[source]) for source in sources}
    rising = Unit(unit.name, sizes, threshold - _least_sum(whole.values()))
    proposal = _smallest_rising(_truth_table(sources, [rising]).tobytes())
    if proposal is None:
        return unit
    sizes = dict(zip(sources, proposal.weights, strict=True))
    weights = {name: sign * sizes[name] for name, sign in _signs(unit).items() if sizes[name]}
    smallest = Unit(unit.name, weights, proposal.thresholds[0] + _least_sum(weights.values()))
    is_same = (_truth_table(sources, [smallest]) == _truth_table(sources, [unit])).all()
    return smallest if is_same else unit


@lru_cache(maxsize=1024)
def _smallest_rising(truth_table: bytes) -> WholeProposal | None:
    """CBC's least weights for a function that rises with each of its bits."""
    labels = np.frombuffer(truth_table, np.bool_)
    size = len(labels).bit_length() - 1
    rows = cube(size)
    # Only the lowest positive rows and the highest negative ones constrain the weights: those in
    # which each bit that equals the label is needed for it.
    with_bit_flipped = labels[np.arange(len(labels))[:, None] ^ place_values(size)]
    is_spare = (rows == labels[:, None]) & (with_bit_flipped == labels[:, None])
    is_extreme = ~is_spare.any(axis=1)
    return smallest_whole_weights(rows[is_extreme], labels[is_extreme])


def _truth_table(sources: Sequence[str], units: Sequence[Unit]) -> Bits:
    """What the last of the units gives on every row of bits."""
    return evaluate(Network(boolean_inputs(sources), units, units[-1].name), cube_table(sources))


def _signs(unit: Unit) -> dict[str, int]:
    return {source: 1 if weight > 0 else -1 for source, weight in unit.weights.items()}


def _least_sum(weights: Collection[int]) -> int:
    """The least that bits with these weights add up to."""
    return sum(weight for weight in weights if weight < 0)


def _most_sum(weights: Collection[int]) -> int:
    return sum(weight for weight in weights if weight > 0)
