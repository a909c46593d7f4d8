"""The question of `--robust`: that no listed row changes its label if its numbers move a little."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial
from typing import Any, TypeAlias

from npn.data.numbers import exact, number_json, number_text
from npn.errors import InvalidInput
from npn.files import located
from npn.model.text import name_text
from npn_spec.language.case import Case, record
from npn_spec.language.given import Given
from npn_spec.language.logic import Truth, all_of
from npn_spec.language.meaning import Instance
from npn_spec.language.rows import Cell, ModelHandle, Row, owner_of
from npn_spec.language.statement import Statement
from npn_spec.questions import Question, asked_of, best_verdict, have_one_label

Cells: TypeAlias = Mapping[str, Fraction]
Radii: TypeAlias = Mapping[str, Fraction]
"""How far each column may move. One that is not named stays."""


@dataclass(frozen=True, kw_only=True)
class Robustness(Question):
    """Its statement lacks the premise that `original` is listed, which would be as long as a file.

    So the engines take one row at a time, and a replay looks the row up.
    """

    model: Given
    rows: Sequence[Cells]
    radii: Radii

    @property
    def formula(self) -> str:
        return f"{super().formula}\n  where original is a row of {self.asked['of']}"

    def unmet_premises(self, case: Instance, dropped: Collection[str]) -> list[str]:
        unlisted = [] if self.numbers_of(case.choices["original"]) else ["listed"]
        return [*unlisted, *super().unmet_premises(case, dropped)]

    def numbers_of(self, row: Cells) -> list[int]:
        """Where this row stands in the list, counted from 1."""
        return self._numbers.get(self._key(row), [])

    @cached_property
    def _numbers(self) -> dict[object, list[int]]:
        numbers: dict[object, list[int]] = {}
        for number, row in enumerate(self.rows, 1):
            numbers.setdefault(self._key(row), []).append(number)
        return numbers

    def _key(self, row: Cells) -> object:
        return tuple(self.model.schema.cells(row).values())


def robustness(
    model: Given, rows: Sequence[Cells], source: str, radii: Radii, kept: Mapping[str, Any]
) -> Robustness:
    """`source` is what a reader knows the rows by."""
    if not model.classes and model.black_box is None:
        raise InvalidInput(f"--robust is about labels, and {model.name} gives amounts")
    model = model.counting()
    stored = {name: number_json(radius) for name, radius in radii.items()}
    return Robustness(
        id="robust",
        place=model.name,
        summary=f"No row of {source} changes its label if {_moves_text(model, radii)}.",
        expect=best_verdict(model),
        body=partial(_keeps_its_label, model, radii, None),
        domains=("boolean", "real"),
        asked=asked_of(model, kept, "robust", source) | {"radii": stored},
        model=model,
        rows=rows,
        radii=radii,
    )


def radii_of(model: Given, named: Mapping[str, object], others: object = None) -> Radii:
    """From the radius of some columns, and perhaps one for all `others` that hold numbers."""
    radii = {} if others is None else dict.fromkeys(_numbers_of(model), _radius(others))
    for name, radius in named.items():
        if (column := model.column(name)) not in _numbers_of(model):
            raise InvalidInput(f"{column!r} is {model.field(column).type}, so it has no radius")
        radii[column] = _radius(radius)
    if not radii:
        raise InvalidInput(f"{model.name} has no column of numbers, so nothing could move")
    return radii


def statement_at(model: Given, radii: Radii, row: Cells) -> Statement:
    """What the question says of one listed row."""
    return record(partial(_keeps_its_label, model, radii, row))


def _numbers_of(model: Given) -> list[str]:
    return [x.name for x in model.schema.fields.values() if x.type in ("integer", "real")]


def _radius(given: object) -> Fraction:
    with located("--radius"):
        if (radius := exact(given)) < 0:
            raise InvalidInput(f"it cannot be below 0, as {given} is")
    return radius


def _moves_text(model: Given, radii: Radii) -> str:
    if list(radii) == _numbers_of(model) and len(set(radii.values())) == 1:
        return f"each number moves by at most {number_text(max(radii.values()))}"
    return ", ".join(f"{name_text(x)} moves by at most {number_text(r)}" for x, r in radii.items())


def _keeps_its_label(given: Given, radii: Radii, listed: Cells | None, case: Case) -> Truth:
    original, moved = (case.row(name, of=ModelHandle(given)) for name in ("original", "moved"))
    if listed is not None:
        cells = given.schema.cells(listed)
        case.given("listed", all_of(_holds(original, name, x) for name, x in cells.items()))
    case.given("near", all_of(_is_near(original, moved, x, radii) for x in given.schema.fields))
    return have_one_label(given, original, given, moved)


def _holds(row: Row, column: str, cell: Fraction | str | None) -> Truth:
    if cell is None:
        return row.is_empty(column)
    if owner_of(row).field(column).type == "boolean":
        return (row[column] if cell else ~row[column]) & ~row.is_empty(column)  # type: ignore[no-any-return]
    return row[column] == cell  # type: ignore[no-any-return]


def _is_near(first: Row, second: Row, column: str, radii: Radii) -> Truth:
    """An empty cell is near only to another."""
    if owner_of(first).field(column).type == "boolean":
        is_as_empty = first.is_empty(column) == second.is_empty(column)
        return (first[column] == second[column]) & is_as_empty  # type: ignore[no-any-return]
    one, other = Cell(first, column), Cell(second, column)
    if not (radius := radii.get(column)):
        return one == other
    is_near = (other <= one + radius) & (one <= other + radius)
    may_be_empty = owner_of(first).field(column).may_be_empty
    return is_near | (first.is_empty(column) & second.is_empty(column)) if may_be_empty else is_near
