"""Tables at the edges: of one empty cell, of odd words and numbers, and at the stated limits."""

import gzip
from pathlib import Path

import numpy as np
import pytest

from npn.data.codes import and_grid
from npn.data.forms import Form
from npn.data.numbers import exact
from npn.data.numerals import is_number
from npn.data.table import cube, exact_column
from npn.data.table_file import read_table
from tests.refusals import refused_naming

pytestmark = [pytest.mark.trusted, pytest.mark.usefixtures("here")]


def read(text, **options):
    Path("t").write_bytes(gzip.compress(text.encode(), 1))
    return read_table("t", encoding="utf-8", **options)


@pytest.mark.parametrize(
    ("text", "options", "names"),
    [
        ('""\n2\n', {}, ["column 1"]),
        ('""\n2\n', {"has_header": False}, ["x0"]),
        ("aXb,__index_level_0__\n", {}, ["aXb"]),
        ("aXb\n", {}, ["aXb"]),
        ("a,b\n1,5\n", {"decimal_comma": True}, ["a", "b"]),
        ("x,y\np;q\np;q\na,b,c\n" + "1,2,3\n" * 3, {}, ["a", "b", "c"]),
    ],
)
def test_the_names_of_an_odd_table(text, options, names):
    assert read(text, **options).names == names


@pytest.mark.parametrize(
    ("cells", "values"),
    [("true none", [True, None]), ("WAHR FALSCH", [True, False]), (str(2**53), [2**53])],
)
def test_odd_cells_that_are_numbers(cells, values):
    assert repr(read("\n".join(["a", *cells.split()])).column("a").cells.tolist()) == repr(values)


def test_two_amounts_are_not_taken_for_the_first():
    assert not is_number("$2$3")


def test_no_rows_are_numbers_and_a_quoted_blank_is_no_row_of_empty_cells():
    file = read('a,b\n" "\n')
    assert (file.column("a").values.dtype, file.first_blank) == (bool, None)


@pytest.mark.parametrize(
    ("piece", "count", "cause"),
    [("x", 4_000_000, "4,000,000 characters"), (",", 200_000, "200,000 columns")],
)
def test_the_limits_on_a_line(piece, count, cause):
    Path("t").write_text("a\n" + "2\n" * 600 + piece * count + "\n")
    with refused_naming(cause):
        read_table("t", encoding="utf-8")


def test_the_first_fifty_lines_give_the_width():
    assert len(read("1,\n" * 49 + "1,2\n", has_header=False).names) == 2
    with refused_naming("row 51"):
        read("1,\n" * 50 + "1,2\n", has_header=False)


def test_the_first_megabyte_gives_the_encoding(monkeypatch):
    seen = []
    monkeypatch.setattr("npn.data.records.encoding_of", lambda x: seen.append(x) or "utf-8")
    Path("t").write_text(text := "x" * 2**20 + "y")
    assert (read_table("t").names, seen) == ([text], [text[:-1].encode()])


def test_a_long_float_keeps_its_digits_and_a_list_of_numbers_is_no_number():
    third = np.ones(1, np.longdouble) / 3
    assert exact(exact_column(third, "x")[0]) == exact(third[0])
    vector = type("Vector", (list,), {"dtype": np.dtype(int)})
    with refused_naming("not a number"):
        exact_column(np.fromiter([vector([1])], object), "x")


@pytest.mark.parametrize(("ends", "count"), [([0, 100_001], 10_002), ([1e6, 1e6 + 1.5], 15_001)])
def test_a_grid_has_at_most_a_hundred_thousand_steps_across_its_width(ends, count):
    assert len(and_grid(np.array(ends), Form())) == count


def test_the_cube_has_each_row_once():
    assert cube(2).tolist() == [[0, 0], [0, 1], [1, 0], [1, 1]]
