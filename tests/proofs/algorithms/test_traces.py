"""A learner's run is recorded whole, and its result is held to the target."""

from fractions import Fraction
from types import SimpleNamespace

import pytest

import npn
from npn.deadline import OutOfTime
from npn.learner.events import EliminationDone, Invoked
from npn.learner.frugal.loop import Frugal
from npn.learner.method import Method
from npn.learner.paper.recursion import Recursion, repaired
from npn_spec import traces
from npn_spec.run_claims import Check
from npn_spec.tasks import Task
from npn_spec.traces import Trace, frugal_trace, is_learned_in, repaired_trace, run, run_with, truth
from tests.spec.language.support import network

pytestmark = pytest.mark.trusted

BITS = {"x": "boolean", "y": "boolean"}
BOTH = network(("u", {"x": 1, "y": 1}, 2), **BITS)
ROWS = tuple((Fraction(x), Fraction(y)) for x, y in [(0, 1), (1, 0), (1, 1)])


class Scripted(Method):
    """It reports these events, and then returns the target or raises."""

    def __init__(self, events=lambda problem: [], error=None):
        self.events, self.error = events, error

    def __call__(self, first, inputs):
        for event in self.events(first):
            first.observer(event)
        if self.error:
            raise self.error
        return BOTH


def invoking(times):
    return Scripted(lambda problem: [Invoked(problem, None), EliminationDone(problem)] * times)


def test_a_run_keeps_its_events_its_queries_and_its_result():
    task = Task(BOTH, ROWS)
    trace = run(task, invoking(2))
    assert (trace.result.network, trace.error) == (BOTH, None)
    assert [type(event) for event in trace.events[-4:]] == [Invoked, EliminationDone] * 2
    assert [(rows.names, rows.height) for rows in trace.asked] == [(("x", "y"), 3)]
    first, _ = trace.of(Invoked)
    assert truth(task, first.problem, first.problem.sample).tolist() == [False, False, True]


def test_a_recursion_is_stopped_after_a_hundred_invocations_to_each_input():
    assert run(Task(BOTH, ROWS), invoking(200)).error is None
    trace = run(Task(BOTH, ROWS), invoking(201))
    assert (trace.result, repr(trace.error)) == (None, "Undecided('the recursion does not end')")


def test_a_learners_error_is_recorded_but_the_audits_time_limit_is_not():
    error = KeyError("x")
    assert run(Task(BOTH, ROWS), Scripted(error=error)).error is error
    with pytest.raises(OutOfTime):
        run(Task(BOTH, ROWS), Scripted(error=OutOfTime()))


def test_each_trace_is_of_its_own_method(monkeypatch):
    monkeypatch.setattr(traces, "run", lambda *given: given)
    task = Task(BOTH, ROWS)
    assert repaired_trace(task) == (task, repaired)
    assert frugal_trace(task) == (task, Frugal())
    assert run_with(task, iter) == (task, Recursion(iter))


def test_the_repaired_algorithm_runs_once_on_a_task():
    task = Task(BOTH, ROWS)
    assert repaired_trace(task) is repaired_trace(task) is not repaired_trace(Task(BOTH, ROWS))


@pytest.mark.parametrize(
    ("units", "holds"),
    [
        ([("u", {"x": 2, "y": 3}, 4)], True),
        ([("u", {"x": 1}, 1)], False),
        ([("v", {"x": 1}, 1), ("u", {"v": 1, "x": 1, "y": 1}, 3)], False),
    ],
    ids=["right", "wrong on a row", "overlapping"],
)
def test_a_result_must_be_a_tree_that_labels_every_row(units, holds):
    trace = Trace(result=SimpleNamespace(network=network(*units, **BITS)))
    clause = "the result is nonoverlapping and gives every row its label"
    assert is_learned_in(Task(BOTH, ROWS), trace) == Check(holds, clause)


def test_a_learner_that_gives_up_fails_but_a_crash_refutes_nothing():
    task = Task(BOTH, ROWS)
    gave_up = is_learned_in(task, Trace(error=npn.Undecided("stuck")))
    assert gave_up == Check(False, "the learner returns a network (stuck)")
    with pytest.raises(RuntimeError, match=r"^the learner crashed: KeyError\('x'\)$"):
        is_learned_in(task, Trace(error=KeyError("x")))
