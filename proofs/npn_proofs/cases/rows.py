"""A value for each choice of a claim about given models, stored with what those models were."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from npn.data.numbers import exact
from npn.errors import InvalidInput
from npn.files import fields, located
from npn.model.common_rows import spellings
from npn.model.conditions import label_of
from npn.model.model import Model
from npn.model.schema import Cell
from npn.model.written import as_drawn, model_from, model_of, stored_copy
from npn_proofs.cases.instances import choice_values, plain, plain_choice
from npn_proofs.cases.kind import Drawing, Kind
from npn_proofs.cases.row_views import case_text, labelled_rows, network_drawings
from npn_spec.language.base import Symbol, subterms
from npn_spec.language.given import Given, point_of
from npn_spec.language.meaning import Instance
from npn_spec.language.rows import Answer, RowSymbol
from npn_spec.language.statement import Statement

_SAME_SCORE = 1e-4  # a score was stored by its library, and may be worked out again without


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

    def _model_json(self, given: Given, case: Instance) -> dict[str, Any]:
        """A model is held whole, if it has a file. Of any other, only the answers that it gave."""
        spelled = spellings(given.inside.schema.fields, among=given.schema.fields)

        def under_own_names(cells: Mapping[str, Cell]) -> dict[str, Cell]:
            return {own: cells[name] for own, name in spelled.items()}

        rows = [
            {
                "name": row.name,
                "cells": _cells_json(under_own_names(row.own_cells)),
                "label": None if row.label is None else label_of(row.label),
                **({"scores": list(map(float, row.scores))} if row.scores else {}),
            }
            for row in labelled_rows(self.statement, case)
            if row.model is given
        ]
        return {
            "name": given.name,
            "network": given.model and stored_copy(given.model),
            "rows": rows,
        }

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
            if isinstance(term, Answer) and isinstance(term.row, RowSymbol):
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


class StoredRow(NamedTuple):
    name: str
    cells: dict[str, Cell]
    label: object
    scores: list[Fraction]

    def is_still_answered_so(self, point: Mapping[str, Fraction], given: Given) -> bool:
        label, scores = given.answer(point)
        are_close = partial(math.isclose, rel_tol=_SAME_SCORE, abs_tol=_SAME_SCORE)
        is_alike = len(scores) == len(self.scores) and all(map(are_close, scores, self.scores))
        return label == self.label and is_alike


@dataclass(frozen=True)
class StoredModel:
    name: str
    held: Model | None
    rows: list[StoredRow]
    """Those that it answered."""

    def is_still(self, given: Given) -> bool:
        copy = given.model and stored_copy(given.model)
        if self.held is not None or copy is not None:
            return bool(self.held and given.model and self.held.written == given.model.written)
        own = given.over(given.inside.fields) if given.foreign_fields else given
        try:
            points = [(stored_point(row.cells, own), row) for row in self.rows]
        except InvalidInput:  # its columns or their categories have changed
            return False
        return all(not own.admits(x) or row.is_still_answered_so(x, own) for x, row in points)


def stored_models(document: object) -> list[StoredModel]:
    _, entries = fields(document, choices=dict, models=list)
    models = []
    for number, entry in enumerate(entries, 1):
        with located(f"model {number}"):
            name, network, rows = fields(entry, name=str, network=object, rows=list)
            held = None if network is None else model_of(model_from(network))
            models.append(StoredModel(name, held, [_stored_row(row, held) for row in rows]))
    return models


def _stored_row(document: object, held: Model | None) -> StoredRow:
    """Without a copy of the model, any text may be a category."""
    whole = {"scores": [], **document} if isinstance(document, dict) else document
    name, cells, label, scores = fields(whole, name=str, cells=dict, label=object, scores=list)
    if held is not None:
        fields(cells, **dict.fromkeys(held.names, object))
    texts = cells if held is None else held.schema.with_categories
    is_truth = held is not None and held.is_truth
    label = exact(label) == 1 if is_truth else label
    return StoredRow(name, _cells(cells, texts), label, list(map(exact, scores)))


def _cells_json(cells: Mapping[str, Cell]) -> dict[str, object]:
    """A category goes by its name, so it is the same one to a rule that lists them otherwise."""
    return {name: None if cell is None else plain(cell) for name, cell in cells.items()}


def _cells(stored: Mapping[str, Any], texts: Collection[str]) -> dict[str, Cell]:
    return {
        name: cell if cell is None or (name in texts and isinstance(cell, str)) else exact(cell)
        for name, cell in stored.items()
    }


def stored_point(stored: Any, given: Given) -> dict[str, Fraction]:
    fields(stored, **dict.fromkeys(given.schema.fields, object))
    return point_of(_cells(stored, given.schema.with_categories), given.schema)


def drawings(document: Mapping[str, Any]) -> list[Drawing]:
    """If the stored case is about given networks: each of them under each row that it labelled."""
    if "models" not in document:
        return []
    return [
        drawing
        for model in stored_models(document)
        if model.held is not None and (network := as_drawn(model.held)) is not None
        for drawing in network_drawings(model.name, network, _of_numbers(model))
    ]


def _of_numbers(model: StoredModel) -> list[tuple[str, dict[str, Fraction]]]:
    """A rule's row may be empty in a cell that the network does not read. That is not drawn."""
    full = [(name, cells) for name, cells, *_ in model.rows if None not in cells.values()]
    return [(name, {x: exact(cell) for x, cell in cells.items()}) for name, cells in full]


def _choice(symbol: Symbol, value: Any) -> object:
    if not isinstance(symbol, RowSymbol):
        return plain_choice(symbol, value)
    row = stored_point(value, symbol.of)
    _check_within(row, symbol.of)
    return row


def _check_within(point: Mapping[str, Fraction], model: Given) -> None:
    if not model.admits(point):
        source = model.bounds.source or f"the bounds of {model.name}"
        raise InvalidInput(
            f"it is not within {source}, so the claim says nothing of it; run the check again"
        )
