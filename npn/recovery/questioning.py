"""A user's black box as the subject of a search."""

from __future__ import annotations

import math
import sys
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from npn.data.codes import WideRows, row_keys
from npn.data.table import Column, Floats, Indices, Labels, Table
from npn.deadline import seconds_left
from npn.errors import OracleError
from npn.model.conditions import Outcome
from npn.oracles.binding import Binding
from npn.oracles.classes import MAX_CLASSES
from npn.oracles.membership import MembershipOracle
from npn.oracles.store import AnswerStore
from npn.recovery.columns import check_columns, scales_of

_MADE_UP = (
    "\nThat need not be a row of the sample: queries mix the values of different rows, and take "
    "values between them. Have the oracle answer for such rows too, if only with a class such as "
    "'invalid'"
)


class MixedAnswers(Exception):
    """The oracle has given a text, where it seemed to give only numbers."""


class TooManyClasses(Exception):
    """The oracle's numbers have turned out too many to be taken for classes."""


class Questioned:
    """A `Subject`. Beside what the search asks, it can label rows that the search must not see."""

    def __init__(
        self, binding: Binding, store: AnswerStore | None = None, max_queries: float = math.inf
    ) -> None:
        assert binding.classes is not None  # a recovery takes any classes
        check_columns(binding)
        forms = binding.handover.forms
        self.scales, codebook = scales_of(binding.columns, forms)
        self.oracle = MembershipOracle(
            binding.black_box,
            codebook,
            forms=forms,
            store=store,
            max_queries=max_queries,
            classes=binding.classes,
        )
        self.sample: WideRows = codebook.encode(binding.table).astype(np.uint32)
        self.outcomes: list[Outcome] = []
        self.classes = binding.classes
        self.usual_size = 0.0
        self._seconds_per_row = 0.0
        self._keys: set[bytes] = set()
        self._known = [(self.sample[:0], np.empty(0, np.intp))]

    @property
    def queries_left(self) -> float:
        return self.oracle.queries_left

    def ask(self, rows: WideRows) -> Indices:
        rows = rows.astype(np.uint32, copy=False)
        classes = self.ask_unseen(rows)
        new = []
        for row, key in enumerate(row_keys(rows)):
            if key not in self._keys:
                self._keys.add(key)
                new.append(row)
        if new:
            self._known.append((rows[new], classes[new]))
        return classes

    def ask_unseen(self, rows: WideRows) -> Indices:
        """`ask`, without making the rows `known`."""
        return self._positions(self.labels_explained(rows))

    @property
    def gives_numbers(self) -> bool:
        """Whether all its answers so far are numbers, and more of them than a truth has."""
        return self.classes.first_text is None and len(self.classes.found) > 2

    def amounts(self, rows: WideRows) -> Floats:
        """Its numbers. The first call should be about the sample, which sets `usual_size`."""
        labels = self.labels_explained(rows.astype(np.uint32, copy=False))
        if self.classes.first_text is not None:
            raise MixedAnswers(self.classes.first_text)
        found = self.classes.found
        numbers = np.array([found[label] for label in labels.tolist()], float)
        self.note_usual_size(numbers)
        return numbers

    def note_usual_size(self, numbers: Floats) -> None:
        if not self.usual_size and numbers.any():
            self.usual_size = float(np.median(np.abs(numbers[numbers != 0])))

    def asked_rows(self) -> WideRows:
        """All whose answer is known, whether a search has seen them or not."""
        return self.oracle.known_rows(since=0).astype(np.uint32)

    def labels_explained(self, rows: WideRows) -> Labels:
        """`labels`, with a word on made-up rows if the oracle raises on one."""
        try:
            return self.labels(rows)
        except OracleError as error:
            is_made_up = not set(row_keys(rows)) <= set(row_keys(self.sample))
            if is_made_up and error.__cause__ is not None:
                raise OracleError(f"{error}{_MADE_UP}") from error.__cause__
            raise

    def labels(self, rows: WideRows) -> Labels:
        """The oracle's own. They come in parts, since one that the clock cuts short is lost."""
        parts = [np.empty(0, np.intp)]
        while len(rows):
            size, left, queries = self.rows_in_time(), seconds_left(), self.oracle.queries
            parts.append(self.oracle(self.narrowed(rows[:size])))
            if self.oracle.queries > queries and left < math.inf:
                self._seconds_per_row = (left - seconds_left()) / (self.oracle.queries - queries)
            rows = rows[size:]
        return np.concatenate(parts)

    def rows_in_time(self) -> int:
        """How many the oracle labels in half of the time that is left, at its latest pace."""
        left = seconds_left()
        if not 0 < left < math.inf or not self._seconds_per_row:
            return sys.maxsize
        return 1 + int(min(left / 2 / self._seconds_per_row, sys.maxsize // 2))

    def known(self) -> tuple[WideRows, Indices]:
        if len(self._known) > 1:
            rows, classes = zip(*self._known, strict=True)
            self._known = [(np.concatenate(rows), np.concatenate(classes))]
        return self._known[0]

    def unknown(self, rows: WideRows) -> WideRows:
        """Those of the rows that `ask` has never been given."""
        return rows[[row for row, key in enumerate(row_keys(rows)) if key not in self._keys]]

    def recode(self, values: dict[str, Column]) -> None:
        """Take other values for the columns, among them all that have been asked about."""
        old = self.oracle.codebook
        new = replace(old, values=values)
        self.oracle.recode(new)
        self.scales = [
            replace(scale, values=own) if scale.field.type in ("integer", "real") else scale
            for scale, own in zip(self.scales, values.values(), strict=True)
        ]
        self.sample = new.encode(old.decode(self.sample)).astype(np.uint32)
        self._keys, self._known = set(), [(self.sample[:0], np.empty(0, np.intp))]

    def narrowed(self, rows: WideRows) -> WideRows:
        """The same codes, in the type that `oracle` takes."""
        return rows.astype(self.oracle.codebook.dtype)

    def table(self, rows: WideRows) -> Table:
        """The cells: exact numbers, texts and `None`."""
        return self.oracle.codebook.decode(rows)

    def _positions(self, labels: Labels) -> Indices:
        """From the oracle's classes to `outcomes`, which has only those that `ask` has met."""
        found = self.classes.found
        if len(found) > MAX_CLASSES:
            raise TooManyClasses
        positions = np.zeros(len(found), np.intp)
        met = set(labels.tolist())
        if new := [found[label] for label in met if found[label] not in self.outcomes]:
            self.outcomes[:] = self._with(new)
        for label in met:
            positions[label] = self.outcomes.index(found[label])
        return positions[labels]

    def _with(self, new: Sequence[Outcome]) -> list[Outcome]:
        if not self.outcomes and set(new) <= {False, True}:
            return [False, True]
        # What looked like truths may turn out to be the first two of 0, 1 and 2.
        as_given = {outcome: outcome for outcome in self.classes.found}
        old = [as_given.get(x, int(x) if isinstance(x, bool) else x) for x in self.outcomes]
        return old + sorted(new, key=lambda outcome: (isinstance(outcome, str), outcome))
