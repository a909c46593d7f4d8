"""A row of another class near a given one: how far it moves, and when none can be ruled out."""

from dataclasses import replace
from fractions import Fraction

import pytest

from npn.inspection.boxes import flips
from npn.inspection.boxes.flips import Flips
from npn.model.conditions import cut
from npn.model.library import TooClose
from npn.model.model import Model
from npn.model.scores import Above, Branch, Greatest, Leaf
from tests.proofs.solving.test_scores import FIELDS, ONE, TESTS, step, with_library

pytestmark = pytest.mark.trusted

ZERO = Fraction(0)
TINY = Fraction(1, 10**40)


def two_classes(*terms, tests=TESTS):
    return Model(FIELDS, tests, (), Above(ZERO, (0, 1)), (terms,))


def three_classes(*terms):
    return Model(FIELDS, TESTS, (), Greatest((0, 1, 2)), tuple((each,) for each in terms))


def moved_cells(model, x=0, y=1, radius=1):
    """The cells that differ in a row of another class; `None` if there is no such row."""
    cells = {"x": x or 0, "x is empty": x is None, "y": y, "bit": 0, "kind": 0}
    row = {name: Fraction(value) for name, value in cells.items()}
    found = Flips(model).near(row, dict.fromkeys("xy", Fraction(radius)))
    return found and {name: value for name, value in found.items() if value != row[name]}


def between(low, high):
    """Its class is 1 just where x meets both of these, each a relation and a number."""
    sides = {"low": low.split(), "high": high.split()}
    tests = {name: cut("x", sign, Fraction(bound)) for name, (sign, bound) in sides.items()}
    return two_classes(Branch("low", step("high", 1), Leaf(ZERO)), tests=tests)


@pytest.mark.parametrize(
    ("low", "high", "x", "radius", "roundest"),
    [
        (">= 3", "< 99", 0, 9, "3"),
        ("> 3", "< 99", 0, 9, "4"),
        ("> -99", "< 3", 9, 9, "2"),
        ("> 3.14", "< 99", 3, "0.5", "3.2"),
        ("> -99", "< 3.14", "3.5", "0.45", "3.1"),
        (">= 1e-20", "< 2e-20", 0, 1, "1e-20"),
        ("> 1e-20", "< 99", 0, "2e-20", "2e-20"),
    ],
)
def test_a_cell_moves_to_the_roundest_number_beyond_the_cut(low, high, x, radius, roundest):
    assert moved_cells(between(low, high), x, radius=radius) == {"x": Fraction(roundest)}


def test_a_band_with_no_float_stays_in_doubt():
    with pytest.raises(TooClose):
        moved_cells(between("> 1.5", "< 1.5000000000000002"), x=1)


@pytest.mark.parametrize("x", ["0.25", "1.25", None])
def test_a_cell_that_need_not_move_stays(x):
    model = two_classes(step("many", 5, -2), step("high", 1))
    assert moved_cells(model, x) == {"y": 2}


def test_an_empty_cell_stays_empty():
    model = two_classes(step("low", 0, 1))
    assert moved_cells(model, x=None) is None
    assert moved_cells(model, x=1) == {"x": 0}


def test_any_other_class_will_do_though_it_was_not_the_one_sought():
    third = Branch("many", step("low", 2, -1), Leaf(-ONE))
    assert moved_cells(three_classes(Leaf(ZERO), step("many", 1, -1), third)) == {"y": 2}


@pytest.mark.parametrize("sign", [1, -1])
def test_the_whole_rounding_may_carry_a_row_over_the_cut_off(sign):
    model = two_classes(step("many", -sign * 0.75, -sign * 5))
    assert moved_cells(with_library(model, 1, lambda row: sign)) == {"y": 2}
    assert moved_cells(with_library(model, 1)) is None


def test_the_roundings_of_two_scores_add_up():
    model = three_classes(Leaf(ZERO), step("many", -1.5, -9), Leaf(-9 * ONE))
    assert moved_cells(with_library(model, 0.5, at_hand=False)) is None
    with pytest.raises(TooClose):
        moved_cells(with_library(model, 1, at_hand=False))


def test_one_row_does_not_clear_others_whose_leaves_differ_ever_so_little():
    model = two_classes(step("many", 2 * TINY, TINY), Leaf(ZERO))
    rough = with_library(model, 0.01, lambda row: 0.001 if row["y"] == 2 else -0.001)
    with pytest.raises(TooClose):
        moved_cells(rough)


CLOSE_CALLS = two_classes(step("some", -0.125), step("many", -0.125))  # three, by y


@pytest.mark.parametrize("y", [0, 2])
def test_each_close_call_is_tried(y):
    rough = with_library(CLOSE_CALLS, 1, lambda row: row["y"] == y)
    assert moved_cells(rough) == {"y": y}


def test_close_calls_beyond_the_limit_are_left_in_doubt_untried(monkeypatch):
    asked = []
    rough = with_library(CLOSE_CALLS, 1)
    library = replace(rough.library, ask=lambda x: asked.append(x) or rough.library.ask(x))
    monkeypatch.setattr(flips, "_MOST_CLOSE_CALLS", 2)
    with pytest.raises(TooClose):
        moved_cells(replace(rough, library=library))
    assert len(asked) == 1 + 2  # the row itself comes first


def test_a_row_with_an_empty_cell_flips_by_the_leaves_for_empty_cells():
    tree = Branch("small", Leaf(ZERO), step("many", 1))
    model = two_classes(tree, tests=TESTS | {"small": cut("x", "<", 5 * ONE)})
    assert moved_cells(model, x=None) == {"y": 2}
