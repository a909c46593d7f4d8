"""The black box as the search for an exact rule sees it."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from npn.data.codes import WideRow, WideRows, row_keys
from npn.data.table import Bits, Indices
from npn.recovery.subject import Subject

_MOST_TIES = 64


class NotExact(Exception):
    """The search for an exact rule has ended without one. The message says why."""


class Answers:
    """It keeps some queries in reserve, and can overlook an answer that floats have rounded."""

    def __init__(self, subject: Subject, most_rows: float) -> None:
        self.scales = subject.scales
        self._subject = subject
        self.most_rows = most_rows
        """How many may be known before the search has to give up."""
        self._overruled: dict[bytes, int] = {}
        self._upper_count = len(subject.known()[0])

    @property
    def rows_left(self) -> float:
        return self.most_rows - len(self._subject.known()[0])

    @property
    def overruled(self) -> int:
        return len(self._overruled)

    def ask(self, rows: WideRows) -> Indices:
        if not len(rows):
            return np.empty(0, np.intp)
        self._upper_count += len(rows)  # most are known already, but to count those is slow
        if self._upper_count > self.most_rows:
            self._upper_count = len(self._subject.known()[0])
            if self._upper_count > self.most_rows:
                raise NotExact("no exact rule was found within the queries")
        return self._with_overruling(rows, self._subject.ask(rows))

    def gives(self, number: int | Indices) -> Callable[[WideRows], Bits]:
        """A test of rows for one class, or for one class each."""
        return lambda rows: np.asarray(self.ask(rows) == number)

    def known(self) -> tuple[WideRows, Indices]:
        rows, classes = self._subject.known()
        return rows, self._with_overruling(rows, classes)

    def overrule(self, row: WideRow, by: int) -> None:
        """Take this class for the row's, which lies exactly on a boundary."""
        if len(self._overruled) >= _MOST_TIES:
            raise NotExact("the oracle rounds floats on rows that tie with a bound")
        self._overruled[row_keys(row[None])[0]] = by

    def _with_overruling(self, rows: WideRows, classes: Indices) -> Indices:
        if not self._overruled:
            return classes
        given = zip(row_keys(rows), classes.tolist(), strict=True)
        return np.array([self._overruled.get(key, its_own) for key, its_own in given], np.intp)
