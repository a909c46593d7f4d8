"""Rows on which a model and a black box differ."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from npn.data.codes import WideRows
from npn.data.table import Bits, Indices, Table, simple_name
from npn.model.conditions import Outcome, label_of
from npn.model.model import Model
from npn.oracles.choice import model_oracle
from npn.oracles.classes import Classes
from npn.recovery.questioning import Questioned


@dataclass(frozen=True, kw_only=True)
class Disagreement:
    """A row to which a model and a black box give different classes.

    Attributes:
        row: The cell of each column: a number, a text, or `None` if it is empty.
        oracle: The black box's class; 0 or 1 for a truth.
        model: The model's.
    """

    row: Mapping[str, int | float | Fraction | str | None]
    oracle: Outcome
    model: Outcome


class Judge:
    """A model beside the subject. It runs on the cells themselves, in exact arithmetic."""

    def __init__(self, model: Model, subject: Questioned) -> None:
        self._subject, self._classes = subject, Classes()
        # Without its origin it labels fractions at its cut-offs too, which the oracle then judges.
        self._predict = model_oracle(replace(model, origin=None), self._classes).black_box
        self._read = list(model.schema_read.fields)

    def predict(self, rows: WideRows) -> Indices:
        """A number to each of the model's classes."""
        table = self._subject.table(rows)
        columns = {simple_name(name): cells for name, cells in table.columns.items()}
        blank = np.full(len(rows), None)  # a column without any value has no codes
        own = {
            name: table.columns.get(name, columns.get(simple_name(name), blank))
            for name in self._read
        }
        return self._predict(Table(own, len(rows)))

    def errs(self, rows: WideRows) -> Bits:
        """Whether the model differs from the oracle, which is asked about the rows that are new."""
        if not len(rows):
            return np.zeros(0, np.bool_)
        truths, guesses = self._subject.ask_unseen(rows), self.predict(rows)
        differ = [[not _is_same(a, b) for b in self._classes.found] for a in self._subject.outcomes]
        return np.asarray(np.array(differ)[truths, guesses])

    def disagreements(self, rows: WideRows) -> tuple[Disagreement, ...]:
        """For rows on which it `errs`."""
        if not len(rows):
            return ()
        truths, guesses = self._subject.ask_unseen(rows), self.predict(rows)
        columns = {
            name: cells.tolist() for name, cells in self._subject.table(rows).columns.items()
        }
        return tuple(
            Disagreement(
                row={name: _plain(cells[row]) for name, cells in columns.items()},
                oracle=label_of(self._subject.outcomes[truths[row]]),
                model=self._classes.found[guesses[row]],
            )
            for row in range(len(rows))
        )


def _is_same(first: Outcome, second: Outcome) -> bool:
    """A program writes the class 2 and the class "2" alike."""
    return first == second or str(label_of(first)) == str(label_of(second))


def _plain(cell: int | float | Fraction | str | None) -> int | float | Fraction | str | None:
    return int(cell) if isinstance(cell, bool) else cell
