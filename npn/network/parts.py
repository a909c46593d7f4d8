"""What a network is made of: inputs, threshold units, and the rules of their wiring."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from types import MappingProxyType
from typing import get_args

from npn.data.numbers import Number, exact
from npn.data.table import InputType
from npn.errors import InvalidInput
from npn.files import located


@dataclass(frozen=True)
class Input:
    name: str
    type: InputType = "real"

    def __post_init__(self) -> None:
        _check_name(self.name)
        if self.type not in get_args(InputType):
            raise InvalidInput(f"the type {self.type!r} is none of boolean, integer and real")


@dataclass(frozen=True, init=False, repr=False)
class Unit:
    """Gives 1 when the weighted sum of its sources is at least its threshold."""

    name: str
    weights: Mapping[str, Fraction]
    threshold: Fraction

    def __init__(self, name: str, weights: Mapping[str, Number], threshold: Number) -> None:
        _check_name(name)
        exact_weights = {}
        for source, weight in weights.items():
            with located(f"the weight of {source!r}"):
                exact_weights[source] = exact(weight)
        with located("the threshold"):
            object.__setattr__(self, "threshold", exact(threshold))
        object.__setattr__(self, "name", name)
        object.__setattr__(self, "weights", MappingProxyType(exact_weights))

    def fires(self, values: Mapping[str, Fraction | int]) -> bool:
        """The definition of a unit. Every faster evaluation is tested against it."""
        weights, threshold = self._whole
        return sum(weight * values[source] for source, weight in weights.items()) >= threshold

    @cached_property
    def _whole(self) -> tuple[dict[str, int], int]:
        """The same unit, scaled to whole numbers."""
        scale = math.lcm(*(n.denominator for n in [*self.weights.values(), self.threshold]))
        weights = {source: int(weight * scale) for source, weight in self.weights.items()}
        return weights, int(self.threshold * scale)

    def __hash__(self) -> int:
        return hash((self.name, frozenset(self.weights.items()), self.threshold))

    def __reduce__(self) -> tuple[type[Unit], tuple[object, ...]]:
        return Unit, (self.name, dict(self.weights), self.threshold)

    def __repr__(self) -> str:
        weights = {source: str(weight) for source, weight in self.weights.items()}
        return f"Unit({self.name!r}, {weights!r}, {str(self.threshold)!r})"


def in_whole_numbers(unit: Unit) -> tuple[Mapping[str, int], int]:
    """The unit's weights and threshold, all scaled by the least factor that makes them whole."""
    return unit._whole


def _check_name(name: object) -> None:
    if not isinstance(name, str) or not name:
        raise InvalidInput(f"a name must be a non-empty string, not {name!r}")
    if any("\ud800" <= letter <= "\udfff" for letter in name):
        raise InvalidInput(f"the name {name!r} is not valid Unicode")


def check_wiring(
    inputs: Sequence[Input], wiring: Sequence[tuple[str, Iterable[str]]], output: str
) -> None:
    """Check that names are unique and that each unit reads only what stands before it."""
    known: set[str] = set()
    units = {name for name, _ in wiring}
    for name, sources in [*((each.name, ()) for each in inputs), *wiring]:
        if name in known:
            raise InvalidInput(f"the name {name!r} is defined twice")
        for source in sources:
            if source in units and source not in known:
                raise InvalidInput(
                    f"unit {name!r} reads {source!r}, which does not stand before it; "
                    "units go in evaluation order, without cycles"
                )
            if source not in known:
                raise InvalidInput(f"unit {name!r} reads {source!r}, which is not defined")
        known.add(name)
    if output not in known:
        raise InvalidInput(f"the output {output!r} is not defined")
    if any(each.name == output and each.type != "boolean" for each in inputs):
        raise InvalidInput(f"the output {output!r} is an input that is not boolean")


def unit_prefix(taken: Collection[str]) -> str:
    """A prefix that, followed by a number, gives none of the names in `taken`."""
    prefix = "u"
    while any(name.removeprefix(prefix).isdigit() for name in taken if name.startswith(prefix)):
        prefix += "u"
    return prefix
