"""Whether two models give every row the same answer."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from npn.errors import InternalError, InvalidInput
from npn.inspection.solving import RowSearch
from npn.model.bounds import refused_cells, taken_by
from npn.model.common_rows import common_fields
from npn.model.model import Model
from npn.model.ranges import Bounds
from npn.model.schema import Cell, Schema


@dataclass(frozen=True)
class SharedRows:
    """The rows that both of two models take."""

    bounds: Bounds
    refused: Sequence[Sequence[tuple[str, Cell]]]
    """For each model, the cells that it refuses, and the other takes."""


def shared_rows(first: Model, second: Model, schema: Schema, bounds: Bounds) -> SharedRows:
    """Within the bounds, which are for a `schema` of fields that the two have in common."""
    read = [list(model.schema_read.fields.values()) for model in (first, second)]
    refused = [list(refused_cells(bounds, schema, fields)) for fields in read]
    for fields in read:
        bounds = taken_by(bounds, schema, fields, ())
    return SharedRows(bounds, refused)


def with_shared_names(first: Model, second: Model) -> tuple[Model, Model]:
    """If just one of the two knows its columns only by position, it takes the other's in order."""
    return _named_after(first, second), _named_after(second, first)


def _named_after(model: Model, other: Model) -> Model:
    if not model.schema.unnamed or set(model.names) <= set(other.names) or other.schema.unnamed:
        return model
    if len(model.names) != len(other.names):
        raise InvalidInput(
            f"one names no columns, so it takes its {len(model.names)} in order; "
            f"but the other has {len(other.names)}"
        )
    names = dict(zip(model.names, other.names, strict=True))
    fields = [replace(each, name=names[each.name], is_unnamed=False) for each in model.fields]
    return model.over(fields, names)


def schema_read_by(first: Model, second: Model) -> Schema:
    """Of the fields that either reads, with each cell that either knows."""
    fields = common_fields(first.fields, second.fields)
    read = {name for model in (first, second) for name in model.over(fields).schema_read.fields}
    return Schema(field for field in fields if field.name in read)


class Equality:
    """Compares one model with others over the same fields. z3 takes the first in only once."""

    def __init__(self, model: Model, bounds: Bounds | None = None) -> None:
        self._model, self._search = model, RowSearch(model.schema, bounds or Bounds())
        self._formulas = self._search.formulas(model)
        self._search.classes(model)  # so that z3 keeps what it learns of them

    def difference(self, other: Model) -> dict[str, Fraction] | None:
        """A row on which the two differ, rechecked; or `None` if z3 shows that there is none."""
        search = self._search
        with search.session.supposing(self._formulas.differs_from(search.formulas(other))):
            row = search.row()
        if row is None:
            return None
        if not search.admits(row) or self._model.outcome_at(row) == other.outcome_at(row):
            raise InternalError("z3's counterexample failed its exact check")
        return row
