"""Membership queries, each asked at most once."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from copy import copy
from itertools import islice

import numpy as np

from npn.data.codes import Codebook, Codes, encode, first_occurrences
from npn.data.table import Bits, Indices, Table
from npn.deadline import check_time
from npn.errors import InvalidInput, OracleError, Undecided
from npn.oracles.black_box import BlackBox
from npn.oracles.store import AnswerStore

SPOT_CHECKS = 32
_FOR_LABELS, _FOR_THE_STORE = 16, 8  # the others are for the rows of a refusal
_CELLS_AT_ONCE = 20_000_000


class MembershipOracle:
    """A black box over a domain, with a memory of its answers and a count of its work."""

    def __init__(
        self,
        black_box: BlackBox,
        codebook: Codebook,
        *,
        store: AnswerStore | None = None,
        max_queries: float = math.inf,
    ) -> None:
        self.codebook = codebook
        self.queries = 0
        self.calls = 0
        self._black_box, self._store, self._max_queries = black_box, store, max_queries
        self._known: dict[bytes, bool] = {}
        self._repeats_left, self._store_checks_left = SPOT_CHECKS, _FOR_THE_STORE
        self._rows_between_saves = 1

    def __len__(self) -> int:
        return len(self._known)

    def __call__(self, rows: Codes) -> Bits:
        known, keys = self._known, self.codebook.keys(rows)
        if new := {key: row for row, key in enumerate(keys) if key not in known}:
            known.update(zip(new, self._find_out(rows[list(new.values())]).tolist(), strict=True))
        return np.fromiter(map(known.__getitem__, keys), np.bool_, len(keys))

    def at_values(self, table: Table) -> Bits:
        """For rows that may lie outside the domain. The answers to those are not remembered."""
        values = self.codebook.values
        is_inside = np.all([np.isin(table.columns[name], values[name]) for name in values], axis=0)
        labels = np.empty(table.height, np.bool_)
        labels[is_inside] = self(self.codebook.encode(table.take(np.flatnonzero(is_inside))))
        if not is_inside.all():
            codebook, rows = encode(table.take(np.flatnonzero(~is_inside)))
            other = copy(self)
            other.codebook, other._known, other._store_checks_left = codebook, {}, 0
            try:
                labels[~is_inside] = other(rows)
            finally:
                self.queries, self.calls = other.queries, other.calls
        return labels

    def answers(self, start: int) -> Iterator[tuple[Codes, Bits]]:
        """All that is known, from the answer numbered `start` on, in batches."""
        items, size = islice(self._known.items(), start, None), self._rows_at_once
        while batch := dict(islice(items, size)):
            yield self.codebook.rows(batch), np.fromiter(batch.values(), np.bool_, len(batch))

    def trust(self, rows: Codes, labels: Bits, row_numbers: Indices) -> None:
        """Take supplied labels for answers, once they agree with each other and a spot check."""
        keys = self.codebook.keys(rows)
        for row, (key, label) in enumerate(zip(keys, labels.tolist(), strict=True)):
            if self._known.setdefault(key, label) != label:
                raise InvalidInput(
                    f"rows {row_numbers[keys.index(key)]} and {row_numbers[row]} of the sample "
                    "are equal, but their labels differ"
                )
        # Half from each class, so that a rare class is looked at too.
        shuffled = np.random.default_rng(0).permutation(len(rows))
        rank_in_class = np.where(
            labels[shuffled], np.cumsum(labels[shuffled]), np.cumsum(~labels[shuffled])
        )
        checked = np.sort(shuffled[np.argsort(rank_in_class, kind="stable")[:_FOR_LABELS]])
        checked = checked[first_occurrences(rows[checked])]
        if (wrong := self._first_change(rows[checked], labels[checked])) is not None:
            row = int(checked[wrong])
            raise OracleError(
                f"row {row_numbers[row]} of the sample has the label {int(labels[row])}, but the "
                f"oracle answers {int(not labels[row])} ({self._text(rows[row])})"
            )

    def confirm(self, rows: Codes) -> None:
        """Ask again about rows on which much depends, as far as the spot checks reach."""
        labels = self(rows)
        if (row := self._first_change(rows, labels)) is not None:
            raise OracleError(
                f"the oracle contradicts itself, or a label that was supplied or stored: the row "
                f"{self._text(rows[row])} had the label {int(labels[row])}, "
                f"and now gets {int(not labels[row])}"
            )

    def _first_change(self, rows: Codes, labels: Bits) -> int | None:
        if not (count := min(len(rows), self._repeats_left)):
            return None
        self._repeats_left -= count
        changed = self._ask(rows[:count]) != labels[:count]
        return int(np.argmax(changed)) if changed.any() else None

    def _find_out(self, rows: Codes) -> Bits:
        if self._store is None:
            parts = np.split(rows, range(self._rows_at_once, len(rows), self._rows_at_once))
            return np.concatenate([self._ask(part) for part in parts])
        keys = np.array(self._store.keys(self.codebook.decode(rows)), object)
        stored = [self._store.get(key) for key in keys]
        labels, is_new = np.array(stored, np.bool_), np.array([s is None for s in stored])
        checked = np.flatnonzero(~is_new)[: self._store_checks_left]
        self._store_checks_left -= len(checked)
        if (wrong := self._first_change(rows[checked], labels[checked])) is not None:
            raise OracleError(
                f"the cache has the label {int(labels[checked[wrong]])} for the row "
                f"{self._text(rows[checked[wrong]])}, but the oracle now disagrees"
            )
        waiting = np.flatnonzero(is_new)
        while len(waiting):
            size = int(min(self._rows_between_saves, max(self._max_queries - self.queries, 1)))
            part, waiting, start = waiting[:size], waiting[size:], time.monotonic()
            labels[part] = self._ask(rows[part])
            self._store.add(keys[part].tolist(), labels[part].tolist())
            # A run that is killed should lose about a second of the oracle's work.
            per_second = len(part) / max(time.monotonic() - start, 1e-6)
            self._rows_between_saves = int(min(4 * size, per_second + 1, self._rows_at_once))
        return labels

    def _ask(self, rows: Codes) -> Bits:
        check_time()
        if self.queries + len(rows) > self._max_queries:
            raise Undecided(f"the budget of {self._max_queries:,} queries is not enough")
        self.queries += len(rows)
        self.calls += 1
        return self._black_box(self.codebook.decode(rows))

    @property
    def _rows_at_once(self) -> int:
        return _CELLS_AT_ONCE // len(self.codebook.values)

    def _text(self, row: Codes) -> str:
        return self.codebook.decode(row[None]).row_text(0)
