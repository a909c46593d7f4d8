"""Regions in which two sums of trees disagree. Each is a box, so its conditions have no sums."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import product

from npn.deadline import check_time
from npn.inspection.answers import FALL, Labels
from npn.inspection.boxes.bands import Box, Mask
from npn.inspection.boxes.pieces import Piece, pieces_of
from npn.inspection.boxes.search import Need, Search, TooHard
from npn.inspection.inequalities import Among, Inequality, Row, bit_as_in, inequality
from npn.inspection.regions import Pair, Region
from npn.inspection.tree_rows import (
    Demand,
    TreeRows,
    slack_of,
    times,
    values_in,
    ways_out,
    ways_to,
    with_axis,
)
from npn.model.library import TooClose
from npn.model.model import Model
from npn.model.ranges import Bounds

_FIRST_EFFORT = 300  # splits of a box; it doubles each time that it is not enough
_FEW_PIECES = 64
_EFFORT_TO_DROP = 4  # a condition of a region


class TreePair(Pair):
    def __init__(self, first: Model, second: Model, bounds: Bounds) -> None:
        super().__init__(first, second, bounds)
        self._rows = TreeRows([first, second], self.schema, bounds)
        self._boxes: dict[Region, Box] = {}
        self._masks: dict[Inequality | Among, tuple[int, Mask]] = {}
        whole = [self._rows.whole] if all(self._rows.whole) else []
        self._unsearched = {labels: list(whole) for labels in self.ways_to_differ}
        self._efforts = dict.fromkeys(self.ways_to_differ, _FIRST_EFFORT)
        self._in_doubt: dict[Labels, TooClose] = {}
        self._finding, self._leaving = cache(self._searches_for), cache(self._searches_out_of)
        self._unlike = cache(self._some_term_differs)
        self._change = cache(self._first_less_second)

    def row_outside(self, regions: Iterable[Region], labels: Labels) -> Row | None:
        listed, waiting = [self._boxes[x] for x in regions], self._unsearched[labels]
        while waiting:
            check_time()
            box = waiting[-1]
            if (met := next((x for x in listed if _overlap(box, x)), None)) is not None:
                waiting[-1:] = _without(box, met)
                continue
            for search in self._finding(labels):
                try:
                    row = self._rows.row(
                        search,
                        box,
                        {},
                        lambda x: self.labels_of(x) == labels,
                        self._efforts[labels],
                    )
                except TooHard:
                    self._efforts[labels] *= 2
                    raise
                except TooClose as doubt:
                    self._in_doubt[labels], row = doubt, None
                if row is not None:
                    return row
            waiting.pop()
        if labels in self._in_doubt:
            raise self._in_doubt[labels]
        return None

    def is_covered(self, region: Region, others: Iterable[Region]) -> bool:
        """Only by one of the others alone."""
        own = self._boxes[region]
        return any(not _without(own, self._boxes[other]) for other in others)

    def is_met_by_every_difference(self, condition: Inequality | Among) -> bool:
        axis, mask = self._masks[condition]
        box = with_axis(self._rows.whole, axis, self._rows.whole[axis] & ~mask)
        searches = (each for labels in self.ways_to_differ for each in self._finding(labels))
        return _have_nothing_in(searches, box, _FIRST_EFFORT)

    def region_around(self, row: Row, labels: Labels) -> Region:
        """The row's own bands have its labels. Each step from there is shown to keep them."""
        box, whole = self._rows.box_of(row), self._rows.whole
        searches = self._leaving(labels)
        for axis in range(len(box)):
            wider = with_axis(box, axis, whole[axis])
            box = wider if _have_nothing_in(searches, wider, _EFFORT_TO_DROP) else box
        for axis, bands in enumerate(self._rows.axes):
            if box[axis] not in (whole[axis], bands.empty):
                box = self._widened(box, axis, searches)
        conditions = (x for axis in range(len(box)) for x in self._conditions(box, axis, row))
        region = Region(tuple(conditions), labels, self._size(box, labels))
        self._boxes[region] = box
        return region

    def _widened(self, box: Box, axis: int, searches: Sequence[Search]) -> Box:
        bands = self._rows.axes[axis]
        allowed = self._rows.whole[axis] & bands.filled
        own, count = box[axis].bit_length() - 1, len(bands.cuts) + 1
        if bands.field.categories:
            ladders = [[1 << k] for k in range(count) if allowed >> k & 1]
        else:
            down = [(1 << own) - (1 << k) for k in reversed(range(own))]
            ladders = [down, [(2 << k) - (1 << own) for k in range(own + 1, count)]]
        for ladder in ladders:
            boxes = [with_axis(box, axis, box[axis] | mask & allowed) for mask in ladder]
            good = bisect_left(boxes, True, key=lambda x: not _have_nothing_in(searches, x, 0))
            box = boxes[good - 1] if good else box
        return box

    def _conditions(self, box: Box, axis: int, row: Row) -> list[Inequality | Among]:
        bands, mask, whole = self._rows.axes[axis], box[axis], self._rows.whole[axis]
        name = bands.field.name
        found: dict[Inequality | Among, Mask] = {}
        if mask != whole and bands.empty:
            is_as_in_row = bit_as_in(row, self.schema.marks[name], self.types)
            found[is_as_in_row] = bands.empty if mask == bands.empty else bands.filled
        if mask in (whole, bands.empty, whole & bands.filled):
            pass
        elif bands.field.categories:
            positions = frozenset(k for k in range(mask.bit_length()) if mask >> k & 1)
            found[Among(name, positions)] = mask
        else:
            ((low, high),) = bands.runs(mask)
            from_low, to_high = bands.filled & -(mask & -mask), (1 << mask.bit_length()) - 1
            if low is not None and whole & bands.filled & ~from_low:
                found[inequality({name: 1}, low[0], self.types, strict=low[1])] = from_low
            if high is not None and whole & bands.filled & ~to_high:
                found[inequality({name: -1}, -high[0], self.types, strict=not high[1])] = to_high
        self._masks.update({condition: (axis, holds) for condition, holds in found.items()})
        return list(found)

    def _size(self, box: Box, labels: Labels) -> tuple[Fraction, Fraction] | None:
        if self.first.classes:
            return None
        need = self._of_both(*_amount_demands(labels))
        values = [values_in(box, term) for term in need.terms]
        least, most = sum(map(min, values)) - need.slack, sum(map(max, values)) + need.slack
        return max(least, Fraction(0)), most

    # The searches

    def _searches_for(self, labels: Labels) -> list[Search]:
        """Each difference with these labels meets the needs of one of them."""
        if any(need.is_hopeless for need in self._unlike()):
            return []
        if not self.first.classes:
            ways = [[self._of_both(*_amount_demands(labels))]]
        else:
            demands = ways_to(self.first, labels[0]), ways_to(self.second, labels[1])
            ways = [self._needs(one, other) for one, other in product(*demands)]
        ways = [[*self._unlike(), *needs] for needs in ways]
        return [Search(self._rows.space, x) for x in ways if not any(y.is_hopeless for y in x)]

    def _searches_out_of(self, labels: Labels) -> list[Search]:
        """Each row with other labels meets the needs of one of them."""
        if not self.first.classes:
            need = self._of_both(*(each.opposite for each in _amount_demands(labels)))
            return [Search(self._rows.space, [need])]
        ways = []
        for model, label in zip((self.first, self.second), labels, strict=True):
            ways += [[self._rows.need(model, x) for x in way] for way in ways_out(model, label)]
        return [Search(self._rows.space, needs) for needs in ways]

    def _needs(self, one: Sequence[Demand], other: Sequence[Demand]) -> list[Need]:
        """The sum of two demands that pull against each other comes first: most of it cancels."""
        opposed = [(a, b) for a, b in product(one, other) if a.factors == b.opposite.factors]
        return [
            *(self._of_both(a, b) for a, b in opposed),
            *(self._rows.need(self.first, each) for each in one),
            *(self._rows.need(self.second, each) for each in other),
        ]

    def _of_both(self, one: Demand, other: Demand) -> Need:
        """The sum of a demand on the first model, and one with opposite factors on the second."""
        terms = [x for k, factor in one.factors.items() for x in times(factor, self._change(k))]
        slack = slack_of(self.first, one) + slack_of(self.second, other)
        is_strict = one.is_strict or other.is_strict
        return Need(self._rows.merged(terms), one.least + other.least, is_strict, slack)

    def _first_less_second(self, number: int) -> list[Sequence[Piece]]:
        """Equal terms cancel. Of the rest, each that is like its counterpart is paired with it."""
        rows = self._rows
        old, new = rows.terms(self.first, number), rows.terms(self.second, number)
        gone, come = _unmatched(old, new), _unmatched(new, old)
        pairs = [
            (j, k) for j, k in zip(gone, come, strict=False) if self._are_alike(old[j], new[k])
        ]
        olds, news = [j for j, _ in pairs], [k for _, k in pairs]
        return [
            *self._paired(number, olds, news),
            *(old[j] for j in sorted({*gone} - {*olds})),
            *times(-1, [new[k] for k in sorted({*come} - {*news})]),
        ]

    def _are_alike(self, old: Sequence[Piece], new: Sequence[Piece]) -> bool:
        """Whether their difference has few pieces: they are small, or split mostly alike."""
        whole = self._rows.whole
        one, other = (
            {(axis, mask & whole[axis]) for path, _ in term for axis, mask in path}
            for term in (old, new)
        )
        return len(old) * len(new) <= _FEW_PIECES or len(one ^ other) <= len(one & other) / 2

    def _paired(self, number: int, olds: list[int], news: list[int]) -> Iterator[list[Piece]]:
        one = self._rows.summand(self.first, number, 1, olds)
        other = self._rows.summand(self.second, number, -1, news)
        return pieces_of(self._rows.space, self._rows.whole, one, other)

    def _some_term_differs(self) -> list[Need]:
        """One library gives equal terms equal sums, however it rounds."""
        first, second = self.first, self.second
        if first.library is None or second.library is None:
            return []
        are_alike = (
            first.read_out == second.read_out
            and first.outlines_of_terms == second.outlines_of_terms
        )
        if first.library.name != second.library.name or not are_alike:
            return []
        sizes = []
        for number in range(len(first.scores)):
            old, new = (self._rows.terms(model, number) for model in (first, second))
            places = [k for k in range(len(old)) if old[k] != new[k]]
            if not all(self._are_alike(old[k], new[k]) for k in places):
                return []
            for term in self._paired(number, places, places):
                sizes.append([(path, abs(value)) for path, value in term])
        return [Need(sizes, Fraction(0), is_strict=True)]


def _amount_demands(labels: Labels) -> tuple[Demand, Demand]:
    """One on each model, whose sum says that the amount moves so."""
    sign = 1 if labels == FALL else -1
    return Demand({0: sign}, Fraction(0), True), Demand({0: -sign}, Fraction(0), True)


def _unmatched(terms: Sequence[Sequence[Piece]], others: Sequence[Sequence[Piece]]) -> list[int]:
    """The positions of the terms that are left, when each of the others takes an equal one away."""
    spare, left = Counter(map(tuple, others)), []
    for position, term in enumerate(map(tuple, terms)):
        spare[term] -= 1
        if spare[term] < 0:
            left.append(position)
    return left


def _have_nothing_in(searches: Iterable[Search], box: Box, effort: int) -> bool:
    """Whether that can be shown with so little effort."""
    try:
        return not all(box) or all(next(x.boxes(box, effort), None) is None for x in searches)
    except TooHard:
        return False


def _overlap(box: Box, other: Box) -> bool:
    return all(a & b for a, b in zip(box, other, strict=True))


def _without(box: Box, other: Box) -> list[Box]:
    """Boxes that hold just those rows of the box that the other lacks."""
    if not _overlap(box, other):
        return [box]
    parts = []
    for axis, mask in enumerate(other):
        if box[axis] & ~mask:
            parts.append(with_axis(box, axis, box[axis] & ~mask))
            box = with_axis(box, axis, box[axis] & mask)
    return parts
