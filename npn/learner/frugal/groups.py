"""Finding a valid decomposition in a few calls of the oracle, most of the time.

Suppose that W lies in a subnetwork, and y does not. At y's justifying assignment that subnetwork
gives some bit, and it still does with all of W set to that bit. So if W overrules y both when all
low and when all high, every subnetwork that holds W holds y (hgm.frugal.overruling). A larger W
overrules more, so a few rounds take a pair of variables to the whole subnetwork round them.
"""

from __future__ import annotations

from dataclasses import replace
from itertools import cycle, islice

import numpy as np

from npn.data.codes import Codes
from npn.data.table import Bits
from npn.learner.decomposition import Decomposition
from npn.learner.problem import Problem, at_ends

_FIRST_LOOK = 48


def guess_decomposition(
    problem: Problem, justifying: Codes, random: np.random.Generator, attempts: int
) -> Decomposition | None:
    positions = np.arange(len(problem))
    for i in islice(cycle(random.permutation(positions).tolist()), attempts):
        members = positions == i
        while True:
            members, near = _closure(problem, justifying, members)
            found = Decomposition(problem, i, justifying[i], members)
            if not found.is_trivial() and _is_valid(found, justifying, members | near):
                return found
            if not near.any():
                break
            members = members | (positions == random.choice(positions[near]))
    return None


def lone_cut_off(problem: Problem, justifying: Codes) -> Decomposition | None:
    """A number that acts only by passing a cut-off. The latest examples are the most telling."""
    for i in range(len(problem)):
        found = Decomposition(problem, i, justifying[i], np.arange(len(problem)) == i)
        latest_first = replace(problem, sample=problem.sample[::-1], labels=problem.labels[::-1])
        if not found.is_trivial() and replace(found, problem=latest_first).is_valid():
            return found
    return None


def _closure(problem: Problem, justifying: Codes, members: Bits) -> tuple[Bits, Bits]:
    """W with all that it overrules both ways; and the variables that it overrules one way."""
    off, on = at_ends(problem, justifying)
    while True:
        outside = ~members
        raised = np.where(members, problem.high, off[outside])
        lowered = np.where(members, problem.low, on[outside])
        rises, stays = problem.f(np.concatenate([raised, lowered])).reshape(2, -1)
        joining, near = np.zeros((2, len(problem)), np.bool_)
        joining[outside], near[outside] = rises & ~stays, rises | ~stays
        if not joining.any():
            return members, near
        members = members | joining


def _is_valid(found: Decomposition, justifying: Codes, suspects: Bits) -> bool:
    """`Decomposition.is_valid` in three steps, with the rows most likely to fail first."""
    problem = found.problem
    likely = np.concatenate([rows[suspects] for rows in at_ends(problem, justifying)])
    return all(
        (problem.f(found.collapsed(rows)) == problem.f(rows)).all()
        for rows in (likely, problem.sample[-_FIRST_LOOK:], problem.sample)
    )
