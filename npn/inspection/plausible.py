"""Making a solver's row one that a person believes: near a real row, and in round numbers.

Nothing here is trusted. Each step is kept only if the caller's own exact test still holds.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeVar

import numpy as np

from npn.data.table import InputType, Table
from npn.model.ranges import Range
from npn.model.units import Unit, without_zeros

K = TypeVar("K", bound=Hashable)

USUAL_DENOMINATOR = Fraction(100)
"""Where nothing hints at a better one. The numerator then reads as a percentage."""

_STEPS_ACROSS_A_RANGE = 20
_FINER_GRIDS = 12


@dataclass(frozen=True)
class Aim:
    """Where one value should go, as far as it can."""

    target: Fraction
    is_whole: bool
    range: Range
    """Its width says what counts as round: years for an age, and thousands for an income."""


def cut_off(unit: Unit, name: str, denominators: Collection[str]) -> Fraction | None:
    """Where the unit turns, if it reads this input alone, or else over a usual denominator."""
    weights = without_zeros(unit).weights
    rest = [each for each in weights if each != name]
    if name not in weights or len(rest) > 1 or not set(rest) <= set(denominators):
        return None
    value = (unit.threshold - sum(weights[x] * USUAL_DENOMINATOR for x in rest)) / weights[name]
    return None if name in denominators and value == 0 else value  # there its ratio turns round


def usual_values(
    types: Mapping[str, InputType], units: Iterable[Unit], denominators: Collection[str]
) -> dict[str, Fraction]:
    """A value for each input: the `cut_off` of the last unit that has one for it, or else 0."""
    values = dict.fromkeys(types, Fraction(0)) | dict.fromkeys(denominators, USUAL_DENOMINATOR)
    for unit in units:
        if sum(map(bool, unit.weights.values())) > 2:  # it has no cut-off, and may be long
            continue
        for name in unit.weights:
            value = cut_off(unit, name, denominators)
            if value is not None and types.get(name) in ("integer", "real"):
                values[name] = value if types[name] == "real" else Fraction(round(value))
    return values


def nearest_rows(
    sample: Table, row: Mapping[str, Fraction | int], count: int, *, by_equal_cells: bool = False
) -> list[int]:
    """The positions of so many rows of the sample, the nearest to `row` first.

    Each column counts by its width, so that one of large numbers does not outweigh the rest. With
    `by_equal_cells`, all that counts is how many cells differ.
    """
    distances = np.zeros(sample.height)
    with np.errstate(all="ignore"):
        for name, column in sample.columns.items():
            values = np.clip(column, -1e300, 1e300).astype(float)
            value = float(min(max(row[name], -1e300), 1e300))
            gaps = np.abs(values - value)
            distances += gaps > 0 if by_equal_cells else gaps / (np.ptp(values) or 1)
    return np.argsort(distances, kind="stable")[:count].tolist()  # type: ignore[no-any-return]


def on_target(
    values: Mapping[K, Fraction], aims: Mapping[K, Aim], holds: Callable[[dict[K, Fraction]], bool]
) -> dict[K, Fraction]:
    """The values, with as many as possible at their targets. All are tried at once, then halves."""
    best = dict(values)

    def move(keys: Sequence[K]) -> None:
        nonlocal best
        trial = best | {key: aims[key].target for key in keys}
        if holds(trial):
            best = trial
        elif len(keys) > 1:
            move(keys[: len(keys) // 2])
            move(keys[len(keys) // 2 :])

    if off_target := [key for key, aim in aims.items() if values[key] != aim.target]:
        move(off_target)
    return best


def near_target(
    values: Mapping[K, Fraction], aims: Mapping[K, Aim], holds: Callable[[dict[K, Fraction]], bool]
) -> dict[K, Fraction]:
    """`on_target`, and then each of the others as a round number that is close to its own."""
    best = on_target(values, aims, holds)
    for key, aim in aims.items():

        def holds_at(value: Fraction, key: K = key) -> bool:
            return holds(best | {key: value})

        if best[key] != aim.target:
            best[key] = _round_and_near(best[key], aim, holds_at)
    return best


def _round_and_near(value: Fraction, aim: Aim, holds: Callable[[Fraction], bool]) -> Fraction:
    """Get onto the coarsest grid that has a point beside the value, then go along it."""
    step = round_step(aim.range, max(abs(value), abs(aim.target)))
    for _ in range(_FINER_GRIDS):
        if aim.is_whole:
            step = max(step, Fraction(1))
        beside = sorted({math.floor(value / step), math.ceil(value / step)})
        start = next((k for k in beside if k * step == value or holds(k * step)), None)
        if start is not None:
            return step * _closest(start, round(aim.target / step), lambda k, s=step: holds(k * s))
        step /= 10
    return value


def _closest(good: int, target: int, holds: Callable[..., bool]) -> int:
    """By bisection, a number on the way to the target that holds, and whose successor does not."""
    if good == target or holds(target):
        return target
    bad = target
    while abs(good - bad) > 1:
        middle = (good + bad) // 2
        good, bad = (middle, bad) if holds(middle) else (good, middle)
    return good


def round_step(range: Range, size: Fraction = Fraction(0)) -> Fraction:
    """The largest power of ten that takes twenty steps to cross the range, or else the `size`."""
    low, high = range.low, range.high
    if low is not None and high is not None and low < high:
        width = high - low
    else:
        width = max(size, Fraction(_STEPS_ACROSS_A_RANGE))
    digits = math.log10(width.numerator) - math.log10(width.denominator * _STEPS_ACROSS_A_RANGE)
    return Fraction(10) ** math.floor(digits)
