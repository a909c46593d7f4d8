"""No case is left out in silence: neither a derived row, nor a row of a black box's sample."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import npn
from npn.model.conditions import Compare, Field, IsEmpty, OneOf
from npn.oracles.rows import row_oracle
from npn_proofs.cases.every_row import every_row_instance
from npn_proofs.cases.random_rows import real_row_instances
from npn_proofs.cases.row_views import labelled_rows
from npn_proofs.engines import arithmetic, sampled
from npn_proofs.engines.outcomes import Counterexample, Held
from npn_spec.language.case import record
from npn_spec.language.meaning import Instance
from tests.support import solver

pytestmark = pytest.mark.trusted

AGE, SMOKER = Field("age", "integer"), Field("smoker", "boolean", may_be_empty=True)
UNDER_70 = Compare((("age", Fraction(1)),), "<", Fraction(70))
YOUNG = npn.Rule([AGE, SMOKER], [(UNDER_70, True)], False)
UNKNOWN = npn.Rule([AGE, SMOKER], [(IsEmpty("smoker"), True)], False)
AGES = pd.DataFrame({"age": [18, 65, 40]})


def about(source, say, **options):
    def body(case):
        model = case.model(source, **options)
        return say(case, model, case.row("p", of=model))

    return record(body)


def outcomes(statement):
    found = [sampled.sample_rows(statement, 0)]
    if all(model.black_box is None for model in statement.models):
        found.append(arithmetic.prove(statement, solver()))
    return set(map(type, found))


def in_ten_years(case, model, p):
    return model(p).implies(model(p.setting("age", p["age"] + 10)))


def in_ten_years_if_within(case, model, p):
    case.given("within", model.within(p.setting("age", p["age"] + 10)))
    return in_ten_years(case, model, p)


@pytest.mark.parametrize(
    ("source", "within"), [(YOUNG, {"age": (18, 65)}), (lambda age: age < 70, AGES)]
)
def test_a_derived_row_is_judged_past_the_bounds_unless_the_claim_asks_for_less(source, within):
    assert outcomes(about(source, in_ten_years, within=within)) == {Counterexample}
    assert outcomes(about(source, in_ten_years_if_within, within=within)) == {Held}


def test_setting_copies_an_empty_truth():
    def own(case, model, p):
        return model(p) == model(p.setting("smoker", p["smoker"]))

    def other(case, model, p):
        return ~model(p.setting("smoker", case.row("q", of=model)["smoker"]))

    def negated(case, model, p):
        return ~model(p.setting("smoker", ~p["smoker"]))

    assert outcomes(about(UNKNOWN, own)) == outcomes(about(UNKNOWN, negated)) == {Held}
    assert outcomes(about(UNKNOWN, other)) == {Counterexample}


def test_an_empty_truth_is_false():
    def say(case, model, p):
        return model(p).implies(~p["smoker"]) & p.setting("smoker", True)["smoker"]

    assert outcomes(about(UNKNOWN, say)) == {Held}


def test_a_truth_that_may_be_empty_goes_into_no_cell_that_cannot_be():
    rule = npn.Rule([Field("sick", "boolean"), SMOKER], [], False)
    with pytest.raises(npn.InvalidInput, match="cannot be empty"):
        about(rule, lambda case, model, p: model(p.setting("sick", p["smoker"])))


@pytest.mark.parametrize("test", [lambda cell: cell is None, lambda cell: None is cell])
def test_python_cannot_ask_if_a_cell_is_none(test):
    with pytest.raises(npn.InvalidInput, match="is_empty"):
        about(UNKNOWN, lambda case, model, p: model(p) | test(p["smoker"]))


@pytest.mark.parametrize("cell", ["boat", None])
def test_a_derived_row_that_another_model_refuses_is_left_out_and_the_verdict_says_so(cell):
    wide = npn.Rule([Field("home", "category", ("own", "boat"), True)], [], False)
    owns = OneOf("home", ("own",))
    narrow = npn.Rule([Field("home", "category", ("own", "rent"))], [(owns, True)], False)

    def say(case, model, p):
        other = case.model(narrow)
        return other(p.setting("home", case.row("q", of=model)["home"]))

    statement = about(wide, say)
    assert "known to" in arithmetic.prove(statement, solver()).coverage.text
    point = {"home": Fraction(cell == "boat"), "home is empty": Fraction(cell is None)}
    assert labelled_rows(statement, Instance(None, {"p": point, "q": point})) == []


def test_a_black_box_is_not_asked_what_its_claim_does_not_ask():
    def box(age):
        assert age <= 65
        return age < 30

    def say(case, model, p):
        later = p.setting("age", p["age"] + 10)
        return model(p) & model.within(later).implies(model(later))

    case = Instance(None, {"p": {"age": Fraction(65)}})
    assert [each.name for each in labelled_rows(about(box, say, within=AGES), case)] == ["p"]


@pytest.mark.parametrize(
    ("column", "value"),
    [
        (np.array([1, 100], np.int8), 200),
        (np.array([1, 100], np.uint8), -1),
        (np.array([1, 100]), 2**70),
        (np.array([0.5, 100], np.float32), 10**60),
        (pd.Categorical([1, 5, 9]), 4),
    ],
)
def test_a_value_that_the_column_cannot_hold_is_an_error_and_no_pass(column, value):
    box = row_oracle(lambda rows: rows["x"].astype(float) > 3, "box", pd.DataFrame({"x": column}))
    assert not box.can_take({"x": Fraction(value)})
    with pytest.raises(npn.OracleError, match=r"model\.within"):
        box.label({"x": Fraction(value)})


def test_a_float32_column_rounds_a_derived_value():
    box = row_oracle(lambda x: x > 0.3, "box", pd.DataFrame({"x": np.float32([0.25, 1])}))
    assert box.label({"x": Fraction(1, 3)})


def test_every_row_of_the_sample_is_tried_as_each_chosen_row_and_asked_in_one_call():
    rows, calls = np.arange(3000).reshape(-1, 1) * 1.5, []

    def box(batch):
        calls.append(len(batch))
        return batch[:, 0] == 1.5 * 2345

    statement = about(box, lambda case, m, p: ~m(case.row("q", of=m)), within=rows)
    cases = list(real_row_instances(statement, 0))
    for name in "pq":
        assert {case.choices[name]["x0"] for case in cases} >= set(rows[:, 0])
    assert outcomes(statement) == {Counterexample}
    assert 3000 in calls


def test_the_sample_of_a_black_box_is_tried_on_the_rows_of_another_model():
    network = npn.Network([npn.Input("age", "integer")], [npn.Unit("u", {}, 1)], "u")
    ages = pd.DataFrame({"age": [0, 123_456, 999_999]})

    def say(case, model, p):
        return ~case.model(lambda age: age == 123_456, within=ages)(p)

    assert outcomes(about(network, say)) == {Counterexample}


def test_a_black_box_may_fail_on_a_real_row_that_the_premises_leave_out():
    def say(case, model, p):
        case.given("positive", p["x0"] > 0)
        return model(p)

    rows = np.array([[3.5], [0], [900]])
    assert outcomes(about(lambda x0: 1 / x0 > 0, say, within=rows)) == {Held}


def test_a_small_range_is_listed_from_its_first_integer_to_its_last():
    statement = about(lambda age: True, lambda case, model, p: model(p), within=AGES)
    ages = [case.choices["p"]["age"] for case in every_row_instance(statement)]
    assert ages == list(range(18, 66))


def test_a_sample_is_not_tried_as_a_row_with_other_columns():
    def say(case, model, p):
        other = case.model(lambda dose: dose > 1, within=pd.DataFrame({"dose": [0.5, 2.5]}))
        return model(p) | other(case.row("q", of=other))

    assert len(list(real_row_instances(about(lambda age: True, say, within=AGES), 0))) == 3 + 2


def test_a_vacuous_claim_about_two_models_says_that_one_may_not_know_the_rows():
    def say(case, model, p):
        case.given("old", p["age"] > 90)
        return case.model(UNKNOWN, within={"age": (18, 65)})(p)

    assert "unknown to a model" in arithmetic.prove(about(YOUNG, say), solver()).reason
