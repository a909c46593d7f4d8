"""The order of the doubles, and the bounds on rounding."""

import math
from fractions import Fraction

import numpy as np
import pytest

from npn.errors import InvalidInput
from npn.formats.fitted import floats
from npn.formats.fitted.floats import LARGEST, above, below

pytestmark = pytest.mark.trusted


def test_bisection_finds_the_very_double_after_which_a_truth_changes():
    sizes = [0.0, 5e-324, 1e-323, 0.1, 1.0, 1e300, below(below(LARGEST)), below(LARGEST), LARGEST]
    lasts = np.array([*sizes, *(-each for each in sizes)])
    for truths in (lambda x: x <= lasts, lambda x: x > lasts):
        assert floats.last_before_change(truths, len(lasts)).tolist() == lasts.tolist()
    assert floats.last_before_change(lambda x: x <= math.inf, 1).tolist() == [LARGEST]
    assert repr(floats.last_before_change(lambda x: x <= 0, 1).item()) == "0.0"


def test_a_double_becomes_the_nearest_float32():
    doubles = [1 + 2**-24, above(1 + 2**-24), 1e39, -1e-46]
    assert floats.to_float32(doubles).tolist() == [1, 1 + 2**-23, math.inf, 0]


def test_a_bound_is_rounded_up_but_none_stays_none():
    assert Fraction(1, 3) < floats.rounded_up(Fraction(1, 3)) < Fraction(1, 3) + Fraction(1, 10**15)
    assert floats.rounded_up(Fraction(0)) == 0


@pytest.mark.parametrize("precision", ["float32", "float64"])
def test_the_bound_on_a_sum_is_highams(precision):
    """Gamma times the size; and each product and each addition may be flushed to 0."""
    count, unit = 1000, Fraction(float(np.finfo(precision).eps)) / 2
    gamma = count * unit / (1 - count * unit)
    flushed = 2 * count * Fraction(float(np.finfo("float32").smallest_normal))
    assert floats.share_lost(count, precision) == gamma
    for size in map(Fraction, (0, 7)):
        worst = (size + flushed) * (1 + gamma) - size
        assert 1 <= floats.rounding_of_sum(count, size, precision) / worst < 1 + 1e-15


def test_a_sum_that_could_lose_everything_has_no_bound():
    assert floats.share_lost(2**24 - 1, "float32") > 1
    with pytest.raises(InvalidInput, match="too long"):
        floats.share_lost(2**24, "float32")
