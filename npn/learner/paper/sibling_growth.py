"""Figure 8: grow W by one sibling from each row on which the decomposition fails."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from npn.learner.decomposition import Decomposition
from npn.learner.events import SiblingsGrown
from npn.learner.problem import NarrowRow, NarrowRows, Problem, setting


def find_decomp_2(problem: Problem, justifying: NarrowRows, i: int) -> Decomposition:
    """Start with x_i alone in W, and add siblings until W is valid or no more are found."""
    found = Decomposition(problem, i, justifying[i], problem.subset(i))
    while not found.members.all():
        row = found.first_violation()
        if row is None:
            break
        j = new_sibling(found, problem.sample[row])
        if j is None:
            break
        found = replace(found, members=found.members | problem.subset(j))
    problem.observer(SiblingsGrown(problem, found))
    return found


def new_sibling(found: Decomposition, b: NarrowRow) -> int | None:
    """Steps 3b and 3c: a sibling outside W, from a row b on which the decomposition fails.

    Fixing the variables outside W leaves a function of W. If W were a subnetwork, every such
    function would be that subnetwork's, or a constant. But b gives two settings p and q whose
    functions differ at some values c of W. So p and q are moved together, one variable at a time,
    and never to where the function is constant. A move that changes the label at c has shifted the
    threshold that W must reach, which by Lemma 10 only a sibling can do.
    """
    problem, members = found.problem, found.members
    p, q = found.justifying.copy(), b.copy()
    f_p, f_q = problem.f(np.where(members, b, np.stack([p, q])))
    c = b if f_p != f_q else found.collapsed(b[None])[0]
    f_p, f_q = problem.f(np.where(members, c, np.stack([p, q])))
    low_high_and_c = np.stack([problem.low, problem.high, c])

    has_moved = True
    while has_moved:
        has_moved = False
        for j in np.flatnonzero(~members & (p != q)).tolist():
            for mover, goal, label_at_c in ((p, q, f_p), (q, p, f_q)):
                moved = setting(mover, j, goal[j])
                at_low, at_high, at_c = problem.f(np.where(members, low_high_and_c, moved))
                is_constant = at_low or not at_high
                if is_constant:
                    continue
                if at_c != label_at_c:
                    return int(j)
                mover[j] = goal[j]
                has_moved = True
                break
    return None
