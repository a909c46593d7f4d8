"""The unit of work: a call that can run in any process, and the questions that it answers."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple, TypeAlias

from npn.errors import OracleError, Undecided
from npn_proofs.engines.outcomes import GaveUp, Outcome
from npn_proofs.smt.solver import NoAnswer, SolverSettings


class Engine(StrEnum):
    """The values are those of a report's `engine`."""

    SAMPLED = "sampled"
    """Cases from Hypothesis."""
    SEARCH = "search"
    """Real rows, sweeps and proposals, for a claim about a black box."""
    BOUNDED = "bounded"
    """z3 on every shape up to a size."""
    HUNT = "hunt"
    """The same, where a counterexample is expected or wished for."""
    INDUCTION = "induction"
    ARITHMETIC = "arithmetic"
    """z3 on a claim about given networks, or numbers alone."""
    SCORES = "scores"
    """The same for models that add up scores: cancelling, bounds on leaves, and z3 for the rest."""
    EXHAUSTIVE = "exhaustive"
    """The claim's code at each of its sizes."""
    REPLAY = "replay"
    """A witness that ships with the package."""


class Inquiry(NamedTuple):
    """One question to one engine, whose answer may take several jobs."""

    claim: str
    engine: Engine
    asked: tuple[tuple[str, str | int], ...] = ()
    """The domain and the sizes, by their names in a report."""
    dropped: tuple[str, ...] = ()
    """The premises that are left out."""


Results: TypeAlias = Sequence[tuple[Inquiry, Outcome]]


@dataclass(frozen=True)
class Job:
    inquiries: Sequence[Inquiry]
    work: Callable[[SolverSettings], Sequence[Outcome]]
    """Gives an outcome for each inquiry."""
    stays_here: bool = False
    """Whether it holds a user's black box, which need not survive the way to a worker."""
    imports_users_code: bool = False
    """If so, it must not meet the modules that an earlier audit has left in a worker."""
    asks_a_solver: bool = False
    """If so, one of its queries could take all the time that the audit has."""
    is_spared_by: Callable[[Results], bool] | None = None
    """Whether the results of the earlier rounds make it needless."""

    def run(self, settings: SolverSettings) -> Sequence[Outcome]:
        try:
            return self.work(settings)
        except OracleError as error:
            return self.given_up(str(error))
        except Undecided as error:
            return self.given_up(str(error), error.query if isinstance(error, NoAnswer) else None)

    def given_up(self, reason: str, query: str | None = None) -> list[Outcome]:
        return [GaveUp(reason, query) for _ in self.inquiries]


Rounds: TypeAlias = Iterable[Sequence[Job]]
"""Jobs that may run side by side, round after round. A counterexample makes a round the last."""
