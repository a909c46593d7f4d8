"""What a claim says: for all choices, the premises imply every clause."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from npn_spec.language.base import Symbol
from npn_spec.language.logic import Truth, all_of


@dataclass(frozen=True, repr=False)
class Statement:
    has_network: bool
    """Whether it is about every network, and not about numbers alone."""
    choices: tuple[Symbol, ...]
    premises: Mapping[str, Truth]
    clauses: Mapping[str, Truth]
    """The named parts of the conclusion."""
    lively: Truth
    """What makes a case worth counting. It never restricts what is proved."""

    @property
    def premise(self) -> Truth:
        return all_of(self.premises.values())

    @property
    def conclusion(self) -> Truth:
        return all_of(self.clauses.values())

    def without(self, dropped: Collection[str]) -> Statement:
        """The stronger statement that lacks these premises."""
        kept = {name: truth for name, truth in self.premises.items() if name not in dropped}
        return replace(self, premises=kept)
