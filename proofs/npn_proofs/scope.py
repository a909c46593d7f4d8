"""How far an audit looks."""

from __future__ import annotations

from dataclasses import dataclass

from npn.errors import InvalidInput
from npn_spec.claims import Domain, SymbolicClaim

LEAVES, REAL_LEAVES = 6, 4
MAX_LEAVES, MAX_REAL_LEAVES = 12, 9
MIN_CASES = 200
CASE_SECONDS = 10


@dataclass(frozen=True, kw_only=True)
class Scope:
    leaves: int = LEAVES
    real_leaves: int = REAL_LEAVES
    seed: int = 0

    @classmethod
    def of(cls, leaves: int, real_leaves: int | None, seed: int) -> Scope:
        real_leaves = min(leaves, REAL_LEAVES) if real_leaves is None else real_leaves
        if not (1 <= leaves <= MAX_LEAVES and 1 <= real_leaves <= MAX_REAL_LEAVES):
            raise InvalidInput(f"leaves go from 1 to {MAX_LEAVES}, real ones to {MAX_REAL_LEAVES}")
        return cls(leaves=leaves, real_leaves=real_leaves, seed=seed)

    def limit(self, domain: Domain) -> int:
        return self.leaves if domain == "boolean" else self.real_leaves

    def sizes(self, claim: SymbolicClaim) -> list[tuple[int, Domain]]:
        """Smallest first, and boolean before real."""
        return sorted((n, d) for d in claim.domains for n in range(1, self.limit(d) + 1))

    def described(self, claim: SymbolicClaim) -> tuple[tuple[str, int], ...]:
        names = {"boolean": "leaves", "real": "real_leaves"}
        return tuple((names[domain], self.limit(domain)) for domain in claim.domains)
