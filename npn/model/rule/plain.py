"""A network as conditions, for those who would read it as a rule."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Collection, Mapping
from typing import NamedTuple

from npn.model.conditions import (
    Compare,
    Condition,
    Count,
    Field,
    Flag,
    Not,
    all_of,
    any_of,
    children,
    columns_of,
    is_plain,
    with_children,
)
from npn.model.network.network import Network, used_units
from npn.model.rule.phrases import Phrase, Phrasing
from npn.model.rule.text import phrase_text
from npn.model.rule.tidy import tidied
from npn.model.units import Unit, bit_names, in_whole_numbers, without_zeros

_DEEPEST = 12
_MOST_POINTS = 10_000


class Unfolded(NamedTuple):
    fields: list[Field]
    """The inputs, and a boolean field for each definition."""
    definitions: dict[str, Condition]
    """The units that keep their names, each after those that it reads."""
    output: Condition


def unfolded(network: Network) -> Unfolded:
    """Each unit goes into the one that reads it.

    One keeps its name if it is shared and says more than one comparison, if it is added to
    numbers, or if it ends a long chain. So the result is no larger than the network.
    """
    units = used_units(Network(network.inputs, map(without_zeros, network.units), network.output))
    bits = bit_names(network.inputs, units)
    readers = Counter(source for unit in units for source in unit.weights)
    added = {source for unit in units if not bits >= set(unit.weights) for source in unit.weights}
    conditions: dict[str, Condition] = {}
    definitions: dict[str, Condition] = {}
    depths: Counter[str] = Counter()
    for unit in units:
        condition = unit_condition(unit, conditions, bits)
        depth = 1 + max((depths[source] for source in unit.weights), default=0)
        is_one_cut = len(unit.weights) == 1 and depth == 1
        is_shared = readers[unit.name] > 1 and not is_one_cut
        if is_shared or unit.name in added or (depth >= _DEEPEST and readers[unit.name]):
            definitions[unit.name] = condition
        else:
            conditions[unit.name], depths[unit.name] = condition, depth
    fields = [Field(each.name, each.type) for each in network.inputs]
    fields += [Field(name, "boolean") for name in definitions]
    return Unfolded(fields, definitions, conditions.get(network.output, Flag(network.output)))


def unit_condition(unit: Unit, known: Mapping[str, Condition], bits: Collection[str]) -> Condition:
    """When it fires. A source that is one of the `bits` stands as it is `known`, or as a flag."""
    if any(source not in bits for source in unit.weights):
        return Compare(tuple(unit.weights.items()), ">=", unit.threshold)
    weights, least = in_whole_numbers(unit)
    common = math.gcd(*weights.values()) or 1
    terms = []
    for source, weight in weights.items():
        term = known.get(source, Flag(source))
        terms.append((abs(weight) // common, term if weight > 0 else Not(term)))
        least -= min(weight, 0)
    return Count(tuple(terms), -(-least // common))


def plain_text(network: Network) -> str:
    taken = {*network.names, *(unit.name for unit in network.units)}
    return phrase_text(network_phrase(network), taken)


def network_phrase(network: Network) -> Phrase:
    fields, definitions, output = unfolded(network)
    by_name = {field.name: field for field in fields}

    def plainer(condition: Condition) -> Condition:
        return tidied(_with_gates(condition), [by_name[name] for name in columns_of(condition)])

    definitions = {name: plainer(condition) for name, condition in definitions.items()}
    output = plainer(output)
    phrasing = Phrasing(fields, [*definitions.values(), output])
    for name, condition in definitions.items():
        phrasing.define(name, condition)
    return phrasing.phrase(output)


def _with_gates(condition: Condition) -> Condition:
    """Where a sum's lightest terms matter only through their `or` or their `and`, that is one term.

    The learner merges such a gate into the unit above it. All points are above 0.
    """
    condition = with_children(condition, tuple(map(_with_gates, children(condition))))
    if not isinstance(condition, Count) or is_plain(condition):
        return condition
    fewest = min(points for points, _ in condition.terms)
    light = [term for points, term in condition.terms if points == fewest]
    heavy = [(points, term) for points, term in condition.terms if points > fewest]
    if len(light) < 2 or not 0 < condition.least <= _MOST_POINTS:
        return condition
    shortfalls = {condition.least}
    for points, _ in heavy:
        shortfalls |= {each - points for each in shortfalls if each > points}
    needed = {-(-each // fewest) for each in shortfalls if each <= fewest * len(light)}
    if needed == {1}:
        return Count((*heavy, (fewest, any_of(*light))), condition.least)
    if needed == {len(light)}:
        return Count((*heavy, (fewest * len(light), all_of(*light))), condition.least)
    return condition
