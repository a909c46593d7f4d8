"""Finitely many points that show all that some projections can do together over real inputs.

"For all values of these inputs" cannot be tried value by value. But no input is read twice, so
subtrees vary independently of each other, and each hands only a bit to its parent. It is enough to
carry upwards one point for each way in which a subtree can behave.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from npn.model.units import Unit, in_whole_numbers
from npn_spec.language.tree import Point, Tree

Value: TypeAlias = Fraction | int


class View(NamedTuple):
    """A unit to watch, and the values of the inputs that are not free."""

    unit: str
    at: Point


class Behaviour(NamedTuple):
    values: tuple[Value, ...]
    """What a subtree, or a sum of several, hands upwards in each view."""
    watched: tuple[bool, ...] = ()
    """The outputs of the watched units inside it."""


Behaviours: TypeAlias = dict[Behaviour, Point]
"""Each behaviour that is possible, with values of the free inputs that bring it about."""


def representatives(tree: Tree, free: Collection[str], views: Sequence[View]) -> list[Point]:
    """Values of the `free` inputs, one for each combination of outputs that the views can give."""
    # A free real input has no finite list of behaviours. Its parent deals with it.
    found: dict[str, Behaviours] = {}
    for name in tree.inputs:
        if name not in free:
            found[name] = {Behaviour(tuple(view.at[name] for view in views)): {}}
        elif name in tree.booleans:
            found[name] = {Behaviour((bit,) * len(views)): {name: bit} for bit in (0, 1)}
    for unit in tree.network.units:
        found[unit.name] = _behaviours_of(unit, unit.name in tree.strict, found, views)
    return list(found[tree.network.output].values())


def _behaviours_of(
    unit: Unit, is_strict: bool, found: Mapping[str, Behaviours], views: Sequence[View]
) -> Behaviours:
    weights, threshold = in_whole_numbers(unit)
    reals = {source: weight for source, weight in weights.items() if source not in found}
    sums: Behaviours = {Behaviour((0,) * len(views)): {}}
    # Those with few behaviours come first, while there are still few sums to add them to.
    for source in sorted(filter(found.__contains__, weights), key=lambda s: len(found[s])):
        sums = _with_one_more_source(sums, weights[source], found[source])
    behaviours: Behaviours = {}
    for partial_sum, point in sums.items():
        ties = [threshold - value for value in partial_sum.values]
        for extra, real_values in _real_contributions(reals, ties):
            fired = tuple(extra > tie if is_strict else extra >= tie for tie in ties)
            own = [bit for bit, view in zip(fired, views, strict=True) if view.unit == unit.name]
            behaviour = Behaviour(fired, (*partial_sum.watched, *own))
            behaviours.setdefault(behaviour, {**point, **real_values})
    return behaviours


def _with_one_more_source(sums: Behaviours, weight: int, source: Behaviours) -> Behaviours:
    larger: Behaviours = {}
    for so_far, point in sums.items():
        for behaviour, more in source.items():
            pairs = zip(so_far.values, behaviour.values, strict=True)
            values = tuple(total + weight * value for total, value in pairs)
            larger[Behaviour(values, so_far.watched + behaviour.watched)] = {**point, **more}
    return larger


def _real_contributions(
    reals: Mapping[str, int], ties: Sequence[Value]
) -> Iterator[tuple[Value, Point]]:
    """What a unit's free real inputs can add to its sum, with values that add that much.

    They add any number of one interval. Its ends are enough, with the amounts at which some view
    ties with the threshold: an amount between two of those acts as the lower one does, or in
    a strict unit as the upper one.
    """
    least = sum(weight for weight in reals.values() if weight < 0)
    most = sum(weight for weight in reals.values() if weight > 0)
    yield least, {name: int(weight < 0) for name, weight in reals.items()}
    for extra in (*ties, most):
        if least < extra <= most:
            share = Fraction(extra - least, most - least)
            yield extra, {name: share if w > 0 else 1 - share for name, w in reals.items()}
