"""Columns as libraries know them: by position, as codes, as whole numbers, or not at all."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from npn.data.table_file import read_table
from npn.errors import InvalidInput
from npn.model.bounds import restated, sample_bounds, table_of, taken_by
from npn.model.conditions import OTHERS, Field
from npn.model.ranges import Bounds, Range
from npn.model.schema import Schema

pytestmark = pytest.mark.trusted

UNNAMED = Schema(Field(name, "real", is_unnamed=True) for name in ("f0", "f1"))
DROPPED = Field("id", "real", may_be_empty=True, is_dropped=True)


def lists(table):
    return {name: column.tolist() for name, column in table.columns.items()}


def read(field, *cells):
    return lists(Schema([field]).table({"x": np.array(cells, object)}, len(cells)))["x"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("row", [{"b": 2, "a": 3}, {"f1": 3, "f0": 2}])
def test_unnamed_fields_go_by_position_unless_the_rows_have_their_names(row):
    assert lists(UNNAMED.table_of([row], ())) == {"f0": [2], "f1": [3]}


def test_one_more_column_is_left_out_with_a_warning():
    with pytest.warns(UserWarning, match="'label'"):
        table = UNNAMED.table_of([{"a": 2, "b": 3, "label": 1}], ())
    assert lists(table) == {"f0": [2], "f1": [3]}


@pytest.mark.filterwarnings("error")
def test_a_file_is_read_by_position_and_warns_in_its_own_way(tmp_path):
    (tmp_path / "rows.csv").write_text("a,b,label\n2,3,1\n")
    warned = []
    file = replace(read_table(tmp_path / "rows.csv"), warn=warned.append)
    assert lists(table_of(file, UNNAMED, ["f0", "f1"])) == {"f0": [2], "f1": [3]}
    assert len(warned) == 1


@pytest.mark.parametrize("names", ["a", "abcd"])
def test_any_other_number_of_columns_is_refused(names):
    with pytest.raises(InvalidInput, match="names no columns"):
        UNNAMED.table_of([dict.fromkeys(names, 1)], ())


def test_one_field_with_a_name_has_all_go_by_name():
    assert not Schema([UNNAMED.fields["f0"], Field("age", "real")]).unnamed


def test_a_dropped_column_is_neither_needed_nor_bounded():
    schema = Schema([DROPPED, Field("x", "real", may_be_empty=True)])
    table = schema.table_of([{"x": None}], ())
    assert lists(table)["id is empty"] == [True]
    assert sample_bounds(schema, table, "rows").ranges == {"x is empty": Range(1, 1)}


def test_a_model_that_drops_a_column_takes_all_its_categories():
    schema = Schema([Field("id", "category", ("a", "b"))])
    assert taken_by(Bounds(), schema, [DROPPED], []).of("id") == Range(0, 1)


def test_a_cell_that_may_newly_be_empty_is_not_bounded_to_be():
    field = Field("x", "real")
    bounds = Bounds({"x": Range(Fraction(1), Fraction(2))})
    wider = Schema([replace(field, may_be_empty=True)])
    assert restated(bounds, Schema([field]), wider).ranges == bounds.ranges


def test_only_a_field_that_refuses_fractions_does():
    field = Field("x", "integer", refuses_fractions=True)
    assert read(field, 0, 3, 4) == [0, 3, 4]
    assert read(Field("x", "integer"), 1.5) == [1.5]
    with pytest.raises(InvalidInput, match="row 2"):
        read(field, 3, 1.5)


def test_numeric_codes_match_by_value_and_texts_by_spelling():
    codes = Field("x", "category", ("1", "2"), may_be_empty=True, holds_numbers=True)
    assert read(codes, "2.0", "1", None) == [1, 0, 0]
    with pytest.raises(InvalidInput, match="'3'"):
        read(codes, "3")
    texts = Field("x", "category", ("1", "2", OTHERS), takes_others=True)
    assert read(texts, "2.0", "2") == [2, 1]


def test_a_rule_takes_a_category_with_blanks_round_it():
    assert read(Field("x", "category", ("a", "b")), " b ") == [1]
