"""One time limit for all that runs inside it, solvers included."""

from __future__ import annotations

import math
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from numbers import Real
from typing import NoReturn

from npn.errors import InvalidInput, Undecided

_DEADLINE = ContextVar("deadline", default=math.inf)
_GRACE_SECONDS = 1  # between the limit and the first alarm, and between alarms
_LONGEST_ALARM = 1e8  # seconds; the system's timer may refuse more


class OutOfTime(Undecided):
    """The time limit has passed."""

    def __init__(self, message: str = "the time limit was reached") -> None:
        super().__init__(message)


@contextmanager
def time_limit(seconds: float | None) -> Iterator[None]:
    """Limit the work inside to so many seconds, or to an outer limit if that comes sooner.

    Nothing is interrupted: long loops call `check_time`, and solvers are told `seconds_to_wait`.
    """
    if seconds is not None and not (isinstance(seconds, Real) and seconds > 0):
        raise InvalidInput(f"the timeout must be a positive number of seconds, not {seconds!r}")
    own_deadline = math.inf if seconds is None else time.monotonic() + seconds
    token = _DEADLINE.set(min(_DEADLINE.get(), own_deadline))
    try:
        yield
    finally:
        _DEADLINE.reset(token)


@contextmanager
def no_time_limit() -> Iterator[None]:
    """Lift the limit, for brief work that makes a result of what has been done."""
    token = _DEADLINE.set(math.inf)
    try:
        yield
    finally:
        _DEADLINE.reset(token)


def check_time(*, grace: float = 0) -> None:
    """Raise `OutOfTime` if the limit passed more than `grace` seconds ago."""
    if seconds_left() + grace <= 0:
        raise OutOfTime


def check_uninterrupted() -> None:
    """Raise `OutOfTime` if the alarm has rung. A user's code may have caught it, and gone on."""
    if _DEADLINE.get() == -math.inf:
        raise OutOfTime


def seconds_left() -> float:
    """The time until the limit: infinite without one, and negative once it has passed."""
    return _DEADLINE.get() - time.monotonic()


def seconds_to_wait(at_most: float) -> float:
    """How long a call that blocks may take. Raises `OutOfTime` if no time is left."""
    left = seconds_left()
    if left <= 0:
        raise OutOfTime
    return min(left, at_most)


@contextmanager
def hard_time_limit(seconds: float | None) -> Iterator[None]:
    """`time_limit`, and soon after it an alarm, for a user's function that never returns.

    It is the most that a process can do for itself. `npn.cli.supervisor` does more, where it can.
    """

    def ring(*_: object) -> NoReturn:
        _DEADLINE.set(-math.inf)
        raise OutOfTime

    can_ring = (
        hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()
    )

    with time_limit(seconds):
        if seconds is None or seconds > _LONGEST_ALARM or not can_ring:
            yield
            return
        previous = signal.signal(signal.SIGALRM, ring)
        signal.setitimer(signal.ITIMER_REAL, seconds + _GRACE_SECONDS, _GRACE_SECONDS)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, previous)
