"""Runs one claim on case after case: a user's in a process of its own, and ours right here."""

from __future__ import annotations

import io
import os
import pickle
import sys
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor
from contextlib import ExitStack, redirect_stdout
from typing import Any, Self, TypeVar

import cloudpickle
import hypothesis
from hypothesis import strategies as st

from npn.deadline import OutOfTime, check_time, hard_time_limit, seconds_to_wait
from npn.errors import InvalidInput
from npn_proofs.guard.idle_calls import idle_call
from npn_proofs.guard.processes import local_pool
from npn_proofs.guard.trial import (
    DIED,
    HUNG,
    FaultyClaim,
    Trial,
    checks_on,
    faulty,
    users_checks_on,
)
from npn_spec.run_claims import RunClaim

T = TypeVar("T")

_IMPORT_SECONDS = 60
_LONGEST_WAIT = 1e6  # seconds; the system's timer may refuse more


class Runner:
    """A context that keeps one process for as long as the user's code lets it live."""

    def __init__(self, claim: RunClaim) -> None:
        if not claim.is_ours and (call := idle_call(claim.body)):
            raise faulty(claim, f"{call} is a generator that never runs; write yield from {call}")
        self.claim = claim
        self._stack = ExitStack()
        self._pool: Executor | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.start_afresh()

    def start_afresh(self) -> None:
        """End the process, so that the next case meets nothing that an earlier one has left."""
        self._stack.close()
        self._pool = None

    def __call__(self, case: object, seed: int = 0, *, share_of_time: float = 1) -> Trial:
        """The `seed` is for a user's code. Ours takes no random numbers."""
        check_time()
        if self.claim.case_timeout is None:
            return checks_on(self.claim, case)
        sent = _pickled(case)
        pool = None if sent is None else self._process()
        seconds = self.claim.case_timeout * share_of_time
        if sent is None or pool is None:
            return self._run_here(case, seed, seconds)
        # Before the case is handed over: one that nobody waited for would delay the next.
        wait = seconds_to_wait(min(seconds, _LONGEST_WAIT))
        try:
            trial = pool.submit(_run, sent, seed).result(wait)
        except TimeoutError:
            self.start_afresh()
            if wait < seconds:
                raise OutOfTime from None
            return _hung(seconds)
        except BrokenExecutor:
            self.start_afresh()
            return Trial(1, ("the code returns, but its process died",), DIED)
        return self._run_here(case, seed, seconds) if trial is None else trial

    def _run_here(self, case: object, seed: int, seconds: float) -> Trial:
        """For what cannot be sent to another process. Only an alarm can then end a hang."""
        try:
            with hard_time_limit(seconds), redirect_stdout(sys.stderr):
                return users_checks_on(self.claim, case, seed)
        except OutOfTime:
            check_time()
            return _hung(seconds)

    def _process(self) -> Executor | None:
        """`None` if the claim cannot be sent to one."""
        if self._pool is None and (sent := _pickled(self.claim)) is not None:
            pool = self._stack.enter_context(local_pool(1))
            try:
                pool.submit(_load, sent).result(seconds_to_wait(_IMPORT_SECONDS))
            except (TimeoutError, BrokenExecutor):
                self.start_afresh()
                check_time()
                what = self.claim.location or self.claim.place
                raise FaultyClaim(f"importing {what} hangs, or ends Python") from None
            self._pool = pool  # only now, or a case would be blamed for the import
        return self._pool


def _hung(seconds: float) -> Trial:
    return Trial(1, (f"the code ends, but it still ran after {seconds:g} seconds",), HUNG)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def persistent_id(self, value: object) -> None:
        """What `st.data()` and its like give goes on drawing, and cannot do that elsewhere."""
        if type(value).__name__ == "ConjectureData":
            raise pickle.PicklingError


def _pickled(value: object) -> bytes | None:
    try:
        _Pickler(content := io.BytesIO()).dump(value)
    except Exception:
        return None
    return content.getvalue()


# These run in the other process.

_loaded: list[RunClaim] = []


def _load(claim: bytes) -> None:
    os.dup2(2, 1)  # what the user's code prints is no result
    try:
        _loaded[:] = [pickle.loads(claim)]
        _loaded[0].prepare()
    except InvalidInput as error:
        raise FaultyClaim(str(error)) from None
    _as_a_test(lambda: None)  # the first is slow, and would count against a case


def _run(sent: bytes, seed: int) -> Trial | None:
    """`None` if the case has not survived the way here."""
    try:
        case = pickle.loads(sent)
    except Exception:
        return None
    try:
        return _as_a_test(lambda: users_checks_on(_loaded[0], case, seed))
    finally:
        sys.stdout.flush()


def _as_a_test(work: Callable[[], T]) -> T:
    """Do the work once inside a test of Hypothesis, where `assume` works."""
    results: list[T | FaultyClaim] = []

    @hypothesis.seed(0)
    @hypothesis.settings(max_examples=1, database=None, deadline=None)
    @hypothesis.given(st.none())
    def test(_: Any) -> None:
        try:
            results.append(work())
        except FaultyClaim as error:  # Hypothesis would run the work again
            results.append(error)

    test()
    if isinstance(results[0], FaultyClaim):
        raise results[0]
    return results[0]
