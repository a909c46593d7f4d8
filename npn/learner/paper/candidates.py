"""Figure 5: the decompositions to try, in order."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import combinations
from typing import TypeAlias

from npn.learner.decomposition import Decomposition
from npn.learner.paper.sibling_growth import find_decomp_2
from npn.learner.paper.sibling_tests import find_decomp_1
from npn.learner.problem import NarrowRows, Problem

Candidates: TypeAlias = Callable[[Problem, NarrowRows], Iterator[Decomposition]]
"""Proposes decompositions of a prepared problem, given a justifying row for each variable."""


def repaired_candidates(problem: Problem, justifying: NarrowRows) -> Iterator[Decomposition]:
    """Candidates of which one is valid and non-trivial, if the target needs more than one unit."""
    for i in range(len(problem)):
        yield find_decomp_1(problem, justifying, i)
        yield find_decomp_2(problem, justifying, i)
    # Not in Figure 5 (hgm.theorem-1.repaired): neither routine need find a unit of two inputs.
    yield from pairs(problem, justifying)


def pairs(problem: Problem, justifying: NarrowRows) -> Iterator[Decomposition]:
    """Every W of two variables."""
    for i, j in combinations(range(len(problem)), 2):
        yield Decomposition(problem, i, justifying[i], problem.subset(i, j))


def find_decomposition(
    problem: Problem, justifying: NarrowRows, candidates: Candidates
) -> Decomposition | None:
    """The first candidate that is non-trivial and valid."""
    for found in candidates(problem, justifying):
        if not found.is_trivial() and found.is_valid():
            return found
    return None
