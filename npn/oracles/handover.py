"""The forms in which an oracle gets its columns, and the checks that they are the right ones."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace

import numpy as np

from npn.data.codes import WideRows, distinct
from npn.data.forms import Forms, written
from npn.data.table import Table, first_true
from npn.errors import InvalidInput, Undecided
from npn.oracles.membership import MembershipOracle
from npn.oracles.trial import FEW_ROWS, Trial


@dataclass(frozen=True)
class Handover:
    """The forms in which an oracle gets its columns."""

    forms: Forms = field(default_factory=dict)
    others: Forms = field(default_factory=dict)
    """For each column whose type is open, the form that it has if the usual one is wrong."""
    warn: Callable[[str], None] = lambda _message: None
    last_resorts: Forms = field(default_factory=dict)
    """For some open columns, a form for `check_unread` to try in place of the other one."""

    def settle(self, oracle: MembershipOracle, rows: WideRows, *, is_labelled: bool) -> Handover:
        """Leave the oracle with the forms that it reads on these rows of the sample.

        Returns those forms, with `others` for the columns that are still open.
        """
        if not self.others:
            return self
        # Labels are supplied to save queries, and the result is rechecked against them.
        tried = _shuffled(rows)[: FEW_ROWS if is_labelled else None]
        trial = Trial(oracle, tried, self.forms, self.others)
        trial.run()
        oracle.use(trial.forms())
        if trial.unclear:
            raise self._depends_on_type(trial.unclear[0])
        idle = trial.idle_words
        if len(idle) > 1:  # an oracle may read some as words and others as truths
            self.warn(
                f"the columns {', '.join(map(repr, idle))} showed no effect as words "
                f"or as truths, and go to the oracle as truths; {self._advice(idle[0])}"
            )
        still_open = {name: self.last_resorts.get(name, self.others[name]) for name in trial.open}
        return Handover(trial.forms(), still_open, self.warn)

    def check_unread(
        self, oracle: MembershipOracle, unread: Collection[str], rows: WideRows, table: Table
    ) -> None:
        """Refuse a result that leaves a column `unread` only because it had the wrong form.

        The forms are compared on all the `rows`, and the spellings on the user's whole `table`.
        """
        others = {name: form for name, form in self.others.items() if name in unread}
        if not others:
            return
        trial = Trial(oracle, _shuffled(rows), self.forms, others)
        try:
            trial.run(least_rows=len(rows))
            if not trial.switched and any(others[k].spellings is not None for k in trial.open):
                oracle.use(trial.forms(switching=trial.open))
                check_spellings(oracle, table)
        except Undecided as reason:
            name = next(iter(others))
            self.warn(
                f"the column {name!r} showed no effect, but the search for one in another form "
                f"was cut short: {reason}; {self._advice(name)}"
            )
        finally:
            oracle.use(self.forms)
        if trial.switched:
            raise self._depends_on_type(trial.switched[0])

    def for_other_rows(self) -> Handover:
        """The same forms, for a sample that is not the user's table."""
        forms, others = (
            {name: replace(form, spellings=None) for name, form in each.items()}
            for each in (self.forms, self.others)
        )
        return replace(self, forms=forms, others=others)

    def _depends_on_type(self, name: str) -> InvalidInput:
        return InvalidInput(
            f"the oracle's answers depend on the type of the column {name!r}, "
            f"which the file leaves open; {self._advice(name)}"
        )

    def _advice(self, name: str) -> str:
        """The option that settles the form of an open column."""
        return f"say which it takes, as in --give '{name}={self.others[name].name}'"


AS_THEY_ARE = Handover()


def check_spellings(oracle: MembershipOracle, table: Table) -> None:
    """Refuse an oracle that tells apart two spellings of one value, such as yes and Yes.

    `table` has all the user's rows, since a bound from held-out ones rests on their labels too.
    """
    forms = oracle.forms.items()
    own = {name: form.spellings for name, form in forms if form.spellings is not None}
    if not own:
        return
    usual = written(table, oracle.forms)
    rows = np.flatnonzero(np.any([own[name] != usual.columns[name] for name in own], axis=0))
    respelled = Table(usual.columns | own, table.height).take(rows)
    row = first_true(oracle.ask_as_written(respelled) != oracle.at_values(table.take(rows)))
    if row is not None:
        raise InvalidInput(
            f"the oracle tells the row {respelled.row_text(row)} from {usual.row_text(rows[row])}, "
            "which has the same values; spell each value of a column in one way"
        )


def _shuffled(rows: WideRows) -> WideRows:
    return np.random.default_rng(0).permutation(distinct(rows))
