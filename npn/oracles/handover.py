"""Finding the form in which an oracle reads a column whose type a file leaves open.

A yes may be a word or a truth, and a 1 an integer or a truth. The oracle is asked about rows of the
sample in both forms. Where its answers differ, the right form is the one in which it tells the
column's values apart: `smoker == "yes"` is false of both truths, and `bool` is true of both words.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, combinations, islice

import numpy as np

from npn.data.codes import WideRows, distinct
from npn.data.forms import Forms, written
from npn.data.table import Indices, Table, first_true
from npn.errors import InvalidInput, OracleError
from npn.oracles.membership import MembershipOracle, StaleCache

_FEW_ROWS = 32
_SECOND_LOOKS = 4  # a function that reads words may begin with `if not smoker`
_FAILED = -1  # in place of a label


@dataclass(frozen=True)
class Handover:
    """The forms in which an oracle gets its columns."""

    forms: Forms = field(default_factory=dict)
    others: Forms = field(default_factory=dict)
    """For each column whose type is open, the form that it has if the usual one is wrong."""
    warn: Callable[[str], None] = lambda _message: None

    def settle(self, oracle: MembershipOracle, rows: WideRows, *, is_labelled: bool) -> None:
        """Leave the oracle with the forms that it reads on these rows of the sample."""
        if not self.others:
            return
        shuffled = np.random.default_rng(0).permutation(distinct(rows))
        # Labels are supplied to save queries, and the result is rechecked against them.
        trial = _Trial(self, oracle, shuffled[:_FEW_ROWS] if is_labelled else shuffled)
        trial.run()
        oracle.use(trial.forms())
        if trial.unclear:
            raise InvalidInput(
                f"the oracle's answers depend on the type of the column {trial.unclear[0]!r}, "
                f"which the file leaves open; {self.advice(trial.unclear[0])}"
            )
        idle = trial.idle_words
        if len(idle) > 1:
            self.warn(
                f"the columns {', '.join(map(repr, idle))} showed no effect as words "
                f"or as truths, and go to the oracle as truths; {self.advice(idle[0])}"
            )

    def for_other_rows(self) -> Handover:
        """The same forms, for a sample that is not the user's table."""
        forms, others = (
            {name: replace(form, spellings=None) for name, form in each.items()}
            for each in (self.forms, self.others)
        )
        return Handover(forms, others, self.warn)

    def advice(self, name: str) -> str:
        """The option that settles the form of an open column."""
        return f"say which it takes, as in --give '{name}={self.others[name].name}'"


AS_THEY_ARE = Handover()


def check_spellings(oracle: MembershipOracle, sample: Table, row_numbers: Indices) -> None:
    """Refuse an oracle that tells apart two spellings of one value, such as yes and Yes.

    `sample` holds the rows of the user's table that have these numbers, counted from 0.
    """
    forms = oracle.forms.items()
    own = {name: form.spellings[row_numbers] for name, form in forms if form.spellings is not None}
    if not own:
        return
    usual = written(sample, oracle.forms)
    rows = np.flatnonzero(np.any([own[name] != usual.columns[name] for name in own], axis=0))
    if not len(rows):
        return
    respelled = Table(usual.columns | own, sample.height).take(rows)
    row = first_true(oracle.ask_as_written(respelled) != oracle.at_values(sample.take(rows)))
    if row is not None:
        raise InvalidInput(
            f"the oracle tells the row {respelled.row_text(row)} from {usual.row_text(rows[row])}, "
            "which has the same values; spell each value of a column in one way"
        )


class _Trial:
    """The search for the columns that need their other form."""

    def __init__(self, handover: Handover, oracle: MembershipOracle, rows: WideRows) -> None:
        self._handover, self._oracle, self._rows = handover, oracle, rows
        self._open = list(handover.others)
        self._switched: list[str] = []
        self._doubted: set[str] = set()
        self._likely: set[str] = set()
        """Open columns that have shown an effect in their usual form."""
        self._failures: dict[object, OracleError] = {}
        self._second_looks = _SECOND_LOOKS
        self._random = np.random.default_rng(0)

    def forms(self, also: Collection[str] = ()) -> Forms:
        """Those found so far, with the other form for the columns `also`."""
        others = {name: self._handover.others[name] for name in (*self._switched, *also)}
        return {**self._handover.forms, **others}

    @property
    def open_words(self) -> list[str]:
        return [name for name in self._open if self._handover.others[name].name == "text"]

    @property
    def idle_words(self) -> list[str]:
        return [name for name in self.open_words if name not in self._likely]

    @property
    def unclear(self) -> list[str]:
        """The columns whose form changed an answer, but never showed which is right."""
        return [name for name in self._open if name in self._doubted - self._likely]

    def run(self) -> None:
        """Go round the rows until none settles a column. Only words are worth more than a few."""
        decode = self._oracle.codebook.decode
        start = quiet = 0
        while self._open:
            enough = len(self._rows) if self.idle_words or self.unclear else _FEW_ROWS
            if quiet >= min(enough, len(self._rows)):
                break
            batch = self._rows[start : start + 1 + quiet // _FEW_ROWS]
            start = (start + len(batch)) % len(self._rows)
            were_open = len(self._open)
            if len(batch) == 1 or not self._agree(decode(batch)):
                for row in batch:
                    self._examine(decode(row[None]), tries_mixtures=quiet < 2 * _FEW_ROWS)
            quiet = quiet + len(batch) if len(self._open) == were_open else 0

    def _agree(self, rows: Table) -> bool:
        usual = self._answers(rows, ())
        return _FAILED not in usual and usual == self._answers(rows, self._open)

    def _examine(self, row: Table, *, tries_mixtures: bool) -> None:
        """Judge each open column whose form matters on this row."""
        suspects = list(self._open)
        while suspects:
            usual = self._answers(row, ())
            has_failed = usual == [_FAILED]
            choices = _subsets(suspects) if has_failed else self._choices(suspects, tries_mixtures)
            change = next((each for each in choices if self._answers(row, each) != usual), None)
            if change is None:
                break
            # The first column of `change` after which the answer is another.
            position = bisect_left(
                range(1, len(change)), True, key=lambda k: self._answers(row, change[:k]) != usual
            )
            self._judge(change[position], row, change[:position])
            suspects.remove(change[position])
        if self._answers(row, ()) == [_FAILED] and not self.unclear:
            raise self._failures[self._question(row, ())]  # no form helps

    def _choices(self, suspects: list[str], tries_mixtures: bool) -> Iterator[Sequence[str]]:
        """All the columns; and two halves of the words, since an oracle may mix its readings."""
        yield suspects
        words = [name for name in self.open_words if name in suspects]
        if tries_mixtures and len(words) > 1:
            shuffled = self._random.permutation(words).tolist()
            cut = self._random.integers(1, len(words))
            yield from (shuffled[:cut], shuffled[cut:])

    def _judge(self, name: str, row: Table, background: Sequence[str]) -> None:
        """Settle the column, if its two ends show in which form the oracle reads it."""
        is_word = name in self.open_words
        if self._answers(row, [*background, name]) == [_FAILED]:
            self._open.remove(name)
            return
        usual, other = self._ends(name, row, background), self._ends(name, row, [*background, name])
        if usual == {_FAILED} or (other == {0, 1} and usual != {0, 1}):
            self._open.remove(name)
            self._switched.append(name)
        elif usual != {0, 1} or other == {0, 1}:
            self._doubted.add(name)
        elif is_word and self._second_looks:
            self._second_looks -= 1
            self._likely.add(name)
        else:
            self._open.remove(name)

    def _ends(self, name: str, row: Table, also: Sequence[str]) -> set[int]:
        """The answers for the row with the least and the greatest value of one column."""
        values = self._oracle.codebook.values[name]
        ends = np.array([False, True]) if values.dtype == np.bool_ else values[[0, -1]]
        context = row.columns
        tables = [Table(context | {name: end}, 1) for end in np.split(ends, 2)]
        return {self._answers(table, also)[0] for table in tables}

    def _answers(self, rows: Table, also: Collection[str]) -> list[int]:
        question = self._question(rows, also)
        if question not in self._failures:
            self._oracle.use(self.forms(also))
            try:
                return [int(label) for label in self._oracle.at_values(rows)]
            except StaleCache:
                raise
            except OracleError as error:
                self._failures[question] = error
        return [_FAILED]

    def _question(self, rows: Table, also: Collection[str]) -> object:
        """What tells one question from another, so that one which failed is not repeated."""
        values = tuple(tuple(column.tolist()) for column in rows.columns.values())
        return values, frozenset([*self._switched, *also])


def _subsets(names: list[str]) -> Iterator[Sequence[str]]:
    """A few ways to choose among the columns: all of them, and then the fewest first."""
    proper = chain.from_iterable(combinations(names, size) for size in range(1, len(names)))
    return chain([names], islice(proper, _FEW_ROWS))
