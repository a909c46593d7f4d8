"""How far an audit looks."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from npn.errors import InvalidInput
from npn_proofs.engines.bounded.shapes import Size
from npn_spec.claims import Domain

LEAVES, REAL_LEAVES, UNITS = 6, 4, 4
MAX_LEAVES, MAX_REAL_LEAVES, MAX_UNITS = 12, 9, 8


@dataclass(frozen=True, kw_only=True)
class Scope:
    leaves: int = LEAVES
    """The most inputs of a tree whose inputs are all boolean."""
    real_leaves: int = REAL_LEAVES
    """The most inputs of a tree in which each may be real."""
    units: int = UNITS
    """The most units of a tree in which some unit reads just one bit."""
    seed: int = 0

    @classmethod
    def of(cls, leaves: int, real_leaves: int | None, units: int, seed: int) -> Scope:
        """From a user's options. Unless it is given, `real_leaves` is no more than `leaves`."""
        real_leaves = min(leaves, REAL_LEAVES) if real_leaves is None else real_leaves
        if not (1 <= leaves <= MAX_LEAVES and 1 <= real_leaves <= MAX_REAL_LEAVES):
            raise InvalidInput(f"leaves go from 1 to {MAX_LEAVES}, real ones to {MAX_REAL_LEAVES}")
        if not 1 <= units <= MAX_UNITS:
            raise InvalidInput(f"units go from 1 to {MAX_UNITS}")
        return cls(leaves=leaves, real_leaves=real_leaves, units=units, seed=seed)

    def limit(self, domain: Domain) -> int:
        return self.leaves if domain == "boolean" else self.real_leaves

    def sizes(self, domains: Iterable[Domain]) -> list[Size]:
        """Smallest first, and boolean before real."""
        return sorted(
            Size(leaves, domain, self.units)
            for domain in domains
            for leaves in range(1, self.limit(domain) + 1)
        )
