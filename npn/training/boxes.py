"""Theorem 7: cover the positive rows with axis-parallel boxes, a best one at each step.

The search works on ranks, and gives each row two coordinates to a column: its rank, and the
negative of that. Each face of a box is then a lower bound on one coordinate, so that upper and
lower faces need no code of their own.
"""

from __future__ import annotations

import heapq
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from npn.data.numbers import exact, roundest_between
from npn.data.table import Bits, Table
from npn.deadline import check_time
from npn.errors import Undecided
from npn.model.network.network import Network
from npn.model.units import Input, Unit, bit_names, unit_names

MAX_WAITING_CELLS = 100_000_000
_CELLS_OF_OVERHEAD = 30  # what Python adds to each box that is kept
_NEGATIVES_TO_TRY = 12
_SECONDS_TO_FINISH = 0.5

Points: TypeAlias = NDArray[np.int32]
"""Rows of the sample. The first axis runs over the coordinates."""
Faces: TypeAlias = NDArray[np.int32]
"""A box: a lower bound on each coordinate."""

_NO_FACE = np.iinfo(np.int32).min


class Bound(NamedTuple):
    """One face of a finished box: `sign * column >= least`."""

    column: str
    sign: int
    least: Fraction


@dataclass(frozen=True)
class Box:
    bounds: Sequence[Bound]
    gain: int
    """How many positive rows it is the first to cover."""


class _Candidate(NamedTuple):
    """A box that may still hold negative rows. The heap gives the one with the most positives."""

    minus_positives: int
    faces: bytes

    @classmethod
    def of(cls, faces: Faces, positives: int) -> _Candidate:
        return cls(-positives, faces.tobytes())


class BoxCover:
    """A growing list of boxes without a negative row. Equal rows must have equal labels."""

    def __init__(self, table: Table, labels: Bits) -> None:
        self._names = table.names
        ranked = [np.unique(column, return_inverse=True) for column in table.columns.values()]
        self._values = [values for values, _ in ranked]
        ranks = np.array([ranks for _, ranks in ranked], np.int32)
        points = np.concatenate([ranks, -ranks])
        self._uncovered: Points = np.ascontiguousarray(points[:, labels])
        self._negatives: Points = np.ascontiguousarray(points[:, ~labels])
        self.boxes: list[Box] = []

    def add_best_boxes(self) -> None:
        """Cover the positive rows, each time with a box that holds the most that are left.

        This is a best-first search. The candidate with the most positive rows is a best box if it
        has no negative row. If it has one, it is split into the boxes that just leave that row out.
        A candidate's count only falls as rows are covered, so one queue serves every step.
        """
        everything = np.full(len(self._negatives), _NO_FACE, np.int32)
        waiting = [_Candidate.of(everything, self._uncovered.shape[1])]
        already_split: set[bytes] = set()
        while self._uncovered.size:
            check_time()
            kept = len(waiting) + len(already_split)
            if kept * (len(everything) + _CELLS_OF_OVERHEAD) > MAX_WAITING_CELLS:
                raise Undecided("there are too many boxes to compare")
            candidate = heapq.heappop(waiting)
            positives = _inside(self._uncovered, np.frombuffer(candidate.faces, np.int32))
            count = positives.shape[1]
            if count == 0:
                continue
            faces = positives.min(axis=1)  # the least box round them
            if faces.tobytes() in already_split:
                continue
            if count < -candidate.minus_positives:  # some have been covered since it was queued
                heapq.heappush(waiting, _Candidate.of(faces, count))
                continue
            negatives = _inside(self._negatives, faces)
            if not negatives.size:
                self._add(faces)
                continue
            already_split.add(faces.tobytes())
            for smaller in _without_one_negative(faces, positives, negatives):
                heapq.heappush(waiting, smaller)

    def add_any_boxes(self) -> None:
        """Finish quickly, without Theorem 7's bound: grow a box from each row that is left."""
        while self._uncovered.size:
            check_time(grace=_SECONDS_TO_FINISH)
            self._add(self._uncovered[:, 0])

    def _add(self, faces: Faces) -> None:
        """Take a box without a negative row into the cover, as wide as it can be made.

        One face after the other moves out to a round number short of the nearest negative row that
        it alone keeps out. If there is no such row, the face goes.
        """
        faces = faces.copy()
        bounds = []
        is_kept_out = self._negatives < faces[:, None]
        faces_keeping_out = is_kept_out.sum(axis=0)
        for face, coordinates in enumerate(self._negatives):
            faces_keeping_out -= is_kept_out[face]
            blocking = coordinates[faces_keeping_out == 0]
            if not len(blocking):
                faces[face] = _NO_FACE
                continue
            bound, faces[face] = self._round_bound(face, range(blocking.max(), faces[face] + 1))
            faces_keeping_out += coordinates < faces[face]
            bounds.append(bound)
        is_covered = (self._uncovered >= faces[:, None]).all(axis=0)
        self._uncovered = np.ascontiguousarray(self._uncovered[:, ~is_covered])
        self.boxes.append(Box(bounds, int(is_covered.sum())))

    def _round_bound(self, face: int, room: range) -> tuple[Bound, int]:
        """A bound that keeps the first coordinate of `room` out and the last one in.

        Also returns the least coordinate that it lets in.
        """
        is_upper_face, column = divmod(face, len(self._names))
        sign = -1 if is_upper_face else 1

        def signed_value(coordinate: int) -> Fraction:
            return sign * exact(self._values[column][sign * coordinate])

        least = roundest_between(signed_value(room[0]), signed_value(room[-1]))
        first_inside = room[bisect_left(room, least, key=signed_value)]
        return Bound(self._names[column], sign, least), first_inside


def _inside(points: Points, faces: Faces) -> Points:
    return points.compress((points >= faces[:, None]).all(axis=0), axis=1)


def _without_one_negative(
    faces: Faces, positives: Points, negatives: Points
) -> Iterator[_Candidate]:
    """The box with each face in turn moved just past one of its negative rows.

    Any row would do, since every box without it lies in one of these. Of a few, this takes the one
    that leaves the fewest positives in the best of them, so that the search narrows soonest.
    """
    few = negatives[:, :: 1 + negatives.shape[1] // _NEGATIVES_TO_TRY]
    positives_left = (positives[:, None, :] > few[:, :, None]).sum(axis=2)  # by face and row
    row = int(positives_left.max(axis=0).argmin())
    for face in np.flatnonzero(positives_left[:, row]).tolist():
        moved = faces.copy()
        moved[face] = few[face, row] + 1
        yield _Candidate.of(moved, int(positives_left[face, row]))


def boxes_network(inputs: Sequence[Input], boxes: Sequence[Box]) -> Network:
    """The paper's Figure 3: a unit to each bound, an AND to each box, and their OR.

    A bound on a boolean input needs no unit, equal bounds share one, and a lone box needs no OR.
    """
    bits = bit_names(inputs)
    names = unit_names([each.name for each in inputs])
    unit_of: dict[Bound, Unit] = {}
    for box in boxes:
        for bound in box.bounds:
            if bound.column not in bits and bound not in unit_of:
                unit_of[bound] = Unit(next(names), {bound.column: bound.sign}, bound.least)
    ands = []
    for box in boxes:
        weights = {}
        for bound in box.bounds:
            if bound in unit_of:
                weights[unit_of[bound].name] = 1
            else:
                weights[bound.column] = bound.sign
        ands.append(Unit(next(names), weights, sum(weight > 0 for weight in weights.values())))
    units = [*unit_of.values(), *ands]
    if len(ands) != 1:
        units.append(Unit(next(names), {unit.name: 1 for unit in ands}, 1))
    return Network(inputs, units, units[-1].name)
