"""A damaged model is refused at the place of the damage, and a whole one keeps its labels."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import npn
from npn.deadline import OutOfTime
from npn.model.conditions import Field
from npn.model.origin import Origin
from npn.model.rule.checks import MAX_DEPTH
from npn.model.rule.rule import rule_from
from npn.model.written import model_document, model_from
from npn.oracles.rows import row_oracle
from tests.proofs.models.examples import OLD
from tests.proofs.models.test_stand_ins import steps

pytestmark = pytest.mark.trusted

LEARNED = Origin("learned", "the-box")
RULE = steps("a", "b", origin=LEARNED)


@pytest.mark.parametrize(
    ("model", "damage", "place"),
    [
        (OLD, {"inputs": [3]}, "input 1"),
        (OLD, {"units": [3]}, "unit 1"),
        (RULE, {"fields": [3]}, "field 1"),
        (RULE, {"cases": [3]}, "case 1"),
        (RULE, {"otherwise": []}, "otherwise"),
    ],
)
def test_the_damaged_part_is_named(model, damage, place):
    with pytest.raises(npn.InvalidInput, match=rf"^{place}\b"):
        model_from(model_document(model) | damage)


@pytest.mark.parametrize("key", ["on_real_rows", "on_mixed_rows"])
def test_the_damaged_fidelity_is_named(key):
    document = model_document(RULE)
    document["origin"][key] = 3
    with pytest.raises(npn.InvalidInput, match=rf"{key}\b"):
        model_from(document)


def test_a_rule_of_a_later_version_is_refused():
    with pytest.raises(npn.InvalidInput, match="version"):
        rule_from(model_document(RULE) | {"version": 99})


def test_an_origin_is_given_only_by_name_and_is_no_part_of_the_repr():
    assert "the-box" not in repr(RULE) + repr(replace(OLD, origin=LEARNED))
    with pytest.raises(TypeError):
        npn.Rule(RULE.fields, RULE.cases, RULE.otherwise, LEARNED)
    assert "origin" not in npn.Network.__match_args__


@pytest.mark.parametrize(
    ("classes", "kind"),
    [((1, 2), "i"), ((0.5, 1.5), "f"), ((1, 2.5), "O"), (("a", "b"), "O"), ((-1, 2**63 + 1), "O")],
)
def test_labels_are_in_a_type_that_changes_none(classes, kind):
    labels = steps(*classes).predict([[0], [99]])
    assert (labels.dtype.kind, labels.tolist()) == (kind, list(classes))


def two_columns():
    inputs = [npn.Input(name, "integer") for name in ("a", "b", "unread")]
    return npn.Network(inputs, [npn.Unit("u", {"a": 1, "b": 10}, 11)], "u", origin=LEARNED)


def test_the_cell_that_decides_is_named_and_no_other():
    rows = pd.DataFrame({"a": [0, 2.5, 0], "b": [0, 0.9, 0]})
    with pytest.raises(npn.InvalidInput, match="row 2, column 'a'"):
        two_columns().predict(rows.assign(a=[0, 0.5, 0], b=[0, 1, 0]))
    with pytest.raises(npn.InvalidInput, match="row 2, column 'b'"):
        two_columns().predict(rows.assign(b=[0, 0.5, 0]))


def test_the_search_for_that_cell_looks_at_the_time(monkeypatch):
    def late():
        raise OutOfTime

    monkeypatch.setattr("npn.model.gaps.check_time", late)
    with pytest.raises(OutOfTime):
        two_columns().predict([[0.5, 1, 0]])


def test_a_black_box_is_not_asked_again_about_its_sample():
    asked = []
    box = row_oracle(lambda x0: asked.append(x0) or x0 > 1, "box", np.array([[1], [2]]))
    box.ask_about_its_sample()
    asked.clear()
    assert (box.label({"x0": Fraction(2)}), asked) == (True, [])


def test_a_value_is_rounded_no_further_than_a_float32_would():
    frame = pd.DataFrame({"x": pd.Categorical([1, 2**30])})
    box = row_oracle(lambda x: x > 1, "box", frame)
    assert box.label({"x": Fraction(2**30 + 128)})
    with pytest.raises(npn.OracleError):
        box.label({"x": Fraction(2**30 + 129)})


def test_a_column_that_a_recovered_rule_does_not_read_may_be_missing():
    rule = replace(RULE, fields=(*RULE.fields, Field("unread", "integer")))
    assert rule.predict(pd.DataFrame({"age": [3.5]})).tolist() == ["a"]


def test_a_condition_may_be_as_deep_as_the_limit():
    when = {"sum": {"age": 1}, "is": "<", "bound": 20}
    for _ in range(MAX_DEPTH - 1):
        when = {"not": when}
    assert model_from(model_document(RULE) | {"cases": [{"class": "a", "when": when}]}).cases
