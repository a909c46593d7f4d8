"""A rule's cells as a network's inputs, and its conditions as networks over those."""

import random
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

import npn
from npn.model.conditions import Compare, Count, Field, Flag, IsEmpty, Not, OneOf, Switch, cut
from npn.model.lowering import Lowering, truth_model
from npn.model.schema import Schema
from tests.proofs.models.examples import listed
from tests.refusals import refused
from tests.small_rules import AGE, HOME, ILL, PAO2, RELATIONS, holds

pytestmark = pytest.mark.trusted

WARD = Field("ward", "category", tuple("abcd"), may_be_empty=True)
ENCODING = Schema([AGE, PAO2, ILL, WARD])


def table(encoding, **columns):
    cells = {name: np.array(column, object) for name, column in columns.items()}
    return encoding.table(cells, len(next(iter(columns.values()))))


def test_a_mark_follows_each_field_that_may_be_empty():
    assert [(x.name, x.type) for x in Schema([HOME, PAO2]).inputs] == [
        ("home", "integer"),
        ("pao2", "real"),
        ("pao2 is empty", "boolean"),
    ]


def test_a_mark_takes_no_name_that_is_in_use():
    first = Schema([PAO2, Field("pao2 is empty", "real")]).marks["pao2"]
    assert first != "pao2 is empty"
    names = ["a", "a is empty", Schema([Field("a", "real", (), True)]).marks["a"] + " is empty"]
    inputs = Schema(Field(name, "real", may_be_empty=True) for name in names).inputs
    assert len({each.name for each in inputs}) == 6


def test_cells_become_positions_numbers_and_marks():
    made = table(ENCODING, ward=["c", None, "a"], pao2=[None, 1.5, 2], ill=[None] * 3)
    assert made.height == 3
    assert listed(made) == {
        "ward": [2, 0, 0],
        "ward is empty": [False, True, False],
        "pao2": [0, 1.5, 2],
        "pao2 is empty": [True, False, False],
        "ill": [False] * 3,
        "ill is empty": [True] * 3,
    }
    assert [made.columns[name].dtype for name in ("ward", "ill")] == [np.int64, np.bool_]
    assert table(ENCODING, ward=[]).columns["ward"].dtype == np.int64


@pytest.mark.parametrize(
    ("field", "cells", "message"),
    [
        (AGE, [1, None], "row 2, column 'age': the cell is empty, and the rule knows no such cell"),
        (
            HOME,
            ["own", "own", "boat"],
            "row 3, column 'home': the rule knows no category 'boat', only 'own', 'rent', 'other'",
        ),
    ],
)
def test_a_cell_that_its_field_cannot_have_is_named(field, cells, message):
    with refused(message):
        table(Schema([field]), **{field.name: cells})


@pytest.mark.parametrize(("field", "cell"), [(ILL, 2), (PAO2, "low")])
def test_a_value_of_the_wrong_type_is_refused(field, cell):
    with pytest.raises(npn.InvalidInput, match=repr(field.name)):
        table(ENCODING, **{field.name: [cell]})


@pytest.mark.parametrize(("count", "ending"), [(12, "'10', '11'"), (13, "'10', '11', ...")])
def test_a_message_lists_a_dozen_categories(count, ending):
    with pytest.raises(npn.InvalidInput) as error:
        table(Schema([Field("c", "category", tuple(map(str, range(count))))]), c=["z"])
    assert str(error.value).endswith(ending)


@pytest.mark.parametrize(
    ("point", "row"),
    [
        ({"age": 3, "ward": 1}, {"age": Fraction(3), "ward": "b"}),
        ({"ward": -2}, {"ward": "a"}),
        ({"ward": 4}, {"ward": "d"}),
        ({"pao2": 7, "pao2 is empty": 1}, {"pao2": None}),
        ({"pao2": 7, "pao2 is empty": 0}, {"pao2": Fraction(7)}),
    ],
)
def test_every_point_stands_for_a_row(point, row):
    assert ENCODING.cells(point) == row


OLD, LOW = cut("age", ">=", Fraction(2)), cut("pao2", "<", Fraction(2))
HALF = Fraction(1, 2)
CONDITIONS = [
    Flag("ill"),
    IsEmpty("ill"),
    IsEmpty("age"),
    Not(LOW),
    Count(((2, OLD), (-1, LOW), (1, OLD)), 3),
    Switch(Flag("ill"), OLD, LOW),
    *(cut("pao2", relation, Fraction(2)) for relation in RELATIONS),
    *(Compare((("pao2", Fraction(3)),), relation, 3 * HALF, "age") for relation in RELATIONS),
    *(OneOf("ward", some) for count in range(5) for some in combinations("abcd", count)),
]


@pytest.mark.parametrize("condition", CONDITIONS, ids=lambda _: "")
def test_a_condition_and_its_units_agree(condition):
    draw = random.Random(0)
    values = {"age": [1, 2, 3], "pao2": [None, 1, 1.5, 2, 3], "ill": [None, 0, 1]}
    values["ward"] = [None, *"abcd"]
    rows = [{name: draw.choice(each) for name, each in values.items()} for _ in range(100)]
    points = table(ENCODING, **{name: [row[name] for row in rows] for name in values})
    labels = truth_model(ENCODING.fields.values(), condition).evaluator.labels(points)
    assert labels.tolist() == [holds(condition, row) for row in rows]


def test_a_condition_that_stands_twice_has_one_unit():
    parts = Lowering(ENCODING.fields.values())
    first, _, again = map(parts.signal, [OLD, Not(OLD), OLD])
    assert (first, len(parts.tests), len(parts.units)) == (again, 1, 1)
    assert Lowering([Field("u1", "real")]).signal(cut("u1", ">=", HALF)) != "u1"
