"""Hypothesis strategies for nonoverlapping networks, and for samples to learn them from."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import TypeVar

from hypothesis import strategies as st

from npn.network.model import Network
from npn.network.parts import Input, InputType, Unit

__all__ = ["networks", "samples"]

T = TypeVar("T")

_VALUES: Mapping[InputType, Sequence[Fraction | int]] = {
    "boolean": [0, 1],
    "integer": [0, 1, 2, 3, -1, 6],
    "real": [Fraction(n, 10) for n in (0, 10, 5, 1, 2, 3, 7)],
}
# Mostly small and equal, so that ties are common; sometimes dominant.
_SIZES = (1, 2, 3, 2, 1, 2, 3, 2, 1, 3, 4, 2, 9)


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
    count = pick(draw, range(min_inputs, max_inputs + 1))
    inputs = [Input(f"x{k}", pick(draw, types)) for k in range(count)]
    values = {each.name: _VALUES[each.type] for each in inputs}
    units: list[Unit] = []

    def add_unit(sources: Sequence[str]) -> str:
        weights = {source: pick(draw, _SIZES) for source in sources}
        if not monotone:
            weights = {s: w * pick(draw, (1, -1)) for s, w in weights.items()}
        terms = [[w * v for v in values.get(s, _VALUES["boolean"])] for s, w in weights.items()]
        least, most = sum(map(min, terms)), sum(map(max, terms))
        tie = sum(pick(draw, options) for options in terms) if rarely(draw, 3) else least
        threshold = tie if tie > least else math.floor(Fraction(least + most, 2)) + 1
        units.append(Unit(f"u{len(units) + 1}", weights, threshold))
        return units[-1].name

    loose = [
        add_unit([each.name]) if each.type != "boolean" and rarely(draw, 6) else each.name
        for each in inputs
    ]
    unary = len(units)
    while len(loose) > 1 or not units:
        fan_in = min(
            pick(draw, (3, 2, 4) if len(units) > unary else (4, 3, 5, 4, 3, 2)), len(loose)
        )
        sources = [loose.pop(pick(draw, range(len(loose)))) for _ in range(fan_in)]
        loose.append(add_unit(sources))
    return Network(inputs, units, loose[0])


@st.composite
def samples(
    draw: st.DrawFn, network: Network, *, min_rows: int = 1, max_rows: int = 40
) -> list[list[int | float]]:
    """Rows for a network's inputs, from a few values to each type."""
    random = draw(st.randoms(use_true_random=True))
    return [
        [
            (float if each.type == "real" else int)(random.choice(_VALUES[each.type]))
            for each in network.inputs
        ]
        for _ in range(draw(st.integers(min_rows, max_rows)))
    ]


def pick(draw: st.DrawFn, options: Sequence[T]) -> T:
    """`sampled_from`, without the cost of building a strategy for every draw."""
    return options[draw(_positions(len(options)))]


def rarely(draw: st.DrawFn, one_in: int) -> bool:
    return pick(draw, range(one_in)) == one_in - 1


@cache
def _positions(count: int) -> st.SearchStrategy[int]:
    return st.integers(0, count - 1)
