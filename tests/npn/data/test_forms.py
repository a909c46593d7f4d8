"""An oracle gets each value in the type and the spelling of the user's own column."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from npn.data.column import TypedColumn
from npn.data.forms import (
    Form,
    form_of,
    machine_form,
    nearest_among,
    percent_form,
    text_form,
    with_empty_cells,
    written,
)
from npn.data.table import Table, exact_column

pytestmark = pytest.mark.trusted


def objects(*cells):
    return np.fromiter(cells, object)


def typed(cells):
    return [(type(cell), cell) for cell in cells]


@pytest.mark.parametrize(
    ("cells", "between"),
    [
        (np.array([1, 3], np.uint8), np.uint8(2)),
        (np.array([0.1, 0.5]), np.float64(0.3)),
        (np.array([0.1, 0.5], np.float32), np.float32(0.3)),
        (np.array(["0.1", "0.5"], np.longdouble), np.longdouble("0.3")),
        (objects(np.float32(0.1), np.float32(0.5)), np.float32(0.3)),
        (objects(Decimal("0.10"), 1), Decimal("0.3")),
        (objects(Fraction(1, 10), 1), Fraction(3, 10)),
        (objects(0.1, 1), 0.3),
        (objects(np.float32(0.1), np.float16(1)), 0.3),
        (objects(1, 3), 2),
    ],
)
def test_cells_go_back_as_they_came_and_a_new_value_takes_their_type(cells, between):
    column = exact_column(cells, "x")
    values = np.append(column, exact_column(objects(between), "x"))
    form = form_of(cells, column)
    assert typed(form.write(values)) == typed([*cells, between])
    assert (form.write(values).dtype, form.name) == (cells.dtype, "")


def test_the_nearest_value_is_one_that_the_type_can_hold():
    values = np.array([0.3, 0.123456789])
    assert machine_form(np.float32).nearest(values).tolist() == [0.3, 0.12345679]
    assert machine_form(np.float64).nearest(values).tolist() == values.tolist()
    assert machine_form(np.int8).nearest(values).tolist() == values.tolist()
    assert nearest_among(np.array([0, 2, 3, 9]), np.array([1, 2, 5])).tolist() == [1, 2, 5, 5]


def test_percentages_are_whole_if_all_of_the_columns_are():
    whole, broken = percent_form(np.array([0.07, 0.53])), percent_form(np.array([0.011]))
    assert typed(whole.write(whole.nearest(np.array([0.071]))).tolist()) == [(int, 7)]
    assert typed(broken.write(np.array([0.07])).tolist()) == [(float, 7)]


@pytest.mark.parametrize(
    ("word", "opposite"), [("yes", "no"), (" FALSE", "TRUE"), ("Vrai", "Faux"), ("1", "0")]
)
def test_the_other_bit_is_spelled_alike(word, opposite):
    bit = word != " FALSE"
    form = form_of(objects(word), np.array([bit]))
    assert form.write(np.array([not bit, bit])).tolist() == [opposite, word]
    assert form.spellings is None


def test_a_value_gets_its_commonest_spelling():
    form = text_form(objects("Y", "yes", "yes", "02"), np.array([1, 1, 1, 2]))
    assert form.write(np.array([2, 1, 3])).tolist() == ["02", "yes", "3"]
    assert form.spellings.tolist() == ["Y", "yes", "yes", "02"]


def test_forms_are_compared_without_their_spellings():
    assert Form(spellings=objects("a", "b")) == Form(spellings=objects("c", "d"))


def test_a_column_of_no_rows_has_a_form():
    assert form_of(objects(), np.empty(0)).write(np.array([2])).tolist() == [2]


def test_empty_cells_are_written_as_none_or_as_the_user_has_them():
    column = TypedColumn(np.array([1, 1, 1]), np.array([False, False, True]))
    words = text_form(objects("Y", "yes", "Y"), column.values)
    form = with_empty_cells(words, column)
    assert form.write(objects(0, None, 1)).tolist() == ["N", None, "Y"]
    assert form.spellings.tolist() == ["Y", "yes", None]
    assert with_empty_cells(words, column, "").spellings is None
    never = Form(write=lambda _: pytest.fail("there is no value to write"))
    assert with_empty_cells(never, column, "").write(objects(None)).tolist() == [""]
    assert with_empty_cells(never, column).spellings is None


def test_only_columns_with_a_form_are_changed():
    table = Table({"a": np.array([1]), "b": np.array([1]), "c": np.array([1])}, 1)
    columns = written(table, {"b": machine_form(bool), "c": Form()}).columns
    assert [cells.dtype for cells in columns.values()] == [np.int64, bool, np.int64]
