"""Worker processes that can be stopped at any moment, and that never outlive their parent."""

from __future__ import annotations

import gc
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from tempfile import TemporaryDirectory
from typing import Any

import cloudpickle

from npn.processes import descendants, kill_all

_ORPHAN_SECONDS = 0.25
_HYPOTHESIS_CACHE = "HYPOTHESIS_STORAGE_DIRECTORY"
_REMOVE_A_FOLDER = "import shutil, sys; shutil.rmtree(sys.argv[1], ignore_errors=True)"
_NEW_OBJECTS_TO_A_COLLECTION = 10_000  # with Python's 700, a tenth of the time goes on collecting


@contextmanager
def local_pool(workers: int) -> Iterator[Executor]:
    import loky

    multiprocessing.current_process().daemon = False  # or a worker of Dask could start none
    _start_a_quiet_tracker()
    with TemporaryDirectory() as scratch:
        pool = loky.ProcessPoolExecutor(
            workers,
            initializer=_start_worker,
            initargs=(os.getpid(), scratch),
            env={
                _HYPOTHESIS_CACHE: os.environ.get(_HYPOTHESIS_CACHE, scratch),
                "TMPDIR": scratch,
                "OMP_NUM_THREADS": "1",
            },
        )
        try:
            yield pool
        finally:
            pool.shutdown(kill_workers=True)


def _start_a_quiet_tracker() -> None:
    """It frees the locks of a killed worker's own pool, which is as planned and no leak."""
    from loky.backend import resource_tracker

    sys.warnoptions.append("ignore:resource_tracker")  # a new Python is started with these
    try:
        resource_tracker.ensure_running()
    finally:
        sys.warnoptions.pop()


def in_a_new_process(work: Callable[[], Any]) -> Callable[[], Any]:
    """For a worker that outlives the audit, and would keep the code that it first imported.

    The work and its result travel as bytes, so neither the worker nor its scheduler imports them.
    """
    return partial(_start_and_run, cloudpickle.dumps(work), os.getcwd())


@dataclass(frozen=True)
class _Sealed:
    """A pickled result, which turns back into that result in the process that it is sent to."""

    content: bytes

    def __reduce__(self) -> tuple[Callable[[bytes], Any], tuple[bytes]]:
        return pickle.loads, (self.content,)


def _start_and_run(work: bytes, folder: str) -> _Sealed:
    with local_pool(1) as pool:
        return _Sealed(pool.submit(_run_in, folder, work).result())


def _run_in(folder: str, work: bytes) -> bytes:
    with suppress(OSError):  # another machine need not have the audit's working folder
        os.chdir(folder)
    return bytes(cloudpickle.dumps(pickle.loads(work)()))


def _start_worker(parent: int, scratch: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C, and ends the workers
    gc.set_threshold(_NEW_OBJECTS_TO_A_COLLECTION)
    threading.Thread(target=_end_with, args=(parent, scratch), daemon=True).start()


def _end_with(parent: int, scratch: str) -> None:
    """A parent that is killed outright cannot end its workers, so they watch it."""
    while os.getppid() == parent:
        time.sleep(_ORPHAN_SECONDS)
    kill_all(descendants(os.getpid()))  # one that is stuck in C cannot watch
    # This ends the job first, which could else write to the folder while it is being removed.
    os.execl(sys.executable, sys.executable, "-I", "-c", _REMOVE_A_FOLDER, scratch)
