"""How a user's function is called, and what becomes of its failures."""

import math
import sys

import numpy as np
import pytest

import npn
from npn.data.table import Table
from npn.deadline import OutOfTime, time_limit
from npn.oracles.black_box import Unusable, by_batch, by_row
from npn.oracles.classes import Classes
from npn.oracles.keywords import keywords_for
from tests.refusals import refused_naming

pytestmark = pytest.mark.trusted

ROWS = Table({"n": np.array([31, 52, 73])}, 3)


def in_one_batch(function, classes=None):
    return by_batch(function, lambda table: table.columns["n"], classes)


@pytest.mark.parametrize(
    ("function", "columns", "keywords"),
    [
        (lambda age, dose: 0, ["dose", "id", "Age"], ["dose", "age"]),
        (lambda age, AGE: 0, ["age", "AGE"], ["age", "AGE"]),
        (lambda age, **others: 0, ["id", "Age"], ["id", "age"]),
        (lambda age, dose: 0, [], ["age", "dose"]),
        (lambda age, dose: 0, ["x0", "x1"], ["age", "dose"]),
        (lambda x1, x0: 0, ["x0", "x1"], ["x0", "x1"]),
        (lambda x1, dose=0: 0, ["x0", "x1"], ["x1"]),
        (lambda age=0: 0, ["x0", "x1"], []),
        (lambda age=0: 0, ["id"], []),
        (max, ["b", "a"], ["b", "a"]),
    ],
)
def test_columns_go_by_name_and_without_a_header_in_order(function, columns, keywords):
    assert keywords_for(function, "box", columns) == keywords


def test_a_parameter_without_a_column_is_refused():
    with refused_naming("box", "'dose'", "--batch"):
        keywords_for(lambda age, dose: 0, "box", ["age"])


@pytest.mark.parametrize(
    "function",
    [lambda n: 1 // (n - 52) < 0, lambda n: n != 52 or sys.exit(), lambda n: n != 52 or None],
    ids=["raises", "exits", "falls through"],
)
def test_a_function_that_gives_no_answer_is_blamed_with_its_row(function):
    with refused_naming("52", "--answers", error=npn.OracleError) as caught:
        by_row(function)(ROWS)
    assert not isinstance(caught.value, Unusable)


def test_a_batch_that_fails_is_named_by_its_size_and_first_row():
    with refused_naming("3 rows", "31", error=npn.OracleError):
        in_one_batch(lambda rows: rows.missing)(ROWS)


@pytest.mark.parametrize(
    ("answers", "classes", "has_advice"),
    [
        ([0, 1, 2], None, True),
        ([None], None, False),
        (None, None, False),
        ([0, 1, math.nan], Classes(), False),
    ],
)
def test_an_answer_that_is_no_label_is_unusable(answers, classes, has_advice):
    with pytest.raises(Unusable) as caught:
        in_one_batch(lambda _: answers, classes)(ROWS)
    assert ("npn recover" in str(caught.value)) == has_advice


def test_the_time_limit_ends_a_batch_and_is_not_blamed_on_the_function():
    asked = []
    with time_limit(1e-12), pytest.raises(OutOfTime):
        by_row(lambda n: bool(asked.append(n)))(ROWS)
    assert not asked
