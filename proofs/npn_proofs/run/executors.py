"""Where jobs run: here, or on a cluster. `guard.processes` has the local workers."""

from __future__ import annotations

import asyncio
import pickle
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, InvalidStateError, wait
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, TypeVar

import cloudpickle

from npn.errors import InvalidInput
from npn.extras import optional

T = TypeVar("T")

_CONNECT_SECONDS = 10
_CLOSE_SECONDS = 2
_TICK_SECONDS = 0.25
_SILENT_TICKS = 120
"""A scheduler that is silent for so long is lost. A clock would also count our own pauses."""


class InProcess(Executor):
    """Runs each job at once, here."""

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        future: Future[T] = Future()
        future.set_result(fn(*args, **kwargs))
        return future


class SchedulerLost(BrokenExecutor):
    """No job will be answered any more."""


@contextmanager
def cluster(address: str, say: Callable[[str], None]) -> Iterator[Executor]:
    """Dask gives the jobs of a worker that dies to another."""
    distributed = optional("distributed")
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InvalidInput(f"no Dask scheduler answers at {address}: {error}") from None
    executor = Cluster(client)
    try:
        if executor.count_workers() == 0:
            say(f"The scheduler at {address} has no worker; waiting for one to join.")
        threading.Thread(target=executor.watch, daemon=True).start()
        yield executor
    finally:
        executor.shutdown()


class Cluster(Executor):
    """Its workers outlive the audit.

    Dask may never answer a job if the scheduler is lost. So the futures are our own, and `watch`
    fails those that are still open.
    """

    def __init__(self, client: Any) -> None:
        self._client, self._executor = client, client.get_executor(pure=False)
        self._ended: Future[None] = Future()

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        ours: Future[T] = Future()
        self._ended.add_done_callback(lambda _: _fail(ours))  # at once, if it has ended
        if not ours.done():
            # As bytes, or the scheduler would import this package, and be silent all that while.
            call = cloudpickle.dumps(partial(fn, *args, **kwargs))
            theirs = self._executor.submit(lambda: pickle.loads(call)())
            theirs.add_done_callback(partial(_hand_on, ours))
        return ours

    def watch(self) -> None:
        while not wait([self._ended], _TICK_SECONDS).done:
            self.count_workers()

    def count_workers(self) -> int | None:
        """Ask the scheduler. If it does not answer, that ends every job."""

        async def ask() -> int:
            return len(await self._client.scheduler.ncores())

        with suppress(Exception):  # Dask has many ways to say that it has no scheduler
            answer = asyncio.run_coroutine_threadsafe(ask(), self._client.loop.asyncio_loop)
            for _ in range(_SILENT_TICKS):
                if self._client.status != "running":
                    break
                if wait([answer], _TICK_SECONDS).done:
                    return answer.result()
        self._end()
        return None

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._end()
        with suppress(Exception):  # the results are in, whatever has become of the scheduler
            self._client.close(timeout=_CLOSE_SECONDS)

    def _end(self) -> None:
        with suppress(InvalidStateError):
            self._ended.set_result(None)


def _hand_on(ours: Future[T], theirs: Future[T]) -> None:
    with suppress(InvalidStateError):  # the scheduler's loss has been noticed first
        if theirs.cancelled():  # which is what Dask does to the jobs of a lost scheduler
            _fail(ours)
        elif (error := theirs.exception()) is not None:
            ours.set_exception(error)
        else:
            ours.set_result(theirs.result())


def _fail(job: Future[T]) -> None:
    with suppress(InvalidStateError):  # it has its answer
        job.set_exception(SchedulerLost("the Dask scheduler is lost"))
