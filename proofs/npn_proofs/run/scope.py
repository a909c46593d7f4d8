"""How far an audit looks."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

from npn.errors import InvalidInput
from npn_proofs.engines.bounded.shapes import Size
from npn_spec.claims import Domain
from npn_spec.language.statement import Statement

LEAVES, REAL_LEAVES, UNITS = 6, 4, 4
MAX_LEAVES, MAX_REAL_LEAVES, MAX_UNITS = 12, 9, 8
_CROSS_CHECK = 4, 3
_WITH_A_COUNT, _WITH_ANOTHER_NETWORK, _WITH_SEVERAL = (5, 4), (4, 2), (3, 2)
"""The most leaves, and real leaves, that z3 searches for such a claim."""


@dataclass(frozen=True, kw_only=True)
class Scope:
    leaves: int = LEAVES
    """The most inputs of a tree whose inputs are all boolean."""
    real_leaves: int = REAL_LEAVES
    """The most inputs of a tree in which each may be real."""
    units: int = UNITS
    """The most units of a tree in which some unit reads just one bit."""
    seed: int = 0
    cases: int | None = None
    """How many to draw for a claim, if not the usual number."""
    in_full: bool = False
    """Whether to search all these sizes even for a claim that induction has proved."""

    @classmethod
    def of(
        cls,
        leaves: int | None,
        real_leaves: int | None,
        units: int | None,
        seed: int,
        cases: int | None = None,
    ) -> Scope:
        """From a user's options. Sizes that are asked for are searched in full.

        Unless it is given, `real_leaves` is no more than `leaves`.
        """
        in_full = any(size is not None for size in (leaves, real_leaves, units))
        leaves, units = LEAVES if leaves is None else leaves, UNITS if units is None else units
        real_leaves = min(leaves, REAL_LEAVES) if real_leaves is None else real_leaves
        if not (1 <= leaves <= MAX_LEAVES and 1 <= real_leaves <= MAX_REAL_LEAVES):
            raise InvalidInput(f"leaves go from 1 to {MAX_LEAVES}, real ones to {MAX_REAL_LEAVES}")
        if not 1 <= units <= MAX_UNITS:
            raise InvalidInput(f"units go from 1 to {MAX_UNITS}")
        return cls(
            leaves=leaves,
            real_leaves=real_leaves,
            units=units,
            seed=seed,
            cases=cases,
            in_full=in_full,
        )

    def narrowed_to(self, statement: Statement) -> Scope:
        """A count doubles with each leaf, and the shapes of another network grow faster still.

        So the default sizes are cut down for those, and a wish for larger ones is refused.
        """
        if others := statement.other_networks:
            term, most = "another_network", _WITH_SEVERAL if others[1:] else _WITH_ANOTHER_NETWORK
        elif statement.has_a_count:
            term, most = "count_assignments", _WITH_A_COUNT
        else:
            return self
        leaves, real_leaves = most
        if self.leaves > LEAVES or self.real_leaves > REAL_LEAVES:
            raise InvalidInput(
                f"a claim with {term} is searched up to {leaves} leaves and {real_leaves} real "
                "ones; check it without a larger --leaves or --real-leaves"
            )
        return self.at_most(leaves, real_leaves)

    @property
    def cross_check(self) -> Scope:
        """Where induction has proved a claim, the shapes only check the prover."""
        return self if self.in_full else self.at_most(*_CROSS_CHECK)

    def at_most(self, leaves: int, real_leaves: int) -> Scope:
        return replace(
            self, leaves=min(self.leaves, leaves), real_leaves=min(self.real_leaves, real_leaves)
        )

    def limit(self, domain: Domain) -> int:
        return self.leaves if domain == "boolean" else self.real_leaves

    def sizes(self, domains: Iterable[Domain]) -> list[Size]:
        """Smallest first, and boolean before real."""
        return sorted(
            Size(leaves, domain, self.units)
            for domain in domains
            for leaves in range(1, self.limit(domain) + 1)
        )
