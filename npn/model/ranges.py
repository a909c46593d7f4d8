"""The values to which a model's inputs are kept: those of a sample, or ranges that a user gives."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from npn.data.numbers import exact, number_text
from npn.data.table import Table, column_positions, observed_type
from npn.errors import InvalidInput
from npn.files import located
from npn.model.text import name_text
from npn.model.units import Input


@dataclass(frozen=True)
class Range:
    """The numbers from `low` to `high`, both included. `None` leaves that end open."""

    low: Fraction | None = None
    high: Fraction | None = None
    excludes_low: bool = False
    gaps: frozenset[int] = frozenset()
    """Whole numbers that are left out: the positions of categories."""
    is_bit: bool = False
    """Whether all between 0 and 1 is left out."""

    def __contains__(self, value: Fraction | int) -> bool:
        is_too_low = self.low is not None and value < self.low
        is_too_high = self.high is not None and value > self.high
        is_in_a_gap = bool(self.gaps) and value in self.gaps  # a fraction is slow to hash
        is_left_out = is_in_a_gap or (self.excludes_low and value == self.low)
        is_no_bit = self.is_bit and 0 < value < 1
        return not (is_too_low or is_too_high or is_left_out or is_no_bit)

    @property
    def is_positive(self) -> bool:
        return self.low is not None and self.low >= 0 and 0 not in self

    def text(self, name: str) -> str:
        """Such as `18 <= age <= 95`."""
        relation = "<" if self.excludes_low else "<="
        low = "" if self.low is None else f"{number_text(self.low)} {relation} "
        high = "" if self.high is None else f" <= {number_text(self.high)}"
        return low + name_text(name) + high


@dataclass(frozen=True)
class Bounds:
    """A range for some inputs. Any other input takes every value of its type."""

    ranges: Mapping[str, Range] = field(default_factory=dict)
    source: str = ""
    """What a reader knows them by, such as the name of a file."""
    sample: Table | None = field(default=None, compare=False)
    """The real rows from which they were taken, if there are any."""
    marks: Mapping[str, str] = field(default_factory=dict)
    """For a cell that may be empty, the input which says that it is. Its range is then void."""

    def of(self, name: str) -> Range:
        return self.ranges.get(name, Range())

    def admit(self, row: Mapping[str, Fraction | int]) -> bool:
        return all(
            row[name] in allowed or (name in self.marks and row[self.marks[name]] == 1)
            for name, allowed in self.ranges.items()
        )


def bounds_of_sample(inputs: Sequence[Input], sample: Table, source: str) -> Bounds:
    """From the least to the greatest value of each input. `sample` has a column for each."""
    with located(source):
        if not sample.height:
            raise InvalidInput("the sample has no rows")
        for each in inputs:
            _check_type(each, sample)
    columns = sample.columns.items()
    ranges = {name: Range(exact(column.min()), exact(column.max())) for name, column in columns}
    return Bounds(ranges, source, sample)


def _check_type(input: Input, sample: Table) -> None:
    """A verdict on the values of an input's type would say nothing of a row that has another."""
    column = sample.columns[input.name]
    if input.type == "real" or observed_type(column) in ("boolean", input.type):
        return
    is_wrong = (column != 0) & (column != 1) if input.type == "boolean" else column % 1 != 0
    row = int(is_wrong.argmax())
    raise InvalidInput(
        f"row {row + 1}, column {input.name!r}: the model's input is {input.type}, "
        f"but its value is {number_text(exact(column[row]))}"
    )


def bounds_of_pairs(inputs: Sequence[Input], pairs: Mapping[str, Any], source: str) -> Bounds:
    """From a least and a greatest value for some of the inputs, either of which may be `None`."""
    if not all(isinstance(name, str) for name in pairs):
        raise InvalidInput("ranges go by the names of inputs")
    positions = column_positions([each.name for each in inputs], pairs)
    ranges = {}
    for position, pair in zip(positions, pairs.values(), strict=True):
        with located(f"the range of {inputs[position].name!r}"):
            ranges[inputs[position].name] = _range(inputs[position], pair)
    return Bounds({name: each for name, each in ranges.items() if each != Range()}, source)


def _range(input: Input, pair: Any) -> Range:
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise InvalidInput("expected its least and its greatest value, as in (18, 99)")
    low = None if _is_open(pair[0], -math.inf) else exact(pair[0])
    high = None if _is_open(pair[1], math.inf) else exact(pair[1])
    allowed = Range(low, high)
    if input.type == "boolean":
        has_a_value = 0 in allowed or 1 in allowed
    else:
        has_a_value = low is None or (math.ceil(low) if input.type == "integer" else low) in allowed
    if not has_a_value:
        raise InvalidInput(f"it is empty: no {input.type} value has {allowed.text(input.name)}")
    return allowed


def _is_open(end: object, infinity: float) -> bool:
    return end is None or (isinstance(end, float) and end == infinity)
