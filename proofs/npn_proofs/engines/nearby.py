"""One listed row of `--robust`: whether a row near it has another label."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from npn.deadline import time_limit
from npn.inspection.boxes.flips import flips_of
from npn.inspection.boxes.trees import is_a_sum_of_trees
from npn_proofs.engines import arithmetic
from npn_proofs.engines.outcomes import Counterexample, Coverage, Held, Outcome, Verdict
from npn_proofs.engines.scores.grounds import Grounds, grounds_of
from npn_proofs.smt.solver import Solver
from npn_spec.language.given import Given
from npn_spec.language.meaning import Instance
from npn_spec.robustness import Cells, Radii, statement_at


@dataclass(frozen=True)
class SteadyRows(Coverage):
    """Listed rows, by their numbers, near which every row has the same label."""

    verdict = Verdict.PROVED
    numbers: frozenset[int]
    grounds: Grounds

    @property
    def text(self) -> str:
        return f"all rows near {len(self.numbers):,} of those listed{self.grounds.text}"

    @property
    def counts(self) -> Mapping[str, int]:
        return {"rows": len(self.numbers)}

    @property
    def left_out(self) -> str | None:
        return self.grounds.unconfirmed

    def plus(self, other: Self) -> Self:
        return type(self)(self.numbers | other.numbers, self.grounds)


def settle(
    given: Given, radii: Radii, row: Cells, number: int, solver: Solver, *, is_shown: bool
) -> Outcome:
    """Only a counterexample that `is_shown` to a reader is worth making believable."""
    steady = SteadyRows(frozenset([number]), grounds_of([given], solver, has_premises=False))
    if given.model is not None and is_a_sum_of_trees(given.model):
        with time_limit(solver.seconds):
            moved = flips_of(given.model).near(row, radii)
        case = Instance(None, {"original": row, "moved": moved})
        return Held(steady) if moved is None else Counterexample(case)
    solver.obligations.clear()
    outcome = arithmetic.refute(statement_at(given, radii, row), solver, tidies=is_shown)
    return Held(steady, outcome.obligations) if isinstance(outcome, Held) else outcome
