"""Which number a question is about, and how far rounding may move it."""

from fractions import Fraction

import pytest

from npn_spec.language.rows import RowSymbol
from npn_spec.measures import noun_for, number_at, scored_classes, tolerance
from tests.refusals import refused_naming
from tests.spec.small_models import (
    amount,
    at,
    case_of,
    given,
    rounded,
    steps,
    three_classes,
    two_classes,
)

pytestmark = pytest.mark.trusted

THREE = three_classes((1, 0), (0, 1), (0, -2))
NO_OR_YES = two_classes(-1, 2, ("no", "yes"))


@pytest.mark.parametrize(
    ("source", "signal", "without_the_option", "with_it"),
    [
        (amount(0, 1), None, "amount", "amount"),
        (NO_OR_YES, None, None, "score"),
        (NO_OR_YES, "yes", None, "score of yes"),
        (THREE, "a", None, "score of a"),
    ],
)
def test_a_classifier_is_asked_about_its_score_only_on_request(
    source, signal, without_the_option, with_it
):
    model = given(source, signal=signal)
    assert [noun_for(model, score=x) for x in (False, True)] == [without_the_option, with_it]


@pytest.mark.parametrize(
    ("source", "signal", "option"),
    [
        (steps("a", "b"), None, "--score"),
        (lambda age: age > 1, None, "--score"),
        (NO_OR_YES, "no", "--signal"),
    ],
)
def test_a_score_that_the_model_lacks_is_refused(source, signal, option):
    with refused_naming(option):
        noun_for(given(source, signal=signal), score=True)


def test_only_several_scores_go_by_their_classes():
    two_scores = three_classes((0, 1), (1, 0), classes=("a", "b"))
    models = [given(two_scores), given(THREE, signal="b"), given(NO_OR_YES), given(lambda age: age)]
    assert list(map(scored_classes, models)) == [["a", "b"], [None], [None], [None]]


@pytest.mark.parametrize(
    ("source", "signal", "of", "numbers"),
    [
        (amount(1, 3), None, None, [1, 7]),
        (NO_OR_YES, None, None, [-1, 3]),
        (THREE, None, "c", [0, -4]),
        (THREE, "b", None, [0, 2]),
        (steps(5, 7), None, None, [5, 7]),
        (steps(False, True), None, None, [0, 1]),
        (lambda age: age < 1, None, None, [1, 0]),
        (lambda age: age / 4, None, None, [0, 0.5]),
    ],
)
def test_the_number_is_the_amount_the_score_or_else_the_class(source, signal, of, numbers):
    model = given(source, signal=signal)
    number = number_at(model, RowSymbol("p", model), of)
    found = [case_of(model, p=at(age)).meaning()(number) for age in (0, 2)]
    assert found == numbers
    assert all(isinstance(each, Fraction) for each in found)


def test_one_of_several_scores_must_be_chosen():
    model = given(THREE)
    with refused_naming("--signal", "a, b, c"):
        number_at(model, RowSymbol("p", model))


@pytest.mark.parametrize(
    ("first", "second", "ages", "most"),
    [
        (amount(0, 1), steps(1, 2), (None, None), 0),
        (rounded(amount(0, 1), [3]), rounded(amount(0, 1), [1]), (None, None), 8),
        (amount(0, 1), rounded(THREE, [1], [4], [2]), (None, None), 8),
        (amount(0, 1), rounded(amount(0, 1), [1, 2]), (-5, 3), 22),
        (amount(0, 1), rounded(amount(0, 1), [1, 2]), (-3, 4), 18),
        (amount(0, 1), rounded(amount(0, 1), ["0.0601"]), (None, None), "0.13"),
    ],
)
def test_the_tolerance_is_twice_the_worst_roundings_up_to_two_digits(first, second, ages, most):
    assert tolerance(given(first, {"age": ages}), given(second)) == Fraction(most)


@pytest.mark.parametrize("ages", [(0, None), (None, 0)])
def test_a_rounding_that_grows_needs_both_ends_of_its_column(ages):
    with refused_naming("'age'", "--within"):
        tolerance(given(amount(0, 1), {"age": ages}), given(rounded(amount(0, 1), [0, 1])))


def test_a_black_box_rounds_only_if_it_gives_fractions():
    whole, halves = given(lambda age: 2 * age), given(lambda age: age / 2)
    assert tolerance(whole, whole) == 0
    assert 0 < tolerance(whole, halves) < 1e-8
