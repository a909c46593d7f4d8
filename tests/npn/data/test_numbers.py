from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from npn.data.numbers import (
    common_denominator,
    exact,
    number_json,
    number_text,
    real_text,
    roundest_between,
)
from tests.refusals import refused

pytestmark = pytest.mark.trusted


@pytest.mark.parametrize(
    ("value", "number"),
    [
        (np.True_, 1),
        (np.int8(-3), -3),
        (Fraction(1, 3), Fraction(1, 3)),
        (0.1, Fraction(1, 10)),
        (np.float32(0.3), Fraction(3, 10)),
        (Decimal("2.50"), Fraction(5, 2)),
        ("-1.5/4", Fraction(-3, 8)),
        ("7", 7),
        ("9e3999", 9 * 10**3999),
        ("1e-4000/1e-4000", 1),
        ("0" * 11_999 + "1", 1),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_value_means_what_it_prints_as(value, number):
    assert exact(value) == number


TOO_LONG = "a number has more than 4,000 digits"


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ([1], "[1] is not a number"),
        ("one", "'one' is not a number"),
        ("1/2/3", "'1/2/3' is not a number"),
        ("1/0", "1/0 is not a finite number"),
        ("1/inf", "1/inf is not a finite number"),
        (float("nan"), "nan is not a finite number"),
        (10**4000, TOO_LONG),
        (Fraction(1, 10**4000), TOO_LONG),
        ("1e4001/1e4000", TOO_LONG),
        ("1e4000/1e4001", TOO_LONG),
        ("0" * 12_000 + "1", TOO_LONG),
    ],
    ids=lambda value: type(value).__name__,
)
def test_what_is_no_number_is_refused(value, message):
    with refused(message):
        exact(value)


def test_of_two_slashes_the_first_divides():
    with refused("'1/2/' is not a number"):
        exact("1/2/")


@pytest.mark.parametrize(
    ("number", "text", "in_json", "in_smt"),
    [
        (0, "0", 0, "0.0"),
        (-2, "-2", -2, "(- 2.0)"),
        ("1/2", "0.5", "0.5", "(/ 1.0 2.0)"),
        ("-1/20", "-0.05", "-0.05", "(- (/ 1.0 20.0))"),
        ("49/4", "12.25", "12.25", "(/ 49.0 4.0)"),
        ("1/3", "1/3", "1/3", "(/ 1.0 3.0)"),
        (2**53, str(2**53), 2**53, f"{2**53}.0"),
        (2**53 + 1, str(2**53 + 1), str(2**53 + 1), f"{2**53 + 1}.0"),
    ],
)
def test_a_number_is_written_exactly(number, text, in_json, in_smt):
    number = Fraction(number)
    assert (number_text(number), number_json(number), real_text(number)) == (text, in_json, in_smt)


def test_a_decimal_of_more_than_24_places_is_written_as_a_fraction():
    assert number_text(Fraction(1, 10**24)) == "0." + "0" * 23 + "1"
    assert number_text(Fraction(1, 10**25)) == f"1/{10**25}"


def test_the_common_denominator_is_the_least():
    assert common_denominator([Fraction(1, 4), Fraction(5, 6)]) == 12


@pytest.mark.parametrize(
    ("low", "high", "roundest"),
    [
        ("-5", "1000", "0"),
        ("-5", "0", "0"),
        ("0", "1", "1"),
        ("0", "0.9", "0.4"),
        ("0.5", "1.5", "1"),
        ("63.2", "65.4", "64"),
        ("90", "350", "200"),
        ("100", "200", "200"),
        ("1", "2.2", "2"),
        ("2", "3", "3"),
        ("-2500", "-3", "-1000"),
        ("0.431", "0.4329", "0.432"),
    ],
)
def test_the_roundest_number_has_the_fewest_digits(low, high, roundest):
    assert roundest_between(Fraction(low), Fraction(high)) == Fraction(roundest)
