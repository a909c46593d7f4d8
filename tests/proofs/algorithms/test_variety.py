"""Drawn targets are varied enough to refute a claim that fails only on rare, close votes."""

from itertools import combinations

import numpy as np
import pytest

import npn
from npn_proofs.engines.drawing import first_failure
from npn_proofs.engines.outcomes import MIN_CASES
from npn_proofs.strategies import tasks


def is_ordered_by_strength(task):
    """Whether, of any two inputs, one does at least as well as the other wherever it stands in."""
    width = len(task.target.inputs)
    cube = task.labels.reshape((2,) * width)
    for pair in combinations(range(width), 2):
        by_pair = np.moveaxis(cube, pair, (0, 1))
        gain = by_pair[1, 0] - by_pair[0, 1]
        if gain.min() < 0 < gain.max():
            return False
    return True


def is_one_unit_if_ordered(task):
    if len(task.target.units) > 1 and is_ordered_by_strength(task):
        try:
            npn.fit(task.rows, task.labels)
        except npn.NoFit:
            return False
    return True


@pytest.mark.parametrize("seed", range(3))
def test_some_target_orders_its_inputs_by_strength_and_is_no_single_unit(seed):
    drawn = tasks(types=["boolean"], monotone=True, min_inputs=6, max_inputs=7, sample="table")
    options = {"draws": MIN_CASES, "shrinks": False}
    assert first_failure(drawn, is_one_unit_if_ordered, lambda: False, seed, **options) is not None
