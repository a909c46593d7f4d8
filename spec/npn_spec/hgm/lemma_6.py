from collections.abc import Iterator
from functools import cache
from itertools import combinations

import numpy as np

from npn.data.codes import Codes
from npn.learner.decomposition import Decomposition
from npn.learner.events import DecompositionAccepted, Invoked
from npn.learner.problem import Problem
from npn_spec import Check, Task, run_claim
from npn_spec.traces import is_learned_in, repaired_trace, run_with


def _every_subset(problem: Problem, justifying: Codes) -> Iterator[Decomposition]:
    for size in range(1, len(problem)):
        for w in combinations(range(len(problem)), size):
            yield Decomposition(problem, w[0], justifying[w[0]], np.isin(range(len(problem)), w))


@run_claim("hgm.lemma-6", over=Task, place="Lemma 6", uses=["hgm.lemma-5"])
def figure_4_is_right(task: Task) -> Iterator[Check]:
    """Figure 4 finds a consistent network, given a search that misses no decomposition."""
    yield is_learned_in(task, run_with(task, _every_subset))


@cache
def _splits(n: int) -> int:
    return 0 if n == 2 else 1 + max(_splits(n - w + 1) + _splits(w) for w in range(2, n))


@run_claim("hgm.lemma-6.recurrence", over=range(2, 201), place="Lemma 6, proof", expect="bounded")
def recurrence_is_solved(n: int) -> Iterator[Check]:
    """T(n) = n - 2, with w ranging from 2 to n - 1."""
    yield Check(_splits(n) == n - 2, f"T({n}) is {n - 2}")


@run_claim("hgm.lemma-6.invocations", over=Task, place="Lemma 6, proof", expect="refuted")
def few_invocations(task: Task) -> Iterator[Check]:
    """Figure 4 is invoked at most 2n - 2 times."""
    if (n := len(task.target.inputs)) >= 2:
        count = len(repaired_trace(task).of(Invoked))
        # Leaving out the first invocation gives the paper the benefit of the doubt.
        yield Check(count - 1 <= 2 * n - 2, f"at most {2 * n - 2} invocations, but {count} occur")


@run_claim("hgm.lemma-6.invocations.repaired", over=Task, place="Lemma 6, proof")
def few_decompositions(task: Task) -> Iterator[Check]:
    """There are at most 2n - 2 decompositions, and so at most 4n - 3 invocations."""
    n, trace = len(task.target.inputs), repaired_trace(task)
    yield Check(len(trace.of(DecompositionAccepted)) <= 2 * n - 2, f"{2 * n - 2} decompositions")
    yield Check(len(trace.of(Invoked)) <= 4 * n - 3, f"{4 * n - 3} invocations at most")
