"""Which cells an ONNX file gets as a black box, and what it is taken to answer."""

import json

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

import npn
from npn.data.table import Table
from npn.oracles.choice import oracle_at
from npn.oracles.classes import Classes
from npn.oracles.onnx_model import OnnxModel
from tests.refusals import refused_naming

pytestmark = [pytest.mark.trusted, pytest.mark.usefixtures("here")]

FLOAT, DOUBLE, INT8, TEXT = (getattr(TensorProto, x) for x in ("FLOAT", "DOUBLE", "INT8", "STRING"))
PATH = "box.onnx"


def saved(inputs, nodes=(), constants=(), **metadata):
    """A file whose first output is `y`: by default, its first input."""
    nodes = nodes or [helper.make_node("Identity", [inputs[0][0]], ["y"])]
    graph = helper.make_graph(
        nodes,
        "box",
        [helper.make_tensor_value_info(*each) for each in inputs],
        [helper.make_empty_tensor_value_info("y")],
        constants,
    )
    opsets = [helper.make_opsetid("", 15), helper.make_opsetid("ai.onnx.ml", 2)]
    model = helper.make_model(graph, opset_imports=opsets, ir_version=8)
    helper.set_model_props(model, metadata)
    onnx.save(model, PATH)
    return PATH


def answers(path, **columns):
    classes = Classes()
    cells = {name: np.array(each) for name, each in columns.items()}
    table = Table(cells, len(next(iter(cells.values()))))
    return [classes.found[k] for k in oracle_at(path, [*cells], classes=classes).black_box(table)]


@pytest.mark.parametrize(
    ("inputs", "columns", "names", "is_in_doubt"),
    [
        ({"b": [None], "a": [None]}, ["a", "b", "c"], ["b", "a"], False),
        ({"a": [None, 2]}, ["b", "a"], ["b", "a"], False),
        ({"a": [None, "width"]}, ["b", "a"], ["b", "a"], False),
        ({"a": None}, ["b", "a"], ["b", "a"], False),
        ({"age": [None, 1]}, ["id", "Age"], ["age"], False),
        ({"age": [None]}, ["id", "Age"], ["age"], False),
        ({"age": [None]}, ["id"], ["id"], True),
        ({"age": [None]}, ["id", "dose"], ["id", "dose"], False),
        ({"X": [None, 1]}, ["id"], ["id"], False),
    ],
)
def test_inputs_go_by_name_and_a_matrix_takes_all_the_columns(inputs, columns, names, is_in_doubt):
    doubts = []
    model = OnnxModel(saved([(x, FLOAT, shape) for x, shape in inputs.items()]), doubts.append)
    assert (model.names(columns), bool(doubts)) == (names, is_in_doubt)


def test_a_file_may_list_the_columns_of_its_matrix():
    path = saved([("X", FLOAT, [None, 2])], **{"npn.inputs": json.dumps(["c", "a"])})
    assert oracle_at(path, ["a", "b", "c"]).types == {"c": "float32", "a": "float32"}


def test_a_matrix_of_another_width_or_a_damaged_file_is_refused(here):
    with refused_naming("takes 2", "has 3"):
        oracle_at(saved([("X", FLOAT, [None, 2])]), ["a", "b", "c"])
    (here / PATH).write_text("nothing")
    with refused_naming(PATH):
        oracle_at(PATH, ["a"])


def test_each_input_declares_its_type():
    kinds = {"float32": FLOAT, "float64": DOUBLE, "int8": INT8, "object": TEXT}
    path = saved([(name, kind, [None]) for name, kind in kinds.items()])
    assert oracle_at(path, []).types == {name: name for name in kinds}


@pytest.mark.parametrize("size", [None, "n", -1, 1, 2, 5])
def test_each_row_gets_its_own_answer_whatever_the_size_of_a_batch(size):
    weights = helper.make_tensor("w", FLOAT, [2], [10, 1])
    nodes = [helper.make_node("MatMul", ["X", "w"], ["y"])]
    path = saved([("X", FLOAT, [size, 2])], nodes, [weights])
    assert answers(path, a=[1, 2, 3], b=[4, 5, 6]) == [14, 25, 36]


@pytest.mark.parametrize("shape", [[None], [None, 1], None])
def test_each_input_gets_its_own_column_in_its_shape(shape):
    nodes = [helper.make_node("Sub", ["a", "b"], ["y"])]
    path = saved([("a", FLOAT, shape), ("b", FLOAT, shape)], nodes)
    assert answers(path, a=[5, 0.75], b=[1, 0.5]) == [4, 0.25]


def test_an_empty_cell_is_nan_or_an_empty_text():
    nodes = [helper.make_node("IsNaN", ["a"], ["y"])]
    assert answers(saved([("a", FLOAT, [None])], nodes), a=[0.1, None]) == [False, True]
    assert answers(saved([("a", TEXT, [None])]), a=["own", None]) == ["own", ""]


@pytest.mark.parametrize(("cell", "fault"), [(None, "empty"), (0.5, "int8"), (300, "int8")])
def test_an_input_of_whole_numbers_is_never_given_another_value(cell, fault):
    path = saved([("a", INT8, [None])])
    assert answers(path, a=[3, 4]) == [3, 4]
    with refused_naming("'a'", fault, error=npn.OracleError):
        answers(path, a=[3, cell])


def classifier(**labels):
    """It gives its second class where the input is above 0."""
    settings = {"coefficients": [-1.0, 1.0], "intercepts": [0.0, 0.0], "domain": "ai.onnx.ml"}
    return helper.make_node("LinearClassifier", ["X"], ["y", "scores"], **settings, **labels)


@pytest.mark.parametrize(
    ("labels", "classes"),
    [({"classlabels_ints": [3, 7]}, [3, 7]), ({"classlabels_strings": ["a", "b"]}, ["a", "b"])],
)
def test_a_classifiers_second_class_is_1_unless_its_classes_are_wanted(labels, classes):
    unused = helper.make_tensor("classes", INT8, [2], [5, 6])
    path = saved([("X", FLOAT, [None, 1])], [classifier(**labels)], [unused])
    assert answers(path, a=[-1, 1]) == classes
    rows = Table({"a": np.array([-1, 1])}, 2)
    assert oracle_at(path, ["a"]).black_box(rows).tolist() == [False, True]


def test_the_classes_may_be_a_constant():
    constants = [
        helper.make_tensor("tree_classes", INT8, [2], [3, 7]),
        helper.make_tensor("other", INT8, [2], [1, 2]),
    ]
    oracle = oracle_at(saved([("a", INT8, [None])], constants=constants), ["a"])
    assert oracle.black_box(Table({"a": np.array([7, 3])}, 2)).tolist() == [True, False]


def test_a_model_without_an_input_is_refused(here):
    one = helper.make_tensor("one", INT8, [1], [1])
    with refused_naming("no input"):
        oracle_at(saved([], [helper.make_node("Identity", ["one"], ["y"])], [one]), ["a"])


def test_the_classes_may_be_in_a_file_beside_the_model(here):
    classes = numpy_helper.from_array(np.int8([3, 7]), "classes")
    model = onnx.load(saved([("a", INT8, [None])], constants=[classes]))
    (here / "models").mkdir()
    path = str(here / "models" / PATH)
    onnx.save(model, path, save_as_external_data=True, location="weights", size_threshold=0)
    oracle = oracle_at(path, ["a"])
    assert oracle.black_box(Table({"a": np.array([7, 3])}, 2)).tolist() == [True, False]
