"""What `predict` and `score` return: exact where floats would not be, and of the right type."""

import warnings
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

import npn
from npn import deadline
from npn.data.numbers import exact
from npn.data.table import Table
from npn.model import evaluation
from npn.model.conditions import Field, Flag, cut
from npn.model.formulas import Formulas
from npn.model.lowering import truth_model
from npn.model.model import Model
from npn.model.network.network import evaluate
from npn.model.order import class_order
from npn.model.origin import Origin
from npn.model.scores import Above, Amount, FirstThatHolds, Greatest, Leaf
from npn.model.smt import Session
from npn.model.written import model_of
from tests.refusals import refused_naming
from tests.small_rules import TIERS, affordable

pytestmark = pytest.mark.trusted

LEARNED = Origin("learned", "the-box")
FIELDS = (Field("x", "real"), Field("y", "real"))


def leaf(constant=0, **weights):
    return Leaf(Fraction(constant), tuple((x, Fraction(w)) for x, w in weights.items()))


def scoring(read_out, *scores):
    return Model(FIELDS, {}, (), read_out, scores)


def with_classes(*classes):
    """The row (x, y) gets the class at the position x."""
    tests = {f"t{k}": cut("x", "<=", Fraction(k)) for k in range(len(classes) - 1)}
    return Model(FIELDS, tests, (), FirstThatHolds(tuple(tests), classes))


@pytest.mark.parametrize(
    ("classes", "kind"),
    [((3, 5), "i"), ((0.5, 1.5), "f"), ((1, 1.5), "O"), (("a", "b"), "O"), ((-1, 2**63 + 1), "O")],
)
def test_classes_come_back_as_they_were_given(classes, kind):
    labels = with_classes(*classes).predict([[0, 0], [1, 0]])
    assert (labels.tolist(), labels.dtype.kind) == (list(classes), kind)


@pytest.mark.parametrize(
    ("terms", "row", "amount"),
    [
        ([leaf(1, x=2, y=3)], [5, 1], 14),
        ([leaf(1), leaf("1/2")], [5, 1], 1.5),
        ([leaf(x=1, y="1/2")], [5, 1], 5.5),
        ([leaf(x=1, y=1)], [5, 0.5], 5.5),
        ([leaf(x=1)], [2**60, 0], 2.0**60),
        ([leaf(x=1, y=-1)], [2**47 + 2**46, 2**47 + 2**46], 0.0),
    ],
)
def test_an_amount_is_an_integer_only_if_it_is_surely_that_one(terms, row, amount):
    rows = [dict(zip("xy", row, strict=True))]
    (given,) = scoring(Amount(), tuple(terms)).predict(rows).tolist()
    assert (given, type(given)) == (amount, type(amount))


def test_there_is_one_score_to_a_row_or_one_to_each_class():
    rows, first, second = [[1, 2], [3, 4], [5, 6]], (leaf(x=1),), (leaf(y=1),)
    assert scoring(Above(Fraction(0), (0, 1)), first).score(rows).tolist() == [1, 3, 5]
    assert scoring(Greatest((0, 1)), first, second).score(rows).tolist() == rows
    with refused_naming("no score"):
        with_classes(0, 1).score(rows)


@pytest.mark.parametrize(
    ("terms", "row"),
    [
        ([leaf("1/10"), leaf("2/10"), leaf("-3/10")], [0, 0]),
        ([leaf(x=1, y=-1)], [0.3, 0.1]),
        ([leaf(x=Fraction(1, 10**330))], [1e300, 0]),
        ([leaf(x=10**300)], [5e-324, 0]),
        ([leaf(Fraction(1, 10**330))], [0, 0]),
    ],
)
def test_the_error_of_a_score_is_within_its_bound(terms, row):
    model, point = scoring(Amount(), tuple(terms)), dict(zip("xy", map(exact, row), strict=True))
    ((value,),), ((error,),) = model.evaluator.scores(model.schema.table_of([row], "xy"))
    assert 0 < abs(Fraction(value) - model.outcome_at(point)) <= Fraction(error)


def test_only_a_close_row_is_worked_out_in_fractions(monkeypatch):
    worked_out, usual = [], evaluation.Evaluator._exact_scores

    def noting(self, signals, row):
        worked_out.append(row)
        return usual(self, signals, row)

    monkeypatch.setattr(evaluation.Evaluator, "_exact_scores", noting)
    model = scoring(Above(Fraction(1), (0, 1)), (leaf(x=1),))
    assert model.predict([[0.999, 0], [1, 0], [1.001, 0]]).tolist() == [0, 0, 1]
    assert worked_out == [1]


@pytest.mark.parametrize(("room", "heights"), [(1, [1] * 5), (5, [2, 2, 1]), (10, [5])])
def test_a_long_table_is_labelled_in_parts_that_fit_in_memory(monkeypatch, room, heights):
    seen, usual = [], evaluation.signal_columns

    def noting(units, table):
        seen.append(table.height)
        return usual(units, table)

    monkeypatch.setattr(evaluation, "signal_columns", noting)
    monkeypatch.setattr(evaluation, "_SIGNALS_AT_ONCE", room)
    labels = with_classes(3, 4).predict([[x, 0] for x in (0, 1, 1, 0, 1)])
    assert (labels.tolist(), seen) == ([3, 4, 4, 3, 4], heights)


def test_long_work_heeds_the_time_limit(monkeypatch):
    session, linear = Session(), scoring(Amount(), (leaf(x=1),))
    monkeypatch.setattr(evaluation, "_SIGNALS_AT_ONCE", 1)
    monkeypatch.setattr(deadline, "seconds_left", lambda: 0)
    for work in (
        lambda: with_classes(3, 4).predict([[0, 0], [1, 0]]),
        lambda: linear.predict([[0, 0]]),
        lambda: Formulas(session, linear, {}).term(leaf(1)),
    ):
        with pytest.raises(deadline.OutOfTime):
            work()


@pytest.mark.parametrize("may_be_empty", [False, True])
def test_a_denominator_of_0_is_warned_of(may_be_empty):
    fields = [Field("debt", "real"), Field("income", "real", may_be_empty=may_be_empty)]
    model = model_of(affordable(1)).over(fields)
    rows = [[1, 1], [1, None if may_be_empty else 2]]
    with warnings.catch_warnings(action="error"):
        model.predict(rows)
    with pytest.warns(UserWarning, match="row 3.*income"):
        model.predict([*rows, [1, 0]])


def test_a_table_of_inputs_must_have_bits_where_the_model_reads_bits():
    model = truth_model([Field("b", "boolean")], Flag("b"))
    with refused_naming("row 2", "'b'"):
        model.labels(Table({"b": np.array([1, 2])}, 2))


def test_a_flag_may_be_a_test_of_its_own():
    read_out = FirstThatHolds(("t",), ("on", "off"))
    model = Model((Field("b", "boolean"),), {"t": Flag("b")}, (), read_out)
    assert [model.outcome_at({"b": Fraction(bit)}) for bit in (0, 1)] == ["off", "on"]


def test_a_network_labels_a_table():
    network = npn.Network([npn.Input("x")], [npn.Unit("u", {"x": 1}, 2)], "u")
    assert evaluate(network, Table({"x": np.array([1, 2])}, 2)).tolist() == [False, True]


def test_a_model_gives_a_truth_only_if_all_its_classes_are_truths():
    assert with_classes(True, False).is_truth
    assert not with_classes(True, "unsure").is_truth


def test_a_model_is_a_key_though_its_parts_are_not():
    model = with_classes(0, 1)
    assert len({model, model, replace(model)}) == 2


def test_an_amount_has_no_class_to_choose():
    with pytest.raises(npn.InvalidInput, match=r"'high'.*\bamounts\b"):
        scoring(Amount(), ()).class_named("high")


def test_numbers_have_their_own_order_and_texts_the_one_that_is_listed():
    numbers = with_classes(3, 1, 2)
    assert class_order(numbers, None) == class_order(numbers, "1,2,3") == [1, 2, 3]
    with refused_naming("numbers"):
        class_order(numbers, "3,2,1")
    assert class_order(model_of(TIERS), "high,some,low") == ["high", "some", "low"]


def test_a_recovered_rule_has_no_order_of_its_own():
    assert model_of(TIERS).order
    assert model_of(replace(TIERS, origin=LEARNED)).order is None


def test_the_repr_of_a_model_leaves_out_its_parts():
    assert "t0" not in repr(with_classes(0, 1))


def test_a_guess_is_refused_only_where_that_is_asked_for(monkeypatch):
    model = replace(with_classes(3, 4), fields=(Field("x", "integer"),), origin=LEARNED)
    table = Table({"x": np.array([7.5, 0.5, 7.5])}, 3)
    assert model.evaluator.labels(table).tolist() == [4, 4, 4]
    with refused_naming("row 2", "0.5"):
        model.labels(table)
    linear = replace(model, read_out=Above(Fraction(2), (3, 4)), scores=((leaf(x=1),),))
    assert linear.labels(table).tolist() == [4, 3, 4]
    monkeypatch.setattr(deadline, "seconds_left", lambda: 0)
    with pytest.raises(deadline.OutOfTime):
        model.labels(table)


def test_an_empty_flag_is_off_whatever_stands_beside_its_mark():
    model = truth_model([Field("b", "boolean", may_be_empty=True)], Flag("b"))
    assert [model.outcome_at({"b": 1, "b is empty": mark}) for mark in (0, 1)] == [True, False]


def test_a_new_field_is_not_taken_for_the_signal_of_its_name():
    model = with_classes(3, 4).over([*FIELDS, Field("t0", "boolean")])
    assert model.predict([{"x": 0}, {"x": 1}]).tolist() == [3, 4]


def test_the_first_case_that_holds_wins_though_the_next_does_not_hold():
    tests = {"low": cut("x", "<", Fraction(0)), "high": cut("x", ">", Fraction(5))}
    model = Model(FIELDS, tests, (), FirstThatHolds(("low", "high"), (1, 2, 3)))
    session = Session()
    formulas = Formulas(session, model, {"x": session.number(-1)})
    assert [session.solve(formulas.gives(k)) is not None for k in (1, 2, 3)] == [True, False, False]


def test_a_comparison_that_would_grow_too_long_for_z3_is_refused():
    session = Session()
    weights = {f"x{k}": Fraction(1, 10**200 + k) for k in range(40)}
    with refused_naming("multiplied out"):
        session.fires(npn.Unit("u", weights, 0), dict.fromkeys(weights, session.fresh("real")))
