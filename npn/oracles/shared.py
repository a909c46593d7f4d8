"""Queries to a circuit with several outputs: one row of all its inputs answers for each output."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from npn.data.table import Bits, Labels, Table
from npn.errors import Undecided
from npn.oracles.black_box import BlackBox


class SharedQueries:
    """The rows of bits that the circuit has been asked about, for any of its outputs."""

    def __init__(self, max_queries: int | None = None) -> None:
        self._max_queries = max_queries or math.inf
        self._asked: list[Bits] = []

    @property
    def queries(self) -> int:
        return len(self._asked)

    def of(self, output: BlackBox, reads: Sequence[str], sample: Table) -> BlackBox:
        """The black box of one output, which `reads` only some of the `sample`'s columns.

        A row is free if an earlier query agrees with it on those. A new query takes its other
        columns from the sample if it can, since every output begins with those rows.
        """
        columns = [sample.names.index(name) for name in reads]
        known = {row[columns].tobytes() for row in self._asked}
        in_the_sample = {row[columns].tobytes(): row for row in _rows(sample)[::-1]}

        def ask(table: Table) -> Labels:
            for row in _rows(table.select(reads)):
                if (key := row.tobytes()) in known:
                    continue
                if self.queries >= self._max_queries:
                    raise Undecided(f"the budget of {self._max_queries:,} queries is not enough")
                with_zeros = np.zeros(len(sample.names), np.bool_)
                with_zeros[columns] = row
                self._asked.append(in_the_sample.get(key, with_zeros))
                known.add(key)
            return output(table)  # working an answer out again is simpler than storing it

        return ask


def _rows(table: Table) -> Bits:
    return np.column_stack(list(table.columns.values())).astype(np.bool_)
