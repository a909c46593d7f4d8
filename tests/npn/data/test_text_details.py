"""Encodings, quotes and codes are read alike at the top of a text and far down it."""

import pytest

from npn.data import records
from npn.data.cells import ColumnReader, hints_at_a_code
from npn.data.plain_rows import plain_columns
from npn.data.table_file import read_table
from npn.errors import InvalidInput
from npn.files import GUESSED_ENCODING

pytestmark = pytest.mark.trusted


@pytest.mark.parametrize(
    ("given", "name", "guessed"),
    [(None, "é", GUESSED_ENCODING), (GUESSED_ENCODING, "é", None), ("cp1251", "й", None)],
)
def test_an_encoding_is_guessed_only_if_none_is_given(given, name, guessed, tmp_path, monkeypatch):
    monkeypatch.setattr(records, "encoding_of", lambda _: GUESSED_ENCODING)
    (tmp_path / "t").write_bytes(b"\xe9\n1\n")
    table = read_table(tmp_path / "t", encoding=given)
    assert (table.names, table.grid.guessed_encoding) == ([name], guessed)


def test_a_stray_quote_far_down_is_refused(tmp_path):
    (tmp_path / "t").write_text("a,b\n" + "2,3\n" * 600 + '"1"2,3\n')
    with pytest.raises(InvalidInput, match="line 602"):
        read_table(tmp_path / "t", encoding="utf-8")


def test_a_leading_zero_makes_a_column_of_codes():
    column = ColumnReader()
    column.add(["12", "07"], 0)
    assert column.holds_categories


def test_a_code_is_found_beside_text_that_cannot_be_encoded():
    assert hints_at_a_code("\ud800 07")


def test_a_text_of_one_digit_is_plain():
    assert plain_columns("7", ",", ["int64"])[0].tolist() == [7]
