"""CSV and its like: the header, the delimiter, the decimal mark, and the limits."""

import csv
import gzip
import os
from pathlib import Path

import pytest

from npn.data import records, streams
from npn.data.table_file import read_table
from npn.errors import InvalidInput
from tests.refusals import refused_naming

pytestmark = [pytest.mark.trusted, pytest.mark.usefixtures("here")]


def read(text, encoded_as="utf-8", **options):
    Path("t").write_bytes(text.encode(encoded_as))
    return read_table("t", **options)


def cells_of(file):
    return {name: column.cells.tolist() for name, column in file.columns(file.names).items()}


@pytest.fixture(params=["at once", "line by line"])
def pace(request, monkeypatch):
    """With tiny batches, a few rows meet all that happens far down a long table."""
    if request.param == "line by line":
        for name, size in [("FIRST_LINES", 2), ("BATCH", 1), ("_BLOCK_PER_COLUMN", 1)]:
            monkeypatch.setattr(records, name, size)


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        *((f"a{mark}b\n1{mark}2", {"a": [1], "b": [2]}) for mark in "\t;|,"),
        ("a;b,c\n0,5;2\n", {"a": [0.5], "b,c": [2]}),
        ("a,b;c\n1,x\n2,y;z\n", {"a": [1, 2], "b;c": ["x", "y;z"]}),
        ("a,b\n1,x;\n2,y\n3,z;\n", {"a": [1, 2, 3], "b": ["x;", "y", "z;"]}),
        ("a,b\n\n1,x;\n\n2,y;\n", {"a": [1, 2], "b": ["x;", "y;"]}),
        ('"a;b",c\n"x;",2\n', {"a;b": ["x;"], "c": [2]}),
        (" a ,b,,\n1,2,,\n3,4\n", {"a": [1, 3], "b": [2, 4]}),
        ("a,,column 2\n1,2,3\n", {"a": [1], "column 2'": [2], "column 2": [3]}),
        (",,a,Unnamed: 0.1\n1,2,3,4\n", {"a": [3]}),
        ("a,b\n", {"a": [], "b": []}),
        ("a,2020\n1,2\n", {"a": [1], "2020": [2]}),
        ("y,n\ny,n\n", {"y": [1], "n": [0]}),
        ("y,2020\n1,2\n", {"y": [1], "2020": [2]}),
        ("y,2020\n", {"y": [], "2020": []}),
        ('a\n1\n""\n \n2\n', {"a": [1, None, 2]}),
        ("a, b\n\n1, red\n2, blue\n", {"a": [1, 2], "b": ["red", "blue"]}),
        ("a,b\n1, red\n", {"a": [1], "b": [" red"]}),
        ('a,b\n1, "x,y"\n', {"a": [1], "b": ["x,y"]}),
        ('a,b\n "x,y",1\n', {"a": ["x,y"], "b": [1]}),
        ('a,b\n"x, ""y""", z\n', {"a": ['x, "y"'], "b": [" z"]}),
    ],
)
def test_the_layout_is_found(text, cells):
    assert cells_of(read(text, warn=str)) == cells


def test_titles_are_skipped_with_a_warning():
    file = read("2020 figures\n\nby ward\na,b\n1,2\n")
    assert (cells_of(file), list(file.lines)) == ({"a": [1], "b": [2]}, [5])
    assert [each[:6] for each in file.grid.warnings] == ["line 1", "line 3"]
    assert read("2020\na,b\n1,2\n").names == ["a", "b"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "empty"),
        ("1,yes,\n1,no,\n", "line 1 holds values"),
        ("1,y\n2,n\n", "line 1 holds values"),
        ("1,n\n2,y\n", "line 1 holds values"),
        ("a,b\n1,2\n\n3\n4,5\n", "row 2 (line 4) has 1 cells, not 2"),
        ("a\n1\nx,y\nx,y\nx,y\n", "row 2 (line 3) has 2 cells, not 1"),
        ("a\n0,5\n", "--decimal-comma"),
        ("a,b\n1,5,6\n2,5,6\n", "row.names"),
        ('a,b\n1,2\n3,"4"5\n', "line 3: "),
    ],
)
def test_a_fault_of_the_layout_is_named(text, cause):
    with refused_naming("t: ", cause):
        read(text)


@pytest.mark.parametrize("text", ["a\n2,x\n", "a,b\n1\n1,2\n", "a,b\n2,5,6\n", "a,b\n1,5,6,7\n"])
def test_a_row_of_another_width_gets_no_advice_that_does_not_fit(text):
    with pytest.raises(InvalidInput, match=r"\]$"):
        read(text)


def test_without_a_header_the_widest_row_counts_and_other_names_go_in_order():
    file = read("1,,\n2,3,\n", has_header=False)
    assert cells_of(file) == {"x0": [1, 2], "x1": [None, 3]}
    assert file.select(["a", "x0"]).column("a").cells.tolist() == [1, 2]
    assert file.select(["x1", "x0"]).column("x0").cells.tolist() == [1, 2]
    for other, wanted in [(file, ["a"]), (read("c,d\n1,2\n"), ["a", "b"])]:
        with refused_naming("t: ", "no column 'a'"):
            other.select(wanted)


def column_of(cells, **options):
    return read("n;x\n" + "".join(f"7;{cell}\n" for cell in cells), **options)


@pytest.mark.usefixtures("pace")
@pytest.mark.parametrize(
    ("cells", "values", "originals"),
    [
        (["0", "1", "0", "1"], [False, True, False, True], [0, 1, 0, 1]),
        (["1", "2", "3.0", "4"], [1, 2, 3, 4], [1.0, 2.0, 3.0, 4.0]),
        (["1", "2", "3E0"], [1, 2, 3], [1.0, 2.0, 3.0]),
        (["1e0", "2", "3"], [1, 2, 3], [1.0, 2.0, 3.0]),
        (["1e0", "2", "3.5"], [1.0, 2.0, 3.5], None),
        (["0.5", "2", "1,234"], [0.5, 2.0, 1234.0], None),
        (["0,5", "2", "1.234", "5"], [0.5, 2.0, 1234.0, 5.0], None),
        (["1.234", "2", "0.5"], [1.234, 2.0, 0.5], None),
        (["$1", "$2", "3"], [1, 2, 3], None),
        (["$1", "$2.0", "3"], [1, 2, 3], [1.0, 2.0, 3.0]),
        (["1", "No", "2"], [1, 0, 2], ["1", "No", "2"]),
        (["yes", "1", "0"], [True, True, False], ["yes", "1", "0"]),
        (["1", "2", f"{2**53 + 1}"], [1, 2, 2**53 + 1], None),
        (["1", "2", f"{2**64}"], [1, 2, 2**64], None),
        (["0.5", "2", "1e300"], [0.5, 2.0, 1e300], None),
        (["1e0", f"{10**400}"], [1, 10**400], None),
        (["0,5", "NA", " ", "2"], [0.5, None, None, 2.0], [0.5, 0.5, 0.5, 2.0]),
    ],
)
def test_numbers_keep_their_values_and_the_originals_their_types(cells, values, originals):
    file = column_of(cells)
    assert repr(file.column("x").cells.tolist()) == repr(values)
    assert repr(file.originals(["x"])["x"].tolist()) == repr(originals or values)
    assert (file.column("x").gaps.shape, file.column("x").is_ordered) == ((len(cells),), False)
    assert (list(file.lines), file.percentages(["x"])) == ([*range(2, len(cells) + 2)], [])


def test_each_usual_word_for_no_number_is_an_empty_cell():
    file = column_of(["", "na", "N/A", "#N/A", "<NA>", "NaN", "null", "None", "5"])
    assert file.column("x").cells.tolist() == [None] * 8 + [5]
    with refused_naming("row 1 (line 2), column 'x'", "empty"):
        file.table()


@pytest.mark.usefixtures("pace")
@pytest.mark.parametrize(
    "cells",
    [
        ["red", "blue", "dark red", "red"],
        ["red", "blue", '"green"'],
        ["1", "2", "3", "007"],
        ["1", "007"],
        ["007", "1"],
        ["yes", "n/a"],
        ["no", "none"],
        ["y", "none"],
        ["n", "none"],
        ["NA", "null"],
        [*map(str, range(12)), "many"],
        [*map(str, range(13)), *"abcdefghijklm"],
    ],
)
def test_categories_are_kept_as_they_are_written(cells):
    assert column_of(cells).column("x").cells.tolist() == [cell.strip('"') for cell in cells]


def test_a_column_that_a_model_reads_as_numbers_may_be_all_empty():
    column = column_of(["", "NA"]).columns(["x"], [])["x"]
    assert (column.is_text, column.cells.tolist()) == (False, [None, None])


@pytest.mark.usefixtures("pace")
@pytest.mark.parametrize(
    ("cells", "row", "cause"),
    [
        ([*map(str, range(13)), "many"], 14, "'many'"),
        ([*map(str, range(15)), *"abcdefghijklm"], 16, "'a'"),
        (["1", "2", "1.234", "2.345"], 3, "--decimal-point for decimals, or --decimal-comma"),
        (["1", "1,234"], 2, "--decimal-comma for decimals, or --decimal-point"),
        (["0.5", "1", "0,5", "1", "0,7"], 3, "decimal points"),
        (["0,5", "1", "0.5", "1", "2"], 3, "decimal commas"),
        (["$1", "2", "3 €"], 3, "amounts in $"),
        (["", "1e999", "1"], 2, "finite"),
        (["", "1", "1e999"], 3, "finite"),
        (["0.5", "1", "1e999"], 3, "finite"),
    ],
)
def test_the_first_fault_among_numbers_is_named(cells, row, cause):
    with refused_naming(f"t: row {row} (line {row + 1}), column 'x'", cause):
        column_of(cells).column("x")


@pytest.mark.parametrize(
    ("text", "decimal_comma", "number"),
    [
        ("a,b\n1.234,1\n", None, 1.234),
        ("a|b\n1.234|0.5\n", None, 1.234),
        ("a|b\n1.234|0.5\n1|many\n", None, None),
        ("a|b\n1.234|0,5\n", None, None),
        ("a|b\n1,234|0.5\n", None, None),
        ("a;b\n1.234;0.5\n", None, None),
        ("a\n1.234\n", None, None),
        ("a\n1,234\n", True, 1.234),
        ('a\n"1,234"\n', False, 1234),
        ('a,b\n"1,234",5\n', True, 1.234),
    ],
)
def test_what_settles_a_mark_that_the_column_leaves_open(text, decimal_comma, number):
    file = read(text, decimal_comma=decimal_comma)
    if number is None:
        with refused_naming("may mark decimals or thousands"):
            file.column("a")
    else:
        assert file.column("a").cells.tolist() == [number]


def test_one_column_that_is_read_settles_the_mark_for_all():
    assert cells_of(read("a;b\n1.234;0,5\n")) == {"a": [1234], "b": [0.5]}
    assert cells_of(read("a;b\n1,234;0.5\n")) == {"a": [1234], "b": [0.5]}


@pytest.mark.usefixtures("pace")
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("lines", "numbers", "first_blank"),
    [
        (["a,b", "2,3", "2,3", "", "2,3", " ", "2,3", "2,3", "2,3"], [2, 3, 5, 7, 8, 9], None),
        (["a,b", "x,x", "x,x", ",", "x,x", " , ", "x,x"], [2, 3, 5, 7], 4),
        (["a,b", "yes,x", "no,x", ",", "no,x"], [2, 3, 5], 4),
        (["a,b", "2,3", '2,"3', '"', "2,3", "2,3"], [2, 4, 5, 6], None),
        (["a", "2", "3", "", "4", "", "5"], [2, 3, 5, 7], 4),
        (["a", "2", "3"], [2, 3], None),
    ],
)
def test_each_row_knows_its_line(lines, ending, numbers, first_blank):
    for last in ("", ending):
        file = read(ending.join(lines) + last)
        assert (list(file.lines), file.first_blank) == (numbers, first_blank)
        assert [len(cells) for cells in cells_of(file).values()] == [file.height] * len(file.names)


@pytest.mark.usefixtures("pace")
def test_a_late_line_is_split_like_the_first():
    assert cells_of(read("a, b\n2, x\n3, z#\n4, w\n"))["b"] == ["x", "z#", "w"]


def test_labels_are_split_off_and_an_index_is_no_other_column():
    file = read(",a,b,Sick\n0,5%,2,yes\n1,6%,2,no\n")
    rest, labels = file.labelled("sick")
    assert (rest.names, labels.tolist()) == (["a", "b"], [True, False])
    assert (file.others(["b"]), file.percentages(["a", "b"])) == (["a", "Sick"], ["a"])
    assert [each.split(" is ")[0] for each in file.name_warnings()] == ["'column 1'"]
    assert (file.forms({}), file.container([])) == (None, None)
    with refused_naming("t: row 1 (line 2), column 'b': 2 is no label"):
        file.labelled("b")


def test_only_a_guessed_encoding_is_warned_of():
    text, heard = "a,Größe\nplain,1\nMüller,2\n", []
    file = read(text, "cp1252", warn=heard.append)
    assert cells_of(file)["a"] == ["plain", "Müller"]
    assert ["t: " in x and "'Müller' is a guess" in x for x in heard] == [True]
    assert ["'Größe' is a guess" in x for x in file.name_warnings()] == [True]
    with refused_naming("'Größe'; the encoding", "--encoding"):
        file.column("z")
    assert read(text, "cp1252", encoding="Windows-1252").name_warnings() == []
    assert read(text).name_warnings() == []
    with refused_naming("not utf-8 text"):
        read(text, "cp1252", encoding="utf-8")


@pytest.mark.parametrize(("cell", "cause"), [("red ", "blank"), ("e\u0301", "NFD")])
def test_what_does_not_show_in_a_category_is_warned_of_unless_a_model_matches_it(cell, cause):
    heard = []
    file = column_of(["é", cell], warn=heard.append)
    file.columns(["x"], ["x"])
    assert heard == []
    file.column("x")
    assert [f"column 'x': {cell!r}" in x and cause in x for x in heard] == [True]


@pytest.mark.usefixtures("pace")
def test_a_line_may_be_just_as_long_as_the_limit(monkeypatch):
    monkeypatch.setattr(records, "MAX_CHARACTERS", 10)
    before, start = csv.field_size_limit(), "a\n" + "2\n" * 7
    assert cells_of(read(f"{start}123456789\n3\n"))["a"][-2:] == [123456789, 3]
    for line in ("1234567890\n", "12345678901234567\n", "12345678901"):
        with refused_naming("line 9 has more than 10"):
            read(start + line)
    assert csv.field_size_limit() == before


def test_a_cell_may_be_longer_than_python_allows_by_itself():
    long = "x" * (csv.field_size_limit() + 1)
    assert cells_of(read(f"a,b\n{long},1\n", encoding="ascii"))["a"] == [long]


def test_the_number_of_columns_has_a_limit(monkeypatch):
    monkeypatch.setattr(records, "MAX_COLUMNS", 2)
    read("a,b\n")
    with refused_naming("more than 2 columns"):
        read("a,b,c\n")


def test_an_archive_is_unpacked_up_to_the_limit(monkeypatch):
    monkeypatch.setattr(streams, "MAX_BYTES_IN_MEMORY", 4)
    Path("t").write_bytes(gzip.compress(b"a\n2\n"))
    assert cells_of(read_table("t")) == {"a": [2]}
    for content, cause in [(gzip.compress(b"a\n23\n"), "unpack"), (b"\x1f\x8b\x08", "whole gzip")]:
        Path("t").write_bytes(content)
        with refused_naming(cause):
            read_table("t")


def test_only_a_pipe_is_held_in_memory_to_be_read_from_its_end(monkeypatch):
    source, sink = os.pipe()
    os.write(sink, b"12345")
    os.close(sink)
    with open(source, "rb") as pipe:
        assert streams.seekable(pipe).seek(0, os.SEEK_END) == 5
    monkeypatch.setattr(streams, "MAX_BYTES_IN_MEMORY", 4)
    Path("t").write_bytes(b"12345")
    with open("t", "rb") as file:
        assert streams.seekable(file).read() == b"12345"


def test_a_dash_is_standard_input(monkeypatch):
    Path("t").write_text("a\n2\n")
    monkeypatch.setattr(os, "dup", lambda stream: os.open({0: "t"}[stream], os.O_RDONLY))
    assert cells_of(read_table("-")) == {"a": [2]}


def test_text_has_no_sheets():
    with refused_naming("--sheet"):
        read("a\n1\n", sheet="first")
