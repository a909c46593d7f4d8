"""Workbooks, written here as XML, since each program saves a sheet in its own way."""

import zipfile

import pytest

from npn.data import workbook
from npn.data.table_file import read_table
from npn.errors import InvalidInput
from tests.refusals import refused_naming

pytestmark = [pytest.mark.trusted, pytest.mark.usefixtures("here")]

SCHEMAS = "http://schemas.openxmlformats.org"
MAIN = f'xmlns="{SCHEMAS}/spreadsheetml/2006/main"'
RELATIONS = f"{SCHEMAS}/officeDocument/2006/relationships"
BOOK_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"
UNSAVED = "<c><f>1+1</f></c>"


def cell(value):
    if value is None:
        return "<c/>"
    if not isinstance(value, str):
        return f'<c t="b"><v>{value:d}</v></c>' if type(value) is bool else f"<c><v>{value}</v></c>"
    return value if value.startswith("<c") else f'<c t="inlineStr"><is><t>{value}</t></is></c>'


def sheet(*rows, merged=None):
    """Its rows and cells do not say where they are, and it declares too few of them."""
    body = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
    merges = f'<mergeCells><mergeCell ref="{merged}"/></mergeCells>' if merged else ""
    data = f"<sheetData>{body}</sheetData>{merges}"
    return f'<worksheet {MAIN}><dimension ref="A1"/>{data}</worksheet>'


def read(*sheets, hidden=(), settings="", extra="", **options):
    listed = links = ""
    with zipfile.ZipFile("t", "w", zipfile.ZIP_DEFLATED) as archive:
        for k, text in enumerate(sheets):
            state = "hidden" if k in hidden else "visible"
            listed += f'<sheet name="S{k}" sheetId="{k + 1}" state="{state}" r:id="r{k}"/>'
            links += f'<Relationship Id="r{k}" Type="{RELATIONS}/worksheet" Target="{k}.xml"/>'
            archive.writestr(f"xl/{k}.xml", text)
        archive.writestr(
            "[Content_Types].xml",
            f'<Types><Override PartName="/xl/workbook.xml" ContentType="{BOOK_TYPE}"/></Types>',
        )
        book = f"<sheets>{listed}</sheets>{settings}</workbook>"
        archive.writestr("xl/workbook.xml", f'<workbook {MAIN} xmlns:r="{RELATIONS}">{book}')
        archive.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        archive.writestr("xl/media/picture", extra)
    return read_table("t", **options)


def cells_of(file):
    """For a column that is spoiled, the place of the cell that spoils it."""
    found = {}
    for name in file.names:
        try:
            found[name] = file.column(name).cells.tolist()
        except InvalidInput as error:
            found[name] = str(error).partition("the cell ")[2].split()[0]
    return found


@pytest.mark.parametrize(
    ("rows", "cells"),
    [
        ([["a", "b"], [-1.234, "2"], [20.5]], {"a": [-1.234, 20.5], "b": ["2", None]}),
        ([["a", 0.5], ["x", "2"], [0.25, "3"]], {"a": ["x", "0.25"], "0.5": ["2", "3"]}),
        ([["a", "b"], [2, "2"], [3, None], [4, "3"]], {"a": [2, 3, 4], "b": ["2", None, "3"]}),
        ([[], [None, "a", "b"], [None, 2, 3], [" "]], {"a": [2], "b": [3]}),
        ([[None, None, "a"], [None, 0, 2]], {"a": [2]}),
        ([[None, "a", "b"], [None, "2", 3]], {"a": ["2"], "b": [3]}),
        ([["a", "b"], [True, True], [False, 2]], {"a": [True, False], "b": [1, 2]}),
        ([["a", True], [2, "x"], [3, True]], {"a": [2, 3], "True": ["x", "True"]}),
    ],
)
def test_cells_keep_their_stored_types(rows, cells):
    assert repr(cells_of(read(sheet(*rows), decimal_comma=True))) == repr(cells)


def test_truths_reach_an_oracle_as_truths_and_the_first_row_may_be_values():
    file = read(sheet([None, True, 2, "3"]), has_header=False)
    assert file.originals(["x0"])["x0"].dtype == bool
    assert cells_of(file) == {"x0": [True], "x1": [2], "x2": ["3"]}


def test_rows_far_down_are_filled_up_like_the_first(monkeypatch):
    monkeypatch.setattr(workbook, "FIRST_LINES", 2)
    file = read(sheet([None, "a", "b"], [None, 2, 3], [None, 4], [None, 5, 6]))
    assert cells_of(file) == {"a": [2, 4, 5], "b": [3, None, 6]}
    with refused_naming("line 3"):
        read(sheet(["a", "b"], [2, 3], [4, 5, 6]))


@pytest.mark.parametrize(
    ("row", "merged", "cells"),
    [
        ([None, UNSAVED, 5, 6], None, ["B3", [3, 5], [4, 6]]),
        ([UNSAVED, 5, 6, 7, UNSAVED], None, [[2, 5], [3, 6], [4, 7]]),
        ([None, 5, '<c r="D3"><f>1</f><v/></c>'], None, [[2, 5], [3, None], "D3"]),
        ([None, '<c><f t="array" ref="B3:C4">1</f></c>', None, 6], None, ["B3", "C3", [4, 6]]),
        (
            [None, "<c><f>1</f><v>5</v></c>", '<c t="str"><f>1</f></c>'],
            None,
            [[2, 5], [3, None], [4, None]],
        ),
        ([None, 5, None, 6], "B3:C3", [[2, 5], "C3", [4, 6]]),
        ([None, None, 5, 6], "B2:B3", ["B3", [3, 5], [4, 6]]),
        ([None, 5, 6, 7], "B2:B2", [[2, 5], [3, 6], [4, 7]]),
    ],
)
def test_a_cell_without_a_value_of_its_own_spoils_just_its_column(row, merged, cells):
    file = read(sheet([None, "a", "b", "c"], [None, 2, 3, 4], row, merged=merged))
    assert list(cells_of(file).values()) == cells


@pytest.mark.parametrize(("flag", "cells"), [("1", "A2"), ("true", "A2"), ("0", [2, 2])])
def test_saved_values_do_not_count_if_the_workbook_awaits_calculation(flag, cells):
    name, value = '<c t="str"><f>1</f><v>a</v></c>', "<c><f>1</f><v>2</v></c>"
    file = read(sheet([name], [value], [value]), settings=f'<calcPr fullCalcOnLoad="{flag}"/>')
    assert cells_of(file) == {"a": cells}


def test_a_row_may_say_where_it_is_and_the_first_may_be_spoiled():
    assert cells_of(read(sheet([2, UNSAVED], [2, 3]), has_header=False))["x1"] == "B1"
    text = sheet(["a", "b"], [2, UNSAVED]).replace("</row><row>", '</row><row r="7">')
    assert cells_of(read(text))["b"] == "B7"


def test_the_first_sheet_that_shows_anything_is_read_unless_one_is_named():
    sheets = [sheet(), *(sheet([name]) for name in "abcd")]
    file = read(*sheets, hidden=[1])
    assert file.names == ["b"]
    assert ["'S3', 'S4'" in each for each in file.grid.warnings] == [True]
    file = read(*sheets, hidden=[1], sheet="s1")
    assert (file.names, file.grid.warnings) == (["a"], [])
    with refused_naming("no sheet 'other'", "'S0', 'S1'"):
        read(*sheets, sheet="other")
    for name in (None, "S0"):
        with refused_naming("empty"):
            read(sheet(), sheet=name)


def test_another_archive_is_no_workbook():
    with zipfile.ZipFile("t", "w") as archive:
        archive.writestr("t.csv", "a\n1\n")
    with refused_naming("unpack it"):
        read_table("t")


@pytest.mark.parametrize(
    ("limit", "most", "within", "beyond"),
    [
        ("_MAX_ROWS", 2, [["a"], [2]], [["a"], [2], [3]]),
        ("MAX_CHARACTERS", 3, [["a", "xxx"]], [["a", "xxxx"]]),
        ("MAX_WORKBOOK_BYTES", 8001, [["a", *[None] * 999]], [["ab", *[None] * 999]]),
    ],
)
def test_a_sheet_has_limits(monkeypatch, limit, most, within, beyond):
    monkeypatch.setattr(workbook, limit, most)
    read(sheet(*within))
    with refused_naming("more than"):
        read(sheet(*beyond))


def test_a_workbook_may_expand_a_hundredfold_or_to_a_small_size(monkeypatch):
    read(sheet(["a"]), extra="x" * 200_000)
    for limit, most in [("MAX_CHARACTERS", 10), ("MAX_WORKBOOK_BYTES", 200_000)]:
        with monkeypatch.context() as patch:
            patch.setattr(workbook, limit, most)
            read(sheet(["a"]), extra="x" * 20_000)
            with refused_naming("expands"):
                read(sheet(["a"]), extra="x" * 200_000)
