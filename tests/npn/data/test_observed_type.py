"""A long column's type is that of all its cells, and not only of the first."""

from fractions import Fraction

import numpy as np
import pytest

from npn.data.table import observed_type

pytestmark = pytest.mark.trusted


@pytest.mark.parametrize("position", [0, 499])
@pytest.mark.parametrize(
    ("cell", "dtype", "type"),
    [
        (1, float, "boolean"),
        (2, float, "integer"),
        (0.5, float, "real"),
        (Fraction(10**30), object, "integer"),
        (Fraction(10**30 + 1, 10**30), object, "real"),
    ],
)
def test_one_cell_anywhere_sets_the_type(position, cell, dtype, type):
    column = np.zeros(500, dtype)
    column[position] = cell
    assert observed_type(column) == type
