"""Figures 5 and 7 as the paper prints them. docs/hancock-golea-marchand.md has their faults."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from npn.errors import NotRepresentable, Undecided
from npn.learner.decomposition import Decomposition
from npn.learner.method import Method
from npn.learner.paper.recursion import find_consistent_npn
from npn.learner.paper.sibling_growth import find_decomp_2
from npn.learner.paper.sibling_tests import tested_siblings
from npn.learner.problem import NarrowRows, Problem
from npn.model.network.network import Network
from npn.model.units import Input


def printed_decomp_1(problem: Problem, justifying: NarrowRows, i: int) -> Decomposition:
    """Figure 7, which misses a sibling whose corners show x_i alone."""
    members, _ = tested_siblings(problem, justifying, i)
    return Decomposition(problem, i, justifying[i], members)


def printed_candidates(problem: Problem, justifying: NarrowRows) -> Iterator[Decomposition]:
    """Figure 5, which does not go on to try pairs."""
    for i in range(len(problem)):
        yield printed_decomp_1(problem, justifying, i)
        yield find_decomp_2(problem, justifying, i)


class _AsPrinted(Method):
    """Figure 4 with those candidates. Its failure shows nothing, so it is no refusal."""

    def __call__(self, first: Problem, inputs: Sequence[Input]) -> Network:
        try:
            return find_consistent_npn(first, inputs, printed_candidates)
        except NotRepresentable as refusal:
            raise Undecided(
                f"the algorithm as printed is stuck: it finds that {refusal}. "
                "It does that to some nonoverlapping networks too; the repaired one does not"
            ) from None


printed = _AsPrinted()
