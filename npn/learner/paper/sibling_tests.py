"""Figures 6 and 7: the siblings of x_i, from what the target does at the corners of a square.

The tests of all x_j run side by side, one row of `starts` to each, so that their queries share
the oracle's calls.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from npn.data.codes import Codes
from npn.data.table import Bits, Indices
from npn.learner.decomposition import Decomposition
from npn.learner.events import SiblingsJudged
from npn.learner.problem import Problem

# The labels at (x_i, x_j) = (0, 0), (0, 1), (1, 0), (1, 1).
OR, AND, ONLY_I, ONLY_J = 0b0111, 0b0001, 0b0011, 0b0101


def find_decomp_1(problem: Problem, justifying: Codes, i: int) -> Decomposition:
    """Figure 7, repaired."""
    members, corners = tested_siblings(problem, justifying, i)
    # Not in the paper (hgm.lemma-9.repaired): only a sibling can be hidden at both ends of x_i.
    members |= corners == ONLY_I
    found = Decomposition(problem, i, justifying[i], members)
    problem.observer(SiblingsJudged(problem, found))
    return found


def tested_siblings(problem: Problem, justifying: Codes, i: int) -> tuple[Bits, NDArray[np.int64]]:
    """Steps 1 and 2 of Figure 7: the set W, and the corners that each variable showed."""
    members = np.arange(len(problem)) == i
    others = np.flatnonzero(~members)
    corners = np.zeros(len(problem), np.int64)
    corners[others] = corner_labels(problem, i, others, justifying[others])
    for pattern, test in ((OR, or_sibling_test), (AND, and_sibling_test)):
        tested = np.flatnonzero(corners == pattern)
        members[tested] = test(problem, i, tested, justifying[tested])
    return members, corners


def or_sibling_test(problem: Problem, i: int, others: Indices, starts: Codes) -> Bits:
    """Figure 6."""
    return _sibling_test(problem, i, others, starts, OR, towards=problem.low)


def and_sibling_test(problem: Problem, i: int, others: Indices, starts: Codes) -> Bits:
    """The dual of Figure 6."""
    return _sibling_test(problem, i, others, starts, AND, towards=problem.high)


def _sibling_test(
    problem: Problem, i: int, others: Indices, starts: Codes, pattern: int, towards: Codes
) -> Bits:
    points, are_siblings = starts.copy(), np.ones(len(others), np.bool_)
    for k in range(len(problem)):
        tests = np.flatnonzero(are_siblings & (others != k) & (points[:, k] != towards[k]))
        if k == i or not len(tests):
            continue
        trials = points[tests]
        trials[:, k] = towards[k]
        corners = corner_labels(problem, i, others[tests], trials)
        points[tests[corners == pattern], k] = towards[k]
        are_siblings[tests[corners == ONLY_J]] = False
    return are_siblings


def corner_labels(problem: Problem, i: int, others: Indices, points: Codes) -> NDArray[np.int64]:
    """For each x_j of `others`, the pattern of the four corners round its row of `points`."""
    rows = np.repeat(points[None], 4, axis=0)
    each = np.arange(len(others))
    rows[:2, :, i], rows[2:, :, i] = problem.low[i], problem.high[i]
    rows[::2, each, others], rows[1::2, each, others] = problem.low[others], problem.high[others]
    labels = problem.f(rows.reshape(-1, len(problem))).reshape(4, -1)
    return np.asarray([8, 4, 2, 1] @ labels)
