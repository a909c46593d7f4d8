"""Hypothesis strategies for nonoverlapping networks, and for samples to learn them from."""

from __future__ import annotations

from collections.abc import Sequence

from hypothesis import strategies as st

from npn.data.table import InputType
from npn.network.model import Network
from npn_proofs.sampled.networks import VALUES, build_network, picker

__all__ = ["networks", "samples"]


@st.composite
def networks(
    draw: st.DrawFn,
    *,
    min_inputs: int = 1,
    max_inputs: int = 8,
    types: Sequence[InputType] = ("boolean", "integer", "real"),
    monotone: bool = False,
) -> Network:
    """Nonoverlapping networks that read every input, with one-input units over some numbers.

    No unit is constant on the values of `samples`, and many have sums that tie their threshold.
    """
    count = draw(st.integers(min_inputs, max_inputs))
    return build_network(picker(draw), count, types, monotone=monotone)


@st.composite
def samples(
    draw: st.DrawFn, network: Network, *, min_rows: int = 1, max_rows: int = 40
) -> list[list[int | float]]:
    """Rows for a network's inputs, from a few values to each type."""
    random = draw(st.randoms(use_true_random=True))
    return [
        [
            (float if each.type == "real" else int)(random.choice(VALUES[each.type]))
            for each in network.inputs
        ]
        for _ in range(draw(st.integers(min_rows, max_rows)))
    ]
