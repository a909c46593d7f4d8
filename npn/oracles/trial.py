"""Finding the form in which an oracle reads a column whose type a file leaves open.

A yes in a CSV file may be a word or a truth, and a 1 an integer or a truth. So each such *open*
column has two candidates: its usual form, and one other. To *switch* a column is to give it the
other one.

The oracle is asked about the same rows with and without switching. Where that changes an answer,
the right form is the one in which the oracle tells the column's values apart. For example,
`smoker == "yes"` is false of both truths, and `bool(smoker)` is true of both words.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, combinations, islice

import numpy as np

from npn.data.codes import WideRows
from npn.data.forms import Forms
from npn.data.table import Table
from npn.errors import OracleError
from npn.oracles.black_box import Unreliable
from npn.oracles.membership import MembershipOracle

FEW_ROWS = 32
_MOST_SUBSETS = 32
_FAILED = -1  # stands for the answer of an oracle that raised

_SECOND_LOOKS = 4
"""How often words may have an effect as truths before we believe it. A function that reads words
may begin with `if not smoker`, and then it tells truths apart too."""


class Trial:
    """The search for the columns that need their form in `others`, and not the `usual` one.

    Attributes:
        open: The columns for which neither form has been ruled out.
        switched: Those that have been found to need their other form.
    """

    def __init__(
        self, oracle: MembershipOracle, rows: WideRows, usual: Forms, others: Forms
    ) -> None:
        self._oracle, self._rows, self._usual, self._others = oracle, rows, usual, others
        self.open = list(others)
        self.switched: list[str] = []
        self._changed_an_answer: set[str] = set()
        self._had_effect_as_truths: set[str] = set()
        self._second_looks_left = _SECOND_LOOKS
        self._failures: dict[object, OracleError] = {}
        self._random = np.random.default_rng(0)

    def forms(self, switching: Collection[str] = ()) -> Forms:
        """The forms found so far, after `switching` some more columns."""
        others = {name: self._others[name] for name in (*self.switched, *switching)}
        return {**self._usual, **others}

    @property
    def open_words(self) -> list[str]:
        """The open columns that are either words or truths."""
        return [name for name in self.open if self._others[name].name == "text"]

    @property
    def idle_words(self) -> list[str]:
        """Those of them that have had no effect in either form."""
        return [name for name in self.open_words if name not in self._had_effect_as_truths]

    @property
    def unclear(self) -> list[str]:
        """The columns whose form changed an answer, but never showed which form is right."""
        doubted = self._changed_an_answer - self._had_effect_as_truths
        return [name for name in self.open if name in doubted]

    def run(self, least_rows: int = FEW_ROWS) -> None:
        """Go round the rows, until `least_rows` in succession have settled no column."""
        start = 0
        fruitless = 0  # rows since a column was last settled
        while self.open and fruitless < self._patience(least_rows):
            # The longer nothing happens, the more rows are asked at once.
            batch = self._rows[start : start + 1 + fruitless // FEW_ROWS]
            start = (start + len(batch)) % len(self._rows)
            open_before = len(self.open)
            if len(batch) == 1 or self._forms_matter_on(batch):
                for row in batch:
                    table = self._oracle.codebook.decode(row[None])
                    self._examine(table, tries_mixtures=fruitless < 2 * FEW_ROWS)
            fruitless = fruitless + len(batch) if len(self.open) == open_before else 0

    def _patience(self, least_rows: int) -> int:
        """How many fruitless rows end the search. A doubtful column may matter on one row only."""
        if self.idle_words or self.unclear:
            return len(self._rows)
        return min(least_rows, len(self._rows))

    def _forms_matter_on(self, batch: WideRows) -> bool:
        """Whether the oracle fails on these rows, or switching all open columns changes a label."""
        rows = self._oracle.codebook.decode(batch)
        usual = self._answers(rows, switching=())
        return _FAILED in usual or usual != self._answers(rows, switching=self.open)

    # One row

    def _examine(self, row: Table, *, tries_mixtures: bool) -> None:
        """Judge each open column whose form matters on this row."""
        suspects = list(self.open)
        while change := self._find_change(row, suspects, tries_mixtures):
            *background, culprit = change
            self._judge(culprit, row, background)
            suspects.remove(culprit)
        if self._fails(row, switching=()) and not self.unclear:
            raise self._failures[self._question(row, switching=())]  # no form helps

    def _find_change(self, row: Table, suspects: list[str], tries_mixtures: bool) -> Sequence[str]:
        """Columns to switch in turn, so that the last one changes the answer; or none."""
        usual = self._answers(row, switching=())

        def changes_the_answer(columns: Sequence[str]) -> bool:
            return self._answers(row, switching=columns) != usual

        has_failed = usual == [_FAILED]
        groups = _subsets(suspects) if has_failed else self._groups(suspects, tries_mixtures)
        group = next(filter(changes_the_answer, groups), [])
        beginnings = [group[:length] for length in range(1, len(group))]
        return group[: 1 + bisect_left(beginnings, True, key=changes_the_answer)]

    def _groups(self, suspects: list[str], tries_mixtures: bool) -> Iterator[Sequence[str]]:
        """All suspects; then two random parts of the words, since only some may be read as such."""
        yield suspects
        words = [name for name in self.open_words if name in suspects]
        if tries_mixtures and len(words) > 1:
            shuffled = self._random.permutation(words).tolist()
            cut = self._random.integers(1, len(words))
            yield from (shuffled[:cut], shuffled[cut:])

    # One column

    def _judge(self, name: str, row: Table, background: Sequence[str]) -> None:
        """Settle a column whose form changes this row's answer, if the row shows which is right.

        The columns of the `background` are switched throughout.
        """
        as_usual, as_other = background, [*background, name]
        if self._fails(row, as_other):
            self._keep(name)
            return
        usual_answers = self._answers_at_ends(name, row, as_usual)
        matters_as_usual = _are_several(usual_answers)
        matters_as_other = _are_several(self._answers_at_ends(name, row, as_other))
        if usual_answers == {_FAILED} or (matters_as_other and not matters_as_usual):
            self._switch(name)
        elif matters_as_other:
            self._changed_an_answer.add(name)
        elif matters_as_usual:
            self._keep_or_look_again(name)
        elif self._gives_up(row, as_other, but_not=as_usual):
            self._keep(name)
        elif self._gives_up(row, as_usual, but_not=as_other):
            self._switch(name)
        else:
            self._changed_an_answer.add(name)

    def _keep(self, name: str) -> None:
        self.open.remove(name)

    def _switch(self, name: str) -> None:
        self.open.remove(name)
        self.switched.append(name)

    def _keep_or_look_again(self, name: str) -> None:
        if name in self.open_words and self._second_looks_left:
            self._second_looks_left -= 1
            self._had_effect_as_truths.add(name)
        else:
            self._keep(name)

    def _gives_up(self, row: Table, switching: Sequence[str], *, but_not: Sequence[str]) -> bool:
        """Whether all rows get one answer with the first switches, and several with the second.

        That is the sign of an oracle which cannot read a column, and catches its own error.
        """
        tables = row, self._oracle.codebook.decode(self._rows[:FEW_ROWS])
        first = {label for table in tables for label in self._answers(table, switching)}
        second = {label for table in tables for label in self._answers(table, but_not)}
        return len(first) == 1 and first.issubset(second) and _are_several(second)

    # Asking

    def _answers_at_ends(self, name: str, row: Table, switching: Sequence[str]) -> set[int]:
        """The answers for the row with the least and the greatest value of one column."""
        values = self._oracle.codebook.values[name]
        ends = np.array([False, True]) if values.dtype == np.bool_ else values[[0, -1]]
        rows = [Table(row.columns | {name: end}, 1) for end in np.split(ends, 2)]
        return {self._answers(each, switching)[0] for each in rows}

    def _fails(self, row: Table, switching: Collection[str]) -> bool:
        return self._answers(row, switching) == [_FAILED]

    def _answers(self, rows: Table, switching: Collection[str]) -> list[int]:
        """The labels after `switching` these columns; or just `_FAILED`, if the oracle raises."""
        question = self._question(rows, switching)
        if question not in self._failures:
            self._oracle.use(self.forms(switching))
            try:
                return [int(label) for label in self._oracle.at_values(rows)]
            except Unreliable:
                raise
            except OracleError as error:
                self._failures[question] = error
        return [_FAILED]

    def _question(self, rows: Table, switching: Collection[str]) -> object:
        """A key to the rows and their forms, so that a question which failed is not repeated."""
        values = tuple(tuple(column.tolist()) for column in rows.columns.values())
        return values, frozenset([*self.switched, *switching])


def _are_several(labels: set[int]) -> bool:
    return len(labels) > 1 and _FAILED not in labels


def _subsets(names: list[str]) -> Iterator[Sequence[str]]:
    """A few ways to choose among the columns: all of them, and then the fewest first."""
    proper = chain.from_iterable(combinations(names, size) for size in range(1, len(names)))
    return chain([names], islice(proper, _MOST_SUBSETS))
