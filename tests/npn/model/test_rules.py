"""A rule's labels, its encoding as networks, and its file."""

import json
from fractions import Fraction
from random import Random

import numpy as np
import pandas as pd
import polars as pl
import pytest

import npn
from npn.data.numbers import exact
from npn.model.conditions import Field, Flag, IsEmpty, OneOf, all_of, cut
from npn.model.rule.rule import Rule, load_rule
from npn.model.written import model_of
from tests.npn.random_rules import classes, random_rows, random_rule
from tests.support import DATA, write

pytestmark = pytest.mark.trusted

FROZEN = DATA / "frozen/rule-1.json"
FIELDS = (
    Field("dose", "real", may_be_empty=True),
    Field("stage", "category", ("1", "2", "3a")),
    Field("ill", "boolean"),
    Field("note", "category", ("x",)),
)
HIGH = all_of(cut("dose", ">", Fraction("0.3")), OneOf("stage", ("2", "3a")), Flag("ill"))
RULE = Rule(FIELDS, ((HIGH, "high"), (IsEmpty("dose"), "unknown")), "low")
COLUMNS = {"stage": ["2", "2", "1"], "dose": [0.30001, 0.3, None], "ill": [True, True, False]}


def test_predict_follows_the_definition_and_the_file_loses_nothing(tmp_path):
    random = Random(0)
    for _ in range(60):
        rule = random_rule(random)
        rows = random_rows(random, rule)
        assert rule.predict(rows).tolist() == classes(rule, rows)
        rule.save(tmp_path / "rule.json")
        assert repr(load_rule(tmp_path / "rule.json")) == repr(rule)  # which tells 1.0 from 1


def test_every_point_of_the_inputs_is_a_row_and_has_its_class():
    random = Random(1)
    for _ in range(40):
        rule = random_rule(random)
        encoding = model_of(rule).schema
        values = {"boolean": [0, 1], "integer": range(-2, 7), "real": [-1, 0.5, 2]}
        points = [[random.choice(values[each.type]) for each in encoding.inputs] for _ in range(20)]
        names = [each.name for each in encoding.inputs]
        rows = [encoding.cells(dict(zip(names, point, strict=True))) for point in points]
        given = [
            model_of(rule).outcome_at(dict(zip(names, map(exact, x), strict=True))) for x in points
        ]
        assert given == classes(rule, rows)


@pytest.mark.parametrize(
    "rows",
    [
        pd.DataFrame(COLUMNS),
        pd.DataFrame(COLUMNS | {"stage": [2, 2, 1]}),
        pl.DataFrame(COLUMNS),
        pd.DataFrame(COLUMNS).to_dict("records"),
        np.array([[0.30001, "2", 1, "?"], [0.3, "2", 1, None], [np.nan, "1", 0, 7]], object),
    ],
)
def test_rows_come_in_any_container(rows):
    assert RULE.predict(rows).tolist() == ["high", "low", "unknown"]


def test_a_truth_is_0_or_1_even_where_nothing_is_read():
    labels = Rule(FIELDS, (), True).predict(pd.DataFrame(COLUMNS))
    assert (labels.tolist(), labels.dtype) == ([1, 1, 1], np.int64)
    assert RULE.predict([]).tolist() == []


@pytest.mark.parametrize(
    ("column", "cell", "message"),
    [
        ("stage", "4", "the rule knows no category '4', only '1', '2', '3a'"),
        ("stage", None, "the cell is empty"),
        ("ill", None, "the cell is empty"),
        ("ill", 2, "the input is boolean"),
        ("dose", "much", "'much' is text"),
    ],
)
def test_a_cell_that_the_rule_does_not_know_is_named(column, cell, message):
    good = {"dose": 1, "stage": "1", "ill": 0}
    with pytest.raises(npn.InvalidInput, match=f"row 2, column '{column}': {message}"):
        RULE.predict([good, good | {column: cell}])


def test_the_frozen_file_opens_and_is_written_the_same(tmp_path):
    rule = load_rule(FROZEN)
    rows = [[70, 1, 50, "own", 2, 10], [30, 0, None, "rent", 2, 10], [30, 0, 90, "other", 5, 10]]
    assert rule.predict(rows).tolist() == ["high", "moderate", "low"]
    rule.save(tmp_path / "rule.json")
    assert (tmp_path / "rule.json").read_text() == FROZEN.read_text()


def test_load_says_how_to_read_a_rule():
    with pytest.raises(npn.InvalidInput, match=r"this is a rule.*npn\.load_rule"):
        npn.load(FROZEN)


def nested(depth):
    return {"not": nested(depth - 1)} if depth else {"flag": "smoker"}


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ({"flag": "nobody"}, "'nobody' is not among the fields"),
        ({"flag": "age"}, "'age' is not boolean"),
        ({"column": "home", "in": ["tent"]}, "'tent' is no category of 'home'"),
        ({"column": "age", "in": []}, "'age' has no categories"),
        ({"sum": {"home": 1}, "is": "<", "bound": 1}, "'home' has categories"),
        ({"sum": {"age": 1}, "is": "=", "bound": 1}, "'=' is none of"),
        ({"sum": {}, "is": "<", "bound": 1}, "a sum needs at least one column"),
        ({"at_least": 1.5, "of": []}, "points and counts are whole numbers"),
        ({"xor": []}, "a condition is an object with one of the keys"),
        (nested(300), "conditions are nested more than 60 deep"),
    ],
)
def test_a_bad_condition_is_refused_with_its_place(tmp_path, condition, message):
    document = json.loads(FROZEN.read_text())
    document["cases"][1]["when"] = condition
    with pytest.raises(npn.InvalidInput, match=f"rule.json: case 2: {message}"):
        load_rule(write(tmp_path / "rule.json", json.dumps(document)))
