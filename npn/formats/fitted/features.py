"""The inputs of an estimator, each as a function of one raw column, in the library's own floats.

A reader starts from `raw(field)`, and follows each step that the library takes:

    raw(age).filled(38.0).then("-", mean).then("/", scale).as_float32()

NaN is the value that an estimator takes for missing.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from npn.data.table import Floats
from npn.errors import InvalidInput
from npn.formats.fitted.floats import LARGEST, above, below, last_before_change, to_float32
from npn.model.conditions import Field

Operation: TypeAlias = Literal["+", "-", "*", "/"]
_OPERATIONS = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide}


class Unreadable(InvalidInput):
    """A step, an objective or an operator cannot be read exactly.

    Args:
        what: Its name, such as `the step PCA`. It is kept as an attribute.
    """

    def __init__(self, what: str) -> None:
        super().__init__(what)
        self.what = what

    def __str__(self) -> str:
        return f"{self.what} cannot be read exactly"


class Step(NamedTuple):
    """One monotone operation on doubles."""

    operation: Operation | Literal["float32"]
    operand: float = 0.0

    def __call__(self, values: ArrayLike) -> Floats:
        if self.operation == "float32":
            return to_float32(values)
        with np.errstate(all="ignore"):
            return np.asarray(_OPERATIONS[self.operation](values, self.operand), np.float64)


class Run(NamedTuple):
    """The doubles from `first` to `last`, to all of which a feature gives one value."""

    first: float
    last: float
    value: float


@dataclass(frozen=True)
class _Feature:
    field: Field
    empty: float
    """Its value for an empty cell."""


@dataclass(frozen=True)
class OfNumbers(_Feature):
    """A monotone function of a column of numbers, but for some runs, which have their own values.

    The encoding of a numeric code, and the mark of an empty cell, consist of runs alone.
    """

    steps: tuple[Step, ...] = ()
    runs: tuple[Run, ...] = ()
    """Where they overlap, the earliest counts."""

    def at(self, cells: Floats) -> Floats:
        """Its value for each cell. NaN is an empty one."""
        values = self._after_steps(cells)
        for first, last, value in reversed(self.runs):
            values = np.where((first <= cells) & (cells <= last), value, values)
        return np.where(np.isnan(cells), self.empty, values)

    @property
    def is_a_table(self) -> bool:
        """Whether its runs cover all numbers, so that its steps do not matter."""
        return any(run[:2] == (-LARGEST, LARGEST) for run in self.runs)

    def crossings(self, edges: ArrayLike) -> Floats:
        """For each edge, the last double before the result of the steps passes it; or `LARGEST`."""
        bounds = np.asarray(edges, np.float64)
        return last_before_change(lambda cells: self._after_steps(cells) <= bounds, len(bounds))

    def then(self, operation: Operation, operand: float) -> OfNumbers:
        """After one operation in float64. With `as_float32` next, it is one in float32."""
        if not math.isfinite(operand) or (operand == 0 and operation == "/"):
            raise Unreadable(f"the scaling of {self.field.name!r} by {operand}")
        if operand == 0 and operation == "*":
            return self.coded({}, 0.0, missing=math.nan)
        return self._with_step(Step(operation, float(operand)))

    def as_float32(self) -> OfNumbers:
        return self._with_step(Step("float32"))

    def filled(self, value: float) -> OfNumbers:
        """With this value in place of NaN."""
        return self._with_listed(lambda old: value if math.isnan(old) else old)

    def replaced(self, new: Mapping[float, float]) -> OfNumbers:
        """With a new value, which may be NaN, in place of each of these."""
        runs = self._runs_between([Run(old, old, value) for old, value in new.items()])
        changed = self._with_listed(lambda old: new.get(old, old))
        return replace(changed, runs=changed.runs + runs)

    def coded(self, codes: Mapping[float, float], others: float, missing: float) -> OfNumbers:
        """With each value's code in its place; and `missing` for NaN."""
        changed = self._with_listed(lambda x: missing if math.isnan(x) else codes.get(x, others))
        if self.is_a_table:
            return changed
        runs = self._runs_between([Run(old, old, value) for old, value in codes.items()])
        return replace(changed, runs=(*changed.runs, *runs, Run(-LARGEST, LARGEST, others)))

    def clipped(self, low: float, high: float) -> OfNumbers:
        runs = self._runs_between([Run(-math.inf, low, low), Run(high, math.inf, high)])
        changed = self._with_listed(lambda old: float(np.clip(old, low, high)))
        return replace(changed, runs=changed.runs + runs)

    def levelled(self, results: list[Run]) -> OfNumbers:
        """With the value of each of these runs in place of all the values within it."""
        changed = self._with_listed(
            lambda old: next((new for low, high, new in results if low <= old <= high), old)
        )
        return replace(changed, runs=changed.runs + self._runs_between(results))

    def _after_steps(self, cells: Floats) -> Floats:
        for step in self.steps:
            cells = step(cells)
        return cells

    def _with_step(self, step: Step) -> OfNumbers:
        return replace(self._with_listed(lambda old: float(step(old))), steps=(*self.steps, step))

    def _with_listed(self, new: Callable[[float], float]) -> OfNumbers:
        """With new values for the empty cell and the runs."""
        runs = tuple(run._replace(value=new(run.value)) for run in self.runs)
        return replace(self, empty=new(self.empty), runs=runs)

    def _runs_between(self, results: list[Run]) -> tuple[Run, ...]:
        """The runs of cells that the steps take into these runs of results."""
        if self.is_a_table or not results:
            return ()
        runs = []
        ends = self.crossings([x for low, high, _ in results for x in (below(low), high)])
        for (low, high, value), pair in zip(results, ends.reshape(-1, 2).tolist(), strict=True):
            lasts = sorted({*pair, LARGEST})
            firsts = [-LARGEST, *map(above, lasts[:-1])]
            found = self._after_steps(np.array(lasts))
            runs += [
                Run(first, last, value)
                for first, last, result in zip(firsts, lasts, found, strict=True)
                if low <= result <= high
            ]
        return tuple(runs)


@dataclass(frozen=True)
class OfCategories(_Feature):
    """A table from the categories of its field. Its methods are those of `OfNumbers`."""

    values: tuple[float, ...]

    def then(self, operation: Operation, operand: float) -> OfCategories:
        return self.mapped(lambda old: float(Step(operation, operand)(old)))

    def as_float32(self) -> OfCategories:
        return self.mapped(lambda old: float(to_float32(old)))

    def filled(self, value: float) -> OfCategories:
        return self.mapped(lambda old: value if math.isnan(old) else old)

    def replaced(self, new: Mapping[float, float]) -> OfCategories:
        return self.mapped(lambda old: new.get(old, old))

    def coded(self, codes: Mapping[float, float], others: float, missing: float) -> OfCategories:
        return self.mapped(lambda old: missing if math.isnan(old) else codes.get(old, others))

    def clipped(self, low: float, high: float) -> OfCategories:
        return self.mapped(lambda old: float(np.clip(old, low, high)))

    def mapped(self, new: Callable[[float], float]) -> OfCategories:
        return OfCategories(self.field, new(self.empty), tuple(map(cache(new), self.values)))


Feature: TypeAlias = OfNumbers | OfCategories


def raw(field: Field) -> Feature:
    """The cell itself, or its category's position. An empty cell is NaN."""
    if field.type == "category":
        return OfCategories(field, math.nan, tuple(map(float, range(len(field.categories)))))
    return OfNumbers(field, math.nan)


def mark_of(feature: Feature) -> Feature:
    """1 where the feature is NaN, and else 0."""
    return feature.coded({}, 0.0, missing=1.0)
