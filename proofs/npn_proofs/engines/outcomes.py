"""What one piece of an engine's work can find. Only `Held` can lead to a pass."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import ClassVar, Self, TypeAlias

from npn_proofs.smt.solver import Obligation

MIN_CASES = 200
"""With fewer distinct cases that meet its premises, a tested claim is vacuous."""


class Verdict(StrEnum):
    PROVED = "proved"
    """It holds at every size."""
    BOUNDED = "bounded"
    """It holds for everything up to a stated size."""
    TESTED = "tested"
    """It held on enough generated cases."""
    REFUTED = "refuted"
    """A counterexample was replayed in exact arithmetic."""
    CITED = "cited"
    """It is taken from other work, and was not checked."""
    VACUOUS = "vacuous"
    """Its premises never held, or too rarely."""
    UNDECIDED = "undecided"
    """Some part of the check was not finished."""


PASSES = (Verdict.TESTED, Verdict.BOUNDED, Verdict.PROVED)
"""The verdicts that say that a claim holds, from the weakest to the strongest."""


def is_as_expected(verdict: str, expected: str) -> bool:
    """A pass may be stronger than the claim asks. Any other verdict must be the very one."""
    if verdict in PASSES and expected in PASSES:
        return PASSES.index(verdict) >= PASSES.index(expected)
    return verdict == expected and verdict in (Verdict.REFUTED, Verdict.CITED)


class Coverage(ABC):
    """The cases on which a claim was found to hold. Each engine describes its own."""

    verdict: ClassVar[Verdict]
    """What it is worth."""

    @property
    @abstractmethod
    def text(self) -> str:
        """For a reader, such as "200 real cases"."""

    @property
    def reach(self) -> str:
        """The same, as it is said of a search that found nothing."""
        return self.text

    @property
    def counts(self) -> Mapping[str, int]:
        """For a program that reads the report."""
        return {}

    @property
    def left_out(self) -> str | None:
        """What a reader might take `text` to include, though it was not checked."""
        return None

    @property
    def shortfall(self) -> str | None:
        """Why this is too little to pass, where only the sum of all the jobs can show that."""
        return None

    def plus(self, other: Self) -> Self:
        """What two jobs covered together. Only an engine that splits its work needs this."""
        raise NotImplementedError


@dataclass(frozen=True)
class Everything(Coverage):
    verdict = Verdict.PROVED
    things: str
    unconfirmed: str | None = None
    """What cvc5 was asked to confirm, and cannot."""

    @property
    def text(self) -> str:
        return f"all {self.things}"

    @property
    def left_out(self) -> str | None:
        return self.unconfirmed


@dataclass(frozen=True)
class Held:
    coverage: Coverage
    obligations: Sequence[Obligation] = ()


@dataclass(frozen=True)
class Counterexample:
    case: object
    """Not yet trusted: it becomes a witness only by an exact replay."""
    observed: tuple[str, ...] = ()
    """For a user's code, the clauses that failed in that replay, which the engine has done."""
    seed: int = field(default=0, compare=False)
    """Of the random numbers that a user's code met."""
    is_accident: bool = field(default=False, compare=False)
    """Whether that code hung, died or raised what its claim does not name."""


@dataclass(frozen=True)
class Vacuous:
    reason: str
    coverage: Coverage | None = None


@dataclass(frozen=True)
class GaveUp:
    reason: str
    query: str | None = None
    """The query that a solver did not settle, if that is the cause."""
    coverage: Coverage | None = None
    was_hurried: bool = False
    """Whether a query had only a share of the time, so that another try may settle it."""
    advice: str = field(default="", compare=False)
    """For an open proof: what it could not rule out, and what may help."""


Outcome: TypeAlias = Held | Counterexample | Vacuous | GaveUp
