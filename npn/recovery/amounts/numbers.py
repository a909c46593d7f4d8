"""The black box and a sum of lines, as numbers on rows of codes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from npn.data.codes import WideRow, WideRows, distinct
from npn.data.table import Bits, Floats
from npn.model.conditions import IsEmpty, Not
from npn.model.rule.amounts import Line, Part
from npn.oracles.classes import are_close
from npn.recovery.answers import NotExact
from npn.recovery.questioning import Questioned
from npn.recovery.subject import ordinary_code
from npn.recovery.truths import Truths

_NOISE = 1e-11  # of a number's size: what a few roundings of floats can come to

Group = tuple[int, ...]
"""The positions of some columns."""


class Numbers:
    """The oracle's numbers, with a budget of queries and a base row."""

    def __init__(
        self, subject: Questioned, sample: WideRows, queries: float, step: float = 0
    ) -> None:
        self.step = step
        """To which the oracle rounds, such as 0.01, if differences that small are overlooked."""
        self.subject, self.scales, self.sample = subject, subject.scales, sample
        self._seen = [sample]
        self._keeps = subject.queries_left - queries if queries < np.inf else 0
        self.base: WideRow = np.array(
            [
                ordinary_code(codes, scale)
                for scale, codes in zip(self.scales, sample.T, strict=True)
            ],
            np.uint32,
        )
        self.may_be_limited = False
        """Whether the least and the greatest of its numbers may be a floor and a cap."""

    def limited(self, sums: Floats) -> Floats:
        """What the oracle would give for these sums of effects."""
        return np.clip(sums, *self.ends) if self.may_be_limited else sums

    @property
    def ends(self) -> tuple[float, float]:
        found = np.array(self.subject.classes.found, float)
        return found.min(), found.max()

    @cached_property
    def at_base(self) -> float:
        return float(self(self.base[None])[0])

    @property
    def queries_left(self) -> float:
        return self.subject.queries_left - self._keeps

    def __call__(self, rows: WideRows) -> Floats:
        if self.queries_left < 0 and len(rows):
            raise NotExact("no exact rule was found within the queries")
        self._seen.append(rows)
        return self.subject.amounts(rows)

    def seen(self) -> WideRows:
        """The rows that the search knows, which are not those that were held out from it."""
        self._seen = [distinct(np.concatenate(self._seen).astype(np.uint32))]
        return self._seen[0]

    def alone(self, group: Sequence[int], rows: WideRows) -> WideRows:
        """The base row, with each row's cells in the group's columns."""
        return np.where(np.isin(np.arange(len(self.base)), group), rows, self.base)

    def differ(self, first: Floats, second: Floats) -> Bits:
        """Each group's effect may be rounded, and so may the whole."""
        is_far = np.abs(first - second) > self.step * (len(self.scales) + 2)
        return is_far & ~are_close(first, second, self.subject.usual_size)

    def noise(self, numbers: Floats) -> Floats:
        """How far each may be from the number that the oracle's author meant."""
        return _NOISE * np.maximum(np.abs(numbers), self.subject.usual_size) + self.step


def total_of(parts: Iterable[Part], truths: Truths) -> Floats:
    """In floats, which will do for a search."""
    total = np.zeros(len(truths.rows))
    for part in parts:
        own = np.zeros(len(truths.rows))
        for line in reversed(part):
            own = np.where(truths(line.when), float(line.points) * units_of(line, truths), own)
        total += own
    return total


def units_of(line: Line, truths: Truths) -> Floats:
    """How many times its points count."""
    if line.per is None:
        return np.ones(len(truths.rows))
    low, high = (None if end is None else float(end) for end in (line.per.low, line.per.high))
    reached = np.clip(truths.values(line.per.column).astype(float), low, high) - (low or 0)
    return np.where(truths(Not(IsEmpty(line.per.column))), reached, 0)
