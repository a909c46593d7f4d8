"""Deep trees, splits that are worked out only where reached, and fields that take any text."""

import operator
import pickle
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

import npn
from npn.data.table import Table
from npn.model.bounds import given_bounds, refused_cells, restated, taken_by
from npn.model.common_rows import common_fields
from npn.model.conditions import OTHERS, Field, IsEmpty, OneOf, cut
from npn.model.model import Model
from npn.model.ranges import Bounds
from npn.model.schema import Schema
from npn.model.scores import Amount, Branch, Leaf

pytestmark = pytest.mark.trusted

ONE, ZERO = Leaf(Fraction(1)), Leaf(Fraction(0))
TOWN = Field("town", "category", ("Ulm", "Aue", OTHERS), True, takes_others=True)
CLOSED = Field("town", "category", ("Kiel", "Ulm"))


def indicator(field, test):
    return Model((field,), {"t": test}, (), Amount(), ((Branch("t", ONE, ZERO),),))


def staircase(height, last=0):
    term = Leaf(Fraction(last))
    for step in range(1, height):
        term = Branch(f"t{step}", Leaf(Fraction(step)), term)
    tests = {f"t{step}": cut("x", ">=", Fraction(step)) for step in range(1, height)}
    return Model((Field("x", "real"),), tests, (), Amount(), ((term,),))


def test_a_tree_may_be_deeper_than_python_can_recurse():
    model = staircase(3000)
    assert model.predict([[0.5], [7], [1e9]]).tolist() == [0, 7, 2999]
    assert model.outcome_at({"x": Fraction(3, 2)}) == 1
    assert pickle.loads(pickle.dumps(model)).works_as(model)
    assert not staircase(3000, last=1).works_as(model)
    assert model.over([Field("X", "real")]).outcome_at({"X": 2}) == 2
    assert "wiring" not in vars(model)


NUMBER = Field("x", "real", may_be_empty=True)
BOUNDS = [Fraction(1, 10), Fraction(0.1), Fraction(1, 3), Fraction(2**53 + 1), Fraction(10**400)]
SPLITS = [
    *((NUMBER, cut("x", *each)) for each in product(["<", "<=", ">", ">="], BOUNDS)),
    (NUMBER, IsEmpty("x")),
    *((TOWN, OneOf("town", each)) for each in [("Ulm",), ("Aue",), ("Ulm", OTHERS)]),
    (TOWN, IsEmpty("town")),
]


@pytest.mark.parametrize(("field", "test"), SPLITS)
def test_a_split_means_what_its_units_do(field, test):
    model, columns = indicator(field, test), [np.arange(-1, 5)]
    if field is NUMBER:
        columns += [np.array([0.1, 1 / 3, 0.5]), 2**53 + np.arange(3), np.array(BOUNDS)]
    for column, is_empty in product(columns, [False, True]):
        marks = np.full(len(column), is_empty)
        table = Table({field.name: column, model.schema.marks[field.name]: marks}, len(column))
        points = list(map(table.row, range(table.height)))
        wanted = [model.signals_at(point)["t"] for point in points]
        assert model.labels(table).tolist() == wanted
        assert list(map(model.outcome_at, points)) == wanted


def test_the_last_category_takes_each_text_that_is_not_listed():
    model = indicator(TOWN, OneOf("town", ("Aue", OTHERS)))
    rows = [["Ulm"], ["Aue"], ["Kiel"], ["Ulm "], [None]]
    assert model.predict(rows).tolist() == [0, 1, 1, 1, 0]
    for fields in ([TOWN], [CLOSED]), ([CLOSED], [TOWN]):
        assert model.over(common_fields(*fields)).predict(rows).tolist() == [0, 1, 1, 1, 0]


def test_a_numeric_category_is_listed_however_it_is_spelled():
    field = Field("size", "category", ("5", "7", OTHERS), takes_others=True, holds_numbers=True)
    model = indicator(field, OneOf("size", ("7",)))
    assert model.predict([["7.0"], ["5.0"], ["8"], ["x"]]).tolist() == [1, 0, 0, 0]


def test_bounds_keep_the_texts_that_the_last_category_stands_for():
    own, both = Schema([TOWN]), Schema(common_fields([TOWN], [CLOSED]))

    def towns(bounds):
        return [x for k, x in enumerate(both.fields["town"].categories) if k in bounds.of("town")]

    assert towns(taken_by(Bounds(), both, [TOWN], ())) == ["Ulm", "Aue", "Kiel", OTHERS]
    assert towns(taken_by(Bounds(), both, [CLOSED], ())) == ["Ulm", "Kiel"]
    assert not list(refused_cells(Bounds(), both, [TOWN]))
    refused = map(operator.itemgetter(1), refused_cells(Bounds(), both, [CLOSED]))
    assert list(refused) == ["Aue", OTHERS, None]
    others = given_bounds(own, {"town": [OTHERS]}, "these")
    assert towns(restated(others, own, both)) == ["Kiel", OTHERS]


def test_no_rule_has_such_a_field():
    with pytest.raises(npn.InvalidInput, match="lists all"):
        npn.Rule((TOWN,), ((OneOf("town", ("Ulm",)), True),), False)
