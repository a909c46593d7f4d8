"""A model that was asked only about whole numbers does not know where a cut-off lies between two.

`x > 125` and `x >= 126` fit the same answers, so its label for 125.5 would be a guess. A row with
fractions has a label only if all the whole rows around it have that label too.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from npn.data.numbers import exact, number_text
from npn.data.table import Bits, Column, Table, observed_type
from npn.deadline import check_time
from npn.errors import InvalidInput
from npn.model.fast_units import FastUnit, signal_columns
from npn.model.units import Input

Cells = Mapping[str, Column]


def columns_with_fractions(inputs: Iterable[Input], table: Table) -> list[str]:
    """Those of the table's columns that belong to an integer input, but are not whole."""
    whole = [each.name for each in inputs if each.type == "integer" and each.name in table.columns]
    return [name for name in whole if observed_type(table.columns[name]) == "real"]


def refuse_guesses(units: Sequence[FastUnit], output: str, table: Table, names: list[str]) -> None:
    """Name the first cell, in the columns with these `names`, whose fraction decides the output."""
    low = {**table.columns, **{name: table.columns[name] // 1 for name in names}}
    high = {**table.columns, **{name: -(-table.columns[name] // 1) for name in names}}
    for row in np.flatnonzero(_may_vary(units, output, low, high, table.height)):
        own, below, above = (
            {name: column[row : row + 1] for name, column in cells.items()}
            for cells in (table.columns, low, high)
        )
        if name := _deciding_cell(units, output, own, below, above):
            value, down, up = (number_text(exact(x[name][0])) for x in (own, below, above))
            raise InvalidInput(
                f"row {row + 1}, column {name!r}: the label of {value} would be a guess, since "
                f"the oracle was never asked between {down} and {up}; round the cell, or make "
                "the model again from a sample that has fractions in this column"
            )


def _deciding_cell(
    units: Sequence[FastUnit], output: str, row: Cells, low: Cells, high: Cells
) -> str | None:
    """Round one cell after another, both ways, until one rounding changes the row's output."""

    def label(cells: Cells) -> bool:
        return bool(signal_columns(units, Table(dict(cells), 1))[output][0])

    own, waiting = label(row), [(row, low, high)]
    while waiting:
        check_time()
        row, low, high = waiting.pop()
        if not _may_vary(units, output, low, high, 1)[0]:
            continue
        name = next(name for name in row if low[name][0] != high[name][0])
        for end in (low[name], high[name]):
            if label({**row, name: end}) != own:
                return name
            waiting.append(({**row, name: end}, {**low, name: end}, {**high, name: end}))
    return None


def _may_vary(units: Sequence[FastUnit], output: str, low: Cells, high: Cells, height: int) -> Bits:
    """False for each row whose output is surely the same for all cells from `low` to `high`."""
    low, high = dict(low), dict(high)
    for each in units:
        weights = each.unit.weights.items()
        least = {source: (low if weight > 0 else high)[source] for source, weight in weights}
        most = {source: (high if weight > 0 else low)[source] for source, weight in weights}
        low[each.unit.name] = each.fires(least, height)
        high[each.unit.name] = each.fires(most, height)
    return np.asarray(low[output] != high[output])
