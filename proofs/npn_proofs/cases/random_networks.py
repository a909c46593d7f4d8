"""Building networks from a series of choices, made by Hypothesis or by a seeded generator."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import Protocol, TypeVar

from hypothesis import strategies as st

from npn.data.table import InputType
from npn.model.network.network import Network
from npn.model.units import Input, Unit

T = TypeVar("T")

VALUES: Mapping[InputType, Sequence[Fraction | int]] = {
    "boolean": [0, 1],
    "integer": [0, 1, 2, 3, -1, 6],
    "real": [Fraction(n, 10) for n in (0, 10, 5, 1, 2, 3, 7, 8, 9)],
}
# Mostly small and equal, so that ties are common; sometimes dominant.
_SIZES = (1, 2, 3, 2, 1, 2, 3, 2, 1, 3, 4, 2, 9)
_FAN_INS: Sequence[int] = (3, 2, 4)
_FIRST_FAN_INS: Sequence[int] = (4, 3, 5, 4, 3, 2)  # the lemmas are about a wide bottom unit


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
    """A tree over `count` inputs, built from the bottom by joining loose ends under new units.

    `with_vote` starts from one unit over several inputs, and keeps weights near equal. Then no
    input decides alone, which Lemma 9 needs and blind choices seldom give.
    """
    inputs = [Input(f"x{k}", pick(types)) for k in range(count)]
    types_of = {each.name: each.type for each in inputs}
    units: list[Unit] = []

    def add_unit(sources: Sequence[str]) -> str:
        sizes: Sequence[int] = _SIZES
        if with_vote:
            sizes = (3, 2) if len(sources) > 2 else (2,)
        weights = {source: pick(sizes) for source in sources}
        if not monotone:
            weights = {source: weight * pick((1, -1)) for source, weight in weights.items()}
        terms = [_terms(w, types_of.get(source, "boolean")) for source, w in weights.items()]
        threshold = _threshold(pick, terms, may_tie=not with_vote)
        units.append(Unit(f"u{len(units) + 1}", weights, threshold))
        return units[-1].name

    loose = []
    voters = min(pick((3, 3, 4)), count) if with_vote else 0
    if voters:
        loose.append(add_unit([each.name for each in inputs[:voters]]))
    for each in inputs[voters:]:
        has_own_cut_off = each.type != "boolean" and rarely(pick, 2 if with_vote else 6)
        loose.append(add_unit([each.name]) if has_own_cut_off else each.name)
    fan_ins = _FAN_INS if with_vote else _FIRST_FAN_INS
    while len(loose) > 1 or not units:
        fan_in, fan_ins = min(pick(fan_ins), len(loose)), _FAN_INS
        sources = [loose.pop(pick(range(len(loose)))) for _ in range(fan_in)]
        loose.append(add_unit(sources))
    return Network(inputs, units, loose[0])


@cache
def _terms(weight: int, type: InputType) -> list[int]:
    """What a source can add to its unit's sum. They are in tenths, since fractions are slow."""
    return [int(10 * weight * value) for value in VALUES[type]]


def _threshold(pick: Pick, terms: list[list[int]], *, may_tie: bool) -> Fraction | int:
    """One that leaves the unit non-constant."""
    least, most = sum(map(min, terms)), sum(map(max, terms))
    if may_tie and rarely(pick, 3):
        some_sum = sum(pick(options) for options in terms)
        if some_sum > least:
            return Fraction(some_sum, 10)
    return math.ceil((least + most) / 20)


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

    Args:
        min_inputs: The fewest inputs.
        max_inputs: The most inputs.
        types: What each input may be: "boolean", "integer" or "real".
        monotone: Whether no weight may be negative.

    Example:
        >>> from hypothesis import given, settings
        >>> from npn_proofs.strategies import networks
        >>> @settings(database=None, max_examples=5)
        ... @given(networks(max_inputs=4, types=["boolean"], monotone=True))
        ... def test_ones_fire(network):
        ...     assert network.predict([[1] * len(network.inputs)]) == [1]
        >>> test_ones_fire()
    """
    count = draw(st.integers(min_inputs, max_inputs))
    return build_network(picker(draw), count, types, monotone=monotone)


@st.composite
def samples(
    draw: st.DrawFn, network: Network, *, min_rows: int = 1, max_rows: int = 40
) -> list[list[int | float]]:
    """Rows for a network's inputs, from a few values to each type.

    Args:
        network: Its inputs are the columns, in order.
        min_rows: The fewest rows.
        max_rows: The most rows. Some may repeat.
    """
    random = draw(st.randoms(use_true_random=True))
    return [
        [
            (float if each.type == "real" else int)(random.choice(VALUES[each.type]))
            for each in network.inputs
        ]
        for _ in range(draw(st.integers(min_rows, max_rows)))
    ]
