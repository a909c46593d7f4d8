"""The smallest whole points that put each row in its tier.

A points table gives a row some points for each condition that it meets. Its *tier* is the number of
cut-offs that its total reaches. The search knows the conditions and each row's tier, but its own
weights are large and arbitrary. Here they become what a person would have written.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import accumulate, combinations
from typing import NamedTuple, TypeAlias

import numpy as np

from npn.data.codes import first_occurrences
from npn.data.table import Bits, Indices
from npn.model.conditions import Condition, children, columns_of, is_and
from npn.model.rule.tidy import Ladder, disjunction
from npn.recovery.truths import Truths
from npn.separability.cbc import WholeProposal, smallest_whole_weights

_MOST_POINTS_FOR_AN_OR = 32
_MANY_TERMS, _MANY_POINTS = 16, 200  # such points stand for real weights, on which CBC is slow
_ROWS_AT_ONCE = 120
_MOST_ROUNDS = 12
_MOST_NODES = 3000  # of CBC's search. A limit on time would make the result depend on the machine

Terms: TypeAlias = Sequence[tuple[int, Condition]]
"""Conditions, each after the points that it earns."""


class PointsTable(NamedTuple):
    terms: Terms
    cut_offs: Sequence[int]

    @property
    def most(self) -> int:
        """The most points that one term has."""
        return max((points for points, _ in self.terms), default=0)


Fit: TypeAlias = Callable[[Terms], PointsTable | None]
"""Finds the smallest points for the conditions of these terms, if there are any."""


def smallest_table(
    terms: Terms, tiers: Indices, truths: Truths, matters: Bits
) -> PointsTable | None:
    """The table with the smallest points that CBC finds; `None` if it finds none.

    Args:
        terms: The conditions, with a first guess at their points.
        tiers: The tier of each row.
        truths: On which rows a condition holds.
        matters: The rows that the table must get right.
    """

    def fit(terms: Terms) -> PointsTable | None:
        conditions = [condition for _, condition in terms]
        holds = np.column_stack([truths(condition)[matters] for condition in conditions])
        guess = np.array([points for points, _ in terms], object)
        found = _smallest_points(holds, tiers[matters], guess)
        if found is None:
            return None
        scored = zip(found.weights, conditions, strict=True)
        return PointsTable([(points, x) for points, x in scored if points], found.thresholds)

    if len(terms) > _MANY_TERMS and max(points for points, _ in terms) > _MANY_POINTS:
        return None
    table = fit(terms)
    if table is None:
        return None
    return _with_ands_taken_apart(_with_ors(table, truths, fit), fit)


def _with_ors(table: PointsTable, truths: Truths, fit: Fit) -> PointsTable:
    """Join two terms into one "a or b", wherever that makes the points smaller."""
    for pair in combinations(table.terms, 2):
        is_still_there = all(term in table.terms for term in pair)
        if not is_still_there or not _acts_as_an_or(pair, table, truths):
            continue
        (points_a, a), (points_b, b) = pair
        others = [term for term in table.terms if term not in pair]
        joined = fit([(min(points_a, points_b), disjunction(a, b)), *others])
        if joined is not None and joined.most < table.most:
            table = joined
    return table


def _with_ands_taken_apart(table: PointsTable, fit: Fit) -> PointsTable:
    """Give the parts of "a and b" points of their own where that fits, as most scores do."""
    ands = [x for _, x in table.terms if is_and(x) and len(columns_of(x)) > 1]
    for whole in ands:
        if table.most > 1:
            others = [(points, x) for points, x in table.terms if x != whole]
            parts = [(1, part) for part in children(whole)]
            table = fit([*others, *parts]) or table
    return table


def _acts_as_an_or(pair: Terms, table: PointsTable, truths: Truths) -> bool:
    """Whether a row that meets one of two terms can never gain a tier by meeting both."""
    (points_a, a), (points_b, b) = pair
    if _share_a_column(a, b) or table.most > _MOST_POINTS_FOR_AN_OR:
        return False
    for_one, for_both = min(points_a, points_b), points_a + points_b
    others = [term for term in table.terms if term not in pair]
    return not any(
        total + for_one < cut_off <= total + for_both
        for total in _possible_totals(others, truths)
        for cut_off in table.cut_offs
    )


def _possible_totals(terms: Terms, truths: Truths) -> set[int]:
    """Every total that a row can get, if it may climb each ladder to any height."""
    totals = {0}
    for ladder in ladders_of(terms, truths):
        heights = list(accumulate((points for points, _ in ladder), initial=0))
        totals = {total + height for total in totals for height in heights}
    return totals


def ladders_of(terms: Terms, truths: Truths) -> list[Ladder]:
    """Group the terms into ladders, such as `age >= 50`, `age >= 65`, `age >= 80`.

    Each rung shares a column with the one before it, and holds only on rows where that one does.
    """
    ladders: list[Ladder] = []
    commonest_first = sorted(terms, key=lambda term: -truths(term[1]).sum())
    for points, condition in commonest_first:
        for ladder in ladders:
            _, top = ladder[-1]
            if _share_a_column(top, condition) and truths(top)[truths(condition)].all():
                ladder.append((points, condition))
                break
        else:
            ladders.append([(points, condition)])
    return ladders


def _share_a_column(a: Condition, b: Condition) -> bool:
    return not set(columns_of(a)).isdisjoint(columns_of(b))


def _smallest_points(holds: Bits, tiers: Indices, guess: Indices) -> WholeProposal | None:
    """Points that are checked on every row; `None` if there are none, or CBC gives up.

    `holds` says which conditions each row meets. CBC is slow on many rows, so it starts with the
    hardest, and is given more only for as long as its points get some wrong.
    """
    distinct = first_occurrences(np.column_stack([holds, tiers]).astype(np.uint8))
    holds, tiers = holds[distinct], tiers[distinct]
    given = _rows_near_another_tier(holds @ guess, tiers)
    for _ in range(_MOST_ROUNDS):
        found = smallest_whole_weights(holds[given], tiers[given], _MOST_NODES)
        if found is None:
            return None
        totals = holds @ found.weights
        cut_offs_reached = (totals[:, None] >= found.thresholds).sum(axis=1)
        wrong = np.flatnonzero(cut_offs_reached != tiers)
        if not len(wrong):
            return found
        stride = 1 + len(wrong) // _ROWS_AT_ONCE
        given = np.union1d(given, wrong[::stride])
    return None


def _rows_near_another_tier(totals: Indices, tiers: Indices) -> Indices:
    """In each tier, the rows whose totals are nearest to the tier below and to the tier above."""
    count = _ROWS_AT_ONCE // 2
    chosen = np.empty(0, np.intp)
    for tier in np.unique(tiers):
        members = np.flatnonzero(tiers == tier)
        lowest_first = members[np.argsort(totals[members], kind="stable")]
        if tier > 0:
            chosen = np.union1d(chosen, lowest_first[:count])
        if tier < tiers.max():
            chosen = np.union1d(chosen, lowest_first[-count:])
    return chosen
