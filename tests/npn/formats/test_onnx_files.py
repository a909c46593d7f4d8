"""The inputs of an ONNX file as columns, what else the file may hold, and how it is run."""

import json
import pickle
import sys

import numpy as np
import pytest
from onnx import AttributeProto, TensorProto, helper

from npn.deadline import OutOfTime, time_limit
from npn.errors import InvalidInput
from tests.npn.formats.by_hand import asked, read, read_file, refusal
from tests.npn.formats.onnx_by_hand import (
    Input,
    Op,
    cast,
    file_of,
    floats,
    hold,
    refusal_of,
    stumps,
    wholes,
)

pytestmark = pytest.mark.trusted

A, PAIR = Input("a"), Input("a", shape=(None, 2))


def with_names(file, names):
    helper.set_model_props(file, {"author": "[]", "npn.inputs": json.dumps(names), "z": "[]"})
    return file


def test_only_a_model_of_onnx_is_taken(tmp_path, monkeypatch):
    content = file_of(stumps(A)).SerializeToString()
    assert read_file(content, tmp_path, "m.onnx").library.name == "onnxruntime"
    assert read_file(content, tmp_path, "m.bin") is None
    assert read(type("ModelProto", (), {})()) is None
    monkeypatch.setitem(sys.modules, "onnx", None)
    assert read(object()) is None


def test_a_damaged_file_is_told_from_one_with_another_operator(tmp_path):
    assert refusal(read_file, b"\xff", tmp_path, "m.onnx").startswith(f"damaged: {tmp_path}")
    content = file_of(Op("Exp", Op("Abs", A))).SerializeToString()
    message = refusal(read_file, content, tmp_path, "m.onnx")
    assert message.startswith("unreadable: the ONNX operator Abs cannot")


@pytest.mark.parametrize(
    ("inputs", "names"),
    [
        ([Input("age")], ["age"]),
        ([Input("X")], None),
        ([Input("float_input")], None),
        ([Input("x1"), Input("x2")], ["x1", "x2"]),
        ([PAIR], None),
        ([Input("age"), PAIR], None),
    ],
)
def test_inputs_name_their_columns_if_each_has_one(inputs, names):
    fields = read(file_of(stumps(inputs[0]), *inputs)).fields
    assert len(fields) == sum(each.shape[1] for each in inputs)
    assert {each.is_unnamed for each in fields} == {names is None}
    assert [each.name for each in fields] == (names or [f"f{k}" for k in range(len(fields))])


def test_our_own_export_names_its_columns():
    fields = read(with_names(file_of(stumps(PAIR)), ["age", "debt"])).fields
    assert [(each.name, each.is_unnamed) for each in fields] == [("age", False), ("debt", False)]
    for names in ["age"], ["age", "age"], ["age", "age", "debt"]:
        assert "columns once" in refusal(read, with_names(file_of(stumps(PAIR)), names))


def test_the_number_of_columns_is_limited():
    for width, cause in (100_000, "columns once"), (100_001, "from 1 to"):
        file = with_names(file_of(stumps(Input("a", shape=(None, width)))), [])
        assert cause in refusal(read, file)
    assert "from 1 to" in refusal_of(stumps(floats([1])))


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (Input("a", shape=()), "no fixed width"),
        (Input("a", shape=(None, None)), "no fixed width"),
        (Input("a", shape=(None, 1, 1)), "no fixed width"),
        (Input("a", "float16"), "type float16"),
    ],
)
def test_another_input_is_named(given, cause):
    message = refusal_of(stumps(given))
    assert message.startswith("unreadable")
    assert cause in message


def test_an_input_may_be_a_truth_or_a_plain_list():
    truths = Op("Reshape", cast(Input("a", "bool", (None,)), "float32"), wholes(-1, 1))
    assert hold(stumps(truths), [[0], [1]]).fields[0].type == "boolean"


def test_a_text_that_nothing_reads_may_be_anything():
    model = read(file_of(stumps(A), Input("name", "object")))
    assert (model.fields[1].type, model.fields[1].takes_others) == ("category", True)
    assert asked(model, [[0, "Ann"], [1, None]]) == ([0, 1], None)


def test_a_constant_that_is_listed_among_the_inputs_is_no_column():
    file = file_of(stumps(Op("Add", A, floats(1))))
    name = file.graph.initializer[0].name
    file.graph.input.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, [1]))
    assert read(file).names == ("a",)


def test_only_the_nodes_on_the_way_to_the_first_output_count():
    assert read(file_of(stumps(A), Op("Exp", A))).names == ("a",)
    assert read(file_of(stumps(Op("Identity", A, domain="ai.onnx")))).names == ("a",)
    assert "mine.Identity" in refusal_of(stumps(Op("Identity", A, domain="mine")))
    assert "nothing makes the tensor 'b'" in refusal_of(stumps(Op("Add", "c", "b")))


def test_an_empty_list_of_labels_is_passed_over():
    numbers = {"coefficients": [-1.0, 1.0], "intercepts": [0.0, 0.0]}
    file = file_of(Op("LinearClassifier", A, classlabels_strings=["n", "y"], **numbers))
    attributes = file.graph.node[0].attribute
    attributes.insert(0, AttributeProto(name="classlabels_ints", type=AttributeProto.INTS))
    attributes.insert(0, helper.make_attribute("multi_class", 1))
    assert read(file).classes == ["n", "y"]


def test_a_function_or_a_tensor_in_another_file_is_refused():
    files = [file_of(stumps(Op("Add", A, floats(1)))) for _ in range(3)]
    files[0].functions.add(name="Add")
    files[1].graph.initializer[0].data_location = TensorProto.EXTERNAL
    files[2].graph.initializer[0].external_data.add(key="location", value="weights.bin")
    for file, cause in zip(files, ["function Add", "another file", "another file"], strict=True):
        assert cause in refusal(read, file)


def test_what_onnxruntime_refuses_is_damaged_and_nothing_is_printed(capfd):
    assert refusal_of(stumps(Op("Add", A, np.array([1.0])))).startswith("damaged")
    read(file_of(stumps(A), floats(1)))  # onnxruntime warns of a constant that is not used
    assert tuple(capfd.readouterr()) == ("", "")


def test_the_walk_ends_at_the_time_limit():
    file = file_of(Op("MatMul", A, floats(1)))
    with time_limit(1e-9), pytest.raises(OutOfTime):
        read(file)


@pytest.mark.parametrize("batch", [None, -1, 1, 2])
def test_any_number_of_rows_is_asked_in_batches_of_a_fixed_size(batch):
    output = stumps(Input("a", shape=(batch, 1)), classes=["n", "y"])
    ask = pickle.loads(pickle.dumps(read(file_of(output)).library.ask))
    for cells in [], [1], [0, 1, 1]:
        scores, positions = ask({"a": np.array(cells, object)})
        assert (scores.tolist(), positions.tolist()) == ([cells], cells)


def test_onnxruntime_adds_on_one_thread():
    """Several would add the trees in another order."""
    session = read(file_of(stumps(A))).library.ask.session
    assert session.get_session_options().intra_op_num_threads == 1


@pytest.mark.parametrize("cell", [1.5, None, 2.0**31])
def test_an_input_of_integers_is_not_fed_what_it_cannot_hold(cell):
    ask = read(file_of(stumps(cast(Input("a", "int32"), "float32")))).library.ask
    with pytest.raises(InvalidInput, match="holds only int32"):
        ask({"a": np.array([1, cell], object)})
