"""XGBoost's and LightGBM's models are read exactly, as objects and as files."""

import json
import pickle
import sys
from dataclasses import replace
from functools import cache

import cloudpickle
import lightgbm
import numpy as np
import pandas as pd
import pytest
import xgboost
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import npn
from npn.formats.fitted import lightgbm_text, trees, xgboost_document
from npn.formats.fitted.checking import check_against_library
from npn.formats.fitted.floats import above, below
from npn.formats.load import IsABlackBox
from npn.model.library import TooClose

pytestmark = pytest.mark.trusted

XGBOOST = {"n_estimators": 4, "max_depth": 3, "n_jobs": 1, "enable_categorical": True}
LIGHTGBM = {"n_estimators": 4, "num_leaves": 7, "n_jobs": 1, "verbose": -1}
LIGHTGBM |= {"min_child_samples": 3, "min_data_per_group": 3}
FOREST = {"boosting_type": "rf", "subsample": 0.7, "subsample_freq": 1}

# The library, the target, the form of the rows, and further settings.
KINDS = {
    **{
        f"{library} {target} {form}": (library, target, form, {})
        for library in ("xgboost", "lightgbm")
        for target in ("two", "three", "amount")
        for form in ("array", "frame")
    },
    "xgboost codes": ("xgboost", "amount", "array", {"feature_types": [*"qqqcc"]}),
    "xgboost zero is missing": ("xgboost", "two", "array", {"missing": 0.0}),
    "xgboost two is missing": ("xgboost", "amount", "array", {"missing": 2}),
    "xgboost parallel": ("xgboost", "three", "frame", {"num_parallel_tree": 2, "subsample": 0.7}),
    "xgboost softmax": ("xgboost", "three", "array", {"objective": "multi:softmax"}),
    "xgboost raw": ("xgboost", "two", "array", {"objective": "binary:logitraw"}),
    "xgboost hinge": ("xgboost", "two", "array", {"objective": "binary:hinge"}),
    "xgboost base": ("xgboost", "two", "array", {"base_score": 0.03}),
    "xgboost absolute": ("xgboost", "amount", "array", {"objective": "reg:absoluteerror"}),
    "xgboost pruned": (
        "xgboost",
        "amount",
        "array",
        {"tree_method": "exact", "gamma": 20, "enable_categorical": False},
    ),
    "lightgbm codes": ("lightgbm", "amount", "array", {"categorical_column": [3, 4]}),
    "lightgbm zero is missing": ("lightgbm", "amount", "frame", {"zero_as_missing": True}),
    "lightgbm nothing is missing": ("lightgbm", "two", "array", {"use_missing": False}),
    "lightgbm forest": ("lightgbm", "amount", "frame", FOREST),
    "lightgbm voting forest": ("lightgbm", "three", "frame", FOREST),
    "lightgbm sigmoid": ("lightgbm", "two", "array", {"sigmoid": 0.3}),
    "lightgbm dart": ("lightgbm", "two", "array", {"boosting_type": "dart"}),
    "lightgbm stumps": ("lightgbm", "two", "array", {"min_child_samples": 1000}),
}


def sample(seed, form="frame", height=200):
    random = np.random.default_rng(seed)
    income = np.where(random.random(height) < 0.15, np.nan, random.normal(size=height))
    debt, age = random.integers(-2, 4, height) * 1.0, random.random(height) * 1e6
    town, size = random.integers(0, 4, height), random.integers(0, 3, height)
    amount = np.nan_to_num(income, nan=2) + (debt == 0) * 2 - (debt < 0) + age / 5e5
    amount += 2 * (town % 2) - 2 * (size == 1)
    targets = {"amount": amount, "two": (amount > 2) * 1, "three": np.digitize(amount, [1, 3])}
    if form == "array":
        return np.column_stack([income, debt, age, town, size]), targets
    town[:10] = -1
    towns = pd.Categorical.from_codes(town, ["Ulm", "Bad Ems", "Kiel", "Aue"])
    columns = {"net income": income, "debt": debt, "age": age, "town": towns}
    return pd.DataFrame(columns | {"size": pd.Categorical(size * 2 + 5)}), targets


def fit(library, target, form, settings, seed=0):
    rows, targets = sample(seed, form)
    if library == "xgboost":
        kind = xgboost.XGBRegressor if target == "amount" else xgboost.XGBClassifier
        return kind(**XGBOOST | settings).fit(rows, targets[target])
    kind = lightgbm.LGBMRegressor if target == "amount" else lightgbm.LGBMClassifier
    settings = LIGHTGBM | settings
    codes = settings.pop("categorical_column", "auto")
    return kind(**settings).fit(rows, targets[target], categorical_feature=codes)


@cache
def fitted(name):
    return fit(*KINDS[name], seed=list(KINDS).index(name))


def booster_of(estimator):
    return estimator.get_booster() if hasattr(estimator, "get_booster") else estimator.booster_


def saved(estimator, folder):
    is_xgboost = hasattr(estimator, "get_booster")
    path = folder / ("model.json" if is_xgboost else "model.txt")
    (estimator if is_xgboost else estimator.booster_).save_model(path)
    return path


def margins(estimator, rows):
    if hasattr(estimator, "get_booster"):
        return estimator.predict(rows, output_margin=True)
    return estimator.predict(rows, raw_score=hasattr(estimator, "classes_"))


def without_library(model):
    return replace(model, library=replace(model.library, ask=None))


@pytest.mark.parametrize("name", KINDS)
def test_each_kind_answers_as_its_library_does(name, tmp_path):
    """Each load is also checked at the cut-offs."""
    estimator, (library, _, form, settings) = fitted(name), KINDS[name]
    rows, _ = sample(99, form)
    sources = [estimator]
    if "missing" not in settings:  # only the estimator knows that
        sources += [saved(estimator, tmp_path)] + [booster_of(estimator)] * ("raw" not in name)
    for source in sources:
        model = npn.load_model(source)
        assert model.library.name.lower() == library
        assert model.predict(rows).tolist() == estimator.predict(rows).tolist()
        assert model.score(rows).tolist() == margins(estimator, rows).tolist()
        error = max(float(each.constant) for each in model.library.rounding)
        assert abs(without_library(model).score(rows) - model.score(rows)).max() <= error < 1e-4


@pytest.mark.parametrize("name", ["xgboost amount array", "lightgbm amount array"])
@pytest.mark.parametrize("step", [above, below])
def test_a_cut_off_that_is_off_by_one_double_is_noticed(name, step, monkeypatch):
    exactly = trees.Builder.cut_after
    monkeypatch.setattr(
        trees.Builder, "cut_after", lambda own, x, last, **how: exactly(own, x, step(last), **how)
    )
    with pytest.raises(IsABlackBox, match="another answer"):
        npn.load_model(fitted(name))


@pytest.mark.parametrize("name", ["xgboost amount frame", "lightgbm amount frame"])
def test_a_wrong_way_for_empty_cells_is_noticed(name, monkeypatch):
    monkeypatch.setattr(xgboost_document, "less_than", lambda k, x, y: trees.less_than(k, x, not y))
    monkeypatch.setattr(lightgbm_text, "at_most", lambda k, x, y: trees.at_most(k, x, not y))
    with pytest.raises(IsABlackBox, match="another answer"):
        npn.load_model(fitted(name))


def test_a_wrong_class_is_noticed():
    model = npn.load_model(fitted("lightgbm two array"))
    with pytest.raises(npn.InvalidInput, match="another answer"):
        check_against_library(replace(model, read_out=replace(model.read_out, cut_off=9)))


def test_an_unseen_category_is_treated_as_by_the_library():
    rows, _ = sample(5)
    rows["town"] = pd.Categorical(["Rome", "Ulm ", "Kiel", None] * 50)
    estimator = fitted("lightgbm amount frame")
    scores = without_library(npn.load_model(estimator)).score(rows)
    assert scores == pytest.approx(estimator.predict(rows))
    with pytest.raises(npn.InvalidInput, match="no category 'Rome'"):
        npn.load_model(fitted("xgboost amount frame")).predict(rows)


def test_an_ordered_category_is_found_among_the_columns():
    rows, targets = sample(1)
    rows["town"] = rows["town"].cat.as_ordered()
    estimator = lightgbm.LGBMRegressor(**LIGHTGBM).fit(rows, targets["amount"])
    assert npn.load_model(estimator).predict(rows).tolist() == estimator.predict(rows).tolist()


def test_classes_are_the_librarys_own():
    rows, targets = sample(1)
    estimator = lightgbm.LGBMClassifier(**LIGHTGBM).fit(rows, np.array(["y", "n"])[targets["two"]])
    assert npn.load_model(estimator).predict(rows).tolist() == estimator.predict(rows).tolist()


def test_early_stopping_counts_where_the_library_counts_it(tmp_path):
    (rows, targets), (other, _) = sample(1), sample(2)
    estimator = xgboost.XGBRegressor(**XGBOOST | {"n_estimators": 30}, early_stopping_rounds=3)
    estimator.fit(rows, targets["amount"], eval_set=[(other, targets["amount"])], verbose=False)
    best, whole = estimator.predict(rows), estimator.get_booster().inplace_predict(rows)
    assert best.tolist() != whole.tolist()
    with pytest.warns(UserWarning, match="best iteration"):
        of_file = npn.load_model(saved(estimator, tmp_path))
    for model, wanted in [(estimator, best), (of_file, best), (estimator.get_booster(), whole)]:
        scores = without_library(npn.load_model(model)).score(rows)
        assert scores == pytest.approx(wanted, abs=1e-5)


@pytest.mark.parametrize(
    ("library", "target", "settings", "named"),
    [
        ("xgboost", "two", {"booster": "dart"}, "dart"),
        ("xgboost", "two", {"booster": "gblinear", "max_depth": None}, "gblinear"),
        ("xgboost", "three", {"multi_strategy": "multi_output_tree"}, "multi_output_tree"),
        ("xgboost", "amount", {"objective": "survival:cox"}, "survival:cox"),
        ("lightgbm", "amount", {"linear_tree": True}, "linear_tree"),
        ("lightgbm", "amount", {"reg_sqrt": True}, "sqrt"),
        ("lightgbm", "three", {"objective": "multiclassova"}, "multiclassova"),
    ],
)
def test_what_cannot_be_read_is_named(library, target, settings, named, tmp_path):
    estimator = fit(library, target, "array", settings)
    for source in (estimator, saved(estimator, tmp_path)):
        with pytest.raises(IsABlackBox, match=named):
            npn.load_model(source)


@pytest.mark.parametrize("name", ["xgboost three frame", "lightgbm three frame"])
def test_a_file_loads_without_its_library(name, tmp_path, monkeypatch):
    path, (rows, _) = saved(fitted(name), tmp_path), sample(3)
    wanted = fitted(name).predict(rows).tolist()
    copy = pickle.loads(cloudpickle.dumps(npn.load_model(path)))
    assert copy.predict(rows).tolist() == wanted
    monkeypatch.setitem(sys.modules, KINDS[name][0], None)
    model = npn.load_model(path)
    assert not model.can_settle_close_calls
    assert model.works_as(copy)
    assert model.predict(rows).tolist() == wanted


def test_only_the_library_labels_a_row_within_rounding_of_a_tie(tmp_path):
    path = saved(fitted("xgboost two array"), tmp_path)
    document = json.loads(path.read_text())
    document["learner"]["learner_model_param"]["base_score"] = "[5E-1]"
    for tree in document["learner"]["gradient_booster"]["model"]["trees"]:
        tree["split_conditions"] = [1e-9] * len(tree["left_children"])
    path.write_text(json.dumps(document))
    model, rows = npn.load_model(path), [[0] * 5]
    assert model.score(rows) > 0
    assert model.predict(rows).tolist() == [0]  # its probability rounds to a half
    with pytest.raises(TooClose, match="row 1"):
        without_library(model).predict(rows)


def test_unnamed_columns_go_by_position():
    rows, targets = sample(4, "array")
    estimator, frame = fitted("xgboost two array"), pd.DataFrame(rows, columns=[*"abcde"])
    model, wanted = npn.load_model(estimator), estimator.predict(rows).tolist()
    assert model.predict(frame).tolist() == wanted
    assert model.predict(frame.set_axis(model.names, axis=1).iloc[:, ::-1]).tolist() == wanted
    with pytest.warns(UserWarning, match="'label', is left out"):
        assert model.predict(frame.assign(label=targets["two"])).tolist() == wanted
    with pytest.raises(npn.InvalidInput, match="in order"):
        model.predict(frame.assign(label=0, more=0))


@pytest.mark.parametrize("name", ["model.pkl", "model.json"])
def test_a_pickle_is_never_loaded(name, tmp_path):
    (tmp_path / name).write_bytes(pickle.dumps(fitted("xgboost two array")))
    with pytest.raises(npn.InvalidInput, match=r"import joblib\n.*joblib\.load"):
        npn.load_model(tmp_path / name)


def test_a_python_file_may_name_a_model_but_not_a_function(tmp_path):
    path, code = saved(fitted("lightgbm two frame"), tmp_path), tmp_path / "mine.py"
    code.write_text(f"import lightgbm\nmodel = lightgbm.Booster(model_file={str(path)!r})\nf = abs")
    assert npn.load_model(f"{code}:model").works_as(npn.load_model(path))
    with pytest.raises(IsABlackBox):
        npn.load_model(f"{code}:f")


@pytest.mark.parametrize("is_in_a_pipeline", [False, True])
def test_an_estimator_with_constraints_by_name_is_read(is_in_a_pipeline):
    rows = pd.DataFrame({"a": np.arange(40.0), "b": np.arange(40.0) % 3})
    fitted = xgboost.XGBClassifier(**XGBOOST, monotone_constraints={"a": 1})
    if is_in_a_pipeline:
        fitted = make_pipeline(StandardScaler().set_output(transform="pandas"), fitted)
    fitted.fit(rows, (rows.a > 20).astype(int))
    assert list(npn.load_model(fitted).predict(rows)) == list(fitted.predict(rows))


def test_categories_that_may_be_another_columns_are_not_given_to_the_declared_one():
    numbers = np.random.default_rng(0).integers(0, 3, (2, 100))
    rows = pd.DataFrame({"n": numbers[0], "o": pd.Categorical(numbers[1], [2, 0, 1], True)})
    fitted = lightgbm.LGBMRegressor(**LIGHTGBM).fit(rows, numbers.sum(0), categorical_feature=["n"])
    with pytest.raises(IsABlackBox):
        npn.load_model(fitted)
