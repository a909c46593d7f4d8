"""The edges of a sample: which columns hold categories, and how cells go back to an oracle."""

import sys
from decimal import Decimal
from fractions import Fraction

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest

from npn.data.containers import sample_of
from npn.data.numbers import is_a_float
from npn.data.table import Table
from npn.data.table_file import read_table
from npn.errors import InvalidInput

pytestmark = pytest.mark.trusted

ROWS = Table({"a": np.array([1, 2]), "b": np.array([3, 4])}, 2)


@pytest.fixture
def csv(tmp_path):
    def read(text, **options):
        (path := tmp_path / "t.csv").write_text(text)
        return read_table(path, **options)

    return read


@pytest.fixture
def workbook(tmp_path):
    def read(rows, top=1, left=1):
        book = openpyxl.Workbook()
        for line, row in enumerate(rows, top):
            for place, cell in enumerate(row, left):
                book.active.cell(line, place, cell)
        book.save(path := tmp_path / "t.xlsx")
        return read_table(path)

    return read


def with_column(cells):
    return "n,x\n" + "".join(f"{k},{cell}\n" for k, cell in enumerate(cells))


@pytest.mark.parametrize(
    ("cells", "is_text"),
    [
        *(
            ([answer, other], True)
            for answer in ("yes", "no", "y", "n")
            for other in ("none", "n/a")
        ),
        (["yes", "no"], False),
        (["true", "false"], False),
        (["true", "none"], False),
        (["", ""], True),
        (["1", "2", "many"], True),
    ],
)
def test_which_columns_hold_categories(csv, cells, is_text):
    assert csv(with_column(cells)).column("x").is_text == is_text


@pytest.mark.parametrize(("numbers", "words"), [(40, 1), (41, 39)])
def test_a_column_that_is_mostly_numbers_has_a_fault(csv, numbers, words):
    cells = [*range(numbers), *(f"kind {chr(65 + k % 26)}{'s' * (k // 26)}" for k in range(words))]
    with pytest.raises(InvalidInput, match="kind A"):
        csv(with_column(cells)).column("x")


def test_as_many_words_as_numbers_are_categories(csv):
    cells = [*range(40), *(f"kind {chr(65 + k % 26)}{'s' * (k // 26)}" for k in range(40))]
    assert csv(with_column(cells)).column("x").is_text


def test_a_cell_of_blanks_is_empty(csv):
    assert csv('n,x\n1,red\n2," "\n').column("x").gaps.tolist() == [False, True]


@pytest.mark.parametrize("late", ["2.5", "yes", str(2**60 + 1), "1E-1"])
def test_a_late_cell_of_another_kind_is_read_exactly(csv, late):
    cells = csv(with_column(["1"] * 3000 + [late])).column("x").cells.tolist()
    expected = {"2.5": 2.5, "yes": 1, "1E-1": 0.1}.get(late) or int(late)
    assert cells == [1] * 3000 + [expected]


def test_columns_are_selected_and_told_apart_by_name(csv):
    table = csv(",a,b,c\n0,1,5%,3\n1,2,6%,4\n")
    assert table.select(["c", "a"]).names == ["c", "a"]
    assert table.others(["a"]) == ["b", "c"]
    assert table.percentages(["a", "b"]) == ["b"]
    assert len(table.name_warnings()) == 1


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda csv: csv(""), "empty"),
        (lambda csv: csv("a\n1\n", sheet="one"), "no .xlsx"),
        (lambda csv: csv("a,y\n1,2\n").labelled("y"), "no label"),
        (lambda _: sample_of(np.zeros((1, 2)), ["a"]), "2 columns"),
        (lambda _: sample_of(np.zeros((1, 2)), ["a", "a"]), "'a'"),
    ],
)
def test_bad_input_names_its_cause(csv, attempt, cause):
    with pytest.raises(InvalidInput, match=cause):
        attempt(csv)


@pytest.mark.parametrize("rows", [np.array([[1, 2]]), pd.DataFrame([[1, 2]])])
def test_unnamed_columns_take_the_given_names_or_numbers(rows):
    assert sample_of(rows, ["a", "b"]).names == ["a", "b"]
    assert sample_of(rows).names == ["x0", "x1"]


def test_no_rows_have_any_columns():
    sample = sample_of([], ["a", "b"])
    assert (sample.height, sample.column("b").cells.tolist()) == (0, [])


def test_rows_go_back_in_the_kind_of_container_that_they_came_in():
    def back(rows):
        return sample_of(rows, ["a", "b"]).container(["a", "b"])(ROWS)

    assert back(np.array([[0, 0]])).tolist() == [[1, 3], [2, 4]]
    assert back([{"a": 0, "b": 0}]) == [{"a": 1, "b": 3}, {"a": 2, "b": 4}]
    assert back(ROWS) is ROWS


@pytest.mark.parametrize(
    ("frame", "cells"),
    [
        (pl.DataFrame({"x": [2**60 + 1, None]}), [2**60 + 1]),
        (pl.DataFrame({"x": pl.Series([2**70], dtype=pl.Int128)}), [2**70]),
        (
            pl.DataFrame({"x": [Decimal("0.12345678901234567891")]}),
            [Fraction("0.12345678901234567891")],
        ),
        (pd.DataFrame({"x": pd.array([2**60 + 1, None], "Int64")}), [2**60 + 1]),
    ],
)
def test_a_frames_numbers_stay_exact(frame, cells):
    column = sample_of(frame).column("x")
    assert column.cells[~column.gaps].tolist() == cells


@pytest.mark.parametrize(
    ("cells", "categories", "is_text"),
    [([1, 2], None, False), ([1, 2], ["x"], True), ([None], None, True), ([None], [], False)],
)
def test_a_model_says_which_columns_of_a_frame_are_categories(cells, categories, is_text):
    columns = sample_of([{"x": cell} for cell in cells]).columns(["x"], categories)
    assert columns["x"].is_text == is_text


def test_a_categorical_of_polars_has_its_levels():
    frame = pl.DataFrame({"x": pl.Series(["b", "a"], dtype=pl.Enum(["b", "c", "a"]))})
    assert sample_of(frame).column("x").levels == ("b", "c", "a")


@pytest.mark.parametrize(
    ("number", "is_one"),
    [("0.1", True), ("1/3", False), (str(sys.float_info.max), True), ("1e400", False)],
)
def test_which_numbers_a_float_stands_for(number, is_one):
    assert is_a_float(Fraction(number)) == is_one


@pytest.mark.parametrize(("top", "left"), [(1, 1), (3, 2), (2, 4)])
@pytest.mark.parametrize("unsaved", range(3))
def test_an_unsaved_formula_spoils_only_its_own_column(workbook, top, left, unsaved):
    names = ["a", "b", "c"]
    rows = [[f"={k}+1" if place == unsaved else k for place in range(3)] for k in (1, 2)]
    table = workbook([names, [7, 8, 9], *rows], top, left)
    first = f"{'ABCDEF'[left - 1 + unsaved]}{top + 2}"
    with pytest.raises(InvalidInput, match=f"cell {first} "):
        table.column(names.pop(unsaved))
    assert [table.column(name).cells.tolist()[1:] for name in names] == [[1, 2], [1, 2]]
