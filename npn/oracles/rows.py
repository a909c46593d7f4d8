"""A user's function or fitted model that is asked about exact rows, as a claim asks a model."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext, redirect_stdout, suppress
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from npn.data.codes import Codebook
from npn.data.column import with_gaps
from npn.data.forms import Form
from npn.data.numbers import exact, number_text
from npn.data.table import Table
from npn.errors import InvalidInput, OracleError
from npn.model.conditions import Outcome
from npn.model.schema import Cell, Schema
from npn.oracles.binding import Binding, bind_given, field_of
from npn.oracles.classes import Classes
from npn.oracles.membership import MembershipOracle

Point: TypeAlias = Mapping[str, Fraction]
"""A value for each input of a schema."""
Context: TypeAlias = Callable[[], AbstractContextManager[object]]

_ROUNDING = Fraction(1, 2**23)
"""A derived value may be rounded by this share of itself, as a float32 would round it."""


class RowOracle:
    """It gets each value in the form that the sample has, and is asked about a row only once.

    The user's code runs inside the `context`.

    Attributes:
        fields: The columns that it reads, with the categories and empty cells of the sample.
        schema: The inputs that stand for them.
        sample: The user's rows, as values of those inputs.
    """

    def __init__(self, binding: Binding, context: Context = nullcontext) -> None:
        self._columns, self._classes, self._context = binding.columns, binding.classes, context
        self.fields = tuple(field_of(name, column) for name, column in self._columns.items())
        self.schema = Schema(self.fields)
        cells = binding.table
        self.sample = self.schema.table(cells.columns, cells.height)
        self._cells = cells
        self._labels: dict[tuple[Cell, ...], Outcome] = {}
        self._held: dict[tuple[str, Fraction], Fraction | None] = {}
        values = {name: np.unique(column.values) for name, column in self._columns.items()}
        codebook = Codebook(values, frozenset(self.schema.marks))
        self._oracle = MembershipOracle(
            binding.black_box, codebook, forms=binding.handover.forms, classes=self._classes
        )
        with context(), redirect_stdout(sys.stderr):
            binding.handover.settle(self._oracle, codebook.encode(cells), is_labelled=False)
        self.label(self.sample.row(0))  # if it cannot be asked at all, that is bad input

    def can_take(self, point: Point) -> bool:
        """Whether each column can hold its value. No float is 1/3, and a category is no range."""
        cells = self.schema.cells(point).items()
        return all(self._nearest(name, x) == x for name, x in cells if isinstance(x, Fraction))

    def has_answered(self, point: Point) -> bool:
        return self._row(point) in self._labels

    def label(self, point: Point) -> Outcome:
        """A truth; or any class, if it was bound with `Classes`."""
        return self.labels([point])[0]

    def labels(self, points: Iterable[Point]) -> list[Outcome]:
        """The `label` of each. All that are new go to the black box in one batch."""
        rows = [self._row(point) for point in points]
        if new := [row for row in dict.fromkeys(rows) if row not in self._labels]:
            by_column = zip(self._columns, zip(*new, strict=True), strict=True)
            columns = {name: self._column(name, cells) for name, cells in by_column}
            self._labels.update(zip(new, self._ask(Table(columns, len(new))), strict=True))
        return [self._labels[row] for row in rows]

    def ask_about_its_sample(self) -> None:
        """All at once, which spares a fitted model a call to each row."""
        # A row that it fails on may be one that the claim's premises leave out.
        with suppress(OracleError):
            for position, label in enumerate(self._ask(self._cells)):
                self._labels[self._row(self.sample.row(position))] = label

    def _ask(self, rows: Table) -> list[Outcome]:
        with self._context(), redirect_stdout(sys.stderr):
            labels = self._oracle.ask_afresh(rows)
        return [self._oracle.outcome(label) for label in labels]

    def _row(self, point: Point) -> tuple[Cell, ...]:
        return tuple(self.schema.cells(point).values())

    def _column(self, name: str, cells: Iterable[Cell]) -> NDArray[Any]:
        """The cells as the sample's column would hold them."""
        held = [self._as_given(name, x) if isinstance(x, Fraction) else x for x in cells]
        gaps = np.array([cell is None for cell in held])
        own = self._columns[name].values
        return with_gaps(np.array([own[0] if x is None else x for x in held], own.dtype), gaps)

    def _as_given(self, name: str, value: Fraction) -> Fraction:
        nearest = self._nearest(name, value)
        if nearest is None or abs(nearest - value) > abs(value) * _ROUNDING:
            raise OracleError(
                f"the column {name!r} of the sample cannot hold {number_text(value)}, so the black "
                "box cannot be asked; to leave such rows out, give model.within(row) as a premise"
            )
        return nearest

    def _nearest(self, name: str, value: Fraction) -> Fraction | None:
        """The nearest value that the column's type can hold; `None` past the ends of that type."""
        if (name, value) not in self._held:
            form = self._oracle.forms.get(name, Form())
            try:
                with np.errstate(over="raise"):
                    held = form.nearest(np.array([value], self._columns[name].values.dtype))
                    cell = form.write(held)[0]
                has_wrapped = (
                    isinstance(cell, int | np.integer) and not form.name and cell != held[0]
                )
                self._held[name, value] = None if has_wrapped else exact(held[0])
            except (OverflowError, FloatingPointError):
                self._held[name, value] = None
        return self._held[name, value]


def row_oracle(
    model: Any,
    name: str,
    rows: object,
    context: Context = nullcontext,
    classes: Classes | None = None,
) -> RowOracle:
    """`rows` are a `Sample`, a frame or an array. Only the columns that it takes are read."""
    try:
        binding = bind_given(rows, model, warnings.warn, classes=classes, called=name)
        return RowOracle(binding, context)
    except InvalidInput as error:
        if "--give" not in str(error):
            raise
        raise InvalidInput(
            f"{error}. Only the command line has --give; here, give the rows as a data frame"
        ) from None
