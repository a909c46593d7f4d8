"""Small ONNX graphs that are written as nested calls, and held against onnxruntime."""

import math
from dataclasses import dataclass

import numpy as np
import onnxruntime
from onnx import helper, numpy_helper

from npn.formats.fitted.floats import above, below
from npn.model.conditions import Compare, columns_of
from tests.npn.formats.by_hand import asked, exact, read, refusal

_ML = ("Tree", "Linear", "Scaler", "Imputer", "OneHot", "Label", "ArrayFeature")


def number_of(type):
    return helper.np_dtype_to_tensor_dtype(np.dtype(type))


@dataclass(frozen=True)
class Input:
    name: str
    type: str = "float32"
    shape: tuple = (None, 1)


class Op:
    """Its inputs are other nodes, an `Input`, a constant array, or the name of a tensor."""

    def __init__(self, operator, *inputs, **attributes):
        self.operator, self.inputs, self.attributes = operator, inputs, attributes


def cast(value, type):
    return Op("Cast", value, to=number_of(type))


def floats(*values):
    return np.array(values, np.float32)


def wholes(*values):
    return np.array(values, np.int64)


def file_of(output, *unused, ml_version=3):
    """The inputs are in the order in which they are met."""
    nodes, inputs, constants, names = [], {}, [], {}

    def name_of(value):
        if isinstance(value, str):
            return value
        if isinstance(value, Input):
            kind = number_of(value.type)
            inputs[value.name] = helper.make_tensor_value_info(value.name, kind, value.shape)
            return value.name
        if id(value) not in names:
            name = names[id(value)] = f"t{len(names)}"
            if isinstance(value, Op):
                outputs = [name, f"{name}s"] if "Classifier" in value.operator else [name]
                domain = {"domain": "ai.onnx.ml" if value.operator.startswith(_ML) else ""}
                given = [name_of(each) for each in value.inputs]
                settings = {k: x for k, x in (domain | value.attributes).items() if x is not None}
                nodes.append(helper.make_node(value.operator, given, outputs, **settings))
            else:
                constants.append(numpy_helper.from_array(value, name))
        return names[id(value)]

    first, *_ = map(name_of, (output, *unused))
    outputs = [helper.make_empty_tensor_value_info(first)]
    graph = helper.make_graph(nodes, "graph", list(inputs.values()), outputs, constants)
    opsets = [helper.make_opsetid("ai.onnx.ml", ml_version), helper.make_opsetid("", 19)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=9)


def refusal_of(output):
    return refusal(read, file_of(output))


def ensemble(cells, nodes, votes, classes=None, **changes):
    """A regressor, unless it has classes.

    A node is a leaf's (tree, id), or (tree, id, mode, feature, bound, if true, if false, for NaN).
    A vote is (tree, leaf, class, weight).
    """
    nodes = [(*x, "LEAF", 0, 0.0, 0, 0, 0) if len(x) == 2 else x for x in nodes]
    keys = "treeids nodeids modes featureids values truenodeids falsenodeids"
    keys = [f"nodes_{x}" for x in (*keys.split(), "missing_value_tracks_true")]
    prefix = "class" if classes else "target"
    keys += [f"{prefix}_{x}" for x in ("treeids", "nodeids", "ids", "weights")]
    lists = [*zip(*nodes, strict=True), *zip(*votes, strict=True)]
    attributes = dict(zip(keys, lists, strict=True)) | changes
    if classes:
        return Op("TreeEnsembleClassifier", cells, **attributes, **labelled(classes))
    return Op("TreeEnsembleRegressor", cells, **{"n_targets": 1} | attributes)


def labelled(classes, suffix="int64s"):
    return {f"classlabels_{'strings' if isinstance(classes[0], str) else suffix}": classes}


def stumps(cells, bounds=(0.5,), width=1, mode="BRANCH_LEQ", tracks=0, **changes):
    """One to each feature and bound. The leaves are powers of 2, so a sum shows every side."""
    nodes, votes = [], []
    for k, (feature, bound) in enumerate((x, y) for x in range(width) for y in bounds):
        nodes += [(k, 0, mode, feature, float(bound), 1, 2, tracks), (k, 1), (k, 2)]
        votes += [(k, 1, 0, 0.0), (k, 2, 0, 2.0**k)]
    return ensemble(cells, nodes, votes, **changes)


def first_output(file, rows):
    """That of the file as it is, fed without the reader's help."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    session = onnxruntime.InferenceSession(file.SerializeToString(), options)
    feeds, rest = {}, np.array(rows, object)
    for each in file.graph.input:
        tensor = each.type.tensor_type
        shape = [size.dim_value for size in tensor.shape.dim[1:]]
        own, rest = np.hsplit(rest, [math.prod(shape)])
        with np.errstate(over="ignore"):
            own = own.astype(helper.tensor_dtype_to_np_dtype(tensor.elem_type))
        feeds[each.name] = own.reshape(-1, *shape)
    return session.run(None, feeds)[0].ravel().tolist()


def hold(output, rows, **settings):
    """The model answers as onnxruntime on the rows, and at and beside each of its cut-offs."""
    file, rows = file_of(output, **settings), [list(row) for row in rows]
    model = read(file)
    for test in model.tests.values():
        k = model.names.index(columns_of(test)[0])
        if isinstance(test, Compare) and model.fields[k].type == "real":
            bound = float(test.bound)
            cells = below(bound), bound, above(bound)
            rows += [[*rows[0][:k], cell, *rows[0][k + 1 :]] for cell in cells]
    wanted = first_output(file, rows)
    assert exact(model).predict(rows).tolist() == wanted
    scores = exact(model).score(rows).tolist()
    assert asked(model, rows) == (scores, wanted if model.classes else None)
    return model
