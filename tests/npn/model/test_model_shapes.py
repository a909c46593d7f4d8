"""The parts of conditions and of models: their sizes, their order, and what each needs."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from npn.errors import InvalidInput
from npn.model.bounds import bounds_json, taken_by
from npn.model.conditions import (
    Compare,
    Count,
    Field,
    Flag,
    Not,
    Switch,
    all_of,
    any_of,
    at_least,
    children,
    columns_of,
    cut,
    is_and,
    is_or,
    size_of,
    with_children,
)
from npn.model.lowering import truth_model
from npn.model.model import Model
from npn.model.order import class_order, listed_cells
from npn.model.origin import Origin, origin_entry, origin_in
from npn.model.ranges import Bounds, bounds_of_pairs
from npn.model.scores import Amount, Branch, FirstThatHolds, Leaf
from npn.model.summary import summary_text
from npn.model.units import Input, Unit
from npn.model.written import is_a_card, model_text, workings_text

pytestmark = pytest.mark.trusted

A, B, C = map(Flag, "abc")
SUM = Compare((("x", Fraction(1)), ("y", Fraction(2))), ">", Fraction(0))
POINTS = ((2, A), (3, B))
XY = (Field("x", "integer"), Field("y", "integer"))
ONE, ZERO = Leaf(Fraction(1)), Leaf(Fraction(0))


@pytest.mark.parametrize(
    ("conditions", "size"),
    [
        ([Not(A)], 1),
        ([Switch(A, B, C)], 3),
        ([cut("x", ">", Fraction(1))], 1),
        ([SUM], 3),
        ([all_of(A, B)] * 2, 4),
        ([any_of(A, B)] * 2, 4),
        ([at_least(2, A, B, C)] * 2, 3),
        ([all_of(A, B, C), at_least(2, A, B, C), all_of(A, B, C)], 9),
        ([Count(POINTS, 1), Count(POINTS, 3)], 4),
    ],
)
def test_the_size_counts_conditions_and_weights_and_a_table_once(conditions, size):
    assert size_of(*conditions) == size


@pytest.mark.parametrize("condition", [Not(A), Count(POINTS, 3), Switch(A, B, C), A])
def test_a_condition_is_put_together_again_from_its_children(condition):
    assert with_children(condition, children(condition)) == condition
    assert not is_and(condition)
    assert not is_or(condition)


def test_a_sum_reads_all_its_columns():
    assert columns_of(SUM) == ("x", "y")


def amounts(*terms):
    tests = {"t": cut("x", ">=", Fraction(2)), "other": cut("y", ">=", Fraction(2))}
    units = (Unit("u", {"t": 1}, 1), Unit("v", {"u": 1}, 1), Unit("w", {"other": 1}, 1))
    return Model(XY, tests, units, Amount(), (terms,))


def test_one_term_keeps_just_the_parts_that_it_needs():
    term = Branch("v", ONE, ZERO)
    alone = amounts(term, Branch("w", ONE, ZERO)).only(term)
    assert (list(alone.tests), [unit.name for unit in alone.units]) == (["t"], ["u", "v"])
    assert alone.predict([[1, 0], [2, 0]]).tolist() == [0, 1]


def test_an_outline_has_the_columns_of_a_terms_branches():
    model = amounts(Branch("other", Branch("t", ONE, ZERO), ZERO))
    assert model.outlines_of_terms == [[["x", "y"]]]


def test_a_test_that_only_a_branch_reads_is_not_worked_out_for_all_rows():
    model = replace(amounts(Branch("t", ONE, ZERO)), units=())
    table = model.schema.table_of([[2, 2]], model.names)
    assert set(model.evaluator.signals(table)) == {"x", "y"}


def test_a_cell_that_only_a_unit_reads_is_read():
    model = Model(XY, {}, (Unit("u", {"y": 1}, 2),), FirstThatHolds(("u",), (True, False)))
    assert list(model.schema_read.fields) == ["y"]
    assert model.classes == [False, True]
    assert model.answer_at({"y": 2}) == (True, [])


def test_only_a_stand_in_refuses_to_guess_an_amount():
    model = amounts(Branch("t", ONE, ZERO))
    assert model.predict([[1.5, 0]]).tolist() == [0]
    with pytest.raises(InvalidInput):
        replace(model, origin=Origin("recovered", "f")).predict([[1.5, 0]])


@pytest.mark.parametrize("amount", ["0.3", "3e-7", "3e-21", "1000.3"])
def test_an_amount_loses_the_digits_that_are_mere_error(amount):
    third = Fraction(amount) / 3
    for parts in ([1, 2], [1, 1, 1], [7, -4]):
        model = amounts(*(Leaf(third * each) for each in parts))
        assert model.predict([[0, 0]]).tolist() == [float(amount)]


def test_a_model_that_nobody_wrote_is_summed_up_if_it_has_scores():
    model = replace(amounts(Branch("t", ONE, ZERO)), units=())
    assert model_text(model) == summary_text(model)
    assert not is_a_card(model)
    truth = truth_model(XY, cut("x", ">=", Fraction(2)))
    assert workings_text(truth, {"x": 2, "y": 0}).split()[:2] == ["yes", "x"]
    with pytest.raises(InvalidInput):
        model_text(truth)


def test_bounds_that_follow_from_the_model_alone_are_not_written():
    schema = truth_model([Field("k", "category", ("a", "b"))], all_of()).schema
    assert bounds_json(taken_by(Bounds(), schema, [], []), schema) == {}


@pytest.mark.parametrize("key", ["on_real_rows", "on_mixed_rows"])
def test_a_bad_agreement_is_named(key):
    document = origin_entry(Origin("learned", "f"), [])
    document["origin"][key] = {"right": 2, "rows": 1}
    with pytest.raises(InvalidInput, match=rf"{key}\b"):
        origin_in(document, [])


def giving(*classes):
    return Model(XY, {}, (), FirstThatHolds(("x",) * (len(classes) - 1), classes))


def test_blanks_round_a_listed_class_go_unless_it_has_them():
    model = giving("a, b", " c", "d", 1)
    assert class_order(model, 'd , "a, b", " c", 1') == ["d", "a, b", " c", 1]
    assert listed_cells("a\nb") == []


@pytest.mark.parametrize(("classes", "listed"), [(("a", "b"), "a"), ((1, "1"), "1")])
def test_an_order_must_name_each_class_once(classes, listed):
    with pytest.raises(InvalidInput):
        class_order(giving(*classes), listed)


def test_an_array_is_no_end_of_a_range():
    with pytest.raises(InvalidInput):
        bounds_of_pairs([Input("x")], {"x": (np.array([1, 2]), None)}, "given")
