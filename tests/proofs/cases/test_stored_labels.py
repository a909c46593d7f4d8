"""What is read from a stored case and what is refused."""

from dataclasses import replace

import pytest

from npn.errors import InvalidInput
from npn.model.ranges import Bounds
from npn.model.written import model_document
from npn_proofs.cases.kinds import drawings
from npn_proofs.cases.rows import stored_models
from tests.proofs.cases.examples import network_document
from tests.proofs.models.examples import OLD, given
from tests.proofs.models.test_stand_ins import steps
from tests.proofs.models.test_stored_rows import CASE, kind

pytestmark = pytest.mark.trusted


def stored(model, label, **rows):
    entries = [{"name": name, "cells": cells, "label": label} for name, cells in rows.items()]
    held = {"name": "m", "network": model_document(model), "rows": entries}
    return {"choices": {}, "models": [held]}


def test_a_class_of_a_rule_is_not_read_as_a_truth():
    rule = steps("a", "b")
    cells = {each.name: 0 for each in rule.fields}
    (model,) = stored_models(stored(rule, "a", p=cells))
    assert model.rows[0].label == "a"


def test_a_row_with_an_empty_cell_is_not_drawn():
    full = {"sick": 0, "age": 70, "dose": 1}
    drawn = drawings(stored(OLD, 1, full=full, partial=full | {"dose": None}))
    assert drawn == drawings(stored(OLD, 1, full=full)) != []


def test_a_damaged_assignment_is_not_taken_for_a_family():
    choices = {"p": {"a": {"a": 0, "b": 0}, "b": 0}}
    with pytest.raises(InvalidInput, match="number"):
        drawings({"network": network_document(), "strict": [], "choices": choices})


@pytest.mark.parametrize(
    ("damage", "fault"), [({"sample": []}, "no rows"), ({"network": {}}, "^network: ")]
)
def test_a_damaged_task_is_not_drawn(damage, fault):
    with pytest.raises(InvalidInput, match=fault):
        drawings({"network": network_document(), "sample": [{"a": 0, "b": 0}]} | damage)


def test_bounds_that_come_from_no_file_go_by_their_model():
    young = replace(given(), bounds=Bounds(given(age=(0, 30)).bounds.ranges, ""))
    with pytest.raises(InvalidInput, match="not within the bounds of old"):
        kind(young).from_json(kind(given()).to_json(CASE))
