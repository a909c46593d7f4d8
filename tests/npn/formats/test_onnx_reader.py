"""Exported models are read as onnxruntime runs them, at and beside every cut-off."""

import math
import pickle
from dataclasses import replace
from fractions import Fraction
from functools import partial

import numpy as np
import onnxmltools
import onnxruntime
import pandas as pd
import pytest
from lightgbm import LGBMClassifier, LGBMRegressor
from onnx import TensorProto, helper
from onnxmltools.convert.common.data_types import FloatTensorType
from skl2onnx import to_onnx
from sklearn import ensemble, linear_model, preprocessing, svm, tree
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from xgboost import XGBClassifier, XGBRegressor

import npn
from npn.errors import InvalidInput
from npn.formats.load import IsABlackBox
from npn.model.conditions import Compare

pytestmark = [pytest.mark.trusted, pytest.mark.filterwarnings("ignore")]

SMALL = {"max_depth": 3, "random_state": 0}
FEW = {"n_estimators": 3, **SMALL}
LIGHT = {"n_jobs": 1, "verbose": -1, "min_child_samples": 3, **FEW}
TREES = {
    "tree": (tree.DecisionTreeClassifier, tree.DecisionTreeRegressor, SMALL),
    "forest": (ensemble.RandomForestClassifier, ensemble.RandomForestRegressor, FEW),
    "extra": (ensemble.ExtraTreesClassifier, ensemble.ExtraTreesRegressor, FEW),
    "boosting": (ensemble.GradientBoostingClassifier, ensemble.GradientBoostingRegressor, FEW),
    "histogram": (
        ensemble.HistGradientBoostingClassifier,
        ensemble.HistGradientBoostingRegressor,
        {"max_iter": 3, **SMALL},
    ),
}
LINEAR = {
    "logistic": (linear_model.LogisticRegression, linear_model.LinearRegression, {}),
    "sgd": (linear_model.SGDClassifier, linear_model.SGDRegressor, {"random_state": 0}),
    "ridge": (linear_model.RidgeClassifier, linear_model.Ridge, {}),
    "svm": (svm.LinearSVC, svm.LinearSVR, {"random_state": 0}),
}
BOOSTERS = {
    "xgboost": (XGBClassifier, XGBRegressor, {"n_jobs": 1, **FEW}),
    "lightgbm": (LGBMClassifier, LGBMRegressor, LIGHT),
}
KINDS = TREES | LINEAR | BOOSTERS
TASKS = ["two", "several", "amount"]


def table(seed, gaps=False):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "age": random.normal(40, 10, 150),
            "debt": random.normal(0, 10.0 ** random.integers(-3, 2), 150),
            "rooms": random.integers(-2, 4, 150),
            "home": pd.Series(random.choice(["own", "rent", "None"], 150), dtype=object),
        }
    )
    signal = frame.age / 10 + frame.debt / frame.debt.std() + frame.rooms % 2
    signal += (frame.home == "own") + random.normal(0, 0.3, 150)
    if gaps:
        frame.loc[random.random(150) < 0.2, "age"] = math.nan
    return frame, signal.to_numpy()


def fitted(kind, task, rows, signal, *steps, **options):
    classifier, regressor, usual = KINDS[kind]
    estimator = (regressor if task == "amount" else classifier)(**usual, **options)
    labels = np.digitize(signal, np.quantile(signal, [0.5] if task == "two" else [0.3, 0.7]))
    if task == "several" and kind not in BOOSTERS:
        labels = np.array(["low", "mid", "top"])[labels]
    model = make_pipeline(*steps, estimator) if steps else estimator
    return model.fit(rows, signal if task == "amount" else labels)


def exported(kind, model, rows):
    if kind not in BOOSTERS:
        return to_onnx(model, rows[:1])
    types = [("X", FloatTensorType([None, rows.shape[1]]))]
    return getattr(onnxmltools, f"convert_{kind}")(model, initial_types=types)


def probes(model, rows):
    """Real rows, each with one cell moved to a cut-off, beside it, or to an odd value."""
    rows = pd.DataFrame(rows, columns=None if hasattr(rows, "columns") else model.names)
    rows = rows[list(model.names)].astype(object)
    parts = [rows]
    for field in model.fields:
        tests = [x for x in model.tests.values() if isinstance(x, Compare)]
        bounds = {float(x.bound) for x in tests if x.weights[0][0] == field.name}
        cells = [y for x in bounds for y in (x, *np.nextafter(x, [-np.inf, np.inf]).tolist())]
        cells = [x for x in [*cells, 0.0, 1.5, -0.5] if abs(x) < 1e30]
        if field.type == "integer":
            cells = sorted({x for cell in cells for x in (math.floor(cell), math.ceil(cell))})
        elif field.type != "real":
            cells = [*field.listed, *["unseen"] * field.takes_others]
            cells = [x if isinstance(rows[field.name].iloc[0], str) else int(x) for x in cells]
        cells += [None] * field.may_be_empty
        part = rows.iloc[np.tile(np.arange(40), len(cells))].copy()
        part[field.name] = np.repeat(np.array(cells, object), 40)
        parts.append(part)
    return pd.concat(parts, ignore_index=True)


def first_output(file, rows):
    """That of the file as it is, fed without the reader's help."""
    session = onnxruntime.InferenceSession(file.SerializeToString())
    feeds = {}
    for each in session.get_inputs():
        cells = rows[[each.name]] if each.name in rows else rows
        kind = {"float": "float32", "string": "object"}.get(each.type[7:-1], each.type[7:-1])
        feeds[each.name] = cells.fillna("" if kind == "object" else math.nan).to_numpy(kind)
    return session.run(None, feeds)[0].ravel()


def hold(model, file, rows):
    rows = probes(model, rows)
    inputs = model.schema.table_of(rows, model.names)
    theirs, positions = model.library_answers(inputs)
    ours, errors = model.evaluator.scores(inputs)  # `score` and `predict` would ask onnxruntime
    errors += model.library.errors(inputs)
    assert (abs(ours - theirs) <= errors).all()
    assert errors.max() < 1e-3 * max(abs(ours).max(), 1)
    first = first_output(file, rows)
    if positions is None:
        assert (abs(first - ours[0]) <= errors[0]).all()
        return
    assert [model.read_out.classes[k] for k in positions] == first.tolist()
    rivals = ours if len(ours) > 1 else [ours[0], ours[0] * 0 + float(model.read_out.cut_off)]
    second, best = np.sort(rivals, axis=0)[-2:]
    is_clear = best - second > 2 * errors.max(axis=0)
    assert is_clear.mean() > 0.5
    assert (model.evaluator.labels(inputs) == first)[is_clear].all()


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("kind", KINDS)
def test_a_model_on_one_matrix(kind, task):
    frame, signal = table([*KINDS].index(kind), gaps=kind in ("forest", "histogram", *BOOSTERS))
    rows = frame.iloc[:, :3].to_numpy(np.float32)
    file = exported(kind, fitted(kind, task, rows, signal), rows)
    model = npn.load_model(file)
    assert [field.is_unnamed for field in model.fields] == [True] * 3
    assert {field.may_be_empty for field in model.fields} == {kind not in LINEAR}
    assert model.is_truth == (task == "two")
    hold(model, file, rows)


def steps(variant):
    scalers = [
        [preprocessing.StandardScaler()],
        [preprocessing.MinMaxScaler(clip=True), preprocessing.RobustScaler()],
        [preprocessing.MaxAbsScaler()],
    ][variant]
    encoder = [
        partial(preprocessing.OneHotEncoder, handle_unknown="ignore", sparse_output=False),
        partial(preprocessing.OneHotEncoder, drop="first", sparse_output=False),
        partial(preprocessing.OrdinalEncoder, handle_unknown="use_encoded_value", unknown_value=-1),
    ][variant]
    filler = SimpleImputer(missing_values="", strategy="most_frequent")
    return make_column_transformer(
        (make_pipeline(SimpleImputer(), *scalers), ["age", "debt"]),
        (encoder(), ["rooms"]),
        (make_pipeline(filler, encoder()) if variant else encoder(), ["home"]),
    )


@pytest.mark.parametrize("variant", range(3))
@pytest.mark.parametrize("kind", ["forest", "boosting", "logistic"])
@pytest.mark.parametrize("codes", [np.int64, np.float32])
def test_a_pipeline_with_an_input_to_each_column(kind, variant, codes):
    frame, signal = table(variant, gaps=True)
    frame = frame.astype({"age": np.float32, "debt": np.float32, "rooms": codes})
    task = TASKS[(variant + [*KINDS].index(kind)) % 3]
    file = to_onnx(fitted(kind, task, frame, signal, steps(variant)), frame[:1])
    model = npn.load_model(file)
    assert model.names == tuple(frame)
    assert model.fields[3].listed == ("None", "own", "rent")
    assert model.fields[3].takes_others == (variant != 1)
    hold(model, file, frame)


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("kind", ["forest", "logistic", "sgd"])
def test_doubles(kind, task):
    frame, signal = table(5)
    rows = frame.iloc[:, :3].to_numpy(np.float64)
    scalers = preprocessing.StandardScaler(), preprocessing.MinMaxScaler()
    # onnxruntime loads neither a ZipMap of doubles nor trees that give out doubles.
    options = None if task == "amount" else {"zipmap": False}
    file = to_onnx(fitted(kind, task, rows, signal, *scalers), rows[:1], options=options)
    if kind == "forest":
        file.graph.output[-1].type.tensor_type.elem_type = TensorProto.FLOAT
    hold(npn.load_model(file), file, rows)


@pytest.mark.parametrize("loss", ["log_loss", "modified_huber"])
def test_a_label_that_is_read_off_a_probability(loss):
    frame, signal = table(6)
    rows = frame.iloc[:, :3].to_numpy(np.float32)
    scaler = preprocessing.StandardScaler()
    file = to_onnx(fitted("sgd", "two", rows, signal, scaler, loss=loss), rows[:1])
    hold(npn.load_model(file), file, rows)


@pytest.mark.parametrize("kind", BOOSTERS)
def test_native_categories(kind):
    frame, signal = table(7, gaps=True)
    rows = frame.iloc[:, :3].assign(rooms=frame.rooms + 2).to_numpy(np.float32)
    options = {
        "xgboost": {"feature_types": list("qqc"), "enable_categorical": True},
        "lightgbm": {"categorical_column": [2], "min_data_per_group": 1, "max_cat_to_onehot": 1},
    }[kind]
    file = exported(
        kind, fitted(kind, "amount", rows, 5 * (rows[:, 2] % 2) + signal, **options), rows
    )
    assert b"BRANCH_EQ" in file.SerializeToString()
    hold(npn.load_model(file), file, rows)


@pytest.mark.parametrize("toward", [-math.inf, math.inf])
def test_a_cut_off_that_is_one_double_off_is_caught(toward):
    frame, signal = table(8)
    rows = frame.iloc[:, :3].to_numpy(np.float32)
    file = to_onnx(fitted("tree", "amount", rows, signal), rows[:1])
    model = npn.load_model(file)
    name = model.scores[0][-1].signal
    bound = Fraction(repr(math.nextafter(float(model.tests[name].bound), toward)))
    wrong = replace(model, tests={**model.tests, name: replace(model.tests[name], bound=bound)})
    with pytest.raises(AssertionError):
        hold(wrong, file, rows)


@pytest.mark.parametrize("has_names", [False, True])
def test_an_export_is_compared_with_its_model_column_by_column(has_names):
    frame, signal = table(2)
    numbers = frame.iloc[:, :3].astype(np.float32)
    rows = numbers if has_names else numbers.to_numpy()
    model, other = (fitted("boosting", "two", rows, each) for each in (signal, -signal))
    file = to_onnx(model, numbers.to_numpy()[:1])
    source, export = npn.load_model(model), npn.load_model(file)
    name_of = dict(zip(export.names, source.names, strict=True))
    outlines = [sorted(map(name_of.get, term)) for term in export.outlines_of_terms[0]]
    assert [outlines] == source.outlines_of_terms
    # They differ on no row that both take. Only the export takes empty cells.
    assert npn.decide.equivalent(export, source).row is None
    answer = npn.decide.equivalent(export, npn.load_model(other))
    assert not answer.holds
    assert set(answer.row) <= set(source.names)


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("kind", BOOSTERS)
def test_a_boosters_export_has_its_terms(kind, task):
    frame, signal = table(3)
    rows = frame.iloc[:, :3].to_numpy(np.float32)
    model = fitted(kind, task, rows, signal)
    source, export = npn.load_model(model), npn.load_model(exported(kind, model, rows))
    assert (export.outlines_of_terms, export.read_out) == (
        source.outlines_of_terms,
        source.read_out,
    )


def test_an_input_of_integers_is_never_given_a_fraction():
    frame, signal = table(4)
    rows = frame[["rooms"]]
    model = fitted("boosting", "two", rows, signal + rows.rooms, preprocessing.StandardScaler())
    source, export = npn.load_model(model), npn.load_model(to_onnx(model, rows[:1]))
    assert npn.decide.equivalent(source, export).holds
    with pytest.raises(InvalidInput, match="rooms"):
        export.predict([[1.5]])


def stump(mode="BRANCH_LEQ", weights=(-1.0, 1.0), **changes):
    attributes = {
        "nodes_treeids": [0, 0, 0],
        "nodes_nodeids": [0, 1, 2],
        "nodes_featureids": [0, 0, 0],
        "nodes_modes": [mode, "LEAF", "LEAF"],
        "nodes_values": [0.1, 0.0, 0.0],
        "nodes_truenodeids": [1, 0, 0],
        "nodes_falsenodeids": [2, 0, 0],
        "class_treeids": [0, 0],
        "class_nodeids": [1, 2],
        "class_ids": [0, 0],
        "class_weights": weights,
        "classlabels_int64s": [3, 7],
        "post_transform": "LOGISTIC",
    }
    node = helper.make_node(
        "TreeEnsembleClassifier", ["age"], ["y", "p"], domain="ai.onnx.ml", **attributes | changes
    )
    graph = helper.make_graph(
        [node],
        "stump",
        [helper.make_tensor_value_info("age", TensorProto.FLOAT, [None, 1])],
        [helper.make_tensor_value_info("y", TensorProto.INT64, [None])],
    )
    opsets = [helper.make_opsetid("ai.onnx.ml", 1), helper.make_opsetid("", 15)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=8)


AGES = pd.DataFrame({"age": np.linspace(-1, 1, 40)})


@pytest.mark.parametrize("mode", ["LEQ", "LT", "GTE", "GT", "EQ", "NEQ"])
@pytest.mark.parametrize("tracks", [0, 1])
def test_each_mode_of_a_split(mode, tracks):
    file = stump(f"BRANCH_{mode}", nodes_missing_value_tracks_true=[tracks, 0, 0])
    hold(npn.load_model(file), file, AGES)


@pytest.mark.parametrize(("least", "label"), [(0.0, 3), (-0.125, 7)])
def test_a_margin_without_a_negative_leaf_is_held_against_a_half(least, label):
    file = stump(weights=[least, 0.25], base_values=[0.0625])
    model = npn.load_model(file)
    assert model.outcome_at({"age": 1, "age is empty": 0}) == label
    hold(model, file, AGES)


def test_a_file_with_a_fixed_batch_is_asked_after_pickling(tmp_path):
    file = stump()
    file.graph.input[0].type.tensor_type.shape.dim[0].dim_value = 2
    (tmp_path / "m.onnx").write_bytes(file.SerializeToString())
    ask = pickle.loads(pickle.dumps(npn.load_model(tmp_path / "m.onnx").library.ask))
    scores, positions = ask({"age": np.array([0.0, 1.0, None], object)})
    assert (scores.tolist(), positions.tolist()) == ([[-1, 1, 1]], [0, 1, 1])


@pytest.mark.parametrize(
    ("model", "name"),
    [
        (make_pipeline(preprocessing.Normalizer(), linear_model.Ridge()), "Normalizer"),
        (make_pipeline(PCA(), tree.DecisionTreeRegressor()), "TreeEnsembleRegressor"),
        (linear_model.PoissonRegressor(), "Exp"),
        (linear_model.SGDClassifier(loss="log_loss"), "Exp"),
        (svm.SVR(), "SVMRegressor"),
    ],
)
def test_another_operator_is_named(model, name):
    rows = table(9)[0].iloc[:, :3].to_numpy(np.float32)
    with pytest.raises(IsABlackBox, match=name):
        npn.load_model(to_onnx(model.fit(rows, np.arange(150) % 3), rows[:1]))


@pytest.mark.parametrize(
    "changes",
    [
        {"class_ids": [0, 1]},
        {"base_values": [0.5, 0.25]},
        {"class_nodeids": [1, 1]},
        {"classlabels_int64s": [3, 3]},
        {"classlabels_int64s": [1, 2, 3], "class_ids": [0, 1]},
        {"nodes_truenodeids": [0, 0, 0]},
        {"nodes_truenodeids": [9, 0, 0]},
        {"nodes_nodeids": [0, 1, 1]},
        {"nodes_featureids": [1, 0, 0]},
        {"nodes_values": [math.nan, 0.0, 0.0]},
        {"nodes_values": [0.0]},
        {"class_weights": [math.inf, 0.0]},
    ],
)
def test_an_ensemble_that_no_export_has_is_refused(changes):
    with pytest.raises(InvalidInput):
        npn.load_model(stump(**changes))


def test_a_file_that_is_cut_short_gets_one_message(tmp_path):
    content, path = stump().SerializeToString(), tmp_path / "m.onnx"
    for length in range(0, len(content) - 30, 17):
        path.write_bytes(content[:length])
        with pytest.raises(InvalidInput, match=r"m\.onnx[^\n]*$"):
            npn.load_model(path)
