"""Proposing the open units of an architecture, by damped Newton steps on a smoothed net.

Each unit fires with some probability, and its readers' sums are scaled down by the variance that
this causes. So the loss nears zero only where the net with hard thresholds is right too.

Several random starts descend side by side. `numbers` has a row to each start, with the weights and
biases of all open units in it; in the other arrays, too, the first axis runs over the starts.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from npn.data.table import Bits, Floats, Table
from npn.deadline import check_time
from npn.model.fast_units import FastUnit, as_floats, nearest_float
from npn.model.network.architecture import Architecture, OpenUnit, sources_of
from npn.model.network.network import Network
from npn.model.units import Unit, in_whole_numbers
from npn.separability.rows import LabelledRows

MAX_NUMBERS = 400

_WORK = 4_000_000  # multiplications to a step, which decides the number of starts
_MAX_STARTS = 16
_START_SCALES = (0.2, 1.5)
_MAX_STEPS = 60
_STEPS_BETWEEN_CHECKS = 5

# A penalty on large numbers keeps the units soft while they still have far to move. It fades.
_FIRST_DECAY = 0.1
_DECAY_FADING = 0.8
# Levenberg and Marquardt's rule: bolder after a step that helped, more wary after one that did not.
_DAMPING_AFTER_SUCCESS = 0.4
_DAMPING_AFTER_FAILURE = 5
_FIXED_STEEPNESS = 4  # a fixed unit cannot sharpen itself, so its whole numbers are scaled up


@dataclass
class _SmoothUnit:
    """An open unit, or a fixed one whose output depends on some open unit."""

    unit: Unit | OpenUnit
    hidden: list[str]
    """The sources that are smooth units. The others are known on every row."""
    known: LabelledRows
    """The known sources."""
    features: Floats
    """For an open unit, its known sources scaled, and 1. For a fixed one, their part of its sum."""
    own_numbers: slice
    """Where an open unit has its weights on the features, and then those on the hidden sources."""

    def sums(self, numbers: Floats) -> tuple[Floats, Floats]:
        """The sum from the known sources on each row, and the weight of each hidden one."""
        if isinstance(self.unit, OpenUnit):
            own, count = numbers[:, self.own_numbers], self.features.shape[1]
            return own[:, :count] @ self.features.T, own[:, count:].T[..., None]
        whole = in_whole_numbers(self.unit).weights
        weights = np.array([nearest_float(whole[source]) for source in self.hidden])
        sums = np.tile(self.features, (len(numbers), 1))
        return _FIXED_STEEPNESS * sums, _FIXED_STEEPNESS * weights[:, None, None]


class _Forward(NamedTuple):
    """What the pass up through one unit leaves for the pass back."""

    smooth: _SmoothUnit
    weights: Floats
    mean: Floats
    variance: Floats


class Descent:
    """The smoothed net of an architecture, on some labelled rows."""

    def __init__(self, architecture: Architecture, table: Table, labels: Bits) -> None:
        self._architecture = architecture
        self._signs = np.where(labels, 1.0, -1.0)
        self._units: dict[str, _SmoothUnit] = {}
        self._size = 0
        """The length of a row of `numbers`."""
        known = dict(table.columns)
        for unit in architecture.units:
            check_time()
            hidden = [source for source in sources_of(unit) if source not in known]
            if isinstance(unit, Unit) and not hidden:
                known[unit.name] = FastUnit(unit).fires(known, table.height)
                continue
            columns = {source: known[source] for source in sources_of(unit) if source in known}
            sources = Table(columns, table.height)
            rows, start = LabelledRows(sources, labels), self._size
            if isinstance(unit, OpenUnit):
                features = np.column_stack([rows.points, np.ones(table.height)])
                self._size += features.shape[1] + len(hidden)
            else:
                features = _known_margin(unit, sources)
            own_numbers = slice(start, self._size)
            self._units[unit.name] = _SmoothUnit(unit, hidden, rows, features, own_numbers)

    def proposal(self, random: np.random.Generator) -> Network | None:
        """The best of several starts, which may be wrong on some rows; `None` if there is none."""
        if not 0 < self._size <= MAX_NUMBERS or self._architecture.output not in self._units:
            return None
        starts = int(np.clip(_WORK // (len(self._signs) * self._size**2), 1, _MAX_STARTS))
        directions = random.normal(size=(starts, self._size))
        numbers = directions * random.uniform(*_START_SCALES, (starts, 1))
        with np.errstate(all="ignore"):
            numbers = self._descend(numbers)
            best = numbers[np.argmin(self._mistakes(numbers))]
        if not np.isfinite(best).all():
            return None
        return self._architecture.filled({unit.name: unit for unit in self._exact_units(best)})

    def _descend(self, numbers: Floats) -> Floats:
        """Take steps until some start has no mistake. A start keeps only the steps that help it."""
        damping = np.ones((len(numbers), 1, 1))
        margins, slopes = self._margins(numbers)
        for step in range(_MAX_STEPS):
            check_time()
            decay = _FIRST_DECAY * _DECAY_FADING**step
            chance_wrong = _sigmoid(-margins)
            curved = slopes * (chance_wrong * (1 - chance_wrong))[..., None]
            hessian = curved.mT @ slopes + (damping + decay) * np.eye(self._size)
            downhill = (chance_wrong[:, None] @ slopes)[:, 0] - decay * numbers
            if not np.isfinite(hessian).all():
                break
            trial = numbers + np.linalg.solve(hessian, downhill[..., None])[..., 0]
            trial_margins, trial_slopes = self._margins(trial)
            helps = _loss(trial_margins, trial, decay) < _loss(margins, numbers, decay)
            numbers[helps] = trial[helps]
            margins[helps] = trial_margins[helps]
            slopes[helps] = trial_slopes[helps]
            damping *= np.where(helps, _DAMPING_AFTER_SUCCESS, _DAMPING_AFTER_FAILURE)[
                :, None, None
            ]
            if (step + 1) % _STEPS_BETWEEN_CHECKS == 0 and (self._mistakes(numbers) == 0).any():
                break
        return numbers

    def _mistakes(self, numbers: Floats) -> NDArray[np.int64]:
        """For each start, how many rows the net with hard thresholds gets wrong."""
        bits: dict[str, Bits] = {}
        for name, smooth in self._units.items():
            sums, weights = smooth.sums(numbers)
            hidden = zip(smooth.hidden, weights, strict=True)
            bits[name] = sums + sum(weight * bits[source] for source, weight in hidden) >= 0
        return np.asarray((bits[self._architecture.output] != (self._signs > 0)).sum(axis=1))

    def _margins(self, numbers: Floats) -> tuple[Floats, Floats]:
        """Each row's margin, which is positive if it is right, and its derivative by each number.

        A unit's margin is the mean of its sum over the spread, and it fires with the sigmoid of
        that for its chance.
        """
        chances: dict[str, Floats] = {}
        forward = []
        for name, smooth in self._units.items():
            mean, weights = smooth.sums(numbers)
            variance = np.ones_like(mean)
            for source, w in zip(smooth.hidden, weights, strict=True):
                p = chances[source]
                mean = mean + w * p
                variance += w * w * p * (1 - p) / 2
            margin = mean / np.sqrt(variance)
            chances[name] = _sigmoid(margin)
            forward.append(_Forward(smooth, weights, mean, variance))
            if name == self._architecture.output:
                break
        return margin * self._signs, self._slopes(forward, chances)

    def _slopes(self, forward: list[_Forward], chances: dict[str, Floats]) -> Floats:
        """Backpropagation. `by_x` is the derivative of the output's signed margin by x."""
        by_margin = {name: np.zeros_like(chance) for name, chance in chances.items()}
        by_margin[self._architecture.output] += self._signs
        slopes = np.zeros((*forward[-1].mean.shape, self._size))
        for smooth, weights, mean, variance in reversed(forward):
            by_mean = by_margin[smooth.unit.name] / np.sqrt(variance)
            by_variance = -by_mean * mean / variance / 2
            by_weights = []
            for source, w in zip(smooth.hidden, weights, strict=True):
                p = chances[source]
                by_weights.append((by_mean * p + by_variance * w * p * (1 - p))[..., None])
                by_chance = by_mean * w + by_variance * w * w * (0.5 - p)
                by_margin[source] += by_chance * p * (1 - p)
            if isinstance(smooth.unit, OpenUnit):
                by_own_numbers = [by_mean[..., None] * smooth.features, *by_weights]
                slopes[..., smooth.own_numbers] = np.concatenate(by_own_numbers, axis=2)
        return slopes

    def _exact_units(self, numbers: Floats) -> Iterator[Unit]:
        """The open units of one start, with the scaling of their known sources undone."""
        for name, smooth in self._units.items():
            if not isinstance(smooth.unit, OpenUnit):
                continue
            rows, own = smooth.known, numbers[smooth.own_numbers].tolist()
            on_known, bias, on_hidden = own[: rows.width], own[rows.width], own[rows.width + 1 :]
            # A scaled source is 2 * (value - middle) / span.
            weights = [2 * weight for weight in rows.unscaled(on_known)]
            middles = [low + span / 2 for low, span in zip(rows.lows, rows.spans, strict=True)]
            offset = sum(weight * middle for weight, middle in zip(weights, middles, strict=True))
            named = zip([*rows.table.names, *smooth.hidden], weights + on_hidden, strict=True)
            yield Unit(name, dict(named), offset - Fraction(bias))


def _known_margin(unit: Unit, known: Table) -> Floats:
    """A fixed unit's sum over its known sources, less its threshold.

    The threshold is lowered by a half, so that no sum of bits lies on it.
    """
    whole, threshold = in_whole_numbers(unit)
    weights = np.array([nearest_float(whole[source]) for source in known.names])
    sums = weights @ as_floats(list(known.columns.values()), known.height)
    return np.asarray(sums + 0.5 - nearest_float(threshold))


def _sigmoid(margins: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(margins / 2)


def _loss(margins: Floats, numbers: Floats, decay: float) -> Floats:
    """For each start, the logistic loss and the penalty on large numbers."""
    return np.asarray(np.logaddexp(0, -margins).sum(axis=1) + decay / 2 * (numbers**2).sum(axis=1))
