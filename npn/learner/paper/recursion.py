"""Figure 4: split the problem while it will split, and fit one unit to each piece."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from npn.learner.decomposition import Decomposition
from npn.learner.events import DecompositionAccepted, Invoked, UnitFitted
from npn.learner.method import Method
from npn.learner.paper.candidates import Candidates, find_decomposition, repaired_candidates
from npn.learner.paper.preparation import prepare
from npn.learner.problem import Problem
from npn.model.network.network import Network
from npn.model.network.tidy import tidy
from npn.model.units import Input, Unit, unit_names
from npn.separability.certificate import Conflict
from npn.separability.perceptron import fit_perceptron


@dataclass(frozen=True)
class Recursion(Method):
    """Figure 4 as a method, with these candidates for each decomposition."""

    candidates: Candidates

    def __call__(self, first: Problem, inputs: Sequence[Input]) -> Network:
        return find_consistent_npn(first, inputs, self.candidates)


repaired = Recursion(repaired_candidates)


def find_consistent_npn(
    problem: Problem, inputs: Sequence[Input], candidates: Candidates
) -> Network:
    """A network that gives every row of the sample its label.

    The paper recurses on the inner half of each decomposition, and then on the outer half. Here
    each turn of the loop is one such invocation, since Python's stack is too small for a deep tree.
    """
    names = unit_names([each.name for each in inputs])
    units: list[Unit] = []
    outer_halves_to_do: list[Decomposition] = []
    parent = None
    while True:
        problem.observer(Invoked(problem, parent))
        problem, justifying = prepare(problem)
        found = find_decomposition(problem, justifying, candidates)
        if found is not None:
            problem.observer(DecompositionAccepted(problem, found))
            outer_halves_to_do.append(found)
            parent, problem = problem, found.inner()
            continue
        unit = fit_unit(problem, next(names))
        units.append(unit)
        if not outer_halves_to_do:
            return tidy(inputs, units)
        # That unit tops the inner half of the latest decomposition, whose outer half now reads it.
        latest = outer_halves_to_do.pop()
        parent, problem = latest.problem, latest.outer(unit.name)


def fit_unit(problem: Problem, name: str) -> Unit:
    """Step 2: a problem that will not split must be one unit, or the target is no network."""
    fitted = fit_perceptron(problem.values(problem.sample), problem.labels, name)
    if isinstance(fitted, Conflict):
        names = problem.oracle.codebook.names
        block = ", ".join(repr(names[column]) for column in problem.columns)
        raise problem.refusal(
            f"{block} neither split into smaller groups nor fit one threshold unit",
            problem.sample[fitted.rows],
        )
    problem.observer(UnitFitted(problem, fitted))
    return fitted
