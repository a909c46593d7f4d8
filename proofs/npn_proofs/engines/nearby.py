"""One listed row of `--robust`: whether a row near it has another label."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from npn.deadline import time_limit
from npn.inspection.boxes.flips import flips_of
from npn.inspection.boxes.trees import is_a_sum_of_trees
from npn_proofs.cases.sweeps import moved_rows
from npn_proofs.engines import arithmetic
from npn_proofs.engines.outcomes import Counterexample, Coverage, GaveUp, Held, Outcome, Verdict
from npn_proofs.engines.sampled import Tally, asking_shown
from npn_proofs.engines.scores.grounds import Grounds, grounds_of
from npn_proofs.smt.solver import Solver
from npn_spec.language.given import Given
from npn_spec.language.meaning import Instance
from npn_spec.robustness import Cells, Radii, Robustness, statement_at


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


@dataclass(frozen=True)
class SearchedRows(SteadyRows):
    """Listed rows near which a black box gave the same answer to each row that was tried."""

    verdict = Verdict.TESTED

    @property
    def text(self) -> str:
        return f"corners, cut-offs and drawn rows near {len(self.numbers):,} of those listed"

    @property
    def left_out(self) -> str:
        return "all other rows near them, since z3 cannot see inside a black box"


def search(claim: Robustness, seed: int) -> list[Outcome]:
    """For a black box: an outcome to each listed row."""
    statement = claim.statement
    outcomes: list[Outcome] = []
    grounds = Grounds()
    with asking_shown(statement):
        proposed = moved_rows(claim.model, claim.rows, claim.radii, seed)
        for number, (row, near) in enumerate(zip(claim.rows, proposed, strict=True), 1):
            tally = Tally(statement)
            cases = (Instance(None, {"original": row, "moved": moved}) for moved in near)
            if (found := tally.first_failure_among(cases)) is not None:
                outcomes.append(Counterexample(found))
            elif tally.count:
                outcomes.append(Held(SearchedRows(frozenset([number]), grounds)))
            else:
                outcomes.append(GaveUp(f"row {number}: the black box can take no row near it"))
    return outcomes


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
