"""What a format declares is kept, and a cell without a saved value is never taken for empty."""

import os
import unicodedata
from zipfile import ZipFile

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest

from npn import files
from npn.data.containers import sample_of
from npn.data.table_file import read_table
from npn.errors import InvalidInput
from npn.model.bounds import given_bounds
from npn.model.conditions import Field
from npn.model.schema import Schema

pytestmark = pytest.mark.trusted

SAVERS = {
    "csv": lambda frame, path: frame.to_csv(path, index=False),
    "xlsx": lambda frame, path: frame.to_excel(path, index=False, engine="openpyxl"),
    "parquet": lambda frame, path: frame.to_parquet(path),
}
COMPOSED, DECOMPOSED = (unicodedata.normalize(form, "Zürich") for form in ("NFC", "NFD"))


def saved(frame, kind, folder, warn=lambda _: None):
    if kind == "frame":
        return sample_of(frame)
    SAVERS[kind](frame, path := folder / f"t.{kind}")
    return read_table(path, warn=warn)


@pytest.mark.parametrize("kind", [*SAVERS, "frame"])
@pytest.mark.parametrize("cells", [["94110", "02139"], ["F", "M "], ["F", " M"], ["big", "1.5"]])
def test_text_stays_text_far_down_a_table(tmp_path, kind, cells):
    column = [cells[0]] * 700 + [cells[1]]
    sample = saved(pd.DataFrame({"n": range(701), "code": column}), kind, tmp_path)
    assert (sample.names, sample.height) == (["n", "code"], 701)
    assert sample.column("code").cells.tolist() == column
    assert sample.column("n").cells.tolist() == list(range(701))


@pytest.mark.parametrize("kind", SAVERS)
def test_digits_are_categories_where_the_format_stores_them_as_text(tmp_path, kind):
    sample = saved(pd.DataFrame({"code": ["1", "20"]}), kind, tmp_path)
    assert sample.column("code").cells.tolist() == ([1, 20] if kind == "csv" else ["1", "20"])
    assert sample.table().columns["code"].tolist() == [1, 20]


def test_a_code_that_is_read_as_a_number_keeps_its_spelling(tmp_path):
    sample = saved(pd.DataFrame({"zip": ["02139", "94110"]}), "csv", tmp_path)
    assert sample.originals(["zip"])["zip"].tolist() == ["02139", "94110"]


def test_a_blank_after_every_delimiter_is_layout(tmp_path):
    (path := tmp_path / "t.csv").write_text("age, sex\n" + "3, M\n" * 700)
    assert set(read_table(path).column("sex").cells) == {"M"}


def test_a_number_among_a_workbooks_categories_is_spelled_as_usual(tmp_path):
    sample = saved(pd.DataFrame({"size": ["big"] * 60 + [1.5, 2]}), "xlsx", tmp_path)
    assert sample.column("size").cells.tolist()[-2:] == ["1.5", "2"]


@pytest.mark.parametrize("kind", ["parquet", "frame", "polars"])
def test_declared_categories_keep_their_order_and_unused_levels(tmp_path, kind):
    levels, cells = ("low", "mid", "high"), ["high", None, "low"]
    if kind == "polars":
        sample = sample_of(pl.DataFrame({"a": cells}, {"a": pl.Enum(levels)}))
    else:
        sample = saved(pd.DataFrame({"a": pd.Categorical(cells, levels, True)}), kind, tmp_path)
    column = sample.column("a")
    assert (column.cells.tolist(), column.levels, column.is_ordered) == (cells, levels, True)


def test_categories_without_an_order_have_levels_too():
    column = sample_of(pd.DataFrame({"a": pd.Categorical(["y"], ["z", "y"])})).column("a")
    assert (column.levels, column.is_ordered) == (("z", "y"), False)


def test_a_parquet_column_of_nulls_is_empty(tmp_path):
    sample = saved(pd.DataFrame({"a": [None, None]}), "parquet", tmp_path)
    assert sample.columns(["a"], ())["a"].cells.tolist() == [None, None]


def workbook(folder, last_row, *, merged=None, edits=()):
    """A title, a header and two rows. `edits` are made to its XML."""
    book = openpyxl.Workbook()
    for row in ["Ward 3"], ["a", "b", "c"], [1, 50, 2], last_row:
        book.active.append(row)
    for cells in filter(None, ["A1:C1", merged]):
        book.active.merge_cells(cells)
    book.save(folder / "plain.xlsx")
    with ZipFile(folder / "plain.xlsx") as plain, ZipFile(folder / "t.xlsx", "w") as edited:
        for name in plain.namelist():
            text = plain.read(name).decode().replace("<v></v>", "<v/>").replace("<v />", "<v/>")
            for old, new in edits:
                text = text.replace(old, new)
            edited.writestr(name, text)
    return read_table(folder / "t.xlsx")


CALCULATED = ('fullCalcOnLoad="1"', "")


@pytest.mark.parametrize(
    ("row", "options"),
    [
        ([3, "=B3", 4], {"edits": [CALCULATED]}),
        ([3, "=B3", 4], {"edits": [("<v/>", "<v>0</v>")]}),
        ([None, "=B3"], {}),
        ([3, None, 4], {"merged": "B3:B4"}),
        ([3, None, 4], {"merged": "A4:B4"}),
    ],
)
@pytest.mark.parametrize("categories", [None, [], ["b"]])
def test_a_cell_without_a_saved_value_is_named(tmp_path, row, options, categories):
    sample = workbook(tmp_path, row, **options)
    with pytest.raises(InvalidInput, match="B4"):
        sample.columns(["b"], categories)
    assert sample.column("a").cells[0] == 1


@pytest.mark.parametrize(
    ("edit", "cell"), [(("<v/>", "<v>0</v>"), 0), (('r="B4"', 'r="B4" t="str"'), None)]
)
def test_a_calculated_formula_gives_its_value(tmp_path, edit, cell):
    sample = workbook(tmp_path, [3, "=B3", 4], edits=[CALCULATED, edit])
    assert sample.column("b").cells.tolist() == [50, cell]


def test_a_category_that_rests_on_a_guess_is_warned_of_once_it_is_read(tmp_path):
    (path := tmp_path / "t.csv").write_text("town,age\nŁódź,47\nGdańsk,27\n", "cp1250")
    sample = read_table(path, warn=(heard := []).append)
    sample.column("age")
    assert read_table(path, encoding="cp1250", warn=heard.append).column("town").cells[0] == "Łódź"
    assert not heard
    sample.column("town"), sample.column("town")
    assert ["--encoding" in each for each in heard] == [True]


@pytest.mark.parametrize("cell", [DECOMPOSED, f"{COMPOSED} "])
def test_what_does_not_show_is_matched_by_a_model_and_warned_of_for_an_oracle(tmp_path, cell):
    schema, heard = Schema([Field("city", "category", categories=("Lyon", COMPOSED))]), []
    sample = saved(pd.DataFrame({"city": [cell, "Lyon"]}), "csv", tmp_path, heard.append)
    assert schema.table_of(sample, ()).columns["city"].tolist() == [1, 0]
    assert given_bounds(schema, {"city": [cell]}, "mine").of("city").low == 1
    assert not heard
    assert sample.column("city").cells[0] == cell
    assert [repr(cell) in each for each in heard] == [True]


def test_categories_that_look_alike_are_told_apart_or_refused():
    schema = Schema([Field("sex", "category", categories=("M", "M "))])
    assert schema.table({"sex": np.array(["M ", "M"])}, 2).columns["sex"].tolist() == [1, 0]
    with pytest.raises(InvalidInput, match="' M'"):
        schema.table({"sex": np.array([" M"])}, 1)


@pytest.mark.skipif(not os.path.exists("/dev/zero"), reason="needs a device without end")
@pytest.mark.parametrize("read", [files.read_text, read_table])
def test_a_file_without_end_is_refused(read):
    with pytest.raises(InvalidInput, match="/dev/zero"):
        read("/dev/zero")


def test_a_file_is_read_up_to_its_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 4)
    monkeypatch.setattr(files, "MAX_PIPE_BYTES", 2)
    (path := tmp_path / "m.json").write_text("1234")
    assert files.read_text(path) == "1234"
    path.write_text("12345")
    with pytest.raises(InvalidInput, match="MB"):
        files.read_text(path)


def test_plain_numbers_are_never_split_into_texts(tmp_path):
    rows = "".join(f"{k},{k}.05,1e-05\n" for k in range(3000))
    (path := tmp_path / "t.csv").write_text("a,b,c\n" + rows)
    table = read_table(path)
    table.columns(table.names)
    table.originals(table.names)
    assert not any("texts" in vars(column) for column in table.grid.columns)
