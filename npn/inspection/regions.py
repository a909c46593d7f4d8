"""Regions in which two models disagree, and what a search for them must be able to do."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from npn.errors import InternalError
from npn.inspection.answers import FALL, RISE, Labels, labels_at
from npn.inspection.inequalities import Among, Inequality, Row, has_types
from npn.model.model import Model
from npn.model.ranges import Bounds


@dataclass(frozen=True)
class Region:
    """The rows that meet all the conditions. The models give each of them these two labels."""

    conditions: tuple[Inequality | Among, ...]
    labels: Labels
    size: tuple[Fraction, Fraction | None] | None = None
    """For amounts, bounds on how far apart the two are, if any are known."""

    def __contains__(self, row: Row) -> bool:
        return all(condition.holds(row) for condition in self.conditions)


class Pair(ABC):
    """Two models over the same fields. Every question is about the rows within `bounds`."""

    has_rough_edges = False
    """Whether its regions and their lack say nothing of rows on which rounding decides."""

    def __init__(self, first: Model, second: Model, bounds: Bounds) -> None:
        self.first, self.second, self.bounds = first, second, bounds
        self.schema = first.schema.select({*first.schema_read.fields, *second.schema_read.fields})
        self.types = {each.name: each.type for each in self.schema.inputs}
        unlike = [(a, b) for a in first.classes for b in second.classes if a != b]
        self.ways_to_differ: list[Labels] = unlike if first.classes else [RISE, FALL]

    def labels_of(self, row: Row) -> Labels | None:
        return labels_at(self.first, self.second, row)

    def check_row(self, row: Row, region: Region) -> None:
        """By evaluation: the row lies in the region, and has the labels that it says."""
        is_inside = has_types(row, self.types) and self.bounds.admit(row) and row in region
        one, other = region.labels
        if not is_inside or self.labels_of(row) != region.labels or one == other:
            raise InternalError("an example of a difference failed its exact check")

    @abstractmethod
    def row_outside(self, regions: Iterable[Region], labels: Labels) -> Row | None:
        """A difference with these labels that no region holds; `None` if there is none.

        Raises:
            TooHard: None was found yet. Asked again, it tries harder.
            TooClose: None was found, but rounding may make one.
        """

    def can_grow_from(self, row: Row, labels: Labels) -> bool:
        """Whether `region_around` takes this difference."""
        return True

    @abstractmethod
    def region_around(self, row: Row, labels: Labels) -> Region:
        """A region that holds this difference. Its conditions are few, and loose."""

    @abstractmethod
    def is_covered(self, region: Region, others: Iterable[Region]) -> bool:
        """Whether it is shown that each of its rows lies in one of the others."""

    @abstractmethod
    def is_met_by_every_difference(self, condition: Inequality | Among) -> bool:
        """Whether that is shown, of a condition that some region has."""
