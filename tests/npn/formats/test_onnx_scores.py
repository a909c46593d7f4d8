"""Linear models in ONNX, and the ways from scores to a class."""

from itertools import product

import numpy as np
import pytest

from npn.model.scores import Above, Greatest
from tests.npn.formats.by_hand import read, rounding
from tests.npn.formats.onnx_by_hand import (
    Input,
    Op,
    cast,
    file_of,
    floats,
    hold,
    labelled,
    refusal_of,
    stumps,
    wholes,
)

pytestmark = pytest.mark.trusted

PAIR, DOUBLES = Input("x", shape=(None, 2)), Input("x", "float64", (None, 2))
GRID = list(product([-2, 0, 0.5, 3], repeat=2))  # on which floats lose nothing
PRODUCT = Op("MatMul", PAIR, floats([2], [-1]))
MARGIN = Op("Add", PRODUCT, floats(0.5))
THREE = Op("MatMul", PAIR, floats([1, -1, 0], [2, -2, 1]))
POSITION = Op("ArgMax", THREE, axis=1)
NEGATED = Op("Mul", MARGIN, floats(-1))
ONE, MINUS_ONE = np.float32(1), np.float32(-1)


def regressor(cells=PAIR, **settings):
    return Op("LinearRegressor", cells, coefficients=[2.0, -1.0], **settings)


def classifier(classes, *rows, **settings):
    """Each row has two weights and a constant."""
    weights, constants = np.hsplit(np.array(rows, float), [2])
    numbers = {"coefficients": weights.ravel().tolist(), "intercepts": constants.ravel().tolist()}
    return Op("LinearClassifier", PAIR, **numbers, **labelled(classes, "ints"), **settings)


def greater(*columns, axis=1):
    return Op("ArgMax", Op("Concat", *columns, axis=axis), axis=axis)


def more_likely(chance):
    return greater(Op("Sub", floats(1), chance), chance)


def huber(margin):
    return Op("Div", Op("Add", Op("Clip", margin, MINUS_ONE, ONE), ONE), floats(2))


def named(labels, position=POSITION):
    return Op("ArrayFeatureExtractor", labels, position)


def test_every_operator_in_one_graph():
    margin = Op("Identity", Op("Reshape", MARGIN, wholes(-1, 1)))
    label = named(wholes(7, 3), more_likely(huber(margin)))
    hold(Op("Identity", cast(Op("Reshape", label, wholes(-1)), "float32")), GRID[:4])
    for output in [
        greater(NEGATED, MARGIN),
        more_likely(Op("Sigmoid", regressor())),
        classifier([3, 7], [1, 0, 0], [0, 1, 0]),
    ]:
        read(file_of(output))


@pytest.mark.parametrize(
    "output",
    [
        PRODUCT,
        MARGIN,
        Op("Add", PRODUCT, np.float32(3)),
        Op("MatMul", PAIR, floats(2, -1)),
        Op("MatMul", DOUBLES, np.array([[2.0], [-1]])),
        regressor(),
        regressor(intercepts=[0.25], targets=1, post_transform="NONE"),
        cast(stumps(PAIR, width=2), "float64"),
    ],
    ids=lambda each: each.operator,
)
def test_an_amount(output):
    fields = hold(output, GRID).fields
    assert [each.may_be_empty for each in fields] == [output.operator == "Cast"] * 2


@pytest.mark.parametrize(
    ("output", "read_out"),
    [
        (classifier([0, 1], [-2, 1, -1], [2, -1, 1]), Above),
        (classifier(["y", "n"], [-2, 1, 0], [2, -1, 0], post_transform="LOGISTIC"), Above),
        (classifier([0, 1], [-2, 1, 1], [2, -1, 1]), Greatest),
        (classifier([5, 3, 4], [-2, 1, 0], [2, -1, 0], [1, 1, 1]), Greatest),
        (Op("ArgMax", Op("Add", THREE, floats(0, 1, 2)), axis=-1), Greatest),
        (greater(NEGATED, MARGIN, axis=-1), Above),
        (more_likely(Op("Sigmoid", MARGIN)), Above),
        (named(np.array(["c", "a", "b"], object)), Greatest),
        (cast(named(np.array(["c", "a", "b"], object)), "object"), Greatest),
    ],
    ids=lambda each: getattr(each, "operator", None),
)
def test_a_class(output, read_out):
    model = hold(output, GRID)
    assert type(model.read_out) is read_out
    assert model.is_truth == (read_out is Above and set(model.classes) == {0, 1})


def test_a_cast_gives_the_classes_its_type():
    classes = read(file_of(cast(POSITION, "float32"))).classes
    assert [(type(each), each) for each in classes] == [(float, 0), (float, 1), (float, 2)]


def test_the_rounding_is_that_of_the_floats_and_of_the_way_to_the_class():
    def loss(output):
        return rounding(read(file_of(output)))[0]

    # The constant 0.5 goes through three roundings.
    doubles = Op("Add", Op("MatMul", DOUBLES, np.array([[2.0], [-1]])), np.array([0.5]))
    assert loss(doubles) * 2**53 == pytest.approx(1.5)
    for output in MARGIN, regressor(intercepts=[0.5]), greater(NEGATED, MARGIN):
        assert loss(output) * 2**24 == pytest.approx(1.5)
    assert loss(classifier([0, 1], [1, 0, 0.5], [0, 1, 0])) * 2**24 == pytest.approx(1.5)
    for chance in Op("Sigmoid", MARGIN), huber(MARGIN):
        assert loss(more_likely(chance)) * 2**24 == pytest.approx(1.5 + 64)


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        (regressor(Input("a", shape=(None,))), "no matrix"),
        (regressor(targets=2), "targets 2"),
        (regressor(post_transform="PROBIT"), "PROBIT"),
        (classifier([0, 1], [1, 1, 1]), "without a score to each"),
        (classifier([0], [1, 1, 1]), "without a score to each"),
        (Op("MatMul", Input("n", "int64"), wholes([1])), "such tensors"),
        (Op("MatMul", PAIR, floats([[1], [2]])), "such tensors"),
        (Op("Add", THREE, ONE), "such constants"),
        (Op("Add", PRODUCT, floats([1], [2])), "such constants"),
        (Op("Add", PRODUCT, floats(1, 2)), "Add on a score"),
        (Op("Add", MARGIN, floats(1)), "Add on a score"),
        (Op("Add", Op("Mul", PRODUCT, floats(2)), floats(1)), "Mul on a score"),
        (Op("Add", Op("Concat", PRODUCT, PRODUCT, axis=1), floats(1, 2)), "no single amount"),
        (THREE, "no single amount"),
        (Op("Identity", PAIR), "no single amount"),
        (greater(NEGATED, MARGIN, axis=0), "Concat on several models"),
        (greater(NEGATED, PRODUCT), "Concat on several models"),
        (Op("ArgMax", THREE), "such attributes"),
        (Op("ArgMax", THREE, axis=1, select_last_index=1), "such attributes"),
        (Op("ArgMax", MARGIN, axis=1), "on probabilities"),
        (greater(MARGIN, NEGATED), "on probabilities"),
        (Op("ArgMax", Op("Sigmoid", THREE), axis=1), "on probabilities"),
        (named(wholes([1], [2], [3])), "such labels"),
        (named(wholes(1, 2)), "such labels"),
        (named(wholes(1, 2), stumps(PAIR)), "such labels"),
        (cast(stumps(PAIR), "int64"), "of an answer to int64"),
        (cast(POSITION, "bool"), "of an answer to bool"),
        (cast(POSITION, "object"), "of an answer to object"),
        (Op("Reshape", THREE, wholes(-1)), "Reshape across rows"),
        (Op("Reshape", Op("Concat", MARGIN, MARGIN, axis=1), wholes(-1)), "Reshape across rows"),
        (Op("Reshape", MARGIN, wholes(1, -1)), "Reshape across rows"),
    ],
    ids=lambda each: getattr(each, "operator", None),
)
def test_another_use_is_named(output, cause):
    message = refusal_of(output)
    assert message.startswith("unreadable")
    assert cause in message


def test_a_class_may_not_stand_twice():
    assert refusal_of(named(wholes(1, 2, 1))) == "damaged: a class is listed twice"
