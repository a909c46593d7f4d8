"""A target with a sample: what a claim about a learner is given."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from npn.data.containers import sample_of
from npn.data.numbers import exact
from npn.data.table import Table
from npn.errors import InvalidInput
from npn.model.network.network import Network, evaluate, signals
from npn_spec import structure
from npn_spec.structure import Value


@dataclass(frozen=True)
class Task:
    """A nonoverlapping target with a sample, an oracle, and the truth about the target.

    An input goes by the position of its column, from 0. The truths range over both values of a
    boolean input, and over those that the sample has of any other. They cost no query.

    Args:
        target: The network to be learned. Only one of `every_function` may overlap.
        sample: The rows, as exact numbers.

    Example:
        >>> import npn
        >>> from npn_spec import Task
        >>> inputs = [npn.Input(f"x{k}", "boolean") for k in range(3)]
        >>> units = [npn.Unit("u1", {"x0": 1, "x1": 1}, 2), npn.Unit("u2", {"u1": 1, "x2": 1}, 1)]
        >>> task = Task(npn.Network(inputs, units, "u2"), ((1, 1, 0), (0, 1, 0)))
        >>> task.oracle(task.rows), task.queries
        (array([1, 0]), 2)
        >>> task.acts_as_one_bit([0, 1]), task.acts_as_one_bit([1, 2])
        (True, False)
    """

    target: Network
    sample: tuple[tuple[Value, ...], ...]
    _batch_sizes: list[int] = field(default_factory=list, init=False, compare=False, repr=False)

    @property
    def rows(self) -> NDArray[Any]:
        """The sample as a new 2-D array: of integers if all its values are whole, else floats."""
        return self._array.copy()

    @property
    def labels(self) -> NDArray[np.int64]:
        """The label of each row of the sample. They cost no query."""
        return evaluate(self.target, self._table).astype(np.int64)

    def oracle(self, rows: object) -> Any:
        """The label, 0 or 1, of each of the 2-D `rows`; or that of one row. Each is a query."""
        is_one_row = isinstance(rows, Sequence | np.ndarray) and any(map(np.isscalar, rows[:1]))
        names = self.target.names
        table = sample_of([rows] if is_one_row else rows, names).table(names)
        labels = self._labels_of_bits(table)
        labels = self.target.predict(table) if labels is None else labels
        self._batch_sizes.append(len(labels))
        return int(labels[0]) if is_one_row else labels

    @property
    def queries(self) -> int:
        """How many rows `oracle` has been asked about so far, with their repeats."""
        return sum(self._batch_sizes)

    def is_relevant(self, column: int) -> bool:
        """Whether changing only the input in this `column` can change the label."""
        return structure.effects(self.target, [self._name(column)], self._values) > 1

    def justifies(self, row: Iterable[Any], column: int) -> bool:
        """Whether the label of the `row` differs between the two ends of this `column`."""
        values, cells = self._values[self._name(column)], list(row)
        ends = [[*cells[:column], end, *cells[column + 1 :]] for end in (values[0], values[-1])]
        low, high = self.target.predict(np.array(ends, object))
        return bool(low != high)

    def acts_as_one_bit(self, group: Iterable[int]) -> bool:
        """Whether the label depends on the columns of the `group` only through one bit."""
        return structure.effects(self.target, set(map(self._name, group)), self._values) <= 2

    def are_siblings(self, first: int, second: int) -> bool:
        """Whether the `first` and the `second` are two columns that feed one gate of the target.

        An input's own cut-off is no gate, and an AND within an AND is part of it, as with ORs.
        """
        if not self.target.is_nonoverlapping:
            raise InvalidInput("this target is no tree, so its inputs have no siblings")
        one, other = (structure.gate_above(self.target, self._name(k)) for k in (first, second))
        return bool(first != second) and one is not None and one == other

    def _labels_of_bits(self, table: Table) -> NDArray[np.int64] | None:
        """A short cut for one row of bits, since many learners ask thousands of those."""
        if table.height != 1:
            return None
        cells = {name: column.item() for name, column in table.columns.items()}
        if not set(cells.values()) <= {0, 1}:
            return None
        row = {name: int(cell) for name, cell in cells.items()}
        return np.array([signals(self.target, row)[self.target.output]], np.int64)

    def _name(self, column: int) -> str:
        names = self.target.names
        is_position = isinstance(column, Integral) and not isinstance(column, bool)
        if not is_position or column not in range(len(names)):
            raise InvalidInput(f"a column is a position from 0 to {len(names) - 1}, not {column!r}")
        return names[int(column)]

    @cached_property
    def _array(self) -> NDArray[Any]:
        is_whole = all(value.denominator == 1 for value in set().union(*self.sample))
        return np.array(self.sample, np.int64 if is_whole else np.float64)

    @cached_property
    def _table(self) -> Table:
        rows = np.array(self.sample)  # fractions stay as they are
        return sample_of(rows, self.target.names).table()

    @cached_property
    def _values(self) -> dict[str, list[Value]]:
        """Those of each input, from the least."""
        return {
            each.name: [0, 1]
            if each.type == "boolean"
            else list(map(exact, np.unique(self._table.columns[each.name])))
            for each in self.target.inputs
        }

    def __reduce__(self) -> tuple[type[Task], tuple[object, ...]]:
        return Task, (self.target, self.sample)  # a copy has asked nothing yet


def table_of(task: Task) -> Table:
    """The sample, in the form that this project's own learners take."""
    return task._table
