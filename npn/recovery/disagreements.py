"""Rows on which a model and a black box differ."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from npn.data.codes import WideRows
from npn.data.table import Bits, Floats, Indices, Table, simple_name
from npn.model.conditions import Outcome, label_of
from npn.model.model import Model
from npn.oracles.choice import model_oracle
from npn.oracles.classes import Classes, are_close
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
        self._gives_amounts = not model.classes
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
        if self._compares_numbers(rows):
            return ~are_close(*self._numbers(rows), self._subject.usual_size)
        truths, guesses = self._subject.labels_explained(rows), self.predict(rows)
        count = len(self._classes.found)
        pairs, places = np.unique(truths * count + guesses, return_inverse=True)
        theirs, own = self._subject.classes.found, self._classes.found
        return np.array([not _is_same(theirs[x // count], own[x % count]) for x in pairs])[places]

    def errors(self, rows: WideRows) -> Floats:
        """How far the model's number is from the oracle's."""
        truths, guesses = self._numbers(rows)
        return np.abs(truths - guesses)

    def _compares_numbers(self, rows: WideRows) -> bool:
        self._subject.labels_explained(rows)
        return self._gives_amounts and self._subject.classes.first_text is None

    def _numbers(self, rows: WideRows) -> tuple[Floats, Floats]:
        guesses = self.predict(rows)
        return self._subject.amounts(rows), np.array(self._classes.found, float)[guesses]

    def disagreements(self, rows: WideRows) -> tuple[Disagreement, ...]:
        """For rows on which it `errs`."""
        if not len(rows):
            return ()
        truths, guesses = self._subject.labels_explained(rows), self.predict(rows)
        columns = {
            name: cells.tolist() for name, cells in self._subject.table(rows).columns.items()
        }
        return tuple(
            Disagreement(
                row={name: _plain(cells[row]) for name, cells in columns.items()},
                oracle=label_of(self._subject.classes.found[truths[row]]),
                model=self._classes.found[guesses[row]],
            )
            for row in range(len(rows))
        )


def _is_same(first: Outcome, second: Outcome) -> bool:
    """A program writes the class 2 and the class "2" alike."""
    return first == second or str(label_of(first)) == str(label_of(second))


def _plain(cell: int | float | Fraction | str | None) -> int | float | Fraction | str | None:
    return int(cell) if isinstance(cell, bool) else cell
