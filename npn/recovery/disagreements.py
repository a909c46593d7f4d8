"""Rows on which a model and a black box differ."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from npn.data.codes import WideRows
from npn.data.table import Bits, Floats, Indices, Labels, Table, simple_name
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
    """A model beside the subject, or a second black box that has the same codes.

    A model runs on the cells themselves, in exact arithmetic.
    """

    def __init__(self, model: Model | Questioned, subject: Questioned) -> None:
        self._subject, self._model = subject, model
        self._classes = model.classes if isinstance(model, Questioned) else Classes()
        if isinstance(model, Model):
            # Without its origin it labels fractions at its cut-offs too, for the oracle to judge.
            self._predict = model_oracle(replace(model, origin=None), self._classes).black_box
            self._read = list(model.schema_read.fields)

    def predict(self, rows: WideRows) -> Indices:
        """A number to each of the model's classes."""
        if isinstance(self._model, Questioned):
            return self._model.labels_explained(rows).astype(np.intp)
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
        return self._differs(rows, self._subject.labels_explained(rows), self._subject.classes)

    def differs_from(self, other: Judge, rows: WideRows) -> Bits:
        """Whether the models of the two differ."""
        return self._differs(rows, other.predict(rows), other._classes)

    def _differs(self, rows: WideRows, labels: Labels, classes: Classes) -> Bits:
        guesses = self.predict(rows)
        theirs, own = classes.found, self._classes.found
        may_give_amounts = isinstance(self._model, Questioned) or not self._model.classes
        if may_give_amounts and classes.first_text is None and self._classes.first_text is None:
            first, second = np.array(theirs, float)[labels], np.array(own, float)[guesses]
            self._subject.note_usual_size(first)
            return ~are_close(first, second, self._subject.usual_size)
        pairs, places = np.unique(labels * len(own) + guesses, return_inverse=True)
        differ = [not _is_same(theirs[x // len(own)], own[x % len(own)]) for x in pairs]
        return np.array(differ, np.bool_)[places]

    def errors(self, rows: WideRows) -> Floats:
        """How far the model's number is from the oracle's."""
        truths, guesses = self._numbers(rows)
        return np.abs(truths - guesses)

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
                model=label_of(self._classes.found[guesses[row]]),
            )
            for row in range(len(rows))
        )


def _is_same(first: Outcome, second: Outcome) -> bool:
    """A program writes the class 2 and the class "2" alike."""
    return first == second or str(label_of(first)) == str(label_of(second))


def _plain(cell: int | float | Fraction | str | None) -> int | float | Fraction | str | None:
    return int(cell) if isinstance(cell, bool) else cell
