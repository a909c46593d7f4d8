"""Runs of this project's own learners on a task, with a record of each step."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TypeVar

from npn.data.table import Bits, Table
from npn.deadline import OutOfTime
from npn.errors import NpnError, Undecided
from npn.learner.events import Invoked
from npn.learner.frugal.loop import Frugal
from npn.learner.method import Method
from npn.learner.paper.candidates import Candidates
from npn.learner.paper.recursion import Recursion, repaired
from npn.learner.problem import Event, NarrowRows, Problem
from npn.learner.run import Result, learn_table
from npn.model.network.network import evaluate
from npn_spec.run_claims import Check
from npn_spec.tasks import Task, table_of

E = TypeVar("E", bound=Event)

_MAX_INVOCATIONS_PER_INPUT = 100
"""Far more than Lemma 6 allows, so only a faulty learner gets there."""


@dataclass
class Trace:
    """All that a learner did in one run."""

    events: list[Event] = field(default_factory=list)
    asked: list[Table] = field(default_factory=list)
    """Each batch of rows that reached the target."""
    asked_before: list[int] = field(default_factory=list)
    """For each invocation of Figure 4, how many of those batches came before it."""
    result: Result | None = None
    error: Exception | None = None
    """Why there is no result. The events up to there are still checked."""

    def of(self, kind: type[E]) -> list[E]:
        """The events of one kind, in order."""
        return [event for event in self.events if isinstance(event, kind)]


def repaired_trace(task: Task) -> Trace:
    """The run of the repaired algorithm. Many claims look at it, so it is kept on the task."""
    if "trace" not in vars(task):
        vars(task)["trace"] = run(task, repaired)
    trace: Trace = vars(task)["trace"]
    return trace


def frugal_trace(task: Task) -> Trace:
    """The run of the default learner."""
    return run(task, Frugal())


def run(task: Task, method: Method) -> Trace:
    """Learn the target by this method. What goes wrong is recorded, and not raised."""
    trace = Trace()

    def black_box(rows: Table) -> Bits:
        trace.asked.append(rows)
        return evaluate(task.target, rows)

    def observe(event: Event) -> None:
        trace.events.append(event)
        if isinstance(event, Invoked):
            trace.asked_before.append(len(trace.asked))
        if len(trace.asked_before) > _MAX_INVOCATIONS_PER_INPUT * len(task.target.inputs):
            raise Undecided("the recursion does not end")

    try:
        trace.result = learn_table(table_of(task), black_box, method=method, observer=observe)
    except OutOfTime:  # the audit's own limit, which says nothing of the learner
        raise
    except Exception as error:
        trace.error = error
    return trace


def run_with(task: Task, candidates: Candidates) -> Trace:
    """Figure 4 with other candidates for a decomposition."""
    return run(task, Recursion(candidates))


def truth(task: Task, problem: Problem, rows: NarrowRows) -> Bits:
    """The target's own labels for a problem's rows, past the learner's cache."""
    return evaluate(task.target, problem.oracle.codebook.decode(problem.widen(rows)))


def is_learned_in(task: Task, trace: Trace) -> Check:
    """Theorem 1's conclusion for a run. A crash is raised, since it would refute nothing."""
    if trace.result is None:
        if not isinstance(trace.error, NpnError):
            raise RuntimeError(f"the learner crashed: {trace.error!r}") from trace.error
        return Check(False, f"the learner returns a network ({trace.error})")
    network = trace.result.network
    agrees = (evaluate(network, table_of(task)) == evaluate(task.target, table_of(task))).all()
    return Check(
        bool(agrees) and network.is_nonoverlapping,
        "the result is nonoverlapping and gives every row its label",
    )
