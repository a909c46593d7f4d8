"""The two remarks on which the paper's count of queries rests."""

from collections.abc import Iterator

import numpy as np

from npn.learner.decomposition import Decomposition
from npn.learner.events import SiblingsJudged
from npn.learner.problem import Problem
from npn.learner.search import Search, pairs
from npn.learner.sibling_growth import find_decomp_2
from npn.learner.sibling_tests import find_decomp_1
from npn.oracles.domain import Codes
from npn_spec.claims import Check, run_claim
from npn_spec.hgm.lemma_9 import repaired_figure_7_is_right
from npn_spec.invariants.siblings import meets_premises, with_trees
from npn_spec.tasks import Task


def _searching_each_variable_once(*, remembers: bool) -> Search:
    """Both repairs are in. Without `remembers`, a set is tried only when it is first found."""
    found: dict[str, list[set[int]]] = {}

    def search(problem: Problem, justifying: Codes) -> Iterator[Decomposition]:
        new = [i for i, variable in enumerate(problem.variables) if variable.source not in found]
        for i in new:
            both = [find(problem, justifying, i) for find in (find_decomp_1, find_decomp_2)]
            found[problem.variables[i].source] = [set(problem.columns[d.members]) for d in both]
        for i in range(len(problem)) if remembers else new:
            for columns in found[problem.variables[i].source]:
                members = np.isin(problem.columns, list(columns))
                yield Decomposition(problem, i, justifying[i], members)
        yield from pairs(problem, justifying)

    return search


@run_claim("hgm.section-7.new-variable-only", over=Task, place="Section 7", expect="refuted")
def only_the_new_variable_matters(task: Task) -> Iterator[Check]:
    """In deeper invocations, Figures 7 and 8 on the new variable find every decomposition."""
    yield task.is_learned_in(task.run_with(_searching_each_variable_once(remembers=False)))


@run_claim("hgm.section-7.new-variable-only.repaired", over=Task, place="Section 7")
def each_variable_is_searched_once(task: Task) -> Iterator[Check]:
    """That is enough if the sets found for older variables are kept, and tried again."""
    yield task.is_learned_in(task.run_with(_searching_each_variable_once(remembers=True)))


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
