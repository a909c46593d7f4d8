"""Models that scikit-learn fits are read exactly, or not at all."""

import math
import pickle
import random
from dataclasses import replace
from fractions import Fraction

import lightgbm
import numpy as np
import pandas as pd
import pytest
import xgboost
from sklearn import ensemble, linear_model, svm, tree
from sklearn.compose import ColumnTransformer, make_column_selector, make_column_transformer
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    MaxAbsScaler,
    MinMaxScaler,
    OneHotEncoder,
    OrdinalEncoder,
    RobustScaler,
    StandardScaler,
)

from npn.errors import InvalidInput
from npn.formats.fitted.checking import check_against_library
from npn.formats.fitted.features import Unreadable
from npn.formats.fitted.sklearn import ESTIMATORS, read_estimator
from npn.formats.fitted.sklearn_steps import MOST_HOT
from npn.model.bounds import refused_cells, sample_bounds, table_of
from npn.model.common_rows import common_fields
from npn.model.conditions import Compare, Field
from npn.model.ranges import Bounds
from npn.model.scores import Above, term_at

pytestmark = [pytest.mark.trusted, pytest.mark.filterwarnings("ignore")]

KINDS = [*ESTIMATORS, "XGBClassifier", "XGBRegressor", "LGBMClassifier", "LGBMRegressor"]
SMALL = {"n_estimators": 3, "max_depth": 4, "min_samples_leaf": 2, "max_iter": 4, "cv": 2}
TEXTS = ["town", "job"]


def people(seed, height=60):
    rng = np.random.default_rng(seed)
    rows = pd.DataFrame(
        {
            "pay": rng.normal(0, 10.0 ** rng.integers(-3, 6), height),
            "age": rng.integers(-1, 9, height).astype(float),
            "town": rng.choice(["a", "b", "c", "?"], height, p=[0.5, 0.3, 0.05, 0.15]),
            "job": rng.choice(["x", "y"], height),
            "code": rng.choice([0, 2, 3, 7], height),
            "owns": rng.random(height) < 0.5,
        }
    ).astype(dict.fromkeys(TEXTS, object))
    for name in ("age", "town"):
        rows.loc[rng.random(height) < 0.2, name] = math.nan
    return rows


def estimator_of(kind, seed=0):
    if kind.startswith("XGB"):
        return getattr(xgboost, kind)(n_estimators=3, max_depth=3, n_jobs=1)
    if kind.startswith("LGBM"):
        return getattr(lightgbm, kind)(n_estimators=3, min_child_samples=5, n_jobs=1, verbose=-1)
    (made,) = {getattr(x, kind)() for x in (ensemble, linear_model, svm, tree) if hasattr(x, kind)}
    settings = SMALL | {"random_state": seed, "Cs": 2}
    return made.set_params(**{k: x for k, x in settings.items() if k in made.get_params()})


def steps_of(rng, kind):
    def scaler():
        flip = rng.random() < 0.5
        scalers = StandardScaler(with_mean=flip), RobustScaler(with_scaling=flip), "passthrough"
        return rng.choice([*scalers, MinMaxScaler((-1, 3), clip=flip), MaxAbsScaler()])

    def encoder():
        if rng.random() < 0.3:
            unknown = {"handle_unknown": "use_encoded_value", "unknown_value": -1}
            return OrdinalEncoder(encoded_missing_value=-2, **rng.choice([{}, unknown]))
        return OneHotEncoder(
            drop=rng.choice([None, "first", "if_binary"]),
            handle_unknown=rng.choice(["error", "ignore", "infrequent_if_exist"]),
            min_frequency=rng.choice([None, 12]),
            sparse_output=rng.random() < 0.5,
        )

    numbers = [scaler(), SimpleImputer(add_indicator=rng.random() < 0.5), scaler()]
    if rng.random() < 0.3:
        numbers.insert(2, SimpleImputer(missing_values=-1, add_indicator=True))
    takes_nan = any(each in kind for each in ("Tree", "Forest", "Hist", "XGB", "LGBM"))
    is_dense = "Hist" in kind or rng.random() < 0.5
    if takes_nan and is_dense and rng.random() < 0.6:
        numbers = [scaler()]
    fills = [
        SimpleImputer(strategy="most_frequent", add_indicator=False),
        SimpleImputer(strategy="constant", fill_value="none"),
        "passthrough",
    ]
    columns = ColumnTransformer(
        [
            (
                "numbers",
                make_pipeline(*numbers, "passthrough"),
                rng.choice([["pay", "age"], [0, 1]]),
            ),
            ("texts", make_pipeline(rng.choice(fills), encoder()), TEXTS),
            ("codes", encoder(), rng.choice([["code", "owns"], ["code", "job"], ["owns"]])),
            ("again", scaler(), rng.choice([["code"], ["pay"], []])),
        ],
        remainder=rng.choice(["drop", "passthrough"]),
        sparse_threshold=0 if is_dense else 1,
        transformer_weights=rng.choice([None, {"numbers": -0.3}]),
    )
    if "XGB" in kind and not is_dense:
        return [columns]
    return [columns, rng.choice(["passthrough", StandardScaler(with_mean=False)])]


def targets(rng, estimator, height):
    kind = estimator.__sklearn_tags__().estimator_type
    if kind == "regressor":
        return [rng.gauss(3, 10) for _ in range(height)]
    classes = rng.choice([[0, 1], ["no", "yes"], [3, 5, 9]])
    if isinstance(estimator, xgboost.XGBModel):
        classes = range(len(classes))
    return [rng.choice(classes) for _ in range(height)]


def cells_to_try(model, field):
    cells = [math.nan] * field.may_be_empty
    if field.type == "boolean":
        return [*cells, 0.0, 1.0]
    if field.categories:
        return cells + list(field.listed) + ["unseen"] * field.takes_others
    tests = [x for x in model.tests.values() if isinstance(x, Compare)]
    bounds = [float(x.bound) for x in tests if x.weights[0][0] == field.name]
    near = [math.nextafter(x, side) for x in bounds for side in (-math.inf, x, math.inf)]
    return [*cells, 0.0, -1.0, 1e9, *near]


def probes(model, rows, each=6):
    """Real rows, with one cell at or beside a cut-off, empty, or of each category."""
    rng, records = random.Random(0), rows.to_dict("records")
    changes = [
        (x.name, cell) for x in model.schema_read.fields.values() for cell in cells_to_try(model, x)
    ]
    changed = [{**row, k: cell} for k, cell in changes for row in rng.sample(records, each)]
    frame = pd.DataFrame(records + changed, dtype=object)
    for name in rows:
        if rows[name].dtype.kind in "biuf":
            frame[name] = frame[name].where(frame[name] != "unseen", 77).astype(float)
    return frame


def disagreements(model, fitted, frame):
    """The number of rows on which the library's score, or its class away from a tie, is another."""
    rows = frame.to_numpy() if model.fields[0].is_unnamed else frame
    table = model.schema_read.table_of(rows, model.names)
    scores, slack = model.evaluator.scores(table)
    for error, bound in zip(slack, model.library.rounding, strict=True):
        error += float(bound.constant)
        error += sum(float(w) * np.abs(table.columns[x].astype(float)) for x, w in bound.weights)
    labels, classes = fitted.predict(rows), model.read_out.classes
    if classes and model.library.name != "scikit-learn":
        margin = "output_margin" if model.library.name == "XGBoost" else "raw_score"
        theirs = fitted.predict(rows, **{margin: True})
    elif hasattr(fitted, "decision_function") or not classes:
        theirs = fitted.decision_function(rows) if classes else labels
    else:
        theirs = fitted.predict_proba(rows)[:, len(classes) == 2 :]
    theirs = theirs.reshape(len(rows), -1).T.astype(float)
    asked = model.library_answers(table)
    assert asked.scores == pytest.approx(theirs, rel=1e-9, abs=1e-9 * np.abs(theirs).max())
    is_wrong = (np.abs(theirs - scores) > slack).any(axis=0)
    if classes:
        if isinstance(model.read_out, Above):
            is_clear = np.abs(scores[0] - float(model.read_out.cut_off)) > slack[0]
        else:
            is_clear = (scores + slack >= (scores - slack).max(axis=0)).sum(axis=0) == 1
        is_wrong |= is_clear & (model.predict(rows) != labels)
        is_wrong |= is_clear & (np.array(classes)[asked.positions] != labels)
    return is_wrong.sum()


def agreeing_model(fitted, rows):
    model = read_estimator(fitted)
    check_against_library(model, rows=100)
    assert disagreements(model, fitted, probes(model, rows)) == 0
    return model


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("kind", KINDS)
def test_a_random_pipeline_is_read_exactly(kind, seed):
    rng, last = random.Random(f"{kind} {seed}"), estimator_of(kind, seed)
    rows = people(rng.randrange(10**6))
    fitted = make_pipeline(*steps_of(rng, kind), last).fit(rows, targets(rng, last, len(rows)))
    agreeing_model(fitted, rows)


@pytest.mark.parametrize("kind", ["RandomForestClassifier", "GradientBoostingRegressor", "Ridge"])
def test_an_array_of_float32_gives_columns_by_position(kind):
    rows, last = people(1)[["pay", "code"]].astype(np.float32), estimator_of(kind)
    fitted = make_pipeline(StandardScaler(), last)
    fitted.fit(rows.to_numpy(), np.float32(rows.pay > rows.code))
    model = agreeing_model(fitted, rows.set_axis(["f0", "f1"], axis=1))
    assert [(x.name, x.is_unnamed) for x in model.fields] == [("f0", True), ("f1", True)]


@pytest.mark.parametrize("also", [[], ["code"], ["owns"]])
def test_histogram_boosting_has_categories_of_its_own(also):
    rows = people(2, height=150)
    fitted = estimator_of("HistGradientBoostingClassifier")
    fitted.set_params(categorical_features=TEXTS + also).fit(
        rows, targets(random.Random(5), fitted, 150)
    )
    model = agreeing_model(fitted, rows)
    assert model.fields[2] == Field(
        "town", "category", ("?", "a", "b", "c", "(any other)"), True, True
    )


@pytest.mark.parametrize("side", [-math.inf, math.inf])
def test_a_cut_off_that_is_off_by_one_double_is_noticed(side):
    rows = people(3)[["pay"]]
    fitted = make_pipeline(StandardScaler(), tree.DecisionTreeRegressor(max_depth=2))
    model = agreeing_model(fitted.fit(rows, rows.pay), rows)
    assert len(model.tests) == 3
    for name, test in model.tests.items():
        moved = replace(test, bound=Fraction(repr(math.nextafter(float(test.bound), side))))
        wrong = replace(model, tests={**model.tests, name: moved})
        assert disagreements(wrong, fitted, probes(wrong, rows)) > 0


@pytest.mark.parametrize("kind", ["Ridge", "RandomForestRegressor", "GradientBoostingRegressor"])
def test_the_bound_on_rounding_is_needed_enough_and_small(kind):
    rows = people(4)[["pay", "code"]] + 1000
    fitted = make_pipeline(StandardScaler(), estimator_of(kind)).fit(rows, rows.pay / 7)
    model, errors = read_estimator(fitted), []
    for row, theirs in zip(rows.to_dict("records"), fitted.predict(rows), strict=True):
        point = {name: Fraction(repr(cell)) for name, cell in row.items()}
        point |= dict.fromkeys(model.schema.marks.values(), 0)
        errors.append(abs(model.scores_at(point)[0] - Fraction(theirs)))
        assert (
            errors[-1] <= term_at(model.rounding(0), {k: abs(x) for k, x in point.items()}) < 1e-9
        )
    assert max(errors) > 0


def test_a_linear_model_of_float32_codes_rounds_as_float32_does():
    rows = people(5)[TEXTS]
    fitted = make_pipeline(OneHotEncoder(dtype=np.float32), linear_model.LogisticRegression())
    model = read_estimator(fitted.fit(rows, rows.job == "x"))
    assert disagreements(model, fitted, rows) == 0
    assert model.rounding(0).constant > 1e-8


@pytest.mark.parametrize(
    ("kind", "label"),
    [("GradientBoostingClassifier", 1), ("DecisionTreeClassifier", 0), ("ExtraTreesClassifier", 0)],
)
def test_a_tie_goes_the_way_of_the_library(kind, label):
    fitted = estimator_of(kind).fit([[1.0], [1.0]], [0, 1])
    assert read_estimator(fitted).predict([[1.0]]).tolist() == [label]
    assert fitted.predict([[1.0]]).tolist() == [label]


def test_the_fields_are_the_cells_that_the_library_takes():
    rows = people(6)
    columns = make_column_transformer(
        (SimpleImputer(), ["age"]),
        (OneHotEncoder(handle_unknown="ignore"), ["job"]),
        (OneHotEncoder(), make_column_selector("town|code|owns")),
        remainder="passthrough",
    )
    model = agreeing_model(make_pipeline(columns, linear_model.Ridge()).fit(rows, rows.pay), rows)
    assert model.fields == (
        Field("pay", "real"),
        Field("age", "real", may_be_empty=True),
        Field("town", "category", ("?", "a", "b", "c"), may_be_empty=True),
        Field("job", "category", ("x", "y", "(any other)"), may_be_empty=True, takes_others=True),
        Field("code", "category", ("0", "2", "3", "7"), holds_numbers=True),
        Field("owns", "boolean"),
    )


@pytest.mark.parametrize("blank", [None, math.nan, "?"])
@pytest.mark.parametrize("is_filled", [False, True])
def test_a_missing_text_is_what_the_steps_know_it_as(blank, is_filled):
    rows = pd.DataFrame({"town": ["a", "b", blank, "a"]}, dtype=object)
    fill = SimpleImputer(missing_values=blank, strategy="most_frequent", add_indicator=True)
    steps = [fill] * is_filled + [OneHotEncoder(handle_unknown="ignore"), linear_model.Ridge()]
    fitted = make_pipeline(*steps).fit(rows, [1, 2, 9, 1])
    assert disagreements(read_estimator(fitted), fitted, rows) == 0


def test_a_search_is_read_as_its_best_estimator_and_can_be_pickled():
    rows = people(7)[["pay", "code"]]
    inner = make_pipeline(MinMaxScaler(), make_pipeline(tree.DecisionTreeClassifier()))
    grid = {"pipeline__decisiontreeclassifier__max_depth": [1, 2]}
    fitted = GridSearchCV(inner, grid, cv=2).fit(rows, rows.code > 2)
    model = pickle.loads(pickle.dumps(agreeing_model(fitted, rows)))
    assert model.is_truth
    assert disagreements(model, fitted, rows) == 0


class Contrary(linear_model.LogisticRegression):
    def predict(self, rows):
        return 1 - super().predict(rows)


class Renamed(linear_model.LogisticRegression):
    def fit(self, rows, labels):
        return super().fit(rows, labels)


@pytest.mark.parametrize(
    ("steps", "outputs", "named"),
    [
        ([PCA(), linear_model.Ridge()], 1, "PCA"),
        ([FunctionTransformer(np.abs), linear_model.Ridge()], 1, "FunctionTransformer"),
        ([KNeighborsClassifier()], 1, "KNeighborsClassifier"),
        ([Contrary()], 1, "Contrary"),
        ([linear_model.PoissonRegressor()], 1, "PoissonRegressor"),
        ([ensemble.HistGradientBoostingRegressor(loss="poisson", max_iter=1)], 1, "poisson"),
        ([ensemble.GradientBoostingRegressor(init=svm.SVR(), n_estimators=1)], 1, "SVR"),
        ([linear_model.Ridge()], 2, "Ridge"),
        ([linear_model.RidgeClassifier()], 3, "RidgeClassifier"),
        ([tree.DecisionTreeClassifier()], 2, "DecisionTreeClassifier"),
    ],
)
def test_what_cannot_be_read_exactly_is_named(steps, outputs, named):
    rows = people(8)[["pay", "code"]]
    labels = np.squeeze(np.tile((rows[["code"]] > 2).astype(int), outputs))
    with pytest.raises(Unreadable, match=named):
        read_estimator(make_pipeline(*steps).fit(rows, labels))


def test_a_column_with_too_many_one_hot_categories_is_named():
    rows = [[k] for k in range(MOST_HOT + 1)]
    with pytest.raises(Unreadable, match="OneHotEncoder"):
        read_estimator(make_pipeline(OneHotEncoder(), linear_model.Ridge()).fit(rows, rows))


@pytest.mark.parametrize(("kind", "same"), [(int, True), (str, False)])
def test_many_codes_are_categories_and_only_numbers_have_other_spellings(kind, same):
    rows = pd.DataFrame(np.random.default_rng(0).integers(0, 4, (40, 3)), columns=list("abc"))
    steps = OneHotEncoder(handle_unknown="ignore"), tree.DecisionTreeRegressor(max_depth=4)
    fitted = make_pipeline(*steps).fit(rows.astype(kind), rows.a + 0.1 * rows.b)
    model = agreeing_model(fitted, rows.astype(kind))
    assert {each.type for each in model.fields} == {"category"}
    one, two, *others = model.predict([[x, "0", "0"] for x in ("1", "2", "1.0", "2.0")])
    assert one != two
    assert (others == [one, two]) == same


def test_a_dropped_column_may_hold_anything():
    rows = people(10)

    def reading(*parts):
        steps = make_column_transformer((StandardScaler(), ["pay"]), *parts), linear_model.Ridge()
        return read_estimator(make_pipeline(*steps).fit(rows, rows.code))

    model, successor = reading(), reading((OneHotEncoder(), ["job"]))
    bounds = sample_bounds(model.schema, table_of(rows, model.schema), "rows")
    assert list(bounds.ranges) == ["pay"]
    wider = model.over(common_fields(model.fields, successor.fields))
    table = table_of(rows, wider.schema)
    assert wider.fields == successor.fields
    assert not list(refused_cells(Bounds({}, None), wider.schema, model.fields))
    assert wider.library_answers(table).scores[0] == pytest.approx(model.predict(rows))


@pytest.mark.parametrize("kind", ["LGBMRegressor", "XGBRegressor"])
@pytest.mark.parametrize("sparse_threshold", [0, 1])
def test_a_booster_sees_zero_otherwise_in_a_sparse_matrix(kind, sparse_threshold):
    rows = people(11)[["age", "job"]]
    columns = make_column_transformer(
        (OneHotEncoder(), ["job"]), remainder="passthrough", sparse_threshold=sparse_threshold
    )
    agreeing_model(
        make_pipeline(columns, estimator_of(kind)).fit(rows, np.sign(rows.age.fillna(1))), rows
    )


def test_a_model_stays_as_it_was_read():
    fitted = linear_model.Ridge().fit([[0.0], [1.0]], [0, 1])
    model = read_estimator(fitted)
    fitted.fit([[0.0], [1.0]], [5, 0])
    check_against_library(model, rows=10)


def test_a_subclass_that_only_fits_otherwise_is_read():
    rows = people(9)[["pay", "code"]]
    agreeing_model(Renamed().fit(rows, rows.code > 2), rows)


@pytest.mark.parametrize(
    "unfitted",
    [linear_model.Ridge(), GridSearchCV(svm.LinearSVC(), {}), make_pipeline(svm.LinearSVC())],
)
def test_an_unfitted_model_is_refused(unfitted):
    with pytest.raises(InvalidInput) as caught:
        read_estimator(unfitted)
    assert not isinstance(caught.value, Unreadable)
