"""The ONNX operators on columns give what onnxruntime gives, to the last bit."""

from itertools import product
from math import nan

import numpy as np
import pytest
from onnx import numpy_helper

from tests.npn.formats.by_hand import asked, exact, read
from tests.npn.formats.onnx_by_hand import (
    Input,
    Op,
    cast,
    file_of,
    first_output,
    floats,
    hold,
    refusal_of,
    stumps,
    wholes,
)

pytestmark = pytest.mark.trusted

A, B, PAIR = Input("a"), Input("b"), Input("x", shape=(None, 2))
DOUBLE, WHOLE, TEXT = Input("d", "float64"), Input("n", "int64"), Input("t", "object")
TRUNCATED = cast(A, "int64")
NUMBERS = [[x] for x in (-3, -2.5, -2, -1, -0.5, 0, 0.5, 1, 2, 3, 3.5, 4)]
INTEGERS = [[x] for x in range(-3, 5)]


def one_hot(cells, keys, **settings):
    kind = "cats_strings" if isinstance(keys[0], str) else "cats_int64s"
    encoded = Op("OneHotEncoder", cells, **{kind: keys}, **settings)
    return Op("Reshape", encoded, wholes(-1, len(keys)))


def encoded(cells, table, **settings):
    kinds = {str: "strings", int: "int64s", float: "floats"}
    keys, values = list(table), list(table.values())
    lists = {f"keys_{kinds[type(keys[0])]}": keys, f"values_{kinds[type(values[0])]}": values}
    return Op("LabelEncoder", cells, **lists, **settings)


def filled(cells, marks=None, blank=""):
    marks = cast(encoded(marks or cells, {blank: 1}, default_int64=0), "bool")
    return Op("Where", marks, np.array(["own"], object), cells)


def test_every_operator_in_one_graph():
    numbers = Op("Imputer", PAIR, imputed_value_floats=[1.0, 7.0], replaced_value_float=nan)
    for operator, operand in ("Add", 0.3), ("Mul", -1.7), ("Sub", 0.9), ("Div", 0.7):
        numbers = Op(operator, numbers, floats(operand, 2))
    numbers = Op("Scaler", numbers, offset=[0.1, 0.2], scale=[0.3, -3.0])
    first = Op("Gather", numbers, wholes(0), axis=1)
    first = Op("Clip", first, np.float32(-1), np.float32(1))
    second = Op("ArrayFeatureExtractor", Op("Identity", numbers), wholes(1))
    fill = encoded(wholes(4), {4: "own"})
    home = Op("Where", cast(encoded(TEXT, {"": 1}, default_int64=0), "bool"), fill, TEXT)
    rent = encoded(home, {"rent": 1.0})
    cells = Op("Concat", first, second, one_hot(home, ["own"]), rent, axis=1)
    hold(stumps(cells, [-1.1, 0.5], 4), [[0, 0, "own"], [nan, nan, ""], [-99, 99, "rent"]])


@pytest.mark.parametrize(
    "cells",
    [
        DOUBLE,
        cast(DOUBLE, "float64"),
        cast(DOUBLE, "float32"),
        Op("Mul", cast(A, "float64"), np.array([0.7])),
        Op("Add", DOUBLE, np.array([0.7])),
        Op("Scaler", DOUBLE, offset=[0.1], scale=[0.7]),
        Op("Scaler", A, offset=[0.1], scale=[0.7]),
        Op("Clip", A, np.float32(0.2), np.float32(0.2)),
        Op("Imputer", A, imputed_value_floats=[-4.0], replaced_value_float=2.0),
        Op("Imputer", A, imputed_value_floats=[4.0], replaced_value_float=0.0),
        cast(encoded(A, {2.0: 4}), "float32"),
        encoded(A, {2.0: 4.0}),
    ],
    ids=lambda each: getattr(each, "operator", "input"),
)
def test_floats_are_rounded_where_onnxruntime_rounds_them(cells):
    assert hold(stumps(cells, [-1.5, -1, 0.1, 0.3]), [*NUMBERS, [nan]]).fields[0].may_be_empty


@pytest.mark.parametrize("version", [3, 4])
def test_a_key_of_nan_is_found_only_in_later_versions(version):
    cells = encoded(A, {2.0: -4.0, nan: 4.0}, default_float=0.25)
    hold(stumps(cells, [0, 1]), [[2], [3], [nan]], ml_version=version)


@pytest.mark.parametrize(
    "cells",
    [
        WHOLE,
        cast(Input("n", "int32"), "int64"),
        cast(cast(Input("n", "int32"), "int64"), "float32"),
        cast(cast(WHOLE, "bool"), "float32"),
        Op("Scaler", WHOLE, offset=[0.5], scale=[1.0]),
        Op("Imputer", WHOLE, imputed_value_int64s=[-4], replaced_value_int64=2),
        encoded(WHOLE, {2: -4, 3: 1}, default_int64=2**24),
    ],
    ids=lambda each: getattr(each, "operator", "input"),
)
def test_integers(cells):
    rows = [*INTEGERS, [2**24 + 1], [2**24 + 2]]
    (field,) = hold(stumps(cells, [-2, 0.5, 1.5, 2**24], classes=[3, 7]), rows).fields
    assert (field.type, field.refuses_fractions, field.may_be_empty) == ("integer", True, False)


@pytest.mark.parametrize("cells", [A, TRUNCATED, cast(TRUNCATED, "int64")])
def test_a_float_is_cut_to_its_code_and_may_not_be_empty(cells):
    model = hold(stumps(one_hot(cells, [-2, -1, 0, 1, 3]), width=5), NUMBERS)
    assert not model.fields[0].may_be_empty


def test_the_number_of_a_text_is_cut_to_its_code_too():
    numbers = encoded(TEXT, {"own": 1.5, "rent": -0.5})
    hold(stumps(one_hot(numbers, [0, 1]), width=2), [["own"], ["rent"], ["x"]])


@pytest.mark.parametrize("cells", [A, DOUBLE, WHOLE])
def test_an_encoder_that_refuses_other_codes_confines_its_column(cells):
    model = hold(stumps(one_hot(cells, [-2, 0, 3], zeros=0), width=3), [[-2], [0], [3]])
    assert model.fields[0].categories == ("-2", "0", "3")


def test_a_column_has_the_texts_that_any_operator_looks_for():
    renamed = encoded(TEXT, {"hut": "own"})
    cells = Op("Concat", one_hot(TEXT, ["rent"]), one_hot(renamed, ["own", "_Unused"]), axis=-1)
    (field,) = hold(stumps(cells, width=3), [["rent"], ["hut"], ["own"], ["x"], [""]]).fields
    assert {"rent", "hut"} <= set(field.listed)
    assert field.takes_others
    (field,) = hold(stumps(one_hot(TEXT, ["b", "a"], zeros=0), width=2), [["a"], ["b"]]).fields
    assert (field.categories, field.may_be_empty) == (("b", "a"), False)


def test_a_constant_without_a_key_gets_the_default():
    fill = encoded(wholes(5), {4: "own"}, default_string="rent")
    home = Op("Where", cast(encoded(TEXT, {"x": 1}, default_int64=0), "bool"), fill, TEXT)
    hold(stumps(one_hot(home, ["own", "rent"]), width=2), [["x"], ["own"], ["y"]])


@pytest.mark.parametrize(
    ("known", "blank"), [(["x"], ""), (["x", "nan"], "nan"), (["nan", ""], ""), (["", "x"], "")]
)
def test_an_empty_text_is_fed_as_the_export_knows_it(known, blank):
    file = file_of(stumps(one_hot(TEXT, known), width=len(known)))
    model, wanted = read(file), first_output(file, [[blank]])
    assert exact(model).score([[None]]).tolist() == wanted
    assert asked(model, [[None]]) == (wanted, None)


def test_columns_keep_their_order_through_a_reshape():
    deep = Op("Reshape", Input("x", shape=(None, 4)), wholes(-1, 2, 2))
    picked = Op("Reshape", Op("Gather", deep, wholes(1), axis=-1), wholes(-1, 2))
    hold(stumps(picked, width=2), product([0, 1], repeat=4))


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (TEXT, "TreeEnsembleRegressor on texts"),
        (TRUNCATED, "TreeEnsembleRegressor on truncated"),
        (Op("Concat", TRUNCATED, WHOLE, axis=1), "Concat on truncated"),
        (Op("Concat", A, B, axis=0), "Concat across rows"),
        (Op("Gather", PAIR, wholes(0)), "Gather across rows"),
        (Op("Gather", PAIR, wholes(0), axis=-2), "Gather across rows"),
        (Op("ArrayFeatureExtractor", Input("a", shape=(None,)), wholes(0)), "across rows"),
        (Op("Reshape", PAIR, wholes(-1, 1)), "Reshape across rows"),
        (Op("Reshape", PAIR, wholes(1, 2)), "Reshape across rows"),
        (cast(A, "int32"), "Cast from float32 to int32"),
        (cast(A, "bool"), "Cast from float32 to bool"),
        (cast(WHOLE, "int32"), "Cast from int64 to int32"),
        (cast(TEXT, "int64"), "Cast from object to int64"),
        (Op("Div", WHOLE, wholes(2)), "Div on integers"),
        (Op("Clip", WHOLE, np.int64(0), np.int64(1)), "Clip with such bounds"),
        (Op("Clip", A, np.float32(1), np.float32(0)), "Clip with such bounds"),
        (Op("Clip", A, "", np.float32(0)), "Clip on such inputs"),
        (Op("Imputer", TRUNCATED, imputed_value_int64s=[1]), "Imputer on truncated"),
        (Op("LabelEncoder", A, values_floats=[1.0]), "such attributes"),
        (Op("LabelEncoder", A, keys_floats=[1.0]), "such attributes"),
        (
            encoded(A, {1.0: 1.0}, default_tensor=numpy_helper.from_array(floats(1))),
            "such attributes",
        ),
        (one_hot(WHOLE, [1, 1]), "stands twice"),
        (encoded(A, {float("nan"): 1.0, float("nan"): 2.0}), "stands twice"),
        (one_hot(WHOLE, [2**53 + 1]), "no double"),
        (one_hot(Op("Div", A, floats(2)), [1], zeros=0), "refuses some cells"),
        (one_hot(Op("Mul", A, floats(4)), [1], zeros=0), "refuses some cells"),
        (filled(TEXT, Input("u", "object")), "Where on two columns"),
        (filled(TEXT, WHOLE, 0), "Where on numbers"),
        (filled(encoded(WHOLE, {1: "x"}), TEXT), "Where on numbers"),
        (filled(encoded(TEXT, {"x": 1.0}), TEXT), "Where on numbers"),
    ],
    ids=lambda each: getattr(each, "operator", None),
)
def test_another_use_is_named(cells, cause):
    message = refusal_of(stumps(cells))
    assert message.startswith("unreadable")
    assert cause in message
