"""Which answers of an oracle are one class or one number, and which are none."""

import math
from decimal import Decimal
from enum import Enum, IntEnum
from fractions import Fraction

import numpy as np
import pytest

from npn.oracles.classes import Classes, are_close, as_outcome, wants_bits
from npn.oracles.numbers import Numbers
from tests.refusals import refused_naming

pytestmark = pytest.mark.trusted

Colour = Enum("Colour", {"RED": 7})
Grade = IntEnum("Grade", {"HIGH": 7})


def positions(classes, answers, count=None):
    return classes.positions(answers, count or len(answers), "row #{}".format).tolist()


@pytest.mark.parametrize(
    ("answer", "outcome"),
    [
        *[(each, each) for each in (True, 3, 0.5, "a")],
        (np.bool_(True), True),
        (np.int8(3), 3),
        (np.float16(0.3), 0.3),
        (np.float32(0.3), 0.3),
        (Decimal("0.5"), 0.5),
        (Fraction(1, 4), 0.25),
        (Colour.RED, "RED"),
        (Grade.HIGH, 7),
        (np.array([0.5]), 0.5),
        ((True, 0, 3.0, "a"), "(1, 0, 3, 'a')"),
        *[(each, None) for each in (None, math.nan, math.inf, {}, [], [1, None], [1, 0.5])],
    ],
)
def test_an_answer_names_its_class_in_pythons_own_types(answer, outcome):
    assert repr(as_outcome(answer)) == repr(outcome)


def test_classes_are_numbered_as_they_come_and_rounding_makes_no_new_one():
    classes = Classes(["known"])
    answers = [True, 0.3, "known", 1, 0.1 + 0.2, 1.0, [1], 0.30000000000004, 0.3000000000001]
    assert positions(classes, answers) == [1, 2, 0, 1, 2, 1, 1, 2, 3]
    assert classes.found == ["known", True, 0.3, 0.3000000000001]


def test_whole_numbers_are_never_rounded():
    assert positions(Classes(), [2.0**50, 2.0**50 + 1, 2**50]) == [0, 1, 0]


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
def test_an_array_of_narrow_floats_has_the_numbers_that_it_shows(dtype):
    assert positions(Classes([0.1, 0.3]), np.array([0.3, 0.1], dtype)) == [1, 0]


def test_a_list_of_numbers_and_texts_keeps_both():
    assert positions(Classes(["a", 5]), [5, "a"]) == [1, 0]


@pytest.mark.parametrize(
    ("answers", "fault"),
    [([1], "got 1"), ("ab", "'ab'"), (np.float32(0.5), "0.5"), ([1, math.nan], "row #1")],
)
def test_each_row_needs_one_class(answers, fault):
    with refused_naming(fault):
        positions(Classes(), answers, 2)


def test_there_may_be_many_numbers_but_only_32_classes_with_a_text():
    classes = Classes()
    positions(classes, [*range(100)])
    assert classes.count_of_numbers == 100
    with refused_naming("mixes", "row #1", "'none'"):
        positions(classes, [0, "none"])


@pytest.mark.parametrize(("numbers", "fault"), [(16, "'t0', 't1', 't2'$"), (17, "mixes.*'t0'")])
def test_too_many_classes_are_blamed_on_a_stray_text_if_most_are_numbers(numbers, fault):
    classes = Classes()
    positions(classes, [*(f"t{k}" for k in range(32 - numbers)), *range(numbers)])
    assert classes.count_of_numbers == numbers
    with refused_naming() as caught:
        classes.position("more")
    assert caught.match(fault)


def test_a_classifier_gives_bits_unless_its_own_classes_are_wanted():
    choices = None, Classes(prefers_truths=True), Classes()
    assert [*map(wants_bits, choices)] == [True, True, False]


@pytest.mark.parametrize(
    ("first", "second", "usual", "expected"),
    [
        (0, 0, 0, True),
        (-1e6, -1e6 - 9e-4, 1, True),
        (1e6, 1e6 + 11e-4, 1, False),
        (0, 9e-7, 1000, True),
        (0, 11e-7, 1000, False),
    ],
)
def test_numbers_are_close_within_a_billionth_of_their_size(first, second, usual, expected):
    assert are_close(np.array(first), np.array(second), usual) == expected


@pytest.mark.parametrize(
    ("usual", "number", "expected"),
    [
        (1, 0.1 + 0.2, "0.3"),
        (1, 2**60 + 1, 2**60 + 1),
        (1, 1 / 3, "0.333333333333"),
        (1, -1000 / 3, "-333.333333333"),
        (500, 1 / 3, "0.333333333"),
    ],
)
def test_a_number_keeps_twelve_digits_of_its_own_or_the_usual_size(usual, number, expected):
    assert Numbers(usual).exact(number) == Fraction(expected)


def test_a_number_becomes_what_a_close_one_did_on_either_side():
    numbers, tenths = Numbers(1), [5, 1, 9, 3, 7]
    for noise in (0, 5e-10, -5e-10):
        found = [numbers.exact(k / 10 + noise) for k in tenths]
        assert found == [Fraction(k, 10) for k in tenths]


def test_a_number_stays_what_it_was_once_a_closer_one_has_come():
    numbers = Numbers(1)
    between = 0.5 - 8e-10
    found = [numbers.exact(each) for each in (0.5, between, 0.5 - 16e-10, between)]
    assert found[0] == found[1] == found[3] != found[2]


def test_a_member_of_an_enum_of_texts_is_its_text():
    assert as_outcome(Enum("Tier", {"TOP": "gold"}, type=str).TOP) == "gold"


def test_a_tuple_of_answers_is_read_as_a_list_is():
    assert positions(Classes(["a", 5]), (5, "a")) == [1, 0]
