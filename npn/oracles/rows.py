"""A user's function or fitted model that is asked about one exact row at a time."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Mapping
from contextlib import redirect_stdout
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from npn.data.codes import encode
from npn.data.containers import as_table, column_names, container_like, forms_of, with_columns
from npn.data.forms import Form, written
from npn.data.numbers import exact
from npn.data.table import Table
from npn.data.table_file import TableFile
from npn.errors import InvalidInput
from npn.network.parts import observed_inputs
from npn.oracles.black_box import BlackBox, by_batch
from npn.oracles.choice import given_oracle, takes_own_container
from npn.oracles.file_forms import file_handover
from npn.oracles.handover import Handover
from npn.oracles.membership import MembershipOracle
from npn.oracles.models import predictor


class RowOracle:
    """It gets each value in the form that the sample has, and is asked about a row only once."""

    def __init__(self, black_box: BlackBox, sample: Table, handover: Handover) -> None:
        if not sample.columns:
            raise InvalidInput("the black box reads no column of the sample")
        if not sample.height:
            raise InvalidInput("the sample has no rows")
        self.sample = sample
        self.inputs = tuple(observed_inputs(sample))
        codebook, rows = encode(sample)
        self._oracle = MembershipOracle(black_box, codebook, forms=handover.forms)
        self._labels: dict[tuple[Fraction, ...], bool] = {}
        self._held: dict[tuple[str, Fraction], bool] = {}
        with redirect_stdout(sys.stderr):
            handover.settle(self._oracle, rows, is_labelled=False)
        self.label(sample.row(0))  # one that cannot be asked at all is bad input, and no verdict

    def can_take(self, row: Mapping[str, Fraction]) -> bool:
        """Whether each column can hold its value. No float is 1/3, and a category is no range."""
        return all(self._can_hold(name, row[name]) for name in self.sample.names)

    def _can_hold(self, name: str, value: Fraction) -> bool:
        if (name, value) not in self._held:
            form = self._oracle.forms.get(name, Form())
            self._held[name, value] = exact(form.nearest(self._cell(name, value))[0]) == value
        return self._held[name, value]

    def label(self, row: Mapping[str, Fraction]) -> bool:
        key = tuple(row[name] for name in self.sample.names)
        if key not in self._labels:
            table = Table({name: self._cell(name, row[name]) for name in self.sample.names}, 1)
            with redirect_stdout(sys.stderr):
                labels = self._oracle.ask_as_written(written(table, self._oracle.forms))
            self._labels[key] = bool(labels[0])
        return self._labels[key]

    def _cell(self, name: str, value: Fraction) -> NDArray[Any]:
        return np.array([value], self.sample.columns[name].dtype)


def row_oracle(model: Any, name: str, rows: object) -> RowOracle:
    """`rows` are a `TableFile`, a frame or an array. Only the columns that it takes are read."""
    columns = rows.names if isinstance(rows, TableFile) else column_names(rows)
    oracle = given_oracle(model, name, columns)
    if not isinstance(rows, TableFile):
        own = with_columns(rows, oracle.names)
        sample = as_table(own, oracle.names, only=oracle.names)
        ask = oracle.black_box
        if takes_own_container(model, columns):
            ask = by_batch(predictor(model), container_like(own))
        return RowOracle(ask, sample, Handover(forms_of(own, sample)))
    sample = rows.table(oracle.names)
    try:
        return RowOracle(oracle.black_box, sample, file_handover(oracle, rows, {}, warnings.warn))
    except InvalidInput as error:
        raise InvalidInput(
            f"{error}. Only the command line has --give; here, give the rows as a data frame"
        ) from None
