"""Closing in on the boundary between rows with different labels, many pairs at a time."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from npn.data.codes import Codes
from npn.data.table import Bits
from npn.learner.problem import Problem

Ask = Callable[[Codes], Bits]


def to_one_column(ask: Ask, left: Codes, right: Codes) -> tuple[Codes, Codes]:
    """Pairs that still differ in label, and in only one column."""

    def halfway(left: Codes, right: Codes) -> Codes:
        rank = np.cumsum(left != right, axis=1)
        return np.where(rank <= rank[:, -1:] // 2, right, left)

    return _bisect(ask, left, right, halfway)


def to_neighbours(problem: Problem, left: Codes, right: Codes) -> tuple[Codes, Codes]:
    """Pairs that still differ in label, and by only one step of one variable."""
    is_input = np.array([variable.on is None for variable in problem.variables])

    def halfway(left: Codes, right: Codes) -> Codes:
        steps = np.trunc((right - left.astype(np.int64)) / 2) * is_input  # a stand-in has no middle
        return np.asarray(left + steps, left.dtype)

    return to_one_column(problem.f, *_bisect(problem.f, left, right, halfway))


def _bisect(
    ask: Ask, left: Codes, right: Codes, halfway: Callable[[Codes, Codes], Codes]
) -> tuple[Codes, Codes]:
    labels = ask(left)
    while ((middle := halfway(left, right)) != left).any():
        is_like_left = (ask(middle) == labels)[:, None]
        left, right = np.where(is_like_left, middle, left), np.where(is_like_left, right, middle)
    return left, right
