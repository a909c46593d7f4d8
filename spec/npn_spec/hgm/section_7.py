"""A remark on which the paper's count of queries rests. The other is in `invariants.siblings`."""

from collections.abc import Iterator

import numpy as np

from npn.data.codes import Codes
from npn.learner.decomposition import Decomposition
from npn.learner.paper.candidates import pairs
from npn.learner.paper.sibling_growth import find_decomp_2
from npn.learner.paper.sibling_tests import find_decomp_1
from npn.learner.problem import Problem
from npn_spec import Check, Task, run_claim
from npn_spec.traces import is_learned_in, run_with


@run_claim("hgm.section-7.new-variable-only", over=Task, place="Section 7", expect="refuted")
def each_variable_is_searched_once(task: Task) -> Iterator[Check]:
    """After the first invocation, Figures 7 and 8 need run only on the new variable.

    Both repairs are in, and the sets found for older variables are tried again.
    """
    found: dict[str, list[set[int]]] = {}

    def candidates(problem: Problem, justifying: Codes) -> Iterator[Decomposition]:
        for i, variable in enumerate(problem.variables):
            if variable.source not in found:
                both = [find(problem, justifying, i) for find in (find_decomp_1, find_decomp_2)]
                found[variable.source] = [set(problem.columns[d.members]) for d in both]
        for i, variable in enumerate(problem.variables):
            for columns in found[variable.source]:
                members = np.isin(problem.columns, list(columns))
                yield Decomposition(problem, i, justifying[i], members)
        yield from pairs(problem, justifying)

    yield is_learned_in(task, run_with(task, candidates))
