"""What the engines know of a given model."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from npn.data.table import column_positions
from npn.errors import InvalidInput
from npn.files import located
from npn.model.bounds import refused_cells, restated, taken_by
from npn.model.classifier import Classifier, denominators, fields_of, fields_read, types_of
from npn.model.conditions import Field, Outcome
from npn.model.network.network import Network
from npn.model.ranges import Bounds
from npn.model.rule.rule import Rule
from npn.model.same_inputs import check_same_types
from npn.model.schema import Schema, plain_fields
from npn.oracles.rows import RowOracle


@dataclass(frozen=True, eq=False)
class Given:
    """A row is a value for each input of its `schema`."""

    name: str
    """What a reader knows it by: its file, or the name of its function."""
    inside: Network | Rule | RowOracle
    bounds: Bounds
    signal: str | None = None
    """The output that was chosen, if it is a circuit; or the class, if it is a rule."""
    foreign_fields: tuple[Field, ...] | None = None
    """Those of the rows that it is given, if they encode a row otherwise than its own."""

    @property
    def network(self) -> Network | None:
        return self.inside if isinstance(self.inside, Network) else None

    @cached_property
    def classifier(self) -> Classifier | None:
        """`None` for a black box."""
        if isinstance(self.inside, RowOracle):
            return None
        return Classifier(self.inside, tuple(self.schema.fields.values()))

    @property
    def outcomes(self) -> list[Outcome]:
        return [False, True] if self.classifier is None else self.classifier.outcomes

    @cached_property
    def schema(self) -> Schema:
        return Schema(self.foreign_fields or self._own_fields)

    @cached_property
    def types(self) -> dict[str, str]:
        return {each.name: each.type for each in self.schema.inputs}

    @property
    def _own_fields(self) -> tuple[Field, ...]:
        inside = self.inside
        return plain_fields(inside.inputs) if isinstance(inside, RowOracle) else fields_of(inside)

    @property
    def _fields_read(self) -> tuple[Field, ...]:
        return self._own_fields if isinstance(self.inside, RowOracle) else fields_read(self.inside)

    def column(self, name: object) -> str:
        """The field of this name, however it is spelled."""
        if not isinstance(name, str):
            raise InvalidInput(f'a column goes by its name, as in row["age"], and not by {name!r}')
        if name in self.schema.fields:
            return name
        with located(self.name):
            (position,) = column_positions(list(self.schema.fields), [name])
        return list(self.schema.fields)[position]

    def field(self, name: object) -> Field:
        return self.schema.fields[self.column(name)]

    def within(self, bounds: Bounds) -> Given:
        """The model with these bounds, narrowed to the rows that it takes."""
        ratios = [] if isinstance(self.inside, RowOracle) else denominators(self.inside)
        return replace(self, bounds=taken_by(bounds, self.schema, self._fields_read, ratios))

    def for_rows_of(self, owner: Given) -> Given:
        """This model, as it reads the rows of one that has the same columns."""
        with located(f"{self.name} is given a row of {owner.name}"):
            check_same_types(types_of(self._own_fields), types_of(owner._own_fields))
        if self.schema.fields == owner.schema.fields:
            return self
        fields = tuple(owner.schema.fields.values())
        if fields not in self._for_other_rows:
            bounds = restated(self.bounds, self.schema, owner.schema)
            self._for_other_rows[fields] = replace(self, foreign_fields=fields).within(bounds)
        return self._for_other_rows[fields]

    @cached_property
    def _for_other_rows(self) -> dict[tuple[Field, ...], Given]:
        return {}

    def refuses(self, schema: Schema, bounds: Bounds) -> list[tuple[str, str | None]]:
        """The categories and empty cells of such rows that this model does not take."""
        return list(refused_cells(bounds, schema, self._fields_read))

    def admits(self, row: Mapping[str, Fraction]) -> bool:
        """Whether the row lies within its bounds."""
        if not self.bounds.admit(row):
            return False
        return not isinstance(self.inside, RowOracle) or self.inside.can_take(row)

    def has_a_label_for(self, row: Mapping[str, Fraction]) -> bool:
        """Whether it takes the row's cells. A black box must also have been asked about it."""
        if not taken_by(Bounds(), self.schema, self._fields_read, []).admit(row):
            return False
        return not isinstance(self.inside, RowOracle) or self.inside.has_answered(row)

    def label(self, row: Mapping[str, Fraction], outcome: Outcome = True) -> bool:
        """Whether it gives the row this class."""
        if isinstance(self.inside, RowOracle):
            return self.inside.label(row) == outcome
        assert self.classifier is not None
        # Whole numbers multiply ten times faster than fractions do.
        point = {name: v.numerator if v.denominator == 1 else v for name, v in row.items()}
        return self.classifier.gives(outcome, point)

    def outcome(self, row: Mapping[str, Fraction]) -> Outcome:
        return next(each for each in reversed(self.outcomes) if self.label(row, each))
