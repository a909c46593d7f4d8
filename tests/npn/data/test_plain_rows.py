"""The quick parser gives just what Python would, or leaves the lines to the slow one."""

import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from npn.data.cells import hints_at_a_code
from npn.data.plain_rows import plain_columns

pytestmark = pytest.mark.trusted


def test_each_column_comes_out_as_its_type():
    columns = plain_columns("1;0.1;a; é\n-2;1e3;b;\n", ";", ["int64", "float64", "U1", "O"])
    assert [each.tolist() for each in columns] == [[1, -2], [0.1, 1000], ["", ""], [" é", ""]]
    assert [each.dtype.kind for each in columns] == list("ifUO")


@pytest.mark.parametrize(
    "text", ["0x1F,1", "0X1F,1", "\ufeff1,1", "1.5,1", "1,", "1,NA", "1", "1,2,3"]
)
def test_a_cell_that_is_no_plain_number_is_left(text):
    assert plain_columns(text, ",", ["int64", "float64"]) is None


def test_a_letter_x_elsewhere_costs_nothing():
    assert plain_columns("0,box", ",", ["int64", "O"]) is not None


@given(st.builds("{}.{}e{}".format, st.integers(), st.integers(0), st.integers(-99, 99)))
@example("9007199254740992.9999999999")
def test_a_decimal_is_rounded_as_python_rounds_it(cell):
    assert plain_columns(cell, ",", ["float64"])[0].tolist() == [float(cell)]


@given(st.text("0019.,-+/: é", max_size=5))
@example("09")
@example("00")
@example("é01")
@example("0/ 0: 901")
@example(".01 -01 +01 1001")
@example("/01")
@example(":01")
def test_a_hint_of_a_code_is_a_zero_that_starts_a_longer_number(text):
    assert hints_at_a_code(text) == bool(re.search("(?<![-+.0-9])0[0-9]", text))
