"""Section 4: drop irrelevant variables, justify the others, and make the target monotone."""

from __future__ import annotations

from functools import partial

import numpy as np

from npn.data.codes import Codes
from npn.data.table import Bits
from npn.learner.events import EliminationDone, Prepared, VariableDropped
from npn.learner.problem import Problem, setting


def prepare(problem: Problem) -> tuple[Problem, Codes]:
    """The prepared problem, and a justifying assignment for each of its variables."""
    problem = eliminate(problem)
    problem.observer(EliminationDone(problem))
    justifying = np.empty((len(problem), len(problem)), problem.sample.dtype)
    for i in range(len(problem)):
        justifying[i] = justifying_assignment(problem, i)
        problem = oriented(problem, i, justifying[i])
    problem.observer(Prepared(problem, justifying))
    return problem, justifying


def eliminate(problem: Problem) -> Problem:
    # Fixing one variable changes the sample, which can make an earlier one irrelevant.
    while len(smaller := drop_irrelevant(problem)) < len(problem):
        problem = smaller
    return problem


def drop_irrelevant(problem: Problem) -> Problem:
    """One pass over the variables, fixing each whose low value changes no label."""
    i = 0
    while i < len(problem):
        values = problem.sample[:, i]
        is_constant = (values == values[0]).all()
        if is_constant or _first_row_that_needs(problem, i) is None:
            problem.observer(VariableDropped(problem, i))
            at = problem.sample[0] if is_constant else problem.low
            problem = problem.projected(np.arange(len(problem)) != i, at)
        else:
            i += 1
    return problem


def _first_row_that_needs(problem: Problem, i: int) -> int | None:
    return problem.first_row(
        lambda rows, labels: problem.f(setting(rows, i, problem.low[i])) != labels
    )


def justifying_assignment(problem: Problem, i: int) -> Codes:
    """The first row of the sample whose label differs between the two ends of x_i."""
    if (row := problem.first_row(partial(_justifies, problem, i))) is not None:
        return np.asarray(problem.sample[row])
    # x_i was kept, so some value between its ends gives a label that neither end gives.
    needed = problem.sample[_first_row_that_needs(problem, i)]
    rows = np.stack(
        [setting(needed, i, problem.low[i]), needed, setting(needed, i, problem.high[i])]
    )
    raise problem.refusal(
        f"as {problem.variables[i].source!r} grows, the label changes and changes back; "
        "in a nonoverlapping network each input pushes one way only",
        rows,
    )


def _justifies(problem: Problem, i: int, rows: Codes, _labels: Bits) -> Bits:
    ends = [setting(rows, i, problem.low[i]), setting(rows, i, problem.high[i])]
    at_low, at_high = problem.f(np.concatenate(ends)).reshape(2, -1)
    return np.asarray(at_low != at_high)


def oriented(problem: Problem, i: int, justifying: Codes) -> Problem:
    """Swap the ends of x_i if the target falls as it rises."""
    if not problem.f(setting(justifying[None], i, problem.low[i]))[0]:
        return problem
    variable = problem.variables[i]
    return problem.with_variable(i, variable._replace(low=variable.high, high=variable.low))
