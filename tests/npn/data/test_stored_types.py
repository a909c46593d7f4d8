"""Rare types of column in frames and files, and the sizes that a file may declare."""

from types import SimpleNamespace

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from npn.data import parquet, workbook
from npn.data.containers import sample_of
from npn.data.table import Table
from npn.data.table_file import read_table
from tests.refusals import refused_naming

pytestmark = [pytest.mark.trusted, pytest.mark.usefixtures("here")]


def test_a_narrow_integer_is_written_as_one():
    sample = sample_of(pd.DataFrame({"x": np.array([2], np.int8)}))
    assert sample.forms(sample.columns(["x"]))["x"].write(np.array([3])).dtype == np.int8


def test_a_time_among_categories_keeps_its_zone():
    time = pd.Timestamp("2020-01-01 12:00+01:00")
    sample = sample_of(pd.DataFrame({"x": [time]}))
    assert sample.columns(["x"], ["x"])["x"].cells.tolist() == [str(time)]


@pytest.mark.parametrize("kind", ["Int128", "UInt128"])
def test_a_very_long_integer_keeps_its_digits(kind):
    if not hasattr(pl, kind):
        pytest.skip("this release of polars lacks the type")
    frame = pl.DataFrame({"x": pl.Series([2**70 + 1], dtype=getattr(pl, kind))})
    assert sample_of(frame).column("x").cells.tolist() == [2**70 + 1]


def test_texts_with_an_empty_cell_go_back_into_a_frame():
    make = sample_of(pl.DataFrame({"x": ["a", None]})).container(["x"])
    assert make(Table({"x": np.array([None, "b"])}, 2))["x"].to_list() == [None, "b"]


def test_dicts_may_come_in_a_tuple_and_no_rows_are_numbers():
    assert sample_of(({"a": 2},)).names == ["a"]
    assert sample_of([], ["a"]).column("a").values.dtype == np.int64


def test_bytes_are_no_numbers():
    with refused_naming("not a number"):
        sample_of(np.array([[b"1"]])).column("x0")


def test_nulls_and_nans_are_both_empty():
    pq.write_table(pa.table({"x": [0.5, None, 1.5, np.nan]}), "t")
    assert read_table("t").column("x").cells.tolist() == [0.5, None, 1.5, None]


def test_late_texts_are_not_unpacked_unless_their_column_is_read(monkeypatch):
    monkeypatch.setattr(parquet, "BATCH", 1)
    monkeypatch.setattr(parquet, "MAX_CHARACTERS", 3)
    pq.write_table(pa.table({"x": [2, 3], "note": ["a", "long"]}), "t")
    assert read_table("t").column("x").cells.tolist() == [2, 3]


@pytest.mark.parametrize(("in_all", "in_a_group"), [(10**12, 1), (1, 10**12)])
def test_parquet_that_declares_too_many_rows_anywhere_is_refused(in_all, in_a_group):
    group = SimpleNamespace(num_rows=in_a_group, total_byte_size=1)
    sizes = {"num_columns": 1, "num_rows": in_all, "num_row_groups": 1}
    with refused_naming("than 1,000 MB"):
        parquet._check_size(SimpleNamespace(**sizes, row_group=lambda _: group))


@pytest.mark.parametrize(("packed", "limit"), [(10**6, "100 MB"), (10**9, "250 MB")])
def test_a_workbook_that_declares_too_much_is_refused(packed, limit):
    with refused_naming(f"than {limit}"):
        workbook._check_size([SimpleNamespace(compress_size=packed, file_size=10**12)])


def test_a_sheet_is_read_beyond_its_first_lines():
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A1000"] = "a", 2
    book.save("t")
    assert list(read_table("t").lines) == [1000]
