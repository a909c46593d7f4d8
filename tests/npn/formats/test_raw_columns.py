"""A pipeline's raw column has just the cells that all its steps take."""

import math

import numpy as np
import pytest

from npn.formats.fitted.features import OfCategories, Run, Unreadable, mark_of, raw
from npn.formats.fitted.sklearn_columns import RawColumn, codes_as_categories
from npn.model.conditions import OTHERS, Field

pytestmark = pytest.mark.trusted

NAN = math.nan


def column(**known):
    return RawColumn("a", False, **known)


def taking(own, *numbers):
    """A feature that is 1 where a strict encoder of these numbers refuses the cell."""
    return own.numbers().coded(dict.fromkeys(numbers, 0.0), 1.0, missing=1.0)


def coded(name, count):
    codes = {float(k): 1.0 for k in range(count)}
    return raw(Field(name, "real")).coded(codes, 0.0, NAN)


def test_a_column_may_hold_anything_until_a_step_refuses_it():
    own = column()
    assert own.settled() == Field("a", "real", may_be_empty=True, is_dropped=True)
    assert own.numbers().field == own.settled() == Field("a", "real", may_be_empty=True)
    table = own.table(["x"], [1.0, 2.0, 3.0])
    assert table == OfCategories(own.settled(), 3.0, (1.0, 2.0))
    assert table.field == Field("a", "category", ("x", OTHERS), True, True)


def test_numbers_are_confined_to_those_that_each_step_takes():
    own = column()
    own.refuse(taking(own, 0.0, 1.0, 2.5, 3.0), bool)
    assert own.settled() == Field("a", "category", ("0", "1", "2.5", "3"), holds_numbers=True)
    own.refuse(taking(own, 0.0, 1.0, 4.0), bool)
    assert own.settled() == Field("a", "boolean")


def test_a_number_is_refused_if_it_is_replaced_by_one_that_is():
    own = column()
    replaced = own.numbers().replaced({2.0: 9.0})
    own.refuse(replaced.coded({2.0: 0.0, 3.0: 0.0}, 1.0, missing=0.0), bool)
    assert own.settled() == Field("a", "category", ("3",), True, holds_numbers=True)


def test_cells_that_are_no_list_cannot_be_read():
    numbers = column().numbers()
    for refused in [
        numbers.replaced({1.0: NAN, 2.0: 0.0}),  # all numbers but one are taken
        numbers.clipped(0.0, 5.0).coded({0.0: 0.0, 1.0: 0.0}, NAN, NAN),  # and here a range
        numbers.coded({}, NAN, NAN),  # and here none
        column().table(["x", "y"], [NAN, 0.0, 0.0, 0.0]),  # all texts but one
    ]:
        with pytest.raises(Unreadable, match="refuses some cells"):
            column().refuse(refused, math.isnan)


def test_two_kinds_of_empty_cell_cannot_be_read():
    with pytest.raises(Unreadable, match="two kinds"):
        column(blanks={None, NAN}).settled()


@pytest.mark.parametrize("codes", [[0.0], [1.0], [0.0, 1.0, 3.0], [-3.0, 1.0, 7.0]])
def test_any_other_code_is_a_number_that_is_none_of_the_codes(codes):
    own = column(codes=codes)
    feature = own.numbers().coded({x: 10 + x for x in codes}, 5.0, missing=6.0)
    field = own.settled()
    assert field.categories == (*(str(int(x)) for x in codes), OTHERS)
    assert own.restated(feature, field) == OfCategories(field, 6, (*(10 + x for x in codes), 5))
    *listed, other = own.as_fitted(np.array(field.categories, object))
    assert listed == codes
    assert other not in codes


def test_a_feature_of_a_truth_is_a_table_of_its_two_values():
    own = column(only=[0, 1])
    feature = own.restated(own.numbers().then("+", 3.0), own.settled())
    assert feature.is_a_table
    assert feature.at(np.array([0.0, 1.0])).tolist() == [3, 4]


def test_the_only_number_that_a_text_gives_is_the_mark_of_an_empty_cell():
    own = column(texts={"x": None})
    field, numbers = own.settled(), own.numbers()
    assert own.restated(mark_of(numbers), field) == OfCategories(field, 1.0, (0.0, 0.0))
    for feature in numbers, numbers.replaced({1.0: 0.0}), numbers.coded({1.0: 1.0}, 0.0, 0.0):
        with pytest.raises(Unreadable, match="both as text and as numbers"):
            own.restated(feature, field)
    plain = column(is_seen=True)
    assert plain.restated(mark_of(numbers), plain.settled()) == mark_of(numbers)


@pytest.mark.parametrize(("blanks", "wanted"), [({None}, "[1.5, None]"), (set(), "[1.5, nan]")])
def test_an_empty_number_is_given_as_the_steps_know_it(blanks, wanted):
    cells = column(is_seen=True, blanks=blanks).as_fitted(np.array([1.5, None]))
    assert repr(cells.tolist()) == wanted


def test_codes_become_categories_once_they_cut_the_rows_into_over_200_boxes():
    """So many codes cut a column into twice as many bands, and one more."""
    assert codes_as_categories([coded("a", 99)]) == {}
    assert codes_as_categories([coded("a", 2), coded("b", 2), coded("c", 3)]) == {}
    assert list(codes_as_categories([coded("a", 100)])) == ["a"]
    many = [coded("a", 2), coded("a", 3), coded("b", 3), coded("c", 2), coded("marked", 0)]
    assert codes_as_categories(many) == {"a": [0, 1, 2], "b": [0, 1, 2], "c": [0, 1]}


def test_a_column_that_is_more_than_encoded_stays_numbers():
    numbers = raw(Field("a", "real"))
    with_a_range = numbers.levelled([Run(0.0, 1.0, 5.0)]).coded({5.0: 1.0}, 0.0, NAN)
    for other in numbers, with_a_range, column().table(["x"], [0.0] * 3):
        assert codes_as_categories([coded("a", 100), other]) == {}
