"""Closing in on the boundary between rows with different labels, many pairs at a time.

Row k of `left` and row k of `right` are a pair. Each step asks about a row between the two, which
replaces the one that has its label.
"""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from npn.data.codes import Codes, WideRows
from npn.data.table import Bits
from npn.learner.problem import NarrowRows, Problem, Rows


def to_one_column(ask: Callable[[Rows], Bits], left: Rows, right: Rows) -> tuple[Rows, Rows]:
    """Move each pair together until its rows differ in only one column, and still in label."""
    return _bisect(ask, left, right, _half_of_the_columns)


def to_neighbours(
    problem: Problem,
    ask: Callable[[NarrowRows], Bits],
    left: NarrowRows,
    right: NarrowRows,
    most_steps: float = math.inf,
) -> tuple[NarrowRows, NarrowRows]:
    """Move each pair together until its rows differ by only one step of one variable.

    A variable with more codes than `most_steps` takes several at a step.
    """
    step = np.maximum(problem.low, problem.high) / most_steps
    is_stand_in = np.array([variable.is_stand_in for variable in problem.variables])

    def half_of_each_step(left: Codes, right: Codes) -> Codes:
        steps = np.trunc((right - left.astype(np.int64)) / 2)
        steps[np.abs(steps) < step] = 0
        steps[:, is_stand_in] = 0  # it is at one end or the other
        return np.asarray(left + steps, left.dtype)

    left, right = _bisect(ask, left, right, half_of_each_step)
    return to_one_column(ask, left, right)


def to_close_codes(
    ask: Callable[[WideRows], Bits], left: WideRows, right: WideRows, gap: int = 1
) -> tuple[WideRows, WideRows]:
    """Move each pair together along its line, until no two codes are more than `gap` apart."""

    def half_of_each_gap(left: Codes, right: Codes) -> Codes:
        gaps = right - left.astype(np.int64)
        return np.asarray(left + np.where(np.abs(gaps) > gap, np.trunc(gaps / 2), 0), left.dtype)

    return _bisect(ask, left, right, half_of_each_gap)


def _half_of_the_columns(left: Codes, right: Codes) -> Codes:
    """`left`, with the first half of the columns in which the two differ taken from `right`."""
    differences_so_far = np.cumsum(left != right, axis=1)
    half = differences_so_far[:, -1:] // 2
    return np.where(differences_so_far <= half, right, left)


def _bisect(
    ask: Callable[[Rows], Bits], left: Rows, right: Rows, halfway: Callable[[Codes, Codes], Codes]
) -> tuple[Rows, Rows]:
    """`halfway` gives a row between those of each pair, or the left one once there is none."""
    left_labels = ask(left)
    while True:
        middle = halfway(left, right)
        if (middle == left).all():
            return left, right
        is_like_left = (ask(middle) == left_labels)[:, None]
        left = np.where(is_like_left, middle, left)
        right = np.where(is_like_left, right, middle)
