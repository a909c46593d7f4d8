"""Arrays, lists and frames are read exactly, and rows go back to an oracle in the same kind."""

from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest

from npn.data.containers import exact_array, is_frame, sample_of
from npn.data.forms import written
from npn.data.table import Table
from tests.refusals import refused_naming

pytestmark = pytest.mark.trusted


def of_cells(*cells):
    return sample_of([{"x": cell} for cell in cells])


@pytest.mark.parametrize(
    ("rows", "cells"),
    [
        ([[2**53 + 1, 0.5]], [[2**53 + 1, 0.5]]),
        ([[1, "a"]], [[1, "a"]]),
        ([[1, 0.5]], [[1.0, 0.5]]),
        ([[2**60, True]], [[2**60, 1]]),
        (np.ma.array([[1, 2]], mask=[[False, True]]), [[1, np.nan]]),
        ([], []),
    ],
)
def test_an_array_of_rows_changes_no_value(rows, cells):
    assert repr(exact_array(rows).tolist()) == repr(cells)


def test_an_array_keeps_its_type_and_no_rows_have_no_columns():
    assert exact_array(np.array([[1e20]], np.float32)).dtype == np.float32
    assert (sample_of([]).names, sample_of([], ["a"]).column("a").is_text) == ([], False)


@pytest.mark.parametrize(
    ("rows", "names", "cause"),
    [
        ([1, 2], None, "list has 1"),
        ([[1, 2], [3, 4], 5], None, "row 3 has 1 values, but row 1 has 2"),
        ([[1, [2]]], None, "several values"),
        ([{"x": 1}, [1]], None, "dimensions"),
        ([{"": 1}], None, "no name"),
        ([[1, 2]], ["a"], "2 columns"),
        ([[1, 2]], ["a", "a"], "named 'a'"),
        (pd.DataFrame([[1, 2]], columns=["a", "a"]), None, "named 'a'"),
    ],
)
def test_rows_of_no_table_are_refused(rows, names, cause):
    with refused_naming(cause):
        sample_of(rows, names)


def test_two_columns_of_a_frame_never_pass_for_one():
    twins = pd.DataFrame([[1, 2]], columns=pd.Index([1, 1.0], dtype=object))
    with pytest.raises(ValueError, match="unique"):
        sample_of(twins)


def test_columns_have_their_own_names_or_else_the_given_ones():
    partly = pd.DataFrame([[2, 3]], columns=["My age", 7])
    sample = sample_of(partly, ["a", "b"])
    assert (sample.names, sample.height, sample_of(sample)) == (["My age", "7"], 1, sample)
    assert sample.table(["7", "my_age"]).row(0) == {"7": 3, "my_age": 2}
    assert sample.table(["my_age"]).row(0) == {"my_age": 2}
    assert sample.table(["7", "My age"]).row_values(0) == (3, 2)
    with refused_naming("no column 'b'"):
        sample.table(["7", "My age", "b"])
    assert sample_of(pd.DataFrame([[2]]), ["a"]).table().row(0) == {"a": 2}
    assert (is_frame(partly), is_frame([[2]])) == (True, False)
    with sample.located():
        assert sample.percentages(["7"]) == []


@pytest.mark.parametrize(
    ("cells", "categories", "read"),
    [
        (["red", None, ""], None, ["red", None, None]),
        ([" Yes", "no"], None, [True, False]),
        (["yes", "maybe"], None, ["yes", "maybe"]),
        (["yes", "no"], ["x"], ["yes", "no"]),
        ([2, None], None, [2, None]),
        ([2, None], ["x"], ["2", None]),
    ],
)
def test_cells_are_numbers_bits_or_categories(cells, categories, read):
    assert repr(of_cells(*cells).columns(["x"], categories)["x"].cells.tolist()) == repr(read)


def test_an_array_of_texts_or_floats_has_empty_cells_too():
    for cells, read in [(["yes", ""], [True, None]), ([2.5, np.nan], [2.5, None])]:
        assert sample_of(np.array([cells]).T).column("x0").cells.tolist() == read


def test_a_column_of_empty_cells_is_text_unless_a_model_reads_numbers():
    assert of_cells(None).column("x").is_text
    assert not of_cells(None).columns(["x"], [])["x"].is_text


def test_where_numbers_are_needed_nothing_else_passes():
    for attempt in [
        lambda: of_cells(2, None).table(),
        lambda: of_cells("red").table(),
        lambda: of_cells(2, "red").column("x"),
    ]:
        with refused_naming("column 'x'"):
            attempt()
    text = of_cells("red", None).columns(["x"], ["x"], with_gaps=False)["x"]
    assert text.cells.tolist() == ["red", None]
    assert of_cells("yes", None).originals(["x"])["x"].tolist() == ["yes", "yes"]


def handed_back(rows, **options):
    """The rows, once they have been read and then written for an oracle, in reverse order."""
    sample = sample_of(rows)
    columns = sample.columns(sample.names)
    table = Table({name: each.cells[::-1] for name, each in columns.items()}, sample.height)
    return sample.container(sample.names)(written(table, sample.forms(columns, **options)))


def test_lists_arrays_and_tables_go_back_as_such():
    rows = [{"a": "Yes", "b": "red", "c": 2}, {"a": "No", "b": "", "c": 3}]
    assert handed_back(rows, own_gaps=True) == rows[::-1]
    assert handed_back(rows)[0]["b"] is None
    array = handed_back(np.array([[1, 2], [3, 4]], np.int8))
    assert (array.tolist(), array.dtype) == ([[3, 4], [1, 2]], np.int8)
    assert handed_back(Table({"a": np.array([2, 3])}, 2)).row(0) == {"a": 3}


def test_a_frame_of_pandas_goes_back_with_its_types():
    frame = pd.DataFrame(
        {
            "float": np.array([0.3, np.nan], np.float32),
            "int": pd.array([2**60 + 1, None], "Int64"),
            "kind": pd.Categorical(["b", "a"], ["b", "c", "a"], ordered=True),
        }
    )
    pd.testing.assert_frame_equal(
        handed_back(frame, own_gaps=True), frame[::-1].reset_index(drop=True)
    )
    sample = sample_of(frame)
    assert sample.column("float").cells.tolist() == [0.3, None]
    assert (sample.column("kind").levels, sample.column("kind").is_ordered) == (
        ("b", "c", "a"),
        True,
    )
    assert sample.column("int").levels is None


def test_a_frame_of_polars_goes_back_with_its_types():
    frame = pl.DataFrame(
        {
            "null": pl.Series([0.3, None], dtype=pl.Float32),
            "nan": [0.5, np.nan],
            "int": [2, None],
            "decimal": [Decimal("0.10"), Decimal("0.25")],
            "enum": pl.Series(["b", "a"], dtype=pl.Enum(["b", "c", "a"])),
            "kind": pl.Series(["b", "a"], dtype=pl.Categorical),
        }
    )
    back = handed_back(frame, own_gaps=True)
    assert (back.schema, repr(back.rows())) == (frame.schema, repr(frame.rows()[::-1]))
    columns = sample_of(frame).columns(["null", "enum", "kind"])
    assert columns["null"].cells.tolist() == [0.3, None]
    assert (columns["enum"].levels, columns["kind"].levels) == (("b", "c", "a"), ("a", "b"))


@pytest.mark.parametrize(
    ("rows", "nearest"),
    [
        (pd.DataFrame({"x": pd.Categorical([0.1, 0.5])}), 0.5),
        (pl.DataFrame({"x": [Decimal("0.10")]}), 0.12),
        (pl.DataFrame({"x": [0.1]}), 0.123456789),
        ([{"x": np.float32(0.1)}], 0.12345679),
    ],
)
def test_an_oracle_is_asked_only_about_values_that_the_column_can_hold(rows, nearest):
    sample = sample_of(rows)
    form = sample.forms(sample.columns(["x"]))["x"]
    assert form.nearest(np.array([0.123456789])).tolist() == [nearest]


def test_a_column_of_floats_gets_floats_and_one_of_texts_no_spellings():
    sample = sample_of([{"x": 1.0, "y": "a"}])
    forms = sample.forms(sample.columns(["x", "y"]))
    assert forms["x"].write(np.array([2])).dtype == float
    assert forms["y"].write(np.array(["new"], object)).tolist() == ["new"]
