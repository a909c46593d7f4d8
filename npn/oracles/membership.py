"""Membership queries, each asked at most once."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from copy import copy
from itertools import islice

import numpy as np

from npn.data.codes import Codebook, WideRow, WideRows, encode, first_occurrences
from npn.data.forms import Forms, written
from npn.data.table import Bits, Indices, Labels, Table, first_true
from npn.deadline import check_time, check_uninterrupted
from npn.errors import InvalidInput, OracleError, Undecided
from npn.model.conditions import Outcome
from npn.oracles.black_box import BlackBox, Unreliable
from npn.oracles.classes import Classes
from npn.oracles.store import AnswerStore

SPOT_CHECKS = 32
"""The most rows that are asked about though their label is known. Those that supplied labels and
the store leave over are for the rows of a refusal."""
_CHECKS_OF_LABELS = 16
_CHECKS_OF_THE_STORE = 8
_QUERIES_FOR_PINS = 64  # are kept back once an answer is reused, or a quarter of a small budget
_FROM_THE_STORE = 0  # in place of the number of a labelled row
_ROWS_NAMED = 5

_CELLS_AT_ONCE = 4_000_000
_FASTEST_GROWTH = 4  # of the batches between two saves
_CLOCK_TICK = 1e-6  # seconds


class MembershipOracle:
    """A black box that is asked in codes, with a memory of its answers and a count of its work.

    Call it with wide rows to get their labels. A row is looked up in memory, then in the `store`
    if there is one, and only then put to the black box, in the `forms` of its columns. Past
    `max_queries` rows, it raises `Undecided`. If the black box was made with `classes`, a label is
    a position among those.
    """

    def __init__(
        self,
        black_box: BlackBox,
        codebook: Codebook,
        *,
        forms: Forms | None = None,
        store: AnswerStore | None = None,
        max_queries: float = math.inf,
        classes: Classes | None = None,
    ) -> None:
        self.codebook = codebook
        self.queries = 0
        """The number of rows that the black box has been given."""
        self.calls = 0
        """The number of batches in which it got them."""
        self._black_box = black_box
        self._classes = classes
        self._label_type = np.bool_ if classes is None else np.intp
        self._store = store
        self.max_queries = max_queries
        self.reserved: float = 0
        """How many of those queries are kept for a later step."""
        self._known: dict[bytes, int] = {}
        """The label of each row by its key, in the order in which they became known."""
        self._aside: dict[bytes, int] = {}
        """Answers that have been paid for, but which the learner has not yet asked for."""
        self._unconfirmed: dict[bytes, int] = {}
        """The rows whose label was supplied or stored, and that the black box has not been given.
        Each has its number in the sample, or `_FROM_THE_STORE`."""
        self._memories = {
            frozenset[tuple[str, str]](): (self._known, self._aside, self._unconfirmed)
        }
        """Those three for each set of columns that have been given in an unusual form."""
        self.use(forms or {})
        self._reused_without_codes = 0
        self._keeps_queries_for_pins = True
        self._spot_checks_left = SPOT_CHECKS
        self._store_checks_left = _CHECKS_OF_THE_STORE
        self._rows_between_saves = 1

    def __call__(self, rows: WideRows) -> Labels:
        known, aside, keys = self._known, self._aside, self.codebook.keys(rows)
        position_of_new = {key: row for row, key in enumerate(keys) if key not in known}
        unasked = {key: row for key, row in position_of_new.items() if key not in aside}
        if unasked:
            labels = self._find_out(rows[list(unasked.values())])
            aside.update(zip(unasked, labels.tolist(), strict=True))
        known.update((key, aside.pop(key)) for key in position_of_new)
        return np.fromiter(map(known.__getitem__, keys), self._label_type, len(keys))

    def use(self, forms: Forms) -> None:
        """Ask in these forms from now on. Answers that were given to others do not count."""
        self.forms = forms
        unusual = frozenset((name, form.name) for name, form in forms.items() if form.name)
        memory = self._memories.setdefault(unusual, ({}, {}, {}))
        self._known, self._aside, self._unconfirmed = memory

    def recode(self, codebook: Codebook) -> None:
        """Ask in these codes from now on. They must cover every row whose answer is known."""
        for memory in (each for three in self._memories.values() for each in three if each):
            rows = codebook.encode(self.codebook.decode(self.codebook.from_keys(memory)))
            recoded = dict(zip(codebook.keys(rows), memory.values(), strict=True))
            memory.clear()
            memory.update(recoded)
        self.codebook = codebook

    def at_values(self, table: Table) -> Labels:
        """The labels of rows whose values the codebook may lack.

        Such a row is counted and stored like any other, but having no key, it is not remembered.
        """
        has_codes = self.codebook.has_codes(table)
        labels: Labels = np.empty(table.height, self._label_type)
        labels[has_codes] = self(self.codebook.encode(table.take(np.flatnonzero(has_codes))))
        if not has_codes.all():
            labels[~has_codes] = self._ask_in_own_codes(table.take(np.flatnonzero(~has_codes)))
        return labels

    def _ask_in_own_codes(self, table: Table) -> Labels:
        """Ask through a copy of this oracle with the table's codebook, and take over its counts."""
        other = copy(self)
        other.codebook, rows = encode(table)
        other._known, other._aside, other._unconfirmed = {}, {}, {}
        other._store_checks_left = 0
        try:
            return other(rows)
        finally:
            self.queries, self.calls = other.queries, other.calls
            self._reused_without_codes += len(other._unconfirmed)

    def held_out_labels(self, table: Table) -> Labels:
        """`at_values`, with the answers kept aside, where they cannot guide the learner."""
        known_before = self.answer_count
        labels = self.at_values(table)
        self._aside.update(self._known.popitem() for _ in range(self.answer_count - known_before))
        return labels

    @property
    def answer_count(self) -> int:
        """The number of rows whose label is known, whether it was asked for, stored or supplied."""
        return len(self._known)

    @property
    def reused(self) -> int:
        """The number of answers that were supplied or stored, and have not been asked again."""
        by_form = (len(unconfirmed) for _, _, unconfirmed in self._memories.values())
        return sum(by_form) + self._reused_without_codes

    def unconfirmed_rows(self) -> WideRows:
        """The rows of such answers, as far as they are `known_rows`."""
        return self.codebook.from_keys([key for key in self._unconfirmed if key in self._known])

    def known_rows(self, *, since: int) -> WideRows:
        """The rows whose labels have become known `since` an earlier `answer_count`."""
        return self.codebook.from_keys(list(islice(self._known, since, None)))

    def disagreements(
        self, predict: Callable[[Table], Bits], *, since: int, enough: float = math.inf
    ) -> WideRows:
        """The known rows that `predict` gets wrong. This costs no query.

        It looks only at the answers that have come `since` an earlier `answer_count`, and may stop
        once it has `enough` rows.
        """
        found = [self.codebook.from_keys([])]
        answers = islice(self._known.items(), since, None)
        while sum(map(len, found)) < enough:
            batch = dict(islice(answers, self._rows_at_once))
            if not batch:
                break
            rows = self.codebook.from_keys(batch)
            labels = np.fromiter(batch.values(), np.bool_, len(batch))
            found.append(rows[predict(self.codebook.decode(rows)) != labels])
        return np.concatenate(found)

    def trust(self, rows: WideRows, labels: Labels, row_numbers: Indices) -> None:
        """Take supplied labels for answers, once they agree with each other and a spot check.

        `row_numbers` are what an error calls the rows.
        """
        keys = self.codebook.keys(rows)
        supplied: dict[bytes, int] = {}
        for row, (key, label) in enumerate(zip(keys, labels.tolist(), strict=True)):
            first_label = supplied.setdefault(key, label)
            if label != first_label:
                raise InvalidInput(
                    f"rows {row_numbers[keys.index(key)]} and {row_numbers[row]} of the sample "
                    "are equal, but their labels differ"
                )
        for key, number in zip(keys, row_numbers.tolist(), strict=True):
            if key not in self._known:
                self._unconfirmed.setdefault(key, number)
        refuted = [
            row for row, key in enumerate(keys) if self._known.get(key, labels[row]) != labels[row]
        ]
        if refuted:
            self.confirm(rows[refuted[:1]])  # the fault may be the cache's
            answers = self(rows[refuted])
            raise self._denial(rows[refuted], labels[refuted], answers, row_numbers[refuted])
        self._known.update(supplied)
        checked = rows[_some_of_each_class(labels, _CHECKS_OF_LABELS)]
        self.confirm(checked[first_occurrences(checked)])

    def confirm(self, rows: WideRows) -> None:
        """Ask again about rows on which much depends, as far as the spot checks reach."""
        self._spot_check(rows, self(rows))

    def ask_again(self, rows: WideRows) -> None:
        """Raise `Unreliable` unless the black box still gives these rows their known labels."""
        self._compare(rows, self(rows))

    def release_queries_for_pins(self) -> None:
        """From now on, the queries that were kept for asking again may be spent."""
        self._keeps_queries_for_pins = False

    def _spot_check(self, rows: WideRows, labels: Labels) -> None:
        count = min(len(rows), self._spot_checks_left)
        self._spot_checks_left -= count
        self._compare(rows[:count], labels[:count])

    def _compare(self, rows: WideRows, labels: Labels) -> None:
        if not len(rows):
            return
        answers = self._ask(rows)
        numbers = [self._unconfirmed.pop(key, None) for key in self.codebook.keys(rows)]
        row = first_true(answers != labels)
        if row is None:
            return
        text, old, new = self._text(rows[row]), self._name(labels[row]), self._name(answers[row])
        if numbers[row] is None:
            raise Unreliable(
                f"the oracle contradicts itself: the row {text} had the label {old}, "
                f"and now gets {new}"
            )
        if self._store is not None and numbers[row] == _FROM_THE_STORE:
            raise Unreliable(
                f"the cache {self._store.path} has the label {old} for the row {text}, but the "
                f"oracle now answers {new}; if it has changed, give it a new cache file"
            )
        denied = [k for k in np.flatnonzero(answers != labels) if numbers[k]]
        in_sample = np.array([numbers[k] for k in denied])
        raise self._denial(rows[denied], labels[denied], answers[denied], in_sample)

    def _denial(
        self, rows: WideRows, labels: Labels, answers: Labels, numbers: Indices
    ) -> OracleError:
        """The error for rows of the sample whose supplied labels are not the oracle's."""
        lines = [
            f"row {numbers[k]} of the sample has the label {self._name(labels[k])}, "
            f"but the oracle answers {self._name(answers[k])} ({self._text(rows[k])})"
            for k in np.argsort(numbers)[:_ROWS_NAMED]
        ]
        return Unreliable("\n".join([*lines, "Correct the labels, or leave them all out"]))

    def _find_out(self, rows: WideRows) -> Labels:
        """The labels of distinct rows that are not in memory."""
        if self._store is None:
            size = self._rows_at_once
            batches = [rows[start : start + size] for start in range(0, len(rows), size)]
            return np.concatenate([self._ask(batch) for batch in batches])
        keys = self._store.keys(self.codebook.decode(rows), self.forms)
        stored = [self._store.get(key) for key in keys]
        is_stored = np.array([label is not None for label in stored])
        labels: Labels = np.array([self._label(label) for label in stored], self._label_type)
        self._unconfirmed.update(
            dict.fromkeys(self.codebook.keys(rows[is_stored]), _FROM_THE_STORE)
        )
        self._check_stored(rows[is_stored], labels[is_stored])
        waiting = np.flatnonzero(~is_stored)
        while len(waiting):
            # What the budget still allows is asked and saved, before the next row overruns it.
            affordable = max(self.queries_left, 1)
            size = int(min(self._rows_between_saves, affordable))
            batch, waiting = waiting[:size], waiting[size:]
            start = time.monotonic()
            labels[batch] = self._ask(rows[batch])
            self._store.add([keys[row] for row in batch], [*map(self.outcome, labels[batch])])
            # A run that is killed should lose about a second of the oracle's work.
            per_second = len(batch) / max(time.monotonic() - start, _CLOCK_TICK)
            largest = min(_FASTEST_GROWTH * size, self._rows_at_once)
            self._rows_between_saves = int(min(per_second + 1, largest))
        return labels

    def _check_stored(self, rows: WideRows, labels: Labels) -> None:
        """Ask again about the first few stored rows of a run, in case the black box has changed."""
        count = min(len(rows), self._store_checks_left)
        self._store_checks_left -= count
        self._spot_check(rows[:count], labels[:count])

    def _ask(self, rows: WideRows) -> Labels:
        return self.ask_afresh(self.codebook.decode(rows))

    def ask_afresh(self, table: Table) -> Labels:
        """Ask about values, with or without codes, past the memory and the store."""
        return self.ask_as_written(written(table, self.forms))

    def ask_as_written(self, cells: Table) -> Labels:
        """The only call of the black box, so that every query is counted. It keeps no answer."""
        check_time()
        if cells.height > self.queries_left:
            raise Undecided(f"the budget of {self.max_queries:,} queries is not enough")
        self.queries += cells.height
        self.calls += 1
        labels = self._black_box(cells)
        check_uninterrupted()
        return labels

    @property
    def queries_left(self) -> float:
        left = self.max_queries - self.reserved - self.queries
        if self._keeps_queries_for_pins and left < math.inf:
            left -= min(len(self._unconfirmed), _QUERIES_FOR_PINS, self.max_queries // 4)
        return max(left, 0)

    @property
    def _rows_at_once(self) -> int:
        return _CELLS_AT_ONCE // len(self.codebook.values)

    def outcome(self, label: int) -> Outcome:
        """The class that a label stands for."""
        return bool(label) if self._classes is None else self._classes.found[label]

    def _label(self, stored: Outcome | None) -> int:
        if self._classes is None or stored is None:
            return bool(stored)
        return self._classes.position(stored)

    def _name(self, label: int) -> str:
        outcome = self.outcome(label)
        return repr(int(outcome) if isinstance(outcome, bool) else outcome)

    def _text(self, row: WideRow) -> str:
        return self.codebook.decode(row[None]).row_text(0)


def _some_of_each_class(labels: Labels, count: int) -> Indices:
    """Random positions, from the classes in turn, so that a rare class is looked at too."""
    shuffled = np.random.default_rng(0).permutation(len(labels))
    rank_in_class = np.empty(len(labels), np.intp)
    for label in np.unique(labels):
        has_it = labels[shuffled] == label
        rank_in_class[has_it] = np.arange(has_it.sum())
    in_turn = shuffled[np.argsort(rank_in_class, kind="stable")]
    return np.sort(in_turn[:count])
