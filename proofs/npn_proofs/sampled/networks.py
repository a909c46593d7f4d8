"""Building networks from a series of choices, made by Hypothesis or by a seeded generator."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import Protocol, TypeVar

from hypothesis import strategies as st

from npn.data.table import InputType
from npn.network.model import Network
from npn.network.parts import Input, Unit

T = TypeVar("T")

VALUES: Mapping[InputType, Sequence[Fraction | int]] = {
    "boolean": [0, 1],
    "integer": [0, 1, 2, 3, -1, 6],
    "real": [Fraction(n, 10) for n in (0, 10, 5, 1, 2, 3, 7, 8, 9)],
}
# Mostly small and equal, so that ties are common; sometimes dominant.
_SIZES = (1, 2, 3, 2, 1, 2, 3, 2, 1, 3, 4, 2, 9)


class Pick(Protocol):
    """Chooses one of the options. The first is the simplest."""

    def __call__(self, options: Sequence[T], /) -> T: ...


def picker(draw: st.DrawFn) -> Pick:
    """`sampled_from`, without the cost of building a strategy for every draw."""
    return lambda options: options[draw(_positions(len(options)))]


@cache
def _positions(count: int) -> st.SearchStrategy[int]:
    return st.integers(0, count - 1)


def rarely(pick: Pick, one_in: int) -> bool:
    return pick(range(one_in)) == one_in - 1


def build_network(
    pick: Pick,
    count: int,
    types: Sequence[InputType],
    *,
    monotone: bool = False,
    with_vote: bool = False,
) -> Network:
    """`with_vote` keeps weights near equal, so that no input decides alone, as Lemma 9 needs."""
    inputs = [Input(f"x{k}", pick(types)) for k in range(count)]
    values = {each.name: VALUES[each.type] for each in inputs}
    units: list[Unit] = []

    def add_unit(sources: Sequence[str]) -> str:
        sizes = _SIZES if not with_vote else (3, 2) if len(sources) > 2 else (2,)
        weights = {source: pick(sizes) for source in sources}
        if not monotone:
            weights = {s: w * pick((1, -1)) for s, w in weights.items()}
        terms = [[w * v for v in values.get(s, VALUES["boolean"])] for s, w in weights.items()]
        least, most = sum(map(min, terms)), sum(map(max, terms))
        tie = sum(map(pick, terms)) if not with_vote and rarely(pick, 3) else least
        threshold = tie if tie > least else math.ceil(Fraction(least + most, 2))
        units.append(Unit(f"u{len(units) + 1}", weights, threshold))
        return units[-1].name

    voters = min(pick((3, 3, 4)), count) if with_vote else 0
    loose = [add_unit([each.name for each in inputs[:voters]])] if voters else []
    loose += [
        add_unit([each.name])
        if each.type != "boolean" and rarely(pick, 2 if with_vote else 6)
        else each.name
        for each in inputs[voters:]
    ]
    fan_ins: Sequence[int] = (3, 2, 4) if with_vote else (4, 3, 5, 4, 3, 2)
    while len(loose) > 1 or not units:
        fan_in, fan_ins = min(pick(fan_ins), len(loose)), (3, 2, 4)
        sources = [loose.pop(pick(range(len(loose)))) for _ in range(fan_in)]
        loose.append(add_unit(sources))
    return Network(inputs, units, loose[0])
