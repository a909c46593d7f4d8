"""Corollary 1: how many random rows make a consistent network probably approximately correct."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from numbers import Integral, Real
from typing import Any

from npn.data.containers import as_table
from npn.errors import InvalidInput
from npn.learner.run import Result, check_size, learn


def vc_dimension_bound(inputs: int) -> float:
    """Lemma 3's bound, in the form that its proof reaches and Corollary 1 uses."""
    return 13 * inputs * math.log2(2 * math.e * inputs) + 4 * inputs * math.log2(
        math.log2(4 * inputs)
    )


def sample_size(inputs: int, *, epsilon: float, delta: float) -> int:
    """Rows enough that, with probability 1 - delta, any fit to them has error below epsilon."""
    if not isinstance(inputs, Integral) or inputs < 1:
        raise InvalidInput(f"the number of inputs must be a positive integer, not {inputs!r}")
    for name, value in (("epsilon", epsilon), ("delta", delta)):
        if not isinstance(value, Real) or not 1e-300 < value < 1:
            raise InvalidInput(f"{name} must lie strictly between 0 and 1, not {value!r}")
    for_confidence = 4 * math.log2(2 / delta)
    for_capacity = 8 * vc_dimension_bound(inputs) * math.log2(13 / epsilon)
    return math.ceil(max(for_confidence, for_capacity) / epsilon)


def learn_pac(
    sampler: Callable[[int], object],
    oracle: Callable[[Any], object],
    *,
    epsilon: float,
    delta: float,
    names: Sequence[str] | None = None,
) -> Result:
    """`learn` on `sample_size` rows. `sampler(count)` returns that many independent rows.

    One row more is drawn first, to count the inputs.
    """
    inputs = len(as_table(sampler(1), names).names)
    count = sample_size(inputs, epsilon=epsilon, delta=delta)
    check_size(count, inputs)
    rows = sampler(count)
    table = as_table(rows, names)
    if (table.height, len(table.names)) != (count, inputs):
        raise InvalidInput(
            f"the sampler was asked for {count:,} rows of {inputs} columns, "
            f"but gave {table.height:,} of {len(table.names)}"
        )
    return replace(learn(rows, oracle, names=names), guarantee="pac")
