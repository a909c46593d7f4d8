"""A model on whole tables: in floats where they surely give the right class, and else exactly."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from npn.data.numbers import exact
from npn.data.table import Column, Floats, Indices, Table
from npn.deadline import check_time
from npn.model.conditions import Elementary, label_of
from npn.model.descent import Descent, ValuesAt
from npn.model.fast_units import (
    FastUnit,
    as_floats,
    first_that_holds,
    nearest_float,
    signal_columns,
)
from npn.model.gaps import columns_with_fractions, refuse_guesses
from npn.model.schema import Schema
from npn.model.scores import (
    Above,
    Amount,
    FirstThatHolds,
    Leaf,
    ReadOut,
    Score,
    nodes_of,
    term_at,
)
from npn.model.units import Unit

_ROUNDING = 2.0**-52  # twice the relative error of one rounding
_MOST_DECIMALS = 22  # a higher power of ten is no exact float
_UNDERFLOW = 2.0**-1000
_SIGNALS_AT_ONCE = 100_000_000  # each takes a byte
_ROWS_AT_ONCE = 2**15  # so many stay in the processor's cache


class Evaluator:
    """It takes tables that have a column to each input of the `schema`.

    The `units` are worked out on all rows, and the `splits` as in `descent.py`.
    """

    def __init__(
        self,
        schema: Schema,
        units: Sequence[Unit],
        splits: Mapping[str, Elementary],
        scores: Sequence[Score],
        read_out: ReadOut,
    ) -> None:
        self._schema, self._splits, self._scores, self._read_out = schema, splits, scores, read_out
        self._inputs = schema.inputs
        self._units = [FastUnit(unit) for unit in units]
        self._descents = [Descent(score, splits, schema) for score in scores]

    def signals(self, table: Table) -> dict[str, Column]:
        """The table's columns, and a column to each unit."""
        return signal_columns(self._units, table)

    def labels(self, table: Table, *, refuses_guesses: bool = False) -> NDArray[Any]:
        """What `Model.predict` gives. `gaps.py` says which labels would be guesses."""
        if isinstance(self._read_out, Amount):
            return self._amounts(table)
        names = columns_with_fractions(self._inputs, table) if refuses_guesses else []
        if names and isinstance(self._read_out, FirstThatHolds):
            refuse_guesses(self._units, self._read_out, table, names)
        return self.labels_at(self.positions(table))

    def labels_at(self, positions: Indices) -> NDArray[Any]:
        """The classes at these positions of the read-out, as `Model.predict` gives them."""
        labels = [label_of(each) for each in self._read_out.classes]
        is_native = (
            set(map(type, labels)) in ({int}, {float}) and np.array(labels).tolist() == labels
        )
        return np.array(labels, None if is_native else object)[positions]

    def positions(self, table: Table) -> Indices:
        """For each row, the position of its class among those of the read-out."""
        return np.concatenate([self._positions(part) for part in self._parts(table)])

    def scores(self, table: Table) -> tuple[Floats, Floats]:
        """Each score on each row, nearly; and a bound on the error of each."""
        parts = [self._near_scores(self.signals(part), part.height) for part in self._parts(table)]
        values, errors = zip(*parts, strict=True)
        return np.hstack(values), np.hstack(errors)

    def _parts(self, table: Table) -> Iterator[Table]:
        """So few rows at a time that all their signals fit in memory."""
        size = min(max(_SIGNALS_AT_ONCE // (len(self._units) + 1), 1), _ROWS_AT_ONCE)
        if table.height <= size:
            yield table
            return
        for start in range(0, table.height, size):
            check_time()
            yield table.part(start, size)

    def _positions(self, table: Table) -> Indices:
        signals, read_out = self.signals(table), self._read_out
        if isinstance(read_out, FirstThatHolds):
            return first_that_holds([signals[name] for name in read_out.signals], table.height)
        values, errors = self._near_scores(signals, table.height)
        rivals = [read_out.cut_off] if isinstance(read_out, Above) else []
        for rival in map(nearest_float, rivals):  # a cut-off is like a first score that is constant
            values = np.vstack([np.full(table.height, rival), values])
            errors = np.vstack([np.full(table.height, abs(rival) * _ROUNDING + _UNDERFLOW), errors])
        best = np.argmax(values, axis=0)
        with np.errstate(invalid="ignore"):
            is_beaten = values + errors < np.max(values - errors, axis=0)  # false for NaN
        for row in np.flatnonzero(is_beaten.sum(axis=0) < len(values) - 1):
            scores = [*rivals, *self._exact_scores(signals, int(row))]
            best[row] = scores.index(max(scores))
        return np.asarray(best)

    def _amounts(self, table: Table) -> NDArray[Any]:
        """Whole numbers if every leaf must give one, and else floats."""
        (values,), (errors,) = self.scores(table)
        leaves = [x for term in self._scores[0] for x in nodes_of(term) if isinstance(x, Leaf)]
        is_whole = all(
            leaf.constant.denominator == 1
            and all(
                w.denominator == 1 and table.columns[x].dtype.kind in "bi" for x, w in leaf.weights
            )
            for leaf in leaves
        )
        # Digits that are mere error go, so that 0.1 + 0.2 comes to 0.3.
        with np.errstate(all="ignore"):
            scale = 10 ** np.clip(np.floor(-np.log10(4 * errors)), 0, _MOST_DECIMALS)
            rounded = np.rint(values * scale) / scale
            tidy = np.where(np.abs(rounded - values) <= errors, rounded, values)
        is_exact = np.all(errors < 0.5)  # then no value is too large for a float to hold
        return np.asarray(np.rint(values).astype(np.int64) if is_whole and is_exact else tidy)

    def _near_scores(self, signals: Mapping[str, Column], height: int) -> tuple[Floats, Floats]:
        values, errors = np.zeros((2, len(self._scores), height))
        for k, (score, value, size) in enumerate(zip(self._scores, values, errors, strict=True)):
            # Each step rounds once, by a share of the size.
            steps = 2 * len(score) + len(self._inputs) + 4
            with np.errstate(all="ignore"):  # an overflow leaves its row unsure
                for leaves in self._descents[k].leaves(signals, height):
                    _add(self._descents[k], leaves, signals, value, size)
                size *= steps * _ROUNDING
                size += steps * _UNDERFLOW
        return values, errors

    def _exact_scores(self, signals: Mapping[str, Column], row: int) -> list[Fraction]:
        known = {name: exact(column[row]) for name, column in signals.items()}
        point = ValuesAt(known, self._splits, self._schema)
        return [sum((term_at(x, point) for x in score), Fraction(0)) for score in self._scores]


def _add(
    descent: Descent, leaves: Indices, signals: Mapping[str, Column], sums: Floats, sizes: Floats
) -> None:
    """Add the values of the leaves that each row has reached to `sums`, and sizes to `sizes`."""
    constants = descent.constants[leaves]
    sums += constants.sum(axis=0)
    sizes += abs(constants).sum(axis=0)
    floor = _UNDERFLOW / _ROUNDING  # a number that underflows is off by more than a share of itself
    for reached in leaves[descent.has_weights[leaves].any(axis=1)]:
        for node in np.unique(reached[descent.has_weights[reached]]):
            leaf, rows = descent.nodes[node], np.flatnonzero(reached == node)
            assert isinstance(leaf, Leaf)
            weights = np.array([nearest_float(weight) for _, weight in leaf.weights])
            cells = as_floats([signals[name][rows] for name, _ in leaf.weights], len(rows))
            sums[rows] += weights @ cells
            sizes[rows] += (abs(weights) + floor) @ (abs(cells) + floor)
