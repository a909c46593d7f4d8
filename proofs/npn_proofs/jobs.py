"""The unit of work: a call that can run in any process, and the questions that it answers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from npn.errors import Undecided
from npn_proofs.outcome import Outcome
from npn_proofs.solver import GaveUp, SolverSettings


class Inquiry(NamedTuple):
    """One line of evidence, to which several jobs may contribute."""

    claim: str
    engine: str
    scope: tuple[tuple[str, str | int], ...] = ()
    dropped: tuple[str, ...] = ()


@dataclass(frozen=True)
class Job:
    inquiries: Sequence[Inquiry]
    work: Callable[[SolverSettings], Outcome | list[Outcome]]
    weight: int = 0
    """Heavier jobs start first, so that no core is left waiting at the end."""

    def run(self, settings: SolverSettings) -> list[Outcome]:
        try:
            result = self.work(settings)
        except Undecided as error:
            return self.given_up(str(error), error.query if isinstance(error, GaveUp) else None)
        return result if isinstance(result, list) else [result]

    def given_up(self, reason: str, query: str | None = None) -> list[Outcome]:
        return [Outcome(undecided=reason, query=query)] * len(self.inquiries)
