"""Running rounds of jobs. Each that is started gets an outcome, even if it fails or is late."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from queue import Empty, SimpleQueue
from typing import NamedTuple, TypeAlias

from npn.deadline import hard_time_limit, seconds_left, time_limit
from npn_proofs.engines.outcomes import Counterexample, GaveUp, Outcome
from npn_proofs.guard.processes import in_a_new_process
from npn_proofs.guard.trial import FaultyClaim
from npn_proofs.run import plan  # noqa: F401  (so that every worker has every engine loaded)
from npn_proofs.run.executors import Cluster, InProcess
from npn_proofs.run.jobs import Inquiry, Job, Rounds
from npn_proofs.smt.solver import SolverSettings

Progress: TypeAlias = Callable[[int, int], None]
"""Is told, at least once a second, how many jobs are done and how many have been planned so far."""

_TICK_SECONDS = 1.0
_GRACE_SECONDS = 0.5  # for a solver that has hit the deadline to hand back its query
_AN_INSTANT = 1e-9
_LATE = "the time ran out"


def run_rounds(
    planned: Sequence[Rounds], executor: Executor, settings: SolverSettings, progress: Progress
) -> dict[Inquiry, list[Outcome]]:
    """The outcomes of each inquiry, in the order of the plan, whichever job ended first.

    The work stops at the enclosing `time_limit`.
    """
    finished: SimpleQueue[_Series] = SimpleQueue()
    every = [_Series(rounds, executor, settings, finished) for rounds in planned]
    for series in every:
        series.start_next_round()
    done = 0
    while any(series.running for series in every):
        progress(done, sum(len(series.started) for series in every))
        if (left := seconds_left() + _GRACE_SECONDS) <= 0:
            break
        try:
            finished.get(timeout=min(left, _TICK_SECONDS)).note_a_finished_job()
            done += 1
        except Empty:
            continue
    outcomes: dict[Inquiry, list[Outcome]] = {}
    for series in every:
        for inquiry, outcome in series.results():
            outcomes.setdefault(inquiry, []).append(outcome)
    return outcomes


class _Started(NamedTuple):
    job: Job
    future: Future[Sequence[Outcome]]

    def results(self) -> list[tuple[Inquiry, Outcome]]:
        if not self.future.done():
            return self._given_up(_LATE)
        try:
            return list(zip(self.job.inquiries, self.future.result(), strict=True))
        except FaultyClaim:
            raise
        except (Exception, SystemExit) as error:  # a job's exit code must not become the audit's
            return self._given_up(f"a worker failed with {type(error).__name__}: {error}")

    def _given_up(self, reason: str) -> list[tuple[Inquiry, Outcome]]:
        return [(inquiry, GaveUp(reason)) for inquiry in self.job.inquiries]


class _Series:
    """One claim's way through its rounds."""

    def __init__(
        self,
        rounds: Rounds,
        executor: Executor,
        settings: SolverSettings,
        finished: SimpleQueue[_Series],
    ) -> None:
        self._rounds, self._executor = iter(rounds), executor
        self._settings, self._finished = settings, finished
        self.started: list[_Started] = []
        self.running = 0
        """The jobs of the current round that are not yet known to have ended."""

    def start_next_round(self) -> None:
        for job in self._next_round():
            self.started.append(_Started(job, self._submit(job)))
            self.running += 1
            self.started[-1].future.add_done_callback(lambda _: self._finished.put(self))

    def note_a_finished_job(self) -> None:
        self.running -= 1
        if not self.running and not self._has_counterexample():
            self.start_next_round()

    def results(self) -> list[tuple[Inquiry, Outcome]]:
        results = [result for each in self.started for result in each.results()]
        if self.running and not any(isinstance(outcome, GaveUp) for _, outcome in results):
            # The time ran out just as a round ended. The next round must not go missing.
            for job in self._next_round():
                results += _Started(job, Future()).results()
        return results

    def _next_round(self) -> Sequence[Job]:
        return next((jobs for jobs in self._rounds if jobs), [])

    def _has_counterexample(self) -> bool:
        """To what the series is about. That a premise is needed does not end it."""
        results = self.results()
        subject = results[0][0].dropped
        return any(
            isinstance(outcome, Counterexample) and inquiry.dropped == subject
            for inquiry, outcome in results
        )

    def _submit(self, job: Job) -> Future[Sequence[Outcome]]:
        call = _Call(job, self._settings, time.time() + seconds_left(), _release())
        try:
            if job.imports_users_code and isinstance(self._executor, Cluster):
                return self._executor.submit(in_a_new_process(call))
            if not job.stays_here:
                return self._executor.submit(call)
            with hard_time_limit(max(seconds_left(), _AN_INSTANT)):  # it may never return
                return InProcess().submit(call)
        except (Exception, SystemExit) as error:  # a pool in which a worker has died takes no more
            failed: Future[Sequence[Outcome]] = Future()
            failed.set_exception(error)
            return failed


@cache
def _release() -> str:
    return version("npn-audit")


@dataclass(frozen=True)
class _Call:
    """A job as one opaque callable, since Dask would look inside arguments."""

    job: Job
    settings: SolverSettings
    deadline: float
    """By the wall clock, which is the only one that two machines share."""
    release: str

    def __call__(self) -> Sequence[Outcome]:
        if self.release != _release():
            return self.job.given_up(f"a worker has npn-audit {_release()}, not {self.release}")
        if (seconds := self.deadline - time.time()) <= 0:
            return self.job.given_up(_LATE)
        with time_limit(seconds):
            return self.job.run(self.settings)
