"""The processes and the folders that a run makes, and that must not outlive it."""

from __future__ import annotations

import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import TYPE_CHECKING
from uuid import uuid4

if TYPE_CHECKING:
    from psutil import Process

_SCRATCH_PREFIX = f"npn-{uuid4().hex}-"


def descendants(pid: int) -> list[Process]:
    """All processes below this one, each before its own children."""
    import psutil

    try:
        return list(psutil.Process(pid).children(recursive=True))
    except psutil.NoSuchProcess:
        return []


def kill_all(processes: Iterable[Process]) -> int:
    """Kill those that are still there and ours to kill, and count them."""
    import psutil

    count = 0
    for process in processes:
        with suppress(psutil.NoSuchProcess, psutil.AccessDenied):
            process.kill()
            count += 1
    return count


def scratch_folder() -> TemporaryDirectory[str]:
    """A temporary folder that `remove_scratch_folders` finds if this process is killed."""
    return TemporaryDirectory(prefix=_SCRATCH_PREFIX)


def remove_scratch_folders() -> None:
    """Remove those of this process, and of the processes that it forked."""
    with suppress(OSError):  # there may be no folder for temporary files
        for folder in Path(gettempdir()).glob(f"{_SCRATCH_PREFIX}*"):
            shutil.rmtree(folder, ignore_errors=True)
