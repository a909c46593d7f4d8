"""Branch and bound: the boxes in which some sums of trees may all be large enough.

In a box, a tree gives at most the greatest of the leaves that the box can reach. If those add up to
too little, the box is dropped. Otherwise it is split in two. Only that bound has to be right; the
choice of the split and the order of the two parts merely save time.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from npn.data.table import Bits, Indices
from npn.deadline import check_time
from npn.errors import Undecided
from npn.inspection.boxes.bands import Box, Space
from npn.inspection.boxes.pieces import Condition, Piece

_SETTLED = 2  # more than any share: no split can tell more of that need
_ROOM = 2**60  # for a sum, in a machine's integer


class TooHard(Undecided):
    """A search has split as many boxes as it was allowed to."""


@dataclass(frozen=True)
class Need:
    """That a sum of terms is at least `least`; or above it, if it `is_strict`."""

    terms: Sequence[Sequence[Piece]]
    least: Fraction
    is_strict: bool = False
    slack: Fraction = Fraction(0)
    """How far the sum that counts may be from the exact one, through rounding."""
    needs_a_gain: bool = False
    """Whether it also fails wherever no term is above 0, however the sum is rounded."""

    @property
    def is_hopeless(self) -> bool:
        """Whether not even the greatest values of all terms meet it."""
        if not all(self.terms):
            return True
        highs = [max(value for _, value in term) for term in self.terms]
        spare = sum(highs) + self.slack - self.least
        has_no_gain = self.needs_a_gain and not any(each > 0 for each in highs)
        return has_no_gain or spare < 0 or (spare == 0 and self.is_strict)


class _Part(NamedTuple):
    box: Box
    is_ruled_out: Bits
    """For each condition, whether no row of the box meets it."""
    pieces: Indices
    """Those that have no such condition."""
    firsts: Indices
    """Where in `pieces` each term starts."""
    spreads: Indices
    """For each term, its greatest value less its least."""
    chances: Indices
    """For each need, the share of its sum's range that meets it; or `_SETTLED`."""
    most: Indices


class Search:
    """The needs as arrays of whole numbers, rounded up, so that no bound is ever too low."""

    def __init__(self, space: Space, needs: Sequence[Need]) -> None:
        self._space, self._needs = space, needs
        self._scales = [_scale_for(need) for need in needs]
        numbers: dict[Condition, int] = {}
        paths, values, sizes, counts = [], [], [], []
        for need, scale in zip(needs, self._scales, strict=True):
            check_time()
            terms = need.terms or [[((), Fraction(0))]]
            counts.append(len(terms))
            for term in terms:
                sizes.append(len(term))
                for path, value in term:
                    paths.append([numbers.setdefault(each, len(numbers) + 1) for each in path])
                    values.append(-(-value.numerator * scale // value.denominator))
        depth = max(map(len, paths), default=0) + 1
        # The number 0 stands for no condition.
        self._paths = np.array([path + [0] * (depth - len(path)) for path in paths], np.int32)
        self._conditions = [(0, 0), *numbers]
        self._on_axis: list[list[tuple[int, int]]] = [[] for _ in space.axes]
        for (axis, mask), number in numbers.items():
            self._on_axis[axis].append((number, mask))
        self._values = np.array(values, np.int64)
        self._term_starts = np.cumsum([0, *sizes])
        self._need_starts = np.cumsum([0, *counts])
        self._needs_a_gain = np.array([need.needs_a_gain for need in needs])
        scaled = list(zip(needs, self._scales, strict=True))
        self._maybe = np.array([_least(need, scale, -need.slack) for need, scale in scaled])
        self._surely = np.array([_least(need, scale, need.slack) for need, scale in scaled])
        self._waiting: list[_Part] = []

    def boxes(self, box: Box, effort: float = math.inf) -> Iterator[Box]:
        """Boxes within this one that cover every row of it which meets the needs.

        In each, the needs surely hold, or else the terms are constant and too close to call. After
        `effort` splits, the next one raises `TooHard`.
        """
        return (each for each in self.steps(box, effort) if each is not None)

    def steps(self, box: Box, effort: float = math.inf) -> Iterator[Box | None]:
        """The `boxes`, with `None` at each split, where a caller may turn to other work."""
        nothing = np.zeros(len(self._conditions), np.bool_)
        whole = self._part(box, (0,) * len(box), nothing, np.arange(len(self._values)))
        self._waiting = [] if whole is None else [whole]
        while self._waiting:
            check_time()
            part = self._waiting[-1]  # it stays until it is done, so that `most` counts it
            condition = self._split_for(part)
            if condition is None:
                yield part.box
                self._waiting.pop()
                continue
            if (effort := effort - 1) < 0:
                raise TooHard("the search was cut short")
            axis, mask = condition
            halves = (self._space.narrowed(part.box, axis, each) for each in (mask, ~mask))
            parts = (self._part(x, part.box, part.is_ruled_out, part.pieces) for x in halves if x)
            self._waiting[-1:] = sorted(filter(None, parts), key=lambda each: each.chances.min())
            yield None

    def most(self, need: int) -> Fraction | None:
        """A bound on one exact sum, in the boxes that an unfinished search has left."""
        bounds = (Fraction(int(each.most[need]), self._scales[need]) for each in self._waiting)
        return max(bounds, default=None)

    def _part(self, box: Box, outer: Box, was_ruled_out: Bits, pieces: Indices) -> _Part | None:
        """What is left in the box of the `pieces` of an outer one; `None` if a need must fail."""
        is_ruled_out = was_ruled_out.copy()
        for axis, (bands, before) in enumerate(zip(box, outer, strict=True)):
            if bands != before:
                is_ruled_out[[k for k, mask in self._on_axis[axis] if not mask & bands]] = True
        pieces = pieces[~is_ruled_out[self._paths[pieces]].any(axis=1)]
        firsts = np.searchsorted(pieces, self._term_starts)
        if (firsts[:-1] == firsts[1:]).any():  # a term has no piece, so the box has no row
            return None
        values, starts = self._values[pieces], self._need_starts[:-1]
        highs = np.maximum.reduceat(values, firsts[:-1])
        most = np.add.reduceat(highs, starts)
        has_no_gain = np.maximum.reduceat(highs, starts) <= 0
        if ((most < self._maybe) | (self._needs_a_gain & has_no_gain)).any():
            return None
        spreads = highs - np.minimum.reduceat(values, firsts[:-1])
        width = np.add.reduceat(spreads, starts)
        is_open = (most - width < self._surely) & (width > 0)
        chances = np.where(is_open, np.minimum((most - self._maybe + 1) / (width + 1), 1), _SETTLED)
        return _Part(box, is_ruled_out, pieces, firsts, spreads, chances, most)

    def _split_for(self, part: _Part) -> Condition | None:
        """The condition on which most hangs, for the need that is the likeliest to fail."""
        need = int(part.chances.argmin())
        if part.chances[need] == _SETTLED:
            return None
        start, end = self._need_starts[need : need + 2]
        terms = start + np.flatnonzero(part.spreads[start:end])
        # A term's topmost open condition is where the paths to its first and last piece fork.
        first = self._paths[part.pieces[part.firsts[terms]]]
        last = self._paths[part.pieces[part.firsts[terms + 1] - 1]]
        forks = first[np.arange(len(terms)), (first != last).argmax(axis=1)]
        return self._conditions[np.bincount(forks, part.spreads[terms]).argmax()]


def _scale_for(need: Need) -> int:
    """A factor that makes its values whole, if there is room; or else as large a one as fits."""
    sizes = (max((abs(float(value)) for _, value in term), default=0) for term in need.terms)
    size = math.ceil(math.fsum(sizes) + abs(need.least) + need.slack) + 1
    if size > _ROOM:
        raise Undecided("the model's numbers are too large to be added up in a search")
    scale = 1
    for denominator in {value.denominator for term in need.terms for _, value in term}:
        scale = math.lcm(scale, denominator)
        if scale * size > _ROOM:
            return _ROOM // size
    return scale


def _least(need: Need, scale: int, slack: Fraction) -> int:
    """The least whole number that meets the need, moved by the slack, on this scale."""
    bound = (need.least + slack) * scale
    return math.floor(bound) + 1 if need.is_strict else math.ceil(bound)
