"""What the learner tells an observer. Progress bars and the audit's invariants both listen here."""

from __future__ import annotations

from dataclasses import dataclass

from npn.learner.decomposition import Decomposition
from npn.learner.problem import Event, NarrowRows, Problem
from npn.model.units import Unit


class Started(Event):
    """The oracle is about to get its first query."""


@dataclass(frozen=True)
class Invoked(Event):
    """Figure 4 starts on a problem; `parent` is the prepared problem that it was split from."""

    parent: Problem | None


@dataclass(frozen=True)
class VariableDropped(Event):
    """Section 4 finds that the sample does not need x_i."""

    i: int


class EliminationDone(Event):
    """No variable that is left can be dropped."""


@dataclass(frozen=True)
class Prepared(Event):
    """Section 4 is done: `justifying[i]` is a justifying assignment for x_i."""

    justifying: NarrowRows


@dataclass(frozen=True)
class DecompositionEvent(Event):
    """A step that concerns one decomposition of the problem."""

    decomposition: Decomposition


class SiblingsJudged(DecompositionEvent):
    """Figure 7 holds that W is exactly x_i and its siblings."""


class SiblingsGrown(DecompositionEvent):
    """Figure 8 holds that W is x_i and enough of its siblings to decompose."""


class DecompositionAccepted(DecompositionEvent):
    """The problem is about to be split."""


@dataclass(frozen=True)
class UnitFitted(Event):
    """The problem needs no split: this one unit gives its sample its labels."""

    unit: Unit


@dataclass(frozen=True, kw_only=True)
class Challenge:
    """How the default learner's own attempts to show its network wrong have gone.

    Attributes:
        rows: The number of new rows that it chose for that.
        errors: On how many of them the network was wrong, before it learned from them.
        cut_short: Why the challenge was not finished, if it was not. The network is then the one
            from before the challenge.
    """

    rows: int
    errors: int
    cut_short: str | None = None


@dataclass(frozen=True)
class Challenged(Event):
    """The default learner has challenged its network, and is about to return."""

    challenge: Challenge


def ignore(event: Event) -> None:
    """The observer of a run that nobody watches."""
