"""One run of a claim's body on one case."""

from __future__ import annotations

import reprlib
import traceback
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from hypothesis.errors import UnsatisfiedAssumption

from npn.errors import InvalidInput
from npn_spec.language.watching import lines_of, own_lines
from npn_spec.run_claims import Check, RunClaim

HUNG, DIED = "hung", "died"


class FaultyClaim(InvalidInput):
    """The claim itself cannot be used. That ends the audit, and is no verdict on any code."""


class Trial(NamedTuple):
    checks: int = 0
    failed: tuple[str, ...] = ()
    cause: object = None
    """What sets this way to fail apart from others, so that shrinking can keep to it."""
    is_skipped: bool = False


def checks_on(claim: RunClaim, case: object) -> Trial:
    """Run the body. What it raises is raised here too."""
    body = claim.body(case)
    if isinstance(body, Check | str) or not isinstance(body, Iterable):
        raise faulty(claim, f"its body must yield checks, but it returned {reprlib.repr(body)}")
    checks, failed, cause = 0, [], None
    try:
        for check in body:
            if not (isinstance(check, Check) and isinstance(check.holds, bool | np.bool_)):
                wanted = 'a Check(True or False, "what should hold")'
                raise faulty(claim, f"its body must yield {wanted}, not {_shown(check)}")
            checks += 1
            if not check.holds:
                failed.append(str(check.clause))
                cause = cause or getattr(getattr(body, "gi_frame", None), "f_lineno", None)
    except Exception:
        if not failed:  # else what came next does not excuse the check that failed
            raise
    return Trial(checks, tuple(failed), cause)


def users_checks_on(claim: RunClaim, case: object) -> Trial:
    """The same for a user's claim, where raising is a way to fail, and `assume` skips the case."""
    try:
        return checks_on(claim, case)
    except UnsatisfiedAssumption:
        return Trial(is_skipped=True)
    except FaultyClaim:
        raise
    except (Exception, SystemExit) as error:
        lines = own_lines(lines_of(traceback.extract_tb(error.__traceback__)), claim.body)
        place = f" ({Path(lines[-1].file).name}, line {lines[-1].number})" if lines else ""
        raised = f"{type(error).__name__}: {error}".removesuffix(": ")
        return Trial(1, (f"the code returns, but it raised {raised}{place}",), type(error).__name__)


def faulty(claim: RunClaim, why: str) -> FaultyClaim:
    return FaultyClaim(": ".join(filter(None, [claim.location, claim.id, why])))


def _shown(check: object) -> str:
    if isinstance(check, Check):
        return f"Check({reprlib.repr(check.holds)}, {reprlib.repr(check.clause)})"
    return reprlib.repr(check)
