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
from npn.model.fast_units import FastUnit, first_that_holds, signal_columns
from npn.model.scores import Branch, FirstThatHolds, Score, nodes_of
from npn.model.units import Input, Unit

Cells = Mapping[str, Column]


def columns_with_fractions(inputs: Iterable[Input], table: Table) -> list[str]:
    """Those of the table's columns that belong to an integer input, but are not whole."""
    whole = [each.name for each in inputs if each.type == "integer" and each.name in table.columns]
    return [name for name in whole if observed_type(table.columns[name]) == "real"]


def refuse_guesses(
    units: Sequence[FastUnit], read_out: FirstThatHolds, table: Table, names: list[str]
) -> None:
    """Name the first cell, in the columns with these `names`, whose fraction decides the class."""
    low = {**table.columns, **{name: table.columns[name] // 1 for name in names}}
    high = {**table.columns, **{name: -(-table.columns[name] // 1) for name in names}}
    for row in np.flatnonzero(_may_vary(units, read_out, low, high, table.height)):
        own, below, above = (
            {name: column[row : row + 1] for name, column in cells.items()}
            for cells in (table.columns, low, high)
        )
        if name := _deciding_cell(units, read_out, own, below, above):
            value, down, up = (number_text(exact(x[name][0])) for x in (own, below, above))
            raise InvalidInput(
                f"row {row + 1}, column {name!r}: the label of {value} would be a guess, since "
                f"the oracle was never asked between {down} and {up}; round the cell, or make "
                "the model again from a sample that has fractions in this column"
            )


def refuse_guessed_amounts(
    wiring: Sequence[Unit], score: Score, inputs: Iterable[Input], table: Table
) -> None:
    """An amount is a guess where a fraction decides one of its branches."""
    if names := columns_with_fractions(inputs, table):
        units = list(map(FastUnit, wiring))
        branches = (node for term in score for node in nodes_of(term) if isinstance(node, Branch))
        for signal in dict.fromkeys(each.signal for each in branches):
            refuse_guesses(units, FirstThatHolds((signal,), (True, False)), table, names)


def _deciding_cell(
    units: Sequence[FastUnit], read_out: FirstThatHolds, row: Cells, low: Cells, high: Cells
) -> str | None:
    """Round one cell after another, both ways, until one rounding changes the row's class."""

    def label(cells: Cells) -> object:
        signals = signal_columns(units, Table(dict(cells), 1))
        return read_out.classes[first_that_holds([signals[x] for x in read_out.signals], 1)[0]]

    own, waiting = label(row), [(row, low, high)]
    while waiting:
        check_time()
        row, low, high = waiting.pop()
        if not _may_vary(units, read_out, low, high, 1)[0]:
            continue
        name = next(name for name in row if low[name][0] != high[name][0])
        for end in (low[name], high[name]):
            if label({**row, name: end}) != own:
                return name
            waiting.append(({**row, name: end}, {**low, name: end}, {**high, name: end}))
    return None


def _may_vary(
    units: Sequence[FastUnit], read_out: FirstThatHolds, low: Cells, high: Cells, height: int
) -> Bits:
    """False for each row whose class is surely the same for all cells from `low` to `high`."""
    low, high = dict(low), dict(high)
    for each in units:
        weights = each.unit.weights.items()
        least = {source: (low if weight > 0 else high)[source] for source, weight in weights}
        most = {source: (high if weight > 0 else low)[source] for source, weight in weights}
        low[each.unit.name] = each.fires(least, height)
        high[each.unit.name] = each.fires(most, height)
    first, last = (first_that_holds([x[s] for s in read_out.signals], height) for x in (high, low))
    return np.asarray(first != last)
