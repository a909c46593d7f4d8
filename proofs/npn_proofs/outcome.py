"""What one piece of an engine's work found."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """With none of the last three set, the claim held on all that `counts` describes."""

    counts: Mapping[str, int] = field(default_factory=dict)
    counterexample: object = None
    """Not yet trusted: it becomes a witness only by an exact replay."""
    vacuous: str | None = None
    undecided: str | None = None
    query: str | None = None
    """The query on which a solver gave up."""
