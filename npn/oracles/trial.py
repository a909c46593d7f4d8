"""Finding the form in which an oracle reads a column whose type a file leaves open.

A yes may be a word or a truth, and a 1 an integer or a truth. The oracle is asked about rows in
both forms. Where its answers differ, the right form is the one in which it tells the column's
values apart: `smoker == "yes"` is false of both truths, and `bool` is true of both words.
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
_SECOND_LOOKS = 4  # a function that reads words may begin with `if not smoker`
_FAILED = -1  # in place of a label


class Trial:
    """The search for the columns that need their form in `others`, and not the `usual` one."""

    def __init__(
        self, oracle: MembershipOracle, rows: WideRows, usual: Forms, others: Forms
    ) -> None:
        self._oracle, self._rows, self._usual, self._others = oracle, rows, usual, others
        self.open = list(others)
        """The columns for which neither form has been ruled out."""
        self.switched: list[str] = []
        """Those that have been found to need their other form."""
        self._doubted: set[str] = set()
        """Those whose form has changed an answer, on a row that did not show which is right."""
        self._likely: set[str] = set()
        """Open columns that have shown an effect in their usual form."""
        self._failures: dict[object, OracleError] = {}
        self._second_looks = _SECOND_LOOKS
        self._random = np.random.default_rng(0)

    def forms(self, also: Collection[str] = ()) -> Forms:
        """Those found so far, with the other form for the columns `also`."""
        others = {name: self._others[name] for name in (*self.switched, *also)}
        return {**self._usual, **others}

    @property
    def open_words(self) -> list[str]:
        return [name for name in self.open if self._others[name].name == "text"]

    @property
    def idle_words(self) -> list[str]:
        """The columns of words that have shown no effect in either form."""
        return [name for name in self.open_words if name not in self._likely]

    @property
    def unclear(self) -> list[str]:
        """The columns whose form changed an answer, but never showed which is right."""
        return [name for name in self.open if name in self._doubted - self._likely]

    def run(self, least_rows: int = FEW_ROWS) -> None:
        """Go round the rows until so many in succession have settled no column.

        While a column is unclear, or is of words that have shown no effect, it takes all rows.
        """
        decode = self._oracle.codebook.decode
        start = 0
        quiet = 0  # the rows since a column was last settled; the batches grow with them
        while self.open:
            enough = len(self._rows) if self.idle_words or self.unclear else least_rows
            if quiet >= min(enough, len(self._rows)):
                break
            batch = self._rows[start : start + 1 + quiet // FEW_ROWS]
            start = (start + len(batch)) % len(self._rows)
            were_open = len(self.open)
            if len(batch) == 1 or not self._agree(decode(batch)):
                for row in batch:
                    self._examine(decode(row[None]), tries_mixtures=quiet < 2 * FEW_ROWS)
            quiet = quiet + len(batch) if len(self.open) == were_open else 0

    def _agree(self, rows: Table) -> bool:
        """Whether the answers stay the same once all open columns have their other form."""
        usual = self._answers(rows, ())
        return _FAILED not in usual and usual == self._answers(rows, self.open)

    def _examine(self, row: Table, *, tries_mixtures: bool) -> None:
        """Judge each open column whose form matters on this row."""
        suspects = list(self.open)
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
        """Settle a column whose form changes the answer for this row, if it shows which is right.

        The columns of `background` have their other form throughout.
        """
        with_other = [*background, name]
        if self._answers(row, with_other) == [_FAILED]:
            self._settle(name, needs_other=False)
            return
        usual, other = self._ends(name, row, background), self._ends(name, row, with_other)
        acts_as_usual, acts_as_other = _are_several(usual), _are_several(other)
        if usual == {_FAILED} or (acts_as_other and not acts_as_usual):
            self._settle(name, needs_other=True)
        elif acts_as_usual and not acts_as_other:
            if name in self.open_words and self._second_looks:
                self._second_looks -= 1
                self._likely.add(name)
            else:
                self._settle(name, needs_other=False)
        elif not acts_as_usual and self._falls_back(row, with_other, unlike=background):
            self._settle(name, needs_other=False)
        elif not acts_as_usual and self._falls_back(row, background, unlike=with_other):
            self._settle(name, needs_other=True)
        else:
            self._doubted.add(name)

    def _settle(self, name: str, *, needs_other: bool) -> None:
        self.open.remove(name)
        if needs_other:
            self.switched.append(name)

    def _falls_back(self, row: Table, also: Sequence[str], *, unlike: Sequence[str]) -> bool:
        """Whether the oracle has one answer for all rows in the first forms, but not in the second.

        So does one that catches its own errors, when it cannot read a column that does not matter.
        """
        tables = row, self._oracle.codebook.decode(self._rows[:FEW_ROWS])
        first, second = (
            {label for table in tables for label in self._answers(table, forms)}
            for forms in (also, unlike)
        )
        return len(first) == 1 and first < second and _are_several(second)

    def _ends(self, name: str, row: Table, also: Sequence[str]) -> set[int]:
        """The answers for the row with the least and the greatest value of one column."""
        values = self._oracle.codebook.values[name]
        ends = np.array([False, True]) if values.dtype == np.bool_ else values[[0, -1]]
        context = row.columns
        tables = [Table(context | {name: end}, 1) for end in np.split(ends, 2)]
        return {self._answers(table, also)[0] for table in tables}

    def _answers(self, rows: Table, also: Collection[str]) -> list[int]:
        """The labels with the other form for the columns `also`, or else just `_FAILED`."""
        question = self._question(rows, also)
        if question not in self._failures:
            self._oracle.use(self.forms(also))
            try:
                return [int(label) for label in self._oracle.at_values(rows)]
            except Unreliable:
                raise
            except OracleError as error:
                self._failures[question] = error
        return [_FAILED]

    def _question(self, rows: Table, also: Collection[str]) -> object:
        """What tells one question from another, so that one which failed is not repeated."""
        values = tuple(tuple(column.tolist()) for column in rows.columns.values())
        return values, frozenset([*self.switched, *also])


def _are_several(labels: set[int]) -> bool:
    return len(labels) > 1 and _FAILED not in labels


def _subsets(names: list[str]) -> Iterator[Sequence[str]]:
    """A few ways to choose among the columns: all of them, and then the fewest first."""
    proper = chain.from_iterable(combinations(names, size) for size in range(1, len(names)))
    return chain([names], islice(proper, _MOST_SUBSETS))
