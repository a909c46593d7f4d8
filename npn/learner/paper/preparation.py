"""Section 4: drop irrelevant variables, justify the others, and make the target monotone."""

from __future__ import annotations

from functools import partial

import numpy as np

from npn.data.codes import Codes
from npn.data.table import Bits
from npn.learner.events import EliminationDone, Prepared, VariableDropped
from npn.learner.problem import NarrowRow, NarrowRows, Problem, in_one_call, setting


def prepare(problem: Problem) -> tuple[Problem, NarrowRows]:
    """The problem as Figures 5 to 8 expect it, and a justifying row for each of its variables.

    Every variable that is left matters, and turns the label on as it goes from low to high.
    """
    problem = eliminate(problem)
    problem.observer(EliminationDone(problem))
    justifying: Codes = np.empty((len(problem), len(problem)), problem.sample.dtype)
    for i in range(len(problem)):
        justifying[i] = justifying_assignment(problem, i)
        problem = oriented(problem, i, justifying[i])
    problem.observer(Prepared(problem, justifying))
    return problem, justifying


def eliminate(problem: Problem) -> Problem:
    """The problem without the variables that its sample does not need."""
    # Fixing one variable changes the sample, which can make an earlier one irrelevant.
    while True:
        smaller = drop_irrelevant(problem)
        if len(smaller) == len(problem):
            return problem
        problem = smaller


def drop_irrelevant(problem: Problem) -> Problem:
    """One pass over the variables, fixing each that is constant, or can be low on every row."""
    i = 0
    while i < len(problem):
        codes = problem.sample[:, i]
        is_constant = (codes == codes[0]).all()
        if is_constant or _first_row_that_needs(problem, i) is None:
            problem.observer(VariableDropped(problem, i))
            at = problem.sample[0] if is_constant else problem.low
            problem = problem.projected(~problem.subset(i), at)
        else:
            i += 1
    return problem


def _first_row_that_needs(problem: Problem, i: int) -> int | None:
    """The first row of the sample whose label changes when x_i is set low."""
    return problem.first_row(
        lambda rows, labels: problem.f(setting(rows, i, problem.low[i])) != labels
    )


def justifying_assignment(problem: Problem, i: int) -> NarrowRow:
    """The first row of the sample whose label differs between the two ends of x_i."""
    row = problem.first_row(partial(_justifies, problem, i))
    if row is not None:
        return np.asarray(problem.sample[row])
    # x_i was kept, so some value between its ends gives a label that neither end gives.
    between = problem.sample[_first_row_that_needs(problem, i)]
    at_low, at_high = setting(between, i, problem.low[i]), setting(between, i, problem.high[i])
    raise problem.refusal(
        f"as {problem.variables[i].source!r} grows, the label changes and changes back; "
        "in a nonoverlapping network each input pushes one way only",
        np.stack([at_low, between, at_high]),
    )


def _justifies(problem: Problem, i: int, rows: NarrowRows, _labels: Bits) -> Bits:
    at_low, at_high = in_one_call(
        problem.f, setting(rows, i, problem.low[i]), setting(rows, i, problem.high[i])
    )
    return np.asarray(at_low != at_high)


def oriented(problem: Problem, i: int, justifying: NarrowRow) -> Problem:
    """The problem with the ends of x_i swapped, if the target falls as x_i rises."""
    (is_on_at_low,) = problem.f(setting(justifying[None], i, problem.low[i]))
    if is_on_at_low:
        return problem.with_variable(i, problem.variables[i].turned())
    return problem
