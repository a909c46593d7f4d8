"""The rule: an immutable list of conditions, of which the first that holds gives the class."""

from __future__ import annotations

from dataclasses import dataclass

from npn.rules.parts import Condition, Field, Outcome, size_of


@dataclass(frozen=True)
class Rule:
    """A decision rule over raw columns.

    A rule for a truth has one case, whose outcome is `True`, and otherwise gives `False`. Tiers of
    a score are cases whose `Count`s have the same terms.
    """

    fields: tuple[Field, ...]
    cases: tuple[tuple[Condition, Outcome], ...]
    otherwise: Outcome

    @property
    def size(self) -> int:
        """The number of its conditions and weights."""
        return size_of(*(condition for condition, _ in self.cases))
