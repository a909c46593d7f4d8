"""Workers for only that work which pays for their start, and for their memory."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from statistics import median_low
from typing import Any, TypeVar

from npn_proofs.run.executors import InProcess
from npn_proofs.run.pool import Progress

T = TypeVar("T")

_WORTH_SHARING_SECONDS = 20  # a worker takes some seconds to import a library and read a model
_JOBS_TO_JUDGE_BY = 2  # the first also fills the caches
_TICK_SECONDS = 1


class HereAtFirst(Executor):
    """It runs jobs here, until those that are left promise to take long. Then it starts workers."""

    def __init__(
        self, planned: int, start_workers: Callable[[], Executor] | None, progress: Progress
    ) -> None:
        self._planned, self._start_workers, self._progress = planned, start_workers, progress
        self._workers: Executor | None = None
        self._durations: list[float] = []

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        if self._workers is None and self._start_workers is not None and self._would_sharing_pay():
            self._workers = self._start_workers()
        if self._workers is not None:
            return self._workers.submit(fn, *args, **kwargs)
        start = time.process_time()  # by the clock, a busy machine would seem to need more workers
        with self._showing_progress():
            future = InProcess().submit(fn, *args, **kwargs)
        self._durations.append(time.process_time() - start)
        return future

    def _would_sharing_pay(self) -> bool:
        left = self._planned - len(self._durations)
        if left < 2 or len(self._durations) < _JOBS_TO_JUDGE_BY:
            return False
        return median_low(self._durations) * left > _WORTH_SHARING_SECONDS

    @contextmanager
    def _showing_progress(self) -> Iterator[None]:
        """From a thread, since this one is busy with the job."""
        done, has_ended = min(len(self._durations), self._planned), threading.Event()

        def tick() -> None:
            while not has_ended.wait(_TICK_SECONDS):
                self._progress(done, self._planned)

        self._progress(done, self._planned)
        ticker = threading.Thread(target=tick, daemon=True)
        ticker.start()
        try:
            yield
        finally:
            has_ended.set()
            ticker.join()
