"""The claims of two frozen witnesses. Each fails only if its case is read back as it was."""

from datetime import date, datetime, time
from decimal import Decimal
from fractions import Fraction
from itertools import product
from typing import NamedTuple

import numpy as np

from npn_proofs.strategies import tasks
from npn_spec import Check, run_claim


class Point(NamedTuple):
    x: int


CASE = {
    "plain": [None, True, 1],
    "numbers": (2**64, 0.5, 1j, Fraction(1, 3), Decimal("1.50")),
    "times": [date(2000, 1, 2), time(3, 4), datetime.fromisoformat("2000-01-02T03:04")],
    "others": [b"\xff", {1}, frozenset([2]), np.array([[1, 2]], np.int8), Point(3)],
}


@run_claim("frozen.value", over=[CASE], expect="refuted")
def is_another(case):
    yield Check(repr(case) != repr(CASE), "the case is another")


@run_claim("frozen.table", over=tasks(types=["boolean"], sample="table"), expect="refuted")
def has_other_rows(task):
    yield Check(task.sample != tuple(product((0, 1), repeat=7)), "the rows are others")
