"""Theorems 2 and 3, and Conjecture 1: from two halfspaces to a cascade, and back.

A *quadrant* is the intersection of two halfspaces, and a *slab* one whose halfspaces have opposite
weights. A *cascade* is a chain of units, each of which reads all inputs and the unit before.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from numbers import Integral
from typing import NamedTuple, TypeAlias

import numpy as np

from npn.data.numbers import common_denominator
from npn.data.table import require_columns
from npn.errors import InvalidInput
from npn.model.network.network import Network
from npn.model.units import Unit, boolean_inputs, negated
from npn.reductions import numbers

MAX_UNITS = 8

Quadrant: TypeAlias = tuple[Unit, Unit]
"""Two halfspaces over the inputs x0, x1, ..."""


class Examples(NamedTuple):
    """Labelled rows of bits. `npn.fit(*examples, model)` trains on them.

    Attributes:
        rows: Each has a bit for each of the inputs x0, x1, ...
        labels: 0 or 1 for each row.
    """

    rows: Sequence[Sequence[int]]
    labels: Sequence[int]


def checked(examples: Examples) -> Examples:
    """A user's examples, in tuples of Python's integers."""
    rows, labels = examples
    if not len(rows) or len(rows) != len(labels) or len({len(row) for row in rows}) != 1:
        raise InvalidInput("expected rows of one length, and a label for each")
    if not np.isin(rows, (0, 1)).all() or not np.isin(labels, (0, 1)).all():
        raise InvalidInput("the rows and labels of this reduction are bits")
    return Examples([tuple(map(int, row)) for row in rows], list(map(int, labels)))


def cascade_examples(examples: Examples, units: int = 2) -> Examples:
    """Reduce QUADRANT to training a cascade.

    A cascade fits the result just if a quadrant fits `examples`. z3 proves that for 2 to 5 units.
    For more, it proves only that a quadrant gives a cascade. `longer_cascade_examples` leads from
    2 units to any number, and is proved both ways.

    Args:
        examples: The instance of QUADRANT.
        units: The length of the cascade, from 2 to 8.

    Returns:
        A copy of each row for each setting of `2 * units - 2` bits that are appended. With none
        set, the copy keeps its label. Any other is positive just if an even number are set.

    Raises:
        InvalidInput: The examples are not rows of bits, or `units` is out of range.

    Example:
        A quadrant can fit XOR. Training a cascade on the reduction's rows finds one:

        >>> import npn
        >>> xor = npn.reductions.Examples([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
        >>> copies = npn.reductions.cascade_examples(xor)
        >>> copies.rows[:4], copies.labels[:4]
        ([(0, 0, 0, 0), (0, 0, 0, 1), (0, 0, 1, 0), (0, 0, 1, 1)], [0, 0, 0, 1])
        >>> cascade = npn.fit(*copies, "cascade").network
        >>> quadrant = npn.reductions.quadrant_from_cascade(cascade, xor)
        >>> [all(half.fires({"x0": a, "x1": b}) for half in quadrant) for a, b in xor.rows]
        [False, True, True, False]
    """
    examples = checked(examples)
    _check_length(units)
    rows, labels = [], []
    for row, own_label in zip(examples.rows, examples.labels, strict=True):
        for added in product((0, 1), repeat=numbers.added_bits(units)):
            label = numbers.label_of_copy(added)
            rows.append((*row, *added))
            labels.append(own_label if label is None else int(label))
    return Examples(rows, labels)


def cascade_from_quadrant(quadrant: Quadrant, inputs: int, units: int = 2) -> Network:
    """The way forward: from a quadrant for some examples to a cascade for their `cascade_examples`.

    Args:
        quadrant: Two units over x0, x1, ..., which both fire on just the positive rows.
        inputs: The number of bits in an original row.
        units: The length of the cascade, from 2 to 8.

    Raises:
        InvalidInput: The quadrant reads some other input, or `units` is out of range.
    """
    _check_length(units)
    first, second = quadrant
    theta_1, theta_2 = first.threshold, second.threshold
    big_a, big_b = largest_sum(first) + 1, largest_sum(second) + 1
    if units == 2:
        links = numbers.theorem_2_links(theta_1, theta_2, big_a, big_b)
    else:
        scale = max(big_a + abs(theta_1), big_b + abs(theta_2))
        links = numbers.parity_links(units, theta_1, theta_2, scale)
    return cascade_of(links, quadrant, inputs)


def restricted_cascade_from_slab(slab: Quadrant, inputs: int) -> Network:
    """Theorem 3's way forward: `cascade_from_quadrant` for two halfspaces with opposite weights.

    Args:
        slab: Two units over x0, x1, ..., each with the negative of the other's weights.
        inputs: The number of bits in an original row.

    Returns:
        A cascade of two units whose weights are opposite too, on every input.

    Raises:
        InvalidInput: The weights are not opposite, or the slab reads some other input.
    """
    first, second = slab
    if not _are_opposite(first, second, input_names(inputs)):
        raise InvalidInput("the two halfspaces of a slab have opposite weights")
    size = largest_sum(first)
    # A threshold below every sum may be raised. One above may not be lowered (lv.theorem-3.wlog).
    theta_1, theta_2 = max(first.threshold, -size), max(second.threshold, -size)
    return cascade_of(numbers.theorem_3_links(theta_1, theta_2, size + 1), slab, inputs)


def quadrant_from_cascade(cascade: Network, examples: Examples) -> Quadrant:
    """The way back: from any cascade that fits the `cascade_examples` to a quadrant.

    Args:
        cascade: A network in which each unit reads only inputs and the unit before.
        examples: The original examples, without the added bits.

    Returns:
        Two units over x0, x1, ..., which both fire on just the positive rows of `examples`.

    Raises:
        InvalidInput: The network is no cascade, or does not fit.
    """
    examples = checked(examples)
    names = input_names(len(examples.rows[0]))
    units, chains = _with_rising_chain(cascade, names)
    points = [dict(zip(names, row, strict=True)) for row in examples.rows]
    for one, other in numbers.candidate_quadrants([unit.threshold for unit in units], chains):
        first = Unit("n1", units[one.unit].weights, one.threshold)
        second = Unit("n2", units[other.unit].weights, other.threshold)
        if [first.fires(point) and second.fires(point) for point in points] == examples.labels:
            return first, second
    raise InvalidInput("this cascade does not fit the reduction's examples")


def slab_from_restricted_cascade(cascade: Network, examples: Examples) -> Quadrant:
    """Theorem 3's way back, which the paper leaves out.

    Args:
        cascade: Two units with opposite weights on the inputs, which fit the `cascade_examples`.
        examples: The original examples, without the added bits.

    Returns:
        Two units with opposite weights, which both fire on just the positive rows of `examples`.

    Raises:
        InvalidInput: The network is no such cascade, or does not fit.
    """
    first, second = quadrant_from_cascade(cascade, examples)
    if first.weights == second.weights:
        # Two halfspaces that face one way are one. The slab's other side then holds every row.
        first = Unit("n1", first.weights, max(first.threshold, second.threshold))
        second = Unit("n2", {x: -w for x, w in first.weights.items()}, -largest_sum(first))
    if not _are_opposite(first, second, list(first.weights)):
        raise InvalidInput("the two units of a restricted cascade have opposite weights")
    return first, second


def _check_length(units: int) -> None:
    if not isinstance(units, Integral) or units not in range(2, MAX_UNITS + 1):
        raise InvalidInput(f"the number of units must be from 2 to {MAX_UNITS}")


def input_names(count: int) -> list[str]:
    return [f"x{k}" for k in range(count)]


def largest_sum(unit: Unit) -> Fraction:
    """A bound on the size of the unit's sum over bits."""
    return sum(map(abs, unit.weights.values()), Fraction(0))


def _are_opposite(first: Unit, second: Unit, inputs: Sequence[str]) -> bool:
    return all(first.weights.get(x, 0) == -second.weights.get(x, 0) for x in inputs)


def cascade_of(links: Sequence[numbers.Link], halves: Sequence[Unit], inputs: int) -> Network:
    """The network of these links, over so many original inputs and the added bits."""
    require_columns(input_names(inputs), [x for half in halves for x in half.weights])
    names = input_names(inputs + len(links[0].extra))
    units: list[Unit] = []
    for number, link in enumerate(links, 1):
        weights = {x: link.own * w for x, w in halves[link.half].weights.items()}
        weights |= dict(zip(names[inputs:], link.extra, strict=True))
        if units:
            weights[units[-1].name] = link.chain
        units.append(Unit(f"u{number}", weights, link.threshold))
    return Network(boolean_inputs(names), units, units[-1].name)


def chain_weights(cascade: Network) -> list[Fraction]:
    """Each unit's weight on the unit before. A network that is no cascade is refused."""
    chains, before = [], ""  # no source has the empty name
    inputs = set(cascade.names)
    for unit in cascade.units:
        if any(source not in inputs and source != before for source in unit.weights):
            raise InvalidInput(f"unit {unit.name!r} reads more than the inputs and the unit before")
        chains.append(unit.weights.get(before, Fraction(0)))
        before = unit.name
    return chains


def _with_rising_chain(cascade: Network, names: Sequence[str]) -> tuple[list[Unit], list[Fraction]]:
    """The cascade's units over the original inputs `names`, and their weights on the unit before.

    None of those is negative. From the last unit down, such a weight is turned round, and the unit
    before is negated to make up for it.
    """
    require_columns(cascade.names, names)
    units: list[Unit] = []
    chains: list[Fraction] = []
    must_be_negated = False
    for unit, chain in zip(cascade.units[::-1], chain_weights(cascade)[::-1], strict=True):
        if must_be_negated:
            step = Fraction(1, common_denominator([*unit.weights.values(), unit.threshold]))
            unit, chain = negated(unit, step), -chain
        must_be_negated = chain < 0
        threshold = unit.threshold - chain if must_be_negated else unit.threshold
        units.append(Unit(unit.name, {x: unit.weights.get(x, 0) for x in names}, threshold))
        chains.append(abs(chain))
    return units[::-1], chains[::-1]
