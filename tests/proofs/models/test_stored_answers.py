"""A black box's amounts and empty cells survive being stored, and are compared in full."""

from fractions import Fraction

import numpy as np
import pytest

from npn.errors import InvalidInput
from npn.model.ranges import Bounds
from npn.oracles.classes import Classes
from npn.oracles.rows import row_oracle
from npn_proofs.cases.rows import Rows, StoredModel, StoredRow, stored_models
from npn_spec.language.case import record
from npn_spec.language.given import Given
from npn_spec.language.meaning import Instance
from npn_spec.language.rows import ModelHandle
from tests.proofs.models.examples import cells, given

pytestmark = pytest.mark.trusted


def amounts():
    rows = np.array([[0.5], [np.nan], [9.5]])
    oracle = row_oracle(lambda x0: 2 if x0 == 1 else 7, "box", rows, classes=Classes())
    return Given("box", oracle, Bounds())


def test_an_amount_is_stored_as_a_score_and_an_empty_cell_as_nothing():
    model = amounts()
    box, mark = ModelHandle(model), model.schema.marks["x0"]

    def body(case):
        p, q = case.row("p", of=box), case.row("q", of=box)
        return (box(p) <= 0) & ~q.is_empty("x0")

    rows = Rows(record(body))
    zero, one = Fraction(0), Fraction(1)
    case = Instance(None, {"p": {"x0": one, mark: zero}, "q": {"x0": zero, mark: one}})
    document = rows.to_json(case)
    assert document["choices"] == {"p": {"x0": 1}, "q": {"x0": None}}
    assert document["models"][0]["rows"] == [
        {"name": "p", "cells": {"x0": 1}, "label": None, "scores": [2.0]}
    ]
    assert (rows.from_json(document), rows.changes(document)) == (case, [])


def test_an_answer_that_has_lost_its_scores_has_changed():
    assert StoredRow("p", {}, False, []).is_still_answered_so(cells(), given())
    assert not StoredRow("p", {}, False, [Fraction(1)]).is_still_answered_so(cells(), given())


def test_a_model_that_was_held_whole_and_is_now_a_black_box_has_changed():
    assert not StoredModel("old.json", given().model, []).is_still(amounts())


def test_a_stored_row_must_be_an_object():
    with pytest.raises(InvalidInput):
        stored_models({"choices": {}, "models": [{"name": "m", "network": None, "rows": [3]}]})
