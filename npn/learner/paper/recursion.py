"""Figure 4: split the problem while it will split, and fit one unit to each piece."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeAlias

from npn.learner.decomposition import Decomposition
from npn.learner.events import DecompositionAccepted, Invoked, UnitFitted
from npn.learner.paper.candidates import Candidates, find_decomposition, repaired_candidates
from npn.learner.paper.preparation import prepare
from npn.learner.problem import Problem
from npn.network.model import Network
from npn.network.parts import Input, Unit, unit_prefix
from npn.network.tidy import tidy
from npn.separability.perceptron import Conflict, fit_perceptron

Method: TypeAlias = Callable[[Problem, Sequence[Input]], Network]


def repaired(problem: Problem, inputs: Sequence[Input]) -> Network:
    return find_consistent_npn(problem, inputs, repaired_candidates)


def find_consistent_npn(
    problem: Problem, inputs: Sequence[Input], candidates: Candidates
) -> Network:
    """A network that gives every row of the sample its label."""
    prefix = unit_prefix([each.name for each in inputs])
    units: list[Unit] = []
    waiting: list[Decomposition] = []  # each waits for its inner half; Python's stack is too small
    parent = None
    while True:
        problem.observer(Invoked(problem, parent))
        problem, justifying = prepare(problem)
        if (found := find_decomposition(problem, justifying, candidates)) is not None:
            problem.observer(DecompositionAccepted(problem, found))
            waiting.append(found)
            parent, problem = problem, found.inner()
            continue
        units.append(fit_unit(problem, f"{prefix}{len(units) + 1}"))
        if not waiting:
            return tidy(inputs, units)
        found = waiting.pop()
        parent, problem = found.problem, found.outer(units[-1].name)


def fit_unit(problem: Problem, name: str) -> Unit:
    fitted = fit_perceptron(problem.values(problem.sample), problem.labels, name)
    if isinstance(fitted, Conflict):
        columns = list(problem.oracle.codebook.values)
        block = ", ".join(repr(columns[variable.column]) for variable in problem.variables)
        raise problem.refusal(
            f"{block} neither split into smaller groups nor fit one threshold unit",
            problem.sample[sorted(fitted.multipliers)],
        )
    problem.observer(UnitFitted(problem, fitted))
    return fitted
