"""One table gives one result in every encoding and format, and too much is refused."""

import csv
import gzip
import re
import subprocess
import zipfile
from datetime import date
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import npn
from npn.data.grid import MAX_CHARACTERS, MAX_COLUMNS
from npn.data.streams import START
from npn.data.table_file import read_table
from npn.files import read_text
from tests.support import BIN, network, run_npn, write

pytestmark = pytest.mark.trusted

COLUMNS = {
    "Größe": [1.625, 1.875, 1.5, 1.75, 1.925, 1.625],
    "Preis €": [1200, 45432, 61000, 950, 1234567, 29611],
    "owner": [True, False, True, False, True, False],
    "ok": [0, 1, 1, 0, 1, 0],
}
FRAME = pd.DataFrame(COLUMNS)
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
AS_SHOWN = FRAME.assign(
    **{
        "Größe": FRAME["Größe"].map("{:.1%}".format),
        "Preis €": FRAME["Preis €"].map("€{:,}".format),
        "owner": FRAME["owner"].map({True: "Y", False: "N"}),
    }
)
WRITERS = {
    **{f"{e}.csv": lambda path, e=e: FRAME.to_csv(path, encoding=e) for e in ENCODINGS},
    "german.csv": lambda path: FRAME.to_csv(path, sep=";", decimal=",", encoding="cp1252"),
    "unicode.tsv.gz": lambda path: FRAME.to_csv(path, sep="\t", encoding="utf-16"),
    "quoted.csv": lambda path: FRAME.to_csv(path, quoting=csv.QUOTE_ALL),
    "wahr.csv": FRAME.assign(owner=["WAHR", "FALSCH"] * 3).to_csv,
    "vrai.csv": FRAME.assign(owner=["VRAI", "FAUX"] * 3).to_csv,
    "two-levels.csv": FRAME.set_index([np.arange(6), np.arange(6)]).to_csv,
    "shown.csv": AS_SHOWN.to_csv,
    "pandas.xlsx": FRAME.to_excel,
    "indented.xlsx": lambda path: FRAME.to_excel(path, index=False, startrow=2, startcol=2),
    "shown.xlsx": AS_SHOWN.to_excel,
    "pandas.parquet": FRAME.set_axis([9, 2, 7, 4, 0, 1]).to_parquet,
    "shown.parquet": AS_SHOWN.to_parquet,
    "categories.parquet": AS_SHOWN.astype("category").to_parquet,
    "delta.parquet": lambda path: AS_SHOWN.to_parquet(
        path, use_dictionary=False, column_encoding={"owner": "DELTA_BYTE_ARRAY"}
    ),
    "float32.parquet": FRAME.astype({"Größe": "float32"}).to_parquet,
    "polars.csv": pl.DataFrame(COLUMNS).write_csv,
    "polars.parquet": pl.DataFrame(COLUMNS).write_parquet,
}


def values(path, names=None, **options):
    file = read_table(path, **options)
    return {name: each.tolist() for name, each in file.table(names or file.names).columns.items()}


def refusal(message):
    return pytest.raises(npn.InvalidInput, match=re.escape(message))


def workbook(path, **sheets):
    book = openpyxl.Workbook(write_only=True)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def parquet(path, **columns):
    pq.write_table(pa.table(columns), path)
    return path


@pytest.mark.parametrize("name", WRITERS)
def test_every_way_to_save_a_table_gives_the_same_values(tmp_path, name):
    WRITERS[name](tmp_path / name)
    assert values(tmp_path / name) == COLUMNS


@pytest.mark.parametrize("name", ["utf-16.csv", "unicode.tsv.gz", "pandas.xlsx", "pandas.parquet"])
def test_a_table_may_trickle_through_a_pipe(tmp_path, name):
    WRITERS[name](tmp_path / name)
    script = "dd bs=1 count=1; sleep 0.2; cat"
    with (
        (tmp_path / name).open("rb") as file,
        subprocess.Popen(["sh", "-c", script], stdin=file, stdout=subprocess.PIPE) as writer,
    ):
        assert values(f"/dev/fd/{writer.stdout.fileno()}") == COLUMNS


def test_a_dash_is_standard_input(tmp_path):
    network(("u", {"a": 1}, 2), a="real").save(net := tmp_path / "net.json")
    assert (
        subprocess.check_output([BIN / "npn", "predict", net, "-"], input=b"a\n1\n3\n") == b"0\n1\n"
    )


@pytest.mark.parametrize("name", ["pandas.xlsx", "pandas.parquet"])
def test_any_format_may_be_gzipped(tmp_path, name):
    WRITERS[name](path := tmp_path / name)
    path.write_bytes(gzip.compress(path.read_bytes()))
    assert values(path) == COLUMNS


@pytest.mark.parametrize("name", ["german.csv", "pandas.xlsx", "pandas.parquet"])
def test_each_command_prints_what_it_does_for_a_plain_file(tmp_path, name):
    network(("u", {"Preis €": 1}, 40000), **{"Preis €": "integer"}).save(net := tmp_path / "n.json")

    def outputs(path):
        WRITERS[path.name](path)
        commands = [
            ("learn", path, "--label", "ok", "--oracle", net),
            ("fit", path, "--label", "ok"),
            ("predict", net, path),
        ]
        results = [run_npn(*command) for command in commands]
        assert [result.exit_code for result in results] == [0, 0, 0]
        return [result.stdout for result in results]

    assert outputs(tmp_path / name) == outputs(tmp_path / "polars.csv")


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_network_may_be_saved_by_any_editor(tmp_path, encoding):
    net = network(("u", {"Größe": 1}, 2), Größe="real")
    net.save(path := tmp_path / "net.json")
    path.write_text(path.read_text("utf-8"), encoding, newline="\r\n")
    assert npn.load(path) == net


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")))
@example("BMI,MZ\n1,2\n")
@example("a\n\x1b[31m\n")
@example("a,b\n+AGE-,~{x~}\n")
@example("# coding: cp1252\nGröße\n")
def test_utf_8_is_never_misread(tmp_path_factory, text):
    (path := tmp_path_factory.getbasetemp() / "utf-8.txt").write_bytes(text.encode())
    assert read_text(path) == text


def test_a_name_in_another_code_page_is_called_a_guess(tmp_path):
    network(("u", {"доза": 1}, 2), доза="real").save(net := tmp_path / "net.json")
    (rows := tmp_path / "t.csv").write_text("доза,ok\n1,0\n3,1\n", "cp1251")
    for command in ("predict", net, rows), ("fit", rows, "--label", "ok"):
        assert re.search("'äîçà' is a guess.*--encoding", run_npn(*command).stderr)
    assert run_npn("predict", net, rows, "--encoding", "cp1251").output == "0\n1\n"
    assert "is unknown" in run_npn("predict", net, rows, "--encoding", "hex").stderr


def test_a_late_character_of_a_code_page_needs_the_encoding(tmp_path):
    text = "n,note\n" + f"1,{'x' * START}\n" + "2 €,Größe\n"
    (tmp_path / "t").write_text(text, "utf-8")
    assert values(tmp_path / "t", ["n"]) == {"n": [1, 2]}
    (tmp_path / "t").write_text(text, "cp1252")
    with refusal("--encoding"):
        values(tmp_path / "t", ["n"])
    assert values(tmp_path / "t", ["n"], encoding="cp1252") == {"n": [1, 2]}


def test_a_workbook_keeps_its_types_whatever_the_decimal_mark(tmp_path):
    rows = [["Ward 3"], ["a", "b", "c", "d", "note"], [1.234, 7, True, "Y"], [-2.5, 0, False, "N"]]
    file = read_table(workbook(tmp_path / "t.xlsx", Data=rows), decimal_comma=True)
    assert [(each.dtype.name, each.tolist()) for each in file.originals("abcd").values()] == [
        ("float64", [1.234, -2.5]),
        ("int64", [7, 0]),
        ("bool", [True, False]),
        ("object", ["Y", "N"]),
    ]
    with refusal("row 1 (line 3), column 'note': the cell is empty"):
        file.table(["note"])


def test_a_number_in_a_workbooks_header_is_named_as_it_is_shown(tmp_path):
    path = workbook(tmp_path / "t.xlsx", Data=[["dose", 0.5, 2024], [1, 0.5, 3]])
    assert values(path) == {"dose": [1], "0.5": [0.5], "2024": [3]}


def test_the_first_sheet_with_cells_is_read_and_the_others_are_named(tmp_path):
    path = workbook(tmp_path / "t.xlsx", Blank=[], May=[["a"], [5]], June=[["a"], [6]])
    assert read_table(path).grid.warnings == ["the sheet 'May' is read; for 'June', pass --sheet"]
    assert (values(path), values(path, sheet="june")) == ({"a": [5]}, {"a": [6]})
    with refusal("the sheets are 'Blank', 'May', 'June'"):
        read_table(path, sheet="July")


def test_parquet_keeps_its_types_and_every_digit(tmp_path):
    long = Decimal("0.1234567890123456789012")
    stored = {"a": np.float32([0.3]), "b": [long], "c": [True], "d": ["Yes"], "e": [2**53 + 1]}
    path = parquet(tmp_path / "t.parquet", **stored)
    assert values(path) == {"a": [0.3], "b": [long], "c": [1], "d": [1], "e": [2**53 + 1]}
    types = [type(each[0]) for each in read_table(path).originals("abcde").values()]
    assert types == [np.float32, Decimal, np.bool_, str, np.int64]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([1, None], "row 2, column 'bad': the cell is empty"),
        (["yes", None], "row 2, column 'bad': the cell is empty"),
        ([1.0, np.nan], "row 2, column 'bad': nan is not"),
        (["1", "9" * 9000], "row 2, column 'bad': a number has more than 4,000 digits"),
        ([date(2024, 1, 1)] * 2, "the type date32"),
        ([[1], [2]], "the type list"),
    ],
)
def test_a_fault_in_parquet_matters_only_in_a_column_that_is_read(tmp_path, cells, message):
    path = parquet(tmp_path / "t.parquet", good=[5, 6], bad=cells)
    assert values(path, ["good"]) == {"good": [5, 6]}
    with refusal(message):
        values(path)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("unicode.tsv.gz", "not a whole gzip file"),
        ("pandas.xlsx", "cannot be read as an .xlsx workbook"),
        ("pandas.parquet", "cannot be read as a Parquet file"),
    ],
)
def test_a_file_that_was_cut_short_is_refused(tmp_path, name, message):
    WRITERS[name](path := tmp_path / name)
    path.write_bytes(path.read_bytes()[:-30])
    with refusal(message):
        read_table(path)


def test_a_format_that_is_not_read_gets_those_that_are(tmp_path):
    FRAME.to_feather(tmp_path / "t.feather")
    with refusal("text, .xlsx or Parquet"):
        read_table(tmp_path / "t.feather")


def test_a_zipped_table_is_not_called_a_damaged_workbook(tmp_path):
    FRAME.to_csv(tmp_path / "t.csv.zip")
    with refusal("unpack it"):
        read_table(tmp_path / "t.csv.zip")


def test_row_numbers_that_r_leaves_out_of_the_header_are_named_as_the_cause(tmp_path):
    with refusal("row.names = FALSE"):
        read_table(write(tmp_path / "t.tsv", '"a"\t"b"\n"1"\t5\t6\n"2"\t7\t8\n'))


def test_a_long_cell_matters_only_in_a_column_that_is_read(tmp_path):
    before = csv.field_size_limit()
    path = write(tmp_path / "t", f"a,note\n5,{'9' * 140_000}x\n")
    assert values(path, ["a"]) == {"a": [5]}
    with refusal("is not a finite number"):
        values(path)
    assert csv.field_size_limit() == before


@pytest.mark.parametrize(
    ("line", "count", "message"),
    [
        ("1", MAX_CHARACTERS + 1, "line 2 has more than 4,000,000 characters"),
        ("1,", MAX_COLUMNS, "line 2: there are more than 200,000 columns"),
        ('"' + "1" * 999 + '\n"', 5000, "field larger than field limit (4000000)"),
    ],
    ids=["line", "columns", "cell"],
)
def test_text_past_a_limit_is_refused(tmp_path, line, count, message):
    with refusal(message):
        read_table(write(tmp_path / "t", "a\n" + line * count))


def test_an_archive_that_expands_past_its_limit_is_refused(tmp_path, monkeypatch):
    for limit in "workbook.MAX_WORKBOOK_BYTES", "parquet.MAX_PARQUET_BYTES":
        monkeypatch.setattr(f"npn.data.{limit}", 10**6)
    monkeypatch.setattr("npn.data.streams.MAX_BYTES_IN_MEMORY", 10**6)
    (tmp_path / "t.gz").write_bytes(gzip.compress(b"0\n" * 10**6))
    with zipfile.ZipFile(workbook(tmp_path / "padded", S=[["a"], [1]]), "a") as archive:
        archive.writestr("padding", bytes(10**6), zipfile.ZIP_DEFLATED)
    workbook(tmp_path / "sparse", S=[[None] * 16000 + [1]] * 9)
    parquet(tmp_path / "tall", a=np.zeros(10**6, bool))
    parquet(tmp_path / "long", a=["x" * 2 * 10**6])
    parquet(tmp_path / "repeated", a=["1" + " " * 2000] * 1000)
    for path in tmp_path.iterdir():
        with refusal("expands to more than 1 MB"):
            read_table(path)


def test_a_small_workbook_may_not_expand_a_hundredfold(tmp_path):
    with zipfile.ZipFile(workbook(tmp_path / "t", S=[["a"], [1]]), "a") as archive:
        archive.writestr("padding", bytes(5 * 10**6), zipfile.ZIP_DEFLATED)
    with refusal("expands to more than 4 MB"):
        read_table(tmp_path / "t")


def test_a_cell_of_parquet_has_the_limit_of_any_other(tmp_path):
    with refusal("'a' has a cell of more than 4,000,000 characters"):
        read_table(parquet(tmp_path / "t", a=["x" * (MAX_CHARACTERS + 1)]))
