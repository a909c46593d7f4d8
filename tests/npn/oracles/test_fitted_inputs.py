"""The rows that a model gets, for each thing that it or its library's release may say of them."""

import sys
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import npn
from npn.data.containers import sample_of
from npn.data.table import Table
from npn.oracles import fitted
from npn.oracles.binding import bind_given
from npn.oracles.choice import given_oracle, oracle_at, python_oracle
from npn.oracles.fitted import FittedInputs, fitted_inputs, predictor
from npn.oracles.rows import RowOracle

pytestmark = pytest.mark.trusted


class Model(SimpleNamespace):
    def predict(self, rows):
        self.got = rows
        return np.array(getattr(self, "answers", [1] * len(rows)))


@pytest.fixture
def booster(monkeypatch):
    """It makes what passes for a booster of a library."""

    def make(library, **attributes):
        kind = type("Booster", (Model,), {})
        monkeypatch.setitem(sys.modules, library, SimpleNamespace(Booster=kind))
        return kind(**attributes)

    return make


def of_lightgbm(booster, params, lists, **others):
    return booster(
        "lightgbm",
        feature_name=lambda: ["n", "kind"],
        dump_model=lambda **_: {"objective": "binary"},
        params=params,
        pandas_categorical=lists,
        **others,
    )


@pytest.mark.parametrize(
    ("params", "lists", "categories"),
    [
        ({}, None, {}),
        ({"categorical_column": [1]}, [["a"]], {"kind": ["a"]}),
        ({"categorical_feature": ["kind"]}, [["a"]], {"kind": ["a"]}),
        ({"categorical_column": [1]}, [["low", "high"], ["a"]], {}),
    ],
)
def test_lightgbms_categories_count_only_if_it_is_clear_whose_they_are(
    booster, params, lists, categories
):
    assert fitted_inputs(of_lightgbm(booster, params, lists)).categories == categories


@pytest.mark.parametrize(("known", "kind"), [(["a"], "object"), ([7], "number")])
def test_only_categories_that_are_texts_go_as_texts(booster, known, kind):
    model = of_lightgbm(booster, {"categorical_column": [1]}, [known])
    assert python_oracle(model, "box", [], batch=True).types["kind"] == kind


def test_an_even_chance_is_the_first_class(booster):
    model = of_lightgbm(booster, {}, None, answers=[0.5, 0.51])
    assert predictor(model, in_bits=True)([0, 0]).tolist() == [False, True]


def listing(lists):
    return {"get_categories": lambda **_: SimpleNamespace(to_arrow=lambda: lists)}


A_LIST = listing([("kind", SimpleNamespace(to_pylist=lambda: ["a"]))])


@pytest.mark.parametrize(
    ("types", "methods", "has_pyarrow", "categories"),
    [
        (["c"], A_LIST, True, {"kind": ["a"]}),
        (["c"], A_LIST, False, {}),
        (["c"], {}, True, {}),
        (["c"], listing(None), True, {}),
        (None, A_LIST, True, {}),
    ],
)
def test_xgboost_is_asked_for_categories_only_if_it_has_some_and_can_list_them(
    booster, monkeypatch, types, methods, has_pyarrow, categories
):
    monkeypatch.setattr(fitted, "find_spec", lambda _: has_pyarrow)
    model = booster("xgboost", feature_names=["kind"], feature_types=types, **methods)
    assert fitted_inputs(model).categories == categories


def test_a_predict_method_has_the_classes_of_its_model():
    model = Model(classes_=["calm", "high"], answers=["high", "calm"])
    assert predictor(model.predict, in_bits=True)([0, 0]).tolist() == [True, False]


@pytest.mark.parametrize(
    ("cells", "dtype"), [([1, 0.5], float), (["a", "b"], object), ([1, "a"], object)]
)
def test_an_empty_cell_is_nan(cells, dtype):
    table = Table({"x": np.array([*cells, None], object)}, 3)
    column = FittedInputs(["x"]).frame(table).x.to_numpy()
    assert (column[:2].tolist(), np.isnan(column[2]), column.dtype) == (cells, True, dtype)


FRAME = pd.DataFrame({"n": [3, 9], "the kind": ["a", "b"]})


def takes_own_rows(model, rows):
    is_frame = isinstance(rows, pd.DataFrame)
    options = {"is_frame": is_frame, "prefers_batch": False}
    return given_oracle(model, "box", sample_of(rows), None, **options).takes_own_rows


@pytest.mark.parametrize(
    ("names", "rows", "expected"),
    [
        (["n"], FRAME, True),
        (["n", "the_kind"], FRAME, True),
        (["N"], FRAME, False),
        (["n"], [{"n": 3}], False),
    ],
)
def test_a_model_gets_the_callers_own_frame_only_if_it_knows_those_names(names, rows, expected):
    assert takes_own_rows(Model(feature_names_in_=names), rows) == expected


def test_our_own_models_and_those_with_categories_never_get_the_callers_frame(booster):
    assert not takes_own_rows(
        npn.Network([npn.Input("n")], [npn.Unit("u", {"n": 1}, 6)], "u"), FRAME
    )
    model = of_lightgbm(booster, {"categorical_column": [1]}, [["a"]])
    assert not takes_own_rows(model, FRAME.set_axis(["n", "kind"], axis=1))


def test_a_model_that_can_also_be_called_gets_its_batch_through_predict():
    class Callable(Model):
        def __call__(self, n):
            raise NotImplementedError

    model = Callable()
    RowOracle(bind_given(FRAME, model, print))
    assert isinstance(model.got, pd.DataFrame)


def test_a_pickle_with_a_colon_in_its_path_is_not_taken_for_a_module():
    with pytest.raises(npn.InvalidInput, match="joblib"):
        oracle_at("C:model.pkl", [])
