"""Questions that the sample does not raise, asked where the draft is most likely wrong."""

from __future__ import annotations

from typing import TypeAlias

import numpy as np

from npn.learner.frugal.bisection import to_neighbours
from npn.learner.frugal.draft import Draft
from npn.learner.frugal.node import Node
from npn.learner.problem import NarrowRows, Problem, at_ends

Wiring: TypeAlias = frozenset[str | bytes]
"""What a node reads: inputs by name, and children by their leaves, since names change."""

_CORNERS = 128


def ask_about_unread_inputs(
    draft: Draft, first: Problem, random: np.random.Generator, *, one_by_one: bool
) -> None:
    """Move the inputs that the draft ignores to their ends, on rows next to a unit's boundary.

    An input with a small weight changes few labels, so the sample may not show it. Next to a
    boundary, a little is enough. The inputs are moved all together, then a random half of them in
    case they cancel out, and with `one_by_one` each alone. The oracle keeps the answers.
    """
    has_two_values = first.high > first.low
    unread = ~draft.root.leaves & has_two_values
    if not unread.any():
        return
    rows = np.concatenate(
        [
            node.problem.widen(end)
            for node in draft.root.bottom_up()
            for end in at_ends(node.problem, node.justifying)
        ]
    )
    is_in_upper_half = rows > first.high // 2
    far_end = np.where(is_in_upper_half, first.low, first.high)
    near_end = np.where(is_in_upper_half, first.high, first.low)
    moves = [unread, unread & (random.random(rows.shape) < 0.5)]
    if one_by_one:
        moves += [first.subset(column) for column in np.flatnonzero(unread).tolist()]
    for moved in moves:
        first.oracle(np.concatenate([np.where(moved, end, rows) for end in (far_end, near_end)]))


def ask_about_corners(first: Problem, random: np.random.Generator) -> None:
    """For a sample of one class: look for the other on rows with every column at an end.

    The rows go from all low to all high. The oracle keeps the answers.
    """
    share_high = np.linspace(0, 1, _CORNERS)[:, None]
    is_high = random.random((_CORNERS, len(first))) < share_high
    first.oracle(np.where(is_high, first.high, first.low))


def pin_boundaries(draft: Draft, pinned: set[Wiring], random: np.random.Generator) -> bool:
    """Give each unit over numbers pairs of examples that are one step apart, and refit it.

    Examples far from a boundary leave it much room; such pairs leave it next to none. A node whose
    wiring is in `pinned` is passed over, and the others are added. Returns whether there were any.
    """
    nodes = [
        node
        for node in draft.root.bottom_up()
        if _wiring(node) not in pinned and not node.problem.has_only_bits
    ]
    for node in nodes:
        pinned.add(_wiring(node))
        left, right = _opposite_rows(node.problem, random)
        neighbours = to_neighbours(node.problem, left, right)
        node.problem = node.problem.extended(np.concatenate(neighbours))
    draft.settle(nodes, cut_offs_first=True)
    return bool(nodes)


def _wiring(node: Node) -> Wiring:
    inputs = [variable.source for variable in node.problem.variables if not variable.is_stand_in]
    children = [child.leaves.tobytes() for child in node.children.values()]
    return frozenset([*inputs, *children])


def _opposite_rows(problem: Problem, random: np.random.Generator) -> tuple[NarrowRows, NarrowRows]:
    """Pairs of rows with different labels, which cross the boundary at scattered places."""
    # A cut-off is one point. A plane takes one for each variable, and this is twice enough.
    count = 1 if len(problem) == 1 else 2 * (len(problem) + 1)
    # Shuffled columns span every direction, which the correlated rows of a sample do not.
    starts = problem.shuffled_rows(count, random)
    labels = problem.f(starts)
    # The far corner has the other label. Going there in half of the variables is preferred, so
    # that the pairs do not all lead to one point.
    corners = np.where(labels[:, None], problem.low, problem.high)
    partway = np.where(random.random(starts.shape) < 0.5, corners, starts)
    is_far_enough = problem.f(partway) != labels
    goals = np.where(is_far_enough[:, None], partway, corners)
    differ = problem.f(goals) != labels
    return starts[differ], goals[differ]
