"""The one model, to which all others lower: a threshold network with scores on top.

`signals_at` and `outcome_at` define what it means. `evaluation.py` gives the same for whole tables,
and `formulas.py` for z3.
"""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from npn.data.table import Bits, Floats, Indices, Table
from npn.errors import InvalidInput
from npn.model.common_rows import same_texts, spellings
from npn.model.conditions import (
    Compare,
    Elementary,
    Field,
    OneOf,
    Outcome,
    columns_of,
    label_of,
    with_columns_renamed,
)
from npn.model.descent import ValuesAt, can_be_a_split
from npn.model.evaluation import Evaluator
from npn.model.gaps import refuse_guessed_amounts
from npn.model.library import Answers, Library, TooClose
from npn.model.origin import Origin
from npn.model.schema import Schema, check_bits
from npn.model.scores import (
    Above,
    Amount,
    FirstThatHolds,
    Greatest,
    Leaf,
    Point,
    ReadOut,
    Score,
    Term,
    names_read_by,
    renamed_term,
    term_at,
)
from npn.model.units import Unit, unit_names


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """Any model that can be seen into, as `npn.load_model` gives it. It cannot be changed.

    Its public members are `fields`, `names`, `predict` and `score`. The others may change.

    A *signal* is a bit: a test, a unit, or a boolean field that cannot be empty.

    Attributes:
        fields: The columns, each with its `name`, `type`, `categories` and `may_be_empty`.
        tests: Conditions on cells, by name. Only they read categories and empty cells.
        units: Threshold units, in order. Each reads signals, and cells that cannot be empty.
        read_out: How the answer follows from the signals or the scores.
        scores: Sums of terms.
        order: The classes from the lowest up, if they are texts that their author put in order.
        origin: The black box that it stands in for, if any.
        written: The `Network` or `Rule` that it was lowered from, which shows and saves it.
        library: The library that fitted it, if any, and how that rounds.

    Example:
        >>> import npn
        >>> adult = npn.Network([npn.Input("age")], [npn.Unit("u", {"age": 1}, 18)], "u")
        >>> model = npn.load_model(adult)
        >>> [field.name for field in model.fields], model.predict([[12], [40]]).tolist()
        (['age'], [0, 1])
    """

    fields: tuple[Field, ...]
    tests: Mapping[str, Elementary]
    units: tuple[Unit, ...]
    read_out: ReadOut
    scores: tuple[Score, ...] = ()
    order: tuple[Outcome, ...] | None = None
    origin: Origin | None = None
    written: object = None
    library: Library | None = None

    def predict(self, rows: object) -> NDArray[Any]:
        """Give each row its answer. A float means the decimal that it prints as.

        Args:
            rows: A pandas or polars frame or a list of dicts, whose columns are matched by name; or
                a 2-D array-like with a column to each field, in order. An empty cell is `None` or
                NaN. Columns that nothing reads are ignored.

        Returns:
            0 or 1 for a truth, the class as it was given, or a number. Those of a fitted model are
            its library's.

        Raises:
            InvalidInput: A column is missing, or a cell is none that its field can have. Or the
                model was learned on whole numbers, and a fraction lies at its cut-off.
            Undecided: A row is within rounding of a tie, and the library is not installed.
        """
        table = self.schema_read.table_of(rows, among=self.names)
        for doubt in self.schema_read.zeros_in(table, self.denominators):
            warnings.warn(doubt, stacklevel=2)
        return self.labels(table)

    def labels(self, table: Table) -> NDArray[Any]:
        """`predict` for a table that has the inputs of `schema_read`."""
        for each in self.schema_read.inputs:
            if each.type == "boolean":
                check_bits(each.name, table.columns[each.name])
        if self.origin is not None and not self.classes:
            refuse_guessed_amounts(self.wiring, self.scores[0], self.schema_read.inputs, table)
        if self.library is None:
            return self.evaluator.labels(table, refuses_guesses=self.origin is not None)
        if not self.classes:
            return np.asarray(self.scores_of(table)[0])
        return self.evaluator.labels_at(self.positions(table))

    def positions(self, table: Table) -> Indices:
        """For each row of such a table, the position of its class among those of the read-out."""
        if self.library is None:
            return self.evaluator.positions(table)
        positions, is_close = self.likely_positions(table, *self.evaluator.scores(table))
        close = np.flatnonzero(is_close)
        if len(close) and self.library.ask is None:
            raise TooClose(
                f"row {close[0] + 1} is so close to a tie that only {self.library.name} "
                "can label it; install that"
            )
        if len(close):
            asked = self.library_answers(table.take(close)).positions
            assert asked is not None
            positions[close] = asked
        return positions

    def likely_positions(
        self, table: Table, scores: Floats, errors: Floats
    ) -> tuple[Indices, Bits]:
        """By the evaluator's scores and errors; and the rows that a library may label otherwise."""
        errors = errors if self.library is None else errors + self.library.errors(table)
        if isinstance(self.read_out, Above):  # a cut-off is like a first score that is constant
            cut_off = np.full(table.height, float(self.read_out.cut_off))
            scores = np.vstack([cut_off, scores])
            errors = np.vstack([np.spacing(abs(cut_off)), errors])
        with np.errstate(invalid="ignore"):
            is_beaten = scores + errors < np.max(scores - errors, axis=0)  # false for NaN
        return np.argmax(scores, axis=0), is_beaten.sum(axis=0) < len(scores) - 1

    def scores_of(self, table: Table) -> Floats:
        """Each score on each row of such a table: the library's own, if that is at hand."""
        if self.library is not None and self.library.ask is not None and table.height:
            return np.asarray(self.library_answers(table).scores, np.float64)
        return self.evaluator.scores(table)[0]

    def score(self, rows: object) -> NDArray[Any]:
        """Give each row its score, or a row of scores if there is one to each class.

        Args:
            rows: As for `predict`.

        Raises:
            InvalidInput: As for `predict`; or the model has no score.
        """
        if not self.scores:
            raise InvalidInput("this model has no score; `predict` gives its labels")
        scores = self.scores_of(self.schema_read.table_of(rows, among=self.names))
        return scores[0] if len(scores) == 1 else scores.T

    def __getstate__(self) -> dict[str, Any]:
        """For `pickle`: what has only been cached is quicker to work out again than to send."""
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    # What it reads

    @property
    def names(self) -> tuple[str, ...]:
        """The names of the fields, in the order in which an array's columns are read."""
        return tuple(field.name for field in self.fields)

    @cached_property
    def schema(self) -> Schema:
        """The inputs that stand for its fields."""
        return Schema(self.fields)

    @cached_property
    def schema_read(self) -> Schema:
        """The same for only those fields that some part of it reads."""
        read = {name for test in self.tests.values() for name in columns_of(test)}
        read.update(name for unit in self.units for name in unit.weights)
        read.update(name for score in self.scores for term in score for name in names_read_by(term))
        read.update(self.read_out.signals if isinstance(self.read_out, FirstThatHolds) else ())
        return self.schema.select(read)

    @cached_property
    def denominators(self) -> list[str]:
        """The fields by which its ratios divide."""
        ratios = (test for test in self.tests.values() if isinstance(test, Compare))
        return list(dict.fromkeys(each.per for each in ratios if each.per is not None))

    @cached_property
    def wiring(self) -> tuple[Unit, ...]:
        """All its signals as threshold units over the inputs of its `schema`, in order."""
        return (*self.schema.units(self.tests, taken=[x.name for x in self.units]), *self.units)

    @cached_property
    def evaluator(self) -> Evaluator:
        """It works on whole tables of inputs."""
        return Evaluator(
            self.schema_read, self._wiring_but_splits, self._splits, self.scores, self.read_out
        )

    @cached_property
    def _splits(self) -> dict[str, Elementary]:
        """The tests that are worked out only where a row reaches them."""
        if isinstance(self.read_out, FirstThatHolds):
            return {}
        wired = {name for unit in self.units for name in unit.weights}
        return {
            name: test
            for name, test in self.tests.items()
            if name not in wired and can_be_a_split(test, self.schema)
        }

    @cached_property
    def _wiring_but_splits(self) -> tuple[Unit, ...]:
        if not self._splits:
            return self.wiring
        tests = {name: test for name, test in self.tests.items() if name not in self._splits}
        taken = [*self._splits, *(unit.name for unit in self.units)]
        return (*(self.schema.units(tests, taken) if tests else ()), *self.units)

    def over(self, fields: Iterable[Field], names: Mapping[str, str] | None = None) -> Model:
        """This model, for rows of other `fields`, among which are all that it reads.

        They may be spelled otherwise, be of wider types, and have more categories. What it gives a
        row that it would itself refuse means nothing, so bounds must keep such rows out. `names`
        has the new name of each field, if that is more than another spelling.
        """
        schema = Schema(fields)
        signals = [*self.tests, *(unit.name for unit in self.units)]
        inputs = {each.name for each in schema.inputs}
        free = unit_names([*inputs, *signals])
        new_names = {name: next(free) for name in signals if name in inputs}
        new_names |= names or spellings(self.names, among=schema.fields)

        def renamed(name: str) -> str:
            return new_names.get(name, name)

        def restated(test: Elementary) -> Elementary:
            if isinstance(test, OneOf) and (own := self.schema.fields[test.column]).takes_others:
                wider = schema.fields[renamed(test.column)]
                return OneOf(wider.name, same_texts(test.categories, own, wider))
            return with_columns_renamed(test, renamed) if is_renamed else test

        is_renamed = any(old != new for old, new in new_names.items())
        scores, read_out = self.scores, self.read_out
        if is_renamed:
            scores = tuple(tuple(renamed_term(x, renamed) for x in score) for score in scores)
        if isinstance(read_out, FirstThatHolds):
            read_out = replace(read_out, signals=tuple(map(renamed, read_out.signals)))
        return replace(
            self,
            fields=tuple(schema.fields.values()),
            tests={renamed(k): restated(test) for k, test in self.tests.items()},
            units=tuple(
                Unit(renamed(x.name), {renamed(k): w for k, w in x.weights.items()}, x.threshold)
                for x in self.units
            ),
            scores=scores,
            read_out=read_out,
            library=self.library and self.library.renamed({x: renamed(x) for x in self.names}),
        )

    def only(self, term: Term) -> Model:
        """The model that gives the value of one term, with only the parts that the term needs."""
        needed, units = set(names_read_by(term)), []
        for unit in reversed(self.units):
            if unit.name in needed:
                needed.update(unit.weights)
                units.append(unit)
        tests = {name: test for name, test in self.tests.items() if name in needed}
        return Model(self.fields, tests, tuple(reversed(units)), Amount(), ((term,),))

    # What it gives

    @cached_property
    def is_truth(self) -> bool:
        """Whether its answers are `True` and `False`."""
        classes = self.read_out.classes
        return bool(classes) and all(isinstance(each, bool) for each in classes)

    @cached_property
    def classes(self) -> list[Outcome]:
        """Each once. There are none if it gives an amount."""
        return [False, True] if self.is_truth else list(dict.fromkeys(self.read_out.classes))

    def class_named(self, name: str) -> Outcome:
        """The class that `predict` prints so."""
        by_text = {str(label_of(each)): each for each in self.classes}
        if name not in by_text:
            others = ", ".join(map(repr, by_text)) or "amounts"
            raise InvalidInput(f"the model has no class {name!r}, only {others}")
        return by_text[name]

    def signals_at(self, point: Point) -> dict[str, Fraction | int]:
        """The value of every input and signal at one point.

        Args:
            point: An exact value for each input that it reads.
        """
        return _with_units(point, self.wiring)

    def values_at(self, point: Point) -> Point:
        """`signals_at`, but a test that only branches read is worked out when it is looked up."""
        return ValuesAt(_with_units(point, self._wiring_but_splits), self._splits, self.schema)

    def scores_at(self, point: Point) -> list[Fraction]:
        """Each exact score at one `point`."""
        values = self.values_at(point)
        return [sum((term_at(x, values) for x in score), Fraction(0)) for score in self.scores]

    def outcome_at(self, point: Point) -> Outcome | Fraction:
        """The class, or the exact amount, at one `point`."""
        match self.read_out:
            case FirstThatHolds(signals, classes):
                values = self.signals_at(point)
                return classes[[*(values[name] for name in signals), 1].index(1)]
            case Above(cut_off, classes):
                return classes[self.scores_at(point)[0] > cut_off]
            case Greatest(classes):
                scores = self.scores_at(point)
                return classes[scores.index(max(scores))]
            case Amount():
                return self.scores_at(point)[0]

    # What its library gives

    def rounding(self, score: int) -> Leaf:
        """A bound on how far the library's score is from the exact one, as in `Library`."""
        return Leaf(Fraction(0)) if self.library is None else self.library.rounding[score]

    def library_answers(self, table: Table) -> Answers:
        """What the library, which must be at hand, gives a table of inputs."""
        assert self.library is not None
        assert self.library.ask is not None
        return self.library.ask(self.schema.library_cells(table))

    def answer_at(self, point: Point) -> tuple[Outcome | None, list[Fraction]]:
        """The class, if it has classes, and the scores: the library's own, if that is at hand.

        Raises:
            TooClose: The library is not at hand, and its rounding decides the class.
        """
        classes = self.read_out.classes
        if self.library is not None and self.library.ask is not None:
            columns = {name: np.array([value], object) for name, value in point.items()}
            given, positions = self.library_answers(Table(columns, 1))
            scores = [Fraction(float(each)) for each in given[:, 0]]
            return None if positions is None else classes[positions[0]], scores
        scores = self.scores_at(point) if self.scores else []
        if self.library is not None and self._is_a_close_call(scores, point):
            raise TooClose(f"only {self.library.name} can label a row so close to a tie")
        outcome = self.outcome_at(point)
        return None if isinstance(outcome, Fraction) else outcome, scores

    def _is_a_close_call(self, scores: list[Fraction], point: Point) -> bool:
        sizes = {name: abs(Fraction(value)) for name, value in point.items()}
        errors = [term_at(self.rounding(k), sizes) for k in range(len(scores))]
        if isinstance(self.read_out, Above):
            return abs(scores[0] - self.read_out.cut_off) <= errors[0]
        floor = max(score - error for score, error in zip(scores, errors, strict=True))
        return sum(score + error >= floor for score, error in zip(scores, errors, strict=True)) > 1

    @property
    def can_settle_close_calls(self) -> bool:
        """Whether `answer_at` gives the true scores, and not just exact ones that are near."""
        return self.library is None or self.library.ask is not None

    def works_as(self, other: Model) -> bool:
        """Whether the two have the same parts, and so give every row the same answer."""
        parts = ("fields", "read_out", "library", "tests", "units", "scores")
        return self is other or all(getattr(self, x) == getattr(other, x) for x in parts)

    @cached_property
    def outlines_of_terms(self) -> list[list[list[str]]]:
        """For each term of each score, the column of each branch. A model's export has the same."""
        columns = {name: columns_of(test)[0] for name, test in self.tests.items()}
        return [
            [sorted(columns.get(name, name) for name in names_read_by(term)) for term in score]
            for score in self.scores
        ]


def _with_units(point: Point, units: Iterable[Unit]) -> dict[str, Fraction | int]:
    # Whole numbers multiply ten times faster than fractions do.
    values = {name: v.numerator if v.denominator == 1 else v for name, v in point.items()}
    for unit in units:
        values[unit.name] = int(unit.fires(values))
    return values
