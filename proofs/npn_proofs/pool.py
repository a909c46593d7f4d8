"""Running jobs on worker processes that can be stopped at any moment."""

from __future__ import annotations

import signal
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future, as_completed
from contextlib import contextmanager, suppress
from tempfile import TemporaryDirectory

from npn_proofs.jobs import Job
from npn_proofs.outcome import Outcome
from npn_proofs.solver import SolverSettings

_GRACE_SECONDS = 0.5  # for a solver that has hit the deadline to hand back its query


@contextmanager
def local_pool(workers: int) -> Iterator[Executor]:
    import loky

    with TemporaryDirectory() as scratch:
        pool = loky.ProcessPoolExecutor(
            workers,
            initializer=prepare_worker,
            env={
                "HYPOTHESIS_STORAGE_DIRECTORY": scratch,
                "TMPDIR": scratch,
                "OMP_NUM_THREADS": "1",
            },
        )
        try:
            yield pool
        finally:
            pool.shutdown(kill_workers=True)


def prepare_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C, and ends the workers
    # Hypothesis draws on constants from the modules that are loaded, so all workers load the same.
    from npn_proofs import plan  # noqa: F401
    from npn_spec.catalog import built_in_claims

    built_in_claims()


def run_jobs(
    jobs: Sequence[Job],
    executor: Executor,
    settings: SolverSettings,
    on_done: Callable[[], None] = lambda: None,
) -> list[list[Outcome]]:
    """The outcomes of each job, in order. A job that failed or ran late is undecided."""
    order = sorted(range(len(jobs)), key=lambda position: -jobs[position].weight)
    futures = {position: executor.submit(jobs[position].run, settings) for position in order}
    with suppress(TimeoutError):
        for _ in as_completed(futures.values(), _seconds_left(settings)):
            on_done()
    return [_outcomes(job, futures[position]) for position, job in enumerate(jobs)]


def _seconds_left(settings: SolverSettings) -> float | None:
    left = settings.deadline + _GRACE_SECONDS - time.time()
    return None if left > 1e9 else max(left, 0)


def _outcomes(job: Job, future: Future[list[Outcome]]) -> list[Outcome]:
    if not future.done():
        return job.given_up("the time ran out")
    try:
        return future.result()
    except Exception as error:
        return job.given_up(f"a worker failed with {type(error).__name__}: {error}")
