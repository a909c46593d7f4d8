"""Lemmas 9 and 11 on live runs, with the premises taken from the lemmas' own statements."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

import numpy as np

from npn.learner.decomposition import Decomposition
from npn.learner.events import DecompositionEvent, SiblingsGrown, SiblingsJudged
from npn.learner.problem import Problem
from npn.model.network.network import Network
from npn.model.network.normal_form import monotone_normal_form
from npn.model.network.tidy import tidy
from npn_spec import Check, Task, run_claim
from npn_spec.claims import SymbolicClaim
from npn_spec.hgm.lemma_9 import repaired_figure_7_is_right
from npn_spec.hgm.lemma_11 import figure_8_decomposes
from npn_spec.invariants.recursion import is_valid
from npn_spec.language.base import NUMBERS
from npn_spec.language.meaning import Meaning
from npn_spec.language.tree import Tree
from npn_spec.traces import repaired_trace


@lru_cache(maxsize=64)  # several claims look at the same run
def target_of(target: Network, problem: Problem) -> Tree | None:
    """The problem's projection of the target, in monotone normal form, if it reads every input."""
    codebook = problem.oracle.codebook
    free = [target.names[column] for column in problem.columns]
    context = codebook.decode(problem.context[None]).row(0)
    projection = target.project({x: value for x, value in context.items() if x not in free})
    seen = codebook.decode(problem.widen(problem.sample)).columns
    domain = {x: np.unique(seen[x]).tolist() for x in free}
    normal = monotone_normal_form(projection, domain).network
    network = tidy(normal.inputs, normal.units)
    read = {source for unit in network.units for source in unit.weights}
    return Tree(network) if read >= set(free) else None


def meets_premises(claim: SymbolicClaim, tree: Tree, i: int, *, but: str = "") -> bool:
    """Whether the claim's premises about the network and x_i alone hold; all `but` a named one."""
    meaning = Meaning(tree, {"i": tree.inputs[i]})
    premises = claim.statement.without([but]).premises.values()
    return all(meaning(premise) for premise in premises if premise.free <= {NUMBERS, "i"})


class Proposal(NamedTuple):
    """A set W that a figure came up with, beside the truth."""

    found: Decomposition
    tree: Tree
    """The target of its problem."""
    members: set[str]
    """W, by the names of the inputs."""
    family: frozenset[str]
    """The inputs below the parent of x_i."""


def with_trees(task: Task, kind: type[DecompositionEvent]) -> Iterator[Proposal]:
    """One figure's proposals in the repaired run, wherever the target reads every variable."""
    for event in repaired_trace(task).of(kind):
        tree = target_of(task.target, event.problem)
        if tree is not None:
            found = event.decomposition
            members = set(compress(tree.inputs, found.members))
            parent = tree.parent[tree.inputs[found.i]]
            yield Proposal(found, tree, members, tree.below[parent])


@run_claim("hgm.invariant.figure-7", over=Task, place="Figure 7", uses=["hgm.lemma-9.repaired"])
def sibling_verdicts_are_true(task: Task) -> Iterator[Check]:
    """Wherever Lemma 9's premises hold, the sibling tests find exactly the siblings."""
    for found, tree, members, family in with_trees(task, SiblingsJudged):
        if meets_premises(repaired_figure_7_is_right, tree, found.i):
            yield Check(members == family, f"W for {tree.inputs[found.i]} is {sorted(family)}")


@run_claim("hgm.invariant.figure-8", over=Task, place="Figure 8", uses=["hgm.lemma-11"])
def grown_sets_are_valid(task: Task) -> Iterator[Check]:
    """Wherever Lemma 11's premises hold, Figure 8 ends with siblings only, and a valid W."""
    for found, tree, members, family in with_trees(task, SiblingsGrown):
        if meets_premises(figure_8_decomposes, tree, found.i):
            name = tree.inputs[found.i]
            yield Check(members <= family, f"W for {name} lies within {sorted(family)}")
            yield Check(is_valid(task, found), f"W for {name} is valid")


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
