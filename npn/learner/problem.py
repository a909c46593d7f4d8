"""A problem: some variables, a labelled sample of them, and a way to label further rows.

The learner splits its first problem into smaller ones. Each is a *projection* of the target: a few
of the oracle's columns are left free, as the problem's variables, and the others stay fixed at the
problem's context. So there are two kinds of row:

- A *wide* row has a code to each column of the oracle. Only wide rows can be asked about.
- A *narrow* row has a code to each variable of one problem, and means nothing without it.

    columns    a  b  c  d
    context    0  3  1  7
    variables     b     d
    narrow        5     2     `wide[:, problem.columns]`
    wide       0  5  1  2     `problem.widen(narrow)`

The first problem of a run has a variable to each column, so there the two kinds are the same.
mypy tells them apart by the type of their last axis.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import NamedTuple, NewType, TypeAlias, TypeVar

import numpy as np

from npn.data.codes import Codebook, Codes, CodeType, WideRow, WideRows, distinct, first_occurrences
from npn.data.table import Bits, Indices, Table, first_true
from npn.errors import Evidence, NotRepresentable
from npn.oracles.membership import MembershipOracle

_EachVariable = NewType("_EachVariable", int)
NarrowRow: TypeAlias = np.ndarray[tuple[_EachVariable], CodeType]
NarrowRows: TypeAlias = np.ndarray[tuple[int, _EachVariable], CodeType]

Rows = TypeVar("Rows", NarrowRows, WideRows)
"""Rows of either kind, as long as it is one kind throughout."""

_FIRST_BATCH = 4
_LARGEST_BATCH = 2**15


class Variable(NamedTuple):
    """What a problem's unit may read: an input, or the output of a subnetwork.

    The oracle has no column for a subnetwork's output. So one input of the subnetwork *stands in*
    for it: the others are fixed where this one alone turns the subnetwork on and off.
    """

    source: str
    """The name of the input, or of the subnetwork's top unit."""
    column: int
    """The oracle's column by which the variable is set."""
    low: int
    """The code that the paper calls 0: the end of the column that favours the label 0."""
    high: int
    """The code that the paper calls 1."""
    on: int | None = None
    """For a stand-in, the code which means that the subnetwork fires."""

    @property
    def is_stand_in(self) -> bool:
        return self.on is not None

    @property
    def is_bit(self) -> bool:
        """Whether it can take no third value."""
        return self.is_stand_in or {self.low, self.high} == {0, 1}

    @property
    def is_rising(self) -> bool:
        """Whether the source has a larger value at `high` than at `low`."""
        return self.on == self.high if self.is_stand_in else self.low < self.high

    def turned(self) -> Variable:
        """The variable with its ends swapped, which is how the paper negates one."""
        return self._replace(low=self.high, high=self.low)


def input_variables(codebook: Codebook) -> tuple[Variable, ...]:
    """A variable to each column, from its least value to its greatest."""
    return tuple(
        Variable(name, column, low=0, high=len(values) - 1)
        for column, (name, values) in enumerate(codebook.values.items())
    )


@dataclass(frozen=True)
class Event:
    """A step of the learner on a problem. `npn.learner.events` has the kinds."""

    problem: Problem


Observer: TypeAlias = Callable[[Event], None]


@dataclass(frozen=True, eq=False)
class Problem:
    """What one invocation of Figure 4 works on. Its length is its number of variables."""

    oracle: MembershipOracle
    observer: Observer
    context: WideRow
    """The codes at which the columns that are no variables stay fixed."""
    variables: tuple[Variable, ...]
    sample: NarrowRows
    """No row stands in it twice."""
    labels: Bits

    @classmethod
    def of(
        cls,
        oracle: MembershipOracle,
        observer: Observer,
        context: WideRow,
        variables: tuple[Variable, ...],
    ) -> Problem:
        """The problem over these variables that has no sample yet."""
        no_rows: Codes = np.empty((0, len(variables)), context.dtype)
        return cls(oracle, observer, context, variables, no_rows, np.empty(0, np.bool_))

    def __len__(self) -> int:
        return len(self.variables)

    @cached_property
    def low(self) -> NarrowRow:
        """The row with every variable at the paper's 0."""
        return np.array([variable.low for variable in self.variables], self.sample.dtype)

    @cached_property
    def high(self) -> NarrowRow:
        """The row with every variable at the paper's 1."""
        return np.array([variable.high for variable in self.variables], self.sample.dtype)

    @cached_property
    def columns(self) -> Indices:
        """The oracle's column of each variable."""
        return np.array([variable.column for variable in self.variables], np.intp)

    @property
    def has_only_bits(self) -> bool:
        """Whether no variable could take a third value."""
        return all(variable.is_bit for variable in self.variables)

    def is_boolean(self, i: int) -> bool:
        """Whether the sample has x_i only at its two ends."""
        codes = self.sample[:, i]
        return bool(((codes == self.low[i]) | (codes == self.high[i])).all())

    def subset(self, *positions: int) -> Bits:
        """The set of the variables at these positions, as a mask."""
        members = np.zeros(len(self), np.bool_)
        members[list(positions)] = True
        return members

    def f(self, rows: NarrowRows) -> Bits:
        """The paper's f: the label of each row, which the oracle is asked for."""
        return self.oracle(self.widen(rows))

    def widen(self, rows: NarrowRows) -> WideRows:
        """The rows with the context filled in."""
        wide = np.repeat(self.context[None], len(rows), axis=0)
        wide[:, self.columns] = rows
        return wide

    def values(self, rows: NarrowRows) -> Table:
        """The rows as a unit over these variables sees them: values, and bits for stand-ins."""
        values_of_column = list(self.oracle.codebook.values.values())
        columns = {}
        for variable, codes in zip(self.variables, rows.T, strict=True):
            values = values_of_column[variable.column]
            if variable.is_stand_in:
                columns[variable.source] = codes == variable.on
            elif len(values) == 2 and values.tolist() == [0, 1]:  # in an eighth of the memory
                columns[variable.source] = codes == 1
            else:
                columns[variable.source] = values[codes]
        return self.oracle.codebook.as_sources(Table(columns, len(rows)))

    def projected(self, free: Bits, at: NarrowRow) -> Problem:
        """Keep the `free` variables, and fix the others as in `at`.

        Nothing is asked: the caller must know that this changes no label of the sample.
        """
        sample = self.sample[:, free]
        kept = first_occurrences(sample)
        return replace(
            self,
            context=self.widen(at[None])[0],
            variables=tuple(compress(self.variables, free)),
            sample=sample[kept],
            labels=self.labels[kept],
        )

    def extended(self, rows: NarrowRows) -> Problem:
        """The problem with these rows added to its sample, and labelled by the oracle."""
        sample = distinct(np.concatenate([self.sample, rows]))
        new_labels = self.f(sample[len(self.sample) :])
        return replace(self, sample=sample, labels=np.concatenate([self.labels, new_labels]))

    def with_variable(self, i: int, variable: Variable) -> Problem:
        """The problem with x_i replaced by another variable over the same column."""
        return replace(self, variables=(*self.variables[:i], variable, *self.variables[i + 1 :]))

    def shuffled_rows(self, count: int, random: np.random.Generator) -> NarrowRows:
        """New rows in which each variable takes its code from a random row of the sample."""
        picks = random.integers(len(self.sample), size=(count, len(self)))
        return np.take_along_axis(self.sample, picks, axis=0)

    def first_row(self, test: Callable[[NarrowRows, Bits], Bits]) -> int | None:
        """The first row of the sample that passes `test`, which is given rows and their labels.

        A test asks the oracle. So it is run on batches that double in size: an early hit then
        costs few queries, and a full scan few calls.
        """
        start, size = 0, _FIRST_BATCH
        while start < len(self.sample):
            batch = slice(start, start + size)
            hit = first_true(test(self.sample[batch], self.labels[batch]))
            if hit is not None:
                return start + hit
            start += size
            size = min(2 * size, _LARGEST_BATCH)
        return None

    def refusal(self, reason: str, rows: NarrowRows) -> NotRepresentable:
        """The paper's way of failing, with the rows at which it got stuck.

        They go unchecked, since a known tree can fail where another network would not.
        `npn.learner.refusal` is for rows that rule out every network.
        """
        table = self.oracle.codebook.decode(self.widen(rows))
        evidence = Evidence(
            names=table.names,
            rows=tuple(table.row_values(row) for row in range(table.height)),
            labels=tuple(map(int, self.f(rows))),
        )
        return NotRepresentable(reason, evidence, self.oracle.queries)


def setting(rows: Codes, i: int, value: int | Codes) -> Codes:
    """A copy of one narrow row, or of many, with x_i set to one code, or to one for each."""
    changed = rows.copy()
    changed[..., i] = value
    return changed


def at_ends(problem: Problem, justifying: NarrowRows) -> tuple[NarrowRows, NarrowRows]:
    """Each variable's own row with that variable low; and the same rows with it high.

    A row is *justifying* for a variable if these two have different labels, which proves that the
    variable matters. Once its ends are the right way round, the labels are 0 and 1.
    """
    is_own = np.eye(len(problem), dtype=np.bool_)
    return np.where(is_own, problem.low, justifying), np.where(is_own, problem.high, justifying)


def at_wide_ends(variables: Sequence[Variable], justifying: WideRows) -> tuple[WideRows, WideRows]:
    """`at_ends`, for variables that belong to no problem yet."""
    off, on = justifying.copy(), justifying.copy()
    for row, variable in enumerate(variables):
        off[row, variable.column] = variable.low
        on[row, variable.column] = variable.high
    return off, on


def in_one_call(ask: Callable[[Rows], Bits], first: Rows, second: Rows) -> tuple[Bits, Bits]:
    """The labels of two batches of rows. A call of a black box may cost more than its rows do."""
    labels = ask(np.concatenate([first, second]))
    return labels[: len(first)], labels[len(first) :]
