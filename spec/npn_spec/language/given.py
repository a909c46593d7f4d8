"""What the engines know of a given model."""

from __future__ import annotations

import pickle
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from dataclasses import field as default
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any, SupportsIndex

import cloudpickle

from npn.data.numbers import exact, number_json
from npn.data.table import InputType, column_positions
from npn.errors import InvalidInput, OracleError
from npn.files import located
from npn.model.bounds import known_category, refused_cells, restated, taken_by
from npn.model.conditions import Field, Outcome
from npn.model.garbage import without_collecting
from npn.model.model import Model
from npn.model.ranges import Bounds
from npn.model.same_inputs import check_same_types
from npn.model.schema import Cell, Schema
from npn.oracles.rows import RowOracle


@dataclass(frozen=True, eq=False)
class Given:
    """A row is a value for each input of its `schema`."""

    name: str
    """What a reader knows it by: its file, or the name of its function."""
    inside: Model | RowOracle
    bounds: Bounds
    signal: str | None = None
    """The output of a circuit, or the class, that was chosen."""
    foreign_fields: tuple[Field, ...] | None = None
    """Those of the rows that it is given, if they are not its own."""
    aliases: Mapping[str, str] = default(default_factory=dict)
    """For a model that took its columns' names from elsewhere: those, by its own names."""
    obstacle: str | None = None
    """The part of a fitted model that makes it a black box."""
    listed_classes: tuple[Outcome, ...] = ()
    """For a black box, all that it may give, if a user has listed them."""
    tells_if_it_answers: bool = False
    """For a black box, whether the label is only the truth that it gives the row an answer."""
    counts: bool = False
    """For a black box that gives real rows only 0 and 1, whether those are numbers."""

    @cached_property
    def model(self) -> Model | None:
        """As it reads the rows of the `schema`. `None` for a black box."""
        if isinstance(self.inside, RowOracle):
            return None
        return self.inside.over(self.foreign_fields) if self.foreign_fields else self.inside

    @property
    def black_box(self) -> RowOracle | None:
        return self.inside if isinstance(self.inside, RowOracle) else None

    @property
    def is_truth(self) -> bool:
        return self.classes == [False, True] if self.model is None else self.model.is_truth

    @property
    def classes(self) -> list[Outcome]:
        """None if it gives amounts. A black box may have texts that its sample does not show."""
        if not isinstance(self.inside, RowOracle):
            assert self.model is not None
            return self.model.classes
        if self.signal is not None or self.tells_if_it_answers:
            return [False, True]
        return [] if self.counts else [*self.listed_classes] or self.inside.classes

    def counting(self) -> Given:
        """A function's 0 and 1 as numbers, since it may give 2 to a row that the sample lacks."""
        box = self.black_box
        if box is None or self.obstacle or self.signal is not None or not box.may_count:
            return self
        return replace(self, counts=True)

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        """A large model is packed once for all jobs, and each worker unpacks it only once."""
        if self.model is None or not self.model.scores:
            return super().__reduce_ex__(protocol)
        return _unpacked, (self._packed,)

    @cached_property
    def _packed(self) -> bytes:
        inside = replace(self.inside)  # type: ignore[type-var]  # without what it has cached
        parts = self.name, inside, self.bounds, self.signal, self.foreign_fields, self.aliases
        return bytes(cloudpickle.dumps((id(self), parts)))  # so two alike stay two

    # Its rows

    @cached_property
    def schema(self) -> Schema:
        return Schema(self.foreign_fields or self.inside.fields)

    @cached_property
    def types(self) -> dict[str, InputType]:
        return {each.name: each.type for each in self.schema.inputs}

    @property
    def _fields_read(self) -> Iterable[Field]:
        if isinstance(self.inside, RowOracle):
            return self.inside.fields
        return self.inside.schema_read.fields.values()

    def column(self, name: object) -> str:
        """The field of this name, however it is spelled."""
        if not isinstance(name, str):
            raise InvalidInput(f'a column goes by its name, as in row["age"], and not by {name!r}')
        if name in self.schema.fields:
            return name
        if name in self.aliases:
            return self.aliases[name]
        with located(self.name):
            (position,) = column_positions(list(self.schema.fields), [name])
        return list(self.schema.fields)[position]

    def field(self, name: object) -> Field:
        return self.schema.fields[self.column(name)]

    def within(self, bounds: Bounds) -> Given:
        """The model with these bounds, narrowed to the rows that it takes."""
        return replace(self, bounds=taken_by(bounds, self.schema, self._fields_read, []))

    def over(self, fields: Iterable[Field]) -> Given:
        """This model, for rows of other fields. It has no bounds yet."""
        return replace(self, foreign_fields=tuple(fields), bounds=Bounds())

    def for_rows_of(self, owner: Given) -> Given:
        """This model, as it reads the rows of one that has the same columns."""
        if self.schema.fields == owner.schema.fields:
            return self
        fields = tuple(owner.schema.fields.values())
        with located(f"{self.name} is given a row of {owner.name}"):
            _check_same_columns(self.inside.fields, fields)
        if fields not in self._for_other_rows:
            bounds = restated(self.bounds, self.schema, owner.schema)
            self._for_other_rows[fields] = self.over(fields).within(bounds)
        return self._for_other_rows[fields]

    @cached_property
    def _for_other_rows(self) -> dict[tuple[Field, ...], Given]:
        return {}

    def refuses(self, schema: Schema, bounds: Bounds) -> list[tuple[str, Cell]]:
        """The cells of such rows that this model does not take."""
        return list(refused_cells(bounds, schema, self._fields_read))

    def admits(self, row: Mapping[str, Fraction]) -> bool:
        """Whether the row lies within its bounds."""
        if not self.bounds.admit(row):
            return False
        return self.black_box is None or self.black_box.can_take(self._as_its_own(row))

    # Its labels

    def has_a_label_for(self, row: Mapping[str, Fraction]) -> bool:
        """Whether it takes the row's cells. A black box must also have been asked about it."""
        if not self.within(Bounds()).bounds.admit(row):
            return False
        if (box := self.black_box) is None:
            return True
        point = self._as_its_own(row)
        return box.has_answered(point) or (self.tells_if_it_answers and box.has_failed(point))

    def ask_at_once(self, rows: Iterable[Mapping[str, Fraction]]) -> None:
        """Spare a black box a call to each row. If any fails, each is asked when it is needed."""
        if self.black_box is not None:
            with suppress(OracleError, InvalidInput):
                self.black_box.labels(map(self._as_its_own, rows))

    def confirm(self, row: Mapping[str, Fraction]) -> None:
        """Raise unless a black box that has answered the row gives that answer again."""
        if self.black_box is not None and not self.tells_if_it_answers:
            with suppress(InvalidInput):  # it was never asked about such a row
                self.black_box.confirm(self._as_its_own(row))

    def outcome(self, row: Mapping[str, Fraction]) -> Outcome:
        """The class that it gives the row."""
        outcome, _ = self.answer(row)
        assert outcome is not None  # a claim asks for a class only where there are classes
        return outcome

    def score(self, row: Mapping[str, Fraction], index: int) -> Fraction:
        return self.answer(row)[1][index]

    def answer(self, row: Mapping[str, Fraction]) -> tuple[Outcome | None, list[Fraction]]:
        """Its class, unless it gives amounts; and its scores, if it has any."""
        if isinstance(self.inside, RowOracle):
            return self._answer_of_the_box(self.inside, self._as_its_own(row))
        assert self.model is not None
        return _answer_of(self.model, tuple(row.items()))

    def _answer_of_the_box(
        self, box: RowOracle, point: Mapping[str, Fraction]
    ) -> tuple[Outcome | None, list[Fraction]]:
        if self.tells_if_it_answers:
            return box.failure(point) is None, []
        answer = box.answer(point, counts=self.counts)
        if self.signal is not None:
            wanted = exact(self.signal) if isinstance(answer, Fraction) else self.signal
            return answer == wanted, []
        if isinstance(answer, Fraction):
            return None, [answer]
        if self.listed_classes and answer not in self.listed_classes:
            raise box.refusal(point, "--order does not list it")
        return answer, []

    def _as_its_own(self, row: Mapping[str, Fraction]) -> Mapping[str, Fraction]:
        """A black box may number its categories otherwise than the row's model does."""
        return point_of(self.schema.cells(row), self.inside.schema) if self.foreign_fields else row


@lru_cache(maxsize=4)
@without_collecting()
def _unpacked(packed: bytes) -> Given:
    return Given(*pickle.loads(packed)[1])


@lru_cache(maxsize=64)
def _answer_of(
    model: Model, row: tuple[tuple[str, Fraction], ...]
) -> tuple[Outcome | None, list[Fraction]]:
    """A claim asks about one row once for each class, and a library is slow to answer."""
    return model.answer_at(dict(row))


def point_of(cells: Mapping[str, Cell], schema: Schema) -> dict[str, Fraction]:
    """The values of the inputs that stand for these cells, if their fields can have them."""
    point = {}
    for name, field in schema.fields.items():
        cell = cells[name]
        if cell is None and name not in schema.marks:
            raise InvalidInput(f"{name!r} is empty, which it cannot be")
        if cell is not None and field.categories:
            point[name] = Fraction(field.categories.index(known_category(field, cell)))
        else:
            point[name] = exact(0 if cell is None else cell)
        fits = {"boolean": point[name] in (0, 1), "integer": point[name].denominator == 1}
        if not fits.get(field.type, True):
            value = number_json(point[name])
            raise InvalidInput(f"{name!r} is {field.type}, but its value is {value}")
        if name in schema.marks:
            point[schema.marks[name]] = Fraction(cell is None)
    return point


def _check_same_columns(first: Iterable[Field], second: Iterable[Field]) -> None:
    check_same_types(*({each.name: each.type for each in fields} for fields in (first, second)))
