"""Worker processes that can be stopped at any moment, and that never outlive their parent."""

from __future__ import annotations

import multiprocessing
import os
import shutil
import signal
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from tempfile import TemporaryDirectory

_ORPHAN_SECONDS = 0.25


@contextmanager
def local_pool(workers: int) -> Iterator[Executor]:
    import loky

    multiprocessing.current_process().daemon = False  # or a worker of Dask could start none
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
