"""Figures 4 and 5 on live runs."""

from collections.abc import Iterator
from itertools import compress

import numpy as np

from npn.learner.decomposition import Decomposition
from npn.learner.events import DecompositionAccepted, Invoked, UnitFitted
from npn.learner.problem import Problem
from npn_spec import Check, Task, run_claim
from npn_spec.traces import Trace, repaired_trace, truth


def is_valid(task: Task, found: Decomposition) -> bool:
    """Equation (2) on every row, worked out here and not by the learner."""
    problem, w, a, i = found.problem, found.members, found.justifying, found.i
    f_p = truth(task, problem, np.where(w, problem.sample, a))
    collapsed = np.where(w, a, problem.sample)
    collapsed[:, i] = np.where(f_p, problem.high[i], problem.low[i])
    return bool((truth(task, problem, collapsed) == truth(task, problem, problem.sample)).all())


def _non_boolean(problem: Problem) -> list[bool]:
    """For each variable, whether the sample has more than two values of it."""
    return [len(np.unique(column)) > 2 for column in problem.sample.T]


def _measure(problem: Problem) -> int:
    """The number of variables, with each non-boolean one counted twice."""
    return len(problem) + sum(_non_boolean(problem))


@run_claim("hgm.invariant.decomposition", over=Task, place="Figure 5")
def accepted_decompositions_are_good(task: Task) -> Iterator[Check]:
    """Every accepted decomposition is valid and non-trivial."""
    return decomposition_checks(task, repaired_trace(task))


def decomposition_checks(task: Task, trace: Trace) -> Iterator[Check]:
    for event in trace.of(DecompositionAccepted):
        found, variables = event.decomposition, event.problem.variables
        w = [variable.source for variable in compress(variables, found.members)]
        shrinks = len(w) > 1 or _non_boolean(event.problem)[found.i]
        yield Check(is_valid(task, found), f"the decomposition on {w} is valid")
        yield Check(shrinks and len(w) < len(variables), f"the decomposition on {w} is non-trivial")


@run_claim("hgm.invariant.measure", over=Task, place="Lemma 6")
def the_measure_falls(task: Task) -> Iterator[Check]:
    """Each invocation has fewer variables, counting non-boolean ones twice, than its caller."""
    for event in repaired_trace(task).of(Invoked):
        if event.parent is not None:
            before, after = _measure(event.parent), _measure(event.problem)
            yield Check(after < before, f"the measure falls, but goes from {before} to {after}")


@run_claim("hgm.invariant.labels", over=Task, place="Figure 4, steps 3 and 4")
def subproblems_are_labelled_by_their_target(task: Task) -> Iterator[Check]:
    """Each invocation's sample is labelled by that invocation's projection of the target."""
    for number, event in enumerate(repaired_trace(task).of(Invoked), 1):
        problem = event.problem
        is_right = (problem.labels == truth(task, problem, problem.sample)).all()
        yield Check(bool(is_right), f"invocation {number} has its target's labels")


@run_claim("hgm.invariant.unit", over=Task, place="Figure 4, step 2")
def fitted_units_are_exact(task: Task) -> Iterator[Check]:
    """Each fitted unit gives every row of its sample the target's label, in exact arithmetic."""
    return unit_checks(task, repaired_trace(task))


def unit_checks(task: Task, trace: Trace) -> Iterator[Check]:
    for event in trace.of(UnitFitted):
        problem = event.problem
        table = problem.values(problem.sample)
        outputs = [event.unit.fires(table.row(row)) for row in range(table.height)]
        is_right = outputs == truth(task, problem, problem.sample).tolist()
        yield Check(is_right, f"unit {event.unit.name} fits its sample")
