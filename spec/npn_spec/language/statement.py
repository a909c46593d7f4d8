"""What a claim says: for all choices, the premises imply every clause."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from npn_spec.language.base import Symbol, Term, subterms
from npn_spec.language.bounds import chosen_rows_within
from npn_spec.language.given import Given
from npn_spec.language.logic import Truth, all_of, conjuncts
from npn_spec.language.naming import Part
from npn_spec.language.networks import NetworkSymbol
from npn_spec.language.quantifiers import Count
from npn_spec.language.rows import models_in


@dataclass(frozen=True, repr=False)
class Statement:
    has_network: bool
    """Whether it is about every network, and not about given models or numbers alone."""
    choices: tuple[Symbol, ...]
    premises: Mapping[str, Truth]
    clauses: Mapping[str, Truth]
    """The named parts of the conclusion."""
    lively: Truth
    """What makes a case worth counting. It never restricts what is proved."""
    inducts_on: Symbol | None = None
    considered: tuple[Term, ...] = ()
    """These two only guide a proof, and are no part of what is claimed."""
    parts: tuple[Part, ...] = ()
    """The terms that have a name. Only what is shown to a reader depends on these."""

    @cached_property
    def models(self) -> list[Given]:
        """The given models, in the order in which the statement first speaks of them."""
        return models_in(*self.terms)

    @cached_property
    def within(self) -> Truth:
        """That each chosen row is within its model's bounds. It cannot be dropped."""
        return chosen_rows_within(self.choices)

    @property
    def other_networks(self) -> list[NetworkSymbol]:
        return [each for each in self.choices if isinstance(each, NetworkSymbol)]

    @cached_property
    def has_a_count(self) -> bool:
        return any(isinstance(each, Count) for each in subterms(*self.terms))

    @property
    def terms(self) -> list[Term]:
        return [*self.choices, *self.premises.values(), *self.clauses.values(), self.lively]

    @property
    def premise(self) -> Truth:
        return all_of([*conjuncts(self.within), *self.premises.values()])

    @property
    def conclusion(self) -> Truth:
        return all_of(self.clauses.values())

    def without(self, dropped: Collection[str]) -> Statement:
        """The stronger statement that lacks these premises."""
        kept = {name: truth for name, truth in self.premises.items() if name not in dropped}
        return replace(self, premises=kept)
