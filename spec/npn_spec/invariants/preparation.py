"""Section 4 on live runs."""

from collections.abc import Iterator

import numpy as np

from npn.learner.events import EliminationDone, Invoked, Prepared, VariableDropped
from npn.learner.paper.preparation import drop_irrelevant
from npn.learner.problem import Problem
from npn_spec import Check, Task, run_claim
from npn_spec.traces import repaired_trace, run_with, truth


def is_needed(task: Task, problem: Problem, i: int) -> bool:
    """Whether x_i varies in the sample, and some label changes when it is fixed at 0."""
    fixed = problem.sample.copy()
    fixed[:, i] = problem.low[i]
    changes = truth(task, problem, fixed) != truth(task, problem, problem.sample)
    return len(np.unique(problem.sample[:, i])) > 1 and bool(changes.any())


@run_claim("hgm.invariant.elimination", over=Task, place="Section 4")
def exactly_the_irrelevant_are_dropped(task: Task) -> Iterator[Check]:
    """A dropped variable changes no label of the sample, and every kept one changes some."""
    for event in repaired_trace(task).of(VariableDropped):
        name = event.problem.variables[event.i].source
        yield Check(not is_needed(task, event.problem, event.i), f"dropped {name} is irrelevant")
    for done in repaired_trace(task).of(EliminationDone):
        for i, variable in enumerate(done.problem.variables):
            is_relevant = task.is_relevant(variable.column) and is_needed(task, done.problem, i)
            yield Check(is_relevant, f"kept {variable.source} is relevant")


@run_claim("hgm.invariant.justifying", over=Task, place="Section 4")
def justifying_assignments_justify(task: Task) -> Iterator[Check]:
    """Each justifying assignment is a row of the sample whose label rises with its variable."""
    for event in repaired_trace(task).of(Prepared):
        problem = event.problem
        for i, (variable, a) in enumerate(zip(problem.variables, event.justifying, strict=True)):
            ends = np.stack([a, a])
            ends[:, i] = variable.low, variable.high
            rises = truth(task, problem, ends).tolist() == [False, True]
            in_sample = bool((problem.sample == a).all(axis=1).any())
            row = problem.oracle.codebook.decode(problem.widen(a[None])).row_values(0)
            holds = task.justifies(row, int(problem.columns[i])) and rises and in_sample
            yield Check(holds, f"the assignment for {variable.source} justifies it")


@run_claim("hgm.section-4.one-pass", over=Task, place="Section 4, misread", expect="refuted")
def one_pass_of_elimination_is_enough(task: Task) -> Iterator[Check]:
    """One pass drops every irrelevant variable. (The paper rightly repeats until none goes.)"""
    first, *_ = run_with(task, lambda *_: iter(())).of(Invoked)
    problem = drop_irrelevant(first.problem)
    for i, variable in enumerate(problem.variables):
        yield Check(is_needed(task, problem, i), f"kept {variable.source} is relevant")
