"""Figures 6 and 7: the siblings of x_i, from what the target does at the corners of a square.

Fix every variable but x_i and x_j, and set those two low and high. The four labels are a
*pattern*. An OR or an AND there is no proof that the two are siblings, so Figure 6 moves the other
variables, to see whether x_j can be made to hide x_i.

The paper tests one x_j after the other. Here all tests run side by side, each on a row of its own,
so that their queries share the oracle's calls.
"""

from __future__ import annotations

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from npn.data.table import Bits, Indices
from npn.learner.decomposition import Decomposition
from npn.learner.events import SiblingsJudged
from npn.learner.problem import NarrowRow, NarrowRows, Problem

Patterns: TypeAlias = NDArray[np.int64]
"""The labels at (x_i, x_j) = (0, 0), (0, 1), (1, 0) and (1, 1), as the digits of one number."""

OR = 0b0111
AND = 0b0001
ONLY_I = 0b0011
ONLY_J = 0b0101
_CORNER_DIGITS = [0b1000, 0b0100, 0b0010, 0b0001]


def find_decomp_1(problem: Problem, justifying: NarrowRows, i: int) -> Decomposition:
    """Figure 7, repaired: W is x_i, and each x_j that passes for its sibling."""
    members, corners = tested_siblings(problem, justifying, i)
    # Not in the paper (hgm.lemma-9.repaired): only a sibling can be hidden at both ends of x_i.
    members |= corners == ONLY_I
    found = Decomposition(problem, i, justifying[i], members)
    problem.observer(SiblingsJudged(problem, found))
    return found


def tested_siblings(problem: Problem, justifying: NarrowRows, i: int) -> tuple[Bits, Patterns]:
    """Steps 1 and 2 of Figure 7: the set W, and the pattern of each x_j at its justifying row."""
    members = problem.subset(i)
    others = np.flatnonzero(~members)
    corners = np.zeros(len(problem), np.int64)
    corners[others] = corner_labels(problem, i, others, justifying[others])
    for pattern, test in ((OR, or_sibling_test), (AND, and_sibling_test)):
        tested = np.flatnonzero(corners == pattern)
        members[tested] = test(problem, i, tested, justifying[tested])
    return members, corners


def or_sibling_test(problem: Problem, i: int, others: Indices, starts: NarrowRows) -> Bits:
    """Figure 6: which x_j of `others` are siblings, given a row for each that shows an OR."""
    return _sibling_test(problem, i, others, starts, OR, towards=problem.low)


def and_sibling_test(problem: Problem, i: int, others: Indices, starts: NarrowRows) -> Bits:
    """The dual of Figure 6, from rows that show an AND."""
    return _sibling_test(problem, i, others, starts, AND, towards=problem.high)


def _sibling_test(
    problem: Problem, i: int, others: Indices, starts: NarrowRows, pattern: int, towards: NarrowRow
) -> Bits:
    """Move each further variable x_k to its end in `towards`, wherever that keeps the pattern.

    An x_j fails as soon as some move would leave a square in which it alone matters.
    """
    points = starts.copy()
    are_siblings = np.ones(len(others), np.bool_)
    for k in range(len(problem)):
        can_move = (others != k) & (points[:, k] != towards[k])
        tests = np.flatnonzero(are_siblings & can_move)
        if k == i or not len(tests):
            continue
        trials = points[tests]
        trials[:, k] = towards[k]
        corners = corner_labels(problem, i, others[tests], trials)
        points[tests[corners == pattern], k] = towards[k]
        are_siblings[tests[corners == ONLY_J]] = False
    return are_siblings


def corner_labels(problem: Problem, i: int, others: Indices, points: NarrowRows) -> Patterns:
    """For each x_j of `others`, the pattern of the four corners round its row of `points`."""
    corners = []
    for end_of_i in (problem.low, problem.high):
        for end_of_j in (problem.low, problem.high):
            corner = points.copy()
            corner[:, i] = end_of_i[i]
            corner[np.arange(len(others)), others] = end_of_j[others]
            corners.append(corner)
    labels = problem.f(np.concatenate(corners)).reshape(len(corners), len(others))
    return np.asarray(_CORNER_DIGITS @ labels)
