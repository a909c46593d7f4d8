"""Where jobs run: here, on worker processes that can be stopped at any moment, or on a cluster."""

from __future__ import annotations

import os
import shutil
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from npn.errors import InvalidInput
from npn.extras import optional

T = TypeVar("T")

_CONNECT_SECONDS = 10
_ORPHAN_SECONDS = 0.25


class InProcess(Executor):
    """Runs each job at once, here."""

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        future: Future[T] = Future()
        future.set_result(fn(*args, **kwargs))
        return future


@contextmanager
def local_pool(workers: int) -> Iterator[Executor]:
    import loky

    with TemporaryDirectory() as scratch:
        pool = loky.ProcessPoolExecutor(
            workers,
            initializer=_start_worker,
            initargs=(os.getpid(), scratch),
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


def _start_worker(parent: int, scratch: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C, and ends the workers
    threading.Thread(target=_end_with, args=(parent, scratch), daemon=True).start()


def _end_with(parent: int, scratch: str) -> None:
    """A parent that is killed outright cannot end its workers, so they watch it."""
    while os.getppid() == parent:
        time.sleep(_ORPHAN_SECONDS)
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(1)


@contextmanager
def cluster(address: str, say: Callable[[str], None]) -> Iterator[Executor]:
    """Dask gives the jobs of a worker that dies to another."""
    distributed = optional("distributed")
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InvalidInput(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        if not client.nthreads():
            say(f"The scheduler at {address} has no worker; waiting for one to join.")
        yield _Cluster(client)


class _Cluster(Executor):
    def __init__(self, client: Any) -> None:
        self._client, self._executor = client, client.get_executor(pure=False)

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        if self._client.status != "running":  # Dask would take the job, and never answer
            raise ConnectionError("the scheduler is gone")
        future: Future[T] = self._executor.submit(fn, *args, **kwargs)
        return future
