"""Claims that run code. Those over one kind of case share the cases, and so the learner's runs."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from npn.deadline import OutOfTime
from npn_proofs.cases.kinds import DRAWN_KINDS
from npn_proofs.engines.drawing import Cases, draw_until
from npn_proofs.engines.outcomes import (
    MIN_CASES,
    Counterexample,
    Coverage,
    GaveUp,
    Held,
    Outcome,
    Vacuous,
    Verdict,
)
from npn_spec.claims import RunClaim

T = TypeVar("T")

DRAWS_PER_CASE = 20
"""Many drawn cases repeat, or do not meet the premises."""


@dataclass(frozen=True)
class EachSize(Coverage):
    verdict = Verdict.BOUNDED
    sizes: Sequence[int]

    @property
    def text(self) -> str:
        if len(self.sizes) == 1:
            return f"size {self.sizes[0]:,}"
        return f"{len(self.sizes)} sizes up to {max(self.sizes):,}"

    @property
    def counts(self) -> Mapping[str, int]:
        return {"sizes": len(self.sizes), "largest": max(self.sizes)}


def exhaust(claim: RunClaim, sizes: Sequence[int]) -> Outcome:
    """Run the claim at each size. Every size has to give it something to check."""
    for size in sizes:
        tally = _Tally(claim)
        tally.run(size)
        if tally.stop is not None:
            return tally.stop
        if not tally.cases:
            return Vacuous(f"the size {size} gave nothing to check")
    return Held(EachSize(sizes)) if sizes else Vacuous("there is no size to try")


def sample(
    claims: Sequence[RunClaim], first: Sequence[Any], seed: int, *, cases: int = MIN_CASES
) -> list[Outcome]:
    """Run the claims on the `first` cases and then on drawn ones, until each has had enough."""
    kind = DRAWN_KINDS[claims[0].over]
    tallies = [_Tally(claim) for claim in claims]
    seen = set()

    def unfinished() -> list[_Tally]:
        return [tally for tally in tallies if tally.stop is None and tally.cases < cases]

    def run_all(case: object) -> None:
        if hash(case) not in seen:  # the case itself would keep the learner's whole run alive
            seen.add(hash(case))
            for tally in unfinished():
                tally.run(case)

    for case in first:
        run_all(case)
    draws = DRAWS_PER_CASE * cases
    draw_until(kind.strategy(), run_all, lambda: not unfinished(), seed, draws=draws)
    return [tally.outcome(kind.smaller) for tally in tallies]


def shrink(case: T, smaller: Callable[[T], Iterable[T]], fails: Callable[[T], bool]) -> T:
    """Take the first step to a simpler case that still fails, for as long as there is one."""
    while (simpler := next(filter(fails, smaller(case)), None)) is not None:
        case = simpler
    return case


class _Tally:
    """What one claim has made of the cases so far."""

    def __init__(self, claim: RunClaim) -> None:
        self.claim = claim
        self.cases = 0
        self.stop: Counterexample | GaveUp | None = None

    def run(self, case: object) -> None:
        try:
            checks = list(self.claim.body(case))
        except OutOfTime:
            self.stop = GaveUp("the time ran out")
            return
        except Exception as error:
            self.stop = GaveUp(f"the claim's body raised {type(error).__name__}: {error}")
            return
        if checks:
            self.cases += 1
        if not all(check.holds for check in checks):
            self.stop = Counterexample(case)

    def outcome(self, smaller: Callable[[Any], Iterable[Any]]) -> Outcome:
        if isinstance(self.stop, Counterexample):
            return Counterexample(shrink(self.stop.case, smaller, self._fails_on))
        return self.stop or Cases(self.cases).judged()

    def _fails_on(self, case: object) -> bool:
        trial = _Tally(self.claim)
        trial.run(case)
        return isinstance(trial.stop, Counterexample)
