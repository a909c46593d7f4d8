"""A command's work in a process of its own, which is ended from outside with all that it started.

No code can be relied on to stop itself: an oracle may swallow every exception, or never come back
from C. So on Linux a command becomes three processes.

- The *front* is the one that the user started. It waits, and says so if the time ran out.
- Its child, the *supervisor*, kills all below it once the time is up, the worker has ended, or the
  front is told to end or is killed.
- The *worker* runs the rest of the command. It is killed and never interrupted, so it has no
  chance to take an oracle's reaction for an answer.
"""

from __future__ import annotations

import ctypes
import math
import mmap
import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from npn.deadline import OutOfTime, hard_time_limit, seconds_left, time_limit
from npn.errors import NpnError
from npn.processes import descendants, kill_all, remove_scratch_folders

_GRACE_SECONDS = 0.75  # past the limit, for work that stops by itself and has something to show
_SECONDS_TO_EXIT = 10  # after the outcome, for an oracle's threads and exit handlers
_TICK_SECONDS = 0.05
_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER = 1, 36  # see prctl(2)


class _Notes(ctypes.Structure):
    """What the three processes know of the worker."""

    _fields_ = (
        ("kill_at", ctypes.c_double),  # by `time.monotonic`
        ("was_late", ctypes.c_bool),
        ("has_outcome", ctypes.c_bool),
        ("outcome", ctypes.c_int),  # the exit code that the command chose
        ("ending", ctypes.c_int),  # the code with which the process ended, or minus a signal
        ("queries", ctypes.c_int64),
    )


def _shared_notes() -> _Notes:
    """Notes in memory that the processes of a later fork have in common."""
    return _Notes.from_buffer(mmap.mmap(-1, ctypes.sizeof(_Notes)))


class Supervisor:
    """For one run of a command.

    Args:
        owns_process: Whether the process is the command's own, and ends with it. One that calls
            the command as a function is not ours to fork, and gets `hard_time_limit` instead.
    """

    def __init__(self, *, owns_process: bool) -> None:
        self.owns_process = owns_process
        self.notes = _shared_notes()
        self._exit_by = math.inf

    @contextmanager
    def limit(self, seconds: float | None) -> Iterator[None]:
        """Run the block, and all after it, in the worker. `OutOfTime` comes from either process."""
        if not self.owns_process or sys.platform != "linux":
            with hard_time_limit(seconds):
                yield
            return
        with time_limit(seconds):
            self.notes.kill_at = time.monotonic() + seconds_left() + _GRACE_SECONDS
            self._exit_by = self.notes.kill_at
            self._become_the_worker()
            try:
                yield
            finally:
                # An outcome is never cut off, however slow its reader.
                self.notes.kill_at = math.inf

    def postpone(self, seconds: float) -> None:
        """Kill the worker so much later; or, for a number below 0, sooner."""
        self.notes.kill_at += seconds

    def note_outcome(self, code: int) -> None:
        """The command has said all that it has to say, and is about to exit with this code."""
        self.notes.outcome, self.notes.has_outcome = code, True
        self.notes.kill_at = min(self._exit_by, time.monotonic() + _SECONDS_TO_EXIT)

    def _become_the_worker(self) -> None:
        """Only the worker returns from here."""
        endings = {
            each
            for each in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
            if signal.getsignal(each) != signal.SIG_IGN  # as under nohup
        }
        awaited = {*endings, signal.SIGCHLD, signal.SIGUSR1}
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # if ignored, no child could be waited for
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, awaited)
        front = os.getpid()
        if supervisor := os.fork():
            for each in endings:
                signal.signal(each, lambda number, _: os.kill(supervisor, number))
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
            os.waitid(os.P_PID, supervisor, os.WEXITED | os.WNOWAIT)
            for each in endings:
                signal.signal(each, signal.SIG_DFL)
            _, status = os.waitpid(supervisor, 0)
            self._end_as_the_worker_did(os.waitstatus_to_exitcode(status))
        _prctl(_PR_SET_PDEATHSIG, signal.SIGUSR1)
        _prctl(_PR_SET_CHILD_SUBREAPER, 1)  # an orphan below becomes our child, and can be found
        if os.getppid() != front:
            os._exit(0)
        try:
            if worker := os.fork():
                self._supervise(worker, awaited)
                os._exit(0)
        except OSError as error:
            os._exit(error.errno or 1)
        _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        for each in endings:
            signal.signal(each, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def _supervise(self, worker: int, awaited: set[signal.Signals]) -> None:
        """Wait for a reason to end, note it, and leave nothing behind."""
        notes = self.notes
        ended: dict[int, int] = {}
        while True:
            heard = signal.sigtimedwait(awaited, _TICK_SECONDS)
            if heard is not None and heard.si_signo != signal.SIGCHLD:
                notes.ending = -heard.si_signo
                break
            ended = dict(_reaped())
            if worker in ended:
                notes.ending = ended[worker]
                break
            if time.monotonic() >= notes.kill_at:
                notes.was_late = True
                break
        if worker not in ended:
            os.kill(worker, signal.SIGKILL)  # first, since it must not see its children fail
        while left := descendants(os.getpid()):
            if not kill_all(left):
                break
            signal.sigtimedwait({signal.SIGCHLD}, _TICK_SECONDS)
            list(_reaped())
        if not notes.has_outcome:
            remove_scratch_folders()

    def _end_as_the_worker_did(self, supervisors_code: int) -> NoReturn:
        notes = self.notes
        if notes.has_outcome:
            os._exit(notes.outcome)
        if os.isatty(2):
            os.write(2, b"\r\x1b[K\x1b[?25h")  # a progress bar may have hidden the cursor
        if supervisors_code > 0:
            raise OSError(supervisors_code, os.strerror(supervisors_code))
        if notes.was_late:
            raise OutOfTime
        ending = supervisors_code or notes.ending
        if ending == -signal.SIGINT:
            raise KeyboardInterrupt
        if -ending in (signal.SIGTERM, signal.SIGHUP, signal.SIGKILL):
            signal.raise_signal(-ending)  # whoever waits for us sees what a single process shows
        if ending < 0:
            raise NpnError(f"an oracle or a library crashed: {signal.strsignal(-ending)}")
        raise NpnError(f"an oracle or a library ended the process early, with code {ending}")


def _reaped() -> Iterator[tuple[int, int]]:
    """The id and the exit code of each child that has ended."""
    try:
        while (found := os.waitpid(-1, os.WNOHANG))[0]:
            yield found[0], os.waitstatus_to_exitcode(found[1])
    except ChildProcessError:
        return


def _prctl(option: int, value: int) -> None:
    ctypes.CDLL(None).prctl(option, ctypes.c_ulong(value), 0, 0, 0)
