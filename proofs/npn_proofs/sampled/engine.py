"""Running Hypothesis, and counting only the distinct cases whose premises held."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity, given, settings
from hypothesis.errors import Unsatisfiable
from hypothesis.strategies import SearchStrategy

from npn_proofs.outcome import Outcome
from npn_proofs.sampled.instances import instances
from npn_proofs.scope import MIN_CASES
from npn_spec.claims import Domain
from npn_spec.language.meaning import Instance
from npn_spec.language.statement import Statement

T = TypeVar("T")


class _Failed(Exception):
    def __init__(self, case: object) -> None:
        self.case = case


class _Enough(BaseException):
    """Ends a run early. Hypothesis would take an `Exception` for a failure."""


def first_failure(
    strategy: SearchStrategy[T],
    holds: Callable[[T], bool],
    is_enough: Callable[[], bool],
    seed: int,
    *,
    draws: int = 5 * MIN_CASES,
) -> object:
    """The smallest drawn case that does not hold, or `None` once there have been enough."""
    has_failed = False

    @hypothesis.seed(seed)
    @settings(  # all spelled out, since Hypothesis changes its defaults when CI is set
        max_examples=draws,
        database=None,
        deadline=None,
        derandomize=False,
        phases=[Phase.generate, Phase.shrink],
        print_blob=False,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    @given(strategy)
    def check(case: T) -> None:
        nonlocal has_failed
        if not holds(case):
            has_failed = True
            raise _Failed(case)
        if not has_failed and is_enough():
            raise _Enough

    try:
        check()
    except _Failed as failure:
        return failure.case
    except (_Enough, Unsatisfiable):
        pass
    return None


def sample(statement: Statement, domain: Domain, seed: int) -> Outcome:
    is_lively: dict[object, bool] = {}

    def holds(instance: Instance) -> bool:
        meaning = instance.meaning()
        if not meaning(statement.premise):
            return True
        is_lively[instance.tree, _frozen(instance.choices)] = meaning(statement.lively)
        return bool(meaning(statement.conclusion))

    found = first_failure(
        instances(statement, domain), holds, lambda: len(is_lively) >= MIN_CASES, seed
    )
    if found is not None:
        return Outcome(counterexample=found)
    cases, lively = len(is_lively), sum(is_lively.values())
    counts = {"cases": cases, "lively": lively}
    if cases < MIN_CASES:
        return Outcome(counts=counts, vacuous=too_few(cases))
    if 2 * lively <= cases:
        return Outcome(counts=counts, vacuous=f"only {lively} of {cases} cases were not degenerate")
    return Outcome(counts=counts)


def too_few(cases: int) -> str:
    return f"the premises held in {cases} distinct cases, fewer than {MIN_CASES}"


def _frozen(value: object) -> object:
    if isinstance(value, dict):
        return frozenset((key, _frozen(inner)) for key, inner in value.items())
    return value
