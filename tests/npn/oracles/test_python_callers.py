"""What a function or a model is given by a caller in Python, and which values it is never given."""

from dataclasses import replace
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import npn
from npn.data.containers import sample_of
from npn.data.table import Table
from npn.model.origin import Origin
from npn.oracles.binding import bind, bind_given
from npn.oracles.choice import NamedOracle, model_oracle, python_oracle
from npn.oracles.fitted import predictor
from npn.oracles.rows import RowOracle, row_oracle
from tests.refusals import refused_naming

pytestmark = pytest.mark.trusted

ROWS = pd.DataFrame({"n": [3, 9], "m": [4, 5]})
OVER_FIVE = npn.Network([npn.Input("n", "integer")], [npn.Unit("u", {"n": 1}, 6)], "u")


def labels(binding):
    box = RowOracle(binding)
    return box.labels(map(box.sample.row, range(box.sample.height)))


def test_a_model_gets_a_batch_and_its_second_class_is_1():
    def predict(n):
        return np.where(np.asarray(n)[:, 0] > 5, "high", "calm")

    model = SimpleNamespace(predict=predict, classes_=np.array(["calm", "high"]))
    assert labels(bind_given(ROWS, model, print)) == [False, True]
    assert labels(bind(sample_of(ROWS), python_oracle(model, "box", ["n"], batch=False), print))[1]
    assert predictor(model, in_bits=False)([[9]]).tolist() == ["high"]


def test_what_cannot_be_called_is_no_oracle():
    with refused_naming("function"):
        predictor(3, in_bits=True)


@pytest.mark.parametrize(
    "function", [lambda n: np.asarray(n)[:, 0] > 5, lambda n, m: n > 5], ids=["batch", "keywords"]
)
def test_a_learner_gives_a_batch_to_every_function_that_can_take_one(function):
    assert labels(bind_given(ROWS, function, print, for_learning=True)) == [False, True]


def test_a_learner_keeps_only_the_columns_that_are_read():
    assert list(bind_given(ROWS, OVER_FIVE, print, for_learning=True).columns) == ["n"]


def test_the_columns_of_a_frame_never_go_by_position():
    with refused_naming("'n'"):
        bind_given(ROWS[["m"]], OVER_FIVE, print, for_learning=True)


def test_a_stand_in_does_not_guess_as_an_oracle_either():
    table, model = Table({"n": np.array([5.5])}, 1), npn.load_model(OVER_FIVE)
    assert model_oracle(model, None).black_box(table).tolist() == [False]
    with refused_naming("guess"):
        model_oracle(replace(model, origin=Origin("learned", "the-box")), None).black_box(table)


def bound_to_categories(cells, known):
    oracle = NamedOracle(print, ["kind", "n"], categories={"kind": known})
    return bind(sample_of(ROWS.assign(kind=cells)), oracle, print)


def test_a_column_must_have_one_of_the_models_categories_unless_it_is_bits_or_empty():
    with refused_naming("'kind'", "'a'"):
        bound_to_categories(["x", "y"], ["a", "b"])
    for cells in (["a", "y"], [True, False], [None, None]):
        assert "n" in bound_to_categories(cells, ["a", "b"]).columns


def test_nothing_is_asked_between_two_numbered_categories():
    form = bound_to_categories([10, 20], [10, 20]).handover.forms["kind"]
    assert form.nearest(np.array([10, 19])).tolist() == [10, 20]


@pytest.mark.parametrize(("dtype", "value"), [("int8", 300), ("int64", 2**70), ("float32", 10**50)])
def test_a_value_that_the_column_cannot_hold_is_never_passed_on(dtype, value):
    box = row_oracle(lambda n: n > 5, "box", pd.DataFrame({"n": [3, 9]}, dtype=dtype))
    assert box.can_take({"n": Fraction(100)})
    assert not box.can_take({"n": Fraction(value)})
    with refused_naming("cannot hold", error=npn.OracleError):
        box.label({"n": Fraction(value)})
