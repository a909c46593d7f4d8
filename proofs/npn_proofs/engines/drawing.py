"""Running Hypothesis so that the same seed gives the same cases, here and in any CI."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity, given, settings
from hypothesis.errors import Unsatisfiable
from hypothesis.strategies import SearchStrategy

from npn.deadline import OutOfTime
from npn_proofs.engines.outcomes import MIN_CASES, Coverage, Held, Vacuous, Verdict
from npn_proofs.guard.trial import FaultyClaim
from npn_spec.catalog import built_in_claims

T = TypeVar("T")


@dataclass(frozen=True)
class Cases(Coverage):
    verdict = Verdict.TESTED
    count: int
    """The distinct cases whose premises all held."""
    lively: int | None = None
    """How many of them were not degenerate, where the claim says what that means."""
    domain: str | None = None

    @property
    def text(self) -> str:
        return " ".join(filter(None, [f"{self.count:,}", self.domain, "cases"]))

    @property
    def counts(self) -> Mapping[str, int]:
        return {"cases": self.count} | ({} if self.lively is None else {"lively": self.lively})

    def judged(self, needed: int = MIN_CASES) -> Held | Vacuous:
        """The outcome of a run in which none of these cases failed."""
        if self.count < needed:
            reason = f"the premises held in {self.count} distinct cases, fewer than {needed}"
            return Vacuous(reason, self)
        if self.lively is not None and 2 * self.lively <= self.count:
            return Vacuous(f"only {self.lively} of {self.count} cases were not degenerate", self)
        return Held(self)


class _Failed(Exception, Generic[T]):
    def __init__(self, case: T) -> None:
        self.case = case


class _Enough(BaseException):
    """Ends a run early. Hypothesis would take an `Exception` for a failure."""


class _Stopped(BaseException):
    """The same, for an error that is no failure of the case, and so is not to be shrunk."""

    def __init__(self, error: Exception) -> None:
        self.error = error


def first_failure(
    strategy: SearchStrategy[T],
    holds: Callable[[T], bool],
    is_enough: Callable[[], bool],
    seed: int,
    *,
    draws: int = 5 * MIN_CASES,
    shrinks: bool = True,
) -> T | None:
    """The smallest drawn case that does not hold; or `None` once there have been enough."""
    has_failed = False
    # Hypothesis draws on the constants of the modules that are loaded. So every worker loads the
    # same ones, whichever jobs it has had before.
    built_in_claims()

    @hypothesis.seed(seed)
    @settings(  # all spelled out, since Hypothesis changes its defaults when CI is set
        max_examples=draws,
        database=None,
        deadline=None,
        derandomize=False,
        phases=[Phase.generate, Phase.shrink] if shrinks else [Phase.generate],
        print_blob=False,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    @given(strategy)
    def check(case: T) -> None:
        nonlocal has_failed
        try:
            has_held = holds(case)
        except (OutOfTime, FaultyClaim) as error:
            raise _Stopped(error) from None
        if not has_held:
            has_failed = True
            raise _Failed(case)
        if not has_failed and is_enough():
            raise _Enough

    try:
        check()
    except _Failed as failure:
        smallest: T = failure.case
        return smallest
    except _Stopped as stopped:
        raise stopped.error from None
    except (_Enough, Unsatisfiable):
        pass
    return None


def draw_until(
    strategy: SearchStrategy[T],
    visit: Callable[[T], None],
    is_enough: Callable[[], bool],
    seed: int,
    *,
    draws: int,
) -> None:
    """Hand drawn cases to `visit`, which keeps its own record. Hypothesis shrinks nothing."""

    def visit_and_pass(case: T) -> bool:
        visit(case)
        return True

    if not is_enough():
        first_failure(strategy, visit_and_pass, is_enough, seed, draws=draws)
