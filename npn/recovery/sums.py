"""Many cut-offs that are really one sum, such as `age + 15 * smoker >= 70`."""

from __future__ import annotations

from collections import Counter

import numpy as np

from npn.data.codes import first_occurrences
from npn.data.labels import is_one_class
from npn.data.table import Bits, Table
from npn.model.conditions import (
    Compare,
    Condition,
    columns_of,
    parts_of,
    size_of,
)
from npn.recovery.truths import Truths
from npn.separability.perceptron import quick_unit

_STAIRCASE = 3  # cut-offs of one column


def with_sums(condition: Condition, known: Truths, matters: Bits) -> Condition:
    """With one sum for each staircase that a sum fits wherever it matters."""
    cut_offs = Counter(part.weights for part in {*parts_of(condition)} if isinstance(part, Compare))
    if max(cut_offs.values(), default=0) < _STAIRCASE:
        return condition
    found = _as_one_sum(condition, known, matters)
    if found is not None and size_of(found) < size_of(condition):
        return found
    return known.with_each_child(
        condition, matters, lambda child, there: with_sums(child, known, there)
    )


def _as_one_sum(condition: Condition, known: Truths, matters: Bits) -> Condition | None:
    read = [k for k, each in enumerate(known.scales) if each.field.name in columns_of(condition)]
    fields = [known.scales[k].field for k in read]
    if len(read) < 2 or any(each.type == "category" or each.may_be_empty for each in fields):
        return None
    rows = np.flatnonzero(matters)
    rows = rows[first_occurrences(known.rows[rows][:, read])]
    labels = known(condition)[rows]
    if is_one_class(labels):
        return None
    table = Table({each.name: known.values(each.name)[rows] for each in fields}, len(rows))
    unit = quick_unit(table, labels, "sum")
    if unit is None:
        return None
    if all(weight < 0 for weight in unit.weights.values()):
        return Compare(tuple((name, -w) for name, w in unit.weights.items()), "<=", -unit.threshold)
    return Compare(tuple(unit.weights.items()), ">=", unit.threshold)
