"""The groups of columns whose effects add up. At first, each column is one."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from npn.data.codes import WideRow, WideRows
from npn.data.table import Bits
from npn.recovery.amounts.numbers import Group, Numbers


def joined_until_they_add_up(
    groups: Sequence[Group], rows: WideRows, numbers: Numbers
) -> list[Group]:
    """The groups, with those joined that some of the rows show to act together."""
    groups = list(groups)
    while len(rows := rows[_fail_to_add_up(groups, rows, numbers)]):
        together = _acting_together(groups, rows[0], numbers)
        joined = tuple(sorted(column for group in together for column in group))
        groups = sorted([*(group for group in groups if group not in together), joined])
    return groups


def _fail_to_add_up(groups: Sequence[Group], rows: WideRows, numbers: Numbers) -> Bits:
    """For each row, whether the effect of all the groups differs from the sum of their own."""
    whole = numbers(numbers.alone([column for group in groups for column in group], rows))
    effects = [numbers(numbers.alone(group, rows)) - numbers.at_base for group in groups]
    return numbers.differ(whole, numbers.limited(numbers.at_base + np.sum(effects, axis=0)))


def _acting_together(groups: Sequence[Group], row: WideRow, numbers: Numbers) -> list[Group]:
    """Leave out one group after another, for as long as the rest still fail to add up."""
    needed = list(groups)
    for group in groups:
        others = [each for each in needed if each != group]
        if len(others) > 1 and _fail_to_add_up(others, row[None], numbers)[0]:
            needed = others
    return needed
