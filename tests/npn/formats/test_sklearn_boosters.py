"""XGBoost and LightGBM as the last step of a pipeline."""

import lightgbm
import numpy as np
import pandas as pd
import pytest
import xgboost
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MaxAbsScaler, OneHotEncoder

from npn.formats.fitted.checking import check_against_library
from npn.formats.fitted.features import Unreadable
from npn.formats.fitted.sklearn import read_estimator

pytestmark = [pytest.mark.trusted, pytest.mark.filterwarnings("ignore:X does not have valid")]

ROWS = np.array([[x, code] for code in range(4) for x in (-1, 0, 1e-36, 1, np.nan)])
AMOUNTS = [0, 5, 5, 1, 9] * 4


def xgb(**settings):
    return xgboost.XGBRegressor(n_estimators=1, n_jobs=1, reg_lambda=0, **settings)


def lgbm():
    return lightgbm.LGBMRegressor(n_estimators=1, n_jobs=1, min_child_samples=1, verbose=-1)


def columns(sparse_threshold):
    parts = ("passthrough", [0]), (OneHotEncoder(), [1])
    return make_column_transformer(*parts, sparse_threshold=sparse_threshold)


@pytest.mark.parametrize("booster", [xgb, lgbm])
@pytest.mark.parametrize("sparse_threshold", [0, 1])
def test_a_booster_sees_the_matrix_as_it_is_stored(booster, sparse_threshold):
    fitted = make_pipeline(columns(sparse_threshold), booster()).fit(ROWS, AMOUNTS)
    check_against_library(read_estimator(fitted), rows=40)


def test_xgboost_cannot_be_read_after_a_step_that_may_store_a_zero():
    fitted = make_pipeline(columns(1), MaxAbsScaler(), xgb()).fit(ROWS, AMOUNTS)
    with pytest.raises(Unreadable, match="sparse"):
        read_estimator(fitted)


def test_only_a_booster_by_itself_may_have_categories():
    rows = pd.DataFrame({"town": pd.Categorical(["x", "y"])})
    fitted = make_pipeline(FunctionTransformer(), xgb(enable_categorical=True)).fit(rows, [0, 1])
    assert read_estimator(fitted[-1]).fields[0].listed == ("x", "y")
    with pytest.raises(Unreadable, match="categories"):
        read_estimator(fitted)


def test_a_copy_of_the_booster_is_asked_on_one_thread(monkeypatch):
    fitted, threads = xgb().fit(ROWS, AMOUNTS).set_params(n_jobs=2), set()
    model, predict = read_estimator(fitted), xgboost.XGBModel.predict

    def counting(own, *rows, **settings):
        threads.add(own.n_jobs)
        return predict(own, *rows, **settings)

    monkeypatch.setattr(xgboost.XGBModel, "predict", counting)
    model.predict([[0.0, 0.0]])
    assert (threads, fitted.n_jobs) == ({1}, 2)
