"""Running rounds of jobs. Each that is started gets an outcome, even if it fails or is late."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future
from dataclasses import dataclass, replace
from functools import cache
from importlib.metadata import version
from queue import Empty, SimpleQueue
from typing import NamedTuple, TypeAlias

from npn.deadline import hard_time_limit, seconds_left, time_limit
from npn_proofs.engines.outcomes import Counterexample, GaveUp, Outcome
from npn_proofs.guard.processes import in_a_new_process
from npn_proofs.guard.trial import FaultyClaim
from npn_proofs.run import plan  # noqa: F401  (so that every worker has every engine loaded)
from npn_proofs.run.executors import Cluster, InProcess, SchedulerLost
from npn_proofs.run.jobs import Inquiry, Job, Rounds
from npn_proofs.smt.solver import SolverSettings

Progress: TypeAlias = Callable[[int, int], None]
"""Is told, at least once a second, how many jobs are done and how many have been planned so far."""

_TICK_SECONDS = 1.0
_GRACE_SECONDS = 0.5  # for a solver that has hit the deadline to hand back its query
_AN_INSTANT = 1e-9
_LATE = "the time ran out"
_FIRST_SHARE, _SHORTEST_TRY_SECONDS = 0.1, 1.0


class Answers(NamedTuple):
    """All that the jobs have found about one claim."""

    claim: str
    outcomes: dict[Inquiry, list[Outcome]]
    """In the order of the plan, whichever job ended first."""
    seconds: float
    """That its jobs took, added up. Claims that share a job share its time."""


def run_rounds(
    planned: Sequence[Rounds], executor: Executor, settings: SolverSettings, progress: Progress
) -> Iterator[Answers]:
    """The answers for each claim that has a job, as soon as the last of its jobs has ended.

    The work stops at the enclosing `time_limit`. So that a hard query starves no other work, each
    gets only a share of the time at first. Those that need more get the rest, after all else.
    """
    finished: SimpleQueue[_Series] = SimpleQueue()
    every = [_Series(rounds, executor, settings, finished) for rounds in planned]
    unanswered: dict[str, list[_Series]] = {}
    for series in every:
        series.start_next_round()
        for claim in series.claims:
            unanswered.setdefault(claim, []).append(series)
    done = 0
    while any(series.running for series in every):
        progress(done, sum(len(series.started) for series in every))
        if (left := seconds_left() + _GRACE_SECONDS) <= 0:
            break
        try:
            latest = finished.get(timeout=min(left, _TICK_SECONDS))
        except Empty:
            continue
        latest.note_a_finished_job()
        done += 1
        if seconds_left() > 0 and not any(series.running for series in every):
            for series in every:
                series.retry_hurried_jobs()
        for claim in latest.claims:
            if all(series.has_ended for series in unanswered[claim]):
                yield _answers(claim, unanswered.pop(claim))
    yield from (_answers(claim, its_series) for claim, its_series in unanswered.items())


def _answers(claim: str, its_series: Sequence[_Series]) -> Answers:
    outcomes: dict[Inquiry, list[Outcome]] = {}
    for series in its_series:
        for inquiry, outcome in series.results():
            if inquiry.claim == claim:
                outcomes.setdefault(inquiry, []).append(outcome)
    seconds = (each.seconds / len(x.claims) for x in its_series for each in x.started)
    return Answers(claim, outcomes, sum(seconds))


class _Done(NamedTuple):
    outcomes: Sequence[Outcome]
    seconds: float


class _Started(NamedTuple):
    job: Job
    future: Future[_Done]

    def results(self) -> list[tuple[Inquiry, Outcome]]:
        if not self.future.done():
            return self._given_up(_LATE)
        try:
            return list(zip(self.job.inquiries, self.future.result().outcomes, strict=True))
        except FaultyClaim:
            raise
        except SchedulerLost as error:
            return self._given_up(str(error))
        except (Exception, SystemExit) as error:  # a job's exit code must not become the audit's
            return self._given_up(f"a worker failed with {type(error).__name__}: {error}")

    @property
    def seconds(self) -> float:
        future = self.future
        has_a_result = future.done() and not future.cancelled() and future.exception() is None
        return future.result().seconds if has_a_result else 0

    @property
    def was_hurried(self) -> bool:
        return any(isinstance(each, GaveUp) and each.was_hurried for _, each in self.results())

    @property
    def has_lost_its_workers(self) -> bool:
        return not self.future.cancelled() and isinstance(self.future.exception(), BrokenExecutor)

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

    @property
    def claims(self) -> list[str]:
        """Those that its first job is about, as all its jobs are."""
        return list(dict.fromkeys(x.claim for each in self.started[:1] for x in each.job.inquiries))

    @property
    def has_ended(self) -> bool:
        return not self.running and not self._to_retry()

    def start_next_round(self) -> None:
        for job in self._next_round():
            self.started.append(self._start(job, is_hurried=job.asks_a_solver))

    def retry_hurried_jobs(self) -> None:
        for position in self._to_retry():
            self.started[position] = self._start(self.started[position].job, is_hurried=False)

    def _to_retry(self) -> list[int]:
        hurried = [position for position, each in enumerate(self.started) if each.was_hurried]
        return hurried if hurried and not self._is_over() else []

    def _start(self, job: Job, *, is_hurried: bool) -> _Started:
        call = _Call(job, self._settings, time.time() + seconds_left(), _release(), is_hurried)
        future = self._submit(job, call)
        self.running += 1
        future.add_done_callback(lambda _: self._finished.put(self))
        return _Started(job, future)

    def note_a_finished_job(self) -> None:
        self.running -= 1
        if not self.running and not self._is_over():
            self.start_next_round()

    def results(self) -> list[tuple[Inquiry, Outcome]]:
        results = self._results_so_far()
        if self.running and not any(isinstance(outcome, GaveUp) for _, outcome in results):
            # The time ran out just as a round ended. The next round must not go missing.
            for job in self._next_round():
                results += _Started(job, Future()).results()
        return results

    def _results_so_far(self) -> list[tuple[Inquiry, Outcome]]:
        return [result for each in self.started for result in each.results()]

    def _next_round(self) -> Sequence[Job]:
        so_far = self._results_so_far()
        for jobs in self._rounds:
            if wanted := [x for x in jobs if not (x.is_spared_by and x.is_spared_by(so_far))]:
                return wanted
        return []

    def _is_over(self) -> bool:
        return self._has_counterexample() or any(each.has_lost_its_workers for each in self.started)

    def _has_counterexample(self) -> bool:
        """To what the series is about. That a premise is needed does not end it."""
        results = self.results()
        subject = results[0][0].dropped
        return any(
            isinstance(outcome, Counterexample) and inquiry.dropped == subject
            for inquiry, outcome in results
        )

    def _submit(self, job: Job, call: _Call) -> Future[_Done]:
        try:
            if job.imports_users_code and isinstance(self._executor, Cluster):
                return self._executor.submit(in_a_new_process(call))
            if not job.stays_here:
                return self._executor.submit(call)
            with hard_time_limit(max(seconds_left(), _AN_INSTANT)):  # it may never return
                return InProcess().submit(call)
        except (Exception, SystemExit) as error:  # a pool in which a worker has died takes no more
            failed: Future[_Done] = Future()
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
    is_hurried: bool

    def __call__(self) -> _Done:
        start = time.monotonic()
        return _Done(self._run(), time.monotonic() - start)

    def _run(self) -> Sequence[Outcome]:
        if self.release != _release():
            return self.job.given_up(f"a worker has npn-audit {_release()}, not {self.release}")
        if (seconds := self.deadline - time.time()) <= 0:
            return self.job.given_up(_LATE)
        share = max(_FIRST_SHARE * seconds, _SHORTEST_TRY_SECONDS)
        with time_limit(seconds):
            if self.is_hurried and share < min(seconds, self.settings.seconds):
                return self._run_in_a_hurry(share)
            return self.job.run(self.settings)

    def _run_in_a_hurry(self, seconds_to_a_query: float) -> list[Outcome]:
        start = time.monotonic()
        outcomes = self.job.run(replace(self.settings, seconds=seconds_to_a_query))
        # A job that gives up much sooner has another reason, and would only do so again.
        was_hurried = time.monotonic() - start > seconds_to_a_query / 2
        return [
            replace(each, was_hurried=was_hurried) if isinstance(each, GaveUp) else each
            for each in outcomes
        ]
