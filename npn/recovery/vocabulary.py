"""The elementary conditions that have been found so far, and how another is found."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from npn.data.codes import WideRow, WideRows
from npn.data.numbers import exact
from npn.learner.frugal.bisection import to_close_codes, to_one_column
from npn.model.conditions import Elementary, Flag, IsEmpty, OneOf, columns_of, cut
from npn.recovery.answers import Answers, NotExact
from npn.recovery.planes import Plane, plane_through
from npn.recovery.rounding import bound_between
from npn.recovery.subject import Scale
from npn.recovery.tracing import Steps, slant
from npn.recovery.truths import Truths

MOST_CUTS = 150
_MOST_PLANES = 16
_FEWEST_STEPS = 4
_FEW_COLUMNS = 4
_NEAR = 0.01  # of the range of a plane's sum


@dataclass(frozen=True)
class Factor:
    """A column, or several that a sum or a ratio ties together, with all conditions on them.

    Values that meet the same conditions form a *band*. Any band of one factor can stand in a row
    with any band of another, so a factor is an input whose values are its bands.
    """

    columns: tuple[int, ...]
    conditions: tuple[Elementary, ...]


class Vocabulary:
    def __init__(self, answers: Answers) -> None:
        self._answers, self._scales = answers, answers.scales
        self._given = [each for scale in self._scales for each in _obvious_conditions(scale)]
        self._cuts: list[Elementary] = []
        self._planes: list[Plane] = []

    @property
    def conditions(self) -> list[Elementary]:
        return [*(plane.condition for plane in self._planes), *self._given, *self._cuts]

    @property
    def cut_count(self) -> int:
        return len(self._cuts)

    def factors(self) -> list[Factor]:
        """In the order of their first columns."""
        group_of = list(range(len(self._scales)))
        for plane in self._planes:
            joined = {group_of[column] for column in plane.columns}
            group_of = [min(joined) if group in joined else group for group in group_of]
        group_by_name = {scale.field.name: group_of[k] for k, scale in enumerate(self._scales)}
        conditions: dict[int, list[Elementary]] = {group: [] for group in sorted(group_of)}
        for condition in self.conditions:
            conditions[group_by_name[columns_of(condition)[0]]].append(condition)
        return [
            Factor(tuple(k for k, own in enumerate(group_of) if own == group), tuple(its_own))
            for group, its_own in conditions.items()
        ]

    def tell_apart(self, left: WideRows, right: WideRows) -> None:
        """Find conditions that part these pairs, which have different classes in one band."""
        if not len(left):
            return
        is_like_left = self._answers.gives(self._answers.ask(left))
        ends = to_one_column(is_like_left, *to_close_codes(is_like_left, left, right))
        for start, one, other in zip(left, *ends, strict=True):
            x = int(np.argmax(one != other))
            low, high = (one, other) if one[x] < other[x] else (other, one)
            truths = Truths(self._scales, np.stack([low, high]))
            if len(set(truths.signatures(self.conditions).tolist())) == 1:
                self._add_a_boundary(low, high, x)
            else:
                self._mend_a_sliver(start, one, other, x)

    def _mend_a_sliver(self, row: WideRow, alike: WideRow, other: WideRow, x: int) -> None:
        """A row that is on the wrong side of a plane by less than one step of a column."""
        for plane in self._planes:
            sides = Truths(self._scales, np.stack([row, alike, other]))(plane.condition)
            if sides[0] == sides[2] != sides[1] and self._is_near(plane, row, x):
                low, high = (row, other) if alike[x] < other[x] else (other, row)
                self._mend(plane, [x], low[None], high[None], x)
                return

    def _add_a_boundary(self, low: WideRow, high: WideRow, x: int) -> None:
        """The rows are neighbours in column x."""
        for plane in self._planes:
            # A long sum is dear to trace again. A short one must not bend to a cut-off beside it.
            is_long = len(plane.columns) > _FEW_COLUMNS
            if self._is_near(plane, low, x) and self._mend(
                plane, [x], low[None], high[None], x, may_turn=is_long
            ):
                return
        found = slant(self._answers, low, high, x)
        if found is None:
            self._add_a_cut(low[x], high[x], self._scales[x])
        else:
            self._add_a_plane(*found)

    def _add_a_cut(self, low: int, high: int, scale: Scale) -> None:
        below, above = exact(scale.values[low]), exact(scale.values[high])
        self._cuts.append(cut(scale.field.name, *bound_between(below, above)))
        if len(self._cuts) > MOST_CUTS:
            raise NotExact(f"an exact rule would have more than {MOST_CUTS} cut-offs")

    def _add_a_plane(self, columns: Sequence[int], steps: Steps) -> None:
        x, new = columns[0], self._plane_without_strays(columns, steps)
        if new is not None:
            for plane in self._planes:
                is_alike = x in plane.columns and len({*columns} & {*plane.columns}) > 1
                if is_alike and self._mend(plane, columns, new.below, new.above, x):
                    return
        if new is None or len(self._planes) == _MOST_PLANES:
            names = " and ".join(repr(self._scales[k].field.name) for k in columns[:2])
            raise NotExact(f"no straight boundary was found between {names}")
        self._planes.append(new)

    def _plane_without_strays(self, columns: Sequence[int], steps: Steps) -> Plane | None:
        """The outermost steps may lie on another boundary, which this one has run into.

        The first step always stays, since the plane is there to explain it.
        """
        along = steps.low[:, columns[1]]
        is_first, is_last = (
            (along == end) & (along != along[0]) for end in (along.min(), along.max())
        )
        planes = [plane_through(self._scales, columns, *steps, self._planes)]
        for is_stray in (is_first, is_last, is_first | is_last):
            is_plain = planes[0] is not None and planes[0].digits <= len(columns)
            if not is_plain and len(np.unique(along[~is_stray])) > _FEWEST_STEPS:
                rest = steps.take(~is_stray)
                planes.append(plane_through(self._scales, columns, *rest, self._planes))
        return min(filter(None, planes), key=lambda plane: plane.digits, default=None)

    def _is_near(self, plane: Plane, row: WideRow, x: int) -> bool:
        scales = [self._scales[column] for column in plane.columns]
        if x not in plane.columns or (row[list(plane.columns)] == [s.empty for s in scales]).any():
            return False
        spans = [exact(scale.values[-1]) - exact(scale.values[0]) for scale in scales]
        extent = sum(abs(weight) * span for weight, span in zip(plane.weights, spans, strict=True))
        here, there = plane.sums(self._scales, np.stack([row, plane.below[0]]))
        return bool(abs(here - there) <= extent * exact(_NEAR))

    def _mend(
        self,
        plane: Plane,
        columns: Sequence[int],
        low: WideRows,
        high: WideRows,
        x: int,
        *,
        may_turn: bool = True,
    ) -> bool:
        """Let the plane pass between these pairs too, if it can."""
        rises = plane.weights[plane.columns.index(x)] > 0
        below, above = (low, high) if rises else (high, low)
        mended = plane_through(
            self._scales,
            sorted({*plane.columns, *columns}),
            np.concatenate([plane.below, below]),
            np.concatenate([plane.above, above]),
            known=self._planes,
        )
        if mended is None or not (may_turn or mended.weights == plane.weights):
            return False
        self._planes[self._planes.index(plane)] = mended
        first = np.stack([below[0], above[0]])
        if len(set(Truths(self._scales, first)(mended.condition).tolist())) == 1:
            # The row above ties with the bound, as others below do: the oracle's floats round.
            self._answers.overrule(above[0], by=int(self._answers.ask(below[:1])[0]))
        return True


def _obvious_conditions(scale: Scale) -> list[Elementary]:
    field = scale.field
    conditions: list[Elementary] = [OneOf(field.name, (each,)) for each in field.categories]
    if field.type == "boolean":
        conditions.append(Flag(field.name))
    if field.may_be_empty:
        conditions.append(IsEmpty(field.name))
    return conditions
