"""Figure 8: grow W by one sibling from each row on which the decomposition fails."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from npn.data.codes import Codes
from npn.learner.decomposition import Decomposition
from npn.learner.events import SiblingsGrown
from npn.learner.problem import Problem, setting


def find_decomp_2(problem: Problem, justifying: Codes, i: int) -> Decomposition:
    positions = np.arange(len(problem))
    found = Decomposition(problem, i, justifying[i], positions == i)
    while not found.members.all() and (row := found.first_violation()) is not None:
        if (j := new_sibling(found, problem.sample[row])) is None:
            break
        found = replace(found, members=found.members | (positions == j))
    problem.observer(SiblingsGrown(problem, found))
    return found


def new_sibling(found: Decomposition, b: Codes) -> int | None:
    """Steps 3b and 3c: move p and q together until one variable alone tells them apart."""
    problem, members = found.problem, found.members
    p, q = found.justifying.copy(), b.copy()
    f_p, f_q = problem.f(np.where(members, b, np.stack([p, q])))
    c = b if f_p != f_q else found.collapsed(b[None])[0]
    probes = np.stack([problem.low, problem.high, c])
    f_p, f_q = problem.f(np.where(members, c, np.stack([p, q])))
    moved = True
    while moved:
        moved = False
        for j in np.flatnonzero(~members & (p != q)).tolist():
            for mover, goal, label in ((p, q, f_p), (q, p, f_q)):
                at_low, at_high, at_c = problem.f(
                    np.where(members, probes, setting(mover, j, goal[j]))
                )
                if at_low or not at_high:  # the projection is constant
                    continue
                if at_c != label:  # Lemma 10
                    return int(j)
                mover[j], moved = goal[j], True
                break
    return None
