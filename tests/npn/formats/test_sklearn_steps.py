"""Each of scikit-learn's transformers is read as the features that it gives, to the last bit."""

import math

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    MaxAbsScaler,
    MinMaxScaler,
    Normalizer,
    OneHotEncoder,
    OrdinalEncoder,
    StandardScaler,
)

from npn.formats.fitted import sklearn_steps
from npn.formats.fitted.features import OfCategories, Unreadable, raw
from npn.formats.fitted.sklearn_columns import RawColumn
from npn.formats.fitted.sklearn_steps import Cells, Matrix, transformed
from npn.model.conditions import OTHERS, Field

pytestmark = pytest.mark.trusted

NAN = math.nan
NUMBERS = [-30.0, -1.0, 0.0, 0.1, 1.0, 2.0, 5.0, 7.0, 30.0]


def rows_of(cells):
    if isinstance(cells, np.ndarray):
        return cells.reshape(len(cells), -1)
    are_floats = all(isinstance(each, float) for each in cells)
    return np.array(cells, float if are_floats else object).reshape(len(cells), -1)


def read(steps, cells):
    """The fitted steps, and the fields and features that they are read as."""
    rows = rows_of(cells)
    pipeline = make_pipeline(*steps).fit(rows)
    columns = {f"f{k}": RawColumn(f"f{k}", False) for k in range(rows.shape[1])}
    features = transformed(pipeline, Matrix([*map(Cells, columns.values())]), columns).features
    fields = {name: column.settled() for name, column in columns.items()}
    features = [columns[x.field.name].restated(x, fields[x.field.name]) for x in features]
    return pipeline, fields, features


def value_of(feature, cell):
    if pd.isna(cell) or cell == "":
        return feature.empty
    if not isinstance(feature, OfCategories):
        return feature.at(np.array([cell], float)).item()
    known = [float(x) if feature.field.holds_numbers else x for x in feature.field.listed]
    return feature.values[known.index(cell) if cell in known else -1]


def agreeing_fields(steps, cells, tried=None):
    pipeline, fields, features = read(steps, cells)
    rows = rows_of(cells if tried is None else tried)
    theirs = pipeline.transform(rows)
    ours = [[value_of(x, row[int(x.field.name[1:])]) for x in features] for row in rows]
    dense = theirs.toarray() if hasattr(theirs, "toarray") else theirs
    np.testing.assert_array_equal(ours, np.asarray(dense, float))
    return list(fields.values())


def lenient(**settings):
    return OneHotEncoder(handle_unknown="ignore", **settings)


def filling(missing, value, **settings):
    return SimpleImputer(missing_values=missing, strategy="constant", fill_value=value, **settings)


def side_by_side(*steps, **settings):
    return ColumnTransformer([(f"s{k}", step, [0]) for k, step in enumerate(steps)], **settings)


# Scalers


@pytest.mark.parametrize(
    "steps",
    [
        [StandardScaler(with_mean=False)],
        [StandardScaler(with_std=False), None, "passthrough", FunctionTransformer()],
        [MinMaxScaler((-1, 3), clip=True)],
        [MinMaxScaler(), MaxAbsScaler()],
        [side_by_side("passthrough", "drop", MaxAbsScaler(), transformer_weights={"s2": -0.3})],
        # It multiplies a sparse matrix by the inverse, which rounds otherwise.
        [side_by_side("passthrough", lenient(), sparse_threshold=1), MaxAbsScaler()],
        [side_by_side(lenient(), transformer_weights={"s0": 3.0})],
    ],
    ids=range(7),
)
def test_a_scaler(steps):
    agreeing_fields(steps, [0.0, 1.0, 7.0], NUMBERS)


def test_max_abs_clips_only_in_a_version_and_with_a_setting_that_say_so():
    scaler, given = MaxAbsScaler().fit([[2.0]]), Matrix([raw(Field("a", "real"))])

    def values():
        return transformed(scaler, given, {}).features[0].at(np.array([-6.0, 1, 6])).tolist()

    scaler.clip = True
    assert values() == [-1, 0.5, 1]
    del scaler.clip
    assert values() == [-3, 0.5, 3]


def test_a_dense_matrix_is_divided_and_stores_no_zeros():
    given = Matrix([raw(Field("a", "real"))])
    scaled = transformed(MaxAbsScaler().fit([[7.0]]), given, {})
    assert scaled.features[0].at(np.array([5.0])) == 5 / 7 != 5 * (1 / 7)
    assert not given.may_store_zeros
    assert not scaled.may_store_zeros


def sparse(*steps, **settings):
    return side_by_side(*steps, sparse_threshold=1, **settings)


def with_numbers():
    return sparse("passthrough", lenient())


def scaled_numbers():
    return make_pipeline(with_numbers(), MaxAbsScaler())


@pytest.mark.parametrize(
    ("steps", "may"),
    [
        ([with_numbers()], False),
        ([lenient(), MaxAbsScaler()], False),
        ([scaled_numbers()], True),  # a small number may underflow
        ([sparse(lenient(), transformer_weights={"s0": 0.0})], True),
        ([sparse(lenient(), transformer_weights={"s0": 0.0}), MaxAbsScaler()], True),
        ([sparse(lenient(), scaled_numbers())], True),
        ([side_by_side(scaled_numbers(), sparse_threshold=0)], False),
        ([with_numbers(), filling(NAN, 0)], True),
        ([with_numbers(), filling(NAN, 1)], False),
        ([scaled_numbers(), filling(NAN, 1)], True),
        ([filling(NAN, 0)], False),
    ],
    ids=range(11),
)
def test_it_is_known_where_a_sparse_matrix_may_store_a_zero(steps, may):
    pipeline, column = make_pipeline(*steps).fit(rows_of([1.0, 2.0, 3.0])), RawColumn("a", False)
    assert transformed(pipeline, Matrix([Cells(column)]), {"a": column}).may_store_zeros == may


# The imputer


@pytest.mark.parametrize("before", [[], [StandardScaler(with_mean=False, with_std=False)]])
@pytest.mark.parametrize("missing", [-1, 2**53 + 1])
def test_an_imputer_of_a_number_marks_and_fills_that_and_refuses_an_empty_cell(missing, before):
    steps, cells = [*before, SimpleImputer(missing_values=missing, add_indicator=True)], [1.0, 2.0]
    fields = agreeing_fields(steps, [float(missing), *cells], [float(missing), *NUMBERS])
    assert fields == [Field("f0", "real")]


@pytest.mark.parametrize("before", [[], [MaxAbsScaler()]])
@pytest.mark.parametrize("missing", [NAN, np.float32(NAN), pd.NA], ids=repr)
def test_each_spelling_of_nan_is_the_same_empty_cell(missing, before):
    first = SimpleImputer(missing_values=missing, add_indicator=True)
    both = side_by_side(make_pipeline(*before, first), SimpleImputer())
    (field,) = agreeing_fields([both], [NAN, 1.0, 2.0])
    assert field.may_be_empty


def test_a_cell_that_is_filled_is_no_longer_empty_to_the_next_step():
    steps = [filling(NAN, 0), filling(0, 5, add_indicator=True)]
    assert agreeing_fields(steps, [NAN, 1.0], [NAN, *NUMBERS])[0].may_be_empty
    texts = [filling(None, "x"), filling(NAN, "y"), filling("x", "z", add_indicator=True)]
    agreeing_fields([*texts, lenient()], [None, "y", "x"], [None, "x", "y", "z", "w"])


def test_a_missing_integer_is_compared_as_a_double():
    agreeing_fields([filling(NAN, 2.0**53), filling(2**53 + 1, 5)], [NAN, 1.0])


def test_an_imputer_of_float32_fills_in_what_the_library_does():
    agreeing_fields([filling(NAN, 0.1)], np.float32([NAN, 1]), [NAN, 1.0])
    agreeing_fields([SimpleImputer()], np.float32([NAN, 1, 0, 0]), [NAN, 1.0])


@pytest.mark.filterwarnings("ignore:Skipping features")
def test_a_column_that_an_imputer_drops_must_still_hold_numbers():
    fields = agreeing_fields([SimpleImputer()], np.array([[NAN, 1.0], [NAN, 2.0]]))
    assert not fields[0].is_dropped


# Encoders


@pytest.mark.parametrize("blank", [None, NAN, ""])
@pytest.mark.parametrize("encoder", [OneHotEncoder(), lenient()], ids=["strict", "lenient"])
def test_a_blank_category_is_the_empty_cell(encoder, blank):
    (field,) = agreeing_fields([encoder], ["x", blank])
    assert (field.listed, field.may_be_empty) == (("x",), True)


def test_only_a_strict_encoder_refuses_what_it_has_not_seen():
    assert agreeing_fields([OneHotEncoder()], ["x"]) == [Field("f0", "category", ("x",))]
    fields = agreeing_fields([lenient()], ["x"], ["x", "y", NAN])
    assert fields == [Field("f0", "category", ("x", OTHERS), True, True)]


@pytest.mark.parametrize(
    "cells",
    [[1.0], [0.0, 1.0, 3.0], [0.0, 1.0, 2.0], [0.5, 2.0**52 - 1], [NAN], [np.True_], [np.int8(2)]],
    ids=str,
)
def test_a_code_is_told_from_all_other_numbers(cells):
    agreeing_fields([lenient()], cells, [*cells, *NUMBERS])


def test_a_one_hot_feature_of_numbers_tells_only_its_own_code_apart():
    _, _, features = read([lenient()], [1.0, 2.0, 3.0])
    assert [[run.first for run in each.runs[:-1]] for each in features] == [[1], [2], [3]]


def test_an_encoder_after_a_scaler_leaves_the_empty_cell_as_it_is_known():
    steps = make_pipeline(MaxAbsScaler(), lenient(sparse_output=False)), filling(None, 1.0)
    _, fields, _ = read([side_by_side(*steps)], [None, 1.0])
    assert fields["f0"].may_be_empty


def test_an_encoder_may_give_a_frame():
    agreeing_fields([OrdinalEncoder().set_output(transform="pandas")], ["x", "y"])


def test_an_encoder_may_have_both_texts_and_numbers():
    mixed = pd.DataFrame({"a": ["x", "y"], "b": [1.0, NAN]}).astype({"a": object})
    columns = {name: RawColumn(name, False) for name in mixed}
    matrix = transformed(lenient().fit(mixed), Matrix([*map(Cells, columns.values())]), columns)
    assert [each.empty for each in matrix.features] == [0, 0, 0, 1]


@pytest.mark.parametrize("blank", [None, NAN])
def test_a_column_that_was_always_empty_is_still_read(blank):
    (field,) = agreeing_fields([lenient()], [blank], [blank, 1.0])
    assert not field.is_dropped


def test_texts_may_be_scaled_once_they_are_encoded_and_a_part_may_have_no_columns():
    parts = [("none", StandardScaler(), []), ("texts", lenient(), [0])]
    agreeing_fields([ColumnTransformer(parts), StandardScaler(with_mean=False)], ["x", "y", "y"])


def test_a_column_cannot_have_categories_of_both_kinds():
    encoder, column = lenient().fit([["x"], ["y"]]), RawColumn("a", False)
    encoder.categories_[0][1] = 1
    with pytest.raises(Unreadable, match="such categories"):
        transformed(encoder, Matrix([Cells(column)]), {"a": column})


def test_a_column_may_not_have_over_2000_one_hot_categories():
    with pytest.raises(Unreadable, match="OneHotEncoder"):
        read([lenient()], np.arange(2001.0))


def test_the_limit_on_one_hot_categories_is_for_each_column(monkeypatch):
    monkeypatch.setattr(sklearn_steps, "MOST_HOT", 2)
    read([lenient()], np.array([[1.0, 1], [2, 2]]))
    with pytest.raises(Unreadable, match="OneHotEncoder"):
        read([lenient()], np.array([[1.0, 1], [1, 2], [1, 3]]))


@pytest.mark.parametrize(
    ("steps", "cells", "words"),
    [
        ([Normalizer()], [1.0], "the step Normalizer"),
        ([FunctionTransformer(validate=True)], [1.0], "FunctionTransformer"),
        ([lenient(dtype=np.float32), MaxAbsScaler()], [1.0], "short floats"),
        ([OrdinalEncoder(dtype=np.float16), MaxAbsScaler()], [1.0], "short floats"),
        ([filling("?", 1.0)], ["?", 2.0], "text among"),
        ([filling(NAN, "?")], [NAN, 2], "text among"),
        ([lenient()], [1.0, 2.0**52], "such categories"),
        ([lenient()], [b"1"], "such categories"),
        ([lenient()], ["x", None, NAN], "two kinds"),
    ],
    ids=range(9),
)
def test_what_cannot_be_read_exactly_is_named(steps, cells, words):
    with pytest.raises(Unreadable, match=words):
        read(steps, cells)


@pytest.mark.parametrize(
    "step", [filling("?", 1.0), filling(NAN, "?"), filling(None, 1), lenient()]
)
def test_a_step_for_texts_cannot_follow_one_that_gives_numbers(step):
    column = RawColumn("a", False)
    with pytest.raises(Unreadable):
        transformed(step.fit(rows_of(["x"])), Matrix([column.numbers()]), {"a": column})
