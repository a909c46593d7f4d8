"""The fast evaluator against the definition, on rows where floats alone would be wrong."""

import math
from fractions import Fraction
from random import Random

import numpy as np
import pytest

from npn import Unit
from npn.data.numbers import exact
from npn.data.table import Table
from npn.model.fast_units import FastUnit, nearest_float, signal_columns

pytestmark = pytest.mark.trusted

TINY = Fraction(1, 10**700)


def fires(weights, threshold, *rows, dtype=None):
    unit = Unit("u", {f"x{k}": weight for k, weight in enumerate(weights)}, threshold)
    columns = [np.array(column, dtype) for column in zip(*rows, strict=True)]
    return FastUnit(unit).fires(dict(zip(unit.weights, columns, strict=True)), len(rows)).tolist()


@pytest.mark.parametrize(
    ("weights", "row"),
    [
        ([1, 1], [0.1, 0.2]),
        ([1, 1], [0.1, 0.7]),
        ([1, 1, -1], [0.1, 0.7, 0.8]),
        ([1, 1, 1], [1e17, 1.0, -1e17]),
        ([1, 1, 1], [2**53, 1, -(2**53)]),
        ([2**52, 2**52 - 1, 1], [3, 3, 1]),
        ([2**53 - 1, 2, -2], [True, True, True]),
        ([1, 1, -1], [-(2**63), 1, -(2**63)]),
        ([2**70, 1, 5], [True, True, False]),
        ([10**400, -(10**400) + 1], [1, 1]),
        ([10**400, 1], [0.0, 1e300]),
        ([3, -1], [1e308, 1e308]),
        ([1, 1], [10**400, -(10**400)]),
        ([1, 1], [Fraction(1, 3), Fraction(2, 3)]),
        ([1, 1], [1 + TINY, Fraction(2)]),
        ([3, -1], [TINY, TINY]),
        ([5, -1], [5e-324, 2.5e-323]),
        ([99, -1], [5e-324, 4.94e-322]),
        ([0, 0], [0.5, Fraction(1, 3)]),
    ],
    ids=lambda _: "",
)
def test_a_sum_reaches_itself_and_no_more(weights, row):
    total = sum(weight * exact(value) for weight, value in zip(weights, row, strict=True))
    for hair in (TINY, Fraction(1, 10), 1):
        answers = [fires(weights, total + side * hair, row, row) for side in (-1, 0, 1)]
        assert answers == [[True, True], [True, True], [False, False]]


@pytest.mark.parametrize("terms", [1, 2, 3, 40])
def test_rounding_never_decides_a_tie(terms):
    random = Random(terms)
    for _ in range(40):
        weights = [random.randint(-99, 99) for _ in range(terms)]
        row = [random.randint(-(10**6), 10**6) / 1000 for _ in range(terms)]
        total = sum(weight * exact(value) for weight, value in zip(weights, row, strict=True))
        assert fires(weights, total, row) + fires(weights, total + TINY, row) == [True, False]


def test_a_whole_row_among_others_does_not_hide_them():
    rows = [[1.0, 0.0, 1.0], [0.1, 0.7, 0.8], [0.1, 0.7, 0.9], [0.0, 0.7, 0.7]]
    assert fires([1, 1, -1], 0, *rows) == [True, True, False, True]
    assert fires([1, 1, 1, -1], 0, [0.0, 0.1, 0.7, 0.8]) == [True]


def test_rows_of_large_whole_numbers_are_each_summed_exactly():
    rows = [[2**60, 0], [2**60, 1], [0, 2**60 + 1], [2**60 + 1, -1], [1, 2**60]]
    assert fires([1, 1], 2**60 + 1, *rows) == [False, True, True, False, True]


@pytest.mark.parametrize(
    ("weights", "threshold", "rows"),
    [
        ([1, 2], 3, [[1, 1], [0, 1]]),
        ([1, 2], 3, [[1.0, 1.0], [0.5, 0.25]]),
        (["1/3", 10**400], 0, [[0.5, 1.5], [0.5, -1.5]]),
        ([10**6, 1], 0, [[1e6 + 0.5, 0.5], [-1e-2, 0.5]]),
    ],
)
def test_floats_settle_ordinary_rows(weights, threshold, rows, monkeypatch):
    monkeypatch.delattr(FastUnit, "_fires_exactly")
    assert fires(weights, threshold, *rows) == [True, False]


def test_there_may_be_no_rows_or_no_sources():
    for dtype in (float, int):
        assert FastUnit(Unit("u", {"a": 1}, 0)).fires({"a": np.array([], dtype)}, 0).tolist() == []
    assert fires([], 0, [], []) == [True, True]


def test_each_unit_gets_a_column_as_high_as_the_table():
    units = [FastUnit(Unit("always", {}, 0)), FastUnit(Unit("u", {"always": 1, "a": 1}, 2))]
    signals = signal_columns(units, Table({"a": np.array([0.5, 1.5])}, 2))
    assert (signals["always"].tolist(), signals["u"].tolist()) == ([True, True], [False, True])


def test_a_number_past_all_floats_is_infinite():
    assert [nearest_float(n) for n in (10**400, -(10**400), 3)] == [math.inf, -math.inf, 3.0]
