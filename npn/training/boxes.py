"""Theorem 7: cover the positive rows with axis-parallel boxes, a best one at each step."""

from __future__ import annotations

import heapq
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from npn.data.numbers import exact, roundest_between
from npn.data.table import Bits, Table
from npn.deadline import check_time
from npn.errors import Undecided
from npn.network.model import Network
from npn.network.parts import Input, Unit, unit_prefix

MAX_WAITING_CELLS = 100_000_000

Faces: TypeAlias = NDArray[np.int32]
"""A box: a lower bound on each column's rank, and then one on each negated rank."""


@dataclass(frozen=True)
class Box:
    bounds: Sequence[tuple[str, int, Fraction]]
    """A column, a sign and a number: sign * value >= number."""
    gain: int
    """How many positive rows it is the first to cover."""


class BoxCover:
    """Equal rows must have equal labels."""

    def __init__(self, table: Table, labels: Bits) -> None:
        self._names = table.names
        found = [np.unique(column, return_inverse=True) for column in table.columns.values()]
        self._values = [values for values, _ in found]
        ranks = np.array([ranks for _, ranks in found], np.int32)
        points = np.concatenate([ranks, -ranks])
        self._uncovered = np.ascontiguousarray(points[:, labels])
        self._negatives = np.ascontiguousarray(points[:, ~labels])
        self.boxes: list[Box] = []

    def add_best_boxes(self) -> None:
        """Best-first search. Gains only fall, so one queue serves every step of the cover."""
        everything = np.full(len(self._negatives), np.iinfo(np.int32).min, np.int32)
        waiting = [(-self._uncovered.shape[1], everything.tobytes())]
        split: set[bytes] = set()
        while self._uncovered.size:
            check_time()
            if (len(waiting) + len(split)) * (len(everything) + 30) > MAX_WAITING_CELLS:
                raise Undecided("there are too many boxes to compare")
            promised, key = heapq.heappop(waiting)
            if not (positives := _inside(self._uncovered, np.frombuffer(key, np.int32))).size:
                continue
            faces = positives.min(axis=1)
            if (key := faces.tobytes()) in split:
                continue
            if positives.shape[1] < -promised:
                heapq.heappush(waiting, (-positives.shape[1], key))
            elif not (negatives := _inside(self._negatives, faces)).size:
                self._add(faces)
            else:
                split.add(key)
                for entry in _without_one_negative(faces, positives, negatives):
                    heapq.heappush(waiting, entry)

    def add_any_boxes(self) -> None:
        """Finish quickly, without Theorem 7's bound."""
        while self._uncovered.size:
            check_time(grace=2)
            self._add(self._uncovered[:, 0])

    def _add(self, faces: Faces) -> None:
        """Each face moves out to a round number short of the next negative row, or goes."""
        faces, bounds = faces.copy(), []
        is_behind = self._negatives < faces[:, None]
        excluders = is_behind.sum(axis=0)
        for face, ranks in enumerate(self._negatives):
            excluders -= is_behind[face]
            if not len(blocking := ranks[excluders == 0]):
                faces[face] = np.iinfo(np.int32).min
                continue
            column, sign = face % len(self._names), 1 if face < len(self._names) else -1
            steps = range(blocking.max(), faces[face] + 1)
            values = _Signed(self._values[column], sign)
            bound = roundest_between(values(steps[0]), values(steps[-1]))
            faces[face] = steps[bisect_left(steps, bound, key=values)]
            excluders += ranks < faces[face]
            bounds.append((self._names[column], sign, bound))
        is_covered = (self._uncovered >= faces[:, None]).all(axis=0)
        self._uncovered = np.ascontiguousarray(self._uncovered[:, ~is_covered])
        self.boxes.append(Box(bounds, int(is_covered.sum())))


@dataclass(frozen=True)
class _Signed:
    values: NDArray[np.generic]
    sign: int

    def __call__(self, signed_rank: int) -> Fraction:
        return self.sign * exact(self.values[self.sign * signed_rank])


def _inside(points: NDArray[np.int32], faces: Faces) -> NDArray[np.int32]:
    return points.compress((points >= faces[:, None]).all(axis=0), axis=1)


def _without_one_negative(
    faces: Faces, positives: NDArray[np.int32], negatives: NDArray[np.int32]
) -> Iterator[tuple[int, bytes]]:
    """A box without that row has a face past it. Of a few rows, take the one that costs most."""
    few = negatives[:, :: 1 + negatives.shape[1] // 12]
    left = (positives[:, None, :] > few[:, :, None]).sum(axis=2)
    row = int(left.max(axis=0).argmin())
    for face in np.flatnonzero(left[:, row]).tolist():
        moved = faces.copy()
        moved[face] = few[face, row] + 1
        yield -int(left[face, row]), moved.tobytes()


def boxes_network(inputs: Sequence[Input], boxes: Sequence[Box]) -> Network:
    """The paper's Figure 3. A bound on a boolean input needs no unit, and equal ones share one."""
    bits = {each.name for each in inputs if each.type == "boolean"}
    names = map(f"{unit_prefix([each.name for each in inputs])}{{}}".format, count(1))
    faces: dict[tuple[str, int, Fraction], Unit] = {}
    ands = []
    for bound in (bound for box in boxes for bound in box.bounds):
        if bound[0] not in bits and bound not in faces:
            faces[bound] = Unit(next(names), {bound[0]: bound[1]}, bound[2])
    for box in boxes:
        weights = dict((faces[b].name, 1) if b in faces else b[:2] for b in box.bounds)
        ands.append(Unit(next(names), weights, sum(weight > 0 for weight in weights.values())))
    union = [] if len(ands) == 1 else [Unit(next(names), {unit.name: 1 for unit in ands}, 1)]
    return Network(inputs, [*faces.values(), *ands, *union], [*ands, *union][-1].name)
