"""The edges of what counts as evidence against every network."""

from itertools import combinations, product

import pytest

from npn.learner.evidence import pushes_both_ways, rules_out

pytestmark = pytest.mark.trusted


def test_an_input_pushes_both_ways_just_if_one_pair_of_rows_rises_and_one_falls():
    rows = list(product(range(2), range(3)))
    for labels in product((0, 1), repeat=len(rows)):
        answers = list(zip(rows, labels, strict=True))
        steps = {b - a for (low, a), (high, b) in combinations(answers, 2) if low[0] == high[0]}
        assert pushes_both_ways(answers, 1) == (steps >= {-1, 1})


@pytest.mark.parametrize(("width", "is_accepted"), [(1, True), (10, True), (11, False)])
def test_from_one_to_ten_inputs_may_vary(width, is_accepted):
    zeros, ones = (0,) * width, (1,) * width
    assert rules_out([(zeros, 0), (zeros, 1), (ones, 1)]) == is_accepted
