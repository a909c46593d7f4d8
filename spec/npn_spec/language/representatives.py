"""Finitely many points that show all that some projections can do together over real inputs."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import TypeAlias

from npn.network.parts import in_whole_numbers
from npn_spec.language.tree import Point, Tree

# What a subtree hands to its parent in each view, and what the watched units inside it gave.
Behaviour: TypeAlias = tuple[tuple[Fraction | int, ...], tuple[bool, ...]]
Behaviours: TypeAlias = dict[Behaviour, Point]


def representatives(
    tree: Tree, free: Collection[str], views: Sequence[tuple[str, Point]]
) -> list[Point]:
    """Values of `free`, one for each combination of outputs that the views can give.

    A view is a unit and the values of the other inputs. No input is read twice, so subtrees vary
    independently, and it is enough to carry one point upwards for each way a subtree can behave.
    """
    found: dict[str, Behaviours] = {}
    for name in tree.inputs:
        if name not in free:
            found[name] = {(tuple(at[name] for _, at in views), ()): {}}
        elif name in tree.booleans:
            found[name] = {((end,) * len(views), ()): {name: end} for end in (0, 1)}
    for unit in tree.network.units:
        weights, threshold = in_whole_numbers(unit)
        reals = {source: weight for source, weight in weights.items() if source not in found}
        found[unit.name] = {}
        for (sums, watched), point in _sums(weights, found, len(views)).items():
            for extra, values in _real_contributions(reals, [threshold - total for total in sums]):
                margins = [total + extra - threshold for total in sums]
                fired = tuple(m > 0 if unit.name in tree.strict else m >= 0 for m in margins)
                own = [bit for bit, (top, _) in zip(fired, views, strict=True) if top == unit.name]
                found[unit.name].setdefault((fired, (*watched, *own)), {**point, **values})
    return list(found[tree.network.output].values())


def _sums(weights: Mapping[str, int], found: dict[str, Behaviours], views: int) -> Behaviours:
    """Every sum that a unit's sources can make, its free real inputs aside."""
    sums: Behaviours = {((0,) * views, ()): {}}
    for source, weight in weights.items():
        if source in found:
            sums = {
                (
                    tuple(t + weight * v if v else t for t, v in zip(totals, values, strict=True)),
                    watched + more,
                ): {**point, **other}
                for (totals, watched), point in sums.items()
                for (values, more), other in found[source].items()
            }
    return sums


def _real_contributions(
    reals: Mapping[str, int], ties: Sequence[Fraction | int]
) -> Iterator[tuple[Fraction | int, Point]]:
    """The real inputs add one number from an interval: try where it ties, and either side."""
    least = sum(weight for weight in reals.values() if weight < 0)
    most = sum(weight for weight in reals.values() if weight > 0)
    yield least, {name: int(weight < 0) for name, weight in reals.items()}
    stops: list[Fraction | int] = sorted({least, most, *(t for t in ties if least < t < most)})
    for start, end in pairwise(stops):
        for extra in (Fraction(start + end, 2), end):
            share = Fraction(extra - least, most - least)
            yield extra, {name: share if w > 0 else 1 - share for name, w in reals.items()}
