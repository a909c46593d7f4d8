"""A value for each choice of a claim about given models, stored with what those models were."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from npn.data.numbers import exact, number_json
from npn.errors import InvalidInput
from npn.files import fields, located
from npn.model.bounds import known_category
from npn.model.classifier import fields_of, has_classes
from npn.model.conditions import Field, label_of
from npn.model.network.network import Network
from npn.model.rule.rule import Rule
from npn.model.schema import Cell
from npn.model.written import model_document, model_from
from npn_proofs.cases.instances import choice_values, plain, plain_choice
from npn_proofs.cases.kind import Drawing, Kind
from npn_proofs.cases.row_views import case_text, labelled_rows, network_drawings
from npn_spec.language.base import Symbol, subterms
from npn_spec.language.given import Given
from npn_spec.language.meaning import Instance
from npn_spec.language.rows import Label, RowSymbol
from npn_spec.language.statement import Statement


@dataclass(frozen=True)
class Rows(Kind[Instance]):
    statement: Statement

    def to_json(self, case: Instance) -> dict[str, Any]:
        models = [self._model_json(model, case) for model in self.statement.models]
        choices = {
            each.name: _cells_json(each.of.schema.cells(case.choices[each.name]))
            if isinstance(each, RowSymbol)
            else plain(case.choices[each.name])
            for each in self.statement.choices
        }
        return {"choices": choices, "models": models}

    def _model_json(self, model: Given, case: Instance) -> dict[str, Any]:
        """A network or a rule is held whole. Of a black box, only the labels it gave can be."""
        labelled = [each for each in labelled_rows(self.statement, case) if each.model is model]
        rows = [
            {"name": each.name, "cells": _cells_json(each.own_cells), "label": label_of(each.label)}
            for each in labelled
        ]
        return {"name": model.name, "network": _document(model.inside), "rows": rows}

    def from_json(self, document: object) -> Instance:
        choices, _ = fields(document, choices=dict, models=list)
        stored_models(document)  # a damaged copy of a model is refused too
        try:
            case = Instance(None, choice_values(self.statement.choices, choices, _choice))
            self._refuse_rows_that_left_the_bounds(case)
        except InvalidInput as error:
            raise InvalidInput(" ".join([*self.changes(document), str(error)])) from None
        return case

    def _refuse_rows_that_left_the_bounds(self, case: Instance) -> None:
        """Narrower bounds would excuse such a row, and the fault would seem to be mended."""
        for term in subterms(*self.statement.terms):
            if isinstance(term, Label) and isinstance(term.row, RowSymbol):
                with located(f"row {term.row.name!r}"):
                    _check_within(case.choices[term.row.name], term.model)

    def changes(self, document: Any) -> list[str]:
        stored = stored_models(document)
        if len(stored) != len(self.statement.models):
            return ["The claim is about other models than it was when this witness was made."]
        return [
            f"The model {model.name} has changed since this witness was made."
            for model, then in zip(self.statement.models, stored, strict=True)
            if not then.is_still(model)
        ]

    def text(self, case: Instance) -> str:
        return case_text(self.statement, case)


@dataclass(frozen=True)
class StoredModel:
    name: str
    held: Network | Rule | None
    rows: list[tuple[str, dict[str, Cell], object]]
    """The name, the cells and the label of each row that it labelled."""

    def is_still(self, model: Given) -> bool:
        if self.held is not None or model.classifier is not None:
            return self.held == model.inside
        if any(cells.keys() != model.schema.fields.keys() for _, cells, _ in self.rows):
            return False
        points = [(_point(cells, model), label) for _, cells, label in self.rows]
        return all(not model.admits(x) or model.label(x) == label for x, label in points)


def _document(model: object) -> dict[str, Any] | None:
    return model_document(model) if isinstance(model, Network | Rule) else None


def stored_models(document: object) -> list[StoredModel]:
    _, entries = fields(document, choices=dict, models=list)
    models = []
    for number, entry in enumerate(entries, 1):
        with located(f"model {number}"):
            name, network, rows = fields(entry, name=str, network=object, rows=list)
            held = None if network is None else model_from(network)
            models.append(StoredModel(name, held, [_stored_row(row, held) for row in rows]))
    return models


def _stored_row(
    document: object, held: Network | Rule | None
) -> tuple[str, dict[str, Cell], object]:
    name, cells, label = fields(document, name=str, cells=dict, label=object)
    if held is not None:
        fields(cells, **dict.fromkeys(held.names, object))
    own = _cells(cells, () if held is None else fields_of(held))
    return name, own, label if has_classes(held) else exact(label) == 1


def _cells_json(cells: Mapping[str, Cell]) -> dict[str, object]:
    """A category goes by its name, so it is the same one to a rule that lists them otherwise."""
    return {name: None if cell is None else plain(cell) for name, cell in cells.items()}


def _cells(stored: Mapping[str, Any], columns: Iterable[Field]) -> dict[str, Cell]:
    texts = {field.name for field in columns if field.categories}
    return {
        name: cell if cell is None or (name in texts and isinstance(cell, str)) else exact(cell)
        for name, cell in stored.items()
    }


def _point(cells: Mapping[str, Cell], model: Given) -> dict[str, Fraction]:
    """The values of the model's inputs that stand for these cells, if it can have them."""
    point, marks = {}, model.schema.marks
    for name, field in model.schema.fields.items():
        cell = cells[name]
        if cell is None and name not in marks:
            raise InvalidInput(f"{name!r} is empty, which it cannot be")
        if cell is not None and field.categories:
            point[name] = Fraction(field.categories.index(known_category(field, cell)))
        else:
            point[name] = exact(cell or 0)
        fits = {"boolean": point[name] in (0, 1), "integer": point[name].denominator == 1}
        if not fits.get(field.type, True):
            value = number_json(point[name])
            raise InvalidInput(f"{name!r} is {field.type}, but its value is {value}")
        if name in marks:
            point[marks[name]] = Fraction(cell is None)
    return point


def drawings(document: Mapping[str, Any]) -> list[Drawing]:
    """If the stored case is about given networks: each of them under each row that it labelled."""
    if "models" not in document:
        return []
    return [
        drawing
        for model in stored_models(document)
        if isinstance(model.held, Network)
        for drawing in network_drawings(model.name, model.held, _of_numbers(model))
    ]


def _of_numbers(model: StoredModel) -> list[tuple[str, dict[str, Fraction]]]:
    """A rule's row may be empty in a cell that the network does not read. That is not drawn."""
    full = [(name, cells) for name, cells, _ in model.rows if None not in cells.values()]
    return [(name, {x: exact(cell) for x, cell in cells.items()}) for name, cells in full]


def _choice(symbol: Symbol, value: Any) -> object:
    if not isinstance(symbol, RowSymbol):
        return plain_choice(symbol, value)
    columns = symbol.of.schema.fields
    fields(value, **dict.fromkeys(columns, object))
    row = _point(_cells(value, columns.values()), symbol.of)
    _check_within(row, symbol.of)
    return row


def _check_within(point: Mapping[str, Fraction], model: Given) -> None:
    if not model.admits(point):
        source = model.bounds.source or f"the bounds of {model.name}"
        raise InvalidInput(
            f"it is not within {source}, so the claim says nothing of it; run the check again"
        )
