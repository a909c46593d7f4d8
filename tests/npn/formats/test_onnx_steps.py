"""One step of an ONNX graph at a time, in the least graph that shows it, against hand sums."""

import sys
from math import nan

import numpy as np
import pytest

from npn.formats.fitted import onnx_runtime
from tests.npn.formats.by_hand import exact, read, read_file, refusal, rounding
from tests.npn.formats.onnx_by_hand import (
    Input,
    Op,
    cast,
    file_of,
    floats,
    refusal_of,
    stumps,
    wholes,
)

pytestmark = pytest.mark.trusted

A, PAIR, TEXT = Input("a"), Input("x", shape=(None, 2)), Input("t", "object")
SQUARE = Op("Reshape", Input("x", shape=(None, 4)), wholes(-1, 2, 2))
ITSELF = Op("MatMul", A, floats([1]))


def flat(cells, width):
    return Op("Reshape", cells, wholes(-1, width))


def amount(output, row, **settings):
    return exact(read(file_of(output, **settings))).score([row]).item()


def test_the_empty_text_is_no_category():
    cells = Op("LabelEncoder", TEXT, keys_strings=["", "x"], values_floats=[1.0, 2.0])
    assert read(file_of(Op("MatMul", cells, floats(1)))).fields[0].listed == ("x",)


@pytest.mark.parametrize(
    ("cells", "row", "wanted"),
    [
        (Op("Sub", A, floats(2)), [6], [4]),
        (Op("Mul", A, floats(2)), [6], [12]),
        (Op("Div", A, floats(2)), [6], [3]),
        (Op("Scaler", A, offset=[1.0], scale=[2.0]), [6], [10]),
        (Op("Concat", A, axis=1), [6], [6]),
        (Op("Imputer", A, imputed_value_floats=[4.0]), [0], [4]),
        (cast(cast(Input("n", "int32"), "int32"), "float32"), [6], [6]),
        (cast(Input("b", "bool"), "float32"), [1], [1]),
        (flat(Op("ArrayFeatureExtractor", SQUARE, wholes(1)), 2), [1, 2, 3, 4], [2, 4]),
        (flat(Op("OneHotEncoder", A, cats_int64s=[1]), 1), [0.5], [0]),
        (flat(Op("OneHotEncoder", PAIR, cats_int64s=[3, 4]), 4), [4, 4], [0, 1, 0, 1]),
    ],
    ids=lambda each: getattr(each, "operator", ""),
)
def test_the_cells_that_an_operator_gives(cells, row, wanted):
    digits = 100.0 ** np.arange(len(wanted))
    assert amount(Op("MatMul", cells, floats(*digits)), row) == digits @ wanted


@pytest.mark.parametrize(("version", "key", "wanted"), [(3, nan, 7), (4, nan, 5), (4, 1.0, 7)])
def test_an_empty_cell_finds_the_key_nan_from_version_4(version, key, wanted):
    cells = Op("LabelEncoder", A, keys_floats=[key], values_floats=[5.0], default_float=7.0)
    assert amount(Op("MatMul", cells, floats(1)), [None], ml_version=version) == wanted


def test_a_constant_is_encoded_too():
    two = Op("LabelEncoder", wholes(1), keys_int64s=[1], values_floats=[2.0])
    assert amount(Op("MatMul", A, two), [3]) == 6


def test_nan_fails_a_split_that_says_nothing_of_it():
    assert amount(stumps(A, nodes_missing_value_tracks_true=None), [None]) == 1


def test_a_score_alone_may_be_concatenated():
    assert amount(Op("Concat", ITSELF, axis=1), [3]) == 3


def test_a_class_by_probability_may_be_off_for_a_margin_of_64_roundings():
    chance = Op("Sigmoid", ITSELF)
    both = Op("Concat", Op("Sub", floats(1), chance), chance, axis=1)
    model = read(file_of(Op("ArgMax", both, axis=1)))
    assert (model.library.name, rounding(model)[0] * 2**24) == ("onnxruntime", pytest.approx(64))


def test_a_linear_model_rounds_its_integers_to_float32():
    """That is one rounding beside the two of the sum."""
    numbers = {"coefficients": [1.0, 2.0], "intercepts": [0.0, 0.0], "classlabels_ints": [0, 1]}
    model = read(file_of(Op("LinearClassifier", Input("n", "int64"), **numbers)))
    ((_, share),) = model.library.rounding[0].weights
    assert float(share) * 2**24 == pytest.approx(3)


def test_a_fixed_batch_of_one_input_holds_for_all():
    first = Op("MatMul", Input("a", shape=(2, 1)), floats(1))
    ask = read(file_of(first, Input("b"))).library.ask
    assert ask({"a": np.arange(3.0), "b": np.zeros(3)}).scores.tolist() == [[0, 1, 2]]


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        (Op("Identity", floats(1)), "from 1 to"),
        (Op("Identity", Input("a", shape=(None, 100_001))), "from 1 to"),
        (Op("Identity", A, domain="mine"), "operator mine.Identity cannot"),
    ],
    ids=["no column", "too many", "domain"],
)
def test_a_refusal_names_its_cause(output, cause):
    assert cause in refusal_of(output)


def test_a_graph_may_have_just_the_most_columns(monkeypatch):
    monkeypatch.setattr(onnx_runtime, "_MOST_COLUMNS", 2)
    assert len(onnx_runtime.ports_of(file_of(Op("Identity", PAIR)))[0].columns) == 2


def test_another_object_needs_no_onnx(monkeypatch):
    assert read(type("ModelProto", (), {})()) is None
    monkeypatch.setitem(sys.modules, "onnx", None)
    assert read(object()) is None


def test_nothing_is_printed_if_onnxruntime_fails_on_a_damaged_name(tmp_path, capfd):
    content = file_of(Op("MatMul", A, np.array([1.0]), name="NAME")).SerializeToString()
    damaged = content.replace(b"NAME", b"\xff" * 4)
    assert refusal(read_file, damaged, tmp_path, "m.onnx").startswith("damaged")
    assert tuple(capfd.readouterr()) == ("", "")
