"""From a truth for each class to one rule: a list of cases, or the tiers of one score."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from npn.data.codes import WideRows
from npn.data.table import Indices
from npn.model.conditions import (
    ALWAYS,
    NEVER,
    Condition,
    Count,
    Elementary,
    Not,
    all_of,
    children,
    columns_of,
    parts_of,
    size_of,
)
from npn.model.fast_units import as_floats
from npn.recovery import phrasing
from npn.recovery.points import smallest_table
from npn.recovery.simplify import Simplifier
from npn.recovery.subject import Scale
from npn.recovery.truths import Truths

_MOST_TERMS = 120  # that are offered to a score
_FEW_CLASSES = 8  # whose order in the rule is worth a search
_RIDGE = 1e-6


class Listing(NamedTuple):
    """A rule whose classes are numbers: the first case that holds gives one."""

    cases: tuple[tuple[Condition, int], ...]
    otherwise: int

    @property
    def size(self) -> int:
        return size_of(*(condition for condition, _ in self.cases))

    def predict(self, scales: Sequence[Scale], rows: WideRows) -> Indices:
        return Truths(scales, rows).first(self.cases, self.otherwise)


def order_of_classes(
    known: Truths, classes: Indices, conditions: Sequence[Elementary]
) -> list[int]:
    """Along the direction in which they differ most. For tiers, that is their own order."""
    present = np.unique(classes)
    if len(present) <= 2:
        return list(present.tolist())
    columns = [known.values(scale.field.name) for scale in known.scales]
    points = as_floats([*columns, *map(known, conditions)], len(classes)).T
    points = (points - points.mean(axis=0)) / np.maximum(points.std(axis=0), _RIDGE)
    shares = np.array([(classes == each).mean() for each in present])
    means = np.array([points[classes == each].mean(axis=0) for each in present])
    spread = points.T @ points / len(points) + _RIDGE * np.eye(points.shape[1])
    weighted = means * np.sqrt(shares)[:, None]
    # Fisher's first discriminant, as a score for each class.
    scores = np.linalg.eigh(weighted @ np.linalg.solve(spread, weighted.T))[1][:, -1]
    scores = scores / np.sqrt(shares)
    scores *= -1 if (scores @ (shares * means.sum(axis=1))) < 0 else 1
    return list(present[np.argsort(scores)].tolist())


def from_the_top(order: Sequence[int], reaches: Sequence[Condition]) -> Listing:
    """`reaches` says, for each class but the first, that a row's class is that or a later one."""
    return Listing(tuple(zip(reversed(reaches), reversed(order[1:]), strict=True)), order[0])


def smallest_listing(
    order: Sequence[int], reaches: Sequence[Condition], known: Truths, counts: Indices
) -> Listing:
    """The smallest form of `from_the_top` that gives each known row the same class.

    `counts` says how often the sample has each class.
    """
    if len(order) <= 2:
        return simplified(from_the_top(order, reaches), known)
    everywhere = np.ones(len(known.rows), np.bool_)
    reaches = [Simplifier(known)(each, everywhere) for each in reaches]
    in_order = simplified(from_the_top(order, reaches), known)
    forms = [in_order]
    is_one_scale = len({frozenset(columns_of(condition)) for condition, _ in in_order.cases}) == 1
    if len(order) <= _FEW_CLASSES and not is_one_scale:
        forms.insert(0, _simplest_first(order, reaches, known, counts))
    tiers = _as_tiers(order, known.total([(1, each) for each in reaches]), reaches, known)
    return min([*([tiers] if tiers else []), *forms], key=lambda each: each.size)


def _simplest_first(
    order: Sequence[int], reaches: Sequence[Condition], known: Truths, counts: Indices
) -> Listing:
    """Next comes the class with the smallest condition on the rows that are left; or the rarer."""
    bounds = zip(order, [ALWAYS, *reaches], [*reaches, NEVER], strict=True)
    left: dict[int, Condition] = {
        number: all_of(reached, Not(passed)) for number, reached, passed in bounds
    }
    simplify, is_left = Simplifier(known), np.ones(len(known.rows), np.bool_)
    cases = []
    while len(left) > 1:
        left = {number: simplify(condition, is_left) for number, condition in left.items()}
        first = min(left, key=lambda number: (size_of(left[number]), counts[number]))
        cases.append((left.pop(first), first))
        is_left = is_left & ~known(cases[-1][0])
    return Listing(tuple(cases), next(iter(left)))


def simplified(listing: Listing, known: Truths) -> Listing:
    """A case matters only where no earlier one holds."""
    simplify, is_left = Simplifier(known), np.ones(len(known.rows), np.bool_)
    cases = []
    for condition, number in listing.cases:
        cases.append((simplify(condition, is_left), number))
        is_left = is_left & ~known(condition)
    return Listing(tuple(cases), listing.otherwise)


def _as_tiers(
    order: Sequence[int], tiers: Indices, reaches: Sequence[Condition], known: Truths
) -> Listing | None:
    """One score, over the parts of the tiers' own conditions, with a cut-off for each."""
    parts = [part for each in reaches for child in children(each) for part in parts_of(child)]
    inverted = {part.condition for part in parts if isinstance(part, Not)}
    terms = sorted({part: None for part in parts if part not in inverted}, key=size_of)
    if not terms or len(terms) > _MOST_TERMS:
        return None
    everywhere = np.ones(len(tiers), np.bool_)
    table = smallest_table([(1, term) for term in terms], tiers, known, everywhere)
    if table is None:
        return None
    score = phrasing.in_order(Count(tuple(table.terms), 0), [scale.field for scale in known.scales])
    return from_the_top(order, [Count(score.terms, least) for least in table.cut_offs])
