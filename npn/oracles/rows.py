"""A user's function or fitted model that is asked about exact rows, as a claim asks a model."""

from __future__ import annotations

import math
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import (
    AbstractContextManager,
    contextmanager,
    nullcontext,
    redirect_stdout,
    suppress,
)
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from npn.data.codes import Codebook
from npn.data.column import with_gaps
from npn.data.forms import Form
from npn.data.numbers import exact, number_text
from npn.data.table import Indices, Table
from npn.errors import InvalidInput, OracleError
from npn.model.conditions import Outcome
from npn.model.schema import Cell, Schema
from npn.oracles.binding import Binding, bind_given, field_of
from npn.oracles.black_box import Unreliable, Unusable
from npn.oracles.classes import TOLERANCE, Classes
from npn.oracles.membership import MembershipOracle
from npn.oracles.numbers import Numbers

Point: TypeAlias = Mapping[str, Fraction]
"""A value for each input of a schema."""
Context: TypeAlias = Callable[[], AbstractContextManager[object]]

_ROUNDING = Fraction(1, 2**23)
"""A derived value may be rounded by this share of itself, as a float32 would round it."""
_WOBBLE = 1e-4
"""By this share, a library's float32 sums may depend on which rows are asked together."""
_MOST_FAILURES = 20  # in the search for what kind of answer it gives


class RowOracle:
    """It gets each value in the form that the sample has, and is asked about a row only once.

    The user's code runs inside the `context`. One that `may_fail` need answer no real row.

    Attributes:
        binding: The black box and its sample.
        stopped_by: The latest failure that has kept it from giving a label.
        fields: The columns that it reads, with the categories and empty cells of the sample.
        schema: The inputs that stand for them.
        sample: The user's rows, as values of those inputs.
    """

    def __init__(
        self, binding: Binding, context: Context = nullcontext, *, may_fail: bool = False
    ) -> None:
        self.binding, self._context = binding, context
        self._columns, self._classes = binding.columns, binding.classes
        self.stopped_by: OracleError | None = None
        self._failures: dict[tuple[Cell, ...], OracleError] = {}
        self.fields = tuple(field_of(name, column) for name, column in self._columns.items())
        self.schema = Schema(self.fields)
        cells = binding.table
        self.sample = self.schema.table(cells.columns, cells.height)
        self._cells = cells
        self._labels: dict[tuple[Cell, ...], Outcome] = {}
        self._held: dict[tuple[str, Fraction], Fraction | None] = {}
        values = {name: np.unique(column.values) for name, column in self._columns.items()}
        codebook = Codebook(values, frozenset(self.schema.marks))
        self._oracle = MembershipOracle(
            binding.black_box, codebook, forms=binding.handover.forms, classes=self._classes
        )
        with self.running(), suppress(*[OracleError] * may_fail):
            binding.handover.settle(self._oracle, codebook.encode(cells), is_labelled=False)
        if not may_fail:
            self.label(self.sample.row(0))  # if it cannot be asked at all, that is bad input

    @property
    def queries(self) -> int:
        return self._oracle.queries

    @contextmanager
    def running(self) -> Iterator[None]:
        """What the user's code runs in."""
        with self._context(), redirect_stdout(sys.stderr):
            yield

    # The kind of its answers, which those to the sample show

    @cached_property
    def _real_answers(self) -> list[Outcome]:
        points = map(self.sample.row, range(self.sample.height))
        if self.ask_about_its_sample():
            return self.labels(points)
        answers = []
        for point in points:
            if len(self._failures) < _MOST_FAILURES and self.failure(point) is None:
                answers.append(self.label(point))
        return answers

    @cached_property
    def classes(self) -> list[Outcome]:
        """False and true; or the texts that real rows get; or none, if it gives numbers."""
        if self._classes is None or set(self._real_answers) <= {0, 1}:
            return [False, True]
        texts = [each for each in self._real_answers if isinstance(each, str)]
        if texts and len(texts) < len(self._real_answers):
            raise Unusable(f"the oracle mixes numbers and text: {self._classes.first_text}")
        return [*sorted(set(texts))]

    @cached_property
    def may_count(self) -> bool:
        """Whether its truths are the numbers 0 and 1, as a score's are if its flags are rare."""
        if self._classes is None or self.classes != [False, True]:
            return False
        return not all(isinstance(each, bool) for each in self._real_answers)

    @cached_property
    def _usual_size(self) -> float:
        """Of its numbers."""
        numbers = [abs(float(x)) for x in self._real_answers if x and not isinstance(x, str)]
        return float(np.median(numbers or [1]))

    @cached_property
    def rounding(self) -> float:
        """How far rounding may move a number of the size that real rows get; 0 if all are whole."""
        numbers = [] if self.classes else [abs(float(each)) for each in self._real_answers]
        return TOLERANCE * max(numbers) if any(each % 1 for each in numbers) else 0

    @cached_property
    def _numbers(self) -> Numbers:
        return Numbers(self._usual_size)

    def answer(self, point: Point, *, counts: bool = False) -> Outcome | Fraction:
        """The `label`, if it is of the kind that real rows get. A number is made exact.

        If it `counts`, 0 and 1 are numbers like any other.
        """
        label, classes = self.label(point), [] if counts else self.classes
        if classes == [False, True]:
            if label in (0, 1):
                return bool(label)
            usual = "a truth"
        elif classes:
            if isinstance(label, str):
                return label
            usual = "a text"
        elif isinstance(label, str):
            usual = "a number"
        else:
            return self._numbers.exact(label)
        raise self.refusal(point, f"each row of the sample gets {usual}")

    def refusal(self, point: Point, reason: str) -> OracleError:
        """The error for a row whose label cannot be used."""
        row = self._table([self._row(point)]).row_text(0)
        self.stopped_by = Unusable(
            f"the row {row} has the answer {self.label(point)!r}, but {reason}"
        )
        return self.stopped_by

    # Asking

    def can_take(self, point: Point) -> bool:
        """Whether each column can hold its value. No float is 1/3, and a category is no range."""
        cells = self.schema.cells(point).items()
        return all(self._nearest(name, x) == x for name, x in cells if isinstance(x, Fraction))

    def has_answered(self, point: Point) -> bool:
        return self._row(point) in self._labels

    def has_failed(self, point: Point) -> bool:
        return self._row(point) in self._failures

    def failure(self, point: Point) -> OracleError | None:
        """Why it gives the row no answer, as when it raises. A bad answer stays an error."""
        row = self._row(point)
        if row not in self._labels and row not in self._failures:
            table = self._table([row])
            try:
                (self._labels[row],) = self._ask(table)
            except (Unusable, Unreliable) as error:
                self.stopped_by = error
                raise
            except OracleError as error:
                self._failures[row] = error
        return self._failures.get(row)

    def label(self, point: Point) -> Outcome:
        """A truth; or any class, if it was bound with `Classes`."""
        if (known := self._labels.get(self._row(point))) is not None:
            return known
        if (error := self.failure(point)) is not None:
            self.stopped_by = error
            raise error
        return self._labels[self._row(point)]

    def labels(self, points: Iterable[Point]) -> list[Outcome]:
        """The `label` of each. All that are new go to the black box in one batch."""
        rows = [self._row(point) for point in points]
        if new := [row for row in dict.fromkeys(rows) if row not in self._labels]:
            self._labels.update(zip(new, self._ask(self._table(new)), strict=True))
        return [self._labels[row] for row in rows]

    def confirm(self, point: Point) -> None:
        """Ask about a row again. An answer that chance or state decides can refute nothing."""
        row = self._row(point)
        if (first := self._labels.get(row)) is None:
            return
        (again,) = self._ask(table := self._table([row]))
        if isinstance(first, float) and isinstance(again, float):
            size = max(abs(first), self._usual_size)
            if math.isclose(first, again, abs_tol=_WOBBLE * size):
                return
        if again != first:
            self.stopped_by = Unreliable(
                f"the oracle contradicts itself: the row {table.row_text(0)} had the answer "
                f"{first!r}, and now gets {again!r}"
            )
            raise self.stopped_by

    def glance(self, columns: Mapping[str, tuple[Sequence[Cell], Indices]]) -> list[Outcome]:
        """The labels of many rows, which are not kept. A column is cells, and each row's place."""
        cells = {x: self._column(x, columns[x][0])[columns[x][1]] for x in self._columns}
        return self._ask(Table(cells, len(next(iter(cells.values())))))

    def ask_about_its_sample(self) -> bool:
        """All at once, which spares a fitted model a call to each row. Whether that went well."""
        # A row that it fails on may be one that the claim's premises leave out.
        with suppress(OracleError):
            for position, label in enumerate(self._ask(self._cells)):
                self._labels[self._row(self.sample.row(position))] = label
            return True
        return False

    def _ask(self, rows: Table) -> list[Outcome]:
        with self.running():
            labels = self._oracle.ask_afresh(rows)
        return [self._oracle.outcome(label) for label in labels.tolist()]

    def _table(self, rows: Sequence[tuple[Cell, ...]]) -> Table:
        by_column = zip(self._columns, zip(*rows, strict=True), strict=True)
        return Table({name: self._column(name, cells) for name, cells in by_column}, len(rows))

    def _row(self, point: Point) -> tuple[Cell, ...]:
        return tuple(self.schema.cells(point).values())

    def _column(self, name: str, cells: Iterable[Cell]) -> NDArray[Any]:
        """The cells as the sample's column would hold them."""
        held = [self._as_given(name, x) if isinstance(x, Fraction) else x for x in cells]
        gaps = np.array([cell is None for cell in held])
        own = self._columns[name].values
        return with_gaps(np.array([own[0] if x is None else x for x in held], own.dtype), gaps)

    def _as_given(self, name: str, value: Fraction) -> Fraction:
        nearest = self._nearest(name, value)
        if nearest == value:
            return value
        if nearest is None or abs(nearest - value) > abs(value) * _ROUNDING:
            raise OracleError(
                f"the column {name!r} of the sample cannot hold {number_text(value)}, so the black "
                "box cannot be asked; to leave such rows out, give model.within(row) as a premise"
            )
        return nearest

    def _nearest(self, name: str, value: Fraction) -> Fraction | None:
        """The nearest value that the column's type can hold; `None` past the ends of that type."""
        if (name, value) not in self._held:
            form = self._oracle.forms.get(name, Form())
            try:
                with np.errstate(over="raise"):
                    held = form.nearest(np.array([value], self._columns[name].values.dtype))
                    cell = form.write(held)[0]
                has_wrapped = (
                    isinstance(cell, int | np.integer) and not form.name and cell != held[0]
                )
                self._held[name, value] = None if has_wrapped else exact(held[0])
            except (OverflowError, FloatingPointError):
                self._held[name, value] = None
        return self._held[name, value]


def row_oracle(
    model: Any,
    name: str,
    rows: object,
    context: Context = nullcontext,
    classes: Classes | None = None,
) -> RowOracle:
    """`rows` are a `Sample`, a frame or an array. Only the columns that it takes are read."""
    try:
        binding = bind_given(rows, model, warnings.warn, classes=classes, called=name)
        return RowOracle(binding, context)
    except InvalidInput as error:
        if "--give" not in str(error):
            raise
        raise InvalidInput(
            f"{error}. Only the command line has --give; here, give the rows as a data frame"
        ) from None
