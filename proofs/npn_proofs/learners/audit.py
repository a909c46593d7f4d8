"""A learner as a claim: run on hard and generated cases, in a process that can be ended."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import ExitStack, suppress
from functools import partial
from typing import Self

from npn.deadline import OutOfTime, check_time, seconds_to_wait, time_limit
from npn.errors import InvalidInput
from npn.network.model import Network
from npn.network.parts import Input
from npn.network.tidy import renamed
from npn_proofs.jobs import Inquiry
from npn_proofs.learners import trial
from npn_proofs.learners.hard_cases import hard_cases
from npn_proofs.outcome import Outcome
from npn_proofs.pool import local_pool
from npn_proofs.sampled.engine import first_failure, too_few
from npn_proofs.sampled.runs import shrink
from npn_proofs.sampled.tasks import smaller_tasks, varied_tasks
from npn_proofs.scope import CASE_SECONDS
from npn_proofs.verdicts import Finding, judge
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
                if value is not None and value < 1e300
            ),
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def audit(self, cases: int, seed: int, advance: Callable[[], None]) -> Finding:
        try:
            outcome = self._search(cases, seed, advance)
        except OutOfTime:
            outcome = Outcome(counts={"cases": len(self._known)}, undecided="the time ran out")
        return judge(self.claim, {Inquiry(self.claim.id, "sampled"): [outcome]})

    def faults(self, task: Task) -> dict[str, str]:
        """Each task runs once, so even a learner that is random is reported as it behaved."""
        if task not in self._known:
            self._known[task] = self._run(_by_position(task), self._seconds)
        return self._known[task]

    def _search(self, cases: int, seed: int, advance: Callable[[], None]) -> Outcome:
        failures: list[Task] = []
        is_late = False

        def try_on(task: Task) -> bool:
            nonlocal is_late
            try:
                if not failures and task not in self._known:
                    failures.extend([task] * bool(self.faults(task)))
                    advance()
            except OutOfTime:
                is_late = True
            return True  # Hypothesis's own shrinking would run the learner far more often

        def is_enough() -> bool:
            return bool(failures) or is_late or len(self._known) >= cases

        for task in hard_cases():
            try_on(_by_position(task))
        if not is_enough():
            first_failure(varied_tasks(), try_on, is_enough, seed, draws=20 * cases)
        if failures:
            return Outcome(counterexample=self._shrunk(failures[0]))
        check_time()
        count = len(self._known)
        return Outcome(counts={"cases": count}, vacuous=too_few(count) if count < cases else None)

    def _shrunk(self, task: Task) -> Task:
        """A smaller task that breaks a requirement that this one does."""
        broken, best = self.faults(task).keys(), task

        def fails(smaller: Task) -> bool:
            nonlocal best
            # Waiting out every hang would leave no time to shrink, so only the last gets it all.
            faults = self._run(smaller, self._seconds / 10) if "ends" in broken else None
            if is_broken := bool(broken & (self.faults(smaller) if faults is None else faults)):
                best = smaller
            return is_broken

        with suppress(OutOfTime), time_limit(_SHRINK_SECONDS):
            shrink(task, lambda each: map(_by_position, smaller_tasks(each)), fails)
        with suppress(OutOfTime):
            return best if self.faults(best) else task
        return task

    def _run(self, task: Task, seconds: float) -> dict[str, str]:
        future = self._worker().submit(trial.faults, self._reference, task, self._max_queries)
        start = time.monotonic()
        try:
            return future.result(seconds_to_wait(min(seconds, 1e6)))
        except TimeoutError:
            self._stop()
            if time.monotonic() - start < seconds:
                raise OutOfTime from None
            return {"ends": f"it still ran after {seconds:g} seconds"}
        except BrokenExecutor:
            self._stop()
            return {"returns": "its process died"}

    def _worker(self) -> Executor:
        if self._pool is None:
            self._pool = self._stack.enter_context(local_pool(1))
            loading = self._pool.submit(trial.load, self._reference)
            try:
                loading.result(seconds_to_wait(_IMPORT_SECONDS))
            except (TimeoutError, BrokenExecutor):
                self._stop()
                check_time()
                raise InvalidInput(f"importing {self._reference} hangs, or ends Python") from None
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
