"""Questions that the sample does not raise, asked where the draft is most likely wrong."""

from __future__ import annotations

import numpy as np

from npn.data.codes import Codes
from npn.learner.frugal.bisection import to_neighbours
from npn.learner.frugal.draft import Draft
from npn.learner.frugal.node import Node
from npn.learner.problem import Problem, at_ends

_CORNERS = 128


def ask_about_unread_inputs(
    draft: Draft, first: Problem, random: np.random.Generator, *, one_by_one: bool
) -> None:
    """Move them to their ends on rows next to a unit's boundary, where a little is enough."""
    unread = ~draft.root.leaves & (first.high > 0)
    if not unread.any():
        return
    ends = [
        node.problem.widen(rows)
        for node in draft.root.bottom_up()
        for rows in at_ends(node.problem, node.justifying)
    ]
    rows = np.concatenate(ends)
    far_end = np.where(rows > first.high // 2, first.low, first.high)
    moves = [unread, unread & (random.random(rows.shape) < 0.5)]
    if one_by_one:
        moves += [np.arange(len(first)) == column for column in np.flatnonzero(unread)]
    for move in moves:
        first.oracle(
            np.concatenate([np.where(move, end, rows) for end in (far_end, first.high - far_end)])
        )


def ask_about_corners(first: Problem, random: np.random.Generator) -> None:
    """For a sample of one class: look for the other at the ends of the columns."""
    is_high = random.random((_CORNERS, len(first))) < np.linspace(0, 1, _CORNERS)[:, None]
    first.oracle(np.where(is_high, first.high, first.low))


def pin_boundaries(draft: Draft, pinned: set[frozenset[str]], random: np.random.Generator) -> bool:
    """Give each unit over numbers examples that are one step apart. False if all had them."""
    nodes = [
        node
        for node in draft.root.bottom_up()
        if _key(node) not in pinned and not node.problem.has_only_bits
    ]
    for node in nodes:
        pinned.add(_key(node))
        problem = node.problem
        left, right = _opposite_rows(problem, random)
        node.problem = problem.extended(np.concatenate(to_neighbours(problem, left, right)))
    draft.settle(nodes, cut_offs_first=True)
    return bool(nodes)


def _key(node: Node) -> frozenset[str]:
    """What the node reads, in terms that outlast a rebuild."""
    return frozenset(
        node.children[v.source].leaves.tobytes().hex() if v.source in node.children else v.source
        for v in node.problem.variables
    )


def _opposite_rows(problem: Problem, random: np.random.Generator) -> tuple[Codes, Codes]:
    """Shuffled columns span every direction, which correlated rows do not."""
    count = 1 if len(problem) == 1 else 2 * len(problem) + 2
    picks = random.integers(len(problem.sample), size=(count, len(problem)))
    starts = np.take_along_axis(problem.sample, picks, axis=0)
    # Towards the corner with the other label, but not all along one line.
    corners = np.where(problem.f(starts)[:, None], problem.low, problem.high)
    partly = np.where(random.random(starts.shape) < 0.5, corners, starts)
    goals = np.where((problem.f(partly) != problem.f(starts))[:, None], partly, corners)
    differ = problem.f(goals) != problem.f(starts)
    return starts[differ], goals[differ]
