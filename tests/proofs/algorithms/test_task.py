"""The rows, the labels and the oracle of a task."""

import pickle
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from npn import InvalidInput
from npn_spec import Task
from npn_spec.tasks import table_of
from tests.proofs.algorithms.tables import target

pytestmark = pytest.mark.trusted

TARGET = target(({"a": 1, "b": -1}, 1), a="real", b="real")
HALF = Fraction(1, 2)


@pytest.fixture
def task():
    return Task(TARGET, ((1, 0, 0, 0), (2, 3, 0, 1)))


@pytest.mark.parametrize(
    ("last", "dtype"), [(3, np.int64), (Fraction(3), np.int64), (3 + HALF, np.float64)]
)
def test_the_rows_are_integers_if_all_are_whole(last, dtype):
    task = Task(TARGET, ((1, 0, 0, 0), (2, last, 0, 1)))
    assert (task.rows.tolist(), task.rows.dtype) == ([[1, 0, 0, 0], [2, last, 0, 1]], dtype)
    assert (task.labels.tolist(), task.labels.dtype, task.queries) == ([1, 0], np.int64, 0)
    assert table_of(task).row(1) == {"a": 2, "b": last, "c": 0, "d": 1}


def test_changing_the_rows_leaves_the_task_as_it_was(task):
    task.rows[:] = 9
    assert task.rows[0, 0] == 1


@pytest.mark.parametrize("form", [list, tuple, np.array])
@pytest.mark.parametrize(
    ("row", "label"),
    [([1, 0, 0, 0], 1), ([1, 1, 0, 0], 0), ([1.5, 0.5, 0, 0], 1), ([1, 0.5, 0, 0], 0)],
)
def test_one_row_gets_one_label_and_rows_get_an_array(task, form, row, label):
    one, first, both = map(task.oracle, [form(row), form([row]), form([row, row])])
    assert (one, type(one)) == (label, int)
    assert (first.tolist(), both.tolist()) == ([label], [label] * 2)
    assert (first.dtype, both.dtype, task.queries) == (np.int64, np.int64, 4)


def test_a_table_is_read_by_name_and_may_have_other_columns(task):
    frame = pd.DataFrame([["some text", 0, 0, 0, 1]], columns=list("zdcba"))
    assert task.oracle(frame).tolist() == [1]


@pytest.mark.parametrize("row", [[1, 0, 0, 0], [1.0, 0.0, 1.0, 0.0]])
def test_one_row_of_bits_takes_the_short_cut(task, monkeypatch, row):
    monkeypatch.setattr(type(TARGET), "predict", None)
    assert task.oracle(row) == 1


@pytest.mark.parametrize("row", [[1, 0], [1, 0, "one", 0], [1, 0, float("nan"), 0]])
def test_a_row_that_is_no_input_of_the_target_is_refused_and_not_counted(task, row):
    with pytest.raises(InvalidInput):
        task.oracle(row)
    assert task.queries == 0


def test_a_copy_is_equal_and_has_asked_nothing(task):
    task.oracle(task.rows)
    copy = pickle.loads(pickle.dumps(task))
    assert (copy, hash(copy), copy.queries, task.queries) == (task, hash(task), 0, 2)
