"""Rows, bounds and labels as SMT-LIB."""

from fractions import Fraction

import numpy as np
import pytest

import npn
from npn.oracles.rows import row_oracle
from npn_proofs.smt.models import ModelEncoder, _class_function
from npn_spec.language.rows import IntegerSymbol, Within, given_of
from tests.proofs.models.examples import INPUTS, model_and_row
from tests.proofs.solving.terms import solver
from tests.refusals import refused_naming

pytestmark = pytest.mark.trusted


@pytest.fixture
def encode():
    _class_function.cache_clear()
    return ModelEncoder({})


def test_each_cell_is_an_unknown_of_its_own_type(encode):
    _, p = model_and_row()
    changed = p.setting("age", IntegerSymbol("n"))
    assert [encode(each) for each in (p["sick"], p["age"], changed["age"], changed["dose"])] == [
        "boolean_1",
        "(to_real integer_2)",
        "(to_real integer_4)",
        "real_3",
    ]
    assert encode.script.lines == [
        "(declare-const boolean_1 Bool)",
        "(declare-const integer_2 Int)",
        "(declare-const real_3 Real)",
        "(declare-const integer_4 Int)",
    ]


@pytest.mark.parametrize(
    ("row", "is_within"),
    [
        ((1, 9, 0), True),
        ((1, -5, "1/2"), True),
        ((0, 9, 0), False),
        ((1, 10, 0), False),
        ((1, 9, "-1/9"), False),
        ((1, 9, "2/3"), False),
    ],
)
def test_bounds_include_their_ends_and_take_a_truth_as_0_or_1(encode, row, is_within):
    model, p = model_and_row(sick=(1, None), age=(None, 9), dose=(0, "1/2"))
    sick, age, dose = row
    changed = p.setting("sick", sick == 1).setting("age", age).setting("dose", Fraction(dose))
    encode.script.require(encode.Within(Within(given_of(model), changed)))
    assert (solver().propose(str(encode.script)) is not None) == is_within


def test_a_model_is_defined_once_over_the_inputs_that_it_reads(encode):
    unit = npn.Unit("u", {"age": 2, "sick": 3}, 7)
    model, p = model_and_row("m", npn.Network(INPUTS, [unit], "u"))
    assert [encode.Label(model(row)) for row in (p, p.setting("sick", True))] == [
        "(model_1 boolean_2 (to_int (to_real integer_3)))",
        "(model_1 true (to_int (to_real integer_3)))",
    ]
    assert [line for line in encode.script.lines if "define" in line] == [
        "(define-fun model_1 ((x0 Bool) (x1 Int)) Bool (>= (+ 0 (* 2 x1) (ite x0 3 0)) 7))"
    ]


def test_a_model_that_reads_nothing_is_a_constant(encode):
    model, p = model_and_row("m", npn.Network(INPUTS, [npn.Unit("u", {}, 0)], "u"))
    assert encode.Label(model(p)) == "model_1"
    assert encode.script.lines == ["(define-fun model_1 () Bool true)"]


def test_a_wide_unit_keeps_to_standard_smt_lib(encode, monkeypatch):
    monkeypatch.setattr("npn.model.smt._MAX_DIAGRAM_NODES", 0)
    inputs = [npn.Input(name, "boolean") for name in "abc"]
    model, p = model_and_row(
        "m", npn.Network(inputs, [npn.Unit("u", dict.fromkeys("abc", 1), 2)], "u")
    )
    encode(model(p))
    assert "(+ 0.0 (ite x0 1.0 0.0)" in encode.script.lines[0]


def test_a_black_box_has_no_formula(encode):
    model, p = model_and_row("box", row_oracle(lambda x0: x0, "box", np.array([[0], [1]])))
    with refused_naming("box", error=npn.Undecided):
        encode(model(p))
