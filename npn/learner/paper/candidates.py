"""Figure 5: the decompositions to try, in order."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import combinations
from typing import TypeAlias

import numpy as np

from npn.data.codes import Codes
from npn.learner.decomposition import Decomposition
from npn.learner.paper.sibling_growth import find_decomp_2
from npn.learner.paper.sibling_tests import find_decomp_1
from npn.learner.problem import Problem

Candidates: TypeAlias = Callable[[Problem, Codes], Iterator[Decomposition]]


def repaired_candidates(problem: Problem, justifying: Codes) -> Iterator[Decomposition]:
    for i in range(len(problem)):
        yield find_decomp_1(problem, justifying, i)
        yield find_decomp_2(problem, justifying, i)
    # Not in Figure 5 (hgm.theorem-1.repaired): neither routine need find a unit of two inputs.
    yield from pairs(problem, justifying)


def pairs(problem: Problem, justifying: Codes) -> Iterator[Decomposition]:
    positions = np.arange(len(problem))
    for i, j in combinations(range(len(problem)), 2):
        yield Decomposition(problem, i, justifying[i], (positions == i) | (positions == j))


def find_decomposition(
    problem: Problem, justifying: Codes, candidates: Candidates
) -> Decomposition | None:
    for found in candidates(problem, justifying):
        if not found.is_trivial() and found.is_valid():
            return found
    return None
