"""What one invocation of Figure 4 works on: variables, a sample, and a projection of the target."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from npn.data.codes import Codes, first_occurrences
from npn.data.table import Bits, Indices, Table
from npn.errors import Evidence, NotRepresentable
from npn.oracles.membership import MembershipOracle

if TYPE_CHECKING:
    from npn.learner.events import Observer


class Variable(NamedTuple):
    """An input, or the output of a learned subnetwork, which one of its inputs stands in for."""

    source: str
    """The name of the input or unit."""
    column: int
    """The oracle's column by which the variable is set."""
    low: int
    """The code that the paper calls 0."""
    high: int
    """The code that the paper calls 1."""
    on: int | None = None
    """For a stand-in, the code which means that the subnetwork fires."""


@dataclass(frozen=True, eq=False)
class Problem:
    """Rows here have one code to each variable; `context` fixes the oracle's other columns."""

    oracle: MembershipOracle
    observer: Observer
    context: Codes
    variables: tuple[Variable, ...]
    sample: Codes
    labels: Bits

    def __len__(self) -> int:
        return len(self.variables)

    @cached_property
    def low(self) -> Codes:
        return np.array([variable.low for variable in self.variables], self.sample.dtype)

    @cached_property
    def high(self) -> Codes:
        return np.array([variable.high for variable in self.variables], self.sample.dtype)

    @cached_property
    def columns(self) -> Indices:
        return np.array([variable.column for variable in self.variables], np.intp)

    def f(self, rows: Codes) -> Bits:
        """The target's label for each row."""
        return self.oracle(self.widen(rows))

    def widen(self, rows: Codes) -> Codes:
        wide = np.repeat(self.context[None], len(rows), axis=0)
        wide[:, self.columns] = rows
        return wide

    @property
    def has_only_bits(self) -> bool:
        """Whether no variable could take a third value."""
        return all(v.on is not None or v.low + v.high == 1 for v in self.variables)

    def is_boolean(self, i: int) -> bool:
        values = self.sample[:, i]
        return bool(((values == self.low[i]) | (values == self.high[i])).all())

    def projected(self, free: Bits, at: Codes) -> Problem:
        """Keep the `free` variables and fix the others as in `at`. The labels stay as they are."""
        sample = self.sample[:, free]
        distinct = first_occurrences(sample)
        return replace(
            self,
            context=self.widen(at[None])[0],
            variables=tuple(v for v, is_free in zip(self.variables, free, strict=True) if is_free),
            sample=sample[distinct],
            labels=self.labels[distinct],
        )

    def extended(self, rows: Codes) -> Problem:
        sample = np.concatenate([self.sample, rows])
        sample = sample[first_occurrences(sample)]
        labels = np.concatenate(
            [self.labels[: len(self.sample)], self.f(sample[len(self.sample) :])]
        )
        return replace(self, sample=sample, labels=labels)

    def with_variable(self, i: int, variable: Variable) -> Problem:
        return replace(self, variables=(*self.variables[:i], variable, *self.variables[i + 1 :]))

    def values(self, rows: Codes) -> Table:
        """The rows as the unit over these variables will see them."""
        domain = list(self.oracle.codebook.values.values())
        columns = {
            variable.source: domain[variable.column][codes]
            if variable.on is None
            else codes == variable.on
            for variable, codes in zip(self.variables, rows.T, strict=True)
        }
        return Table(columns, len(rows))

    def refusal(self, reason: str, rows: Codes) -> NotRepresentable:
        table = self.oracle.codebook.decode(self.widen(rows))
        evidence = Evidence(
            names=table.names,
            rows=tuple(tuple(table.row(row).values()) for row in range(len(rows))),
            labels=tuple(map(int, self.f(rows))),
        )
        return NotRepresentable(reason, evidence, self.oracle.queries)

    def first_row(self, test: Callable[[Codes, Bits], Bits]) -> int | None:
        """The first row of the sample that passes `test`, which is given rows and their labels.

        Batches double in size, so an early hit costs few queries and a full scan few calls.
        """
        start, size = 0, 4
        while start < len(self.sample):
            batch = slice(start, start + size)
            if (passed := test(self.sample[batch], self.labels[batch])).any():
                return start + int(np.argmax(passed))
            start, size = start + size, min(2 * size, 1 << 15)
        return None


def setting(rows: Codes, i: int, value: int | Codes) -> Codes:
    """The paper's `b` with `x_i` set to a value, for each row `b`."""
    changed = rows.copy()
    changed[..., i] = value
    return changed


def at_ends(problem: Problem, rows: Codes) -> tuple[Codes, Codes]:
    """Row i with x_i at 0, for each i; and the same with x_i at 1."""
    is_own = np.eye(len(problem), dtype=np.bool_)
    return np.where(is_own, problem.low, rows), np.where(is_own, problem.high, rows)


def wide_ends(variables: Sequence[Variable], rows: Codes) -> Codes:
    """`at_ends` for rows that have all the oracle's columns, one half after the other."""
    off, on = rows.copy(), rows.copy()
    for row, variable in enumerate(variables):
        off[row, variable.column], on[row, variable.column] = variable.low, variable.high
    return np.concatenate([off, on])
