"""Rows as whole numbers, in the precision of a sample's columns, to ask about many at once."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from npn.data.table import Column, Floats, Indices, Table
from npn.errors import InvalidInput, OracleError
from npn.model.schema import Cell
from npn.oracles.rows import RowOracle
from npn_proofs.cases import row_slots
from npn_spec.language.given import Given

GridRows: TypeAlias = NDArray[np.int64]
"""A column to each field: a count of its steps, a category's position, or `EMPTY`."""

EMPTY = -(2**62)
_MOST_DIGITS = 9
_MOST_CALLS = 40  # to find the rows of a batch on which a black box fails


def scale_of(column: Column) -> int:
    """The steps to a unit that its values need: 10 if they have one decimal."""
    values = np.asarray(column, float)
    size = np.abs(values).max(initial=0) or 1
    most = max(_MOST_DIGITS - math.ceil(math.log10(size)), 0)
    fitting = (k for k in range(most) if np.array_equal(np.round(values, k), values))
    return int(10 ** next(fitting, most))


class Grid:
    """The rows within the bounds of a model that has a sample."""

    def __init__(self, owner: Given, least_scales: Mapping[str, int] | None = None) -> None:
        sample, self._schema = owner.bounds.sample, owner.schema
        assert sample is not None
        self.fields = list(self._schema.fields.values())
        self.scales = [
            max(scale_of(sample.columns[name]), (least_scales or {}).get(name, 1))
            for name in self._schema.fields
        ]
        self._texts: dict[object, int] = {}
        columns = []
        for field, scale in zip(self.fields, self.scales, strict=True):
            steps = np.rint(np.asarray(sample.columns[field.name], float) * scale)
            columns.append(steps.clip(EMPTY // 2, -EMPTY // 2).astype(np.int64))
            if mark := self._schema.marks.get(field.name):
                columns[-1][sample.columns[mark] != 0] = EMPTY
        self.real: GridRows = np.stack(columns, axis=1)

    def beside(self, column: int, values: Iterable[float | Fraction]) -> list[int]:
        """The steps at each of the values, and on both sides."""
        near = (x * self.scales[column] for x in values if EMPTY < x < -EMPTY)
        return [round(each) + side for each in near for side in (0, -1, 1)]

    def point(self, row: Sequence[int]) -> dict[str, Fraction]:
        point = {}
        for field, scale, step in zip(self.fields, self.scales, row, strict=True):
            point[field.name] = Fraction(0 if step == EMPTY else int(step), scale)
            if mark := self._schema.marks.get(field.name):
                point[mark] = Fraction(int(step == EMPTY))
        return point

    def cut_offs(self, column: int, models: Iterable[Given]) -> list[Fraction]:
        name = self.fields[column].name
        return [x for model in models for x in row_slots.Column(model, name).cut_offs]

    def answers(self, models: Sequence[Given], rows: GridRows) -> Floats:
        """A column to each model. A text has a number, and no answer is NaN."""
        answers = np.full((len(rows), len(models)), np.nan)
        for k, given in enumerate(models):
            if given.black_box is not None:
                self._fill(answers[:, k], given.black_box, rows)
            elif given.model is not None:
                with suppress(InvalidInput):
                    answers[:, k] = self._numbers(given.model.labels(self._table(rows)).tolist())
        return answers

    def _fill(self, answers: Floats, box: RowOracle, rows: GridRows) -> None:
        """A batch that fails is halved. A row that is left unasked counts as infinite."""
        answers[:] = np.inf
        waiting = [np.arange(len(rows))] if len(rows) else []
        for _ in range(_MOST_CALLS):
            if not waiting:
                break
            part = waiting.pop()
            cells = {x.name: self._cells(k, rows[part, k]) for k, x in enumerate(self.fields)}
            try:
                answers[part] = self._numbers(box.glance(cells))
            except OracleError:
                if len(part) > 1:
                    waiting += reversed(np.array_split(part, 2))
                else:
                    answers[part] = np.nan

    def _numbers(self, labels: Sequence[Any]) -> list[float]:
        texts = self._texts
        return [texts.setdefault(x, len(texts)) if isinstance(x, str) else x for x in labels]

    def _cells(self, column: int, steps: GridRows) -> tuple[list[Cell], Indices]:
        distinct, places = np.unique(steps, return_inverse=True)
        names, scale = self.fields[column].categories, self.scales[column]
        cells: list[Cell] = [
            None if step == EMPTY else names[step] if names else Fraction(step, scale)
            for step in distinct.tolist()
        ]
        return cells, places

    def _table(self, rows: GridRows) -> Table:
        columns: dict[str, Column] = {}
        for field, scale, steps in zip(self.fields, self.scales, rows.T, strict=True):
            filled = np.where(steps == EMPTY, 0, steps)
            columns[field.name] = filled if scale == 1 else filled / scale
            if mark := self._schema.marks.get(field.name):
                columns[mark] = steps == EMPTY
        return Table(columns, len(rows))
