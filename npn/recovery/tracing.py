"""Is a step along one column a cut-off, or part of a slanting boundary?

Move another column, and see where the step has gone. A cut-off stays, vanishes, or jumps to another
of the column's cut-offs. On a linear boundary it moves in proportion.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from npn.data.codes import WideRow, WideRows
from npn.data.numbers import exact, roundest_between
from npn.data.table import Bits, Floats, Indices
from npn.learner.frugal.bisection import to_close_codes
from npn.model.fast_units import as_floats
from npn.recovery.answers import Answers, NotExact
from npn.recovery.subject import Scale

# All are shares of a column's range.
_FIRST_MOVES = (0.004, 0.03, 0.25)
_MOVES = (0.002, 0.004, 0.012, 0.03, 0.08, 0.16, 0.25, 0.5)
_MOVES_OF_FURTHER_COLUMNS = (0.004, 0.06, 0.4)
_LEAPS = (0.004, 0.03, 0.2, 1.0)
_PRECISION = 1 / 2000  # for reals. Any finer would hit rows that tie, on which floats round

_ON_A_LINE = 3  # so many other places of the step make a line
_ON_A_CURVE = 8
_FAR_STRONGER = 2
_LONG_SUM = 4


class Steps(NamedTuple):
    """Pairs of rows that differ only in the column of the step, and in their class."""

    low: WideRows
    high: WideRows

    def take(self, chosen: Bits) -> Steps:
        return Steps(self.low[chosen], self.high[chosen])


class Slant(NamedTuple):
    """A linear boundary: the columns that it reads, and steps on it along the first of them."""

    columns: list[int]
    steps: Steps


def slant(
    answers: Answers, low: WideRow, high: WideRow, x: int, *, finely: bool = False
) -> Slant | None:
    """The linear boundary between two rows that are neighbours in x; `None` if it is a cut-off."""
    tracer = _Tracer(answers, Steps(low[None], high[None]), x, 0 if finely else _PRECISION)
    others = [
        column
        for column, scale in enumerate(answers.scales)
        if column != x and scale.field.type != "category" and low[column] != scale.empty
    ]
    numbers = [column for column in others if len(answers.scales[column].values) > _ON_A_LINE]
    for y in tracer.suspects(numbers):
        found = tracer.steps(tracer.moved(low, y, _MOVES))
        on_line = found.take(tracer.in_line(y, found))
        if tracer.places(on_line) >= _ON_A_LINE:
            whole = tracer.whole_plane(y, on_line, [column for column in others if column != y])
            return whole if finely else _along_its_strongest(answers, whole) or whole
        if tracer.places(found) == len(found.low) >= _ON_A_CURVE:
            names = [answers.scales[column].field.name for column in (x, y)]
            raise NotExact(f"the boundary between {names[0]!r} and {names[1]!r} is curved")
    return None


def _along_its_strongest(answers: Answers, found: Slant) -> Slant | None:
    """A long sum, traced finely along a column that can make up for a move of any other."""
    (x, *others), low = found.columns, found.steps.low.astype(np.int64)
    if len(others) < _LONG_SUM:
        return None
    shares = (low - low[0]) / [len(scale.values) for scale in answers.scales]
    is_alone = (shares[:, others] != 0).sum(axis=1) == 1
    reals = [z for z in others if answers.scales[z].field.type == "real"]
    moves = [(row, z) for z in reals for row in np.flatnonzero(is_alone & (shares[:, z] != 0))]
    if not moves:
        return None
    row, z = max(moves, key=lambda move: abs(shares[move[0], x] / shares[move]))
    if abs(shares[row, x]) < _FAR_STRONGER * abs(shares[row, z]):
        return slant(answers, found.steps.low[0], found.steps.high[0], x, finely=True)
    start = (found.steps.low if shares[row, x] < 0 else found.steps.high)[:1]
    moved = start.copy()
    moved[0, z] = low[row, z]
    own_class = answers.ask(start)
    ends = to_close_codes(answers.gives(own_class), start, moved)
    one, other = sorted((end[0] for end in ends), key=lambda end: end[z])
    again = slant(answers, one, other, z, finely=True) if answers.ask(moved) != own_class else None
    return again if again and {*again.columns} >= {*found.columns} else None


class _Tracer:
    def __init__(self, answers: Answers, first: Steps, x: int, precision: float) -> None:
        self._answers, self._first, self._x = answers, first, x
        self._scale, self._precision = answers.scales[x], precision
        self._low_class, self._high_class = answers.ask(np.concatenate(first))

    def moved(self, row: WideRow, y: int, shares: Sequence[float]) -> WideRows:
        """The row with column y moved by these shares, both ways."""
        scale = self._answers.scales[y]
        sizes = np.ceil(np.array(shares) * (len(scale.values) - 1)).astype(np.int64)
        if len(scale.values) * shares[0] < 1:
            sizes = np.maximum(sizes, np.arange(1, len(sizes) + 1))
        codes = np.clip(int(row[y]) + np.concatenate([-sizes, sizes]), 0, len(scale.values) - 1)
        if scale.field.type == self._scale.field.type == "integer":
            codes = np.array([_round_near(scale, code, int(row[y])) for code in codes])
        codes = np.setdiff1d(codes, [row[y]])
        rows = np.repeat(row[None], len(codes), axis=0)
        rows[:, y] = codes
        return rows

    def suspects(self, columns: Sequence[int]) -> list[int]:
        """The columns that a step gives way to on both sides, or very near."""
        start = self._first.low[0]
        moved = [self.moved(start, y, _FIRST_MOVES) for y in columns]
        if not moved:
            return []
        owners = np.repeat(columns, [len(rows) for rows in moved])
        at_low, at_high = self._at_the_first_step(np.concatenate(moved))
        has_gone = (at_low != self._low_class) | (at_high != self._high_class)
        suspects = []
        for y, rows in zip(columns, moved, strict=True):
            gone = rows[has_gone[owners == y]]
            if len(gone) >= 2 and self.places(self.steps(gone)) >= 2:
                suspects.append(y)
        return suspects

    def steps(self, rows: WideRows) -> Steps:
        """For each row, the step nearest to its own x, if one between the same classes is found."""
        x, last = self._x, len(self._scale.values) - 1
        is_below = self._answers.ask(rows) == self._low_class
        leaps = np.unique([1, *np.ceil(np.array(_LEAPS) * last).astype(np.int64)])
        near, far = rows.copy(), rows.copy()
        is_found = np.zeros(len(rows), np.bool_)
        for leap in leaps:
            open_ = np.flatnonzero(~is_found)
            near[open_] = far[open_]
            ends = rows[open_, x].astype(np.int64) + np.where(is_below[open_], leap, -leap)
            far[open_, x] = np.clip(ends, 0, last)
            is_found[open_] = (self._answers.ask(far[open_]) == self._low_class) != is_below[open_]
        upwards = is_below[is_found, None]
        near, far = near[is_found], far[is_found]
        gap = max(1, int(last * self._precision)) if self._scale.field.type == "real" else 1
        low, high = to_close_codes(
            self._answers.gives(self._low_class),
            np.where(upwards, near, far),
            np.where(upwards, far, near),
            gap,
        )
        return Steps(low, high).take(self._answers.ask(high) == self._high_class)

    def places(self, steps: Steps, start: Steps | None = None) -> int:
        """At how many places these steps are, other than that of the first."""
        start = start or self._first
        low, high = steps.low[:, self._x], steps.high[:, self._x]
        has_moved = (low >= start.high[0, self._x]) | (high <= start.low[0, self._x])
        order = np.argsort(low[has_moved])
        low, high = low[has_moved][order], high[has_moved][order]
        return int(has_moved.any() + (low[1:] >= high[:-1]).sum())

    def in_line(self, y: int, steps: Steps) -> Bits:
        """The most steps that lie on one line with the first."""
        least, most = self._slopes(self._first, y, steps)
        covers = (least[None] <= least[:, None]) & (least[:, None] <= most[None])
        return covers[covers.sum(axis=1).argmax()] if len(least) else np.empty(0, np.bool_)

    def whole_plane(self, y: int, line: Steps, others: Sequence[int]) -> Slant:
        """Add each column that moves the step by the same, at two places on the line."""
        distance = np.abs(line.low[:, y].astype(np.int64) - int(self._first.low[0, y]))
        halfway = np.arange(len(distance)) == np.argsort(distance)[len(distance) // 2]
        starts, columns, found = (
            [self._first, line.take(halfway)],
            [self._x, y],
            [self._first, line],
        )
        for z in others:
            moved = [
                self.steps(self.moved(start.low[0], z, _MOVES_OF_FURTHER_COLUMNS))
                for start in starts
            ]
            slopes = [
                self._slopes(start, z, each) for start, each in zip(starts, moved, strict=True)
            ]
            least, most = np.concatenate(slopes, axis=1)
            moves_both = all(map(self.places, moved, starts))
            if moves_both and least.max() <= most.min() and not least.max() <= 0 <= most.min():
                columns.append(z)
                found += moved
        return Slant(columns, Steps(*map(np.concatenate, zip(*found, strict=True))))

    def _slopes(self, start: Steps, y: int, steps: Steps) -> tuple[Floats, Floats]:
        """The least and the greatest by which x can have moved for each unit of y."""
        scales = self._answers.scales

        def values(rows: WideRows, column: int) -> Floats:
            return np.asarray(as_floats([scales[column].values[rows[:, column]]], len(rows))[0])

        run = values(steps.low, y) - values(start.low, y)
        one = (values(steps.low, self._x) - values(start.high, self._x)) / run
        other = (values(steps.high, self._x) - values(start.low, self._x)) / run
        return np.minimum(one, other), np.maximum(one, other)

    def _at_the_first_step(self, rows: WideRows) -> Indices:
        raised = rows.copy()
        raised[:, self._x] = self._first.high[0, self._x]
        return np.asarray(self._answers.ask(np.concatenate([rows, raised])).reshape(2, -1))


def _round_near(scale: Scale, code: int, start: int) -> int:
    """A code near this one with a round value. There a ratio can tie, and show `<` from `<=`."""
    reach = abs(code - start) // 8
    low, high = scale.values[[max(code - reach, 0), min(code + reach, len(scale.values) - 1)]]
    if low == high:
        return code
    return int(np.searchsorted(scale.values, int(roundest_between(exact(low), exact(high)) // 1)))
