"""A linear model's terms are its exact sum, and its bound is the worst that rounding can do."""

import math
from fractions import Fraction

import numpy as np
import pytest

from npn.errors import InvalidInput
from npn.formats.fitted.features import OfCategories, Unreadable, mark_of, raw
from npn.formats.fitted.floats import ROUNDING, UNDERFLOW, rounding_of_sum, share_lost
from npn.formats.fitted.linear import weighted_sum
from npn.formats.fitted.trees import Builder
from npn.model.conditions import Field, OneOf
from npn.model.model import Model
from npn.model.scores import Amount, Leaf, nodes_of

pytestmark = pytest.mark.trusted

FULL, GAPPED = Field("a", "real"), Field("a", "real", may_be_empty=True)


def towns(values, empty=None):
    field = Field("town", "category", tuple("wxyz"), may_be_empty=empty is not None)
    return OfCategories(field, math.nan if empty is None else empty, values)


def summed(feature, weight=-3.0, constant=0.5):
    builder = Builder([feature])
    score, bound = weighted_sum(builder, [weight], constant, "float32")
    return Model((feature.field,), builder.tests, (), Amount(), (score,)), bound


def leaves_of(model):
    return [each for each in nodes_of(model.scores[0][0]) if isinstance(each, Leaf)]


def is_rounded_up(bound, worst):
    return worst <= bound <= worst * (1 + Fraction(1, 10**14))


@pytest.mark.parametrize(
    ("make", "leaves"),
    [
        (lambda: raw(FULL).then("+", 1.0).then("*", 4.0).then("-", 3.0).then("/", -2.0), 1),
        (lambda: raw(FULL).as_float32().clipped(-1.0, 2.0), 3),
        (lambda: raw(GAPPED).filled(5.0).replaced({1.0: 9.0}), 4),
        (lambda: raw(GAPPED).coded({1.0: 2.0, 2.0: 0.0}, 0.0, 5.0), 4),
        (lambda: raw(GAPPED).coded({}, 2.0, 2.0), 1),
        (lambda: mark_of(raw(GAPPED)), 2),
    ],
)
def test_a_number_adds_its_feature_times_the_weight_with_one_leaf_to_a_band(make, leaves):
    feature = make()
    model, _ = summed(feature)
    cells = np.array([k / 2 for k in range(-4, 7)] + [math.nan] * feature.field.may_be_empty)
    assert model.predict(cells[:, None]).tolist() == (0.5 - 3 * feature.at(cells)).tolist()
    assert len(leaves_of(model)) == leaves


@pytest.mark.parametrize(("empty", "tested"), [(None, ["w", "z"]), (2.0, ["xy", "z"])])
def test_categories_of_one_value_share_a_test_and_the_usual_ones_need_none(empty, tested):
    model, _ = summed(towns((2.0, 1.0, 1.0, -4.0), empty))
    assert model.predict([[each] for each in "wxyz"]).tolist() == [-5.5, -2.5, -2.5, 12.5]
    assert list(model.tests.values()) == [OneOf("town", tuple(each)) for each in tested]


@pytest.mark.parametrize("weight", [-3.0, 2.0**-140])
@pytest.mark.parametrize("shift", [0.0, -5.0])
def test_the_bound_is_the_running_error_of_each_step_and_of_the_sum(weight, shift):
    """The steps are: read the decimal, shift, narrow twice, scale; then the weight and the sum."""
    feature = raw(FULL).then("+", shift).as_float32().as_float32().then("*", -2.0)
    _, bound = summed(feature, weight, constant=0.0)
    wide, narrow, share = ROUNDING["float64"], ROUNDING["float32"], share_lost(2, "float32")
    size, offset = abs(Fraction(weight)), abs(Fraction(shift))

    growth = (1 + wide) ** 3 * (1 + narrow) ** 2 * (1 + share)
    ((column, by_size),) = bound.weights
    assert column == "a"
    assert is_rounded_up(by_size, 2 * size * (growth - 1))

    greatest = offset + UNDERFLOW  # that the value can be, if the cell is 0
    for factor, unit in [(1, wide), (1, narrow), (1, narrow), (2, wide)]:
        greatest = factor * greatest * (1 + unit) + UNDERFLOW
    error = size * (greatest - 2 * offset) + rounding_of_sum(2, size * greatest, "float32")
    assert is_rounded_up(bound.constant, error)


def test_tables_are_rounded_only_in_the_sum_which_counts_their_greatest_values():
    codes = raw(GAPPED).then("+", 8.0).coded({1.0: -7.0}, 1.0, 2.0)
    features = [towns((1.0, -4.0, 0.0, 0.0)), towns((1.0,) * 4, 6.0), codes, raw(GAPPED)]
    score, bound = weighted_sum(Builder(features), [2.0, -1.0, 3.0, 0.0], -0.5, "float64")
    assert len(score) == 4  # a feature without weight has no term, and may be missing
    assert bound.weights == ()
    size = 2 * 4 + 1 * 6 + 3 * 7 + Fraction(1, 2)
    assert is_rounded_up(bound.constant, rounding_of_sum(5, size, "float64"))


def test_the_errors_of_a_column_that_is_read_twice_add_up():
    def by_size(*weights):
        _, bound = weighted_sum(Builder([raw(FULL)] * 2), weights, 0.0, "float64")
        return dict(bound.weights)["a"]

    assert by_size(1.0, -1.0) == by_size(2.0, 0.0)


@pytest.mark.parametrize(("weight", "constant"), [(math.nan, 0.0), (1.0, math.inf)])
def test_a_weight_must_be_a_number(weight, constant):
    with pytest.raises(InvalidInput, match="finite"):
        summed(raw(FULL), weight, constant)


def test_each_cell_must_give_a_number():
    for feature in raw(GAPPED), raw(FULL).replaced({0.0: math.nan}), towns((0, 1, 2, math.inf)):
        with pytest.raises(Unreadable, match="no number"):
            summed(feature)
