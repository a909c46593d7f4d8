"""How far an audit looks."""

from __future__ import annotations

from dataclasses import dataclass

from npn_spec.claims import Domain, SymbolicClaim

LEAVES, REAL_LEAVES = 6, 4
MAX_LEAVES, MAX_REAL_LEAVES = 12, 9


@dataclass(frozen=True, kw_only=True)
class Scope:
    leaves: int = LEAVES
    real_leaves: int = REAL_LEAVES
    seed: int = 0

    def limit(self, domain: Domain) -> int:
        return self.leaves if domain == "boolean" else self.real_leaves

    def sizes(self, claim: SymbolicClaim) -> list[tuple[int, Domain]]:
        """Smallest first, and boolean before real."""
        return sorted((n, d) for d in claim.domains for n in range(1, self.limit(d) + 1))

    def described(self, claim: SymbolicClaim) -> tuple[tuple[str, int], ...]:
        names = {"boolean": "leaves", "real": "real_leaves"}
        return tuple((names[domain], self.limit(domain)) for domain in claim.domains)
