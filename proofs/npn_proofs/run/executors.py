"""Where jobs run: here, or on a cluster. `guard.processes` has the local workers."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from typing import Any, TypeVar

from npn.errors import InvalidInput
from npn.extras import optional

T = TypeVar("T")

_CONNECT_SECONDS = 10


class InProcess(Executor):
    """Runs each job at once, here."""

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        future: Future[T] = Future()
        future.set_result(fn(*args, **kwargs))
        return future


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
        yield Cluster(client)


class Cluster(Executor):
    """Its workers outlive the audit."""

    def __init__(self, client: Any) -> None:
        self._client, self._executor = client, client.get_executor(pure=False)

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        if self._client.status != "running":  # Dask would take the job, and never answer
            raise ConnectionError("the scheduler is gone")
        future: Future[T] = self._executor.submit(fn, *args, **kwargs)
        return future
