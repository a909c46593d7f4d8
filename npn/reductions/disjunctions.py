"""Theorem 4: the algorithm OptMPD, which finds a smallest disjunction by way of sparsest units."""

from __future__ import annotations

from collections.abc import Callable, Sequence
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
    """Find an OR of the fewest columns that fits, given a way to find a sparsest unit.

    The first problem is NP-hard, so this shows that the second is too.

    Args:
        examples: The rows to fit.
        sparsest_unit: Given examples, returns a weight to each column: those of a unit that fits
            with the fewest that are not zero. By default `npn.fit` finds it.

    Returns:
        The positions of the OR's columns, or `None` if no OR fits.

    Raises:
        InvalidInput: The examples are not rows of bits.

    Example:
        >>> from npn.reductions import Examples, smallest_disjunction
        >>> smallest_disjunction(Examples([[1, 1, 0], [0, 1, 1], [0, 0, 1]], [1, 1, 0]))
        (1,)
    """
    examples = checked(examples)
    if not has_disjunction(examples):
        return None
    sparsest_unit = sparsest_unit or _by_fit
    examples = with_extra_negatives(examples)
    weights = sparsest_unit(examples)
    while any(weight < 0 for weight in weights):
        examples = marked_off(examples, weights)
        weights = sparsest_unit(examples)
    return tuple(column for column, weight in enumerate(weights) if weight)


def forbidden(examples: Examples) -> tuple[int, ...]:
    """The paper's I, as a row: the columns that are set in some negative row. No OR can use one."""
    negatives = _rows_with(0, examples)
    return tuple(int(any(row[k] for row in negatives)) for k in range(len(examples.rows[0])))


def has_disjunction(examples: Examples) -> bool:
    """Whether any OR fits: whether each positive row has a bit set that is not forbidden."""
    allowed = [
        column for column, is_forbidden in enumerate(forbidden(examples)) if not is_forbidden
    ]
    return all(any(row[column] for column in allowed) for row in _rows_with(1, examples))


def with_extra_negatives(examples: Examples) -> Examples:
    """The paper's S*: two more negative rows, which every OR that fits gets right already."""
    zeros = (0,) * len(examples.rows[0])
    return Examples([*examples.rows, zeros, forbidden(examples)], [*examples.labels, 0, 0])


def marked_off(examples: Examples, weights: Weights) -> Examples:
    """The paper's MarkOff: the examples with each column cleared whose weight is negative."""
    rows = [
        tuple(0 if weight < 0 else bit for bit, weight in zip(row, weights, strict=True))
        for row in examples.rows
    ]
    return Examples(rows, examples.labels)


def _rows_with(wanted: int, examples: Examples) -> list[Sequence[int]]:
    labelled = zip(examples.rows, examples.labels, strict=True)
    return [row for row, label in labelled if label == wanted]


def _by_fit(examples: Examples) -> Weights:
    network = fit(examples.rows, examples.labels, "sparse").network
    (unit,) = network.units
    return [unit.weights.get(name, 0) for name in network.names]
