"""The two remarks on which the paper's count of queries rests."""

from collections.abc import Iterator

import numpy as np

from npn.data.codes import Codes
from npn.learner.decomposition import Decomposition
from npn.learner.events import SiblingsJudged
from npn.learner.paper.candidates import pairs
from npn.learner.paper.sibling_growth import find_decomp_2
from npn.learner.paper.sibling_tests import find_decomp_1
from npn.learner.problem import Problem
from npn_spec.claims import Check, run_claim
from npn_spec.hgm.lemma_9 import repaired_figure_7_is_right
from npn_spec.invariants.siblings import meets_premises, with_trees
from npn_spec.tasks import Task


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

    yield task.is_learned_in(task.run_with(candidates))


@run_claim("hgm.section-7.any-parent", over=Task, place="Section 7")
def parent_need_not_be_bottom_level(task: Task) -> Iterator[Check]:
    """Under any parent, the repaired Figure 7 finds that parent's descendants, not its children."""
    for found, tree, members, family in with_trees(task, SiblingsJudged):
        x = tree.inputs[found.i]
        outweighs_units = tree.weight[x] == max(tree.units[tree.parent[x]].weights.values())
        if outweighs_units and meets_premises(
            repaired_figure_7_is_right, tree, found.i, but="bottom-level"
        ):
            yield Check(members == family, f"W for {x} is {sorted(family)}")
