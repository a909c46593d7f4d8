"""Theorem 4: the algorithm OptMPD, which finds a smallest disjunction by way of sparsest units."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import TypeAlias

from npn.reductions.cascades import Examples, checked
from npn.training.fit import fit

Weights: TypeAlias = Sequence[Fraction | int]
SparsestUnit: TypeAlias = Callable[[Examples], Weights]
"""The paper's OptP: the weights of a consistent unit with the fewest that are not zero."""


def smallest_disjunction(
    examples: Examples, sparsest_unit: SparsestUnit | None = None
) -> tuple[int, ...] | None:
    """The columns of a smallest OR that fits, or `None` if no OR does.

    `sparsest_unit` gives the weights of a sparsest unit; by default `npn.fit` does.
    """
    examples = checked(examples)
    if not has_disjunction(examples):
        return None
    *_, (_, weights) = rounds(with_extra_negatives(examples), sparsest_unit or _by_fit)
    return tuple(column for column, weight in enumerate(weights) if weight)


def forbidden(examples: Examples) -> tuple[int, ...]:
    """The paper's I, as a row: the columns that are set in some negative row."""
    negatives = [row for row, label in zip(*examples, strict=True) if not label]
    return tuple(int(any(row[k] for row in negatives)) for k in range(len(examples.rows[0])))


def has_disjunction(examples: Examples) -> bool:
    banned = forbidden(examples)
    positives = (row for row, label in zip(*examples, strict=True) if label)
    return all(any(bit > ban for bit, ban in zip(row, banned, strict=True)) for row in positives)


def with_extra_negatives(examples: Examples) -> Examples:
    """The paper's S*."""
    zeros = (0,) * len(examples.rows[0])
    return Examples([*examples.rows, zeros, forbidden(examples)], [*examples.labels, 0, 0])


def marked_off(examples: Examples, weights: Weights) -> Examples:
    rows = [tuple(b * (w >= 0) for b, w in zip(row, weights, strict=True)) for row in examples.rows]
    return Examples(rows, examples.labels)


def rounds(examples: Examples, sparsest_unit: SparsestUnit) -> Iterator[tuple[Examples, Weights]]:
    """Each sample that OptP is asked about, with its answer."""
    yield examples, (weights := sparsest_unit(examples))
    while min(weights, default=0) < 0:
        yield (examples := marked_off(examples, weights)), (weights := sparsest_unit(examples))


def _by_fit(examples: Examples) -> Weights:
    network = fit(*examples, "sparse").network
    return [network.units[0].weights.get(name, 0) for name in network.names]
