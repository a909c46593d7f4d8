"""Only zeros and ones pass for labels, one to each row."""

from fractions import Fraction

import numpy as np
import pytest

from npn.data.labels import as_bits, as_labels, is_one_class, two_classes
from tests.refusals import refused_naming

pytestmark = pytest.mark.trusted


@pytest.mark.parametrize(
    "labels", [[0, 1], [[0.0], [1.0]], [np.False_, Fraction(1)], [Fraction(0), 1]]
)
def test_labels_may_have_any_type_of_number(labels):
    assert as_labels(labels, 2).tolist() == [False, True]


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ("yes", "got 'yes'"),
        ([0, 1, 1], "got 3"),
        ([[0, 1]], "got 1 by 2"),
        ([0, 2], "row 2 has the label 2;"),
        ([1, "1"], "row 2 has the label '1'"),
        ([Fraction(1), 2], "row 2 has"),
        ([1, np.ones(1)], "row 2 has"),
        (np.array([0, 1], "m8[s]"), "row 1 has"),
    ],
)
def test_anything_else_is_refused(labels, cause):
    with refused_naming(cause):
        as_labels(labels, 2)


@pytest.mark.parametrize(
    ("labels", "classes"),
    [([1, 1], [0, 1]), ([0], [0, 1]), ([2, 1], [1, 2]), (["b", "a", "b"], ["a", "b"])],
)
def test_two_classes_are_found_in_order(labels, classes):
    assert two_classes(labels).tolist() == classes


@pytest.mark.parametrize(("labels", "cause"), [([0, 1, 2], "3 classes"), (["a"], "one class, a")])
def test_more_or_fewer_classes_are_refused(labels, cause):
    with refused_naming(cause):
        two_classes(labels)


def test_the_second_class_is_one_and_a_stranger_is_not_taken_for_the_first():
    classes = np.array(["a", "b"])
    assert as_bits(["b", "a"], classes).tolist() == [True, False]
    assert as_bits(["b"], classes).tolist() == [True]
    assert as_bits(["a", "b", "c"], classes) == ["a", "b", "c"]
    assert as_bits(["a"], None) == ["a"]


def test_one_class_is_labels_that_all_agree():
    labels = [[True, True], [False, False], [True, False]]
    assert [is_one_class(np.array(each)) for each in labels] == [True, True, False]
