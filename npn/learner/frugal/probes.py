"""Questions that the sample does not raise, asked where the draft is most likely wrong."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import TypeAlias

import numpy as np

from npn.data.codes import WideRows, distinct
from npn.data.labels import is_one_class
from npn.data.table import Bits
from npn.learner.frugal.bisection import to_neighbours
from npn.learner.frugal.draft import Draft
from npn.learner.frugal.groups import gated_sum, lone_cut_off
from npn.learner.frugal.node import Node
from npn.learner.problem import NarrowRows, Problem, at_ends

Wiring: TypeAlias = frozenset[str | bytes]
"""What a node reads: inputs by name, and children by their leaves, since names change."""

_CORNERS = 128

# The rows of one challenge.
_MIXED_ROWS = 128
_PAIRS_ACROSS_THE_DRAFT = 32
_PAIRS_ACROSS_UNITS = 32  # shared among the units, each of which gets at least one
_ROWS_FOR_UNREAD_INPUTS = 512
_STEPS_TO_A_COLUMN = 256  # closer pairs would only show that a sum's weights are not exact


def ask_about_unread_inputs(
    draft: Draft, first: Problem, random: np.random.Generator, *, one_by_one: bool
) -> None:
    """Move the inputs that the draft ignores to their ends, on rows next to a unit's boundary.

    An input with a small weight changes few labels, so the sample may not show it. Next to a
    boundary, a little is enough. The inputs are moved all together, then a random half of them in
    case they cancel out, and with `one_by_one` each alone. The oracle keeps the answers.
    """
    unread = _unread(draft, first)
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


def _unread(draft: Draft, first: Problem) -> Bits:
    """The columns that the draft ignores, though they have more than one value."""
    return ~draft.root.leaves & (first.high > first.low)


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
        problem = node.problem
        # A cut-off is one point. A plane takes one for each variable, and this is twice enough.
        count = 1 if len(problem) == 1 else 2 * (len(problem) + 1)
        node.problem = problem.extended(_across_the_boundary(problem, problem.f, count, random))
    draft.settle(nodes, prefer=lone_cut_off)
    return bool(nodes)


def split_off_gates(draft: Draft) -> bool:
    """Take each bit that only gates a sum over numbers out of that sum. Returns whether any did.

    A huge weight does a gate's work within the sample's range, but a larger number outweighs it.
    """
    nodes = [node for node in draft.root.bottom_up() if gated_sum(node.problem, node.justifying)]
    draft.settle(nodes, prefer=gated_sum)
    return bool(nodes)


def challenging_rows(draft: Draft, first: Problem, random: np.random.Generator) -> WideRows:
    """Rows unlike the sample's, on which a draft that only imitates the target is likely wrong.

    They mix the columns' values, lie next to a boundary, or move the unread inputs together. Only
    the draft is consulted, so to choose them costs no query.
    """
    mixed = first.widen(first.shuffled_rows(_MIXED_ROWS, random))
    near = np.concatenate(
        [_near_the_drafts_boundary(draft, first, random), *_near_each_unit(draft, random)]
    )
    moved = _with_unread_inputs_moved(near if len(near) else mixed, draft, first, random)
    return distinct(np.concatenate([mixed, near, moved]))


def _near_the_drafts_boundary(
    draft: Draft, first: Problem, random: np.random.Generator
) -> WideRows:
    """Pairs of rows that the draft labels differently, with all its units in play at once."""

    def predict(rows: NarrowRows) -> Bits:
        return draft.predict(first.values(rows))

    if is_one_class(first.labels):
        return first.widen(first.sample[:0])
    starts = first.shuffled_rows(_PAIRS_ACROSS_THE_DRAFT, random)
    negative, positive = (
        first.sample[random.choice(np.flatnonzero(first.labels == label), len(starts))]
        for label in (False, True)
    )
    goals = np.where(predict(starts)[:, None], negative, positive)
    return first.widen(
        np.concatenate(to_neighbours(first, predict, starts, goals, _STEPS_TO_A_COLUMN))
    )


def _near_each_unit(draft: Draft, random: np.random.Generator) -> Iterator[WideRows]:
    """Pairs of rows that one unit labels differently, where that unit decides the label."""
    nodes = [node for node in draft.root.bottom_up() if len(node.problem)]
    for node in nodes:
        count = max(_PAIRS_ACROSS_UNITS // len(nodes), 1)
        rows = _across_the_boundary(node.problem, node.predict, count, random, _STEPS_TO_A_COLUMN)
        yield node.problem.widen(rows)


def _with_unread_inputs_moved(
    rows: WideRows, draft: Draft, first: Problem, random: np.random.Generator
) -> WideRows:
    """Copies of the rows, in which each unread input takes any value that the sample has for it.

    A rare value is as likely as a common one, since a clause that the sample missed needs such.
    """
    unread = np.flatnonzero(_unread(draft, first))
    moved = random.choice(rows, _ROWS_FOR_UNREAD_INPUTS if len(unread) else 0)
    for column in unread:
        moved[:, column] = random.choice(np.unique(first.sample[:, column]), len(moved))
    return moved


def _wiring(node: Node) -> Wiring:
    inputs = [variable.source for variable in node.problem.variables if not variable.is_stand_in]
    children = [child.leaves.tobytes() for child in node.children.values()]
    return frozenset([*inputs, *children])


def _across_the_boundary(
    problem: Problem,
    ask: Callable[[NarrowRows], Bits],
    count: int,
    random: np.random.Generator,
    most_steps: float = math.inf,
) -> NarrowRows:
    """Up to `count` scattered pairs of rows, one step apart, that `ask` labels differently."""
    # Shuffled columns span every direction, which the correlated rows of a sample do not.
    starts = problem.shuffled_rows(count, random)
    labels = ask(starts)
    # The far corner has the other label. Going there in half of the variables is preferred, so
    # that the pairs do not all lead to one point.
    corners = np.where(labels[:, None], problem.low, problem.high)
    partway = np.where(random.random(starts.shape) < 0.5, corners, starts)
    is_far_enough = ask(partway) != labels
    goals = np.where(is_far_enough[:, None], partway, corners)
    differ = ask(goals) != labels
    return np.concatenate(to_neighbours(problem, ask, starts[differ], goals[differ], most_steps))
