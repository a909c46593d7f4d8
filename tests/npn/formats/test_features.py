"""A feature gives each cell what its steps give it in plain Python."""

import math
from itertools import product

import numpy as np
import pytest

from npn.formats.fitted.features import Run, Unreadable, mark_of, raw
from npn.formats.fitted.floats import LARGEST, above, below
from npn.model.conditions import Field

pytestmark = pytest.mark.trusted

NAN = math.nan
NUMBERS = Field("a", "real", may_be_empty=True)
CELLS = [NAN, -1e30, 1e30, *(x for k in range(-3, 5) for x in (below(k), float(k), above(k)))]

# Each is a method with its arguments, beside the same in plain Python.
STEPS = {
    "plus": (("then", "+", 1.0), lambda x: x + 1),
    "minus": (("then", "-", 0.0), lambda x: x),
    "times": (("then", "*", -2.0), lambda x: x * -2),
    "times 1": (("then", "*", 1.0), lambda x: x),
    "times 0": (("then", "*", 0.0), lambda x: x * 0),
    "by": (("then", "/", 3.0), lambda x: x / 3),
    "float32": (("as_float32",), lambda x: float(np.float32(x))),
    "filled": (("filled", 2.0), lambda x: 2.0 if math.isnan(x) else x),
    "replaced": (("replaced", {0.0: NAN, 2.0: -1.0}), lambda x: {0: NAN, 2: -1}.get(x, x)),
    "coded": (
        ("coded", {1.0: 2.0, 2.0: 0.0}, 3.0, 1.0),
        lambda x: 1 if math.isnan(x) else {1: 2, 2: 0}.get(x, 3),
    ),
    "clipped": (("clipped", -1.0, 1.0), lambda x: x if math.isnan(x) else min(max(x, -1), 1)),
}
LEVELLED = ("levelled", [Run(-1.0, 2.0, 7.0)]), lambda x: 7 if -1 <= x <= 2 else x


def after(steps, field, cells):
    feature = raw(field)
    for (method, *arguments), plainly in steps:
        feature, cells = getattr(feature, method)(*arguments), list(map(plainly, cells))
    return feature, cells


@pytest.mark.parametrize("first", STEPS)
def test_any_two_steps_on_numbers(first):
    for second in [*STEPS.values(), LEVELLED]:
        feature, wanted = after([STEPS[first], second], NUMBERS, CELLS)
        np.testing.assert_array_equal(feature.at(np.array(CELLS)), wanted)


def test_any_two_steps_on_categories():
    field = Field("a", "category", tuple("wxyz"), may_be_empty=True)
    for steps in product(STEPS.values(), repeat=2):
        feature, wanted = after(steps, field, [0.0, 1.0, 2.0, 3.0, NAN])
        np.testing.assert_array_equal([*feature.values, feature.empty], wanted)


def test_the_ends_of_a_level_count_for_a_value_that_was_filled_in():
    for value, wanted in [(-2.0, -2), (-1.0, 7), (2.0, 7), (3.0, 3)]:
        assert raw(NUMBERS).filled(value).levelled([Run(-1.0, 2.0, 7.0)]).empty == wanted


def test_a_step_that_overflows_is_still_clipped():
    feature = raw(NUMBERS).then("*", 10.0).clipped(0.0, 1.0)
    assert feature.at(np.array([-LARGEST, LARGEST])).tolist() == [0, 1]


def test_a_number_times_0_is_a_table_and_so_no_line():
    assert raw(NUMBERS).then("*", 0.0).is_a_table


def test_a_table_has_a_run_for_each_code_and_one_for_the_rest():
    table = raw(NUMBERS).coded({1.0: 2.0}, 0.0, NAN)
    assert table.is_a_table
    assert not raw(NUMBERS).clipped(0.0, 1.0).is_a_table
    assert table.runs == (Run(1, 1, 2), Run(-LARGEST, LARGEST, 0))
    assert table.replaced({2.0: 5.0}).runs == (Run(1, 1, 5), Run(-LARGEST, LARGEST, 0))
    assert table.coded({2.0: 5.0}, 6.0, NAN).runs == (Run(1, 1, 5), Run(-LARGEST, LARGEST, 6))


def test_only_a_missing_value_is_marked():
    feature = mark_of(raw(NUMBERS).replaced({2.0: NAN}))
    assert feature.at(np.array([NAN, 2, 0, 1])).tolist() == [1, 1, 0, 0]


@pytest.mark.parametrize("step", [("/", 0.0), ("*", math.inf), ("+", NAN)])
def test_a_step_that_gives_no_numbers_is_refused(step):
    with pytest.raises(Unreadable, match="'a'") as caught:
        raw(NUMBERS).then(*step)
    assert caught.value.args == (caught.value.what,)
