"""What the learner tells an observer. Progress bars and the audit's invariants both listen here."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from npn.data.codes import Codes
    from npn.learner.decomposition import Decomposition
    from npn.learner.problem import Problem
    from npn.network.parts import Unit


@dataclass(frozen=True)
class Event:
    problem: Problem


class Started(Event):
    """The sample is about to be labelled."""


@dataclass(frozen=True)
class Invoked(Event):
    """Figure 4 starts on a problem; `parent` is the prepared problem that it was split from."""

    parent: Problem | None


@dataclass(frozen=True)
class VariableDropped(Event):
    i: int


@dataclass(frozen=True)
class EliminationDone(Event):
    """No variable that is left can be dropped."""


@dataclass(frozen=True)
class Prepared(Event):
    """Section 4 is done: `justifying[i]` is a justifying assignment for variable i."""

    justifying: Codes


@dataclass(frozen=True)
class DecompositionEvent(Event):
    decomposition: Decomposition


class SiblingsJudged(DecompositionEvent):
    """Figure 7 holds that W is exactly x_i and its siblings."""


class SiblingsGrown(DecompositionEvent):
    """Figure 8 holds that W is x_i and enough of its siblings to decompose."""


class DecompositionAccepted(DecompositionEvent):
    pass


@dataclass(frozen=True)
class UnitFitted(Event):
    unit: Unit


Observer: TypeAlias = Callable[[Event], None]


def ignore(event: Event) -> None:
    """The observer of a run that nobody watches."""
