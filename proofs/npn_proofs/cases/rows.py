"""A value for each choice of a claim about given models, stored with what those models were."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from npn.data.numbers import exact, number_json
from npn.errors import InvalidInput
from npn.files import fields, located
from npn.network.document import from_document, to_document
from npn.network.model import Network
from npn_proofs.cases.instances import choice_values, plain, plain_choice
from npn_proofs.cases.kind import Drawing, Kind
from npn_proofs.cases.row_views import case_text, labelled_rows, network_drawings
from npn_spec.language.base import Symbol
from npn_spec.language.meaning import Instance
from npn_spec.language.rows import Given, RowSymbol
from npn_spec.language.statement import Statement


@dataclass(frozen=True)
class Rows(Kind[Instance]):
    statement: Statement

    def to_json(self, case: Instance) -> dict[str, Any]:
        models = [self._model_json(model, case) for model in self.statement.models]
        return {"choices": plain(case.choices), "models": models}

    def _model_json(self, model: Given, case: Instance) -> dict[str, Any]:
        """A network is held whole. Of a black box, only the labels that it gave can be."""
        labelled = [each for each in labelled_rows(self.statement, case) if each.model is model]
        rows = [
            {"name": each.name, "cells": plain(each.cells), "label": int(each.label)}
            for each in labelled
        ]
        net = model.network
        network = None if net is None else to_document(net.inputs, net.units, net.output)
        return {"name": model.name, "network": network, "rows": rows}

    def from_json(self, document: object) -> Instance:
        choices, _ = fields(document, choices=dict, models=list)
        try:
            case = Instance(None, choice_values(self.statement.choices, choices, _choice))
            self._refuse_rows_that_left_the_bounds(case, stored_models(document))
        except InvalidInput as error:
            raise InvalidInput(" ".join([*self.changes(document), str(error)])) from None
        return case

    def _refuse_rows_that_left_the_bounds(self, case: Instance, stored: list[StoredModel]) -> None:
        """Narrower bounds would excuse such a row, and the fault would seem to be mended."""
        models, labelled = self.statement.models, labelled_rows(self.statement, case)
        for model, then in zip(models, stored, strict=False):
            still_labelled = [each.cells for each in labelled if each.model is model]
            for name, cells, _ in then.rows:
                if cells not in still_labelled:
                    with located(f"row {name!r}"):
                        _check_within(cells, [m for m in models if m.types.keys() == cells.keys()])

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
    network: Network | None
    rows: list[tuple[str, dict[str, Fraction], bool]]
    """The name, the cells and the label of each row that it labelled."""

    def is_still(self, model: Given) -> bool:
        if self.network is not None or model.network is not None:
            return self.network == model.network
        return all(
            cells.keys() == model.types.keys()
            and (not model.admits(cells) or model.label(cells) == label)
            for _, cells, label in self.rows
        )


def stored_models(document: object) -> list[StoredModel]:
    _, entries = fields(document, choices=dict, models=list)
    models = []
    for number, entry in enumerate(entries, 1):
        with located(f"model {number}"):
            name, network, rows = fields(entry, name=str, network=object, rows=list)
            held = None if network is None else Network(*from_document(network))
            models.append(StoredModel(name, held, [_stored_row(row, held) for row in rows]))
    return models


def _stored_row(document: object, network: Network | None) -> tuple[str, dict[str, Fraction], bool]:
    name, cells, label = fields(document, name=str, cells=dict, label=object)
    if network is not None:
        fields(cells, **dict.fromkeys(network.names, object))
    return name, {column: exact(value) for column, value in cells.items()}, exact(label) == 1


def drawings(document: Mapping[str, Any]) -> list[Drawing]:
    """If the stored case is about given networks: each of them under each row that it labelled."""
    if "models" not in document:
        return []
    return [
        drawing
        for model in stored_models(document)
        if model.network is not None
        for drawing in network_drawings(model.name, model.network, [row[:2] for row in model.rows])
    ]


def _choice(symbol: Symbol, value: Any) -> object:
    if not isinstance(symbol, RowSymbol):
        return plain_choice(symbol, value)
    types = symbol.of.types
    row = dict(zip(types, map(exact, fields(value, **dict.fromkeys(types, object))), strict=True))
    for name, cell in row.items():
        fits = {"boolean": cell in (0, 1), "integer": cell.denominator == 1, "real": True}
        if not fits[types[name]]:
            raise InvalidInput(f"{name!r} is {types[name]}, but its value is {number_json(cell)}")
    _check_within(row, [symbol.of])
    return row


def _check_within(cells: Mapping[str, Fraction], models: Iterable[Given]) -> None:
    for model in models:
        if not model.admits(cells):
            raise InvalidInput(
                f"it is not within {model.bounds.source}, so the claim says nothing of it; "
                "run the check again"
            )
