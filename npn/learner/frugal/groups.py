"""Finding a valid decomposition in a few calls of the oracle, most of the time.

At its justifying row, a variable y decides the label. A set W *overrules* y upwards if, with W all
high, the label there is 1 though y is low; and downwards if, with W all low, it is 0 though y is
high.

Suppose that W lies in a subnetwork, and y does not. At y's justifying row that subnetwork gives
some bit, and it still does with all of W set to that bit. So W cannot overrule y both ways. In
other words, if W does, every subnetwork that holds W holds y (hgm.frugal.overruling). A larger W
overrules more, so a few rounds take a pair of variables to the whole subnetwork round them.

A guess is only a guess: it is accepted once equation (2) holds on all the problem's rows.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, islice

import numpy as np

from npn.data.table import Bits
from npn.learner.decomposition import Decomposition
from npn.learner.frugal.inquiry import Inquiry, alone, labels_of
from npn.learner.problem import NarrowRows, Problem, at_ends, in_one_call

_LATEST_ROWS = 48  # these are tested before the whole sample is
_SMALL_SHARE = 1 / 10  # of the variables
_LEAST_CROSSINGS = 32
WIDE = 32  # variables


def guess_decomposition(
    problem: Problem, justifying: NarrowRows, random: np.random.Generator, attempts: int
) -> Decomposition | None:
    """A valid, non-trivial decomposition, if one of so many attempts finds one.

    An attempt starts with one variable, in a random order. While its W will not do, it takes in a
    random variable that W overrules one way, as W often does a sibling.
    """
    for i in _starts(problem, random, attempts):
        members = problem.subset(i)
        while True:
            members, near = alone(_closure(problem, justifying, members))
            found = Decomposition(problem, i, justifying[i], members)
            if not found.is_trivial() and _is_valid(found, justifying, suspects=members | near):
                return found
            if not near.any():
                break
            members = members | problem.subset(_any_of(near, random))
    return None


def guess_among_bits(
    problem: Problem, justifying: NarrowRows, random: np.random.Generator, attempts: int
) -> Inquiry[Decomposition | None]:
    """`guess_decomposition` for a problem over bits that has few examples, and may be very wide.

    A split costs queries in proportion to the whole problem, however few variables it takes away.
    So a small W is tested only if it does not grow into a valid large one.
    """
    for i in _starts(problem, random, attempts):
        overrule_it, near = yield from _sway(problem, justifying, i)
        members, small = problem.subset(i), []
        while near.any():
            likely = near & overrule_it
            members = members | problem.subset(_any_of(likely if likely.any() else near, random))
            members, near = yield from _closure(problem, justifying, members)
            found = Decomposition(problem, i, justifying[i], members)
            if members.mean() < _SMALL_SHARE:
                small.append((found, near))
            elif (yield from _is_valid_among_bits(found, justifying, near)):
                return found
        for found, near in reversed(small):
            if (yield from _is_valid_among_bits(found, justifying, near)):
                return found
    return None


def is_wide(problem: Problem) -> bool:
    """Whether it has so many bits, and nothing else, that splitting it is most of the cost."""
    return len(problem) > WIDE and problem.has_only_bits


def _starts(problem: Problem, random: np.random.Generator, attempts: int) -> Iterator[int]:
    return islice(cycle(random.permutation(len(problem)).tolist()), attempts)


def _sway(problem: Problem, justifying: NarrowRows, i: int) -> Inquiry[tuple[Bits, Bits]]:
    """The other bits that overrule x_i one way, and those that x_i overrules one way.

    Most bits of either kind are distant relatives, but one of both kinds is likely a sibling.
    """
    off, on = at_ends(problem, justifying)
    is_own, is_x_i = np.eye(len(problem), dtype=np.bool_), problem.subset(i)
    is_low = justifying == problem.low
    turned = np.where(is_low, problem.high, problem.low)
    against_x_i, by_x_i = yield from labels_of(
        problem,
        np.where(is_own, turned[i], np.where(is_low[i, :, None], off[i], on[i])),
        np.where(is_x_i, turned, np.where(is_low[:, [i]], off, on)),
    )
    return (against_x_i == is_low[i]) & ~is_x_i, (by_x_i == is_low[:, i]) & ~is_x_i


def _any_of(variables: Bits, random: np.random.Generator) -> int:
    return int(random.choice(np.flatnonzero(variables)))


def lone_cut_off(problem: Problem, justifying: NarrowRows) -> Decomposition | None:
    """A decomposition whose W is one number, which then acts only by passing a cut-off."""
    # The latest examples lie nearest to the boundary, so a wrong guess fails soonest on them.
    latest_first = replace(problem, sample=problem.sample[::-1], labels=problem.labels[::-1])
    for i in range(len(problem)):
        found = Decomposition(problem, i, justifying[i], problem.subset(i))
        if not found.is_trivial() and replace(found, problem=latest_first).is_valid():
            return found
    return None


def gated_sum(problem: Problem, justifying: NarrowRows) -> Decomposition | None:
    """A decomposition whose W holds all the numbers, and leaves out bits that only gate their sum.

    W is first the least that a subnetwork round the numbers must hold. If that will not do, it is
    all but one bit which settles the label alone, against all other variables together.
    """
    is_number = np.array([not variable.is_bit for variable in problem.variables], np.bool_)
    if is_number.all() or not is_number.any():
        return None
    i = int(is_number.argmax())
    members, _ = alone(_closure(problem, justifying, is_number))
    left_out = np.eye(len(problem), dtype=np.bool_)[~members]
    alone_low, alone_high = in_one_call(
        problem.f,
        np.where(left_out, problem.low, problem.high),
        np.where(left_out, problem.high, problem.low),
    )
    for candidate in (members, *~left_out[~alone_low | alone_high]):
        found = Decomposition(problem, i, justifying[i], candidate)
        if not found.is_trivial() and _is_valid(found, justifying, suspects=~candidate):
            return found
    return None


def _closure(problem: Problem, justifying: NarrowRows, members: Bits) -> Inquiry[tuple[Bits, Bits]]:
    """W grown by all that it overrules both ways; and the others that it then overrules one way."""
    off, on = at_ends(problem, justifying)
    members = members.copy()
    while True:
        outside = np.flatnonzero(~members)
        with_w_high, with_w_low = yield from labels_of(
            problem,
            np.where(members, problem.high, off[outside]),
            np.where(members, problem.low, on[outside]),
        )
        upwards, downwards = with_w_high, ~with_w_low
        joining = outside[upwards & downwards]
        if not len(joining):
            return members, problem.subset(*outside[upwards | downwards])
        members[joining] = True


def _is_valid(found: Decomposition, justifying: NarrowRows, suspects: Bits) -> bool:
    """`Decomposition.is_valid` in three steps, with the rows that are most likely to fail first.

    Those are the ends of the `suspects`' justifying rows, and then the latest examples.
    """
    problem = found.problem
    off, on = at_ends(problem, justifying)
    likeliest = np.concatenate([off[suspects], on[suspects]])
    steps = likeliest, problem.sample[-_LATEST_ROWS:], problem.sample
    return all(alone(_holds_on(found, rows)) for rows in steps)


def _is_valid_among_bits(found: Decomposition, justifying: NarrowRows, near: Bits) -> Inquiry[bool]:
    """Whether it is valid and not trivial. Rows made to fail do the work of missing examples."""
    problem = found.problem
    if found.is_trivial():
        return False
    if not (yield from _holds_on(found, _crossed(problem, justifying, found.members, near))):
        return False
    return (yield from _holds_on(found, problem.sample))


def _holds_on(found: Decomposition, rows: NarrowRows) -> Inquiry[bool]:
    """Equation (2), on these rows."""
    yield found.problem.widen(found.inner_rows(rows))  # collapsing them needs these labels
    collapsed_labels, labels = yield from labels_of(found.problem, found.collapsed(rows), rows)
    return bool((collapsed_labels == labels).all())


def _crossed(problem: Problem, justifying: NarrowRows, members: Bits, near: Bits) -> NarrowRows:
    """Rows that take W from a member's justifying row, and the rest from a near variable's.

    W is then only just on, where all of W high overrules that variable; or only just off. Few
    groups but subnetworks act alike both times.
    """
    inside, outside = np.flatnonzero(members), np.flatnonzero(near)
    count = min(len(inside) * len(outside), max(len(inside), len(outside), _LEAST_CROSSINGS))
    if not count:
        return justifying[:0]
    turns = np.arange(count)
    # The shift keeps a pair from coming round again before all have had their turn.
    shifted = turns + turns // np.lcm(len(inside), len(outside))
    w, y = inside[turns % len(inside)], outside[shifted % len(outside)]
    off, on = at_ends(problem, justifying)
    return np.concatenate([np.where(members, on[w], off[y]), np.where(members, off[w], on[y])])
