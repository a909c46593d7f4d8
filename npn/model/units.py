"""What a network is made of: inputs, threshold units, and the rules of their wiring."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import count
from types import MappingProxyType
from typing import NamedTuple, get_args

from npn.data.numbers import Number, common_denominator, exact
from npn.data.table import InputType, Table, observed_type
from npn.errors import InvalidInput
from npn.files import located


@dataclass(frozen=True)
class Input:
    """A named input of a network.

    Args:
        name: Any text that is not empty.
        type: `"boolean"`, `"integer"` or `"real"`: the values over which networks are compared. A
            boolean input refuses any value but 0 and 1.

    Raises:
        InvalidInput: The name is empty, or the type is none of those.
    """

    name: str
    type: InputType = "real"

    def __post_init__(self) -> None:
        check_name(self.name)
        if self.type not in get_args(InputType):
            raise InvalidInput(f"the type {self.type!r} is none of boolean, integer and real")


class WholeNumbers(NamedTuple):
    """A unit's weights and threshold, scaled so that all are whole."""

    weights: Mapping[str, int]
    threshold: int


@dataclass(frozen=True, init=False, repr=False)
class Unit:
    """A threshold unit, which gives 1 when the weighted sum of its sources reaches its threshold.

    A number may be an int, a `Fraction`, a `Decimal`, a string such as `"1/3"`, or a float, which
    means the decimal that it prints as. Each is kept as an exact `Fraction`.

    Args:
        name: What later units call this one's output.
        weights: A weight for each source, which is an input or an earlier unit, by its name.
        threshold: The least sum at which the unit fires.

    Raises:
        InvalidInput: The name is empty, or a number is not finite.

    Example:
        >>> import npn
        >>> unit = npn.Unit("enough", {"a": 0.1, "b": 0.7}, 0.8)
        >>> unit.fires({"a": 1, "b": 1})
        True
        >>> unit.threshold
        Fraction(4, 5)
    """

    name: str
    weights: Mapping[str, Fraction]
    threshold: Fraction

    def __init__(self, name: str, weights: Mapping[str, Number], threshold: Number) -> None:
        check_name(name)
        exact_weights = {}
        for source, weight in weights.items():
            with located(f"the weight of {source!r}"):
                exact_weights[source] = exact(weight)
        with located("the threshold"):
            exact_threshold = exact(threshold)
        object.__setattr__(self, "name", name)
        object.__setattr__(self, "weights", MappingProxyType(exact_weights))
        object.__setattr__(self, "threshold", exact_threshold)

    def fires(self, values: Mapping[str, Fraction | int]) -> bool:
        """Whether the unit gives 1. This is the definition that faster code is tested against.

        Args:
            values: An exact value for each source. For floats, use `Network.predict`.
        """
        weights, threshold = self._whole
        return sum(values[source] * weight for source, weight in weights.items()) >= threshold

    @cached_property
    def _whole(self) -> WholeNumbers:
        scale = common_denominator([*self.weights.values(), self.threshold])

        def scaled(number: Fraction) -> int:
            return number.numerator * (scale // number.denominator)

        weights = {source: scaled(weight) for source, weight in self.weights.items()}
        return WholeNumbers(weights, scaled(self.threshold))

    def __hash__(self) -> int:
        return hash((self.name, frozenset(self.weights.items()), self.threshold))

    def __reduce__(self) -> tuple[type[Unit], tuple[object, ...]]:
        """For `pickle`, which cannot store the read-only view of the weights."""
        return Unit, (self.name, dict(self.weights), self.threshold)

    def __repr__(self) -> str:
        weights = {source: str(weight) for source, weight in self.weights.items()}
        return f"Unit({self.name!r}, {weights!r}, {str(self.threshold)!r})"


def in_whole_numbers(unit: Unit) -> WholeNumbers:
    """The unit's weights and threshold, all scaled by the least factor that makes them whole."""
    return unit._whole


def constant_unit(name: str, fires: bool) -> Unit:
    """A unit without sources. Its sum is 0, which reaches the threshold 0 and not 1."""
    return Unit(name, {}, 0 if fires else 1)


def negated(unit: Unit, step: Fraction | int) -> Unit:
    """The unit that fires just where this one does not.

    That takes a strict comparison, which no unit has. But if the threshold and every sum that can
    occur are multiples of `step`, then `sum < threshold` is `-sum >= step - threshold`.
    """
    weights = {source: -weight for source, weight in unit.weights.items()}
    return Unit(unit.name, weights, step - unit.threshold)


def without_zeros(unit: Unit) -> Unit:
    """The unit without the sources whose weight is zero."""
    weights = {source: weight for source, weight in unit.weights.items() if weight}
    return Unit(unit.name, weights, unit.threshold)


def boolean_inputs(names: Iterable[str]) -> list[Input]:
    return [Input(name, "boolean") for name in names]


def observed_inputs(table: Table) -> list[Input]:
    """An input to each column, of the narrowest type that holds its values."""
    return [Input(name, observed_type(column)) for name, column in table.columns.items()]


def bit_names(inputs: Iterable[Input], units: Iterable[Unit] = ()) -> set[str]:
    """The signals that are always 0 or 1: the boolean inputs, and all units."""
    return {each.name for each in inputs if each.type == "boolean"} | {each.name for each in units}


def unit_names(taken: Collection[str]) -> Iterator[str]:
    """u1, u2, ... without end; or uu1, uu2, ... if such a name is taken, and so on."""
    prefix = "u"
    while any(name.startswith(prefix) and name.removeprefix(prefix).isdigit() for name in taken):
        prefix += "u"
    return (f"{prefix}{number}" for number in count(1))


def check_name(name: object) -> None:
    """Refuse a name that is empty, or could not be written to a file."""
    if not isinstance(name, str) or not name:
        raise InvalidInput(f"a name must be a non-empty string, not {name!r}")
    has_surrogate = not name.isascii() and any("\ud800" <= letter <= "\udfff" for letter in name)
    if has_surrogate:
        raise InvalidInput(f"the name {name!r} is not valid Unicode")


def check_wiring(
    inputs: Sequence[Input], wiring: Sequence[tuple[str, Iterable[str]]], output: str
) -> None:
    """Check that names are unique and that each unit reads only what stands before it.

    `wiring` has the name and the sources of each unit.
    """
    defined: set[str] = set()
    units = {name for name, _ in wiring}
    inputs_without_sources = [(each.name, ()) for each in inputs]
    for name, sources in [*inputs_without_sources, *wiring]:
        if name in defined:
            raise InvalidInput(f"the name {name!r} is defined twice")
        for source in sources:
            if source in units and source not in defined:
                raise InvalidInput(
                    f"unit {name!r} reads {source!r}, which does not stand before it; "
                    "units go in evaluation order, without cycles"
                )
            if source not in defined:
                raise InvalidInput(f"unit {name!r} reads {source!r}, which is not defined")
        defined.add(name)
    if output not in defined:
        raise InvalidInput(f"the output {output!r} is not defined")
    if any(each.name == output and each.type != "boolean" for each in inputs):
        raise InvalidInput(f"the output {output!r} is an input that is not boolean")
