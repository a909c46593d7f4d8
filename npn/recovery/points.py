"""A table with the smallest whole points that put some rows in their tiers."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, combinations
from typing import NamedTuple, TypeAlias

import numpy as np

from npn.data.codes import first_occurrences
from npn.data.table import Bits, Indices
from npn.model.conditions import Condition, children, columns_of, is_and
from npn.model.rule.tidy import Ladder, disjunction
from npn.recovery.truths import Truths
from npn.separability.cbc import WholeProposal, smallest_whole_weights

_MOST_POINTS = 32  # a table with more is not searched for groups
_MANY_TERMS, _MANY_POINTS = 16, 200  # such points stand for real weights, on which CBC is slow
_BATCH = 120
_MOST_ROUNDS = 12
_MOST_NODES = 3000  # of CBC's search. A limit on time would make the result depend on the machine


Terms: TypeAlias = Sequence[tuple[int, Condition]]


class PointsTable(NamedTuple):
    terms: Terms
    cut_offs: Sequence[int]

    @property
    def most(self) -> int:
        """The most points that one term has."""
        return max((points for points, _ in self.terms), default=0)


def smallest_table(
    terms: Terms, tiers: Indices, truths: Truths, matters: Bits
) -> PointsTable | None:
    """Over these terms, whose points are only a guess; `None` if CBC finds none.

    Two terms become an "or" where that lowers the points, and an "and" is taken apart where it can
    be, since that is how scores are written.
    """

    def fitted(terms: Terms) -> PointsTable | None:
        columns = np.column_stack([truths(term)[matters] for _, term in terms])
        guess = np.array([points for points, _ in terms], object)
        found = _smallest_points(columns, tiers[matters], guess)
        if found is None:
            return None
        scored = zip(found.weights, (term for _, term in terms), strict=True)
        return PointsTable([each for each in scored if each[0]], found.thresholds)

    is_rough = len(terms) > _MANY_TERMS and PointsTable(terms, []).most > _MANY_POINTS
    table = None if is_rough else fitted(terms)
    if table is None:
        return None
    for pair in list(combinations(table.terms, 2)):
        if all(each in table.terms for each in pair) and _acts_as_an_or(pair, table, truths):
            either = min(points for points, _ in pair), disjunction(*(term for _, term in pair))
            merged = fitted([either, *(each for each in table.terms if each not in pair)])
            table = merged if merged is not None and merged.most < table.most else table
    for gate in [term for _, term in table.terms if is_and(term) and len(columns_of(term)) > 1]:
        if table.most > 1:
            others = [each for each in table.terms if each[1] != gate]
            table = fitted([*others, *((1, term) for term in children(gate))]) or table
    return table


def ladders_of(terms: Terms, truths: Truths) -> list[Ladder]:
    """A term joins one on the same columns that it implies."""
    ladders: list[Ladder] = []
    for points, term in sorted(terms, key=lambda each: -truths(each[1]).sum()):
        for ladder in ladders:
            last = ladder[-1][1]
            if {*columns_of(last)} & {*columns_of(term)} and truths(last)[truths(term)].all():
                ladder.append((points, term))
                break
        else:
            ladders.append([(points, term)])
    return ladders


def _acts_as_an_or(pair: Terms, table: PointsTable, truths: Truths) -> bool:
    """Whether no row that has one of the two could reach a further cut-off with both."""
    others = [each for each in table.terms if each not in pair]
    columns = [{*columns_of(term)} for _, term in pair]
    if columns[0] & columns[1] or table.most > _MOST_POINTS:
        return False
    totals = {0}
    for ladder in ladders_of(others, truths):
        rungs = list(accumulate((points for points, _ in ladder), initial=0))
        totals = {total + rung for total in totals for rung in rungs}
    one, both = min(points for points, _ in pair), sum(points for points, _ in pair)
    return not any(
        total + one < cut_off <= total + both for total in totals for cut_off in table.cut_offs
    )


def _smallest_points(terms: Bits, tiers: Indices, guess: Indices) -> WholeProposal | None:
    """Checked points for the columns of `terms`; `None` if there are none, or CBC gives up.

    CBC starts with the rows that come nearest to another tier under the points of the `guess`, and
    is given more for as long as it gets some wrong.
    """
    kept = first_occurrences(np.column_stack([terms, tiers]).astype(np.uint8))
    terms, tiers = terms[kept], tiers[kept]
    active = np.empty(0, np.intp)
    for tier in np.unique(tiers):
        members = np.flatnonzero(tiers == tier)
        by_total = members[np.argsort(terms[members] @ guess, kind="stable")]
        lowest = by_total[: _BATCH // 2] if tier > 0 else by_total[:0]
        highest = by_total[-_BATCH // 2 :] if tier < tiers.max() else by_total[:0]
        active = np.union1d(active, np.concatenate([lowest, highest]))
    for _ in range(_MOST_ROUNDS):
        found = smallest_whole_weights(terms[active], tiers[active], _MOST_NODES)
        if found is None:
            return None
        reached = ((terms @ found.weights)[:, None] >= found.thresholds).sum(axis=1)
        wrong = np.flatnonzero(reached != tiers)
        if not len(wrong):
            return found
        active = np.union1d(active, wrong[:: 1 + len(wrong) // _BATCH])
    return None
