"""Parquet: each stored type, empty cells, and the limits on what a small file expands to."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from npn.data import parquet
from npn.data.table_file import read_table
from tests.refusals import refused_naming

pytestmark = [pytest.mark.trusted, pytest.mark.usefixtures("here")]


def read(has_header=True, row_group_size=None, **columns):
    pq.write_table(pa.table(columns), "t", row_group_size=row_group_size)
    return read_table("t", has_header=has_header)


@pytest.mark.parametrize(
    ("stored", "cells"),
    [
        (pa.array([True, None]), [True, None]),
        (pa.array([0, 1]), [False, True]),
        (pa.array([None, 2, None, 3, 4], pa.int8()), [None, 2, None, 3, 4]),
        (pa.array([2**63], pa.uint64()), [2**63]),
        (pa.array([2.0, 3.0]), [2, 3]),
        (pa.array([1e30]), [1e30]),
        (pa.array([0.3, np.nan, None], pa.float32()), [0.3, None, None]),
        (pa.array([Decimal("0.10000000000000000001")]), [Fraction("0.10000000000000000001")]),
        (pa.array([None, None]), [None, None]),
        (pa.array([np.nan]), [None]),
        (pa.array([], pa.int8()), []),
        *((pa.array(["2", None], kind), ["2", None]) for kind in (pa.string(), pa.large_string())),
        (pa.array(["yes", "no", "NA"]), [True, False, None]),
    ],
)
def test_each_stored_type_is_read_exactly(stored, cells):
    assert repr(read(x=stored).column("x").cells.tolist()) == repr(cells)


def test_a_view_of_strings_is_text():
    assert parquet._kind(pa.string_view()) == "text"  # older releases cannot write one


def test_numbers_keep_their_type_and_may_be_read_as_categories():
    file = read(x=pa.array([None, 2, 3], pa.int8()), y=[np.nan, 0.5, 1.5], z=[np.nan] * 3)
    assert file.columns(["x"], ["x"])["x"].cells.tolist() == [None, "2", "3"]
    originals = file.originals(["x", "y"])
    assert (originals["x"].tolist(), originals["x"].dtype) == ([2, 2, 3], np.int8)
    assert originals["y"].tolist() == [0.5, 0.5, 1.5]
    assert file.columns(["z"], [])["z"].cells.tolist() == [None] * 3


def test_a_dictionary_keeps_its_levels_and_their_order():
    column = read(x=pa.DictionaryArray.from_arrays([1], ["b", "a"], ordered=True)).column("x")
    assert (column.cells.tolist(), column.levels, column.is_ordered) == (["a"], ("b", "a"), True)


def test_without_a_header_the_stored_names_are_not_used():
    assert read(has_header=False, a=[2]).names == ["x0"]


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ([2, None, None], "row 2, column 'x': the cell is empty"),
        ([2, np.nan], "row 2, column 'x': nan"),
        ([np.inf, None], "column 'x'"),
        (["1", "2", "3", "many", "more"], "row 4, column 'x': 'many'"),
        ([b"1"], "column 'x': a value of the type binary"),
    ],
)
def test_a_fault_is_named_once_the_column_is_read(monkeypatch, cells, cause):
    monkeypatch.setattr(parquet, "BATCH", 2)
    file = read(x=cells)
    with refused_naming(cause):
        file.table()


@pytest.mark.parametrize(
    ("limit", "most", "within", "beyond"),
    [
        ("MAX_COLUMNS", 1, {"a": [1]}, {"a": [1], "b": [1]}),
        ("MAX_CHARACTERS", 3, {"a": ["x", "xxx"]}, {"a": ["x", "xxxx"]}),
        (
            "MAX_PARQUET_BYTES",
            1600,
            {"a": [1] * 100, "b": [1] * 100},
            {"a": [1] * 101, "b": [1] * 101},
        ),
        ("MAX_PARQUET_BYTES", 1600, {"a": [b"x"]}, {"a": [b"x" * 1600]}),
        ("MAX_PARQUET_BYTES", 1600, {"a": ["1" * 16] * 100}, {"a": ["1" * 17] * 100}),
        ("MAX_PARQUET_BYTES", 1600, {"a": ["x" * 10] * 100}, {"a": ["x" * 17] * 100}),
    ],
)
def test_a_small_file_may_not_expand_past_a_limit(monkeypatch, limit, most, within, beyond):
    monkeypatch.setattr(parquet, "BATCH", 20)
    monkeypatch.setattr(parquet, limit, most)
    read(**within)
    with refused_naming("more than"):
        read(**beyond)


def test_long_texts_are_read_a_few_at_a_time(monkeypatch):
    monkeypatch.setattr(parquet, "_BATCH_BYTES", 900)
    cells = ["x" * 1000] * 3 + ["y"]
    file = read(row_group_size=3, a=cells)
    assert [len(batch()) for batch in file.grid.columns[0].batches] == [1] * 4
    assert file.column("a").cells.tolist() == cells
