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

from dataclasses import replace
from itertools import cycle, islice

import numpy as np

from npn.data.table import Bits
from npn.learner.decomposition import Decomposition
from npn.learner.problem import NarrowRows, Problem, at_ends, in_one_call

_LATEST_ROWS = 48  # these are tested before the whole sample is


def guess_decomposition(
    problem: Problem, justifying: NarrowRows, random: np.random.Generator, attempts: int
) -> Decomposition | None:
    """A valid, non-trivial decomposition, if one of so many attempts finds one.

    An attempt starts with one variable, in a random order. While its W will not do, it takes in a
    random variable that W overrules one way, as W often does a sibling.
    """
    starts = cycle(random.permutation(len(problem)).tolist())
    for i in islice(starts, attempts):
        members = problem.subset(i)
        while True:
            members, near = _closure(problem, justifying, members)
            found = Decomposition(problem, i, justifying[i], members)
            if not found.is_trivial() and _is_valid(found, justifying, suspects=members | near):
                return found
            if not near.any():
                break
            members = members | problem.subset(random.choice(np.flatnonzero(near)))
    return None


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
    members, _ = _closure(problem, justifying, is_number)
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


def _closure(problem: Problem, justifying: NarrowRows, members: Bits) -> tuple[Bits, Bits]:
    """W grown by all that it overrules both ways; and the others that it then overrules one way."""
    off, on = at_ends(problem, justifying)
    members = members.copy()
    while True:
        outside = np.flatnonzero(~members)
        with_w_high, with_w_low = in_one_call(
            problem.f,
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
    return all(
        (problem.f(found.collapsed(rows)) == problem.f(rows)).all()
        for rows in (likeliest, problem.sample[-_LATEST_ROWS:], problem.sample)
    )
