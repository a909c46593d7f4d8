"""One run of a claim's body on one case."""

from __future__ import annotations

import reprlib
import signal
import traceback
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from hypothesis.errors import StopTest, UnsatisfiedAssumption

from npn.deadline import check_time
from npn.errors import InvalidInput
from npn_proofs.guard.chance import seed_generators_among, seeded
from npn_spec.language.watching import lines_of, own_lines
from npn_spec.run_claims import Check, RunClaim, checks_made

HUNG, DIED = "hung", "died"


class FaultyClaim(InvalidInput):
    """The claim itself cannot be used. That ends the audit, and is no verdict on any code."""


class Trial(NamedTuple):
    checks: int = 0
    failed: tuple[str, ...] = ()
    cause: object = None
    """What sets this way to fail apart from others, so that shrinking can keep to it."""
    is_skipped: bool = False
    is_named: bool = False
    """Whether the code raised an exception that the claim names."""

    @property
    def is_accident(self) -> bool:
        """Whether it hung, died or raised what the claim does not name. Those causes are texts."""
        return isinstance(self.cause, str) and not self.is_named


def checks_on(claim: RunClaim, case: object) -> Trial:
    """Run the body. What it raises is raised here too."""
    with claim.as_it_was_made() as body:
        return _trial_of(claim, body(case))


def _trial_of(claim: RunClaim, body: object) -> Trial:
    if isinstance(body, Check | str) or not isinstance(body, Iterable):
        raise faulty(claim, f"its body must yield checks, but it returned {reprlib.repr(body)}")
    checks, failed, cause = 0, [], None
    try:
        for check in _yielded(claim, body):
            if not (isinstance(check, Check) and _is_truth(check.holds)):
                wanted = 'a Check(True or False, "what should hold")'
                raise faulty(claim, f"its body must yield {wanted}, not {_shown(check)}")
            checks += 1
            if not check.holds:
                failed.append(str(check.clause))
                cause = cause or _line_of_yield(body)
    except Exception:
        if not failed:  # else what came next does not excuse the check that failed
            raise
    return Trial(checks, tuple(failed), cause)


def _yielded(claim: RunClaim, body: Iterable[Check]) -> Iterator[Check]:
    """A `for` loop alone would drop what a generator returns."""
    if (returned := (yield from body)) is not None:  # type: ignore[func-returns-value]
        why = f"its body returned {_shown(returned)}, which is not checked; yield each Check"
        raise faulty(claim, why)


def _is_truth(value: object) -> bool:
    return isinstance(value, bool | np.bool_)


def _all_checks_on(claim: RunClaim, case: object) -> Trial:
    """A check that does not hold and is not yielded may be meant or not, so it is refused."""
    with checks_made() as made:
        trial = checks_on(claim, case)
    for check in [] if trial.failed else made:
        if not (_is_truth(check.holds) and check.holds):
            why = f"its code made {_shown(check)}, but its body did not yield it; yield each Check"
            raise faulty(claim, why)
    return trial


def _line_of_yield(body: Iterable[Check]) -> int | None:
    """Where a generator has paused. That tells its checks apart, whose words vary with the case."""
    frame = getattr(body, "gi_frame", None)
    return None if frame is None else int(frame.f_lineno)


def users_checks_on(claim: RunClaim, case: object, seed: int = 0) -> Trial:
    """The same for a user's claim, where raising is a way to fail, and `assume` skips the case."""
    try:
        with seeded(seed):
            seed_generators_among(claim.surroundings.values if claim.surroundings else ())
            return _all_checks_on(claim, case)
    except UnsatisfiedAssumption:
        return Trial(is_skipped=True)
    except (FaultyClaim, StopTest):  # the latter is how Hypothesis ends a draw of `st.data()`
        raise
    except BaseException as error:  # pytest's own failures, for one, are no `Exception`
        if isinstance(error, KeyboardInterrupt) and _hears_ctrl_c():
            raise
        check_time()  # a time limit of the audit may have cut the code short
        lines = own_lines(lines_of(traceback.extract_tb(error.__traceback__)), claim.body)
        place = f" ({Path(lines[-1].file).name}, line {lines[-1].number})" if lines else ""
        raised = f"{type(error).__name__}: {error}".removesuffix(": ")
        clause = f"the code returns, but it raised {raised}{place}"
        return Trial(1, (clause,), type(error).__name__, is_named=isinstance(error, claim.raises))


def _hears_ctrl_c() -> bool:
    return signal.getsignal(signal.SIGINT) is not signal.SIG_IGN


def faulty(claim: RunClaim, why: str) -> FaultyClaim:
    return FaultyClaim(": ".join(filter(None, [claim.location, claim.id, why])))


def _shown(check: object) -> str:
    if isinstance(check, Check):
        return f"Check({reprlib.repr(check.holds)}, {reprlib.repr(check.clause)})"
    return reprlib.repr(check)
