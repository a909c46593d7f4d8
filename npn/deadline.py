"""One time limit for all that runs inside it, solvers included."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from numbers import Real

from npn.errors import InvalidInput, Undecided

_DEADLINE = ContextVar("deadline", default=math.inf)


class OutOfTime(Undecided):
    def __init__(self, message: str = "the time limit was reached") -> None:
        super().__init__(message)


@contextmanager
def time_limit(seconds: float | None) -> Iterator[None]:
    if seconds is not None and not (isinstance(seconds, Real) and seconds > 0):
        raise InvalidInput(f"the timeout must be a positive number of seconds, not {seconds!r}")
    token = _DEADLINE.set(min(_DEADLINE.get(), time.monotonic() + (seconds or math.inf)))
    try:
        yield
    finally:
        _DEADLINE.reset(token)


def seconds_left(*, grace: float = 0) -> float:
    """Raises `OutOfTime` if there are none. `grace` is for finishing what is worth showing."""
    if (left := _DEADLINE.get() + grace - time.monotonic()) <= 0:
        raise OutOfTime
    return left
