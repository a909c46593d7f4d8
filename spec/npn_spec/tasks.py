"""A target with a sample, and the record of a learner's run on them."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import TypeVar

import numpy as np

from npn.data.containers import as_table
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
from npn.network.model import Network, evaluate
from npn_spec.claims import Check

E = TypeVar("E", bound=Event)

_MAX_INVOCATIONS_PER_INPUT = (
    100  # far more than Lemma 6 allows, so only a faulty learner gets there
)


@dataclass
class Trace:
    """All that a learner did in one run."""

    events: list[Event] = field(default_factory=list)
    asked: list[Table] = field(default_factory=list)
    """Each batch of rows that reached the target."""
    result: Result | None = None
    error: Exception | None = None
    """Why there is no result. The events up to there are still checked."""

    def of(self, kind: type[E]) -> list[E]:
        """The events of one kind, in order."""
        return [event for event in self.events if isinstance(event, kind)]


@dataclass(frozen=True)
class Task:
    """A nonoverlapping target, and a sample with a value for each of its inputs in each row."""

    target: Network
    rows: tuple[tuple[Fraction, ...], ...]

    @cached_property
    def table(self) -> Table:
        return as_table(np.array(self.rows, dtype=object), self.target.names)

    @cached_property
    def trace(self) -> Trace:
        """The run of the repaired algorithm."""
        return self.run(repaired)

    @cached_property
    def frugal_trace(self) -> Trace:
        """The run of the default learner."""
        return self.run(Frugal())

    def run(self, method: Method) -> Trace:
        """Learn the target by this method. What goes wrong is recorded, and not raised."""
        trace, invocations = Trace(), 0

        def black_box(rows: Table) -> Bits:
            trace.asked.append(rows)
            return evaluate(self.target, rows)

        def observe(event: Event) -> None:
            nonlocal invocations
            trace.events.append(event)
            if isinstance(event, Invoked):
                invocations += 1
            if invocations > _MAX_INVOCATIONS_PER_INPUT * len(self.target.inputs):
                raise Undecided("the recursion does not end")

        try:
            trace.result = learn_table(self.table, black_box, method=method, observer=observe)
        except OutOfTime:  # the audit's own limit, which says nothing of the learner
            raise
        except Exception as error:
            trace.error = error
        return trace

    def run_with(self, candidates: Candidates) -> Trace:
        """Figure 4 with other candidates for a decomposition."""
        return self.run(Recursion(candidates))

    def truth(self, problem: Problem, rows: NarrowRows) -> Bits:
        """The target's own labels for a problem's rows, past the learner's cache."""
        return evaluate(self.target, problem.oracle.codebook.decode(problem.widen(rows)))

    def is_learned_in(self, trace: Trace) -> Check:
        """Theorem 1's conclusion for a run. A crash is raised, since it would refute nothing."""
        if trace.result is None:
            if not isinstance(trace.error, NpnError):
                raise RuntimeError(f"the learner crashed: {trace.error!r}") from trace.error
            return Check(False, f"the learner returns a network ({trace.error})")
        network = trace.result.network
        agrees = (evaluate(network, self.table) == evaluate(self.target, self.table)).all()
        return Check(
            bool(agrees) and network.is_nonoverlapping,
            "the result is nonoverlapping and gives every row its label",
        )
