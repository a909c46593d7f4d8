"""Columns keep the values that their cells print as, and are found by their names."""

from decimal import Decimal
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from npn.data.column import TypedColumn, filled, gaps_in, matching_category, text_column, with_gaps
from npn.data.table import (
    Table,
    check_names,
    column_positions,
    cube_table,
    exact_column,
    first_true,
    is_empty,
    observed_type,
    require_columns,
    unused_name,
)
from npn.errors import InvalidInput
from tests.refusals import refused, refused_naming

pytestmark = pytest.mark.trusted

THIRD = Fraction(1, 3)


def objects(*cells):
    return np.fromiter(cells, object)


@pytest.mark.parametrize(
    ("cells", "values", "dtype"),
    [
        (np.array([True]), [True], bool),
        (objects(True), [True], bool),
        (np.array([-3], np.int8), [-3], np.int64),
        (np.array([], np.uint8), [], np.int64),
        (np.array([2**63 - 1], np.uint64), [2**63 - 1], np.int64),
        (np.array([1, 2**63], np.uint64), [1, 2**63], object),
        (objects(-1, 2**63), [-1, 2**63], object),
        (objects(2**64), [2**64], object),
        (np.array([0.3, 2], np.float32), [0.3, 2], float),
        (np.array([2], np.float16), [2], float),
        (objects(np.float32(0.3)), [0.3], float),
        (objects(2.0), [2], float),
        (np.array(["0.3"], np.longdouble), [0.3], float),
        (objects(Decimal(2), 3.0), [2, 3], np.int64),
        (objects(Decimal("0.1"), 3), [0.1, 3], float),
        (objects(0.5, 2**53 + 1), [0.5, 2**53 + 1], object),
        (objects(0.5, 10**309), [0.5, 10**309], object),
        (objects(0.1, THIRD), [Fraction(1, 10), THIRD], object),
    ],
)
def test_a_column_has_the_quickest_type_that_changes_no_value(cells, values, dtype):
    column = exact_column(cells, "x")
    assert (column.tolist(), column.dtype) == (values, dtype)


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (np.array([1, np.inf]), "row 2, column 'x': inf"),
        (np.array(["1"]), "row 1, column 'x': '1' is text"),
        (objects("1"), "is text"),
        (np.array([1], "m8[ns]"), "duration"),
        (objects(np.ones(1), np.ones(1)), "not a number"),
        (objects([1], [2]), "not a number"),
    ],
)
def test_a_cell_that_is_no_number_is_named(cells, cause):
    with refused_naming(cause):
        exact_column(cells, "x")


@pytest.mark.parametrize(
    ("column", "kind"),
    [
        (np.array([0.0, 1.0]), "boolean"),
        (np.array([0, 2]), "integer"),
        (np.array([1, 0.5]), "real"),
        (objects(Fraction(3), 2**70 + 1), "integer"),
        (objects(THIRD), "real"),
    ],
)
def test_the_narrowest_type_of_a_column(column, kind):
    assert observed_type(column) == kind


def test_which_cells_are_empty():
    pandas_na = type("NAType", (), {})()
    empty = [None, "", float("nan"), np.float32("nan"), Decimal("nan"), pandas_na]
    assert all(map(is_empty, empty))
    assert not any(map(is_empty, [0, 0.0, False, " ", "nan"]))


def test_rows_and_columns_of_a_table():
    table = Table({"a": np.array([0.1, 2]), "b": np.array([True, False])}, 2)
    assert table.row(0) == {"a": Fraction(1, 10), "b": 1}
    assert table.take(np.array([1])).row_values(0) == (2, 0)
    assert (table.select(["b"]).names, table.select([]).height) == (("b",), 2)
    mixed = Table({"a": np.array([0.5]), "b": objects("red"), "c": objects(None)}, 1)
    assert mixed.row_text(0) == "a=0.5, b='red', c=empty"


def test_the_cube_counts_in_binary():
    table = cube_table("abc")
    assert list(map(table.row_values, range(table.height))) == list(product((0, 1), repeat=3))


def test_the_first_true_entry():
    assert [first_true(np.array(bits)) for bits in ([False, True, True], [False])] == [1, None]


@pytest.mark.parametrize(
    ("names", "cause"),
    [(["a", ""], "column 2 "), ([7], "column 1 "), (["a", "b", "a"], "2 columns are named 'a'")],
)
def test_names_must_be_different_texts(names, cause):
    check_names(["a", "A"])
    with refused_naming(cause):
        check_names(names)


def test_a_new_name_gets_primes():
    assert unused_name("a", {"a", "a'"}) == "a''"


def test_the_very_same_name_is_preferred_to_one_that_is_spelled_alike():
    present = ["a", "A", "Blood _pressure", "cafe\u0301"]
    assert column_positions(present, ["café", "A", "bloodpressure"]) == [3, 1, 2]
    assert column_positions(present, ["a", "a"]) == [0]
    with refused_naming("2 columns", "'_a'"):
        column_positions(present, ["_a"])
    with refused_naming("both 'café' and 'CAFÉ'"):
        column_positions(present, ["café", "CAFÉ"])


def test_a_missing_column_is_answered_with_those_that_are_there():
    require_columns(["a", "b"], ["b"])
    with refused("there is no column 'A'; the columns are 'a', 'b'"):
        require_columns(["a", "b"], ["A"])
    with pytest.raises(InvalidInput, match=r"are 'ages', 'agent'; the nearest is 'ages'$"):
        column_positions(["ages", "agent"], ["age"])
    many = [f"x{k}" for k in range(21)]
    with refused_naming(*many[:20]):
        column_positions(many[:20], ["age"])
    with pytest.raises(InvalidInput, match=r"the nearest are '\w+', '\w+', '\w+'$"):
        column_positions(many, ["age"])


def test_an_empty_cell_holds_the_first_value_and_shows_as_none():
    gaps = np.array([True, False, True, False])
    column = TypedColumn(filled(np.array([0, 5, 0, 6]), gaps), gaps)
    assert (column.values.tolist(), column.cells.tolist()) == ([5, 5, 5, 6], [None, 5, None, 6])
    assert gaps_in(column.cells).tolist() == gaps.tolist()
    assert not any([column.is_text, column.is_ordered, *gaps_in(column.values)])
    assert with_gaps(column.values, np.zeros(4, bool)).dtype == np.int64
    assert filled(np.array([1, 2]), np.ones(2, bool)).tolist() == [1, 2]


@pytest.mark.parametrize(
    ("gaps", "values", "cells"),
    [
        (None, ["a", "a", "b"], [None, "a", "b"]),
        (np.array([False, True, False]), ["b"] * 3, [None, None, "b"]),
        (np.ones(3, bool), [""] * 3, [None] * 3),
    ],
)
def test_a_text_of_no_characters_is_an_empty_cell(gaps, values, cells):
    column = text_column(objects("", "a", "b"), gaps)
    assert (column.is_text, column.values.tolist(), column.cells.tolist()) == (True, values, cells)


def test_a_column_of_one_text_is_text_and_one_of_no_rows_is_not():
    assert (text_column(objects("a")).is_text, text_column(objects()).is_text) == (True, False)


@pytest.mark.parametrize(
    ("text", "match"), [("a ", "a "), (" a", None), (" e\u0301", "é"), ("É", None)]
)
def test_a_category_matches_itself_or_the_only_one_that_looks_the_same(text, match):
    assert matching_category(text, ["a", "a ", "é"]) == match
