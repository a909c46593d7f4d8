"""All the cases of a claim about given models, where there are few."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product

from npn_proofs.cases.random_values import literals_of
from npn_proofs.cases.row_slots import Slot, Slots
from npn_spec.language.meaning import Instance
from npn_spec.language.statement import Statement

_FEW_CASES = 4096


def every_row_instance(statement: Statement) -> Iterator[Instance] | None:
    """All the cases, if there are so few that drawing would only repeat them."""
    slots, literals = Slots(statement), literals_of(statement)
    options = []
    for slot in slots.types:
        if (values := _few_values(slots, slot, literals)) is None:
            return None
        options.append(values)
    if math.prod(map(len, options)) > _FEW_CASES:
        return None
    return (
        slots.instance(dict(zip(slots.types, map(Fraction, values), strict=True)))
        for values in product(*options)
    )


def _few_values(slots: Slots, slot: Slot, literals: Sequence[Fraction]) -> Sequence[int] | None:
    """All those in the slot's range. An integer that is no cell also gets some from outside it."""
    type, allowed = slots.types[slot], slots.range_of(slot)
    if type == "boolean":
        return [0, 1]
    if type == "real" or allowed.low is None or allowed.high is None:
        return None
    if allowed.high - allowed.low > _FEW_CASES:  # too many even to list
        return None
    values = set(range(math.ceil(allowed.low), math.floor(allowed.high) + 1))
    if slot.column is None:
        marks = [allowed.low, allowed.high, *literals]
        values |= {round(mark) + step for mark in marks for step in (-1, 0, 1)}
    return sorted(values)
