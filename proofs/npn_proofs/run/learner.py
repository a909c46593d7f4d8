"""A learner as a claim: run on hard and generated cases, in a process that can be ended."""

from __future__ import annotations

from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import ExitStack, suppress
from functools import partial
from typing import Self

from npn.deadline import OutOfTime, check_time, seconds_left, seconds_to_wait, time_limit
from npn.errors import InvalidInput
from npn.network.model import Network
from npn.network.parts import Input
from npn.network.tidy import renamed
from npn_proofs.cases.random_tasks import varied_tasks
from npn_proofs.cases.shrinking import smaller_tasks
from npn_proofs.engines.drawing import Cases, draw_until
from npn_proofs.engines.outcomes import Counterexample, GaveUp, Outcome
from npn_proofs.engines.runs import DRAWS_PER_CASE, shrink
from npn_proofs.run import trial
from npn_proofs.run.executors import local_pool
from npn_proofs.run.jobs import Engine, Inquiry
from npn_proofs.run.pool import Progress
from npn_proofs.run.scope import CASE_SECONDS
from npn_proofs.run.verdicts import Judgement, judge
from npn_proofs.witnesses.hard_cases import hard_cases
from npn_proofs.witnesses.witness import NO_LIMIT
from npn_spec.claims import Check, RunClaim
from npn_spec.tasks import Task

_REQUIREMENTS = {
    "returns": "the learner returns an npn.Network",
    "ends": "the learner ends in time",
    "agrees": "the result agrees with the sample",
    "nonoverlapping": "the result is nonoverlapping",
    "domain": "queries use only values from their column of the sample",
    "budget": "queries stay within the budget",
}
_IMPORT_SECONDS = _SHRINK_SECONDS = 60
_LONGEST_WAIT = 1e6  # seconds; the system's timer may refuse more


class Learner:
    """A context that keeps one worker for as long as the user's function lets it live."""

    def __init__(
        self, reference: str, *, max_queries: int | None = None, case_timeout: float | None = None
    ) -> None:
        self._reference, self._max_queries = reference, max_queries
        self._seconds = case_timeout or CASE_SECONDS
        limits = {"max_queries": max_queries, "case_timeout": case_timeout}
        self._stack = ExitStack()
        self._pool: Executor | None = None
        self._known: dict[Task, dict[str, str]] = {}
        self.claim = RunClaim(
            id="learner",
            place=reference,
            summary="The learner fits each sample with a nonoverlapping network, by fair queries.",
            expect="tested",
            body=partial(_checks, self),
            over=Task,
            limits=tuple(
                (name, value)
                for name, value in limits.items()
                if value is not None and value < NO_LIMIT
            ),
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def audit(self, cases: int, seed: int, progress: Progress) -> Judgement:
        try:
            outcome = self._outcome(cases, seed, progress)
        except OutOfTime:
            outcome = GaveUp("the time ran out", coverage=Cases(len(self._known)))
        return judge(self.claim, {Inquiry(self.claim.id, Engine.SAMPLED): [outcome]})

    def faults(self, task: Task) -> dict[str, str]:
        """Each task runs once, so even a learner that is random is reported as it behaved."""
        if task not in self._known:
            self._known[task] = self._run(_by_position(task), self._seconds)
        return self._known[task]

    def _outcome(self, cases: int, seed: int, progress: Progress) -> Outcome:
        failed: Task | None = None

        def is_enough() -> bool:
            return failed is not None or seconds_left() <= 0 or len(self._known) >= cases

        def try_on(task: Task) -> None:
            nonlocal failed
            with suppress(OutOfTime):  # Hypothesis would take it for a failure
                if failed is None and self.faults(task):
                    failed = task
            progress(len(self._known), cases)

        for task in hard_cases():
            try_on(_by_position(task))
        draw_until(varied_tasks(), try_on, is_enough, seed, draws=DRAWS_PER_CASE * cases)
        if failed is not None:
            return Counterexample(self._shrunk(failed))
        check_time()
        return Cases(len(self._known)).judged(needed=cases)

    def _shrunk(self, task: Task) -> Task:
        """A smaller task that breaks a requirement that this one does."""
        broken, best = self.faults(task).keys(), task

        def still_fails(smaller: Task) -> bool:
            nonlocal best
            # Waiting out every hang would leave no time to shrink, so only the last gets it all.
            is_hang = "ends" in broken
            faults = self._run(smaller, self._seconds / 10) if is_hang else self.faults(smaller)
            if broken.isdisjoint(faults):
                return False
            best = smaller
            return True

        with suppress(OutOfTime), time_limit(_SHRINK_SECONDS):
            shrink(task, lambda each: map(_by_position, smaller_tasks(each)), still_fails)
        with suppress(OutOfTime):
            return best if self.faults(best) else task
        return task

    def _run(self, task: Task, seconds: float) -> dict[str, str]:
        worker = self._worker()
        # Before the task is handed over: one that nobody waited for would delay the next.
        wait = seconds_to_wait(min(seconds, _LONGEST_WAIT))
        future = worker.submit(trial.faults, self._reference, task, self._max_queries)
        try:
            return future.result(wait)
        except TimeoutError:
            self._stop()
            if wait < seconds:
                raise OutOfTime from None
            return {"ends": f"it still ran after {seconds:g} seconds"}
        except BrokenExecutor:
            self._stop()
            return {"returns": "its process died"}

    def _worker(self) -> Executor:
        if self._pool is None:
            pool = self._stack.enter_context(local_pool(1))
            try:
                pool.submit(trial.load, self._reference).result(seconds_to_wait(_IMPORT_SECONDS))
            except (TimeoutError, BrokenExecutor):
                self._stop()
                check_time()
                raise InvalidInput(f"importing {self._reference} hangs, or ends Python") from None
            self._pool = pool  # only now, or a task would be blamed for the import
        return self._pool

    def _stop(self) -> None:
        self._stack.close()
        self._pool = None


def _checks(learner: Learner, task: Task) -> Iterator[Check]:
    faults = learner.faults(task)
    for name, requirement in _REQUIREMENTS.items():
        yield Check(name not in faults, f"{requirement}, but {faults.get(name)}")


def _by_position(task: Task) -> Task:
    """With the inputs named x0, x1, ..., as the learner will name the columns of an array."""
    target = task.target
    names = {name: f"x{k}" for k, name in enumerate(target.names)}
    names |= {unit.name: f"u{k}" for k, unit in enumerate(target.units, 1)}
    inputs = [Input(names[each.name], each.type) for each in target.inputs]
    units = [renamed(unit, names) for unit in target.units]
    return Task(Network(inputs, units, names[target.output]), task.rows)
