"""Running jobs here, on worker processes that can be stopped at any moment, or on a cluster."""

from __future__ import annotations

import signal
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future, as_completed
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from npn.errors import InvalidInput
from npn.extras import optional
from npn_proofs.jobs import Job
from npn_proofs.outcome import Outcome
from npn_proofs.solver import SolverSettings
from npn_spec.catalog import built_in_claims

T = TypeVar("T")

_CONNECT_SECONDS = 10
_GRACE_SECONDS = 0.5  # for a solver that has hit the deadline to hand back its query


@contextmanager
def local_pool(workers: int) -> Iterator[Executor]:
    import loky

    with TemporaryDirectory() as scratch:
        pool = loky.ProcessPoolExecutor(
            workers,
            initializer=_ignore_interrupts,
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


def _ignore_interrupts() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C, and ends the workers


@contextmanager
def cluster(address: str) -> Iterator[Executor]:
    """Dask gives the jobs of a worker that dies to another."""
    distributed = optional("distributed")
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InvalidInput(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        yield client.get_executor(pure=False)


class InProcess(Executor):
    """Runs each job at once, here."""

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        future: Future[T] = Future()
        future.set_result(fn(*args, **kwargs))
        return future


def run_jobs(
    jobs: Sequence[Job],
    executor: Executor,
    settings: SolverSettings,
    on_done: Callable[[], None] = lambda: None,
) -> list[list[Outcome]]:
    """The outcomes of each job, in order. A job that failed or ran late is undecided."""
    order = sorted(range(len(jobs)), key=lambda position: -jobs[position].weight)
    futures = {
        position: executor.submit(_Call(jobs[position], settings, _release())) for position in order
    }
    with suppress(TimeoutError):
        for _ in as_completed(futures.values(), _seconds_left(settings)):
            on_done()
    return [_outcomes(job, futures[position]) for position, job in enumerate(jobs)]


@cache
def _release() -> str:
    return version("npn-audit")


@dataclass(frozen=True)
class _Call:
    """One opaque callable, since Dask would look inside arguments."""

    job: Job
    settings: SolverSettings
    release: str

    def __call__(self) -> list[Outcome]:
        if self.release != _release():
            return self.job.given_up(f"a worker has npn-audit {_release()}, not {self.release}")
        # Hypothesis draws on constants from the modules that are loaded, so all load the same.
        from npn_proofs import plan  # noqa: F401

        built_in_claims()
        return self.job.run(self.settings)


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
