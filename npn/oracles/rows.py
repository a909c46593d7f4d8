"""A user's function or fitted model that is asked about one exact row at a time."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext, redirect_stdout, suppress
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from npn.data.codes import encode
from npn.data.containers import as_table, column_names, container_like, forms_of, with_columns
from npn.data.forms import Form, written
from npn.data.numbers import exact, number_text
from npn.data.table import Table
from npn.data.table_file import TableFile
from npn.errors import InvalidInput, OracleError
from npn.model.schema import Schema, plain_fields
from npn.model.units import observed_inputs
from npn.oracles.black_box import BlackBox, by_batch
from npn.oracles.choice import given_oracle, takes_own_container
from npn.oracles.file_forms import file_handover
from npn.oracles.handover import Handover
from npn.oracles.membership import MembershipOracle
from npn.oracles.models import predictor

Context: TypeAlias = Callable[[], AbstractContextManager[object]]

_ROUNDING = Fraction(1, 2**23)
"""A derived value may be rounded by this share of itself, as a float32 would round it."""


class RowOracle:
    """It gets each value in the form that the sample has, and is asked about a row only once.

    The user's code runs inside the `context`.
    """

    def __init__(
        self, black_box: BlackBox, sample: Table, handover: Handover, context: Context = nullcontext
    ) -> None:
        if not sample.columns:
            raise InvalidInput("the black box reads no column of the sample")
        if not sample.height:
            raise InvalidInput("the sample has no rows")
        self.sample, self._context = sample, context
        self.inputs = tuple(observed_inputs(sample))
        self.fields = plain_fields(self.inputs)
        self.schema = Schema(self.fields)
        codebook, rows = encode(sample)
        self._oracle = MembershipOracle(black_box, codebook, forms=handover.forms)
        self._labels: dict[tuple[Fraction, ...], bool] = {}
        self._held: dict[tuple[str, Fraction], Fraction | None] = {}
        with context(), redirect_stdout(sys.stderr):
            handover.settle(self._oracle, rows, is_labelled=False)
        self.label(sample.row(0))  # one that cannot be asked at all is bad input, and no verdict

    def can_take(self, row: Mapping[str, Fraction]) -> bool:
        """Whether each column can hold its value. No float is 1/3, and a category is no range."""
        return all(self._nearest(name, row[name]) == row[name] for name in self.sample.names)

    def has_answered(self, row: Mapping[str, Fraction]) -> bool:
        return self._key(row) in self._labels

    def label(self, row: Mapping[str, Fraction]) -> bool:
        key = self._key(row)
        if key not in self._labels:
            cells = {
                name: self._cell(name, self._as_given(name, row[name]))
                for name in self.sample.names
            }
            self._labels[key] = self._ask(Table(cells, 1))[0]
        return self._labels[key]

    def ask_about_its_sample(self) -> None:
        """All at once, which spares a fitted model a call to each row."""
        # A row that it fails on may be one that the claim's premises leave out.
        with suppress(OracleError):
            for position, label in enumerate(self._ask(self.sample)):
                self._labels[self._key(self.sample.row(position))] = label

    def _ask(self, rows: Table) -> list[bool]:
        with self._context(), redirect_stdout(sys.stderr):
            return list(map(bool, self._oracle.ask_as_written(written(rows, self._oracle.forms))))

    def _key(self, row: Mapping[str, Fraction]) -> tuple[Fraction, ...]:
        return tuple(row[name] for name in self.sample.names)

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
                    held = form.nearest(self._cell(name, value))
                    cell = form.write(held)[0]
                has_wrapped = isinstance(cell, np.integer) and not form.name and cell != held[0]
                self._held[name, value] = None if has_wrapped else exact(held[0])
            except (OverflowError, FloatingPointError):
                self._held[name, value] = None
        return self._held[name, value]

    def _cell(self, name: str, value: Fraction) -> NDArray[Any]:
        return np.array([value], self.sample.columns[name].dtype)


def row_oracle(model: Any, name: str, rows: object, context: Context = nullcontext) -> RowOracle:
    """`rows` are a `TableFile`, a frame or an array. Only the columns that it takes are read."""
    columns = rows.names if isinstance(rows, TableFile) else column_names(rows)
    oracle = given_oracle(model, name, columns)
    if not isinstance(rows, TableFile):
        own = with_columns(rows, oracle.names)
        sample = as_table(own, oracle.names, only=oracle.names)
        ask = oracle.black_box
        if takes_own_container(model, columns):
            ask = by_batch(predictor(model), container_like(own))
        return RowOracle(ask, sample, Handover(forms_of(own, sample)), context)
    sample = rows.table(oracle.names)
    try:
        handover = file_handover(oracle, rows, {}, warnings.warn)
        return RowOracle(oracle.black_box, sample, handover, context)
    except InvalidInput as error:
        raise InvalidInput(
            f"{error}. Only the command line has --give; here, give the rows as a data frame"
        ) from None
