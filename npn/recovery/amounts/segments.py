"""A function of one column of numbers, as straight segments with steps or kinks between them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

import numpy as np

from npn.data.numbers import exact, roundest_between
from npn.data.table import Floats, Indices
from npn.model.conditions import ALWAYS, Condition, cut
from npn.model.rule.amounts import Line, Stretch
from npn.model.rule.tidy import OPPOSITE, conjunction
from npn.recovery.answers import NotExact
from npn.recovery.rounding import bound_between
from npn.recovery.subject import Scale

_MOST_SEGMENTS = 60
_FEWEST_ON_A_SLOPE = 4  # two or three values that step evenly are more likely bands


@dataclass(frozen=True)
class Segment:
    """From one code to another, the function is `start` plus `slope` times the cell."""

    first: int
    last: int
    slope: Fraction
    start: Fraction
    noise: float

    def at(self, value: Fraction) -> Fraction:
        return self.start + self.slope * value


def segments_of(
    scale: Scale,
    codes: Iterable[int],
    ask: Callable[[Indices], Floats],
    noise_of: Callable[[Floats], Floats],
) -> list[Segment]:
    """Ask at these codes, and halve each gap between two segments until none is left."""
    asked = np.unique([0, len(scale.values) - 1, *codes])
    while True:
        values, numbers = scale.values[asked].astype(float), ask(asked)
        noise = noise_of(numbers)
        runs = _straight_runs(values, numbers, noise)
        gaps = [(asked[left[-1]], asked[right[0]]) for left, right in pairwise(runs)]
        if len(runs) > _MOST_SEGMENTS * _FEWEST_ON_A_SLOPE:
            break
        if not (middles := [(low + high) // 2 for low, high in gaps if high - low > 1]):
            break
        asked = np.union1d(asked, middles)
    if len(runs) > _MOST_SEGMENTS:
        raise NotExact(f"the effect of {scale.field.name!r} is no few steps and straight lines")
    return [_fitted(scale, asked[run], numbers[run], float(noise[run].max())) for run in runs]


def _straight_runs(values: Floats, numbers: Floats, noise: Floats) -> list[range]:
    """The points in runs, each level or on a slope, and as long as can be from the left."""

    def is_straight(first: int, last: int) -> bool:
        part = slice(first, last + 1)
        line = np.interp(values[part], values[[first, last]], numbers[[first, last]])
        return bool((np.abs(numbers[part] - line) <= noise[part].max()).all())

    runs: list[range] = []
    first = 0
    while first < len(values):
        last = first
        while last + 1 < len(values) and is_straight(first, last + 1):
            last += 1
        is_level = abs(numbers[last] - numbers[first]) <= noise[first]
        if (
            not is_level
            and last - first + 1 + _continues(runs, first, is_straight) < _FEWEST_ON_A_SLOPE
        ):
            last = first
        runs.append(range(first, last + 1))
        first = last + 1
    return runs


def _continues(runs: Sequence[range], first: int, is_straight: Callable[[int, int], bool]) -> bool:
    """Whether the point before a run lies on its line too, as it does at a kink."""
    return bool(runs) and is_straight(first - 1, first + 1)


def _fitted(scale: Scale, codes: Indices, numbers: Floats, noise: float) -> Segment:
    """With the roundest slope and start that are within the noise."""
    low, high = exact(scale.values[codes[0]]), exact(scale.values[codes[-1]])
    first, last = Fraction(numbers[0]), Fraction(numbers[-1])
    slope = roundest_near((last - first) / (high - low), noise / (high - low)) if high > low else 0
    start = roundest_near(first - slope * low, noise)
    return Segment(int(codes[0]), int(codes[-1]), Fraction(slope), start, noise)


def roundest_near(number: Fraction | float, noise: float) -> Fraction:
    if not noise:
        return exact(number)
    return roundest_between(Fraction(number) - Fraction(noise), Fraction(number) + Fraction(noise))


def rates_and_bands(
    scale: Scale, segments: Sequence[Segment]
) -> tuple[list[Line], list[tuple[Condition, Fraction]]]:
    """The function as marginal rates, and a number for each band of what those leave over."""
    name = scale.field.name
    rates: list[Line] = []
    knots = [_knot(scale, left, right) for left, right in pairwise(segments)]
    for segment, low, high in zip(segments, [None, *knots], [*knots, None], strict=True):
        before = rates[-1].per if rates and rates[-1].points == segment.slope else None
        if before is not None and before.high == low:
            rates[-1] = Line(ALWAYS, segment.slope, Stretch(name, before.low, high))
        elif segment.slope and (low is None or high is None or low < high):
            rates.append(Line(ALWAYS, segment.slope, Stretch(name, low, high)))

    def left_over(segment: Segment) -> Fraction:
        value = exact(scale.values[segment.first])
        return segment.at(value) - sum(_rate_at(line, value) for line in rates)

    bands = []
    since: Condition = ALWAYS
    for left, right in pairwise(segments):
        if abs(left_over(left) - left_over(right)) > left.noise + right.noise:
            relation, bound = bound_between(*_between(scale, left, right))
            bands.append(
                (conjunction(since, cut(name, OPPOSITE[relation], bound)), left_over(left))
            )
            since = cut(name, relation, bound)
    return rates, [*bands, (since, left_over(segments[-1]))]


def _between(scale: Scale, left: Segment, right: Segment) -> tuple[Fraction, Fraction]:
    return exact(scale.values[left.last]), exact(scale.values[right.first])


def _knot(scale: Scale, left: Segment, right: Segment) -> Fraction:
    """Where one slope gives way to the next: where their lines meet, or else at the step."""
    low, high = _between(scale, left, right)
    if left.slope != right.slope:
        meeting = (right.start - left.start) / (left.slope - right.slope)
        is_close = min(abs(left.at(x) - right.at(x)) for x in (low, high)) <= 3 * left.noise
        if low <= meeting <= high or is_close:  # in noise, a run goes a little past its kink
            return meeting
    return bound_between(low, high)[1]


def _rate_at(line: Line, value: Fraction) -> Fraction:
    assert line.per is not None
    low, high = line.per.low, line.per.high
    reached = value if high is None else min(value, high)
    return line.points * (reached if low is None else max(reached - low, Fraction(0)))
