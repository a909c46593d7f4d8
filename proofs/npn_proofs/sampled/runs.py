"""Claims that run code. Those over one kind of case share the cases, and so the learner's runs."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from npn_proofs.kinds import KINDS
from npn_proofs.outcome import Outcome
from npn_proofs.sampled.engine import first_failure, too_few
from npn_proofs.scope import MIN_CASES
from npn_spec.claims import RunClaim

T = TypeVar("T")


def failed_clauses(claim: RunClaim, case: object) -> list[str]:
    return [check.clause for check in claim.body(case) if not check.holds]


def shrink(case: T, smaller: Callable[[T], Iterable[T]], fails: Callable[[T], bool]) -> T:
    while (simpler := next(filter(fails, smaller(case)), None)) is not None:
        case = simpler
    return case


class _Tally:
    def __init__(self, claim: RunClaim, wanted: int) -> None:
        self.claim, self.wanted = claim, wanted
        self.cases = 0
        self.failure: object = None
        self.crash: str | None = None

    @property
    def is_open(self) -> bool:
        return self.cases < self.wanted and self.failure is None and self.crash is None

    def run(self, case: object) -> None:
        try:
            checks = list(self.claim.body(case))
        except Exception as error:
            self.crash = f"the claim's body raised {type(error).__name__}: {error}"
            return
        self.cases += bool(checks)
        if not all(check.holds for check in checks):
            self.failure = case

    def fails(self, case: object) -> bool:
        trial = _Tally(self.claim, 1)
        trial.run(case)
        return trial.failure is not None


def sample(
    claims: Sequence[RunClaim], first: Sequence[Any], seed: int, *, cases: int = MIN_CASES
) -> list[Outcome]:
    """Run the claims on the `first` cases and then on drawn ones, until each has had enough."""
    kind = KINDS[claims[0].over]
    tallies = [_Tally(claim, cases) for claim in claims]
    seen = set()

    def run_all(case: object) -> bool:
        if hash(case) not in seen:
            seen.add(hash(case))
            for tally in tallies:
                if tally.is_open:
                    tally.run(case)
        return True

    def is_enough() -> bool:
        return not any(tally.is_open for tally in tallies)

    for case in first:
        run_all(case)
    first_failure(kind.strategy(), run_all, is_enough, seed, draws=20 * cases)
    return [
        Outcome(counterexample=shrink(tally.failure, kind.smaller, tally.fails))
        if tally.failure is not None
        else Outcome(
            counts={"cases": tally.cases},
            undecided=tally.crash,
            vacuous=too_few(tally.cases) if tally.cases < MIN_CASES else None,
        )
        for tally in tallies
    ]


def exhaust(claim: RunClaim, sizes: Sequence[int]) -> Outcome:
    tally = _Tally(claim, len(sizes))
    for size in sizes:
        if tally.is_open:
            tally.run(size)
    if tally.failure is not None:
        return Outcome(counterexample=tally.failure)
    vacuous = None if tally.cases else "no size gave anything to check"
    return Outcome(counts={"sizes": tally.cases}, undecided=tally.crash, vacuous=vacuous)
