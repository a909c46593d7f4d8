"""Codes are ranks, and lead back to just the values that they were made of."""

from fractions import Fraction

import numpy as np
import pytest

from npn.data.codes import Codebook, and_grid, distinct, encode, row_keys
from npn.data.forms import Form, machine_form
from npn.data.table import Table

pytestmark = pytest.mark.trusted


def table_of(**columns):
    arrays = {name: np.array(cells) for name, cells in columns.items()}
    return Table(arrays, len(next(iter(columns.values()))))


def lists_of(table):
    return {name: cells.tolist() for name, cells in table.columns.items()}


def test_a_code_is_the_rank_of_a_value():
    table = table_of(a=[7, -1, 7, 3], b=[0.5, 0.5, 0.25, 0.5])
    book, rows = encode(table)
    assert (book.names, rows.tolist()) == (["a", "b"], [[2, 1], [0, 1], [2, 0], [1, 1]])
    assert lists_of(book.as_sources(book.decode(rows))) == lists_of(table)
    others = table_of(a=[7, 8, 2, -2, 3], b=[0.5, 0.5, 0.5, 0.5, 0.3])
    assert book.has_codes(others).tolist() == [True, False, False, False, False]


@pytest.mark.parametrize(
    ("values", "width", "key_bytes"),
    [(2, 8, 1), (2, 9, 2), (3, 9, 9), (256, 1, 1), (257, 2, 4)],
)
def test_rows_come_back_from_their_short_keys(values, width, key_bytes):
    columns = {f"x{k}": np.roll(np.arange(values), k) for k in range(width - 1)}
    book, rows = encode(table_of(**columns, last=np.arange(values) % (2 if columns else values)))
    keys = book.keys(rows)
    assert (len(set(keys)), len(keys[0])) == (values, key_bytes)
    assert book.from_keys(keys).tolist() == rows.tolist()


def test_an_empty_cell_has_the_code_after_the_last():
    values = {"a": np.array([1.5, 2.5]), "none": np.array([])}
    book = Codebook(values, may_be_empty=frozenset(values))
    table = table_of(a=[2.5, None, 1.5], none=[None] * 3)
    rows = book.encode(table)
    assert rows.tolist() == [[1, 0], [2, 0], [0, 0]]
    assert lists_of(book.decode(book.from_keys(book.keys(rows)))) == lists_of(table)
    others = table_of(a=[None, 3.0, 1.5], none=[None, None, 1.0])
    assert book.has_codes(others).tolist() == [True, False, False]


@pytest.mark.parametrize(
    ("seen", "steps", "values"),
    [
        ([-3, 1], 100, [-3, -2, -1, 0, 1]),
        ([2.0, 5.0], 100, [2, 3, 4, 5]),
        ([5, 20, 23, 45], 10, [5, 10, 20, 23, 30, 40, 45]),
        ([5.0, 45.0], 10, [5, 10, 20, 30, 40, 45]),
        ([2**60, 2**60 + 2], 10, [2**60, 2**60 + 1, 2**60 + 2]),
        ([4], 10, [4]),
        ([False, True], 10, [False, True]),
        ([Fraction(1), Fraction(5)], 10, [1, 5]),
    ],
)
def test_a_grid_of_whole_numbers_has_the_least_round_step(seen, steps, values):
    grid = and_grid(np.array(seen), Form(), steps)
    assert (grid.tolist(), grid.dtype) == (values, np.array(seen).dtype)


def test_a_grid_of_decimals_has_those_that_the_form_can_hold():
    seen = [0.105, 1100.5]
    tenths = [round(k * 0.1, 1) for k in range(2, 11006)]
    assert and_grid(np.array(seen), Form(), 1).tolist() == [0.105, *tenths]
    table, forms = table_of(a=seen, b=[1, 4]), {"a": Form(nearest=np.ceil)}
    book, rows = encode(table, with_grid=True, forms=forms)
    assert book.values["a"].tolist() == [0.105, *range(1, 1101), 1100.5]
    assert rows[1].tolist() == [1101, 3]
    assert encode(table_of(b=[1, 4]), with_grid=True)[1].tolist() == [[0], [3]]


def test_no_value_of_a_grid_is_rounded_past_the_ends():
    seen = np.array([2049, 2055])
    assert and_grid(seen, machine_form(np.float16)).tolist() == [2049, 2050, 2052, 2054, 2055]


def test_distinct_rows_keep_their_first_places():
    rows = np.array([[2, 0], [1, 256], [2, 0], [1, 0], [1, 256]], np.uint16)
    assert distinct(rows).tolist() == [[2, 0], [1, 256], [1, 0]]
    assert row_keys(rows[:2, :0]) == [b"", b""]
