"""Bounds take in just the values of the sample's ranges, or of those that a user gives."""

from fractions import Fraction
from math import inf

import pytest

from npn.data.containers import sample_of
from npn.model.ranges import Bounds, Range, bounds_of_pairs, bounds_of_sample
from tests.proofs.models.examples import INPUTS, cells
from tests.refusals import refused

pytestmark = pytest.mark.trusted

NAMES = [each.name for each in INPUTS]


@pytest.mark.parametrize(
    ("range", "members", "text"),
    [
        (Range(1, 3), [1, 2, 3], '1 <= "a b" <= 3'),
        (Range(None, 1), [0, 1], '"a b" <= 1'),
        (Range(3, None), [3, 4], '3 <= "a b"'),
        (Range(2, None, excludes_low=True), [3, 4], '2 < "a b"'),
    ],
)
def test_a_range_has_its_ends(range, members, text):
    assert [value for value in (0, 1, 2, 3, 4) if value in range] == members
    assert range.text("a b") == text


def test_bounds_keep_only_the_inputs_that_they_name():
    bounds = Bounds({"age": Range(1, 2), "dose": Range(0, 0)})
    assert (bounds.of("age"), bounds.of("sick")) == (Range(1, 2), Range())
    rows = cells(9, 1, 0), cells(0, 3, 0), cells(0, 1, 1)
    assert list(map(bounds.admit, rows)) == [True, False, False]


def test_a_sample_gives_the_least_and_greatest_of_each_column():
    sample = sample_of([[1, 70, 0.1], [0, 18, 2.5], [0, 40, 1]], NAMES).table()
    bounds = bounds_of_sample(INPUTS, sample, "a.csv")
    ranges = {"sick": Range(0, 1), "age": Range(18, 70), "dose": Range(Fraction(1, 10), 2.5)}
    assert bounds == Bounds(ranges, "a.csv")
    assert bounds.sample is sample


def test_a_column_may_be_of_a_narrower_type_than_its_input():
    assert bounds_of_sample(INPUTS, sample_of([[1, 1, 7]], NAMES).table(), "").of("age") == Range(
        1, 1
    )


@pytest.mark.parametrize(
    ("last", "fault"),
    [
        ([2, 3, 0], "column 'sick': the model's input is boolean, but its value is 2"),
        ([0, 3.5, 0], "column 'age': the model's input is integer, but its value is 3.5"),
    ],
)
def test_a_sample_with_a_value_of_another_type_is_refused(last, fault):
    with refused(f"a.csv: row 3, {fault}"):
        bounds_of_sample(INPUTS, sample_of([[0, 1, 0], [1, 2, 0], last], NAMES).table(), "a.csv")


def test_an_empty_sample_is_refused():
    with refused("a.csv: the sample has no rows"):
        bounds_of_sample(INPUTS, sample_of([[0, 1, 0]], NAMES).table().take([]), "a.csv")


@pytest.mark.parametrize(
    ("name", "pair", "range"),
    [
        ("sick", (0, 0), Range(0, 0)),
        ("sick", [1, None], Range(1, None)),
        ("age", (1.5, 2), Range(1.5, 2)),
        ("age", (-inf, 2.0), Range(None, 2)),
        ("age", (2.0, inf), Range(2, None)),
        ("dose", ("1/3", 0.5), Range(Fraction(1, 3), 0.5)),
    ],
)
def test_a_pair_is_a_range_under_the_name_of_its_input(name, pair, range):
    assert bounds_of_pairs(INPUTS, {name.upper(): pair}, "mine") == Bounds({name: range}, "mine")


def test_a_pair_of_open_ends_bounds_nothing():
    assert bounds_of_pairs(INPUTS, {"age": (None, inf)}, "").ranges == {}


@pytest.mark.parametrize(
    ("name", "pair", "fault"),
    [
        ("sick", (0.2, 0.8), "it is empty: no boolean value has 0.2 <= sick <= 0.8"),
        ("sick", (2, None), "it is empty: no boolean value has 2 <= sick"),
        ("age", (1.2, 1.8), "it is empty: no integer value has 1.2 <= age <= 1.8"),
        ("dose", (2, 1), "it is empty: no real value has 2 <= dose <= 1"),
        ("dose", (inf, None), "inf is not a finite number"),
        ("age", (1, 2, 3), "expected its least and its greatest value, as in (18, 99)"),
        ("age", "12", "expected its least and its greatest value, as in (18, 99)"),
    ],
)
def test_a_pair_that_is_no_range_is_refused(name, pair, fault):
    with refused(f"the range of {name!r}: {fault}"):
        bounds_of_pairs(INPUTS, {name: pair}, "")


def test_ranges_do_not_go_by_position():
    with refused("ranges go by the names of inputs"):
        bounds_of_pairs(INPUTS, {0: (0, 1)}, "")


def test_a_range_is_positive_if_all_its_values_are():
    positive = [Range(0, excludes_low=True), Range(Fraction(1, 2))]
    others = [Range(), Range(0), Range(-2, -1), Range(None, -1)]
    assert [each for each in positive + others if each.is_positive] == positive
