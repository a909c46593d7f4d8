"""Cases at the edge of what a float or one column can hold."""

from fractions import Fraction
from itertools import permutations

import pytest

from tests.npn.model.test_evaluation import TINY, fires
from tests.npn.separability.test_checkers import is_evidence

pytestmark = pytest.mark.trusted


def test_whole_numbers_just_past_the_floats_are_not_rounded():
    assert fires([1, -1], 101, [2**53 + 1, 2**53 - 100]) == [True]


def test_a_fraction_that_rounds_to_a_whole_number_is_not_taken_for_one():
    assert fires([1], 1, [1 - TINY], [Fraction(1)]) == [False, True]


def test_rows_that_only_a_float_would_confuse_are_no_evidence():
    assert not is_evidence([((-1,), 0), ((2**63,), 0), ((2**63 + 1,), 1)])


def test_no_network_gives_one_row_both_labels():
    assert is_evidence([((0,), 0), ((0,), 1), ((1,), 1)])


def test_a_sum_that_overflows_on_the_way_is_not_trusted():
    for weights in set(permutations([2, -1, -1, -1])):
        assert fires(weights, 0, [1e308] * 4) == [False]
