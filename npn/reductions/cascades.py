"""Theorems 2 and 3, and Conjecture 1: from two halfspaces to a cascade, and back."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from numbers import Integral
from typing import NamedTuple, TypeAlias

import numpy as np

from npn.data.table import require_columns
from npn.errors import InvalidInput
from npn.network.model import Network
from npn.network.parts import Input, Unit
from npn.reductions import numbers

MAX_UNITS = 8

Quadrant: TypeAlias = tuple[Unit, Unit]
"""Two halfspaces over the inputs x0, x1, ..."""


class Examples(NamedTuple):
    """Rows of bits for the inputs x0, x1, ..., with their labels."""

    rows: Sequence[Sequence[int]]
    labels: Sequence[int]


def checked(examples: Examples) -> Examples:
    rows, labels = examples
    if not len(rows) or len(rows) != len(labels) or len({len(row) for row in rows}) != 1:
        raise InvalidInput("expected rows of one length, and a label for each")
    if not np.isin(rows, (0, 1)).all() or not np.isin(labels, (0, 1)).all():
        raise InvalidInput("the rows and labels of this reduction are bits")
    return Examples([tuple(map(int, row)) for row in rows], list(map(int, labels)))


def cascade_examples(examples: Examples, units: int = 2) -> Examples:
    """A cascade of this many units fits the result just if a quadrant fits `examples`.

    z3 proves that for 2 to 5 units. For more, it proves only that a quadrant gives a cascade.
    """
    copies = [
        ((*row, *added), label if (own := numbers.label_of_copy(added)) is None else int(own))
        for row, label in zip(*checked(examples), strict=True)
        for added in product((0, 1), repeat=2 * _checked_size(units) - 2)
    ]
    return Examples([row for row, _ in copies], [label for _, label in copies])


def cascade_from_quadrant(quadrant: Quadrant, inputs: int, units: int = 2) -> Network:
    """A cascade for `cascade_examples`, from a quadrant for the original rows of `inputs` bits."""
    (theta_1, big_a), (theta_2, big_b) = ((half.threshold, _size(half) + 1) for half in quadrant)
    if _checked_size(units) == 2:
        return _cascade(numbers.theorem_2_links(theta_1, theta_2, big_a, big_b), quadrant, inputs)
    scale = max(big_a + abs(theta_1), big_b + abs(theta_2))
    return _cascade(numbers.parity_links(units, theta_1, theta_2, scale), quadrant, inputs)


def restricted_cascade_from_slab(slab: Quadrant, inputs: int) -> Network:
    """Theorem 3: the halfspaces have opposite weights, and so do the cascade's two units."""
    if any(slab[0].weights.get(x, 0) + slab[1].weights.get(x, 0) for x in _names(inputs)):
        raise InvalidInput("the two halfspaces of a slab have opposite weights")
    size = _size(slab[0])
    low, high = (max(half.threshold, -size) for half in slab)  # from below only (lv.theorem-3.wlog)
    return _cascade(numbers.theorem_3_links(low, high, size + 1), slab, inputs)


def quadrant_from_cascade(cascade: Network, examples: Examples) -> Quadrant:
    """A quadrant for `examples`, from any cascade that fits their `cascade_examples`."""
    examples = checked(examples)
    links = list(_rising_links(cascade, len(examples.rows[0])))
    thresholds, chains = [unit.threshold for unit, _ in links], [chain for _, chain in links]
    for (j, first), (k, second) in numbers.candidate_quadrants(thresholds, chains):
        quadrant = Unit("n1", links[j][0].weights, first), Unit("n2", links[k][0].weights, second)
        rows = (dict(zip(_names(len(row)), row, strict=True)) for row in examples.rows)
        if [all(half.fires(row) for half in quadrant) for row in rows] == examples.labels:
            return quadrant
    raise InvalidInput("this cascade does not fit the reduction's examples")


def slab_from_restricted_cascade(cascade: Network, examples: Examples) -> Quadrant:
    """The map back that Theorem 3 leaves out: two halfspaces that face one way are one."""
    first, second = quadrant_from_cascade(cascade, examples)
    if first.weights == second.weights:
        first = Unit("n1", first.weights, max(first.threshold, second.threshold))
        second = Unit("n2", {x: -w for x, w in first.weights.items()}, -_size(first))
    if any(w + second.weights[x] for x, w in first.weights.items()):
        raise InvalidInput("the two units of a restricted cascade have opposite weights")
    return first, second


def _checked_size(units: int) -> int:
    if not isinstance(units, Integral) or units not in range(2, MAX_UNITS + 1):
        raise InvalidInput(f"the number of units must be from 2 to {MAX_UNITS}")
    return units


def _names(count: int) -> list[str]:
    return [f"x{k}" for k in range(count)]


def _size(unit: Unit) -> Fraction:
    return sum(map(abs, unit.weights.values()), Fraction(0))


def _cascade(links: Sequence[numbers.Link], halves: Quadrant, inputs: int) -> Network:
    require_columns(_names(inputs), [x for half in halves for x in half.weights])
    names, units = _names(inputs + len(links[0].extra)), list[Unit]()
    for link in links:
        weights = {x: link.own * w for x, w in halves[link.half].weights.items()}
        weights |= dict(zip(names[inputs:], link.extra, strict=True))
        weights |= {unit.name: link.chain for unit in units[-1:]}
        units.append(Unit(f"u{len(units) + 1}", weights, link.threshold))
    return Network([Input(name, "boolean") for name in names], units, units[-1].name)


def _rising_links(cascade: Network, inputs: int) -> Iterator[tuple[Unit, Fraction]]:
    """Each unit over the original inputs, and its chain weight, made >= 0 by negating units."""
    require_columns(cascade.names, _names(inputs))
    units, links, is_negated = cascade.units, [], False
    for unit, before in reversed(list(zip(units, [None, *units], strict=False))):
        if unit.weights.keys() - {*cascade.names, before and before.name}:
            raise InvalidInput(f"unit {unit.name!r} reads more than the inputs and the unit before")
        weights, threshold = dict(unit.weights), unit.threshold
        if is_negated:  # all sums of bits lie on one grid
            step = Fraction(1, math.lcm(*(n.denominator for n in [*weights.values(), threshold])))
            weights, threshold = {s: -w for s, w in weights.items()}, step - threshold
        chain = weights.get(before.name, Fraction(0)) if before is not None else Fraction(0)
        is_negated = chain < 0
        own = {x: weights.get(x, Fraction(0)) for x in _names(inputs)}
        links.append((Unit(unit.name, own, threshold - chain * is_negated), abs(chain)))
    return reversed(links)
