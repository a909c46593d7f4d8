"""Corollary 1: how many random rows make a consistent network probably approximately correct."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from numbers import Integral, Real
from typing import Any

from npn.data.containers import sample_of
from npn.errors import InvalidInput
from npn.learner.run import Result, check_size, learn

_LEAST_PROBABILITY = 1e-300  # below it, the sample size overflows a float


def vc_dimension_bound(inputs: int) -> float:
    """Lemma 3's bound, in the form that its proof reaches and Corollary 1 uses."""
    n = inputs
    return 13 * n * math.log2(2 * math.e * n) + 4 * n * math.log2(math.log2(4 * n))


def sample_size(inputs: int, *, epsilon: float, delta: float) -> int:
    """The number of random rows that Corollary 1 of Hancock, Golea and Marchand asks for.

    Args:
        inputs: The number of inputs of the target.
        epsilon: The error that may be left, as a share of new rows.
        delta: The probability that the error is larger after all.

    Returns:
        So many rows that, with probability 1 - `delta`, every nonoverlapping network that fits
        them has an error below `epsilon`.

    Raises:
        InvalidInput: `inputs` is not positive, or a probability is not between 0 and 1.

    Example:
        >>> import npn
        >>> npn.sample_size(6, epsilon=0.1, delta=0.05)
        249931
    """
    if not isinstance(inputs, Integral) or inputs < 1:
        raise InvalidInput(f"the number of inputs must be a positive integer, not {inputs!r}")
    for name, value in (("epsilon", epsilon), ("delta", delta)):
        if not isinstance(value, Real) or not _LEAST_PROBABILITY < value < 1:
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
    """Draw `sample_size` rows, and `learn` from them.

    Args:
        sampler: Given a count, returns that many independent rows. It is first asked for one row,
            to count the inputs.
        oracle: As for `learn`.
        epsilon: The error that may be left, as a share of the sampler's rows.
        delta: The probability that the error is larger after all.
        names: As for `learn`.

    Returns:
        A result with the guarantee `"pac"`. It holds if the oracle is a nonoverlapping network.

    Raises:
        InvalidInput: The sample would be too large, or the sampler gave another number of rows.
            Whatever `learn` raises is raised here too.
    """
    inputs = len(sample_of(sampler(1), names).names)
    count = sample_size(inputs, epsilon=epsilon, delta=delta)
    check_size(count, inputs)
    rows = sampler(count)
    sample = sample_of(rows, names)
    if (sample.height, len(sample.names)) != (count, inputs):
        raise InvalidInput(
            f"the sampler was asked for {count:,} rows of {inputs} columns, "
            f"but gave {sample.height:,} of {len(sample.names)}"
        )
    return replace(learn(rows, oracle, names=names), guarantee="pac")
